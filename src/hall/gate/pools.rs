//! Counts the places: the common ones, the reserved ones and the overflow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures::task::AtomicWaker;

use super::{Protocol, Rank, Refusal};
use crate::config::Limits;

/// Places beyond `max_connections`. Half are for students, a quarter for named players, and a
/// quarter is kept for the overflow.
pub const MAX_RESERVE: usize = 4_000;
/// Places in the overflow even with no reserve, so that a full server can be looked at.
pub const SPARE: usize = 8;
/// Fewer connections than this leave too little memory behind to matter.
const CROWD: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    Common,
    Names,
    KnownNames,
    Seats,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    pub common: usize,
    pub per_address: usize,
    pub reserve: usize,
}

/// Where one connection is counted.
pub struct Slot {
    pub protocol: Protocol,
    pub address: Option<IpAddr>,
    pub rank: Rank,
    held: Held,
}

enum Held {
    In(Pool),
    /// With its number in its queue, and why it has no other place.
    Overflow(u64, Box<Refusal>),
}

/// Tells a connection that it has lost its place in the overflow.
#[derive(Default)]
pub struct Eviction {
    evicted: AtomicBool,
    waker: AtomicWaker,
}

#[derive(Default)]
struct Count {
    all: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// The overflow has a queue for each key, so that a flood pushes out only its own kind.
type QueueKey = (Option<IpAddr>, Protocol, Rank);

#[derive(Default)]
pub struct Pools {
    pub sizes: Sizes,
    /// The open connections by protocol, without the overflow.
    pub open: [usize; 3],
    counts: [Count; 4],
    /// Each queue begins with whoever has been quiet longest, and none is empty.
    overflow: HashMap<QueueKey, BTreeMap<u64, Arc<Eviction>>>,
    overflowing: usize,
    serial: u64,
    /// The most connections that were open since a crowd last left.
    peak: usize,
}

impl Sizes {
    /// If there are too few `files` for everything, a sixteenth of them is still reserved.
    pub fn within(limits: &Limits, files: usize) -> Self {
        let left_over = files.saturating_sub(limits.max_connections);
        let reserve = left_over.max(files / 16).min(MAX_RESERVE);
        Self {
            common: (files - reserve).clamp(1, limits.max_connections),
            per_address: limits.max_connections_per_address,
            reserve,
        }
    }

    /// A pool's places in all, and those that one address may have.
    fn of(self, pool: Pool) -> (usize, usize) {
        let for_names = (self.reserve / 8).min(self.common / 4);
        match pool {
            Pool::Common => (self.common, self.per_address),
            Pool::Names | Pool::KnownNames => (for_names, self.per_address / 4),
            // A seat has one connection, so the host decides how many there can be.
            Pool::Seats => (self.reserve / 2, usize::MAX),
        }
    }

    /// The overflow borrows every place that is free, as its size is the time that a student has
    /// to type while a flood passes through it.
    fn overflow(self, open: usize) -> usize {
        let free = (self.common + self.reserve).saturating_sub(open);
        SPARE + free.max(self.reserve / 4)
    }
}

impl Rank {
    /// The pools that a rank may use, in the order in which they are tried.
    fn pools(self) -> &'static [Pool] {
        match self {
            Self::NewName => &[Pool::Common, Pool::Names],
            Self::KnownName => &[Pool::Common, Pool::Names, Pool::KnownNames],
            Self::Student => &[Pool::Common, Pool::Seats, Pool::Names, Pool::KnownNames],
            _ => &[Pool::Common],
        }
    }
}

impl Slot {
    pub fn is_common(&self) -> bool {
        matches!(self.held, Held::In(Pool::Common))
    }

    pub fn overflow(&self) -> Option<Refusal> {
        match &self.held {
            Held::In(_) => None,
            Held::Overflow(_, why) => Some(Refusal::clone(why)),
        }
    }
}

impl Eviction {
    pub fn is_set(&self) -> bool {
        self.evicted.load(Ordering::Acquire)
    }

    pub fn poll(&self, context: &mut Context<'_>) -> Poll<()> {
        self.waker.register(context.waker());
        match self.is_set() {
            true => Poll::Ready(()),
            false => Poll::Pending,
        }
    }
}

impl Pools {
    /// Why a pool has no place for an address, if it has none.
    pub fn shortage(&self, pool: Pool, address: Option<IpAddr>) -> Option<Refusal> {
        let (count, (all, per_address)) = (&self.counts[pool as usize], self.sizes.of(pool));
        let here = address.map(|address| count.by_address.get(&address).copied().unwrap_or(0));
        if count.all >= all {
            return Some(Refusal::Full);
        }
        (here? >= per_address).then_some(Refusal::AddressFull)
    }

    /// Whether somebody at this address could get a place by saying who they are.
    pub fn has_reserve_for(&self, address: Option<IpAddr>, has_seats: bool) -> bool {
        let best = match has_seats {
            true => Rank::Student,
            false => Rank::KnownName,
        };
        self.free_pool(best, address).is_some()
    }

    fn free_pool(&self, rank: Rank, address: Option<IpAddr>) -> Option<Pool> {
        let mut pools = rank.pools().iter().copied();
        pools.find(|&pool| self.shortage(pool, address).is_none())
    }

    /// Takes a place in a pool, or else in the overflow.
    pub fn take(
        &mut self,
        protocol: Protocol,
        address: Option<IpAddr>,
        rank: Rank,
        eviction: &Arc<Eviction>,
    ) -> Slot {
        let held = if let Some(pool) = self.free_pool(rank, address) {
            let count = &mut self.counts[pool as usize];
            count.all += 1;
            if let Some(address) = address {
                *count.by_address.entry(address).or_default() += 1;
            }
            self.open[protocol as usize] += 1;
            self.peak = self.peak.max(self.open.iter().sum());
            Held::In(pool)
        } else {
            (self.serial, self.overflowing) = (self.serial + 1, self.overflowing + 1);
            let queue = self.overflow.entry((address, protocol, rank)).or_default();
            queue.insert(self.serial, Arc::clone(eviction));
            let why = self.shortage(Pool::Common, address);
            Held::Overflow(self.serial, Box::new(why.unwrap_or(Refusal::Full)))
        };
        Slot {
            protocol,
            address,
            rank,
            held,
        }
    }

    pub fn release(&mut self, slot: &Slot) {
        let pool = match slot.held {
            Held::In(pool) => pool,
            Held::Overflow(number, _) => {
                self.dequeue((slot.address, slot.protocol, slot.rank), number);
                return;
            }
        };
        let count = &mut self.counts[pool as usize];
        count.all -= 1;
        self.open[slot.protocol as usize] -= 1;
        if let Some(address) = slot.address {
            match count.by_address.get_mut(&address) {
                Some(here) if *here > 1 => *here -= 1,
                _ => drop(count.by_address.remove(&address)),
            }
        }
    }

    /// If one more connection would not fit, evicts the first of the longest queue.
    pub fn evict_if_full(&mut self) {
        if self.overflowing < self.sizes.overflow(self.open.iter().sum()) {
            return;
        }
        let oldest = self.overflow.iter().filter_map(|(&key, queue)| {
            let (&number, _) = queue.first_key_value()?;
            Some((key, queue.len(), number))
        });
        let victim = oldest.max_by_key(|&(_, length, number)| (length, Reverse(number)));
        if let Some(eviction) = victim.and_then(|(key, _, number)| self.dequeue(key, number)) {
            eviction.evicted.store(true, Ordering::Release);
            eviction.waker.wake();
        }
    }

    /// Gives `None` for a connection that has been evicted already.
    fn dequeue(&mut self, key: QueueKey, number: u64) -> Option<Arc<Eviction>> {
        let queue = self.overflow.get_mut(&key)?;
        let eviction = queue.remove(&number)?;
        if queue.is_empty() {
            self.overflow.remove(&key);
        }
        self.overflowing -= 1;
        Some(eviction)
    }

    pub fn has_crowd_left(&mut self) -> bool {
        let open = self.open.iter().sum::<usize>();
        let has_left = self.peak >= CROWD && open < self.peak / 2;
        if has_left {
            self.peak = open;
        }
        has_left
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        let is_zero = |count: &Count| count.all == 0 && count.by_address.is_empty();
        let none_overflows = self.overflow.is_empty() && self.overflowing == 0;
        self.open == [0; 3] && self.counts.iter().all(is_zero) && none_overflows
    }
}
