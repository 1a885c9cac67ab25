//! What a ban is set on.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use anyhow::{Result, anyhow};
use ipnet::IpNet;

use crate::config::Networks;
use crate::hall::name::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BanTarget {
    Name(Name),
    Network(IpNet),
}

impl BanTarget {
    /// An address may have a port after it, as in the log.
    pub fn parse(typed: &str, is_name: bool) -> Result<Self> {
        let text = typed.trim();
        let digits = text.contains(|c: char| c.is_ascii_digit());
        let numeric = text.chars().all(|c| c.is_ascii_digit() || ".*".contains(c));
        let is_address = text.contains([':', '/']) || digits && numeric && text.contains('.');
        if is_name || !is_address {
            return Name::from_host(text).map(Self::Name);
        }
        let with_port = || text.parse().ok().map(|it: SocketAddr| it.ip());
        let bare = text.trim_matches(['[', ']']);
        let alone = || bare.parse().ok().or_else(with_port);
        let network = text.parse().ok().or_else(|| alone().map(network_of));
        let network = network.and_then(Networks::canonical);
        network.map(|it| Self::Network(it.trunc())).ok_or_else(|| {
            anyhow!(
                "{typed:?} is no address, like 192.0.2.7, or network, like 192.0.2.0/24; \
                 if it is a name, add --name"
            )
        })
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Name(_) => "name",
            Self::Network(_) => "address",
        }
    }
}

/// One machine can use any address of its /64.
fn network_of(address: IpAddr) -> IpNet {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => IpNet::new_assert(v6.into(), 64),
        single => single.into(),
    }
}

impl fmt::Display for BanTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Network(IpNet::V4(one)) if one.prefix_len() == 32 => one.addr().fmt(f),
            Self::Network(network) => network.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_read_as_people_copy_it() {
        for (typed, kind, shown) in [
            (" 192.0.2.7:51234 ", "address", "192.0.2.7"),
            ("::ffff:192.0.2.7", "address", "192.0.2.7"),
            ("::ffff:192.0.2.7/128", "address", "192.0.2.7"),
            ("::ffff:c000:207/120", "address", "192.0.2.0/24"),
            ("192.0.2.7/24", "address", "192.0.2.0/24"),
            ("[2001:DB8::5]:80", "address", "2001:db8::/64"),
            ("[::1]", "address", "::1/128"),
            ("J. R.", "name", "J. R."),
            ("42", "name", "42"),
        ] {
            let banned = BanTarget::parse(typed, false).unwrap();
            assert_eq!((banned.kind(), &*banned.to_string()), (kind, shown));
            assert_eq!(BanTarget::parse(shown, false).unwrap(), banned);
        }
        for typo in [
            "192.0.2.256",
            "192.0.2",
            "192.0.2.*",
            "192.0.2.0/33",
            "::ffff:192.0.2.0/24",
        ] {
            let error = BanTarget::parse(typo, false).unwrap_err().to_string();
            assert!(error.contains("is no address"), "{error}");
        }
        assert_eq!(BanTarget::parse("1.2.3.4", true).unwrap().kind(), "name");
    }
}
