//! A student's seat, and their attempts.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::Occupancy;
use super::pace::Pace;
use crate::hall::SharedRun;
use crate::hall::bell::Bell;
use crate::store::{AttemptKey, AttemptRow, Mark, Phase, SeatRow, TournamentProgress};

pub(super) struct Seat {
    pub row: SeatRow,
    pub attempts: Vec<Attempt>,
    pub holder: Option<Arc<Holder>>,
    /// The seat's latest occupancy since the server started. It outlasts its connection.
    pub occupancy: Option<Occupancy>,
    /// How long connections have held the seat, as far as this run of the server knows.
    pub held: Option<Duration>,
}

/// The one connection that has a seat.
#[derive(Default)]
pub(super) struct Holder {
    pub bell: Bell,
    /// Why it must close.
    pub dismissal: OnceLock<&'static str>,
}

/// An attempt that is begun or over, or a make-up that is granted.
pub(super) struct Attempt {
    pub row: AttemptRow,
    /// From its beginning until it has a mark.
    pub table: Option<Arc<SharedRun>>,
    pub mark: Option<Mark>,
    pub pace: Pace,
}

impl Attempt {
    pub fn new(row: AttemptRow) -> Self {
        Self {
            row,
            table: None,
            mark: None,
            pace: Pace::default(),
        }
    }

    /// Whether it is a make-up that is granted or running.
    pub fn is_open_make_up(&self, time: Duration) -> bool {
        self.is_granted(time) || self.row.key.make_up > 0 && self.table.is_some()
    }

    /// Whether it is a make-up that can still be begun.
    pub fn is_granted(&self, time: Duration) -> bool {
        let untouched = self.row.key.make_up > 0 && self.table.is_none() && self.mark.is_none();
        untouched && self.row.deadline.is_none_or(|deadline| time < deadline)
    }
}

impl Seat {
    pub fn new(row: SeatRow) -> Self {
        Self {
            row,
            attempts: Vec::new(),
            holder: None,
            occupancy: None,
            held: None,
        }
    }

    pub fn attempt(&self, key: AttemptKey) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.row.key == key)
    }

    pub fn attempt_mut(&mut self, key: AttemptKey) -> Option<&mut Attempt> {
        (self.attempts.iter_mut()).find(|attempt| attempt.row.key == key)
    }

    pub fn ensure_attempt(&mut self, key: AttemptKey) -> &mut Attempt {
        let known = self
            .attempts
            .iter()
            .position(|attempt| attempt.row.key == key);
        let index = known.unwrap_or_else(|| {
            let (deadline, hasty) = (None, false);
            self.attempts.push(Attempt::new(AttemptRow {
                key,
                deadline,
                hasty,
            }));
            self.attempts.len() - 1
        });
        &mut self.attempts[index]
    }

    /// The attempt that is being played. There is at most one.
    pub fn running(&self) -> Option<(AttemptKey, &Arc<SharedRun>)> {
        (self.attempts.iter()).find_map(|attempt| Some((attempt.row.key, attempt.table.as_ref()?)))
    }

    /// When an attempt's time is up. A make-up has no deadline until it is begun.
    pub fn deadline(&self, key: AttemptKey, course: &TournamentProgress) -> Option<Duration> {
        match course.phase {
            _ if key.make_up > 0 => self.attempt(key)?.row.deadline,
            Phase::Open { closes } if key.round + 1 == course.opened => {
                Some(closes + self.row.extra + self.row.allowance)
            }
            _ => Some(Duration::ZERO),
        }
    }

    /// Until when the open round's own attempt can be played, if it still can.
    pub fn window(&self, course: &TournamentProgress, time: Duration) -> Option<Duration> {
        let key = regular(0, course)?;
        let spent = self.attempts.iter().any(|Attempt { row, mark, .. }| {
            row.key.round == key.round && (row.key.make_up > 0 || mark.is_some())
        });
        let deadline = self.deadline(key, course)?;
        (time < deadline && !spent && !self.row.removed).then_some(deadline)
    }

    /// The attempt that `play` leads to: the one that is running, the open
    /// round's, whose clock does not wait, or a make-up.
    pub fn chance(
        &self,
        number: usize,
        course: &TournamentProgress,
        time: Duration,
    ) -> Option<AttemptKey> {
        let granted = self
            .attempts
            .iter()
            .filter(|attempt| attempt.is_granted(time));
        (self.running().map(|(key, _)| key))
            .or_else(|| self.window(course, time).and(regular(number, course)))
            .or_else(|| {
                granted
                    .map(|attempt| attempt.row.key)
                    .min_by_key(|key| key.round)
            })
    }

    /// The mark that counts for a round: that of the last attempt which has one.
    pub fn mark(&self, round: usize, counts: impl Fn(Mark) -> bool) -> Option<Mark> {
        let marked = self
            .attempts
            .iter()
            .filter(|attempt| attempt.row.key.round == round && attempt.mark.is_some_and(&counts));
        marked.max_by_key(|attempt| attempt.row.key.make_up)?.mark
    }

    /// The mark for the round that was opened last.
    pub fn latest_mark(&self, course: &TournamentProgress) -> Option<Mark> {
        self.mark(course.opened.checked_sub(1)?, |_| true)
    }

    /// Whether a result is counted, but not in the database.
    pub fn is_unsaved(&self) -> bool {
        let mut marks = self.attempts.iter().filter_map(|attempt| attempt.mark);
        marks.any(|mark| mark.run.is_none())
    }

    pub fn dismiss(&mut self, why: &'static str) {
        if let Some(holder) = self.holder.take() {
            holder.dismissal.get_or_init(|| why);
            holder.bell.ring();
        }
    }
}

/// A seat's own attempt at the round that was opened last.
fn regular(seat: usize, course: &TournamentProgress) -> Option<AttemptKey> {
    let (round, make_up) = (course.opened.checked_sub(1)?, 0);
    Some(AttemptKey {
        seat,
        round,
        make_up,
    })
}
