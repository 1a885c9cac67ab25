//! `boomhall serve`.

mod ports;
mod signals;
mod systemd;

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use listenfd::ListenFd;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use self::signals::Signals;
use super::log;
use crate::config::{Flag, Loaded};
use crate::files;
use crate::hall::{Addresses, Hall, Protocol, trim_floods};
use crate::host::{CommandSocket, Reloader};
use crate::net::{Listeners, Ssh, Telnet};
use crate::store::{FolderGuard, LossReport};
use crate::web::Web;

const CROWD_CHECK: Duration = Duration::from_secs(3);

/// `flags` are those that `settings` were loaded with.
pub fn run(settings: Loaded, flags: Vec<Flag>, seed: Option<u64>) -> Result<()> {
    // This changes the environment, so it comes before any thread.
    let handed = ListenFd::from_env();
    let _log = log::start(settings.config.log);
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime")?;
    let Some(losses) = runtime.block_on(serve(settings, flags, handed, seed))? else {
        // The thread that opens the database cannot be called off, and is safe to kill.
        std::mem::forget(files::delete_drafts());
        runtime.shutdown_background();
        info!("stopped before it was ready");
        return Ok(());
    };
    // Dropping the last tasks drops the hall, which waits for the writer.
    drop(runtime);
    info!("stopped");
    losses.into_result()
}

/// Gives `None` if it was told to stop before it was ready.
async fn serve(
    settings: Loaded,
    flags: Vec<Flag>,
    handed: ListenFd,
    seed: Option<u64>,
) -> Result<Option<LossReport>> {
    let (config, file) = (settings.config.clone(), settings.file.clone());
    let mut signals = Signals::catch().context("cannot catch signals")?;
    let [telnet, web, mut ssh] = ports::open(&config, handed)?;
    let (data, limits) = (config.data.clone(), config.limits);
    let opening = tokio::task::spawn_blocking(move || {
        let folder_guard = FolderGuard::acquire(&data);
        let hall = Hall::open(&data, limits, seed)?;
        hall.store.ensure_writable()?;
        anyhow::Ok((folder_guard, Arc::new(hall)))
    });
    let (folder_guard, hall) = tokio::select! {
        opened = opening => opened??,
        () = signals.stop_before_ready() => return Ok(None),
    };
    let losses = hall.store.writer.loss_report();
    let reloader = Reloader::new(Arc::clone(&hall), settings, flags, log::set_level);
    let reloader = Arc::new(reloader);
    let ssh_service = (!ssh.is_empty()).then(|| Ssh::new(Arc::clone(&hall), &config.data));
    let ssh_service = ports::if_possible(config.ssh, "ssh", ssh_service)?;
    ssh.retain(|_| ssh_service.is_some());
    let first = |all: &[TcpListener]| all.first().map(TcpListener::local_addr).transpose();
    let addresses = Addresses {
        telnet: telnet[0].local_addr()?,
        web: first(&web)?,
        ssh: first(&ssh)?,
        public_url: config.site.public_url.clone(),
        remote_host: !config.site.host_from.is_empty(),
    };
    let (address, ready) = (addresses.telnet, announcement(&addresses));
    hall.settings.addresses.get_or_init(|| addresses);
    match CommandSocket::bind(&config.data, Arc::clone(&hall), Arc::clone(&reloader)) {
        Ok(socket) => drop(tokio::spawn(socket.serve())),
        Err(error) => warn!(%error, "cannot make the socket for the host's commands"),
    }
    drop(folder_guard);
    let data = std::path::absolute(&config.data)?;
    let settings = file.as_deref().unwrap_or(Path::new("none"));
    info!(%address, data = %data.display(), settings = %settings.display(), "serving");
    if let Some(seed) = seed {
        warn!("--seed {seed} gives every practice run the same map, so scores prove nothing");
    }
    let stop = CancellationToken::new();
    tokio::spawn(signals.handle(Arc::clone(&hall), reloader, stop.clone()));
    let timekeeper = tokio::spawn(Arc::clone(&hall.tournaments).run_timekeeper(stop.clone()));
    tokio::spawn(trim_floods(Arc::clone(&hall)));
    tokio::spawn(trim_after_crowds(Arc::clone(&hall)));
    let accepting = Listeners::new(Arc::clone(&hall), stop.clone());
    accepting.listen(telnet, Telnet(Arc::clone(&hall)));
    accepting.listen(web, Web::new(&accepting, config.site));
    if let Some(service) = ssh_service {
        accepting.listen(ssh, service);
    }
    // Standard output may be closed, which must not stop the server.
    let _ = io::stdout().write_all(ready.as_bytes());
    systemd::ready(hall, stop);
    accepting.until_stopped().await;
    timekeeper.await?;
    Ok(Some(losses))
}

/// What a server prints when it is ready: lines for scripts, and then lines for people.
fn announcement(addresses: &Addresses) -> String {
    let mut text = String::new();
    let listeners = [Some(addresses.telnet), addresses.web, addresses.ssh];
    for (protocol, address) in Protocol::ALL.into_iter().zip(listeners) {
        address.map(|address| writeln!(text, "listening {} {address}", protocol.name()));
    }
    let players = match addresses.is_local() {
        true => "Players on this machine type",
        false => "Players type",
    };
    let console = addresses.web.map(|_| "boomhall host-link".into());
    text.push('\n');
    for (lead, way) in [
        (players, Some(addresses.command("telnet"))),
        ("Without telnet", Some(addresses.command("nc"))),
        ("Over SSH", addresses.ssh_command("NAME")),
        ("In a browser", addresses.site()),
        ("For the host's console", console),
    ] {
        way.map(|way| writeln!(text, "{lead}:  {way}"));
    }
    text + "\n"
}

/// Gives memory back to the system after a crowd has left.
async fn trim_after_crowds(hall: Arc<Hall>) {
    loop {
        tokio::time::sleep(CROWD_CHECK).await;
        if hall.gate.has_crowd_left() {
            trim();
        }
    }
}

/// By itself, glibc keeps every page that lies below one in use.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no crate that we use wraps malloc_trim")]
fn trim() {
    // SAFETY: it takes no pointer, and may be called from any thread.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim() {}
