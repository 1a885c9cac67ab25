//! `boomhall serve`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::log;
use crate::config::{Extra, Listen, Loaded};
use crate::hall::{Addresses, Hall};
use crate::host::Control;
use crate::net::{self, Front, Ssh, Telnet};
use crate::store::Door;
use crate::web::Web;

const WEB_PORT: u16 = 4080;
const SSH_PORT: u16 = 4022;

pub fn run(settings: Loaded, seed: Option<u64>) -> Result<()> {
    let _log = log::start(settings.config.log);
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime")?;
    runtime.block_on(serve(settings, seed))?;
    // Dropping the last tasks drops the hall, which waits for the writer.
    drop(runtime);
    info!("stopped");
    Ok(())
}

async fn serve(Loaded { config, file, .. }: Loaded, seed: Option<u64>) -> Result<()> {
    let stop = stop_on_signal().context("cannot catch signals")?;
    let telnet = net::bind(config.listen, "listen")?;
    let web = bind_extra(config.web, config.listen.with_port(WEB_PORT), "web")?;
    let ssh = bind_extra(config.ssh, config.listen.with_port(SSH_PORT), "ssh")?;
    let door = Door::enter(&config.data);
    let hall = Arc::new(Hall::open(&config.data, config.limits, seed)?);
    let with_key =
        |listener: TcpListener| Ok((listener, Ssh::new(Arc::clone(&hall), &config.data)?));
    let ssh = if_possible(config.ssh, "ssh", ssh.map(with_key))?;
    let addresses = Addresses {
        telnet: telnet.local_addr()?,
        web: web.as_ref().map(TcpListener::local_addr).transpose()?,
        ssh: ssh.as_ref().map(|ssh| ssh.0.local_addr()).transpose()?,
        public_url: config.site.public_url.clone(),
        remote_host: !config.site.host_from.is_empty(),
    };
    let (address, ready) = (addresses.telnet, announcement(&addresses));
    hall.addresses.get_or_init(|| addresses);
    match Control::bind(&config.data, Arc::clone(&hall)) {
        Ok(control) => drop(tokio::spawn(control.serve())),
        Err(error) => warn!(%error, "cannot make the socket for the host's commands"),
    }
    drop(door);
    let data = std::path::absolute(&config.data)?;
    let settings = file.as_deref().unwrap_or(Path::new("none"));
    info!(%address, data = %data.display(), settings = %settings.display(), "serving");
    if let Some(seed) = seed {
        warn!("--seed {seed} gives every practice run the same map, so scores prove nothing");
    }
    let timekeeper = tokio::spawn(Arc::clone(&hall).keep_time(stop.clone()));
    let front = Front::new(Arc::clone(&hall), stop);
    front.listen(telnet, Telnet(hall));
    if let Some(listener) = web {
        front.listen(listener, Web::new(&front, config.site));
    }
    if let Some((listener, ssh)) = ssh {
        front.listen(listener, ssh);
    }
    // Nobody has to be reading.
    let _ = io::stdout().write_all(ready.as_bytes());
    front.until_stopped().await;
    Ok(timekeeper.await?)
}

fn bind_extra(setting: Extra, usual: Listen, key: &str) -> Result<Option<TcpListener>> {
    let listen = match setting {
        Extra::Auto => Some(usual),
        Extra::Off => None,
        Extra::On(listen) => Some(listen),
    };
    if_possible(setting, key, listen.map(|listen| net::bind(listen, key)))
}

/// A listener that nobody asked for must not keep the server from starting.
fn if_possible<T>(setting: Extra, key: &str, tried: Option<Result<T>>) -> Result<Option<T>> {
    match tried.transpose() {
        Err(error) if setting == Extra::Auto => {
            warn!("serving without {key}: {error:#}");
            Ok(None)
        }
        tried => tried,
    }
}

/// The lines for scripts, and then those for people.
fn announcement(addresses: &Addresses) -> String {
    let mut text = String::new();
    let listeners: [(&str, Option<SocketAddr>); 3] = [
        ("telnet", Some(addresses.telnet)),
        ("web", addresses.web),
        ("ssh", addresses.ssh),
    ];
    for (name, address) in listeners {
        address.map(|address| writeln!(text, "listening {name} {address}"));
    }
    let players = match addresses.is_local() {
        true => "Players on this machine type",
        false => "Players type",
    };
    text.push('\n');
    for (lead, way) in [
        (players, Some(addresses.command("telnet"))),
        ("Without telnet", Some(addresses.command("nc"))),
        ("Over SSH", addresses.ssh_command("NAME")),
        ("In a browser", addresses.site()),
        (
            "For the host's console",
            addresses.web.map(|_| "boomhall host-link".into()),
        ),
    ] {
        way.map(|way| writeln!(text, "{lead}:  {way}"));
    }
    text + "\n"
}

fn stop_on_signal() -> io::Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Once caught, a file-size limit is a failed write and not the end of the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        info!("shutting down");
        trigger.cancel();
    });
    Ok(stop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_taken_port_is_an_error_only_if_it_was_asked_for() {
        let usual = Listen::At(([127, 0, 0, 1], 4000).into()).with_port(0);
        let first = bind_extra(Extra::Auto, usual, "web").unwrap().unwrap();
        let address = first.local_addr().unwrap();
        assert!(address.ip().is_loopback());
        let taken = Listen::At(address);
        assert!(bind_extra(Extra::Auto, taken, "web").unwrap().is_none());
        assert!(bind_extra(Extra::Off, usual, "web").unwrap().is_none());
        let error = bind_extra(Extra::On(taken), usual, "web").unwrap_err();
        assert!(error.to_string().ends_with("choose another with --web"));
    }
}
