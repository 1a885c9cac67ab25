//! Where a server listens, and what players should type to reach it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use serde::{Deserialize, Serialize};

/// Interfaces of containers, virtual machines and VPNs, which a class cannot reach.
const VIRTUAL: [&str; 11] = [
    "docker", "br-", "veth", "virbr", "vmnet", "vbox", "lxc", "lxd", "tun", "utun", "wg",
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addresses {
    pub telnet: SocketAddr,
    pub web: Option<SocketAddr>,
    pub ssh: Option<SocketAddr>,
    pub public_url: Option<String>,
    /// Whether any other machine may use the host's console.
    pub remote_host: bool,
}

impl Addresses {
    /// The start of the pages' addresses, for other machines.
    pub fn site(&self) -> Option<String> {
        let web = self.web?;
        let direct = || format!("http://{}", SocketAddr::new(host(web), web.port()));
        Some(self.public_url.clone().unwrap_or_else(direct))
    }

    /// The start of the pages' addresses over loopback, if the server listens there.
    pub fn local_site(&self) -> Option<String> {
        let mut web = self.web?;
        if web.ip().is_unspecified() {
            web.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        web.ip().is_loopback().then(|| format!("http://{web}"))
    }

    /// `program` is `telnet` or `nc`.
    pub fn command(&self, program: &str) -> String {
        format!("{program} {} {}", host(self.telnet), self.telnet.port())
    }

    pub fn ssh_command(&self, user: &str) -> Option<String> {
        let ssh = self.ssh?;
        Some(format!("ssh -p {} {user}@{}", ssh.port(), host(ssh)))
    }

    pub fn is_local(&self) -> bool {
        host(self.telnet).is_loopback()
    }
}

/// Asks the system each time, as a laptop's address changes with the room.
fn host(listening: SocketAddr) -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    best_host(listening.ip(), up.map(|i| (i.name.as_str(), i.ip())))
}

/// The address that others on the local network most likely reach.
fn best_host<'a>(bound: IpAddr, interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> IpAddr {
    if !bound.is_unspecified() {
        return bound;
    }
    let usable = |(_, ip): &(&str, IpAddr)| match ip {
        IpAddr::V4(v4) => !v4.is_loopback() && !v4.is_link_local(),
        IpAddr::V6(v6) => bound.is_ipv6() && !v6.is_loopback() && !v6.is_unicast_link_local(),
    };
    let best = interfaces.filter(usable).min_by_key(|(name, ip)| {
        let is_virtual = VIRTUAL.iter().any(|prefix| name.starts_with(prefix));
        let is_private = matches!(ip, IpAddr::V4(v4) if v4.is_private());
        (is_virtual, ip.is_ipv6(), !is_private)
    });
    best.map_or(Ipv4Addr::LOCALHOST.into(), |(_, ip)| ip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lan_address_comes_before_virtual_and_ipv6_ones() {
        let all = [
            ("lo", "127.0.0.1"),
            ("eth1", "169.254.1.1"),
            ("docker0", "172.17.0.1"),
            ("wlan0", "2001:db8::5"),
            ("wlan0", "192.168.1.20"),
        ];
        for (bound, known, expected) in [
            ("::", 5, "192.168.1.20"),
            ("::", 4, "2001:db8::5"),
            ("0.0.0.0", 4, "172.17.0.1"),
            ("::", 2, "127.0.0.1"),
            ("::1", 5, "::1"),
        ] {
            let parse = |&(name, ip): &(_, &str)| (name, ip.parse().unwrap());
            let best = best_host(bound.parse().unwrap(), all[..known].iter().map(parse));
            assert_eq!(best.to_string(), expected);
        }
    }
}
