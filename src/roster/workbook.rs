//! Reads an Excel workbook into rows, each cell as Excel shows it.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{Hints, Line, MAX_BYTES, check_limits, clean, headers};

const MAX_UNPACKED_BYTES: u64 = 64 << 20;
/// Excel allows a number format 255 characters.
const MAX_STYLE_TAG_BYTES: usize = 4 << 10;
const MAX_SHEETS: usize = 50;
const UNREADABLE: &str = "it cannot be read as an Excel workbook; save it as .xlsx or CSV";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Whether a file is a workbook. A document that is neither that nor text is refused.
pub(super) fn is_workbook(bytes: &[u8]) -> Result<bool> {
    ensure!(
        !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        "it is an old .xls file, or has a password; save it as plain .xlsx or CSV"
    );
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
    Ok(bytes.starts_with(b"PK\x03\x04"))
}

/// Returns the rows of the class's sheet, and a note on the file's format.
pub(super) fn read(bytes: &[u8], hints: Hints<'_>) -> Result<(Vec<Line>, String)> {
    check_unpacked_size(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).context(UNREADABLE)?;
    let sheets = workbook.sheets_metadata().iter();
    let mut names: Vec<String> = sheets
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    let fits = names.len() <= MAX_SHEETS;
    ensure!(fits, "it has more than {MAX_SHEETS} sheets");
    if let Some(wanted) = hints.sheet {
        let all = format!("{names:?}");
        names.retain(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        ensure!(!names.is_empty(), "it has no sheet {wanted:?}, only {all}");
    }
    let (mut sheets, mut budget) = (Vec::new(), MAX_BYTES);
    for name in names {
        let lines = read_sheet(&mut workbook, &name, &mut budget);
        let lines = lines.with_context(|| format!("in its sheet {name:?}"))?;
        sheets.extend((!lines.is_empty()).then_some((name, lines)));
    }
    let has_header = |lines: &[Line]| headers::find(lines, hints.name_columns).is_some();
    if sheets.iter().any(|(_, lines)| has_header(lines)) {
        sheets.retain(|(_, lines)| has_header(lines));
    }
    if sheets.len() > 1 {
        let names: Vec<_> = sheets.iter().map(|(name, _)| name).collect();
        bail!("the class could be on any of its sheets {names:?}; choose one with --sheet");
    }
    let (name, lines) = sheets.pop().unwrap_or_default();
    let note = format!("It is a workbook, read from its sheet {name:?}.");
    Ok((lines, note))
}

/// Unpacks every part, as the sizes that an archive states can be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context(UNREADABLE)?;
    let mut budget = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).context(UNREADABLE)?;
        let is_styles = part.name_raw().ends_with(b"styles.xml");
        let mut part = part.take(budget + 1);
        if is_styles {
            check_styles(&mut part)?;
        }
        io::copy(&mut part, &mut io::sink()).context(UNREADABLE)?;
        budget = (part.limit().checked_sub(1)).context("it unpacks to more than 64 MiB")?;
    }
    Ok(())
}

/// The library copies a number format or a font's name into every style that uses it. The
/// worker's limits would stop that too, but later and without naming the cause.
fn check_styles(part: impl Read) -> Result<()> {
    for tag in BufReader::new(part).split(b'<') {
        ensure!(
            tag.context(UNREADABLE)?.len() <= MAX_STYLE_TAG_BYTES,
            "it has a cell format of more than 4 KiB; clear its formats, or save it as CSV"
        );
    }
    Ok(())
}

/// Reads cell by cell, as one distant cell would make a whole sheet's range huge.
fn read_sheet(workbook: &mut Workbook<'_>, name: &str, budget: &mut usize) -> Result<Vec<Line>> {
    let mut reader = workbook.worksheet_cells_reader(name).context(UNREADABLE)?;
    let mut lines: Vec<Line> = Vec::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().context(UNREADABLE)? {
        let style = reader.styles().get(style);
        let format = style.and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let text = shown(cell.get_value(), format);
        if text.trim().is_empty() {
            // One long blank string can be shared by every cell.
            spend(budget, text.len())?;
            continue;
        }
        let (row, column) = cell.get_position();
        let (number, column) = (row as usize + 1, column as usize);
        if lines.last().is_none_or(|line| line.number != number) {
            let cells = Vec::new();
            lines.push(Line { number, cells });
        }
        let last = lines.len() - 1;
        check_limits(last, number, column)?;
        let cells = &mut lines[last].cells;
        let gap = column.saturating_sub(cells.len());
        spend(budget, text.len() + gap + 1)?;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    Ok(lines)
}

fn spend(budget: &mut usize, bytes: usize) -> Result<()> {
    *budget = (budget.checked_sub(bytes)).context("it has more than 4 MiB of text")?;
    Ok(())
}

fn shown(value: &DataRef<'_>, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => clean(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            clean(text)
        }
        DataRef::Int(whole) => number(*whole as f64, format),
        DataRef::Float(real) => number(*real, format),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
    }
}

/// An ID is often a number whose leading zeros are only in its format, like
/// `00000` or `"S"000-000`. Other formats change no value, and are left out.
pub(super) fn number(value: f64, format: &str) -> String {
    let is_literal = |c: char| c.is_alphabetic() && format.contains(['"', '\\']);
    let pattern = format.replace(['"', '\\'], "");
    let is_id = pattern.chars().all(|c| "0- ".contains(c) || is_literal(c));
    let places = pattern.matches('0').count();
    if !is_id || places == 0 || value.fract() != 0.0 || value < 0.0 {
        return value.to_string();
    }
    let digits = format!("{value:0places$}");
    let (lead, rest) = digits.split_at(digits.len() + 1 - places);
    let mut pieces = [lead].into_iter().chain(rest.split_inclusive(|_| true));
    let fill = |c: char| match c {
        '0' => pieces.next().unwrap_or_default().to_owned(),
        _ => c.into(),
    };
    pattern.chars().map(fill).collect()
}
