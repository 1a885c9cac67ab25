//! Tells an arrow key that is held from one that is pressed anew, so that a stop holds.
//!
//! A terminal reports no key-up, but a held key repeats faster than anybody taps. Its first repeat
//! comes after a delay and looks like a new press, so such a key waits to see if another follows.

use std::time::{Duration, Instant};

use crate::screen::Key;

/// Repeats come closer together than this.
const REPEAT_GAP: Duration = Duration::from_millis(110);
/// A key's first repeat comes sooner than this.
const REPEAT_DELAY: Duration = Duration::from_millis(750);

/// The key whose move was stopped, until it is known to have been let go.
pub struct HeldKey {
    pub key: Key,
    pub last_seen: Instant,
    /// The last press is made unless a repeat follows it.
    is_waiting: bool,
}

impl HeldKey {
    pub fn new(key: Key, now: Instant) -> Self {
        Self {
            key,
            last_seen: now,
            is_waiting: false,
        }
    }

    /// Notes a key, and tells whether it must not move the player now.
    pub fn holds_back(&mut self, key: Key, now: Instant) -> bool {
        let gap = now - self.last_seen;
        let may_repeat = if self.is_waiting {
            REPEAT_GAP
        } else {
            REPEAT_DELAY
        };
        let is_held = key == self.key && gap < may_repeat;
        if is_held {
            (self.last_seen, self.is_waiting) = (now, gap >= REPEAT_GAP);
        }
        is_held
    }

    /// If a press waits, the time at which it is known to be a new one.
    pub fn due(&self) -> Option<Instant> {
        self.is_waiting.then_some(self.last_seen + REPEAT_GAP)
    }
}
