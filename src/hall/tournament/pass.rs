//! What a session may do with a seat.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use super::desk::TournamentGuard;
use super::seat::Holder;
use super::{Activity, Code, Headline, Occupancy, Standings, Tournament};
use crate::games::{Kind, Run};
use crate::hall::{Hall, SharedRun};
use crate::store::{Phase, RunId};
use crate::util::{lock, now};

/// A session's hold on a seat. Dropping it frees the seat, but stops no clock.
pub struct SeatHandle {
    pub(super) hall: Arc<Hall>,
    pub(super) tournament: Arc<Tournament>,
    pub(super) number: usize,
    pub(super) holder: Arc<Holder>,
    pub occupancy: Occupancy,
    pub(super) since: Instant,
}

/// How a move was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputMethod {
    Line,
    Key,
    Json,
}

/// Why a student cannot play just now.
#[derive(Debug, PartialEq, Eq)]
pub enum Barred {
    Paused,
    NoAttempt,
}

/// A tournament as one student has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatStatus {
    pub headline: Headline,
    /// What `play` leads to.
    pub chance: Option<AvailableAttempt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AvailableAttempt {
    /// Counted from 1.
    pub round: usize,
    /// 0 for the round's own attempt.
    pub make_up: usize,
    pub kind: Kind,
    pub begun: bool,
    pub left: Duration,
    /// Changes only when the host adds time, or a make-up is begun.
    pub deadline: Option<Duration>,
}

impl SeatHandle {
    fn desk(&self, now: Instant) -> TournamentGuard<'_> {
        self.tournament.desk(&self.hall, now)
    }

    /// Locks the tournament for a move, if this connection may make one.
    fn desk_to_play(&self, now: Instant) -> Result<TournamentGuard<'_>, Barred> {
        let desk = self.desk(now);
        match (self.dismissal(), desk.state.paused) {
            (Some(_), _) => Err(Barred::NoAttempt),
            (None, true) => Err(Barred::Paused),
            (None, false) => Ok(desk),
        }
    }

    pub fn hall(&self) -> &Arc<Hall> {
        &self.hall
    }

    pub fn tournament(&self) -> &str {
        self.tournament.name()
    }

    pub fn allows_bots(&self) -> bool {
        self.tournament.plan.bots
    }

    /// Counted from 1.
    pub fn seat(&self) -> usize {
        self.number + 1
    }

    pub fn name(&self) -> String {
        lock(&self.tournament.state).seats[self.number]
            .row
            .name
            .clone()
    }

    /// The student's name as the standings show it, which tells them from any other.
    pub fn label(&self, cols: usize, now: Instant) -> Option<String> {
        let standings = self.desk(now).public_standings();
        let own = standings.rows.iter().find(|row| row.seat == self.seat());
        own.map(|own| own.label(cols))
    }

    /// `None` once the seat is no longer this connection's, as its code may be new.
    pub fn code(&self) -> Option<String> {
        let state = lock(&self.tournament.state);
        (self.dismissal().is_none()).then(|| state.seats[self.number].row.code.clone())
    }

    /// The class's join code, open or closed, if the tournament has no list.
    pub fn join_code(&self) -> Option<Code> {
        Code::parse(lock(&self.tournament.state).course.join_code.as_deref()?)
    }

    pub fn poll_news(&self, context: &mut Context<'_>) -> Poll<()> {
        self.holder.bell.poll(context)
    }

    /// Why the connection must close, if it must.
    pub fn dismissal(&self) -> Option<&'static str> {
        self.holder.dismissal.get().copied()
    }

    pub fn situation(&self, now: Instant) -> SeatStatus {
        let desk = self.desk(now);
        let (seat, course) = (&desk.state.seats[self.number], &desk.state.course);
        let chance = seat.chance(self.number, course, desk.time).map(|key| {
            let (round, deadline) = (
                self.tournament.plan.rounds[key.round],
                seat.deadline(key, course),
            );
            let whole = round.length + seat.row.allowance;
            AvailableAttempt {
                round: key.round + 1,
                make_up: key.make_up,
                kind: round.kind,
                begun: seat.running().is_some(),
                left: deadline.map_or(whole, |deadline| deadline.saturating_sub(desk.time)),
                deadline,
            }
        });
        let headline = desk.headline();
        SeatStatus { headline, chance }
    }

    /// The kind of a round that is counted from 1, and its length.
    pub fn round(&self, round: usize) -> Option<(Kind, Duration)> {
        let round = self.tournament.plan.rounds.get(round.checked_sub(1)?)?;
        Some((round.kind, round.length))
    }

    /// The public standings, and what each seat is doing.
    pub fn class(&self, now: Instant) -> (Arc<Standings>, Vec<Activity>) {
        let mut desk = self.desk(now);
        (desk.public_standings(), desk.activities())
    }

    /// The student's runs whose rounds have closed, the latest last.
    pub fn replayable(&self, now: Instant) -> Vec<RunId> {
        let desk = self.desk(now);
        let course = &desk.state.course;
        let closed = course.opened - usize::from(matches!(course.phase, Phase::Open { .. }));
        let attempts = desk.state.seats[self.number].attempts.iter();
        let done = attempts.filter(|attempt| attempt.row.key.round < closed);
        let mut runs: Vec<_> = done.filter_map(|attempt| attempt.mark?.run).collect();
        runs.sort_unstable();
        runs
    }

    /// The run that the student has begun and not finished.
    pub fn running(&self) -> Option<Arc<SharedRun>> {
        let state = lock(&self.tournament.state);
        (state.seats[self.number].running()).map(|(_, table)| Arc::clone(table))
    }

    /// Begins the attempt that is due, or goes on with it, and tells which it did.
    pub fn sit(&self, bot: bool, now: Instant) -> Result<(Arc<SharedRun>, bool), Barred> {
        let mut desk = self.desk_to_play(now)?;
        if let Some((_, table)) = desk.state.seats[self.number].running() {
            let table = Arc::clone(table);
            desk.continue_interrupted(Some(self.number));
            return Ok((table, true));
        }
        let (seat, time) = (&desk.state.seats[self.number], desk.time);
        let key = (seat.chance(self.number, &desk.state.course, time)).ok_or(Barred::NoAttempt)?;
        let round = self.tournament.plan.rounds[key.round];
        let deadline = time + round.length + seat.row.allowance;
        let run = Run::at_start(round.kind, self.tournament.seed(key));
        let table = self
            .tournament
            .adopt(key, SharedRun::new(&self.hall, run, bot));
        table.go_on_with_warning(&self.hall, now);
        desk.state.seats[self.number].ensure_attempt(key).table = Some(Arc::clone(&table));
        if key.make_up > 0 {
            let attempt = desk.seat_mut(self.number).ensure_attempt(key);
            attempt.row.deadline.get_or_insert(deadline);
            // After a restart, the clock stands still if all rounds have been played.
            desk.set_paused(false);
            desk.settle();
            drop(desk.announce());
        }
        Ok((table, false))
    }

    /// Makes moves in a run, if it is still the one to play.
    pub fn play<T>(
        &self,
        table: &Arc<SharedRun>,
        by: InputMethod,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Result<T, Barred> {
        let mut desk = self.desk_to_play(now)?;
        let result = table
            .play(&self.hall, by == InputMethod::Json, now, moves)
            .ok_or(Barred::NoAttempt)?;
        let mut attempts = desk.state.seats[self.number].attempts.iter_mut();
        if let Some(attempt) = attempts.find(|attempt| attempt.table.is_some())
            && !self.allows_bots()
            && attempt.pace.note(by == InputMethod::Key, now)
            && !std::mem::replace(&mut attempt.row.hasty, true)
        {
            desk.seat_mut(self.number);
            desk.save_soon();
        }
        Ok(result)
    }
}

impl Drop for SeatHandle {
    fn drop(&mut self) {
        let seat = &mut lock(&self.tournament.state).seats[self.number];
        let own = |holder: &mut Arc<Holder>| Arc::ptr_eq(holder, &self.holder);
        if seat.holder.take_if(own).is_some() {
            seat.held = seat.held.map(|held| held + (now() - self.since));
        }
    }
}
