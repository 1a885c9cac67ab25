//! What a race adds to the rules of `logic`: holds, and a record of the racer's path.

use std::time::Duration;

use crate::games::Difficulty;
use crate::screen::Point;

/// The part of a run that only a race has.
#[derive(Clone, Debug, Default)]
pub struct RaceLog {
    /// The play time before which the racer cannot move, in milliseconds.
    pub held_until: u64,
    /// The play time of the event that is being applied.
    pub(super) now: u64,
    /// Each cell in the order in which it was first walked.
    pub path: Vec<Visit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    pub cell: Point,
    /// The play time, in milliseconds.
    pub time: u64,
    pub is_guess: bool,
}

/// How long a racer's `number`th guess holds them. The holds grow so steeply because a blind walk
/// along the edge of an `intermediate` map takes only about seven guesses.
///
/// Stored runs depend on the holds, so a change needs a new rules version.
pub fn guess_hold(difficulty: Difficulty, number: usize) -> Duration {
    let growth_percent = if difficulty == Difficulty::Advance {
        160
    } else {
        250
    };
    let limit = time_limit(difficulty).as_secs();
    Duration::from_secs((1..number).fold(4, |seconds, _| limit.min(seconds * growth_percent / 100)))
}

fn hint_hold(difficulty: Difficulty, number: usize) -> Duration {
    let step = if difficulty == Difficulty::Advance {
        2
    } else {
        3
    };
    Duration::from_secs(step * number as u64)
}

/// About three times what a careful person needs.
pub fn time_limit(difficulty: Difficulty) -> Duration {
    Duration::from_secs(60 * [5, 10, 20][difficulty as usize])
}

impl RaceLog {
    pub(super) fn hold_for_guess(&mut self, difficulty: Difficulty, number: usize) {
        self.hold(guess_hold(difficulty, number));
    }

    pub(super) fn hold_for_hint(&mut self, difficulty: Difficulty, number: usize) {
        self.hold(hint_hold(difficulty, number));
    }

    fn hold(&mut self, length: Duration) {
        self.held_until = self.held_until.max(self.now) + length.as_millis() as u64;
    }

    /// What is left of the hold at a play time.
    pub fn hold_left(&self, time: u64) -> Option<Duration> {
        (time < self.held_until).then(|| Duration::from_millis(self.held_until - time))
    }
}
