//! How a code leads to a seat, and what a session may do with it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::info;

use super::seat::Holder;
use super::{
    Activity, Code, Headline, JoinError, Occupancy, Occupant, Standings, Tournament,
    TournamentGuard, Tournaments,
};
use crate::games::{Kind, Run};
use crate::hall::connections::{Identity, LoginGuard};
use crate::hall::{ConnectionHandle, Mailbox, Rank, Reason, RunStatus, SharedRun};
use crate::roster::StudentName;
use crate::store::{Phase, Profile, RunId};
use crate::util::{lock, now};

/// Dropping this frees the seat, but stops no clock.
pub struct SeatHandle {
    tournament: Arc<Tournament>,
    number: usize,
    holder: Arc<Holder>,
    pub occupancy: Occupancy,
    since: Instant,
    /// A class's member is logged in through the class.
    _login: Option<LoginGuard>,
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
pub enum PlayError {
    Paused,
    NoAttempt,
}

/// A tournament as one student sees it.
#[derive(Clone)]
pub struct SeatStatus {
    pub headline: Headline,
    pub is_deleted: bool,
    /// The student has come in through their class.
    pub is_of_class: bool,
    /// What `play` leads to.
    pub attempt: Option<AvailableAttempt>,
    /// The run that the student has begun, until it has a mark.
    pub run: Option<Arc<SharedRun>>,
    pub student: Arc<Occupant>,
    pub profile: Profile,
    /// `None` once the seat is no longer this connection's, as its code may be new.
    pub code: Option<Code>,
    /// The class's join code, open or closed, if the tournament has no class list.
    pub join_code: Option<Code>,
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
    /// The deadline changes only when the host adds or takes time, or a make-up is begun.
    pub deadline: Option<Duration>,
}

impl SeatHandle {
    /// Locks the tournament for a move, if this connection may make one.
    fn lock_to_play(&self, now: Instant) -> Result<TournamentGuard<'_>, PlayError> {
        let guard = self.tournament.lock(now);
        match (
            self.holder.mailbox.is_closed() || guard.state.deleted,
            guard.state.paused,
        ) {
            (true, _) => Err(PlayError::NoAttempt),
            (false, true) => Err(PlayError::Paused),
            (false, false) => Ok(guard),
        }
    }

    pub fn tournament(&self) -> &str {
        self.tournament.name()
    }

    pub(in crate::hall) fn of(&self) -> &Arc<Tournament> {
        &self.tournament
    }

    pub fn allows_bots(&self) -> bool {
        self.tournament.plan.bots
    }

    /// Counted from 1.
    pub fn seat(&self) -> usize {
        self.number + 1
    }

    pub fn status(&self, now: Instant) -> SeatStatus {
        let guard = self.tournament.lock(now);
        let (seat, progress) = (&guard.state.seats[self.number], &guard.state.progress);
        let available = seat.available_attempt(self.number, progress, guard.time);
        let attempt = available.filter(|_| !guard.state.deleted).map(|key| {
            let round = guard.state.rounds[key.round];
            let deadline = seat.deadline(key, progress);
            let whole = round.length + seat.row.allowance;
            AvailableAttempt {
                round: key.round + 1,
                make_up: key.make_up,
                kind: round.kind,
                begun: seat.running().is_some(),
                left: deadline.map_or(whole, |deadline| deadline.saturating_sub(guard.time)),
                deadline,
            }
        });
        let student = &guard.students()[self.number];
        let is_own = seat.holders.iter().any(|it| Arc::ptr_eq(it, &self.holder));
        SeatStatus {
            headline: guard.headline(),
            is_deleted: guard.state.deleted,
            is_of_class: self.holder.is_member,
            attempt,
            run: seat.running().map(|(_, run)| Arc::clone(run)),
            student: Arc::clone(student),
            profile: seat.row.profile,
            code: student.code.filter(|_| is_own),
            join_code: student.join_code,
        }
    }

    /// The kind of a round that is counted from 1, and its length.
    pub fn round(&self, round: usize) -> Option<(Kind, Duration)> {
        let round = *lock(&self.tournament.state)
            .rounds
            .get(round.checked_sub(1)?)?;
        Some((round.kind, round.length))
    }

    pub fn set_profile(&self, profile: Profile, now: Instant) {
        let mut guard = self.tournament.lock(now);
        if !self.holder.mailbox.is_closed() {
            guard.seat_mut(self.number).row.profile = profile;
            guard.save_soon();
        }
    }

    /// The standings as this student may see them, and what each seat is doing.
    pub fn class(&self, now: Instant) -> (Arc<Standings>, Vec<Activity>) {
        let mut guard = self.tournament.lock(now);
        (
            guard.public_standings(Some(self.seat())),
            guard.activities(),
        )
    }

    /// The student's runs whose rounds have closed, the latest last.
    pub fn replayable(&self, now: Instant) -> Vec<RunId> {
        let guard = self.tournament.lock(now);
        let progress = &guard.state.progress;
        let closed = progress.opened - usize::from(matches!(progress.phase, Phase::Open { .. }));
        let attempts = guard.state.seats[self.number].attempts.iter();
        let done = attempts.filter(|attempt| attempt.row.key.round < closed);
        let mut runs: Vec<_> = done.filter_map(|attempt| attempt.mark?.run).collect();
        runs.sort_unstable();
        runs
    }

    /// Begins the attempt that is due, or resumes it, and tells whether it was resumed.
    pub fn begin_or_resume(
        &self,
        bot: bool,
        now: Instant,
    ) -> Result<(Arc<SharedRun>, bool), PlayError> {
        let mut guard = self.lock_to_play(now)?;
        if let Some((_, run)) = guard.state.seats[self.number].running() {
            let run = Arc::clone(run);
            guard.continue_interrupted(Some(self.number));
            return Ok((run, true));
        }
        let (seat, time) = (&guard.state.seats[self.number], guard.time);
        let key = (seat.available_attempt(self.number, &guard.state.progress, time))
            .ok_or(PlayError::NoAttempt)?;
        let round = guard.state.rounds[key.round];
        let deadline = time + round.length + seat.row.allowance;
        let run = Run::at_start(round.kind, self.tournament.seed(key, round.kind));
        let owner = self.tournament.owner_of(key);
        let run = self.tournament.shared.runs.share(run, bot, owner);
        run.start_clock_with_countdown(now);
        guard.state.seats[self.number].ensure_attempt(key).run = Some(Arc::clone(&run));
        guard.mark_present(self.number);
        if key.make_up > 0 {
            let attempt = guard.seat_mut(self.number).ensure_attempt(key);
            attempt.row.deadline.get_or_insert(deadline);
            guard.seat_mut(self.number).row.amendments.make_up_added_ms = 0;
            // After a restart, the clock stands still if all rounds have been played.
            guard.set_paused(false);
            guard.apply_due();
            drop(guard.save_and_announce());
        }
        Ok((run, false))
    }

    /// Makes moves in a run that is not over. If `moves` adds no event, it counts as no move.
    pub fn play<T>(
        &self,
        run: &Arc<SharedRun>,
        method: InputMethod,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Result<(T, Option<RunStatus>), PlayError> {
        let mut guard = self.lock_to_play(now)?;
        let played = run.play(method == InputMethod::Json, now, |run| {
            let (events, points) = (run.events(), run.world().points());
            (
                moves(run),
                run.events() > events,
                (run.world().progress(), points),
            )
        });
        let ((result, moved, reach), status) = played.ok_or(PlayError::NoAttempt)?;
        let mut attempts = guard.state.seats[self.number].attempts.iter_mut();
        let Some(attempt) = attempts.find(|attempt| attempt.run.is_some()) else {
            return Ok((result, status));
        };
        (attempt.progress, attempt.points_before_move) = reach;
        if moved
            && !self.allows_bots()
            && attempt.pace.note(method == InputMethod::Key, now)
            && !std::mem::replace(&mut attempt.row.too_fast, true)
        {
            guard.seat_mut(self.number);
            guard.save_soon();
        }
        Ok((result, status))
    }
}

impl Drop for SeatHandle {
    fn drop(&mut self) {
        let seat = &mut lock(&self.tournament.state).seats[self.number];
        let own = |holder: &mut Arc<Holder>| Arc::ptr_eq(holder, &self.holder);
        if seat.holders.extract_if(.., own).count() > 0 {
            seat.held = seat.held.map(|held| held + (now() - self.since));
        }
    }
}

impl TournamentGuard<'_> {
    fn hold_seat(&mut self, number: usize, holder: &Arc<Holder>) {
        self.state.seats[number].holders.push(Arc::clone(holder));
        let is_open = matches!(self.state.progress.phase, Phase::Open { .. });
        if is_open && !holder.is_member {
            self.mark_present(number);
        }
    }

    fn mark_present(&mut self, number: usize) {
        if !self.state.seats[number].row.came {
            self.seat_mut(number).row.came = true;
            self.save_soon();
        }
    }
}

impl Tournament {
    /// Seats a member of the tournament's class, beside any other connection of theirs.
    pub(in crate::hall) fn seat_member(
        self: &Arc<Self>,
        number: usize,
        mailbox: &Arc<Mailbox>,
        is_program: bool,
        now: Instant,
    ) -> Option<SeatHandle> {
        let holder = Arc::new(Holder {
            mailbox: Arc::clone(mailbox),
            is_member: true,
            attends: !is_program || self.plan.bots,
        });
        let mut guard = self.lock(now);
        guard
            .state
            .seats
            .get(number)
            .filter(|_| !guard.state.deleted)?;
        guard.hold_seat(number, &holder);
        Some(SeatHandle {
            tournament: Arc::clone(self),
            number,
            holder,
            occupancy: Occupancy(0),
            since: now,
            _login: None,
        })
    }
}

impl Tournaments {
    /// Takes a seat from whoever has it, or with the class's code and a name makes one.
    /// A new seat comes with a future that is ready once the seat is saved.
    /// With `resumed`, the seat is taken only if that is still its latest occupancy.
    pub fn join(
        &self,
        connection: &ConnectionHandle,
        code: Code,
        name: Option<&StudentName>,
        resumed: Option<Occupancy>,
        now: Instant,
    ) -> Result<(SeatHandle, Option<impl Future<Output = ()> + use<>>), JoinError> {
        let tournament = self.with_code(code).ok_or(JoinError::WrongCode)?;
        let (mut guard, code) = (tournament.lock(now), code.to_string());
        let seats = &guard.state.seats;
        let (number, saved) = match seats.iter().position(|seat| seat.row.code == code) {
            _ if guard.state.deleted => return Err(JoinError::WrongCode),
            Some(number) if seats[number].row.removed => return Err(JoinError::Removed),
            Some(number) => (number, None),
            None if guard.state.progress.join_code != Some(code) => {
                return Err(JoinError::WrongCode);
            }
            None => (guard.enrol(name)?, Some(guard.save_and_announce())),
        };
        let seat = &mut guard.state.seats[number];
        if resumed.is_some() && seat.occupancy.is_some() && resumed != seat.occupancy {
            return Err(JoinError::Superseded);
        }
        let occupancy = resumed.unwrap_or_else(|| Occupancy(rand::random()));
        seat.occupancy = Some(occupancy);
        if saved.is_some() {
            seat.held = Some(Duration::ZERO);
        }
        let mailbox = Arc::clone(connection.mailbox());
        for old in seat
            .holders
            .drain(..)
            .filter(|old| !Arc::ptr_eq(&old.mailbox, &mailbox))
        {
            old.mailbox.close(Reason::SeatTaken);
        }
        let holder = Arc::new(Holder {
            mailbox,
            is_member: false,
            attends: true,
        });
        guard.hold_seat(number, &holder);
        drop(guard);
        let seat = number + 1;
        info!(tournament = tournament.name(), seat, "a student came in");
        let identity = Identity::Student(tournament.clone(), number);
        let handle = SeatHandle {
            tournament,
            number,
            holder,
            occupancy,
            since: now,
            _login: Some(connection.log_in(identity, Rank::Student)),
        };
        Ok((handle, saved.map(|saved| async { drop(saved.await) })))
    }
}
