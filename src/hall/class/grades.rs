//! From runs to marks out of 100, and from those to a total.

use std::sync::Arc;

use anyhow::Result;

use super::attempt::{AttemptState, Track};
use super::homework::Homework;
use super::record::Record;
use super::{Class, Moment, State};
use crate::hall::tournament::{Listing, SeatMarks, Tournament, name_key};
use crate::store::{Mark, unix_ms};

pub(super) const FULL_MARKS: f64 = 100.0;
/// The part of a solver's score for a map that goes by its steps.
pub(super) const STEP_MARKS: f64 = 20.0;
/// A solver that takes this many times par gets nothing for its steps.
pub(super) const MAX_PAR_RATIO: f64 = 1.5;

/// A student's mark for one activity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Grade {
    /// It may be only what they have so far.
    pub score: Option<f64>,
    /// It is a part of the total.
    pub counts: bool,
}

/// One map that a student has begun.
pub(super) struct MapResult {
    pub attempt: AttemptState,
    /// After any penalty. A map that is being played has none until the due time, and from then
    /// on what it would get if it ended.
    pub score: Option<f64>,
    pub penalty: Option<f64>,
    /// It is one of the maps that make the mark.
    pub counts: bool,
}

/// What one student has done for a homework.
pub(super) struct Work {
    pub maps: Vec<MapResult>,
    /// The mark that the maps give, with an unplayed one as 0.
    pub earned: f64,
    /// How many maps or submissions have been begun, and how many of those are over.
    pub begun: usize,
    pub finished: usize,
}

/// A homework or a tournament.
pub(super) struct Activity {
    pub name: String,
    pub weight: f64,
    pub source: Source,
}

pub(super) enum Source {
    /// Its index in the record, and the points that get full marks.
    Homework(usize, i32),
    Tournament(Arc<Tournament>, Box<Listing>, Vec<SeatMarks>),
}

/// A map's score. A solver's steps count only on a map with full points, or walking straight
/// through the booms would earn those marks.
pub(super) fn map_score(mark: Mark, par: Option<u32>, full_points: i32) -> f64 {
    // A solver's practice can beat the best submission.
    let share = (f64::from(mark.points) / f64::from(full_points.max(1))).clamp(0.0, 1.0);
    let Some((par, steps)) = par.zip(mark.steps) else {
        return FULL_MARKS * share;
    };
    let over_par = (f64::from(steps) / f64::from(par) - 1.0) / (MAX_PAR_RATIO - 1.0);
    let for_steps = if mark.points < full_points {
        0.0
    } else {
        (1.0 - over_par).clamp(0.0, 1.0)
    };
    (FULL_MARKS - STEP_MARKS) * share + STEP_MARKS * for_steps
}

/// The weighted mean of the marks that count.
pub(super) fn total(grades: impl IntoIterator<Item = (f64, Grade)>) -> Option<f64> {
    let counted = grades
        .into_iter()
        .filter_map(|(weight, it)| Some((weight, it.score.filter(|_| it.counts)?)));
    let (weights, sum) = counted.fold((0.0, 0.0), |(weights, sum), (weight, score)| {
        (weights + weight, sum + weight * score)
    });
    (weights > 0.0).then(|| sum / weights)
}

impl Homework {
    /// The mark that some maps give. Each that is missing of the full number counts 0.
    pub fn mean<'a>(&self, maps: impl Iterator<Item = &'a MapResult>) -> f64 {
        maps.filter_map(|it| it.score).fold(0.0, |sum, it| sum + it) / self.maps as f64
    }
}

impl Work {
    fn of(homework: &Homework, mut maps: Vec<MapResult>) -> Self {
        let (begun, finished);
        if homework.solver.is_some() {
            let is_same = |one: &MapResult, next: &MapResult| one.pass() == next.pass();
            let mut passes: Vec<_> = maps.chunk_by_mut(is_same).collect();
            let is_over = |pass: &&&mut [MapResult]| {
                pass.last()
                    .is_some_and(|it| it.score.is_some() && it.number() >= homework.maps)
            };
            (begun, finished) = (passes.len(), passes.iter().filter(is_over).count());
            let best = passes.iter_mut().rev().max_by(|one, other| {
                homework
                    .mean(one.iter())
                    .total_cmp(&homework.mean(other.iter()))
            });
            best.into_iter()
                .flat_map(|pass| pass.iter_mut())
                .for_each(|map| map.counts = true);
        } else {
            begun = maps.len();
            finished = maps.iter().filter(|it| it.attempt.mark.is_some()).count();
            let mut done: Vec<_> = maps.iter_mut().filter(|it| it.score.is_some()).collect();
            done.sort_by(|one, other| {
                other
                    .score
                    .unwrap_or(0.0)
                    .total_cmp(&one.score.unwrap_or(0.0))
            });
            done.into_iter()
                .take(homework.maps)
                .for_each(|map| map.counts = true);
        }
        let earned = homework.mean(maps.iter().filter(|it| it.counts));
        Self {
            maps,
            earned,
            begun,
            finished,
        }
    }

    /// Whether the student has no map or submission left to play.
    pub fn is_exhausted(&self, homework: &Homework, student: usize) -> bool {
        self.finished >= homework.tries_for(student).max(self.begun)
    }

    /// Work that is not due, or was due while the student was not in the class, counts only
    /// once they can no longer improve it.
    pub fn grade(&self, homework: &Homework, record: &Record, student: usize, now: i64) -> Grade {
        let (exception, due) = (homework.exception(student), homework.due_for(student));
        let is_owed = due <= now && record.students[student].was_enrolled(due);
        let counts = is_owed || self.is_exhausted(homework, student);
        match &exception.mark {
            _ if exception.excused => Grade::default(),
            Some(mark) => Grade {
                score: Some(mark.score),
                counts: true,
            },
            None => Grade {
                score: (counts || self.maps.iter().any(|it| it.score.is_some()))
                    .then_some(self.earned),
                counts,
            },
        }
    }
}

impl MapResult {
    /// Counted from 1, within its submission.
    pub fn number(&self) -> usize {
        self.attempt.row.key.round + 1
    }

    pub fn pass(&self) -> usize {
        self.attempt.row.key.make_up
    }
}

impl State {
    /// The points of a perfect run. A game that has none goes by the class's best run.
    pub(super) fn full_points(&self, homework: &Homework) -> i32 {
        homework.kind.about().perfect.unwrap_or_else(|| {
            let attempts = self
                .students
                .iter()
                .flat_map(|it| it.track(Track::marked(homework.id)));
            attempts
                .filter_map(|it| Some(it.get().mark?.points))
                .max()
                .unwrap_or(0)
        })
    }

    pub(super) fn work(&self, homework: &Homework, student: usize, full_points: i32) -> Work {
        self.work_on(Track::marked(homework.id), homework, student, full_points)
    }

    pub(super) fn work_on(
        &self,
        track: Track,
        homework: &Homework,
        student: usize,
        full_points: i32,
    ) -> Work {
        let scores_unfinished = homework.solver.is_none() && homework.due_for(student) <= unix_ms();
        let maps = self.students[student].track(track).iter().map(|attempt| {
            let attempt = attempt.get();
            let penalty = homework
                .penalty_at(student, attempt.row.played_at)
                .filter(|_| !track.practice);
            let kept = 1.0 - penalty.unwrap_or(0.0) / 100.0;
            let so_far = || {
                let run = attempt.run.as_ref().filter(|_| scores_unfinished)?;
                Some(Mark {
                    points: run.visible(|state| state.run.world().points())?,
                    steps: None,
                    run: None,
                })
            };
            let score = (attempt.mark.or_else(so_far))
                .map(|mark| map_score(mark, attempt.row.par, full_points) * kept);
            MapResult {
                attempt,
                score,
                penalty,
                counts: false,
            }
        });
        Work::of(homework, maps.collect())
    }

    pub(super) fn grade(&self, activity: &Activity, student: usize, now: Moment) -> Grade {
        match &activity.source {
            &Source::Homework(index, full_points) => {
                let homework = &self.record.homework[index];
                self.work(homework, student, full_points).grade(
                    homework,
                    &self.record,
                    student,
                    now.unix,
                )
            }
            Source::Tournament(_, listing, seats) => {
                let score = seats.get(student).and_then(SeatMarks::mean);
                Grade {
                    score,
                    counts: score.is_some() && listing.headline.is_final(),
                }
            }
        }
    }

    pub(super) fn total(
        &self,
        activities: &[Activity],
        student: usize,
        now: Moment,
    ) -> Option<f64> {
        total(
            activities
                .iter()
                .map(|it| (it.weight, self.grade(it, student, now))),
        )
    }
}

impl Class {
    /// Lends the class with its activities, the oldest first. Runs whose time is up are ended,
    /// but their results may still be on their way.
    pub(super) fn with_activities<T>(
        &self,
        look: impl FnOnce(&State, &[Activity], Moment) -> T,
    ) -> T {
        // No tournament is locked while the class is.
        let tournaments = Vec::from_iter(self.tournaments().into_iter().map(|it| (it.marks(), it)));
        let (state, now) = self.lock_up_to_date();
        let homework = state
            .record
            .homework
            .iter()
            .enumerate()
            .map(|(index, homework)| {
                let source = Source::Homework(index, state.full_points(homework));
                (
                    homework.created_at,
                    Activity {
                        name: homework.name.clone(),
                        weight: homework.weight,
                        source,
                    },
                )
            });
        let tournaments = tournaments
            .into_iter()
            .map(|((listing, seats), tournament)| {
                let weight = state
                    .record
                    .tournament_weights
                    .get(&tournament.id().0)
                    .copied()
                    .unwrap_or(1.0);
                let (created_at, name) = (tournament.plan().created_at, listing.name.clone());
                let source = Source::Tournament(tournament, Box::new(listing), seats);
                (
                    created_at,
                    Activity {
                        name,
                        weight,
                        source,
                    },
                )
            });
        let mut all: Vec<_> = homework.chain(tournaments).collect();
        all.sort_by_key(|(created_at, _)| *created_at);
        look(
            &state,
            &Vec::from_iter(all.into_iter().map(|(_, it)| it)),
            now,
        )
    }
}

pub(super) fn find_activity<'a>(activities: &'a [Activity], name: &str) -> Result<&'a Activity> {
    let found = activities
        .iter()
        .find(|it| name_key(&it.name) == name_key(name));
    found.ok_or_else(
        || match Vec::from_iter(activities.iter().map(|it| &*it.name)).join(", ") {
            all if all.is_empty() => {
                anyhow::anyhow!("the class has no homework and no tournament yet")
            }
            all => anyhow::anyhow!("the class has no activity {name:?}; it has {all}"),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solver_gets_a_fifth_for_steps_but_only_with_full_points() {
        let score = |points, steps| {
            map_score(
                Mark {
                    points,
                    steps: Some(steps),
                    run: None,
                },
                Some(100),
                1000,
            )
        };
        let scores = [
            (1000, 90),
            (1000, 100),
            (1000, 125),
            (1000, 150),
            (1000, 900),
            (500, 68),
        ]
        .map(|(points, steps)| score(points, steps));
        assert_eq!(scores, [100.0, 100.0, 90.0, 80.0, 80.0, 40.0]);
        assert_eq!(score(5000, 90), 100.0);
    }

    #[test]
    fn the_total_weighs_only_what_counts() {
        let grade = |score, counts| Grade { score, counts };
        let grades = [
            (1.0, grade(Some(40.0), true)),
            (3.0, grade(Some(80.0), true)),
            (9.0, grade(Some(5.0), false)),
            (9.0, grade(None, false)),
        ];
        assert_eq!(total(grades), Some(70.0));
        assert_eq!(total([(0.0, grade(Some(40.0), true))]), None);
    }
}
