//! A tournament, locked and brought up to date: how rounds open and close.

use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use tracing::info;

use super::seat::Seat;
use super::{State, Tournament};
use crate::games::Action;
use crate::hall::{Hall, SharedRun};
use crate::store::{AttemptKey, Phase};
use crate::util::lock;

pub(super) struct TournamentGuard<'a> {
    pub hall: &'a Hall,
    pub tournament: &'a Arc<Tournament>,
    pub state: MutexGuard<'a, State>,
    pub now: Instant,
    /// `now`, by the tournament's clock.
    pub time: Duration,
}

impl Tournament {
    pub(super) fn desk<'a>(
        self: &'a Arc<Self>,
        hall: &'a Hall,
        now: Instant,
    ) -> TournamentGuard<'a> {
        let state = lock(&self.state);
        let mut desk = TournamentGuard {
            hall,
            tournament: self,
            time: state.clock.read(now),
            state,
            now,
        };
        if !desk.state.interrupted.is_empty() {
            desk.postpone_interrupted();
        }
        if desk.state.due.is_some_and(|due| due <= desk.time) && desk.settle() {
            drop(desk.announce());
        }
        desk
    }
}

impl TournamentGuard<'_> {
    /// A seat to change. It will be saved.
    pub fn seat_mut(&mut self, number: usize) -> &mut Seat {
        self.state.dirty.insert(number);
        self.state.public = None;
        &mut self.state.seats[number]
    }

    pub fn has_next_round(&self) -> bool {
        self.state.course.opened < self.tournament.plan.rounds.len()
    }

    /// Does what is due, finds when more will be, and tells whether the class
    /// has anything to hear.
    pub fn settle(&mut self) -> bool {
        if self.state.deleted {
            return false;
        }
        let (time, before) = (self.time, self.state.course.phase);
        match before {
            Phase::Open { closes } if self.is_round_over(closes) => self.close_round(),
            Phase::Between { opens: Some(opens) } if opens <= time && !self.state.paused => {
                self.open_round();
            }
            _ => {}
        }
        let State {
            course,
            seats,
            interrupted,
            ..
        } = &*self.state;
        let mut news = course.phase != before;
        let mut coming: Vec<_> = seats
            .iter()
            .filter_map(|seat| seat.window(course, time))
            .collect();
        for seat in seats {
            let Some((key, table)) = seat.running() else {
                continue;
            };
            match seat
                .deadline(key, course)
                .filter(|&deadline| time < deadline)
            {
                Some(_) if interrupted.contains(&key) => {}
                Some(deadline) => coming.push(deadline),
                None => news |= self.cut_short(table),
            }
        }
        coming.extend(match course.phase {
            Phase::Open { closes } => Some(closes).filter(|&closes| time < closes),
            Phase::Between { opens } => opens,
            Phase::Waiting | Phase::Ended => None,
        });
        self.state.due = coming.into_iter().min();
        news
    }

    /// A round waits for those who have more time. One that closes by itself
    /// does not wait when everybody is done.
    fn is_round_over(&self, closes: Duration) -> bool {
        let State { course, seats, .. } = &*self.state;
        let early = course.auto.is_some() && !self.state.paused && !seats.is_empty();
        (closes <= self.time || early)
            && !seats
                .iter()
                .any(|seat| seat.window(course, self.time).is_some())
    }

    /// Ends a run where it stands, and tells whether it was still going.
    pub fn cut_short(&self, table: &Arc<SharedRun>) -> bool {
        let ended = table.play(self.hall, false, self.now, |run| run.act(Action::Deadline));
        ended.is_some()
    }

    /// Runs of the round before are ended by the next [`Self::settle`].
    pub fn open_round(&mut self) {
        let course = &mut self.state.course;
        let closes = self.time + self.tournament.plan.rounds[course.opened].length;
        (course.phase, course.opened) = (Phase::Open { closes }, course.opened + 1);
        let (tournament, round) = (self.tournament.name(), course.opened);
        info!(tournament, round, "a round opened");
        for number in 0..self.state.seats.len() {
            let seat = self.seat_mut(number);
            seat.row.extra = Duration::ZERO;
            seat.row.came |= seat.holder.is_some();
        }
    }

    pub fn close_round(&mut self) {
        let (tournament, round) = (self.tournament.name(), self.state.course.opened);
        info!(tournament, round, "a round closed");
        self.take_break();
    }

    pub fn take_break(&mut self) {
        let rest = self.state.course.auto.filter(|_| self.has_next_round());
        let opens = rest.map(|rest| self.time + rest);
        self.state.course.phase = Phase::Between { opens };
    }

    /// Keeps the real-time runs going whose students are not there to see them.
    pub fn tick_runs(&self) {
        let running = self.state.seats.iter().filter_map(Seat::running);
        for (_, table) in running.filter(|(_, table)| table.kind.is_real_time()) {
            table.advance(self.hall, self.now);
        }
    }

    /// Keeps the time that is left to the make-ups that a restart interrupted.
    fn postpone_interrupted(&mut self) {
        let State {
            seats,
            interrupted,
            dirty,
            postponed_to,
            ..
        } = &mut *self.state;
        let passed = self.time.saturating_sub(*postponed_to);
        *postponed_to += passed;
        interrupted.retain(|&key| {
            let attempt = seats[key.seat]
                .attempt_mut(key)
                .filter(|it| it.table.is_some());
            let Some(deadline) = attempt.and_then(|it| it.row.deadline.as_mut()) else {
                return false;
            };
            *deadline += passed;
            dirty.insert(key.seat);
            true
        });
    }

    /// Lets interrupted make-ups go on: one seat's, or with `None` all of them.
    pub fn continue_interrupted(&mut self, seat: Option<usize>) {
        let is_wanted = |key: &mut AttemptKey| seat.is_none_or(|seat| seat == key.seat);
        let keys: Vec<_> = self.state.interrupted.extract_if(.., is_wanted).collect();
        for key in keys {
            self.state.clock.run(self.now);
            if let Some((_, table)) = self.state.seats[key.seat].running() {
                table.go_on_with_warning(self.hall, self.now);
            }
            self.settle();
            self.tournament.alarm.notify_one();
        }
    }

    /// Stops or starts the tournament's clock, and those of its runs.
    pub fn set_paused(&mut self, paused: bool) {
        self.state.paused = paused;
        match (paused, self.state.clock.is_running()) {
            (true, true) => self.state.clock.stop(self.now),
            (false, false) => self.state.clock.run(self.now),
            _ => return,
        }
        let running = self.state.seats.iter().filter_map(Seat::running);
        for (_, table) in running.filter(|(key, _)| !self.state.interrupted.contains(key)) {
            match paused {
                true => _ = table.pause(self.hall, self.now),
                false => table.go_on_with_warning(self.hall, self.now),
            }
        }
    }
}
