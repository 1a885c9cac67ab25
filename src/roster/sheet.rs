//! Tables for a spreadsheet, in which text never turns into a formula.

use std::borrow::Cow;
use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use serde::{Deserialize, Serialize};

/// The most that a cell of Excel holds.
const MAX_CELL_CHARS: usize = 32_767;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Text(String),
    /// A number, written with two decimals.
    Score(f64),
    Count(i64),
}

/// How a CSV file is written. The default is plain: commas, a decimal point and no byte-order mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialect {
    pub semicolons: bool,
    pub decimal_comma: bool,
    /// Without it, Excel does not take a file for UTF-8.
    pub bom: bool,
}

/// Rows of cells. The first is the header.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sheet(pub Vec<Vec<Cell>>);

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn score(score: Option<f64>) -> Self {
        score.map_or(Self::text(""), Self::Score)
    }

    pub fn count(count: Option<impl TryInto<i64>>) -> Self {
        (count.and_then(|count| count.try_into().ok())).map_or(Self::text(""), Self::Count)
    }

    /// The cell as a table on a page or in a terminal shows it.
    pub fn shown(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Score(score) => format!("{score:.2}").into(),
            Self::Count(count) => count.to_string().into(),
        }
    }

    fn for_csv(&self, dialect: Dialect) -> String {
        match self {
            Self::Score(_) if dialect.decimal_comma => self.shown().replace('.', ","),
            Self::Text(text) if is_formula(text) => format!("'{text}"),
            _ => self.shown().into(),
        }
    }
}

/// Whether a spreadsheet would run a text, unless an apostrophe came first. A number or a lone
/// dash is harmless.
pub(super) fn is_formula(text: &str) -> bool {
    let signs = [
        '=', '+', '-', '@', '\u{ff1d}', '\u{ff0b}', '\u{ff0d}', '\u{ff20}',
    ];
    let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    let start = text.trim();
    start.starts_with(signs) && !start.strip_prefix(['+', '-']).is_some_and(is_number)
}

impl Sheet {
    pub fn new<R: Into<Vec<Cell>>>(header: &[&str], rows: impl IntoIterator<Item = R>) -> Self {
        let header = header.iter().map(Cell::text).collect();
        Self(
            std::iter::once(header)
                .chain(rows.into_iter().map(R::into))
                .collect(),
        )
    }

    pub fn write_csv(&self, dialect: Dialect, out: impl Write) -> io::Result<()> {
        let start = if dialect.bom { "\u{feff}" } else { "" };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(if dialect.semicolons { b';' } else { b',' })
            .from_writer(Vec::from(start));
        for row in &self.0 {
            writer.write_record(row.iter().map(|cell| cell.for_csv(dialect)))?;
        }
        writer.flush()?;
        // Written here, as the csv crate's own errors would hide a closed pipe.
        { out }.write_all(writer.get_ref())
    }

    pub fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        to_workbook([("Sheet1", self)])
    }

    fn fill(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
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
                    Cell::Score(exact) => {
                        // Rounds the value itself, so that it equals the one in the CSV export.
                        let rounded = cell.shown().parse().unwrap_or(*exact);
                        sheet.write_number_with_format(row, column, rounded, &score)?
                    }
                    Cell::Count(count) => sheet.write_number(row, column, *count as f64)?,
                };
            }
        }
        sheet.set_freeze_panes(1, 0)?.autofit();
        Ok(())
    }
}

/// An `.xlsx` file of named sheets.
pub fn to_workbook<'a>(
    sheets: impl IntoIterator<Item = (&'a str, &'a Sheet)>,
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for (name, sheet) in sheets {
        sheet.fill(workbook.add_worksheet().set_name(name)?)?;
    }
    workbook.save_to_buffer()
}
