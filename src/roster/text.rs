//! Reads a text file into rows, finding its encoding and its separator.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::{Hints, Line, Table, check_limits, clean, headers, quote};
use crate::text::{decode, encoding_named};

const SEPARATORS: [(u8, &str); 4] = [
    (b',', "commas"),
    (b';', "semicolons"),
    (b'\t', "tabs"),
    (b'|', "bars"),
];
/// A separator that no text contains, so that each line stays one cell.
const NO_SEPARATOR: u8 = 0;
/// Is appended as a last row. If it ends up inside a cell, a quote was never closed.
const SENTINEL: &str = "\u{1}";

pub(super) fn read(bytes: &[u8], hints: &Hints) -> Result<Table> {
    let has_sheet = hints.sheet.is_some();
    ensure!(!has_sheet, "it is no workbook, so it has no sheets");
    let chosen = hints
        .encoding
        .as_deref()
        .map(|label| encoding_named(label).with_context(|| format!("{label:?} is no encoding")));
    let chosen = chosen.transpose()?;
    let (text, encoding) = decode(bytes, chosen);
    let is_junk = |c: char| {
        c == char::REPLACEMENT_CHARACTER
            || matches!(c, '\0'..='\u{8}' | '\u{80}'..='\u{84}' | '\u{86}'..='\u{9f}')
    };
    if let Some(row) = text.lines().position(|line| line.contains(is_junk)) {
        let (row, encoding) = (row + 1, encoding.name());
        bail!("row {row} is not readable as {encoding} text; save the file as CSV UTF-8 or .xlsx");
    }
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Blanks Excel's `sep=` line. Removing it would shift the rows' numbers.
    let first = text.lines().next().unwrap_or_default();
    if first.len() < 10 && first.trim_start_matches('"').starts_with("sep=") {
        text.replace_range(..first.len(), "");
    }
    // DOS ends a text with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    let (separator, form) = match separator(text, hints) {
        Some((separator, name)) => (separator, format!("with {name} between the columns")),
        None => (NO_SEPARATOR, "with no columns".into()),
    };
    let (lines, fault) = split(text, separator);
    fault?;
    let mut notes = vec![format!("It is {} text, {form}.", encoding.name())];
    // Only UTF-8 and UTF-16 can be told for certain, and they are written as UTF-8.
    if chosen.is_none() && encoding.output_encoding() != UTF_8 {
        notes.push(warn_of_guess(bytes, encoding)?);
    }
    Ok(Table {
        lines,
        notes,
        has_semicolons: separator == b';',
    })
}

/// Quotes a row that depends on the guessed encoding, as a list with few accents can be taken
/// for another language's.
fn warn_of_guess(bytes: &[u8], guess: &'static Encoding) -> Result<String> {
    let mut accented = bytes
        .split(|byte| b"\r\n".contains(byte))
        .filter(|row| !row.is_ascii());
    let is_mixed =
        guess.is_single_byte() && accented.clone().any(|row| str::from_utf8(row).is_ok());
    ensure!(
        !is_mixed,
        "some of its rows are UTF-8 and others are not; save the file again as CSV UTF-8 or .xlsx"
    );
    let row = accented.next_back().unwrap_or_default();
    let read = |encoding: &'static Encoding| {
        quote(&String::from_iter(encoding.decode(row).0.chars().take(50)))
    };
    let western = match read(WINDOWS_1252) {
        other if other == read(guess) || !guess.is_single_byte() => String::new(),
        other => format!(", where windows-1252 has {other}"),
    };
    Ok(format!(
        "The encoding is a guess, which gives {}{western}. If letters are wrong, choose another with --encoding.",
        read(guess)
    ))
}

/// The separator that brings out a header, or else the one that most rows have.
fn separator(text: &str, hints: &Hints) -> Option<(u8, &'static str)> {
    let score = |separator: u8| {
        let (lines, _) = split(text, separator);
        let header = headers::find(&lines, &hints.name_columns);
        let header =
            header.filter(|&(row, _)| separator == NO_SEPARATOR || lines[row].cells.len() > 1);
        let parted = lines.iter().filter(|line| line.cells.len() > 1).count();
        let parted = match separator {
            NO_SEPARATOR => lines.len() / 2,
            b',' if text.lines().all(is_one_name) => 0,
            _ => parted,
        };
        (header.map_or(0, |(_, known)| known), parted)
    };
    // The last wins a tie, so the comma is first: it is the likeliest to be ordinary text.
    let best =
        (SEPARATORS.into_iter().chain([(NO_SEPARATOR, "")])).max_by_key(|&(byte, _)| score(byte));
    best.filter(|&(byte, _)| byte != NO_SEPARATOR)
}

/// Whether each comma of a line is as in `Last, First`.
fn is_one_name(line: &str) -> bool {
    let rest = line.trim_end_matches([' ', ',']).split(',').skip(1);
    rest.enumerate().all(|(index, part)| {
        index < 2
            && part.starts_with([' ', '\u{a0}'])
            && !part.contains(|c: char| c.is_ascii_digit() || c == '@')
    })
}

/// Returns the rows up to the first fault, and that fault.
fn split(text: &str, separator: u8) -> (Vec<Line>, Result<()>) {
    let text = format!("{}\n{SENTINEL}", trim_before_quotes(text, separator));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut lines = Vec::new();
    let mut read_rows = || {
        for record in reader.records() {
            let record = record?;
            // The reader's position is ahead of the empty lines that it skips.
            let (line, byte) = record
                .position()
                .map_or((1, 0), |at| (at.line(), at.byte()));
            let skipped = text[byte as usize..].bytes().take_while(|&b| b == b'\n');
            let number = line as usize + skipped.count();
            let swallowed = |cell: &str| cell.ends_with(SENTINEL) && cell != SENTINEL;
            let is_open = record.iter().any(swallowed);
            ensure!(!is_open, "row {number} opens a quote that is never closed");
            // A row of bare separators or dashes is an empty one.
            let is_content = |c: char| !c.is_whitespace() && !c.is_ascii_punctuation();
            if record.iter().any(|cell| clean(cell).contains(is_content)) {
                check_limits(lines.len(), number, record.len() - 1)?;
                let cells = record.iter().map(clean).collect();
                lines.push(Line { number, cells });
            }
        }
        Ok(())
    };
    let fault = read_rows();
    (lines, fault)
}

/// Drops the spaces between a separator and an opening quote, which would
/// otherwise make that quote mere text.
fn trim_before_quotes(text: &str, separator: u8) -> String {
    let (mut tight, mut quoted) = (String::with_capacity(text.len()), false);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '"' && quoted {
            quoted = chars.next_if_eq(&'"').inspect(|&c| tight.push(c)).is_some();
        } else if c == '"' {
            let before = tight.trim_end_matches([' ', '\u{a0}']);
            quoted = before.is_empty() || before.ends_with(['\n', char::from(separator)]);
            if quoted {
                tight.truncate(before.len());
            }
        }
        tight.push(c);
    }
    tight
}
