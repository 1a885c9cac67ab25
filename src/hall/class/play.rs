//! How a student begins and plays the maps of a homework, and their own practice.

use std::sync::Arc;
use std::time::Instant;

use super::attempt::{Attempt, AttemptState, Track};
use super::homework::Homework;
use super::member::{MemberHandle, Purpose};
use super::{ActivityState, Moment, State};
use crate::games::{GameId, Kind, Run, Seed};
use crate::hall::tournament::InputMethod;
use crate::hall::{RunStatus, SharedRun};
use crate::store::{AttemptKey, ClassAttemptRow, HomeworkId};
use crate::util::lock;

/// How many of a student's own practice runs are kept.
const KEPT_PRACTICE: usize = 200;

pub enum Begun {
    Run {
        run: Arc<SharedRun>,
        resumed: bool,
    },
    /// The map before is on its way to the database. Ask again once that is committed.
    After(Arc<SharedRun>),
}

/// Why a student cannot play a homework.
#[derive(Debug, PartialEq)]
pub enum HomeworkError {
    Gone,
    /// With the time at which it opens.
    NotOpen(String),
    /// With the time at which it closed.
    Closed(String),
    Excused,
    Done,
    ForPrograms,
    ForPeople,
}

/// What `play` leads to.
enum Next {
    Resume(Arc<Attempt>, Arc<SharedRun>),
    Begin(AttemptKey),
}

impl State {
    fn next(
        &self,
        homework: &Homework,
        track: Track,
        student: usize,
        now: Moment,
    ) -> Result<Next, HomeworkError> {
        let (zone, work) = (|| self.record.zone(), self.work(homework, student, 1));
        match ActivityState::of(homework, &work, student, now.unix) {
            _ if now.unix < homework.opens => {
                return Err(HomeworkError::NotOpen(zone().show(homework.opens)));
            }
            _ if track.practice => {}
            ActivityState::Excused => return Err(HomeworkError::Excused),
            ActivityState::Done => return Err(HomeworkError::Done),
            ActivityState::Closed => {
                return Err(HomeworkError::Closed(
                    zone().show(homework.closes_for(student).unwrap_or(0)),
                ));
            }
            _ => {}
        }
        let last = |practice: bool| {
            self.students[student]
                .track(Track { practice, ..track })
                .last()
        };
        if let Some((attempt, run)) = last(track.practice).and_then(|it| Some((it, it.run()?))) {
            return Ok(Next::Resume(Arc::clone(attempt), run));
        }
        let key = |practice: bool| last(practice).map(|it| it.get().row.key);
        let (make_up, round) = match (key(track.practice), homework.solver) {
            // The writer may have counted the last map since `work` was read.
            (Some(_), None) if work.begun >= homework.tries_for(student) => {
                return Err(HomeworkError::Done);
            }
            (Some(last), solver) if solver.is_none() || last.round + 1 < homework.maps => {
                (last.make_up, last.round + 1)
            }
            (_, Some(_)) if !track.practice && work.begun >= homework.tries_for(student) => {
                return Err(HomeworkError::Done);
            }
            // Submissions and practice passes are numbered together.
            _ => (
                [true, false]
                    .into_iter()
                    .filter_map(key)
                    .map(|it| it.make_up + 1)
                    .max()
                    .unwrap_or(0),
                0,
            ),
        };
        Ok(Next::Begin(AttemptKey {
            seat: student,
            round,
            make_up,
        }))
    }
}

impl MemberHandle {
    /// Begins a homework's next map, or resumes the one that is unfinished. `practice` is for solvers.
    pub fn play_homework(
        &self,
        id: HomeworkId,
        practice: bool,
        bot: bool,
        now: Instant,
    ) -> Result<Begun, HomeworkError> {
        let (track, now, mut made) = (
            Track {
                homework: id,
                practice,
            },
            Moment::at(now),
            None::<(Run, Option<u32>)>,
        );
        loop {
            let mut state = lock(&self.class.state);
            let record = Arc::clone(&state.record);
            let homework = record
                .homework(id)
                .filter(|_| state.holder(self.student, self.id).is_some());
            let homework = homework.ok_or(HomeworkError::Gone)?;
            match (homework.solver.is_some(), bot) {
                (true, false) => return Err(HomeworkError::ForPrograms),
                (false, _) if bot || practice => return Err(HomeworkError::ForPeople),
                _ => state.end_overdue(self.student, now),
            }
            let (next, made_for_it) = (
                state.next(homework, track, self.student, now)?,
                made.take().filter(|(run, _)| run.kind() == homework.kind),
            );
            let (attempt, run, resumed) = match (next, made_for_it) {
                (Next::Resume(_, run), _) if run.visible(|it| it.run.is_over()) != Some(false) => {
                    return Ok(Begun::After(run));
                }
                (Next::Resume(attempt, run), _) => (attempt, run, true),
                (Next::Begin(key), Some((run, par))) => {
                    let (attempt, run) = self.begin(&mut state, track, key, (run, par), bot, now);
                    (attempt, run, false)
                }
                // Matching a map takes a search, which the rest of the class must not wait for.
                (Next::Begin(_), None) => {
                    drop(state);
                    let (kind, rules) = (homework.kind, homework.kind.game.rules());
                    let seed = rules.matched_seed(kind, Seed::random());
                    made = Some((
                        Run::at_start(kind, seed),
                        homework.solver.and_then(|_| rules.par(kind, seed)),
                    ));
                    continue;
                }
            };
            if let Some(solver) = homework.solver {
                state.claim(self.student, self.id, Purpose::Solver, now);
                lock(&attempt.state)
                    .limit
                    .get_or_insert(now.instant + solver.time_limit);
            }
            self.set_current(&mut state, Some((attempt, Arc::clone(&run))), now.instant);
            return Ok(Begun::Run { run, resumed });
        }
    }

    fn begin(
        &self,
        state: &mut State,
        track: Track,
        key: AttemptKey,
        (run, par): (Run, Option<u32>),
        bot: bool,
        now: Moment,
    ) -> (Arc<Attempt>, Arc<SharedRun>) {
        let Track { homework, practice } = track;
        let row = ClassAttemptRow {
            homework,
            key,
            practice,
            par,
            played_at: now.unix,
            too_fast: false,
        };
        let (class, runs) = (self.class.id, &self.class.shared.runs);
        let (attempt, run) = Attempt::begin(class, &self.class.name, row, run, bot, runs);
        let attempts = state.students[self.student]
            .attempts
            .entry(track)
            .or_default();
        // Of a solver's practice only the latest pass is kept.
        let kept_from =
            key.make_up
                .saturating_sub(if homework == 0 { KEPT_PRACTICE - 1 } else { 0 });
        let is_old = |it: &mut Arc<Attempt>| {
            let AttemptState { row, mark, .. } = it.get();
            practice && row.key.make_up < kept_from && mark.is_some_and(|mark| mark.run.is_some())
        };
        let mut passes = Vec::from_iter(
            attempts
                .extract_if(.., is_old)
                .map(|it| it.get().row.key.make_up),
        );
        passes.dedup();
        for pass in passes {
            runs.save(move |batch| batch.delete_class_practice(class, key.seat, homework, pass));
        }
        attempts.push(Arc::clone(&attempt));
        (attempt, run)
    }

    fn set_current(
        &self,
        state: &mut State,
        new: Option<(Arc<Attempt>, Arc<SharedRun>)>,
        now: Instant,
    ) {
        let Some(holder) = state.holder(self.student, self.id) else {
            return;
        };
        let old = std::mem::replace(&mut holder.current, new.clone());
        state.stop_clock(old, now);
        // A real-time run waits until its player is ready.
        if let Some((_, run)) = new.filter(|(_, run)| !run.kind.is_real_time()) {
            run.start_clock(now);
        }
    }

    /// Takes the connection's run off its screen. If it is not over, it can be resumed.
    pub fn suspend(&self, now: Instant) {
        self.set_current(&mut lock(&self.class.state), None, now);
    }

    fn unfinished_practice(
        &self,
        state: &State,
        game: Option<GameId>,
    ) -> Option<(Arc<Attempt>, Arc<SharedRun>)> {
        let attempts = state.students[self.student]
            .track(Track::OWN_PRACTICE)
            .iter()
            .rev();
        let mut unfinished = attempts.filter_map(|it| Some((Arc::clone(it), it.run()?)));
        unfinished.find(|(_, run)| game.is_none_or(|game| run.kind.game == game))
    }

    /// The kind of the student's unfinished practice run in a game.
    pub fn practice_kind(&self, game: GameId) -> Option<Kind> {
        Some(
            self.unfinished_practice(&lock(&self.class.state), Some(game))?
                .1
                .kind,
        )
    }

    /// Resumes the unfinished practice run of a game, or else the latest.
    pub fn resume_practice(&self, game: Option<GameId>, now: Instant) -> Option<Arc<SharedRun>> {
        let mut state = lock(&self.class.state);
        let (attempt, run) = self.unfinished_practice(&state, game)?;
        self.set_current(&mut state, Some((attempt, Arc::clone(&run))), now);
        Some(run)
    }

    /// Gives `None` if the connection has been put out of the class.
    pub fn start_practice(&self, kind: Kind, bot: bool, now: Instant) -> Option<Arc<SharedRun>> {
        let run = self.class.shared.runs.practice(kind);
        let (mut state, track) = (lock(&self.class.state), Track::OWN_PRACTICE);
        state.holder(self.student, self.id)?;
        let last = state.students[self.student].track(track).last();
        let key = AttemptKey {
            seat: self.student,
            round: 0,
            make_up: last.map_or(0, |it| it.get().row.key.make_up + 1),
        };
        let (attempt, run) = self.begin(&mut state, track, key, (run, None), bot, Moment::at(now));
        self.set_current(&mut state, Some((attempt, Arc::clone(&run))), now);
        Some(run)
    }

    /// Starts or stops the clock of a real-time practice run.
    pub fn set_running(&self, running: bool, now: Instant) {
        let mut state = lock(&self.class.state);
        match state
            .holder(self.student, self.id)
            .and_then(|it| it.current.clone())
        {
            Some((_, run)) if running && !self.mailbox.is_closed() => run.start_clock(now),
            current => state.stop_clock(current, now),
        }
    }

    /// Makes moves in the connection's run, unless that is over or its time is up.
    pub fn play<T>(
        &self,
        method: InputMethod,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, Option<RunStatus>)> {
        let (mut state, now) = (lock(&self.class.state), Moment::at(now));
        let (attempt, run) = state.holder(self.student, self.id)?.current.clone()?;
        if self.mailbox.is_closed() || !state.has(&attempt) {
            return None;
        }
        state.end_if_overdue(&attempt, now);
        let is_json = method == InputMethod::Json;
        run.play(is_json, now.instant, |run| {
            let (events, points) = (run.events(), run.world().points());
            let result = moves(run);
            // This is noted before the writer can copy the run.
            if run.events() > events {
                let mut attempt = lock(&attempt.state);
                // An ending that earns nothing, such as giving up, never makes a map late.
                if !run.is_over() || run.world().points() != points {
                    attempt.row.played_at = now.unix;
                }
                attempt.row.too_fast |=
                    !is_json && attempt.pace.note(method == InputMethod::Key, now.instant);
            }
            result
        })
    }
}
