//! Who sent a request, as far as the settings let its headers be believed.

use std::net::{IpAddr, SocketAddr};

use axum::http::header::{FORWARDED, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};

use crate::config::{Networks, Site};

const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");
const REAL_IP: HeaderName = HeaderName::from_static("x-real-ip");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Visitor {
    pub address: IpAddr,
    /// It came through a proxy that is not trusted, or that named nobody.
    pub hidden: bool,
    /// The scheme and the authority that it asked for, unless those are loopback's.
    pub site: Option<String>,
    pub secure: bool,
    /// Whether the page that sent it is one of ours, if a page did.
    pub own_origin: Option<bool>,
}

impl Visitor {
    pub fn of(peer: IpAddr, headers: &HeaderMap, settings: &Site) -> Self {
        let text = |name: HeaderName| headers.get(name).map(|v| v.to_str().unwrap_or("?"));
        let proxied = settings.proxies.contains(peer);
        let named = proxied
            .then(|| client(headers, &settings.proxies))
            .flatten();
        let forwarded = [FORWARDED_FOR, FORWARDED, REAL_IP].map(|name| headers.contains_key(name));
        let host = text(HOST).unwrap_or("localhost").to_ascii_lowercase();
        let public = settings.public_url.as_deref();
        let secure = proxied
            && text(FORWARDED_PROTO).is_some_and(|it| it.eq_ignore_ascii_case("https"))
            || public.and_then(|url| url.strip_prefix("https://")) == Some(&host);
        let is_ours = |origin: &str| {
            let origin = origin.to_ascii_lowercase();
            // Anybody on the network can forge a page in clear text, so behind TLS it is not ours.
            // An `https` origin always may be, as a proxy need not say that it adds TLS.
            origin.split_once("://").is_some_and(|(scheme, at)| {
                let fits = scheme == "https" || scheme == "http" && !secure;
                fits && (at == host || public == Some(&origin))
            })
        };
        let scheme = if secure { "https" } else { "http" };
        Self {
            address: named.unwrap_or(peer),
            hidden: named.is_none() && forwarded.contains(&true),
            own_origin: text(ORIGIN).map(is_ours),
            site: (!is_loopback(&host)).then(|| format!("{scheme}://{host}")),
            secure,
        }
    }

    /// A name other than loopback's means a proxy, or another site's page that has pointed
    /// its name at this machine.
    pub fn is_local_or_in(&self, others: &Networks) -> bool {
        let local = self.address.is_loopback() && self.site.is_none();
        !self.hidden && (local || others.contains(self.address))
    }
}

/// Each proxy adds its peer at the end, and what stands before a stranger's address may be made up.
fn client(headers: &HeaderMap, proxies: &Networks) -> Option<IpAddr> {
    let values = headers.get_all(FORWARDED_FOR).iter().rev();
    let mut last = None;
    for hop in values.flat_map(|value| value.as_bytes().rsplit(|&byte| byte == b',')) {
        let hop = str::from_utf8(hop).ok()?.trim();
        let with_port = || hop.parse().ok().map(|address: SocketAddr| address.ip());
        let address = last.insert(hop.parse().ok().or_else(with_port)?.to_canonical());
        if !proxies.contains(*address) {
            break;
        }
    }
    last
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visitor(peer: &str, headers: &str, proxies: &str) -> Visitor {
        let pairs = headers.lines().map(|line| line.split_once(": ").unwrap());
        let headers = pairs
            .map(|(name, value)| (name.parse().unwrap(), value.as_bytes().try_into().unwrap()));
        let site = Site {
            proxies: Networks::parse(proxies).unwrap(),
            public_url: Some("https://games.example".into()),
            ..Site::default()
        };
        Visitor::of(peer.parse().unwrap(), &headers.collect(), &site)
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        for (peer, chain, proxies, address, hidden) in [
            ("192.0.2.9", "127.0.0.1", "", "192.0.2.9", true),
            ("192.0.2.9", "127.0.0.1", "127.0.0.1", "192.0.2.9", true),
            ("127.0.0.1", "192.0.2.9", "", "127.0.0.1", true),
            (
                "127.0.0.1",
                "127.0.0.1, 192.0.2.9",
                "127.0.0.1",
                "192.0.2.9",
                false,
            ),
            (
                "::1",
                "é, 192.0.2.9:77, 10.0.0.2",
                "::1 10.0.0.0/8",
                "192.0.2.9",
                false,
            ),
            (
                "::1",
                "127.0.0.1\nx-forwarded-for: ::ffff:192.0.2.9",
                "::1",
                "192.0.2.9",
                false,
            ),
            (
                "127.0.0.1",
                "127.0.0.1, unknown",
                "127.0.0.1",
                "127.0.0.1",
                true,
            ),
        ] {
            let seen = visitor(peer, &format!("x-forwarded-for: {chain}"), proxies);
            assert_eq!(
                (&*seen.address.to_string(), seen.hidden),
                (address, hidden),
                "{chain}"
            );
            assert!(!seen.is_local_or_in(&Networks::default()), "{chain}");
        }
    }

    #[test]
    fn local_means_loopback_by_address_and_by_name() {
        let others = Networks::parse("192.0.2.0/28").unwrap();
        for (peer, headers, allowed) in [
            ("127.0.0.1", "host: LocalHost:4080", true),
            ("::1", "host: [::1]:4080", true),
            ("127.0.0.1", "host: localhost.evil.example", false),
            (
                "127.0.0.1",
                "host: localhost\nforwarded: for=192.0.2.9",
                false,
            ),
            ("192.0.2.99", "host: localhost", false),
            ("192.0.2.9", "host: games.example", true),
        ] {
            assert_eq!(
                visitor(peer, headers, "").is_local_or_in(&others),
                allowed,
                "{headers}"
            );
        }
    }

    #[test]
    fn behind_tls_an_origin_in_clear_text_is_not_ours() {
        for (host, forwarded, scheme, ours) in [
            ("games.example", "http", "http", false),
            ("games.example", "http", "https", true),
            ("other.example", "https", "http", false),
            ("other.example", "https", "https", true),
            ("other.example", "http", "http", true),
            ("other.example", "http", "https", true),
            ("other.example", "http", "ftp", false),
        ] {
            let headers =
                format!("host: {host}\nx-forwarded-proto: {forwarded}\norigin: {scheme}://{host}");
            let seen = visitor("::1", &headers, "::1");
            assert_eq!(seen.own_origin, Some(ours), "{headers}");
        }
    }

    #[test]
    fn an_origin_is_ours_by_the_host_or_the_public_address() {
        for (origin, ours) in [
            ("http://localhost:4080", true),
            ("https://Games.example", true),
            ("http://games.example", false),
            ("http://localhost:4081", false),
            ("null", false),
        ] {
            let seen = visitor(
                "::1",
                &format!("host: localhost:4080\norigin: {origin}"),
                "",
            );
            assert_eq!(seen.own_origin, Some(ours), "{origin}");
        }
    }
}
