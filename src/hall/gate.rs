//! Counts connections, in all and by address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};

use tracing::warn;

use crate::config::Limits;
use crate::util::lock;

/// Places beyond the limits, so that a full server can still be looked at.
const SPARE: usize = 8;
/// Fewer connections than this leave too little memory behind to matter.
const CROWD: usize = 50;
/// Refused clients whose close is awaited. More are told and closed at once.
pub const LINGERING_REFUSALS: usize = 8;
/// File descriptors for the database, the log, the runtime, the listeners and the host's commands.
const OWN_FILES: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Sorry, Boomhall is full. Please try again in a few minutes.")]
    Full,
    #[error("Sorry, Boomhall is full for your address. Please try again in a few minutes.")]
    AddressFull,
    #[error("{0}")]
    Banned(String),
    #[error("One address may ask for {per_second} pages a second. Try again in {wait} seconds.")]
    TooFast { per_second: usize, wait: u64 },
}

impl Refusal {
    /// For the metrics.
    pub const REASONS: [&str; 4] = ["full", "address_full", "banned", "too_fast"];

    pub fn reason(&self) -> &'static str {
        Self::REASONS[match self {
            Self::Full => 0,
            Self::AddressFull => 1,
            Self::Banned(_) => 2,
            Self::TooFast { .. } => 3,
        }]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Telnet,
    Web,
    Ssh,
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::Telnet, Self::Web, Self::Ssh];

    pub fn name(self) -> &'static str {
        ["telnet", "web", "ssh"][self as usize]
    }
}

/// It admits nobody until it has a size.
#[derive(Debug, Default)]
pub struct Gate(Mutex<Counts>);

#[derive(Debug, Default)]
struct Counts {
    max: usize,
    max_per_address: usize,
    /// By transport.
    open: [usize; 3],
    by_address: HashMap<IpAddr, usize>,
    spare: usize,
    /// The most that were open since the last ebb.
    peak: usize,
}

/// One connection's place, given back when it is dropped.
#[derive(Debug)]
pub struct Place {
    gate: Arc<Gate>,
    transport: Transport,
    address: Option<IpAddr>,
    /// Why it is only a spare one.
    excess: Option<Box<Refusal>>,
}

/// The address that a peer is counted under. One machine can use any address of its /64.
pub fn source(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

impl Gate {
    /// Nobody who is in is sent away.
    pub(super) fn resize(&self, limits: &Limits) {
        let max = fitting(limits.max_connections);
        let mut counts = lock(&self.0);
        (counts.max, counts.max_per_address) = (max, limits.max_connections_per_address);
    }

    /// A proxy's connection has no address until its request has named one.
    pub fn admit(
        self: &Arc<Self>,
        transport: Transport,
        peer: Option<IpAddr>,
    ) -> Result<Place, Refusal> {
        let mut counts = lock(&self.0);
        let open = counts.open.iter().sum::<usize>();
        if open >= counts.max {
            return Err(Refusal::Full);
        }
        counts.peak = counts.peak.max(open + 1);
        counts.open[transport as usize] += 1;
        drop(counts);
        let mut place = self.place(transport, None);
        peer.map_or(Ok(()), |peer| place.count_for(peer))?;
        Ok(place)
    }

    /// Lets in somebody who was refused, if a spare place is free.
    pub fn spare(self: &Arc<Self>, transport: Transport, why: Refusal) -> Result<Place, Refusal> {
        let mut counts = lock(&self.0);
        if counts.spare >= SPARE {
            return Err(why);
        }
        counts.spare += 1;
        Ok(self.place(transport, Some(why)))
    }

    fn place(self: &Arc<Self>, transport: Transport, excess: Option<Refusal>) -> Place {
        Place {
            gate: Arc::clone(self),
            transport,
            address: None,
            excess: excess.map(Box::new),
        }
    }

    /// Whether more than half of a crowd has left since this was last so.
    pub fn has_ebbed(&self) -> bool {
        let mut counts = lock(&self.0);
        let open = counts.open.iter().sum::<usize>();
        let ebbed = counts.peak >= CROWD && open < counts.peak / 2;
        if ebbed {
            counts.peak = open;
        }
        ebbed
    }

    pub(super) fn open(&self, transport: Transport) -> usize {
        lock(&self.0).open[transport as usize]
    }

    pub(super) fn capacity(&self) -> usize {
        lock(&self.0).max
    }
}

impl Place {
    pub fn excess(&self) -> Option<&Refusal> {
        self.excess.as_deref()
    }

    /// Does nothing to a place that has an address, or is spare.
    pub fn count_for(&mut self, peer: IpAddr) -> Result<(), Refusal> {
        if self.address.is_some() || self.excess.is_some() {
            return Ok(());
        }
        let (address, counts) = (source(peer), &mut *lock(&self.gate.0));
        let here = counts.by_address.entry(address).or_default();
        if *here >= counts.max_per_address {
            return Err(Refusal::AddressFull);
        }
        *here += 1;
        self.address = Some(address);
        Ok(())
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = lock(&self.gate.0);
        match self.excess {
            Some(_) => counts.spare -= 1,
            None => counts.open[self.transport as usize] -= 1,
        }
        let Some(address) = self.address else {
            return;
        };
        match counts.by_address.get_mut(&address) {
            Some(here) if *here > 1 => *here -= 1,
            _ => drop(counts.by_address.remove(&address)),
        }
    }
}

/// Raises the limit on open files, and returns how many connections fit under
/// it. Players past that get a polite refusal instead of silence.
fn fitting(wanted: usize) -> usize {
    let reserved = OWN_FILES + LINGERING_REFUSALS + SPARE;
    let needed = (wanted + reserved) as u64;
    let files = rlimit::increase_nofile_limit(needed)
        .unwrap_or(needed)
        .min(needed);
    let fit = (files as usize).saturating_sub(reserved).max(1);
    if fit < wanted {
        warn!(
            "only {fit} connections fit the limit of {files} open files; raise it with ulimit -n"
        );
    }
    fit
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(max: usize, max_per_address: usize) -> Arc<Gate> {
        Arc::new(Gate(Mutex::new(Counts {
            max,
            max_per_address,
            ..Counts::default()
        })))
    }

    #[test]
    fn places_are_counted_by_address_and_given_back() {
        let gate = gate(3, 1);
        let admit = |address: &str| gate.admit(Transport::Ssh, address.parse().ok());
        let held = ["127.0.0.1", "2001:db8::1"].map(|address| admit(address).unwrap());
        assert_eq!(admit("::ffff:127.0.0.1").unwrap_err(), Refusal::AddressFull);
        assert_eq!(admit("2001:db8::2").unwrap_err(), Refusal::AddressFull);
        let third = admit("2001:db8:0:1::1").unwrap();
        assert_eq!(admit("127.0.0.2").unwrap_err(), Refusal::Full);
        let spare = std::iter::from_fn(|| gate.spare(Transport::Web, Refusal::Full).ok());
        let spare: Vec<_> = spare.collect();
        assert_eq!(spare.len(), SPARE);
        drop((held, third, spare));
        let counts = lock(&gate.0);
        assert_eq!(
            (counts.open, counts.by_address.len(), counts.spare),
            ([0; 3], 0, 0)
        );
    }

    #[test]
    fn ten_schools_of_a_thousand_fit_by_default() {
        let limits = Limits::default();
        let gate = gate(limits.max_connections, limits.max_connections_per_address);
        let passes = (0..10_000).map(|n| {
            gate.admit(
                Transport::Telnet,
                Some([127, 0, 0, (n / 1000) as u8].into()),
            )
        });
        assert!(passes.collect::<Result<Vec<_>, _>>().is_ok());
    }

    #[test]
    fn an_ebb_is_told_once_when_most_of_a_crowd_has_left() {
        let gate = Arc::new(Gate::default());
        gate.resize(&Limits::default());
        let admit = |_| gate.admit(Transport::Telnet, None).unwrap();
        let mut places: Vec<_> = (0..200).map(admit).collect();
        let told = [200, 100, 99, 99, 40, 0].map(|open| {
            places.truncate(open);
            gate.has_ebbed()
        });
        assert_eq!(told, [false, false, true, false, true, false]);
    }
}
