//! Numbers the races, and knows which are under way. Their finished runs must stay hidden, as a
//! replay would show the map to those who are still on it.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::store::RaceId;
use crate::util::lock;

pub(in crate::hall) struct RacesUnderWay {
    next_id: AtomicI64,
    ids: Mutex<HashSet<RaceId>>,
}

impl RacesUnderWay {
    pub(super) fn new(next_id: RaceId) -> Self {
        Self {
            next_id: AtomicI64::new(next_id.0),
            ids: Mutex::default(),
        }
    }

    pub fn begin(&self) -> RaceId {
        let id = RaceId(self.next_id.fetch_add(1, Ordering::Relaxed));
        lock(&self.ids).insert(id);
        id
    }

    pub fn end(&self, id: RaceId) {
        lock(&self.ids).remove(&id);
    }

    pub fn contains(&self, id: RaceId) -> bool {
        lock(&self.ids).contains(&id)
    }
}
