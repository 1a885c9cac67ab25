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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Telnet,
    Web,
    Ssh,
}

impl Transport {
    pub const ALL: [(Self, &str); 3] = [
        (Self::Telnet, "telnet"),
        (Self::Web, "web"),
        (Self::Ssh, "ssh"),
    ];
}

#[derive(Debug, Default)]
struct Counts {
    /// By transport.
    open: [usize; 3],
    by_address: HashMap<IpAddr, usize>,
    refused: u64,
}

/// One connection's place, given back when it is dropped.
#[derive(Debug)]
pub struct Place {
    gate: Arc<Gate>,
    transport: Transport,
    address: Option<IpAddr>,
}

/// The address that a peer is counted under. One machine can use any address of its /64.
pub fn source(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

impl Gate {
    pub fn new(max: usize, max_per_address: usize) -> Arc<Self> {
        Arc::new(Self {
            max,
            max_per_address,
            counts: Mutex::default(),
        })
    }

    /// A proxy's connection has no address until its request has named one.
    pub fn admit(
        self: &Arc<Self>,
        transport: Transport,
        peer: Option<IpAddr>,
    ) -> Result<Place, Refusal> {
        let mut counts = lock(&self.counts);
        if counts.open.iter().sum::<usize>() >= self.max {
            counts.refused += 1;
            return Err(Refusal::Full);
        }
        counts.open[transport as usize] += 1;
        drop(counts);
        let mut place = Place {
            gate: Arc::clone(self),
            transport,
            address: None,
        };
        peer.map_or(Ok(()), |peer| place.count_for(peer))?;
        Ok(place)
    }

    pub fn open(&self, transport: Transport) -> usize {
        lock(&self.counts).open[transport as usize]
    }

    pub fn refused(&self) -> u64 {
        lock(&self.counts).refused
    }
}

impl Place {
    /// Does nothing to a place that has an address.
    pub fn count_for(&mut self, peer: IpAddr) -> Result<(), Refusal> {
        if self.address.is_some() {
            return Ok(());
        }
        let (address, mut counts) = (source(peer), lock(&self.gate.counts));
        let here = counts.by_address.entry(address).or_default();
        if *here >= self.gate.max_per_address {
            counts.refused += 1;
            return Err(Refusal::AddressFull);
        }
        *here += 1;
        self.address = Some(address);
        Ok(())
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = lock(&self.gate.counts);
        counts.open[self.transport as usize] -= 1;
        let Some(address) = self.address else {
            return;
        };
        match counts.by_address.get_mut(&address) {
            Some(here) if *here > 1 => *here -= 1,
            _ => drop(counts.by_address.remove(&address)),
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
        let admit = |address: &str| gate.admit(Transport::Ssh, address.parse().ok());
        let held = ["127.0.0.1", "2001:db8::1"].map(|address| admit(address).unwrap());
        assert_eq!(admit("::ffff:127.0.0.1").unwrap_err(), Refusal::AddressFull);
        assert_eq!(admit("2001:db8::2").unwrap_err(), Refusal::AddressFull);
        let third = admit("2001:db8:0:1::1").unwrap();
        assert_eq!(admit("127.0.0.2").unwrap_err(), Refusal::Full);
        drop((held, third));
        let counts = lock(&gate.counts);
        assert_eq!(
            (counts.open, counts.by_address.len(), counts.refused),
            ([0; 3], 0, 3)
        );
    }

    #[test]
    fn ten_schools_of_a_thousand_fit_by_default() {
        let limits = Limits::default();
        let gate = Gate::new(limits.max_connections, limits.max_connections_per_address);
        let passes = (0..10_000).map(|n| {
            gate.admit(
                Transport::Telnet,
                Some([127, 0, 0, (n / 1000) as u8].into()),
            )
        });
        assert!(passes.collect::<Result<Vec<_>, _>>().is_ok());
    }
}
