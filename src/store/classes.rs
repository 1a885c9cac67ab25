//! Classes, in and out of the database. `migrations/09-classes.sql` explains the fields.

use rusqlite::{OptionalExtension, Result, Row, params};

use super::{
    AttemptKey, Batch, Database, Mark, Profile, RunId, StoredAttempt, TournamentId, UnfinishedId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassId(pub i64);

/// Numbers a class's homework from 1. A number is never used twice.
pub type HomeworkId = u32;

#[derive(Clone, Copy, Debug)]
pub struct ClassAttemptRow {
    pub homework: HomeworkId,
    /// Its round is the map, and its make-up the pass.
    pub key: AttemptKey,
    pub practice: bool,
    pub par: Option<u32>,
    pub played_at: i64,
    pub too_fast: bool,
}

pub struct StoredClass {
    pub id: ClassId,
    pub record: String,
    /// Each with its student.
    pub profiles: Vec<(usize, Profile)>,
    /// A student's attempts at a homework are in the order in which they were begun.
    pub attempts: Vec<StoredAttempt<ClassAttemptRow>>,
}

impl Database {
    pub fn classes(&self) -> Result<Vec<StoredClass>> {
        self.rows("SELECT id, record FROM classes ORDER BY id", [], |row| {
            let id = ClassId(row.get(0)?);
            let query = "SELECT student, lessons, preferences FROM class_lessons WHERE class = ?";
            let profiles: Result<_> = self.rows(query, [id.0], |row| {
                Ok((index(row, 0)?, Profile::from_row(row, 1)?))
            });
            Ok(StoredClass {
                id,
                record: row.get(1)?,
                profiles: profiles?,
                attempts: self.class_attempts(id)?,
            })
        })
    }

    fn class_attempts(&self, id: ClassId) -> Result<Vec<StoredAttempt<ClassAttemptRow>>> {
        let columns = "student, map, pass, homework, practice, par, played_at, hasty";
        let rest = "WHERE class = ? ORDER BY student, homework, pass, map";
        self.stored_attempts(columns, "class_attempts", rest, id.0, |row, first| {
            Ok(ClassAttemptRow {
                key: AttemptKey {
                    seat: index(row, first)?,
                    round: index(row, first + 1)?,
                    make_up: index(row, first + 2)?,
                },
                homework: row.get(first + 3)?,
                practice: row.get(first + 4)?,
                par: row.get(first + 5)?,
                played_at: row.get(first + 6)?,
                too_fast: row.get(first + 7)?,
            })
        })
    }

    /// The name of the student whose homework, practice or race a run is.
    pub(super) fn class_student_of(&self, run: RunId) -> Result<Option<String>> {
        for table in ["class_attempts", "racers"] {
            // A database that is only read is not migrated.
            if !self.0.table_exists(None, table)? {
                continue;
            }
            let mut statement = self.0.prepare_cached(&format!(
                "SELECT ifnull(CASE WHEN json_valid(record)
                               THEN record ->> format('$.students[%d].name', student) END, '')
                 FROM {table} LEFT JOIN classes ON classes.id = class
                 WHERE run = ? AND class NOT NULL"
            ))?;
            if let Some(name) = statement.query_row([run.0], |row| row.get(0)).optional()? {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}

fn index(row: &Row<'_>, column: usize) -> Result<usize> {
    Ok(row.get::<_, u32>(column)? as usize)
}

impl Batch<'_> {
    /// With a tournament, the class takes over its seats.
    pub fn insert_class(&self, record: &str, tournament: Option<TournamentId>) -> Result<ClassId> {
        let mut insert = self.0.prepare("INSERT INTO classes (record) VALUES (?)")?;
        let id = insert.insert([record])?;
        let update = "UPDATE tournaments SET class = ? WHERE id = ?";
        self.execute(update, params![id, tournament.map(|it| it.0)])?;
        Ok(ClassId(id))
    }

    pub fn save_class(&self, id: ClassId, record: &str) -> Result<()> {
        let update = "UPDATE classes SET record = ? WHERE id = ?";
        self.execute(update, params![record, id.0])
    }

    pub fn save_class_profile(&self, id: ClassId, student: usize, profile: Profile) -> Result<()> {
        let values = params![
            id.0,
            student as i64,
            profile.lessons.0,
            profile.preferences()
        ];
        self.execute("REPLACE INTO class_lessons VALUES (?, ?, ?, ?)", values)
    }

    /// Points an attempt to its run: the finished one if any, or else the unfinished.
    pub fn save_class_attempt(
        &self,
        id: ClassId,
        row: &ClassAttemptRow,
        unfinished: UnfinishedId,
        mark: Option<Mark>,
    ) -> Result<()> {
        let [student, map, pass] = row.key.columns();
        let (unfinished, run, steps) = Mark::columns(mark, unfinished);
        let replace = "REPLACE INTO class_attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            id.0,
            student,
            row.homework,
            pass,
            map,
            row.practice,
            row.par,
            row.played_at,
            row.too_fast,
            unfinished,
            run,
            steps
        ];
        self.execute(replace, values)
    }

    /// Deletes one pass of a student's practice, with its runs.
    pub fn delete_class_practice(
        &self,
        id: ClassId,
        student: usize,
        homework: HomeworkId,
        pass: usize,
    ) -> Result<()> {
        self.delete_attempts("class_attempts", &format!(
            "class = {} AND student = {student} AND homework = {homework} AND practice AND pass = {pass}",
            id.0
        ))
    }

    pub fn delete_homework_runs(&self, id: ClassId, homework: HomeworkId) -> Result<()> {
        self.delete_attempts(
            "class_attempts",
            &format!("class = {} AND homework = {homework}", id.0),
        )
    }
}
