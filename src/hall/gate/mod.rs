//! Decides which connections get in.
//!
//! A class shares one address, so a limit for each address alone would let one student lock the
//! others out. When the common places are taken, a newcomer may therefore stay long enough to
//! say who they are, and named players and students then get places that are reserved for them.

mod pools;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use tracing::warn;

use self::pools::{Eviction, MAX_RESERVE, Pool, Pools, SPARE, Sizes, Slot};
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
    /// The names that the metrics give the refusals.
    pub const REASONS: [&str; 4] = ["full", "address_full", "banned", "too_fast"];

    pub fn reason(&self) -> &'static str {
        Self::REASONS[self.index()]
    }

    fn index(&self) -> usize {
        match self {
            Self::Full => 0,
            Self::AddressFull => 1,
            Self::Banned(_) => 2,
            Self::TooFast { .. } => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    Telnet,
    Web,
    Ssh,
}

impl Protocol {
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

/// Has no common place until it is given a size.
#[derive(Default)]
pub struct Gate {
    pools: Mutex<Pools>,
    /// Counted since the start, by [`Refusal::REASONS`].
    refusals: [AtomicU64; 4],
}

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

impl Gate {
    /// Smaller limits close no connection that is open.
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
        lock(&self.pools).sizes = sizes;
    }

    /// A proxy's connection has no `peer` until its request has named one. `has_seats` tells
    /// whether there is any tournament.
    pub fn admit(
        self: &Arc<Self>,
        protocol: Protocol,
        peer: Option<IpAddr>,
        has_seats: bool,
    ) -> Result<Arc<Place>, Refusal> {
        let (address, mut pools) = (peer.map(source), lock(&self.pools));
        // A web request may be the host's, which only its headers can tell.
        if let Some(refusal) = pools.shortage(Pool::Common, address)
            && protocol != Protocol::Web
            && !pools.has_reserve_for(address, has_seats)
        {
            return Err(refusal);
        }
        pools.evict_if_full();
        let eviction = Arc::default();
        let slot = pools.take(protocol, address, Rank::Silent, &eviction);
        Ok(Arc::new(Place {
            gate: Arc::clone(self),
            slot: Mutex::new(slot),
            eviction,
        }))
    }

    /// Refuses a connection that could get no place as a player, whoever it turned out to be.
    pub fn check_reserve(&self, place: &Place, has_seats: bool) -> Result<(), Refusal> {
        let address = lock(&place.slot).address;
        match place.overflow() {
            Some(refusal) if !lock(&self.pools).has_reserve_for(address, has_seats) => Err(refusal),
            _ => Ok(()),
        }
    }

    pub fn count_refusal(&self, refusal: &Refusal) {
        self.refusals[refusal.index()].fetch_add(1, Ordering::Relaxed);
    }

    pub(super) fn refusals(&self) -> BTreeMap<String, u64> {
        let counts = self.refusals.iter().map(|it| it.load(Ordering::Relaxed));
        (Refusal::REASONS.map(String::from).into_iter().zip(counts)).collect()
    }

    /// Whether more than half of a crowd has left since this last returned true.
    pub fn has_crowd_left(&self) -> bool {
        lock(&self.pools).has_crowd_left()
    }

    /// How many connections a protocol has, without those in the overflow.
    pub(super) fn open(&self, protocol: Protocol) -> usize {
        lock(&self.pools).open[protocol as usize]
    }

    pub(super) fn capacity(&self) -> usize {
        lock(&self.pools).sizes.common
    }
}

impl Place {
    pub fn rank(&self) -> Rank {
        lock(&self.slot).rank
    }

    pub fn protocol(&self) -> Protocol {
        lock(&self.slot).protocol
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
        self.eviction.is_set()
    }

    /// Is ready once the place is evicted. The connection's task must then end at once.
    pub fn poll_evicted(&self, context: &mut Context<'_>) -> Poll<()> {
        self.eviction.poll(context)
    }

    fn retake(&self, slot: &mut Slot, address: Option<IpAddr>, rank: Rank) {
        let mut pools = lock(&self.gate.pools);
        if !self.is_evicted() {
            pools.release(slot);
            *slot = pools.take(slot.protocol, address, rank, &self.eviction);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let slot = lock(&self.slot);
        lock(&self.gate.pools).release(&slot);
    }
}
