//! Class lists: reading one as a school has it, and writing it back with marks.

mod compare;
mod edit;
mod gradebook;
mod headers;
mod hints;
mod layout;
mod name;
mod name_columns;
mod name_parts;
mod pasted;
mod search;
mod sheet;
#[cfg(test)]
mod tests;
mod text;
mod upload;
mod workbook;
mod worker;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use compare::Answer;
pub use gradebook::{Export, GradebookOptions, MarkRow, Marks, is_full_marks};
pub use hints::{FirstRow, Hints, NameOrder};
pub use name::StudentName;
pub use sheet::{Cell, Dialect, Sheet, to_workbook};
pub use upload::System;
pub use worker::Worker;

use self::headers::{Meaning, is_called, meaning};

pub const MAX_STUDENTS: usize = 2_000;
/// The limit on a file, and on the text in all its cells.
pub const MAX_BYTES: usize = 4 << 20;
const MAX_ROWS: usize = 2 * MAX_STUDENTS;
const MAX_COLUMNS: usize = 500;

/// A class list from its header down, without its empty rows. Its JSON is a
/// stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    header: Vec<String>,
    /// The columns that make a name, in the order in which it is shown.
    names: Vec<usize>,
    /// The column that best tells two students of one name apart.
    id: Option<usize>,
    rows: Vec<Row>,
    /// The file had semicolons between its columns.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    semicolons: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Row {
    role: RowRole,
    cells: Vec<String>,
    /// The name that the school's list gave, if the teacher has chosen the student's name or its order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    listed: Option<StudentName>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RowRole {
    Student(StudentName),
    /// Holds each assignment's highest mark.
    Maximum,
    Other,
}

/// A roster, with what a teacher should know of how it was read.
#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    pub roster: Roster,
    pub notes: Vec<String>,
}

/// A file's rows, with notes on its format.
struct Table {
    lines: Vec<Line>,
    notes: Vec<String>,
    has_semicolons: bool,
}

/// A row of the file that is not empty.
#[derive(Clone, Debug)]
struct Line {
    /// As a spreadsheet or an editor counts, from 1.
    number: usize,
    cells: Vec<String>,
}

/// Reads a roster. The format is told by content, as a file's extension is often wrong. Nothing
/// bounds the memory and the time that this takes, so a user's file is read through a [`Worker`].
pub fn read(bytes: &[u8], hints: &Hints) -> Result<Import> {
    ensure!(bytes.len() <= MAX_BYTES, "it is larger than 4 MiB");
    let table = match workbook::is_workbook(bytes)? {
        true => workbook::read(bytes, hints)?,
        false => text::read(bytes, hints)?,
    };
    layout::interpret(table, hints)
}

impl Roster {
    /// The roster of a class that has none.
    pub fn blank() -> Self {
        Self {
            header: vec!["Name".into()],
            names: vec![0],
            id: None,
            rows: Vec::new(),
            semicolons: false,
        }
    }

    /// For each student, the seat of an earlier one with the same name.
    pub fn namesakes(&self) -> impl Iterator<Item = Option<usize>> {
        let mut first: HashMap<String, usize> = HashMap::new();
        (1..).zip(self.students()).map(move |(seat, (name, _))| {
            let first = *first.entry(StudentName::key(name.as_str())).or_insert(seat);
            (first < seat).then_some(first)
        })
    }

    /// Each student with their ID, which may be empty.
    pub fn students(&self) -> impl Iterator<Item = (&StudentName, &str)> {
        let students = self.student_rows();
        students.map(|(name, cells)| (name, self.id_in(cells)))
    }

    fn rows_of_students(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.is_student())
    }

    fn rows_of_students_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.rows.iter_mut().filter(|row| row.is_student())
    }

    fn student_rows(&self) -> impl Iterator<Item = (&StudentName, &[String])> {
        self.rows.iter().filter_map(|row| match &row.role {
            RowRole::Student(name) => Some((name, &row.cells[..])),
            _ => None,
        })
    }

    /// A student who was added by hand may have another kind of ID than the list's usual one.
    fn id_in<'a>(&self, cells: &'a [String]) -> &'a str {
        let usual = self.id.and_then(|column| cells.get(column));
        let others = std::iter::once_with(|| self.columns(Meaning::Id)).flatten();
        let mut ids = usual.into_iter().chain(others.map(|column| &cells[column]));
        ids.find(|id| !id.is_empty()).map_or("", String::as_str)
    }

    /// The columns whose headers have a meaning, apart from those that hold the names.
    fn columns(&self, wanted: Meaning) -> Vec<usize> {
        let is_wanted = |column: &usize| {
            !self.names.contains(column) && meaning(&self.header[*column]) == Some(wanted)
        };
        (0..self.header.len()).filter(is_wanted).collect()
    }

    /// The first column with this header, whatever its case and punctuation.
    fn column(&self, title: &str) -> Option<usize> {
        self.header.iter().position(|it| is_called(it, title))
    }
}

impl Row {
    fn new(role: RowRole, cells: Vec<String>) -> Self {
        let listed = None;
        Self {
            role,
            cells,
            listed,
        }
    }

    fn is_student(&self) -> bool {
        matches!(self.role, RowRole::Student(_))
    }

    /// The words of a student's name as the school's list gave it.
    fn listed_words(&self) -> Option<Vec<String>> {
        let RowRole::Student(name) = &self.role else {
            return None;
        };
        Some(StudentName::words(
            self.listed.as_ref().unwrap_or(name).as_str(),
        ))
    }

    fn choose_name(&mut self, name: StudentName) {
        if let RowRole::Student(old) = &mut self.role {
            self.listed.get_or_insert(std::mem::replace(old, name));
        }
    }
}

impl Line {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(|cell| cell.trim()).enumerate();
        cells.filter(|(_, cell)| !cell.is_empty())
    }

    /// The row's start, for a message.
    fn excerpt(&self) -> String {
        let cells: Vec<_> = self.filled().take(3).map(|(_, cell)| cell).collect();
        let text: String = cells.join(", ").chars().take(50).collect();
        format!("row {} ({})", self.number, quote(&text))
    }
}

/// A cell's text for a message. Only what could steer a terminal is escaped.
fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.escape_debug().to_string().replace("\\'", "'")
    )
}

/// Refuses a cell past the limits. `lines` counts the rows before it, and `column` is from 0.
fn check_limits(lines: usize, number: usize, column: usize) -> Result<()> {
    ensure!(lines < MAX_ROWS, "it has more than {MAX_ROWS} rows");
    let fits = column < MAX_COLUMNS;
    ensure!(fits, "row {number} has more than {MAX_COLUMNS} columns");
    Ok(())
}

/// Removes control characters, as a gradebook may be printed on a terminal.
fn clean(cell: &str) -> String {
    let cell = cell.replace("\r\n", "\n").replace('\u{feff}', "");
    cell.replace(|c: char| c.is_control() && c != '\n', " ")
}
