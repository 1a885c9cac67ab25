//! The private maps.

use std::collections::HashMap;
use std::sync::Mutex;

use sha2::{Digest, Sha256};

use super::Tournament;
use super::seat::regular;
use crate::games::{Kind, Seed};
use crate::store::AttemptKey;
use crate::util::lock;

/// Seeds that were chosen ahead. One that is missing is chosen when it is
/// needed, and comes out the same.
#[derive(Default)]
pub(super) struct Maps {
    made: Mutex<HashMap<AttemptKey, (Kind, Seed)>>,
    requested: Mutex<Option<MapRequest>>,
}

/// The maps of the next round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MapRequest {
    pub round: usize,
    /// `None` if there is no next round. It can be edited until the round opens.
    pub kind: Option<Kind>,
    pub seats: usize,
}

impl Tournament {
    pub(super) fn seed(&self, mut key: AttemptKey, kind: Kind) -> Seed {
        // A make-up's map is always new, as the class has seen the shared one.
        if self.plan.same_map && key.make_up == 0 {
            key.seat = 0;
        }
        if let Some(&(made_for, seed)) = lock(&self.maps.made).get(&key)
            && made_for == kind
        {
            return seed;
        }
        let mut entropy = Sha256::new_with_prefix(self.plan.secret);
        for number in [key.seat, key.round, key.make_up] {
            entropy.update((number as u64).to_le_bytes());
        }
        let seed = (kind.game.rules()).matched_seed(kind, Seed(entropy.finalize().into()));
        lock(&self.maps.made).insert(key, (kind, seed));
        seed
    }

    /// Tells whether [`Self::make_maps`] has anything new to do.
    pub(super) fn request_maps(&self, request: MapRequest) -> bool {
        lock(&self.maps.requested).replace(request) != Some(request)
    }

    /// Blocks while it makes the maps of the next round, if there is one, and
    /// forgets those before the open one.
    pub(super) fn make_maps(&self, MapRequest { round, kind, seats }: MapRequest) {
        lock(&self.maps.made).retain(|key, _| key.round + 1 >= round);
        if let Some(kind) = kind {
            (0..seats).for_each(|seat| _ = self.seed(regular(seat, round), kind));
        }
    }
}
