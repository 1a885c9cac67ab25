//! Numbers the races, and knows which are under way. Their finished runs must stay hidden, as a
//! replay would show the map to those who are still on it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::store::RaceId;
use crate::util::lock;

pub(in crate::hall) struct RacesUnderWay {
    next_id: AtomicI64,
    /// How many people started in each.
    people: Mutex<HashMap<RaceId, usize>>,
}

impl RacesUnderWay {
    pub(super) fn new(next_id: RaceId) -> Self {
        Self {
            next_id: AtomicI64::new(next_id.0),
            people: Mutex::default(),
        }
    }

    pub fn begin(&self, people: usize) -> RaceId {
        let id = RaceId(self.next_id.fetch_add(1, Ordering::Relaxed));
        lock(&self.people).insert(id, people);
        id
    }

    pub fn end(&self, id: RaceId) {
        lock(&self.people).remove(&id);
    }

    pub fn contains(&self, id: RaceId) -> bool {
        lock(&self.people).contains_key(&id)
    }

    pub fn racer_count(&self) -> usize {
        lock(&self.people).values().sum()
    }
}
