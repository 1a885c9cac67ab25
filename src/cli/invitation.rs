//! The command that players should type.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

/// Interfaces of containers, virtual machines and VPNs, which a class cannot reach.
const VIRTUAL: [&str; 11] = [
    "docker", "br-", "veth", "virbr", "vmnet", "vbox", "lxc", "lxd", "tun", "utun", "wg",
];

pub fn host(listening: SocketAddr) -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    best_host(listening.ip(), up.map(|i| (i.name.as_str(), i.ip())))
}

pub fn text(listening: SocketAddr) -> String {
    let (host, port) = (host(listening), listening.port());
    let who = if host.is_loopback() {
        "Players on this machine"
    } else {
        "Players"
    };
    format!("\n{who} type:  telnet {host} {port}\nWithout telnet:  nc {host} {port}\n\n")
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
        (
            is_virtual,
            ip.is_ipv6(),
            !matches!(ip, IpAddr::V4(v4) if v4.is_private()),
        )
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
            let interfaces = all[..known]
                .iter()
                .map(|(name, ip)| (*name, ip.parse().unwrap()));
            assert_eq!(
                best_host(bound.parse().unwrap(), interfaces).to_string(),
                expected
            );
        }
    }
}
