//! Slows a sender down to its share, without losing input.

use std::time::{Duration, Instant};

use crate::config::Limits;

/// How far ahead of its rate a sender may be, so that a paste is not slowed.
const BURST: Duration = Duration::from_secs(5);

/// Input costs time. A sender that has spent more than has passed must wait.
#[derive(Debug)]
pub struct Throttle {
    per_line: Duration,
    per_byte: Duration,
    paid_until: Instant,
}

impl Throttle {
    pub fn new(limits: &Limits, now: Instant) -> Self {
        Self {
            per_line: Duration::from_secs(1) / limits.lines_per_second as u32,
            per_byte: Duration::from_secs(1) / limits.bytes_per_second as u32,
            paid_until: now,
        }
    }

    /// Charges for some bytes, which may count as a line, and returns the time
    /// before which nothing more may be read.
    pub fn charge(&mut self, bytes: usize, line: bool, now: Instant) -> Option<Instant> {
        let cost = (self.per_byte * bytes as u32).max(self.per_line * u32::from(line));
        self.paid_until = self.paid_until.max(now) + cost;
        (self.paid_until > now + BURST).then(|| self.paid_until - BURST)
    }
}
