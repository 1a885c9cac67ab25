//! A homework or a solver assignment, and when a student may work on it. Its JSON is a stored
//! format, and its times are milliseconds since 1970.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::games::Kind;
use crate::store::{HomeworkId, ManualMark};

/// The most maps of a homework, and the most extra ones.
pub const MAX_MAPS: usize = 200;
pub const DEFAULT_SUBMISSIONS: usize = 3;
pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Homework {
    pub id: HomeworkId,
    pub name: String,
    pub created_at: i64,
    pub kind: Kind,
    /// How many maps make the mark.
    pub maps: usize,
    pub extra_maps: usize,
    pub opens: i64,
    pub due: i64,
    pub late: Option<LateWork>,
    /// Present if it is for programs.
    pub solver: Option<SolverRules>,
    pub weight: f64,
    /// By the student's seat, counted from 0.
    pub exceptions: BTreeMap<usize, Exception>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct LateWork {
    /// The percentage of its score that a late map loses.
    pub penalty: f64,
    pub until: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct SolverRules {
    pub submissions: usize,
    /// For one map.
    pub time_limit: Duration,
}

/// What differs for one student.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Exception {
    pub due: Option<i64>,
    /// Further maps, or a solver's further submissions.
    pub retries: usize,
    pub excused: bool,
    pub mark: Option<ManualMark>,
}

impl Homework {
    pub fn exception(&self, student: usize) -> &Exception {
        const NONE: &Exception = &Exception {
            due: None,
            retries: 0,
            excused: false,
            mark: None,
        };
        self.exceptions.get(&student).unwrap_or(NONE)
    }

    /// An extension never gives a student less time than the class has.
    pub fn due_for(&self, student: usize) -> i64 {
        self.exception(student)
            .due
            .map_or(self.due, |own| own.max(self.due))
    }

    /// When a student's last chance ends. Late work may have no end.
    pub fn closes_for(&self, student: usize) -> Option<i64> {
        let due = self.due_for(student);
        self.late
            .map_or(Some(due), |late| Some(late.until?.max(due)))
    }

    pub fn is_closed_for(&self, student: usize, now: i64) -> bool {
        self.closes_for(student).is_some_and(|closes| closes <= now)
    }

    /// How many maps a student may play, or how many submissions their program may make.
    pub fn tries_for(&self, student: usize) -> usize {
        let usual = self
            .solver
            .map_or(self.maps + self.extra_maps, |it| it.submissions);
        usual + self.exception(student).retries
    }

    /// What one try is called.
    pub fn try_noun(&self) -> &'static str {
        self.solver.map_or("map", |_| "submission")
    }

    /// The percentage that a map loses if its last move came at this time.
    pub fn penalty_at(&self, student: usize, played_at: i64) -> Option<f64> {
        Some(
            self.late
                .filter(|_| played_at >= self.due_for(student))?
                .penalty,
        )
    }
}
