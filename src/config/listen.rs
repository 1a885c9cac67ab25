//! Where a listener listens.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listen {
    /// A port on every address, IPv4 and IPv6.
    Everywhere(u16),
    At(SocketAddr),
}

impl Listen {
    pub(super) const FORMS: &str =
        "a port up to 65535, or an address with a port, like 4000, 127.0.0.1:4000 or [::1]:4000";

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
        let port = port.parse().ok()?;
        match host.to_lowercase().as_str() {
            "" | "*" => Some(Self::Everywhere(port)),
            "localhost" => Some(Self::At((Ipv4Addr::LOCALHOST, port).into())),
            _ => text.parse().ok().map(Self::At),
        }
    }
}

impl fmt::Display for Listen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everywhere(port) => port.fmt(f),
            Self::At(address) => address.fmt(f),
        }
    }
}
