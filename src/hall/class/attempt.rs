//! One run of a homework, or of a student's own practice.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result};

use super::{Moment, State};
use crate::games::{Action, Run};
use crate::hall::runs::{AttemptOwner, Owner, Runs, SharedRun};
use crate::hall::tournament::Pace;
use crate::store::{
    AttemptKey, Batch, ClassAttemptRow, ClassId, HomeworkId, Mark, StoredAttempt,
    UnfinishedAttempt, UnfinishedId,
};
use crate::util::lock;

/// Attempts that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Track {
    pub homework: HomeworkId,
    pub practice: bool,
}

/// The writer reaches an attempt without the class, so it has a lock of its own.
pub(super) struct Attempt {
    class: ClassId,
    class_name: Box<str>,
    pub state: Mutex<AttemptState>,
}

#[derive(Clone)]
pub(super) struct AttemptState {
    pub row: ClassAttemptRow,
    /// Present until the attempt has a mark.
    pub run: Option<Arc<SharedRun>>,
    pub mark: Option<Mark>,
    pub pace: Pace,
    /// When a solver's time for the map is up. A restart gives it that time anew.
    pub limit: Option<Instant>,
}

impl Track {
    pub const OWN_PRACTICE: Self = Self {
        homework: 0,
        practice: true,
    };

    pub fn marked(homework: HomeworkId) -> Self {
        Self {
            homework,
            practice: false,
        }
    }

    pub fn of(row: &ClassAttemptRow) -> Self {
        Self {
            homework: row.homework,
            practice: row.practice,
        }
    }
}

impl Attempt {
    fn new(
        class: ClassId,
        class_name: &str,
        row: ClassAttemptRow,
        mark: Option<Mark>,
    ) -> Arc<Self> {
        let state = AttemptState {
            row,
            run: None,
            mark,
            pace: Pace::default(),
            limit: None,
        };
        Arc::new(Self {
            class,
            class_name: class_name.into(),
            state: Mutex::new(state),
        })
    }

    pub fn begin(
        class: ClassId,
        class_name: &str,
        row: ClassAttemptRow,
        run: Run,
        bot: bool,
        runs: &Arc<Runs>,
    ) -> (Arc<Self>, Arc<SharedRun>) {
        let attempt = Self::new(class, class_name, row, None);
        let run = runs.share(run, bot, attempt.owner(row.key));
        lock(&attempt.state).run = Some(Arc::clone(&run));
        (attempt, run)
    }

    /// A student whose run is lost gets another map in its place.
    pub fn restore(
        class: ClassId,
        class_name: &str,
        stored: StoredAttempt<ClassAttemptRow>,
        runs: &Arc<Runs>,
    ) -> Result<Arc<Self>> {
        let attempt = Self::new(class, class_name, stored.row, stored.mark);
        if stored.mark.is_none() {
            let UnfinishedAttempt { id, record, bot } =
                stored.unfinished.context("it is missing")?;
            let run = record
                .and_then(|record| record.resume())
                .inspect_err(|_| runs.discard(id))?;
            let run = runs.restore(id, run, bot, attempt.owner(stored.row.key));
            lock(&attempt.state).run = Some(run);
        }
        Ok(attempt)
    }

    fn owner(self: &Arc<Self>, key: AttemptKey) -> Owner {
        Owner::Attempt(Arc::<Self>::downgrade(self), key)
    }

    pub fn get(&self) -> AttemptState {
        lock(&self.state).clone()
    }

    pub fn run(&self) -> Option<Arc<SharedRun>> {
        lock(&self.state).run.clone()
    }

    /// Whether it has something that is not in the database, and that a mark could depend on.
    pub fn is_pending(&self) -> bool {
        let AttemptState { run, mark, .. } = self.get();
        run.is_some_and(|run| !run.is_visible()) || mark.is_some_and(|mark| mark.run.is_none())
    }
}

impl State {
    /// Ends a student's runs whose time is up, each where it stands.
    pub(super) fn end_overdue(&self, student: usize, now: Moment) {
        let latest = self.students[student]
            .attempts
            .values()
            .filter_map(|track| track.last());
        latest.for_each(|attempt| self.end_if_overdue(attempt, now));
    }

    pub(super) fn end_if_overdue(&self, attempt: &Attempt, now: Moment) {
        let AttemptState {
            row, run, limit, ..
        } = attempt.get();
        let Some((run, homework)) =
            run.and_then(|run| Some((run, self.record.homework(row.homework)?)))
        else {
            return;
        };
        let is_closed = !row.practice && homework.is_closed_for(row.key.seat, now.unix);
        if !self.deleted && (is_closed || limit.is_some_and(|limit| limit <= now.instant)) {
            run.play(false, now.instant, |run| run.act(Action::Deadline));
        }
    }
}

impl AttemptOwner for Attempt {
    fn link(
        &self,
        batch: &Batch<'_>,
        _: AttemptKey,
        unfinished: UnfinishedId,
        mark: Option<Mark>,
    ) -> rusqlite::Result<()> {
        batch.save_class_attempt(self.class, &self.get().row, unfinished, mark)
    }

    fn record_mark(&self, _: AttemptKey, mark: Mark) {
        let mut state = lock(&self.state);
        (state.mark, state.run) = (Some(mark), None);
    }

    fn describe(&self, key: AttemptKey) -> String {
        let work = match self.get().row.practice {
            true => "practice".into(),
            false => format!("map {} of a homework", key.round + 1),
        };
        format!("class {}, seat {}, {work}", self.class_name, key.seat + 1)
    }

    fn shares_maps(&self) -> bool {
        false
    }
}
