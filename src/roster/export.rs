//! Tables for a spreadsheet, in which text never turns into a formula.

use std::borrow::Cow;
use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde::{Deserialize, Serialize};

use super::{Roster, RowRole};

/// The most that a cell of Excel holds.
const MAX_CELL_CHARS: usize = 32_767;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    /// A number, written with two decimals.
    Score(f64),
}

/// Rows of cells. The first is the header.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sheet(pub Vec<Vec<Cell>>);

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// A spreadsheet runs what starts like a formula, unless an apostrophe comes
    /// first. A number or a lone dash is harmless, and stays as it is.
    fn for_csv(&self) -> Cow<'_, str> {
        let text = match self {
            Self::Score(score) => return format!("{score:.2}").into(),
            Self::Text(text) => text,
        };
        let signs = [
            '=', '+', '-', '@', '\u{ff1d}', '\u{ff0b}', '\u{ff0d}', '\u{ff20}',
        ];
        let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
        let start = text.trim();
        let harmless = start.strip_prefix(['+', '-']).is_some_and(is_number);
        match start.starts_with(signs) && !harmless {
            true => format!("'{text}").into(),
            false => text.into(),
        }
    }
}

impl Sheet {
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.0 {
            writer.write_record(row.iter().map(|cell| cell.for_csv().into_owned()))?;
        }
        writer.flush()?;
        // Written here, as the csv crate's own errors would hide a closed pipe.
        { out }.write_all(writer.get_ref())
    }

    pub fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        let text = Format::new().set_num_format("@");
        let header = text.clone().set_bold();
        let score = Format::new().set_num_format("0.00");
        for (row, cells) in (0..).zip(&self.0) {
            let text = if row == 0 { &header } else { &text };
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    Cell::Text(cell) if cell.is_empty() => continue,
                    Cell::Text(cell) => {
                        let cell: String = cell.chars().take(MAX_CELL_CHARS).collect();
                        sheet.write_string_with_format(row, column, cell, text)?
                    }
                    Cell::Score(cell) => {
                        // Rounds the value itself, so that it equals the one in the CSV export.
                        let rounded = format!("{cell:.2}").parse().unwrap_or(*cell);
                        sheet.write_number_with_format(row, column, rounded, &score)?
                    }
                };
            }
        }
        sheet.set_freeze_panes(1, 0)?.autofit();
        workbook.save_to_buffer()
    }
}

impl Roster {
    /// The roster with a last column for the marks. Those come in the order of
    /// its students, and any further ones get rows of their own.
    pub fn gradebook<'a>(
        &self,
        title: &str,
        out_of: f64,
        marks: impl IntoIterator<Item = (Option<&'a str>, Option<f64>)>,
    ) -> Sheet {
        let score = |mark: Option<f64>| mark.map_or(Cell::text(""), Cell::Score);
        let line =
            |cells: &[String], last: Cell| cells.iter().map(Cell::text).chain([last]).collect();
        let mut rows = vec![line(&self.header, Cell::text(title))];
        let mut marks = marks.into_iter();
        for row in &self.rows {
            let mark = match row.role {
                RowRole::Student(_) => marks.next().and_then(|(_, mark)| mark),
                RowRole::Maximum => Some(out_of),
                RowRole::Other => None,
            };
            rows.push(line(&row.cells, score(mark)));
        }
        for (name, mark) in marks {
            rows.extend(name.map(|name| line(&self.row_for(name), score(mark))));
        }
        Sheet(rows)
    }

    fn row_for(&self, name: &str) -> Vec<String> {
        let mut cells = vec![String::new(); self.header.len()];
        let mut parts: Vec<_> = name.rsplitn(self.names.len(), ' ').collect();
        parts.reverse();
        for (&column, part) in self.names.iter().zip(parts) {
            cells[column] = part.into();
        }
        cells
    }
}
