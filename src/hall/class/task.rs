//! What the run on a student's screen is for.

use std::time::Duration;

use super::attempt::{Attempt, AttemptState, Track};
use super::{Moment, State};
use crate::store::HomeworkId;

/// What a class's run is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Practice,
    Homework(Box<HomeworkMap>),
}

/// One map of a homework.
#[derive(Clone, Debug, PartialEq)]
pub struct HomeworkMap {
    pub homework: HomeworkId,
    pub name: String,
    /// Counted from 1. A number past `maps` is an extra map's.
    pub map: usize,
    pub maps: usize,
    /// No map follows in this submission, or for a person at all.
    pub is_last: bool,
    pub is_for_programs: bool,
    /// It is a solver's practice, which gets no mark.
    pub is_practice: bool,
    pub par: Option<u32>,
    /// Until a solver's time for the map is up.
    pub left: Option<Duration>,
    /// The percentage that the map loses if it is played now.
    pub penalty: Option<f64>,
    /// Once the last map is over: the mark of this submission, or a person's mark.
    pub mark: Option<f64>,
}

impl State {
    pub(super) fn task(&self, attempt: &Attempt, now: Moment) -> Task {
        let AttemptState {
            row, limit, mark, ..
        } = attempt.get();
        let Some(homework) = self.record.homework(row.homework) else {
            return Task::Practice;
        };
        let (student, map) = (row.key.seat, row.key.round + 1);
        let is_last = map
            >= homework
                .solver
                .map_or(homework.tries_for(student), |_| homework.maps);
        let mark = mark.filter(|_| is_last).map(|_| {
            let work = self.work_on(
                Track::of(&row),
                homework,
                student,
                self.full_points(homework),
            );
            let pass = work.maps.iter().filter(|it| it.pass() == row.key.make_up);
            homework.solver.map_or(work.earned, |_| homework.mean(pass))
        });
        Task::Homework(Box::new(HomeworkMap {
            homework: homework.id,
            name: homework.name.clone(),
            map,
            maps: homework.maps,
            is_last,
            mark,
            is_for_programs: homework.solver.is_some(),
            is_practice: row.practice,
            par: row.par,
            left: limit.map(|limit| limit.saturating_duration_since(now.instant)),
            penalty: homework
                .penalty_at(student, now.unix)
                .filter(|_| !row.practice),
        }))
    }
}
