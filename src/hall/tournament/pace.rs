//! Tells a script's timing from a person's.

use std::time::{Duration, Instant};

/// Nobody reads an answer and types a line in less.
const LINE: Duration = Duration::from_millis(150);
/// A held key repeats no faster.
const KEY: Duration = Duration::from_millis(10);
/// A stalled network bunches a few moves, and a short paste does too.
const ENOUGH: u32 = 10;

#[derive(Default)]
pub(super) struct Pace {
    last: Option<Instant>,
    moves: u32,
    hasty: u32,
}

impl Pace {
    /// Notes a line or a key, and tells whether most of them have come too fast.
    pub fn note(&mut self, key: bool, now: Instant) -> bool {
        let least = if key { KEY } else { LINE };
        self.moves += 1;
        self.hasty += u32::from(
            self.last
                .replace(now)
                .is_some_and(|last| now - last < least),
        );
        self.hasty >= ENOUGH && 2 * self.hasty > self.moves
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
