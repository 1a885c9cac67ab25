//! The private maps.

use std::collections::HashMap;
use std::sync::Mutex;

use sha2::{Digest, Sha256};

use super::Tournament;
use super::seat::regular;
use crate::games::Seed;
use crate::store::AttemptKey;
use crate::util::lock;

/// Seeds that were chosen ahead. One that is missing is chosen when it is
/// needed, and comes out the same.
#[derive(Default)]
pub(super) struct Maps {
    made: Mutex<HashMap<AttemptKey, Seed>>,
    /// The round and the number of seats that maps were last requested for.
    requested: Mutex<(usize, usize)>,
}

impl Tournament {
    pub(super) fn seed(&self, mut key: AttemptKey) -> Seed {
        // A make-up's map is always new, as the class has seen the shared one.
        if self.plan.same_map && key.make_up == 0 {
            key.seat = 0;
        }
        if let Some(&seed) = lock(&self.maps.made).get(&key) {
            return seed;
        }
        let mut entropy = Sha256::new_with_prefix(self.plan.secret);
        for number in [key.seat, key.round, key.make_up] {
            entropy.update((number as u64).to_le_bytes());
        }
        let kind = self.plan.rounds[key.round].kind;
        let seed = (kind.game.rules()).matched_seed(kind, Seed(entropy.finalize().into()));
        lock(&self.maps.made).insert(key, seed);
        seed
    }

    /// Tells whether [`Self::make_maps`] has anything new to do.
    pub(super) fn request_maps(&self, round: usize, seats: usize) -> bool {
        std::mem::replace(&mut *lock(&self.maps.requested), (round, seats)) != (round, seats)
    }

    /// Blocks while it makes the maps of the next round, if there is one, and
    /// forgets those before the open one.
    pub(super) fn make_maps(&self, round: usize, seats: usize) {
        lock(&self.maps.made).retain(|key, _| key.round + 1 >= round);
        for seat in (0..seats).filter(|_| round < self.plan.rounds.len()) {
            self.seed(regular(seat, round));
        }
    }
}
