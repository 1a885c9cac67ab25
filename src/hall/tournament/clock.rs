//! A tournament's own time.

use std::time::{Duration, Instant};

/// The clock counts only while it runs, and never looks at the wall clock.
#[derive(Default)]
pub(super) struct Clock {
    counted: Duration,
    since: Option<Instant>,
}

impl Clock {
    pub fn stopped_at(counted: Duration) -> Self {
        let since = None;
        Self { counted, since }
    }

    pub fn read(&self, now: Instant) -> Duration {
        self.counted + self.since.map_or(Duration::ZERO, |since| now - since)
    }

    pub fn is_running(&self) -> bool {
        self.since.is_some()
    }

    pub fn run(&mut self, now: Instant) {
        self.since.get_or_insert(now);
    }

    pub fn stop(&mut self, now: Instant) {
        *self = Self::stopped_at(self.read(now));
    }
}
