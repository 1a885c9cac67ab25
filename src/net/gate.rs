//! Counts connections, in all and by address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};

use crate::util::lock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Sorry, Boomhall is full. Please try again in a few minutes.")]
    Full,
    #[error("Sorry, Boomhall is full for your address. Please try again in a few minutes.")]
    AddressFull,
}

#[derive(Debug)]
pub struct Gate {
    max: usize,
    max_per_address: usize,
    counts: Mutex<Counts>,
}

#[derive(Debug, Default)]
struct Counts {
    all: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// One connection's place, given back when it is dropped.
#[derive(Debug)]
pub struct Pass {
    gate: Arc<Gate>,
    address: IpAddr,
}

impl Gate {
    pub fn new(max: usize, max_per_address: usize) -> Arc<Self> {
        Arc::new(Self {
            max,
            max_per_address,
            counts: Mutex::default(),
        })
    }

    pub fn admit(self: &Arc<Self>, peer: IpAddr) -> Result<Pass, Refusal> {
        let address = match peer.to_canonical() {
            // One machine can use any address of its /64.
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
            v4 => v4,
        };
        let mut counts = lock(&self.counts);
        if counts.all >= self.max {
            return Err(Refusal::Full);
        }
        let here = counts.by_address.entry(address).or_default();
        if *here >= self.max_per_address {
            return Err(Refusal::AddressFull);
        }
        *here += 1;
        counts.all += 1;
        let gate = Arc::clone(self);
        Ok(Pass { gate, address })
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = lock(&self.gate.counts);
        counts.all -= 1;
        match counts.by_address.get_mut(&self.address) {
            Some(here) if *here > 1 => *here -= 1,
            _ => drop(counts.by_address.remove(&self.address)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Limits;

    #[test]
    fn places_are_counted_by_address_and_given_back() {
        let gate = Gate::new(3, 1);
        let admit = |address: &str| gate.admit(address.parse().unwrap());
        let held = ["127.0.0.1", "2001:db8::1"].map(|address| admit(address).unwrap());
        assert_eq!(admit("::ffff:127.0.0.1").unwrap_err(), Refusal::AddressFull);
        assert_eq!(admit("2001:db8::2").unwrap_err(), Refusal::AddressFull);
        let third = admit("2001:db8:0:1::1").unwrap();
        assert_eq!(admit("127.0.0.2").unwrap_err(), Refusal::Full);
        drop((held, third));
        let counts = lock(&gate.counts);
        assert_eq!((counts.all, counts.by_address.len()), (0, 0));
    }

    #[test]
    fn ten_schools_of_a_thousand_fit_by_default() {
        let limits = Limits::default();
        let gate = Gate::new(limits.max_connections, limits.max_connections_per_address);
        let passes = (0..10_000).map(|n| gate.admit([127, 0, 0, (n / 1000) as u8].into()));
        assert!(passes.collect::<Result<Vec<_>, _>>().is_ok());
    }
}
