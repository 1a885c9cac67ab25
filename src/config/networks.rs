//! Lists of addresses that a setting trusts.

use std::fmt;
use std::net::IpAddr;

use ipnet::{IpNet, Ipv4Net};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Networks(Vec<IpNet>);

impl Networks {
    pub(super) const FORMS: &str =
        "addresses or networks with commas between them, like 192.168.1.20, 10.0.0.0/8, ::1";

    pub fn parse(text: &str) -> Option<Self> {
        let one = |word: &str| {
            let alone = || Some(word.parse::<IpAddr>().ok()?.to_canonical().into());
            word.parse().ok().or_else(alone).and_then(Self::canonical)
        };
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        let networks = words.filter(|word| !word.is_empty()).map(one);
        networks.collect::<Option<_>>().map(Self)
    }

    /// Peers' addresses are compared in their IPv4 form, so a network like `::ffff:10.0.0.0/104`
    /// must become `10.0.0.0/8` to hold any. Gives `None` if its prefix is too short for that.
    pub fn canonical(network: IpNet) -> Option<IpNet> {
        match (network, network.addr().to_canonical()) {
            (IpNet::V6(mapped), IpAddr::V4(address)) => {
                let prefix = mapped.prefix_len().checked_sub(96)?;
                Ipv4Net::new(address, prefix).ok().map(IpNet::V4)
            }
            _ => Some(network),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        self.0.iter().any(|network| network.contains(&address))
    }
}

impl fmt::Display for Networks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let networks: Vec<_> = self.0.iter().map(IpNet::to_string).collect();
        f.write_str(&networks.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv4_network_may_be_written_as_ipv6() {
        let networks = Networks::parse("::ffff:10.0.0.0/104, ::ffff:192.0.2.7/128").unwrap();
        assert_eq!(networks.to_string(), "10.0.0.0/8, 192.0.2.7/32");
        let held = ["10.1.2.3", "::ffff:192.0.2.7", "192.0.2.8"]
            .map(|address| networks.contains(address.parse().unwrap()));
        assert_eq!(held, [true, true, false]);
        assert_eq!(Networks::parse("::ffff:10.0.0.0/8"), None, "that holds ::1");
    }
}
