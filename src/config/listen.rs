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

    pub fn port(self) -> u16 {
        match self {
            Self::Everywhere(port) => port,
            Self::At(address) => address.port(),
        }
    }

    pub fn with_port(self, port: u16) -> Self {
        match self {
            Self::Everywhere(_) => Self::Everywhere(port),
            Self::At(address) => Self::At((address.ip(), port).into()),
        }
    }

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

/// Where the web or the SSH listener listens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionalListen {
    /// The protocol's usual port at the address of `listen`, if that port is free. A server
    /// that is bound to one address, or shares its machine, then needs no more settings.
    Auto,
    Off,
    On(Listen),
}

impl OptionalListen {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match &*text.to_lowercase() {
            "auto" => Some(Self::Auto),
            "off" => Some(Self::Off),
            _ => Listen::parse(text).map(Self::On),
        }
    }
}

impl fmt::Display for OptionalListen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Off => f.write_str("off"),
            Self::On(listen) => listen.fmt(f),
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
