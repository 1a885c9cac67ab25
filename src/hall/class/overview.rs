//! What a teacher can read of a class as a whole.

use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::grades::{Activity, Source, total};
use super::record::log_of;
use super::when::Zone;
use super::{ActivityKind, ActivityState, Class, Moment, State};
use crate::games::Lesson;
use crate::hall::tournament::{SeatSlip, Stage, rounded};
use crate::roster::{Cell, Export, Sheet, System};
use crate::store::{DISK_WAIT, LogEntry};

#[derive(Debug, Serialize, Deserialize)]
pub struct ClassListing {
    pub name: String,
    /// Those who have not left.
    pub students: usize,
    pub activities: usize,
    pub teachers: Vec<String>,
    pub zone: String,
    pub archived: bool,
    /// The system that the list came from.
    #[serde(skip)]
    pub source: Option<System>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ClassOverview {
    pub class: ClassListing,
    /// The oldest first.
    pub activities: Vec<ActivityLine>,
    pub students: Vec<Pupil>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ActivityLine {
    pub name: String,
    pub kind: ActivityKind,
    pub state: ActivityState,
    /// When it is due or where it stands, and how far the class has come.
    pub summary: String,
    pub weight: f64,
}

/// A student's line.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pupil {
    /// Counted from 1.
    pub seat: usize,
    pub name: String,
    pub id: String,
    pub email: String,
    pub has_left: bool,
    pub connected: bool,
    /// How many lessons of the course they have finished.
    pub lessons: usize,
    /// For each activity their mark, and whether it is a part of the total.
    pub marks: Vec<(Option<f64>, bool)>,
    pub total: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LoggedChange {
    pub when: String,
    pub by: String,
    /// The seat of the student whom it is about, counted from 1.
    pub seat: Option<usize>,
    pub text: String,
}

impl Pupil {
    /// Like `3 of 7`, or `finished`.
    pub fn course(&self) -> String {
        match self.lessons {
            Lesson::COUNT => "finished".into(),
            some => format!("{some} of {}", Lesson::COUNT),
        }
    }
}

impl ClassOverview {
    pub fn sheet(&self) -> Sheet {
        let row = |it: &Pupil| {
            let state = if it.has_left { "left" } else { "enrolled" };
            [
                Cell::text(&it.name),
                Cell::count(Some(it.seat)),
                Cell::text(&it.id),
                Cell::text(&it.email),
                Cell::text(state),
                Cell::text(it.course()),
                Cell::score(it.total),
            ]
        };
        Sheet::new(
            &["name", "seat", "id", "email", "state", "course", "total"],
            self.students.iter().map(row),
        )
    }
}

impl LoggedChange {
    /// A tournament's log, with times in the server's zone.
    pub fn of_tournament(log: Vec<(usize, LogEntry)>) -> Vec<Self> {
        let zone = Zone::stored(None);
        log.into_iter()
            .map(|(seat, entry)| Self::new(Some(seat), entry, &zone))
            .collect()
    }

    fn new(student: Option<usize>, entry: LogEntry, zone: &Zone) -> Self {
        Self {
            when: zone.show(entry.at),
            by: entry.by,
            seat: student.map(|it| it + 1),
            text: entry.text.replace('\n', " "),
        }
    }

    pub fn sheet(log: &[Self]) -> Sheet {
        Sheet::new(
            &["when", "by", "change"],
            log.iter()
                .map(|it| [&it.when, &it.by, &it.text].map(Cell::text)),
        )
    }
}

impl Class {
    pub fn listing(&self) -> ClassListing {
        let record = self.record();
        let teachers = record
            .teachers
            .iter()
            .filter_map(|&id| self.shared.teachers.get(id));
        ClassListing {
            name: self.name.clone(),
            students: record.enrolled().count(),
            activities: record.homework.len() + self.tournaments().len(),
            teachers: teachers.map(|teacher| teacher.name).collect(),
            zone: record.zone().name().into(),
            archived: record.archived,
            source: record.roster.system(),
        }
    }

    /// With the results that were on their way, unless the disk hangs.
    pub async fn overview(&self) -> ClassOverview {
        let _ = timeout(DISK_WAIT, self.wait_for_results()).await;
        self.overview_now()
    }

    /// From memory.
    pub fn overview_now(&self) -> ClassOverview {
        let class = self.listing();
        self.with_activities(|state, activities, now| {
            let students = state
                .record
                .students
                .iter()
                .zip(state.record.roster.details())
                .enumerate();
            let pupils = students.filter_map(|(number, (student, [id, email]))| {
                let grades = Vec::from_iter(
                    activities
                        .iter()
                        .map(|it| (it.weight, state.grade(it, number, now))),
                );
                let pupil = Pupil {
                    seat: number + 1,
                    name: student.name.clone(),
                    id: id.into(),
                    email: email.into(),
                    has_left: student.has_left(),
                    connected: !state.students[number].holders.is_empty(),
                    lessons: state.students[number].profile.lessons.finished(),
                    marks: grades
                        .iter()
                        .map(|(_, it)| (it.score.map(rounded), it.counts))
                        .collect(),
                    total: total(grades).map(rounded),
                };
                // A flood's cleared seats came with the tournament, and were never students.
                (!(student.admitted && student.not_enrolled == [(0, None)])).then_some(pupil)
            });
            let activities = activities
                .iter()
                .map(|it| state.activity_line(it, now))
                .collect();
            ClassOverview {
                class,
                activities,
                students: pupils.collect(),
            }
        })
    }

    pub fn slips(&self) -> Vec<SeatSlip> {
        let record = self.record();
        let ids = Vec::from_iter(record.roster.students_with_school_ids().map(|(_, id)| id));
        let slips = record.enrolled().map(|(number, student)| SeatSlip {
            seat: number + 1,
            name: student.name.clone(),
            code: student.code.clone(),
            id: ids[number].into(),
        });
        slips.collect()
    }

    /// The changes to the class and to its tournaments' seats, the oldest first.
    pub fn log(&self) -> Vec<LoggedChange> {
        let record = self.record();
        let (mut log, zone) = (record.log.clone(), record.zone());
        log.extend(self.tournaments().iter().flat_map(log_of));
        log.sort_by_key(|(_, entry)| entry.at);
        log.into_iter()
            .map(|(student, entry)| LoggedChange::new(student, entry, &zone))
            .collect()
    }

    /// A table about the class, with the CSV dialect of its list.
    pub fn export(&self, sheet: Sheet) -> Export {
        self.record().roster.export(sheet)
    }
}

impl State {
    fn activity_line(&self, activity: &Activity, now: Moment) -> ActivityLine {
        let (kind, state, summary) = match &activity.source {
            &Source::Homework(index, _) => {
                let status = self.homework_status(&self.record.homework[index], now);
                let homework = &status.homework;
                let summary = match homework.state {
                    ActivityState::Upcoming => format!("Opens {}", homework.opens),
                    _ => format!("Due {}. {}", homework.due, status.tally()),
                };
                (homework.activity, homework.state, summary)
            }
            Source::Tournament(_, listing, _) => {
                let state = match listing.headline.stage {
                    Stage::Waiting => ActivityState::Upcoming,
                    _ if listing.why_not_final().is_some() => ActivityState::Open,
                    _ => ActivityState::Closed,
                };
                let summary = listing
                    .why_not_final()
                    .unwrap_or_else(|| listing.headline.to_string());
                (ActivityKind::Tournament, state, summary)
            }
        };
        ActivityLine {
            name: activity.name.clone(),
            kind,
            state,
            summary,
            weight: activity.weight,
        }
    }
}
