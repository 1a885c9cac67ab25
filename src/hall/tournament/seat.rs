//! A student's seat, and their attempts.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Code;
use crate::hall::{Mailbox, Reason, SharedRun};
use crate::roster::StudentName;
use crate::screen::{display_width, fitted};
use crate::store::{AttemptKey, AttemptRow, Mark, Phase, SeatRow, TournamentProgress};

#[derive(Default)]
pub(super) struct Seat {
    pub row: SeatRow,
    pub attempts: Vec<Attempt>,
    /// At most one, unless the seat is a class member's.
    pub holders: Vec<Arc<Holder>>,
    /// The seat's latest occupancy since the server started. It outlasts its connection.
    pub occupancy: Option<Occupancy>,
    /// How long connections have held the seat, as far as this run of the server knows.
    pub held: Option<Duration>,
}

/// A connection that has a seat. Each taking of the seat makes a new one.
pub(super) struct Holder {
    pub mailbox: Arc<Mailbox>,
    /// The connection has come in through the class, and outlasts the tournament.
    pub is_member: bool,
    /// The student counts as connected by it, unless it is a program doing their homework.
    pub attends: bool,
}

/// Identifies one taking of a seat. A page gives it back when it reconnects by itself,
/// so that it never takes the seat from a device that the student has moved to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occupancy(pub(in crate::hall) u32);

/// Who is in a seat.
pub struct Occupant {
    /// Counted from 1.
    pub seat: usize,
    pub name: String,
    /// Another student has that name too.
    pub namesake: bool,
    pub(super) code: Option<Code>,
    pub(super) join_code: Option<Code>,
}

/// An attempt that is begun or over, or a make-up that is granted.
pub(super) struct Attempt {
    pub row: AttemptRow,
    /// Present from the attempt's beginning until it has a mark.
    pub run: Option<Arc<SharedRun>>,
    pub mark: Option<Mark>,
    pub pace: Pace,
    /// How far the attempt had come at its last move, in a game with an exit.
    pub progress: Option<u8>,
    /// What the attempt's lane shows while a move waits for its commit.
    pub points_before_move: i32,
}

impl Occupant {
    pub(super) fn of_each(seats: &[Seat], progress: &TournamentProgress) -> Vec<Arc<Self>> {
        let keys = Vec::from_iter(seats.iter().map(|seat| StudentName::key(&seat.row.name)));
        let mut bearers: HashMap<&str, usize> = HashMap::new();
        for (seat, key) in seats.iter().zip(&keys) {
            *bearers.entry(key).or_default() += usize::from(!seat.row.removed);
        }
        let join_code = progress.join_code.as_deref().and_then(Code::parse);
        let student = |(index, seat): (usize, &Seat)| Self {
            seat: index + 1,
            name: seat.row.name.clone(),
            namesake: bearers[&*keys[index]] > 1,
            code: Code::parse(&seat.row.code),
            join_code,
        };
        let students = seats.iter().enumerate().map(student);
        students.map(Arc::new).collect()
    }

    /// The name as the standings show it.
    pub fn label(&self, cols: usize) -> String {
        public_label(&self.name, self.seat, self.namesake, cols)
    }
}

/// A name that is shared or cut short gets the seat's number, so that no two students read alike.
pub(in crate::hall) fn public_label(
    name: &str,
    seat: usize,
    namesake: bool,
    cols: usize,
) -> String {
    let suffix = match namesake || display_width(name) > cols {
        true => format!(" #{seat}"),
        false => String::new(),
    };
    fitted(name, cols.saturating_sub(suffix.len())) + &suffix
}

impl Attempt {
    pub fn new(row: AttemptRow) -> Self {
        Self {
            row,
            run: None,
            mark: None,
            pace: Pace::default(),
            progress: None,
            points_before_move: 0,
        }
    }

    /// Whether it is a make-up that is granted or running.
    pub fn is_open_make_up(&self, time: Duration) -> bool {
        self.is_granted(time)
            || self.row.key.make_up > 0 && self.run.is_some() && !self.row.withdrawn
    }

    pub fn can_be_withdrawn(&self, time: Duration) -> bool {
        let is_played = self.row.key.make_up > 0 && self.mark.is_some() && !self.row.withdrawn;
        is_played || self.is_open_make_up(time)
    }

    /// Whether it is a make-up that can still be begun.
    pub fn is_granted(&self, time: Duration) -> bool {
        let untouched = self.row.key.make_up > 0 && self.run.is_none() && self.mark.is_none();
        untouched && !self.row.withdrawn && self.row.deadline.is_none_or(|deadline| time < deadline)
    }
}

impl Seat {
    pub fn new(row: SeatRow) -> Self {
        Self {
            row,
            ..Self::default()
        }
    }

    pub fn attempt(&self, key: AttemptKey) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.row.key == key)
    }

    pub fn attempt_mut(&mut self, key: AttemptKey) -> Option<&mut Attempt> {
        (self.attempts.iter_mut()).find(|attempt| attempt.row.key == key)
    }

    pub fn ensure_attempt(&mut self, key: AttemptKey) -> &mut Attempt {
        let known = self.attempts.iter().position(|it| it.row.key == key);
        let index = known.unwrap_or_else(|| {
            self.attempts.push(Attempt::new(AttemptRow {
                key,
                deadline: None,
                too_fast: false,
                withdrawn: false,
            }));
            self.attempts.len() - 1
        });
        &mut self.attempts[index]
    }

    /// The attempt that is being played. There is at most one.
    pub fn running(&self) -> Option<(AttemptKey, &Arc<SharedRun>)> {
        (self.attempts.iter()).find_map(|attempt| Some((attempt.row.key, attempt.run.as_ref()?)))
    }

    /// When an attempt's time is up. A make-up has no deadline until it is begun.
    pub fn deadline(&self, key: AttemptKey, progress: &TournamentProgress) -> Option<Duration> {
        match progress.phase {
            _ if key.make_up > 0 => self.attempt(key)?.row.deadline,
            Phase::Open { closes } if key.round + 1 == progress.opened => {
                Some(closes + self.row.extra + self.row.allowance)
            }
            _ => Some(Duration::ZERO),
        }
    }

    /// Until when the open round's own attempt can be played, if it still can.
    pub fn open_until(&self, progress: &TournamentProgress, time: Duration) -> Option<Duration> {
        let key = regular(0, progress.opened.checked_sub(1)?);
        let spent = self.attempts.iter().any(|Attempt { row, mark, .. }| {
            row.key.round == key.round && !row.withdrawn && (row.key.make_up > 0 || mark.is_some())
        });
        let deadline = self.deadline(key, progress)?;
        (time < deadline && !spent && !self.row.removed).then_some(deadline)
    }

    /// The attempt that `play` leads to: the one that is running, the open
    /// round's, whose clock does not wait, or a make-up.
    pub fn available_attempt(
        &self,
        number: usize,
        progress: &TournamentProgress,
        time: Duration,
    ) -> Option<AttemptKey> {
        let granted = self.attempts.iter().filter(|it| it.is_granted(time));
        let open = self.open_until(progress, time);
        (self.running().map(|(key, _)| key))
            .or(open.map(|_| regular(number, progress.opened - 1)))
            .or_else(|| granted.map(|it| it.row.key).min_by_key(|key| key.round))
    }

    /// The mark that counts for a round: that of the last attempt which has one.
    pub fn mark(&self, round: usize, counts: impl Fn(Mark) -> bool) -> Option<Mark> {
        self.latest_attempt(round, |it| it.mark.is_some_and(&counts))?
            .mark
    }

    /// The last attempt at a round that `fits` and has not been withdrawn.
    pub fn latest_attempt(
        &self,
        round: usize,
        fits: impl Fn(&Attempt) -> bool,
    ) -> Option<&Attempt> {
        let of_round = self.attempts.iter().filter(|it| it.row.key.round == round);
        let fitting = of_round.filter(|it| !it.row.withdrawn && fits(it));
        fitting.max_by_key(|attempt| attempt.row.key.make_up)
    }

    /// The mark for the round that was opened last.
    pub fn latest_mark(&self, progress: &TournamentProgress) -> Option<Mark> {
        self.mark(progress.opened.checked_sub(1)?, |_| true)
    }

    /// Whether a result is counted, but not in the database.
    pub fn is_unsaved(&self) -> bool {
        let mut marks = self.attempts.iter().filter_map(|attempt| attempt.mark);
        marks.any(|mark| mark.run.is_none())
    }

    pub fn is_connected(&self) -> bool {
        self.holders.iter().any(|holder| holder.attends)
    }

    /// Frees the seat, and closes the connections that had it.
    pub fn disconnect(&mut self, reason: Reason) {
        for holder in self.holders.drain(..) {
            holder.mailbox.close(reason.clone());
        }
    }
}

/// A seat's own attempt at a round, as opposed to a make-up.
pub(super) fn regular(seat: usize, round: usize) -> AttemptKey {
    AttemptKey {
        seat,
        round,
        make_up: 0,
    }
}

/// Nobody reads an answer and types a line in less time than this.
const MIN_LINE_GAP: Duration = Duration::from_millis(150);
/// A held key repeats no faster than this.
const MIN_KEY_GAP: Duration = Duration::from_millis(10);
/// Fewer fast moves than this prove nothing: a stalled network or a short paste gives as many.
const MIN_FAST_MOVES: u32 = 10;

/// Tells a script's timing from a person's.
#[derive(Clone, Default)]
pub(in crate::hall) struct Pace {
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
