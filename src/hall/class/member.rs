//! How a code leads into a class, and what a student's session may see there.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::info;

use super::attempt::Attempt;
use super::record::Record;
use super::task::Task;
use super::{ActivityState, Class, Moment, ReportCard, State};
use crate::hall::connections::{Identity, LoginGuard};
use crate::hall::tournament::{
    Code, JoinError, Occupancy, SeatHandle, SeatStatus, Stage, name_key,
};
use crate::hall::{ConnectionHandle, Mailbox, Presence, Rank, Reason, SharedRun, Watched};
use crate::store::{HomeworkId, Profile, RunId, unix_ms};
use crate::util::{lock, now};

/// A student has at most one connection for each purpose, so that they can watch their program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Person,
    Program,
    /// A program that has begun on a solver assignment.
    Solver,
}

pub(super) struct Holder {
    pub id: u64,
    pub mailbox: Arc<Mailbox>,
    pub purpose: Purpose,
    /// The run that it plays, or has just finished.
    pub current: Option<(Arc<Attempt>, Arc<SharedRun>)>,
    /// It watches the solver, and is to be woken at the next move.
    wants_frame: bool,
}

/// Dropping this takes the connection out of the class.
pub struct MemberHandle {
    pub(super) class: Arc<Class>,
    pub(super) student: usize,
    pub(super) id: u64,
    pub(super) mailbox: Arc<Mailbox>,
    is_program: bool,
    /// The student's seat in each of the class's tournaments.
    seats: Vec<Arc<SeatHandle>>,
    pub occupancy: Occupancy,
    _login: LoginGuard,
}

/// A class as one student's session shows it. It is cheap to read.
pub struct MemberStatus {
    record: Arc<Record>,
    student: usize,
    pub profile: Profile,
    /// What the connection's run is for, if it has one.
    pub task: Option<Task>,
    /// When a homework next opens, falls due or closes, or the run's time is up.
    pub next_change: Option<Instant>,
    is_own: bool,
}

/// Something that a student can play now.
pub struct Offer {
    pub name: String,
    pub kind: OfferKind,
}

pub enum OfferKind {
    Homework {
        is_for_programs: bool,
    },
    /// A tournament that is under way, or has a make-up for the student.
    Tournament(Arc<SeatHandle>, Box<SeatStatus>),
}

impl MemberStatus {
    pub fn class(&self) -> &str {
        &self.record.name
    }

    pub fn name(&self) -> &str {
        &self.record.students[self.student].name
    }

    /// Counted from 1.
    pub fn seat(&self) -> usize {
        self.student + 1
    }

    /// `None` once the connection has been put out, as the code may be new.
    pub fn code(&self) -> Option<&str> {
        self.is_own
            .then(|| &*self.record.students[self.student].code)
    }

    pub fn homework_named(&self, name: &str) -> Option<HomeworkId> {
        Some(self.record.homework[self.record.homework_index(name).ok()?].id)
    }

    /// The solver assignments that have opened, the latest first.
    pub fn solver_assignments(&self) -> impl Iterator<Item = (HomeworkId, &str)> {
        let now = unix_ms();
        let opened = self
            .record
            .homework
            .iter()
            .rev()
            .filter(move |it| it.solver.is_some() && it.opens <= now);
        opened.map(|it| (it.id, &*it.name))
    }
}

impl Class {
    /// Lets a student in, in place of their other connection of the same purpose. With `resumed`,
    /// only if that is still their latest occupancy.
    pub fn join(
        self: &Arc<Self>,
        connection: &ConnectionHandle,
        code: Code,
        is_program: bool,
        resumed: Option<Occupancy>,
        now: Instant,
    ) -> Result<MemberHandle, JoinError> {
        let (mut state, code) = (lock(&self.state), code.to_string());
        let record = Arc::clone(&state.record);
        let student = match record.students.iter().position(|it| it.code == code) {
            Some(_) if state.deleted => return Err(JoinError::WrongCode),
            Some(_) if record.archived => return Err(JoinError::Archived),
            Some(student) if record.students[student].has_left() => return Err(JoinError::Removed),
            Some(student) => student,
            None => return Err(JoinError::WrongCode),
        };
        let latest = &mut state.students[student].occupancy;
        if resumed.is_some() && latest.is_some() && resumed != *latest {
            return Err(JoinError::Superseded);
        }
        let occupancy = resumed.unwrap_or_else(|| Occupancy(rand::random()));
        if !is_program {
            *latest = Some(occupancy);
        }
        let (id, mailbox) = (rand::random(), Arc::clone(connection.mailbox()));
        let purpose = Purpose::of(is_program);
        let holder = Holder {
            id,
            mailbox: Arc::clone(&mailbox),
            purpose,
            current: None,
            wants_frame: false,
        };
        state.students[student].holders.push(holder);
        state.claim(student, id, purpose, Moment::at(now));
        drop(state);
        info!(class = self.name, seat = student + 1, "a student came in");
        let login = connection.log_in(Identity::Student(self.clone(), student), Rank::Student);
        let class = Arc::clone(self);
        Ok(MemberHandle {
            class,
            student,
            id,
            mailbox,
            is_program,
            seats: Vec::new(),
            occupancy,
            _login: login,
        })
    }
}

impl Purpose {
    fn of(is_program: bool) -> Self {
        if is_program {
            Self::Program
        } else {
            Self::Person
        }
    }
}

impl State {
    pub(super) fn holder(&mut self, student: usize, id: u64) -> Option<&mut Holder> {
        self.students[student]
            .holders
            .iter_mut()
            .find(|it| it.id == id)
    }

    /// Gives a connection a purpose, and closes the student's other one that had it.
    pub(super) fn claim(&mut self, student: usize, id: u64, purpose: Purpose, now: Moment) {
        let Some(own) = self.holder(student, id) else {
            return;
        };
        own.purpose = purpose;
        let mailbox = Arc::clone(&own.mailbox);
        let is_rival = |it: &Holder| it.purpose == purpose && !Arc::ptr_eq(&it.mailbox, &mailbox);
        self.disconnect(student, is_rival, &Reason::SeatTaken, now);
    }

    pub(super) fn disconnect(
        &mut self,
        student: usize,
        is_meant: impl Fn(&Holder) -> bool,
        reason: &Reason,
        now: Moment,
    ) {
        for mut holder in Vec::from_iter(
            self.students[student]
                .holders
                .extract_if(.., |it| is_meant(it)),
        ) {
            holder.mailbox.close(reason.clone());
            self.stop_clock(holder.current.take(), now.instant);
        }
    }

    /// Stopping a clock saves its run, which must not happen once that is being deleted.
    pub(super) fn stop_clock(&self, current: Option<(Arc<Attempt>, Arc<SharedRun>)>, now: Instant) {
        if let Some((_, run)) = current.filter(|(attempt, _)| self.has(attempt)) {
            run.stop_clock(now);
        }
    }

    /// Whether an attempt's homework and class still exist.
    pub(super) fn has(&self, attempt: &Attempt) -> bool {
        let homework = lock(&attempt.state).row.homework;
        !self.deleted && (homework == 0 || self.record.homework(homework).is_some())
    }
}

impl MemberHandle {
    /// Ends the connection's run first, if its time is up.
    pub fn status(&self, now: Instant) -> MemberStatus {
        let (mut state, now) = (lock(&self.class.state), Moment::at(now));
        let holder = state.holder(self.student, self.id);
        let (is_own, current) = (holder.is_some(), holder.and_then(|it| it.current.clone()));
        let attempt = current
            .map(|(attempt, _)| attempt)
            .filter(|it| state.has(it));
        attempt
            .as_ref()
            .inspect(|attempt| state.end_if_overdue(attempt, now));
        let times = (state.record.homework.iter()).flat_map(|it| {
            [
                Some(it.opens),
                Some(it.due_for(self.student)),
                it.closes_for(self.student),
            ]
        });
        let next = times.flatten().filter(|&time| time > now.unix).min();
        MemberStatus {
            record: Arc::clone(&state.record),
            student: self.student,
            profile: state.students[self.student].profile,
            task: attempt.map(|attempt| state.task(&attempt, now)),
            next_change: next
                .map(|time| now.instant + Duration::from_millis((time - now.unix) as u64 + 1)),
            is_own,
        }
    }

    /// Notes that the connection has changed from a person's to a program's, or back.
    pub fn set_program(&mut self, is_program: bool, now: Instant) {
        if std::mem::replace(&mut self.is_program, is_program) != is_program {
            lock(&self.class.state).claim(
                self.student,
                self.id,
                Purpose::of(is_program),
                Moment::at(now),
            );
            self.seats.clear();
            self.take_seats(now);
        }
    }

    fn take_seats(&mut self, now: Instant) {
        let tournaments = self.class.tournaments();
        self.seats
            .retain(|seat| tournaments.iter().any(|it| Arc::ptr_eq(it, seat.of())));
        for tournament in tournaments.iter().filter(|_| !self.mailbox.is_closed()) {
            if !self
                .seats
                .iter()
                .any(|seat| Arc::ptr_eq(tournament, seat.of()))
            {
                let seat =
                    tournament.seat_member(self.student, &self.mailbox, self.is_program, now);
                self.seats.extend(seat.map(Arc::new));
            }
        }
    }

    /// What is open for the student, and whether any tournament has rounds to come. This also
    /// seats them in the tournaments that are new.
    pub fn offers(&mut self, now: Instant) -> (Vec<Offer>, bool) {
        self.take_seats(now);
        let (mut offers, mut awaits_round) = (Vec::new(), false);
        for seat in &self.seats {
            let status = seat.status(now);
            awaits_round |= !status.headline.is_final() && !status.is_deleted;
            if status.attempt.is_some()
                || matches!(status.headline.stage, Stage::Open | Stage::Between)
            {
                let kind = OfferKind::Tournament(Arc::clone(seat), Box::new(status));
                offers.push(Offer {
                    name: seat.tournament().into(),
                    kind,
                });
            }
        }
        let (state, now) = (lock(&self.class.state), Moment::at(now));
        state.end_overdue(self.student, now);
        for homework in &state.record.homework {
            let work = state.work(homework, self.student, 1);
            if ActivityState::of(homework, &work, self.student, now.unix).can_be_played() {
                let kind = OfferKind::Homework {
                    is_for_programs: homework.solver.is_some(),
                };
                offers.push(Offer {
                    name: homework.name.clone(),
                    kind,
                });
            }
        }
        (offers, awaits_round)
    }

    pub fn seat_in(&self, tournament: &str) -> Option<Arc<SeatHandle>> {
        self.seats
            .iter()
            .find(|it| name_key(it.tournament()) == name_key(tournament))
            .cloned()
    }

    /// The student's own card, with the parts of one activity.
    pub fn report_card(&self, detailed: Option<&str>) -> ReportCard {
        self.class.card(self.student, |name| {
            detailed.is_some_and(|it| name_key(it) == name_key(name))
        })
    }

    /// Ends the student's runs whose time is up, and is ready once their results are counted.
    pub fn results_counted(&self, now: Instant) -> impl Future<Output = ()> + use<> {
        let state = lock(&self.class.state);
        state.end_overdue(self.student, Moment::at(now));
        let latest = state.students[self.student]
            .attempts
            .values()
            .filter_map(|track| track.last()?.run());
        let commits = Vec::from_iter(latest.map(|run| run.committed()));
        async {
            for commit in commits {
                commit.await;
            }
        }
    }

    /// The student's finished runs, the latest last. A tournament's are there once their round has closed.
    pub fn runs(&self, now: Instant) -> Vec<RunId> {
        let mut runs = Vec::from_iter(self.seats.iter().flat_map(|seat| seat.replayable(now)));
        let state = lock(&self.class.state);
        let attempts = state.students[self.student].attempts.values().flatten();
        runs.extend(attempts.filter_map(|attempt| attempt.get().mark?.run));
        runs.sort_unstable();
        runs
    }

    pub fn set_profile(&self, profile: Profile) {
        let (mut state, class, student) = (lock(&self.class.state), self.class.id, self.student);
        if state.holder(student, self.id).is_some() {
            state.students[student].profile = profile;
            (self.class.shared.runs)
                .save(move |batch| batch.save_class_profile(class, student, profile));
        }
    }

    /// Wakes the student's connection that watches this one.
    pub fn publish(&self) {
        for holder in &mut lock(&self.class.state).students[self.student].holders {
            if holder.id != self.id && std::mem::take(&mut holder.wants_frame) {
                holder.mailbox.mark_changed();
            }
        }
    }

    pub fn watch_program(&self) -> Box<dyn Watched> {
        Box::new(ProgramWatch {
            class: Arc::clone(&self.class),
            student: self.student,
            watcher: self.id,
        })
    }
}

impl Drop for MemberHandle {
    fn drop(&mut self) {
        self.suspend(now());
        self.publish();
        lock(&self.class.state).students[self.student]
            .holders
            .retain(|it| it.id != self.id);
    }
}

/// Follows a student's program from map to map, and from one connection to the next.
struct ProgramWatch {
    class: Arc<Class>,
    student: usize,
    watcher: u64,
}

impl Watched for ProgramWatch {
    fn player(&self) -> String {
        "your program".into()
    }

    fn subject(&self) -> String {
        "Your program".into()
    }

    fn look(&mut self) -> Presence {
        let mut state = lock(&self.class.state);
        if let Some(own) = state.holder(self.student, self.watcher) {
            own.wants_frame = true;
        }
        let holders = state.students[self.student].holders.iter();
        let programs = holders.filter(|it| it.purpose != Purpose::Person && it.id != self.watcher);
        let latest = programs
            .filter_map(|it| Some((it.purpose == Purpose::Solver, it.current.as_ref()?)))
            .max_by_key(|it| it.0);
        latest.map_or(Presence::Idle, |(_, (_, run))| {
            Presence::Playing(Arc::clone(run))
        })
    }
}
