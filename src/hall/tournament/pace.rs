//! Tells a script's timing from a person's.

use std::time::{Duration, Instant};

/// Nobody reads an answer and types a line in less time than this.
const MIN_LINE_GAP: Duration = Duration::from_millis(150);
/// A held key repeats no faster than this.
const MIN_KEY_GAP: Duration = Duration::from_millis(10);
/// Fewer fast moves than this prove nothing: a stalled network or a short paste gives as many.
const MIN_FAST_MOVES: u32 = 10;

#[derive(Default)]
pub(super) struct Pace {
    last: Option<Instant>,
    moves: u32,
    too_fast: u32,
}

impl Pace {
    /// Notes a line or a key, and tells whether most of them have come too fast.
    pub fn note(&mut self, key: bool, now: Instant) -> bool {
        let min_gap = if key { MIN_KEY_GAP } else { MIN_LINE_GAP };
        self.moves += 1;
        let last = self.last.replace(now);
        self.too_fast += u32::from(last.is_some_and(|last| now - last < min_gap));
        self.too_fast >= MIN_FAST_MOVES && 2 * self.too_fast > self.moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flagged(key: bool, gaps: &[u64], times: usize) -> bool {
        let (mut pace, mut now) = (Pace::default(), Instant::now());
        gaps.repeat(times).into_iter().any(|gap| {
            now += Duration::from_millis(gap);
            pace.note(key, now)
        })
    }

    #[test]
    fn a_script_is_flagged_and_a_quick_person_is_not() {
        assert!(flagged(false, &[100], 11) && flagged(true, &[1], 11));
        assert!(!flagged(false, &[0], 10), "a short paste");
        assert!(!flagged(false, &[900, 400, 0], 99), "a bumpy network");
        assert!(!flagged(true, &[15], 99), "a held key");
    }
}
