//! How each student is getting on with a homework, and how the class reasoned in it.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::grades::Work;
use super::homework::Homework;
use super::{ActivityKind, ActivityState, Class, Moment, State};
use crate::games::{GameId, Kind};
use crate::hall::tournament::{ReasoningReport, ReportRow, rounded};
use crate::roster::{Cell, Sheet};
use crate::screen::count;

/// A homework as it is set. Times are as they can be typed.
#[derive(Debug, Serialize, Deserialize)]
pub struct HomeworkSummary {
    pub name: String,
    pub class: String,
    pub activity: ActivityKind,
    pub kind: Kind,
    /// For the class as a whole.
    pub state: ActivityState,
    pub maps: usize,
    pub extra_maps: usize,
    pub opens: String,
    pub due: String,
    pub late_penalty: Option<f64>,
    pub late_until: Option<String>,
    pub submissions: Option<usize>,
    pub time_limit_ms: Option<u64>,
    pub weight: f64,
    /// Sentences on all of that.
    pub description: Vec<String>,
    pub marking: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct HomeworkStatus {
    #[serde(flatten)]
    pub homework: HomeworkSummary,
    /// Those who have left are here only if they have begun.
    pub students: Vec<StudentWork>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StudentWork {
    /// Counted from 1.
    pub seat: usize,
    pub name: String,
    pub state: ActivityState,
    /// The maps or submissions that have been begun, and those that are over.
    pub begun: usize,
    pub finished: usize,
    pub progress: String,
    pub mark: Option<f64>,
    /// The mark is a part of the student's total.
    pub counts: bool,
    /// Present if the student has been given more time.
    pub own_due: Option<String>,
    pub retries: usize,
    pub is_marked_by_hand: bool,
    pub inhuman_timing: bool,
    pub notes: String,
}

impl HomeworkStatus {
    /// Like `12 done, 3 begun, 9 not begun`.
    pub fn tally(&self) -> String {
        let needed = if self.homework.submissions.is_some() {
            1
        } else {
            self.homework.maps
        };
        let group = |it: &StudentWork| match () {
            () if it.state == ActivityState::Excused => "excused",
            () if it.finished >= needed => "done",
            () if it.begun > 0 => "begun",
            () => "not begun",
        };
        let counts = ["done", "begun", "not begun", "excused"].map(|name| {
            (
                self.students.iter().filter(|it| group(it) == name).count(),
                name,
            )
        });
        let shown = counts
            .into_iter()
            .filter(|&(number, name)| number > 0 || name == "done");
        Vec::from_iter(shown.map(|(number, name)| format!("{number} {name}"))).join(", ")
    }

    pub fn sheet(&self) -> Sheet {
        let row = |it: &StudentWork| {
            [
                Cell::text(&it.name),
                Cell::count(Some(it.seat)),
                Cell::text(it.state.name()),
                Cell::count(Some(it.finished)),
                Cell::score(it.mark),
                Cell::text(&it.notes),
            ]
        };
        Sheet::new(
            &["name", "seat", "state", "finished", "mark", "notes"],
            self.students.iter().map(row),
        )
    }
}

impl State {
    pub(super) fn homework_status(&self, homework: &Homework, now: Moment) -> HomeworkStatus {
        let full_points = self.full_points(homework);
        let students = self
            .record
            .students
            .iter()
            .enumerate()
            .filter_map(|(number, student)| {
                let work = self.work(homework, number, full_points);
                (work.begun > 0 || !student.has_left())
                    .then(|| self.student_work(homework, &work, number, now.unix))
            });
        HomeworkStatus {
            homework: self.summary(homework, now.unix),
            students: students.collect(),
        }
    }

    fn summary(&self, homework: &Homework, now: i64) -> HomeworkSummary {
        let zone = self.record.zone();
        HomeworkSummary {
            name: homework.name.clone(),
            class: self.record.name.clone(),
            activity: homework
                .solver
                .map_or(ActivityKind::Homework, |_| ActivityKind::Solver),
            kind: homework.kind,
            state: match homework.late {
                _ if now < homework.opens => ActivityState::Upcoming,
                _ if now < homework.due => ActivityState::Open,
                Some(late) if late.until.is_none_or(|until| now < until) => ActivityState::Late,
                _ => ActivityState::Closed,
            },
            maps: homework.maps,
            extra_maps: homework.extra_maps,
            opens: zone.show(homework.opens),
            due: zone.show(homework.due),
            late_penalty: homework.late.map(|late| late.penalty),
            late_until: homework.late.and_then(|late| Some(zone.show(late.until?))),
            submissions: homework.solver.map(|it| it.submissions),
            time_limit_ms: homework.solver.map(|it| it.time_limit.as_millis() as u64),
            weight: homework.weight,
            description: homework.describe(&zone),
            marking: homework.marking_rules(),
        }
    }

    fn student_work(
        &self,
        homework: &Homework,
        work: &Work,
        number: usize,
        now: i64,
    ) -> StudentWork {
        let (student, exception) = (&self.record.students[number], homework.exception(number));
        let grade = work.grade(homework, &self.record, number, now);
        let own_due = exception
            .due
            .map(|_| self.record.zone().show(homework.due_for(number)));
        let late = work.maps.iter().filter(|it| it.penalty.is_some()).count();
        let inhuman_timing = work.maps.iter().any(|it| it.attempt.row.too_fast);
        let is_unsaved = work
            .maps
            .iter()
            .any(|it| it.attempt.mark.is_some_and(|mark| mark.run.is_none()));
        let joined_later = !student.has_left() && !student.was_enrolled(homework.due_for(number));
        let notes = [
            student.has_left().then(|| "has left".into()),
            joined_later.then(|| "joined after it was due".into()),
            own_due.as_ref().map(|due| format!("due {due}")),
            (exception.retries > 0)
                .then(|| format!("{} more", count(exception.retries, homework.try_noun()))),
            (late > 0).then(|| format!("{} late", count(late, "map"))),
            exception
                .mark
                .as_ref()
                .map(|mark| format!("set by {}: {}", mark.by, mark.reason)),
            inhuman_timing.then(|| "INHUMAN TIMING".into()),
            is_unsaved.then(|| "NOT SAVED yet".into()),
        ];
        StudentWork {
            seat: number + 1,
            name: student.name.clone(),
            state: ActivityState::of(homework, work, number, now),
            begun: work.begun,
            finished: work.finished,
            progress: work.progress(homework, number),
            mark: grade.score.map(rounded),
            counts: grade.counts,
            own_due,
            retries: exception.retries,
            is_marked_by_hand: exception.mark.is_some(),
            inhuman_timing,
            notes: Vec::from_iter(notes.into_iter().flatten()).join("; "),
        }
    }

    /// A person's finished maps, or the maps of a solver's best submission that lost points.
    fn rows_to_review(&self, homework: &Homework, student: usize) -> Vec<ReportRow> {
        let full_points = self.full_points(homework);
        let maps = self.work(homework, student, full_points).maps.into_iter();
        let rows = maps.filter_map(|map| {
            let mark = map.attempt.mark?;
            (homework.solver.is_none() || map.counts && mark.points < full_points).then(|| {
                ReportRow {
                    seat: student + 1,
                    round: map.number(),
                    name: self.record.students[student].name.clone(),
                    points: Some(mark.points),
                    run: mark.run.filter(|_| homework.kind.game == GameId::MAIN),
                    ..ReportRow::default()
                }
            })
        });
        rows.collect()
    }
}

impl Class {
    /// From memory. A result that is on its way is not counted yet.
    pub fn homework_now(&self, name: &str) -> Result<HomeworkStatus> {
        let (state, now) = self.lock_up_to_date();
        Ok(state.homework_status(
            &state.record.homework[state.record.homework_index(name)?],
            now,
        ))
    }

    /// With every result that was on its way.
    pub async fn homework_status(&self, name: &str) -> Result<HomeworkStatus> {
        self.wait_for_results().await;
        self.homework_now(name)
    }

    pub fn all_homework(&self) -> Vec<HomeworkStatus> {
        let (state, now) = self.lock_up_to_date();
        state
            .record
            .homework
            .iter()
            .map(|it| state.homework_status(it, now))
            .collect()
    }

    /// Reviews the maps of one student, or of all who have not left.
    pub async fn homework_report(
        &self,
        name: &str,
        who: Option<&str>,
    ) -> Result<(HomeworkSummary, ReasoningReport)> {
        self.wait_for_results().await;
        let (summary, rows) = {
            let (state, now) = self.lock_up_to_date();
            let homework = &state.record.homework[state.record.homework_index(name)?];
            let students = match who {
                Some(who) => vec![state.record.find_anybody(who)?],
                None => state.record.enrolled().map(|(number, _)| number).collect(),
            };
            let rows = students
                .into_iter()
                .flat_map(|student| state.rows_to_review(homework, student));
            (state.summary(homework, now.unix), rows.collect())
        };
        Ok((
            summary,
            ReasoningReport::of(&self.shared.store, rows, true).await?,
        ))
    }
}
