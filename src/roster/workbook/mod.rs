//! Reads a workbook into rows, each cell as a spreadsheet shows it.

mod archive;
mod number_format;
mod ods;
mod rows;
mod xls;
mod xlsx;

use anyhow::{Context, Result, bail, ensure};

use self::rows::Rows;
use super::{Hints, Line, MAX_BYTES, Table, headers};
use crate::screen::count;

const MAX_SHEETS: usize = 50;
const ZIP_MARK: &[u8] = b"PK\x03\x04";
/// Begins an `.xls` file, and an `.xlsx` file that has a password.
const COMPOUND_FILE_MARK: &[u8] = b"\xd0\xcf\x11\xe0";
const UNREADABLE: &str =
    "it cannot be read as a workbook; save it as .xlsx or CSV, with no password";

/// A workbook in one of the file formats.
trait Workbook {
    /// The names of the worksheets that are not hidden.
    fn sheets(&self) -> Vec<String>;

    fn read_sheet(&mut self, name: &str, rows: &mut Rows<'_>) -> Result<()>;
}

/// Whether a file is a workbook. A document that is neither that nor text is refused.
pub(super) fn is_workbook(bytes: &[u8]) -> Result<bool> {
    let start = bytes.trim_ascii_start();
    for (mark, form) in [
        ("%PDF", "a PDF"),
        ("{\\rtf", "rich text"),
        ("<", "a web page or XML"),
    ] {
        ensure!(
            !start.starts_with(mark.as_bytes()),
            "it is {form}; save the list as .xlsx, CSV or plain text"
        );
    }
    Ok(bytes.starts_with(ZIP_MARK) || bytes.starts_with(COMPOUND_FILE_MARK))
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>> {
    if bytes.starts_with(COMPOUND_FILE_MARK) {
        return Ok(Box::new(xls::Book::open(bytes).context(UNREADABLE)?));
    }
    let archive = archive::Archive::open(bytes)?;
    Ok(match archive.has(ods::CONTENT) {
        true => Box::new(ods::Book::open(archive).context(UNREADABLE)?),
        false => Box::new(xlsx::Book::open(bytes, archive).context(UNREADABLE)?),
    })
}

/// Returns the rows of the class's sheet.
pub(super) fn read(bytes: &[u8], hints: &Hints) -> Result<Table> {
    let mut workbook = open(bytes)?;
    let mut names = workbook.sheets();
    let fits = names.len() <= MAX_SHEETS;
    ensure!(fits, "it has more than {MAX_SHEETS} sheets");
    if let Some(wanted) = &hints.sheet {
        let all = format!("{names:?}");
        names.retain(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        ensure!(!names.is_empty(), "it has no sheet {wanted:?}, only {all}");
    }
    let (mut sheets, mut budget) = (Vec::new(), MAX_BYTES);
    for name in names {
        let mut rows = Rows::new(&mut budget);
        let read = workbook.read_sheet(&name, &mut rows);
        read.with_context(|| format!("in its sheet {name:?}"))?;
        sheets.extend((!rows.lines.is_empty()).then_some((name, rows.lines, rows.left_out)));
    }
    let has_header = |lines: &[Line]| headers::find(lines, &hints.name_columns).is_some();
    if sheets.iter().any(|(_, lines, _)| has_header(lines)) {
        sheets.retain(|(_, lines, _)| has_header(lines));
    }
    if sheets.len() > 1 {
        let names: Vec<_> = sheets.iter().map(|(name, ..)| name).collect();
        bail!("the class could be on any of its sheets {names:?}; choose one with --sheet");
    }
    let (name, lines, hidden) = sheets.pop().unwrap_or_default();
    let mut notes = vec![format!("It is a workbook, read from its sheet {name:?}.")];
    if hidden > 0 {
        let rows = count(hidden, "hidden row");
        notes.push(format!(
            "Left out {rows}. To have every row, clear the sheet's filter or unhide them, and save it again."
        ));
    }
    Ok(Table {
        lines,
        notes,
        has_semicolons: false,
    })
}
