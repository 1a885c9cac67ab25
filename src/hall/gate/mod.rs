//! Decides which connections get in.
//!
//! A class shares one address, so a limit for each address alone would let one student lock the
//! others out. When the common places are taken, a newcomer may therefore stay long enough to
//! say who they are, and named players and students then get places that are reserved for them.

mod pools;
#[cfg(test)]
mod tests;

use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use tracing::warn;

use self::pools::{Eviction, MAX_RESERVE, Pool, Pools, SPARE, Sizes, Slot};
use super::Hall;
use crate::config::Limits;
use crate::util::lock;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// What a connection has shown itself to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    /// It has sent nothing yet.
    Silent,
    /// A request for a public page.
    Request,
    /// A session at the name prompt.
    Unnamed,
    Guest,
    /// A name with no key and no result, which costs nothing to make up.
    NewName,
    KnownName,
    Student,
    /// The console, the projector or a monitor.
    Host,
}

/// Until it has a size, it has no common place.
#[derive(Default)]
pub struct Gate(Mutex<Pools>);

/// One connection's place, given back when it is dropped.
pub struct Place {
    gate: Arc<Gate>,
    slot: Mutex<Slot>,
    eviction: Arc<Eviction>,
}

/// The address that a peer is counted under. One machine can use any address of its /64.
pub fn source(peer: IpAddr) -> IpAddr {
    match peer.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

impl Hall {
    /// A proxy's connection has no address until its request has named one.
    pub fn admit(&self, transport: Transport, peer: Option<IpAddr>) -> Result<Arc<Place>, Refusal> {
        (self.gate).admit(transport, peer, !self.tournaments.is_empty())
    }

    /// Refuses a connection that could get no place as a player, whoever it turned out to be.
    pub fn check_room(&self, place: &Place) -> Result<(), Refusal> {
        let Some(refusal) = place.overflow() else {
            return Ok(());
        };
        let (has_seats, address) = (!self.tournaments.is_empty(), lock(&place.slot).address);
        match lock(&self.gate.0).has_reserve_for(address, has_seats) {
            true => Ok(()),
            false => Err(refusal),
        }
    }
}

impl Gate {
    /// Nobody who is in is sent away.
    pub(super) fn resize(&self, limits: &Limits) {
        let wanted = limits.max_connections;
        let own = OWN_FILES + LINGERING_REFUSALS + SPARE;
        let needed = (wanted + MAX_RESERVE + own) as u64;
        let files = rlimit::increase_nofile_limit(needed).map_or(needed, |it| it.min(needed));
        let sizes = Sizes::within(limits, (files as usize).saturating_sub(own));
        // Players past the limit on open files get a polite refusal instead of silence.
        if sizes.common < wanted {
            let fit = sizes.common;
            warn!(
                "only {fit} connections fit the limit of {files} open files; raise it with ulimit -n"
            );
        }
        lock(&self.0).sizes = sizes;
    }

    fn admit(
        self: &Arc<Self>,
        transport: Transport,
        peer: Option<IpAddr>,
        has_seats: bool,
    ) -> Result<Arc<Place>, Refusal> {
        let (address, mut pools) = (peer.map(source), lock(&self.0));
        // A web request may be the host's, which only its headers can tell.
        if let Some(refusal) = pools.shortage(Pool::Common, address)
            && transport != Transport::Web
            && !pools.has_reserve_for(address, has_seats)
        {
            return Err(refusal);
        }
        pools.make_room();
        let eviction = Arc::default();
        let slot = pools.take(transport, address, Rank::Silent, &eviction);
        Ok(Arc::new(Place {
            gate: Arc::clone(self),
            slot: Mutex::new(slot),
            eviction,
        }))
    }

    /// Whether more than half of a crowd has left since this was last so.
    pub fn has_ebbed(&self) -> bool {
        lock(&self.0).has_ebbed()
    }

    /// Leaves out the overflow.
    pub(super) fn open(&self, transport: Transport) -> usize {
        lock(&self.0).open[transport as usize]
    }

    pub(super) fn capacity(&self) -> usize {
        lock(&self.0).sizes.common
    }
}

impl Place {
    pub fn rank(&self) -> Rank {
        lock(&self.slot).rank
    }

    pub fn transport(&self) -> Transport {
        lock(&self.slot).transport
    }

    /// If this place is in the overflow, why there was no other.
    pub fn overflow(&self) -> Option<Refusal> {
        lock(&self.slot).overflow()
    }

    /// Counts a proxy's connection under its client's address. Does nothing to any other.
    pub fn count_for(&self, peer: IpAddr) {
        let mut slot = lock(&self.slot);
        if slot.address.is_none() {
            let rank = slot.rank;
            self.retake(&mut slot, Some(source(peer)), rank);
        }
    }

    /// Moves to the best place that the rank has a right to, which may be in the overflow.
    pub fn set_rank(&self, rank: Rank) {
        let mut slot = lock(&self.slot);
        let address = slot.address;
        match slot.is_common() {
            true => slot.rank = rank,
            false => self.retake(&mut slot, address, rank),
        }
    }

    /// Notes that a session's client has sent something. In the overflow, that puts it at the
    /// back of its queue.
    pub fn heard(&self) {
        if self.rank() <= Rank::Unnamed {
            self.set_rank(Rank::Unnamed);
        }
    }

    /// Whether a newcomer has been given this place in the overflow.
    pub fn is_evicted(&self) -> bool {
        self.eviction.has_come()
    }

    /// The same for the connection's task, which must then end at once.
    pub fn poll_evicted(&self, context: &mut Context<'_>) -> Poll<()> {
        self.eviction.poll(context)
    }

    fn retake(&self, slot: &mut Slot, address: Option<IpAddr>, rank: Rank) {
        let mut pools = lock(&self.gate.0);
        if !self.is_evicted() {
            pools.release(slot);
            *slot = pools.take(slot.transport, address, rank, &self.eviction);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let slot = lock(&self.slot);
        lock(&self.gate.0).release(&slot);
    }
}
