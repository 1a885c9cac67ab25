//! Gets the listening sockets: from a socket unit, or by binding them.

use anyhow::{Context, Result};
use listenfd::ListenFd;
use tokio::net::TcpListener;
use tracing::warn;

use crate::config::{Config, Listen, OptionalListen};
use crate::net;

const KEYS: [&str; 3] = ["listen", "web", "ssh"];
const WEB_PORT: u16 = 4080;
const SSH_PORT: u16 = 4022;

/// Returns the sockets for telnet, the web and SSH. Only telnet is sure to have one.
pub fn open(config: &Config, mut handed: ListenFd) -> Result<[Vec<TcpListener>; 3]> {
    let settings = [OptionalListen::On(config.listen), config.web, config.ssh];
    let usual = [config.listen.port(), WEB_PORT, SSH_PORT];
    let wanted: [Listen; 3] = std::array::from_fn(|role| match settings[role] {
        OptionalListen::On(listen) => listen,
        OptionalListen::Auto | OptionalListen::Off => config.listen.with_port(usual[role]),
    });
    let (mut sockets, mut addresses) = (Vec::new(), Vec::new());
    for index in 0..handed.len() {
        let socket = handed.take_tcp_listener(index).ok().flatten();
        let socket =
            socket.context("the socket unit may have only ListenStream= with a TCP port")?;
        addresses.push(socket.local_addr()?);
        socket.set_nonblocking(true)?;
        sockets.push(TcpListener::from_std(socket)?);
    }
    let ports: Vec<_> = addresses.iter().map(|address| address.port()).collect();
    let on = settings.map(|it| it != OptionalListen::Off);
    let roles = roles(&ports, wanted.map(Listen::port), on);
    let mut all: [Vec<TcpListener>; 3] = Default::default();
    for ((socket, address), role) in sockets.into_iter().zip(addresses).zip(roles) {
        let Some(role) = role else {
            warn!("nothing is served at {address}, so take it out of the socket unit");
            continue;
        };
        if matches!(wanted[role], Listen::At(at) if at.ip() != address.ip()) {
            let (key, wanted) = (KEYS[role], wanted[role]);
            warn!("`{key}` means {wanted}, but the socket unit listens at {address}");
        }
        all[role].push(socket);
    }
    for (role, sockets) in all.iter_mut().enumerate() {
        if sockets.is_empty() {
            sockets.extend(bind(settings[role], wanted[role], KEYS[role])?);
        }
    }
    Ok(all)
}

/// A handed socket serves the listener whose port it has. The other ports go, in
/// their order, to the listeners that are on and have none yet.
fn roles(handed: &[u16], wanted: [u16; 3], on: [bool; 3]) -> Vec<Option<usize>> {
    let mut ports = wanted.map(|port| handed.contains(&port).then_some(port));
    let role = |&port: &u16| {
        let known = ports.iter().position(|it| *it == Some(port));
        let role = known.or_else(|| (0..3).find(|&role| on[role] && ports[role].is_none()))?;
        ports[role] = Some(port);
        on[role].then_some(role)
    };
    handed.iter().map(role).collect()
}

fn bind(setting: OptionalListen, listen: Listen, key: &str) -> Result<Option<TcpListener>> {
    let tried = (setting != OptionalListen::Off).then(|| net::bind(listen, key));
    if_possible(setting, key, tried)
}

/// A listener that nobody asked for must not keep the server from starting.
pub fn if_possible<T>(
    setting: OptionalListen,
    key: &str,
    tried: Option<Result<T>>,
) -> Result<Option<T>> {
    match tried.transpose() {
        Err(error) if setting == OptionalListen::Auto => {
            warn!("serving without {key}: {error:#}");
            Ok(None)
        }
        tried => tried,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_taken_port_is_an_error_only_if_it_was_asked_for() {
        let usual = Listen::At(([127, 0, 0, 1], 4000).into()).with_port(0);
        let first = bind(OptionalListen::Auto, usual, "web").unwrap().unwrap();
        let address = first.local_addr().unwrap();
        assert!(address.ip().is_loopback());
        let taken = Listen::At(address);
        assert!(bind(OptionalListen::Auto, taken, "web").unwrap().is_none());
        assert!(bind(OptionalListen::Off, usual, "web").unwrap().is_none());
        let error = bind(OptionalListen::On(taken), taken, "web").unwrap_err();
        assert!(error.to_string().ends_with("choose another with --web"));
    }

    #[test]
    fn a_handed_socket_is_known_by_its_port_or_else_by_its_place() {
        let roles = |handed: &[u16], web| roles(handed, [4000, 4080, 4022], [true, web, true]);
        let [telnet, web, ssh] = [0, 1, 2].map(Some);
        assert_eq!(roles(&[4022, 4000, 4000], true), [ssh, telnet, telnet]);
        assert_eq!(roles(&[23, 23, 80, 4022], true), [telnet, telnet, web, ssh]);
        assert_eq!(roles(&[80, 4000, 22, 9], true), [web, telnet, ssh, None]);
        assert_eq!(roles(&[23, 4080, 22], false), [telnet, None, ssh]);
    }
}
