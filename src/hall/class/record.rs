//! All that a teacher has decided about a class. Its JSON is a stored format.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::homework::Homework;
use super::when::Zone;
use crate::hall::teachers::Actor;
use crate::hall::tournament::{Tournament, find_seat, name_key, seat_label};
use crate::roster::{MAX_STUDENTS, Roster};
use crate::store::{HomeworkId, LogEntry, TeacherId};

/// The changes that a class remembers. One more takes the place of the oldest.
const MAX_LOG_ENTRIES: usize = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub name: String,
    /// The IANA name of the time zone, or `None` for the server's.
    pub zone: Option<String>,
    pub archived: bool,
    pub teachers: Vec<TeacherId>,
    /// Has a row for each of the students, in their order.
    pub roster: Roster,
    /// Nobody is ever taken out, as a student's place here is their seat.
    pub students: Vec<Student>,
    pub homework: Vec<Homework>,
    pub last_homework: HomeworkId,
    /// By the tournament's id. One that is missing has the weight 1.
    pub tournament_weights: BTreeMap<i64, f64>,
    /// Each with the student that it is about, if any.
    pub log: Vec<(Option<usize>, LogEntry)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Student {
    pub name: String,
    pub code: String,
    /// The student was added by hand and is on no list, so a list without them does not remove them.
    pub admitted: bool,
    /// The times before they joined and after they left, in milliseconds since 1970.
    pub not_enrolled: Vec<(i64, Option<i64>)>,
}

impl Student {
    pub fn has_left(&self) -> bool {
        self.not_enrolled
            .last()
            .is_some_and(|(_, until)| until.is_none())
    }

    pub fn was_enrolled(&self, at: i64) -> bool {
        let covers =
            |&(from, until): &(i64, Option<i64>)| from <= at && until.is_none_or(|it| at < it);
        !self.not_enrolled.iter().any(covers)
    }
}

impl Record {
    pub fn parse(json: &str) -> Result<Self> {
        let record: Self = serde_json::from_str(json)?;
        let is_whole = record.roster.students().count() == record.students.len();
        ensure!(is_whole, "its list and its students differ");
        Ok(record)
    }

    pub fn zone(&self) -> Zone {
        Zone::stored(self.zone.as_deref())
    }

    pub fn label(&self, student: usize) -> String {
        seat_label(&self.students[student].name, student + 1)
    }

    /// Finds a student by their seat's number, their whole name, or some words of it.
    pub fn find_student(&self, who: &str, has_left: bool) -> Result<usize> {
        let seats = self.students.iter().map(|it| (&*it.name, it.has_left()));
        find_seat(who, &Vec::from_iter(seats), has_left)
    }

    /// Like [`Self::find_student`], but one who has left will do if nobody else fits.
    pub fn find_anybody(&self, who: &str) -> Result<usize> {
        (self.find_student(who, false)).or_else(|error| self.find_student(who, true).or(Err(error)))
    }

    /// The students who have not left, each with their seat's index.
    pub fn enrolled(&self) -> impl Iterator<Item = (usize, &Student)> {
        self.students
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.has_left())
    }

    /// Adds a student who joins now. The caller gives the list their row.
    pub fn add_student(
        &mut self,
        name: String,
        code: String,
        admitted: bool,
        now: i64,
    ) -> Result<usize> {
        let has_room = self.students.len() < MAX_STUDENTS;
        ensure!(
            has_room,
            "a class has at most {MAX_STUDENTS} students, with those who have left"
        );
        let not_enrolled = vec![(0, Some(now))];
        self.students.push(Student {
            name,
            code,
            admitted,
            not_enrolled,
        });
        Ok(self.students.len() - 1)
    }

    pub fn homework(&self, id: HomeworkId) -> Option<&Homework> {
        self.homework.iter().find(|it| it.id == id)
    }

    pub fn homework_index(&self, name: &str) -> Result<usize> {
        let found = self
            .homework
            .iter()
            .position(|it| name_key(&it.name) == name_key(name));
        found.with_context(|| format!("the class {} has no homework {name:?}", self.name))
    }

    pub fn log(&mut self, student: Option<usize>, by: &Actor, text: &str) {
        self.log.push((student, by.log_entry(text.into())));
        self.log
            .drain(..self.log.len().saturating_sub(MAX_LOG_ENTRIES));
    }
}

/// The changes to a tournament's seats, as its class's log shows them.
pub(super) fn log_of(tournament: &Arc<Tournament>) -> Vec<(Option<usize>, LogEntry)> {
    let named = |(seat, entry): (usize, LogEntry)| {
        let text = format!("In {}: {}", tournament.name(), entry.text);
        (Some(seat), LogEntry { text, ..entry })
    };
    tournament.log().into_iter().map(named).collect()
}
