//! A list with marks.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Cell, Dialect, Roster, RowRole, Sheet, System};

/// Columns of marks for a list.
pub struct Marks {
    pub titles: Vec<String>,
    pub out_of: f64,
    /// One for each of the list's students.
    pub rows: Vec<MarkRow>,
}

#[derive(Clone)]
pub struct MarkRow {
    /// One for each title.
    pub marks: Vec<Option<f64>>,
    /// A school's system no longer has this student in the course.
    pub has_left: bool,
    /// No gradebook has a row for the student, as their seat was made by mistake.
    pub is_omitted: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GradebookOptions {
    pub out_of: Option<f64>,
    /// The system to write an upload for.
    pub system: Option<System>,
    /// The name of the one column of marks, which may be one that the system has already.
    pub column: Option<String>,
}

/// A table on its way to a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Export {
    pub sheet: Sheet,
    /// The CSV that the teacher's Excel most likely reads.
    pub excel: Dialect,
    /// The system that the list came from.
    pub source: Option<System>,
    /// What the teacher should know before using the file.
    pub notes: Vec<String>,
}

/// Whether a number can be the full marks of a gradebook.
pub fn is_full_marks(number: f64) -> bool {
    number > 0.0 && number <= 1e6
}

impl GradebookOptions {
    /// The full marks that were asked for, or else `usual`, or in an upload 100.
    pub fn full_marks(&self, usual: f64) -> Result<f64> {
        ensure!(
            self.out_of.is_none_or(is_full_marks),
            "full marks are a number above 0 and up to a million, like 20, 12.5 or 1000"
        );
        Ok(self.out_of.unwrap_or(self.system.map_or(usual, |_| 100.0)))
    }
}

impl Roster {
    /// Any table about this list's students.
    pub fn export(&self, sheet: Sheet) -> Export {
        let has_decimals = |mark: char| {
            let is_digits =
                |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
            let cells = self.rows.iter().flat_map(|row| &row.cells);
            let mut parts = cells.filter_map(|cell| cell.split_once(mark));
            parts.any(|(whole, rest)| is_digits(whole) && is_digits(rest) && rest.len() != 3)
        };
        let decimal_comma = has_decimals(',') || self.semicolons && !has_decimals('.');
        Export {
            sheet,
            excel: Dialect {
                semicolons: self.semicolons || decimal_comma,
                decimal_comma,
                bom: true,
            },
            source: self.system(),
            notes: Vec::new(),
        }
    }

    /// The whole list with the marks as its last columns, or only what a system imports.
    pub fn gradebook(&self, mut marks: Marks, options: &GradebookOptions) -> Result<Export> {
        if let Some(column) = &options.column {
            let why =
                "only a single column of marks can be named; choose the total or one activity";
            ensure!(marks.titles.len() == 1, why);
            marks.titles = vec![super::clean(column).trim().into()];
        }
        if let Some(system) = options.system {
            return self.upload(system, &marks, options.column.is_some());
        }
        let (mut students, width) = (marks.rows.iter(), marks.titles.len());
        let header = self.header.iter().chain(&marks.titles).map(Cell::text);
        let mut rows = vec![header.collect()];
        for row in &self.rows {
            let student = row.is_student().then(|| students.next());
            let scores = match (student.flatten(), &row.role) {
                (Some(student), _) if student.is_omitted => continue,
                (Some(student), _) => student.marks.clone(),
                (None, RowRole::Maximum) => vec![Some(marks.out_of); width],
                (None, _) => vec![None; width],
            };
            let cells = row.cells.iter().map(Cell::text);
            rows.push(cells.chain(scores.into_iter().map(Cell::score)).collect());
        }
        Ok(self.export(Sheet(rows)))
    }
}
