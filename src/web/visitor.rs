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
    /// The request came through a proxy that is not trusted, or that gave no client address.
    pub hidden: bool,
    /// The scheme and the authority of the request, unless its host is loopback.
    pub site: Option<String>,
    pub secure: bool,
    /// Whether the `Origin` header names this server, if the request has one.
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

    /// A loopback peer with another host name is not local: it is a proxy, or DNS rebinding.
    pub fn is_local_or_in(&self, others: &Networks) -> bool {
        let local = self.address.is_loopback() && self.site.is_none();
        !self.hidden && (local || others.contains(self.address))
    }
}

/// The client's address in `X-Forwarded-For`. Each proxy appends its peer, so the entries before
/// the last untrusted one may be forged.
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
        let (local, remote) = ("127.0.0.1", "192.0.2.9");
        let two_proxies = "é, 192.0.2.9:77, 10.0.0.2";
        let two_headers = "127.0.0.1\nx-forwarded-for: ::ffff:192.0.2.9";
        for (peer, chain, proxies, address, hidden) in [
            (remote, local, "", remote, true),
            (remote, local, local, remote, true),
            (local, remote, "", local, true),
            (local, "127.0.0.1, 192.0.2.9", local, remote, false),
            ("::1", two_proxies, "::1 10.0.0.0/8", remote, false),
            ("::1", two_headers, "::1", remote, false),
            (local, "127.0.0.1, unknown", local, local, true),
        ] {
            let seen = visitor(peer, &format!("x-forwarded-for: {chain}"), proxies);
            assert_eq!(seen.address.to_string(), address, "{chain}");
            assert_eq!(seen.hidden, hidden, "{chain}");
            assert!(!seen.is_local_or_in(&Networks::default()), "{chain}");
        }
    }

    #[test]
    fn local_means_loopback_by_address_and_by_name() {
        let others = Networks::parse("192.0.2.0/28").unwrap();
        let forwarded = "host: localhost\nforwarded: for=192.0.2.9";
        for (peer, headers, allowed) in [
            ("127.0.0.1", "host: LocalHost:4080", true),
            ("::1", "host: [::1]:4080", true),
            ("127.0.0.1", "host: localhost.evil.example", false),
            ("127.0.0.1", forwarded, false),
            ("192.0.2.99", "host: localhost", false),
            ("192.0.2.9", "host: games.example", true),
        ] {
            let seen = visitor(peer, headers, "");
            assert_eq!(seen.is_local_or_in(&others), allowed, "{headers}");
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
            let headers = format!("host: localhost:4080\norigin: {origin}");
            let seen = visitor("::1", &headers, "");
            assert_eq!(seen.own_origin, Some(ours), "{origin}");
        }
    }
}
