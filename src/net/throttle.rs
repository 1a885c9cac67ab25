//! Slows a sender down to its share, without losing input.

use std::time::{Duration, Instant};

use crate::config::Limits;

/// How far ahead of its rate a sender may be, so that a paste is not slowed.
const BURST: Duration = Duration::from_secs(5);

/// A few bytes can ask for a whole window again, so this much of a frame counts as a line.
const FRAME_BYTES_PER_LINE: usize = 4096;
/// A sender that is over its rate waits this much longer, and is then served in one go.
const REST: Duration = Duration::from_millis(50);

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
        self.spend(cost, now)
    }

    /// Counts a frame that input has caused, and returns until when to stop reading, if at all.
    pub fn charge_frame(&mut self, bytes: usize, now: Instant) -> Option<Instant> {
        let lines = Some(bytes / FRAME_BYTES_PER_LINE).filter(|&lines| lines > 0)?;
        self.spend(self.per_line * lines as u32, now)
    }

    fn spend(&mut self, cost: Duration, now: Instant) -> Option<Instant> {
        self.paid_until = self.paid_until.max(now) + cost;
        (self.paid_until > now + BURST).then(|| self.paid_until - BURST + REST)
    }
}
