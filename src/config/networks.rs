//! Lists of addresses that a setting trusts.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Networks(Vec<IpNet>);

impl Networks {
    pub(super) const FORMS: &str =
        "addresses or networks with commas between them, like 192.168.1.20, 10.0.0.0/8, ::1";

    pub fn parse(text: &str) -> Option<Self> {
        let one = |word: &str| {
            let alone = || Some(word.parse::<IpAddr>().ok()?.to_canonical().into());
            word.parse().ok().or_else(alone)
        };
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        let networks = words.filter(|word| !word.is_empty()).map(one);
        networks.collect::<Option<_>>().map(Self)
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
