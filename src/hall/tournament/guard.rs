//! A tournament, locked and brought up to date: how rounds open and close, and how that is saved.

use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tracing::info;

use super::{Occupant, Seat, State, Tournament};
use crate::games::Action;
use crate::hall::SharedRun;
use crate::store::{AttemptKey, Batch, Commit, Durability, Job, Phase};
use crate::util::{lock, now};

pub(super) struct TournamentGuard<'a> {
    pub tournament: &'a Arc<Tournament>,
    pub state: MutexGuard<'a, State>,
    pub now: Instant,
    /// `now`, by the tournament's clock.
    pub time: Duration,
}

impl Tournament {
    pub(super) fn lock<'a>(self: &'a Arc<Self>, now: Instant) -> TournamentGuard<'a> {
        let state = lock(&self.state);
        let mut guard = TournamentGuard {
            tournament: self,
            time: state.clock.read(now),
            state,
            now,
        };
        if !guard.state.interrupted.is_empty() {
            guard.postpone_interrupted();
        }
        if guard.state.due.is_some_and(|due| due <= guard.time) && guard.apply_due() {
            drop(guard.save_and_announce());
        }
        guard
    }
}

impl TournamentGuard<'_> {
    /// Gives a seat to change, and marks it for the next save.
    pub fn seat_mut(&mut self, number: usize) -> &mut Seat {
        self.state.dirty.insert(number);
        self.clear_caches();
        &mut self.state.seats[number]
    }

    pub fn clear_caches(&mut self) {
        self.state.public = None;
        self.state.students.take();
    }

    /// Who is in each seat.
    pub fn students(&self) -> &[Arc<Occupant>] {
        let of_each = || Occupant::of_each(&self.state.seats, &self.state.progress);
        self.state.students.get_or_init(of_each)
    }

    /// Saves at once, after the runs that have just ended, and then wakes the
    /// students. The answer is an error if it could not be saved.
    pub fn save_and_announce(&self) -> oneshot::Receiver<()> {
        let (saved, answer) = oneshot::channel();
        let shared = &self.tournament.shared;
        shared.writer.now(Save::new(self.tournament, Some(saved)));
        shared.wake_timekeeper.notify_one();
        answer
    }

    pub fn save_soon(&mut self) {
        if !std::mem::replace(&mut self.state.queued, true) {
            (self.tournament.shared.writer).soon(Save::new(self.tournament, None));
        }
    }

    pub fn has_next_round(&self) -> bool {
        self.state.progress.opened < self.state.rounds.len()
    }

    /// Does what is due, finds when more will be, and tells whether the class
    /// has to be told of a change.
    pub fn apply_due(&mut self) -> bool {
        if self.state.deleted {
            return false;
        }
        let (time, before) = (self.time, self.state.progress.phase);
        match before {
            Phase::Open { closes } if self.is_round_over(closes) => self.close_round(),
            Phase::Between { opens: Some(opens) } if opens <= time && !self.state.paused => {
                self.open_round();
            }
            _ => {}
        }
        let (progress, seats) = (&self.state.progress, &self.state.seats);
        let mut has_news = progress.phase != before;
        let open_until = |seat: &Seat| seat.open_until(progress, time);
        let mut coming: Vec<_> = seats.iter().filter_map(open_until).collect();
        for seat in seats {
            let Some((key, run)) = seat.running() else {
                continue;
            };
            match seat.deadline(key, progress).filter(|&it| time < it) {
                Some(_) if self.state.interrupted.contains(&key) => {}
                Some(deadline) => coming.push(deadline),
                None => has_news |= self.cut_short(run),
            }
        }
        coming.extend(match progress.phase {
            Phase::Open { closes } => Some(closes).filter(|&closes| time < closes),
            Phase::Between { opens } => opens,
            Phase::Waiting | Phase::Ended => None,
        });
        self.state.due = coming.into_iter().min();
        has_news
    }

    /// A round stays open for students who have extra time. If rounds follow by themselves,
    /// it closes early once everybody is done.
    fn is_round_over(&self, closes: Duration) -> bool {
        let (progress, seats) = (&self.state.progress, &self.state.seats);
        let early = progress.auto.is_some() && !self.state.paused && !seats.is_empty();
        let can_play = |seat: &Seat| seat.open_until(progress, self.time).is_some();
        (closes <= self.time || early) && !seats.iter().any(can_play)
    }

    /// Ends a run where it stands, and tells whether it was still going.
    pub fn cut_short(&self, run: &Arc<SharedRun>) -> bool {
        let ended = run.play(false, self.now, |run| run.act(Action::Deadline));
        ended.is_some()
    }

    /// Runs of the round before are ended by the next [`Self::apply_due`].
    pub fn open_round(&mut self) {
        (self.state.discussion, self.state.frozen_lanes) = (None, Vec::new());
        let closes = self.time + self.state.rounds[self.state.progress.opened].length;
        let progress = &mut self.state.progress;
        (progress.phase, progress.added) = (Phase::Open { closes }, Duration::ZERO);
        progress.opened += 1;
        let (tournament, round) = (self.tournament.name(), progress.opened);
        info!(tournament, round, "a round opened");
        for number in 0..self.state.seats.len() {
            let seat = self.seat_mut(number);
            seat.row.extra = Duration::ZERO;
            // A class's student may be connected from home, so only playing makes them present.
            seat.row.came |= seat.holders.iter().any(|holder| !holder.is_member);
        }
    }

    pub fn close_round(&mut self) {
        let (tournament, round) = (self.tournament.name(), self.state.progress.opened);
        info!(tournament, round, "a round closed");
        self.take_break();
    }

    pub fn take_break(&mut self) {
        let length = self.state.progress.auto.filter(|_| self.has_next_round());
        let opens = length.map(|length| self.time + length);
        self.state.progress.phase = Phase::Between { opens };
    }

    /// Keeps the real-time runs going whose students are not there to see them.
    pub fn tick_runs(&self) {
        let running = self.state.seats.iter().filter_map(Seat::running);
        for (_, run) in running.filter(|(_, run)| run.kind.is_real_time()) {
            run.advance(self.now);
        }
    }

    /// Keeps the time that is left to the make-ups that a restart interrupted.
    fn postpone_interrupted(&mut self) {
        let state = &mut *self.state;
        let passed = self.time.saturating_sub(state.postponed_to);
        state.postponed_to += passed;
        state.interrupted.retain(|&key| {
            let attempt = state.seats[key.seat].attempt_mut(key);
            let running = attempt.filter(|it| it.run.is_some());
            let Some(deadline) = running.and_then(|it| it.row.deadline.as_mut()) else {
                return false;
            };
            *deadline += passed;
            state.dirty.insert(key.seat);
            true
        });
    }

    /// Lets interrupted make-ups go on: one seat's, or with `None` all of them.
    pub fn continue_interrupted(&mut self, seat: Option<usize>) {
        let is_wanted = |key: &mut AttemptKey| seat.is_none_or(|seat| seat == key.seat);
        let keys: Vec<_> = self.state.interrupted.extract_if(.., is_wanted).collect();
        for key in keys {
            self.state.clock.run(self.now);
            if let Some((_, run)) = self.state.seats[key.seat].running() {
                run.start_clock_with_countdown(self.now);
            }
            self.apply_due();
            self.tournament.shared.wake_timekeeper.notify_one();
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
        for (_, run) in running.filter(|(key, _)| !self.state.interrupted.contains(key)) {
            match paused {
                true => _ = run.stop_clock(self.now),
                false => run.start_clock_with_countdown(self.now),
            }
        }
    }
}

/// Saves the tournament as it stands when the writer gets to it. Its runs are saved apart.
struct Save {
    tournament: Arc<Tournament>,
    /// This is the job that the tournament's `queued` stands for.
    lazy: bool,
    saved: Option<oneshot::Sender<()>>,
    copied: BTreeSet<usize>,
    has_copied_rounds: bool,
}

impl Save {
    /// With `saved`, the job answers there and wakes the students. Without, it is a lazy one.
    fn new(tournament: &Arc<Tournament>, saved: Option<oneshot::Sender<()>>) -> Box<Self> {
        Box::new(Self {
            tournament: Arc::clone(tournament),
            lazy: saved.is_none(),
            saved,
            copied: BTreeSet::new(),
            has_copied_rounds: false,
        })
    }
}

impl Job for Save {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        let (id, mut state) = (self.tournament.id, lock(&self.tournament.state));
        state.queued &= !std::mem::take(&mut self.lazy);
        if state.deleted {
            return Ok(());
        }
        self.copied = std::mem::take(&mut state.dirty);
        self.has_copied_rounds = std::mem::take(&mut state.rounds_are_dirty);
        let rounds = self.has_copied_rounds.then(|| state.rounds.clone());
        let (progress, clock) = (state.progress.clone(), state.clock.read(now()));
        let seats = || self.copied.iter().map(|&number| &state.seats[number]);
        let rows: Vec<_> = seats().map(|seat| seat.row.clone()).collect();
        let attempts = seats().flat_map(|seat| &seat.attempts).map(|it| it.row);
        let attempts = Vec::from_iter(attempts.filter(|row| row.too_fast || row.key.make_up > 0));
        drop(state);
        batch.save_tournament_progress(id, &progress, clock)?;
        rounds.map_or(Ok(()), |rounds| batch.save_rounds(id, &rounds))?;
        for (&number, row) in self.copied.iter().zip(&rows) {
            batch.save_seat(id, number, row)?;
        }
        (attempts.iter()).try_for_each(|attempt| batch.save_attempt(id, attempt))
    }

    fn finish(&mut self, commit: Commit) -> bool {
        let mut state = lock(&self.tournament.state);
        if let Commit::Failed { may_retry } = commit {
            state.dirty.append(&mut self.copied);
            state.rounds_are_dirty |= self.has_copied_rounds;
            state.queued &= !self.lazy;
            self.lazy = may_retry && !state.queued;
            state.queued |= self.lazy;
        }
        if let Some(saved) = self.saved.take() {
            state.wake_students();
            if commit == Commit::Done {
                let _ = saved.send(());
            }
        }
        self.lazy
    }

    fn durability(&self) -> Durability {
        Durability::Synced
    }
}
