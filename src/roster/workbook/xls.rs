//! Excel's `.xls`. Calamine reads the values, but tells neither their number formats nor which
//! rows are hidden. Those come from the file's records, as Microsoft's [MS-XLS] describes them.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

use anyhow::{Context, Result};
use calamine::{Reader, Xls};
use encoding_rs::{UTF_16LE, WINDOWS_1252};

use super::number_format::{built_in, shown};
use super::rows::Position;
use super::xlsx::visible_sheets;
use super::{Rows, UNREADABLE, Workbook};

// The types of the records that are read.
const FORMULA: usize = 0x0006;
const EOF: usize = 0x000a;
const BOUND_SHEET: usize = 0x0085;
const MUL_RK: usize = 0x00bd;
const XF: usize = 0x00e0;
const NUMBER: usize = 0x0203;
const ROW: usize = 0x0208;
const RK: usize = 0x027e;
const FORMAT: usize = 0x041e;
const BOF: usize = 0x0809;
/// The version in a `BOF` record since Excel 97.
const BIFF8: usize = 0x0600;
/// The flag in a `ROW` record for a height of zero.
const HIDDEN: usize = 0x20;

pub struct Book<'a> {
    cells: Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
    /// Where in the stream each sheet begins.
    offsets: Vec<usize>,
    /// The number of each cell style's format.
    styles: Vec<usize>,
    /// The codes of the workbook's own formats, by their numbers.
    formats: HashMap<usize, String>,
}

/// The 16-bit number at an offset, or 0 in a record that is cut short.
fn word(bytes: &[u8], at: usize) -> usize {
    let pair = bytes.get(at..).and_then(<[u8]>::first_chunk);
    pair.map_or(0, |&pair| u16::from_le_bytes(pair).into())
}

/// The type and the data of each record of the substream that starts the bytes.
fn records(mut bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let next = move || {
        let (record, rest) = bytes.split_at_checked(4 + word(bytes, 2))?;
        bytes = rest;
        Some((word(record, 0), &record[4..]))
    };
    std::iter::from_fn(next).take_while(|&(kind, _)| kind != EOF)
}

/// The code in a `FORMAT` record.
fn format_code(data: &[u8], is_biff8: bool) -> Option<String> {
    let (encoding, start) = match is_biff8 {
        true if data.get(4)? & 1 == 1 => (UTF_16LE, 5),
        true => (WINDOWS_1252, 5),
        false => (WINDOWS_1252, 3),
    };
    Some(
        encoding
            .decode_without_bom_handling(data.get(start..)?)
            .0
            .into(),
    )
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (cells, mut stream) = (Xls::new(Cursor::new(bytes))?, Vec::new());
        let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
        let path = if file.is_stream("Workbook") {
            "Workbook"
        } else {
            "Book"
        };
        file.open_stream(path)?.read_to_end(&mut stream)?;
        let (mut offsets, mut styles, mut formats) = (Vec::new(), Vec::new(), HashMap::new());
        let mut is_biff8 = true;
        for (kind, data) in records(&stream) {
            match kind {
                BOF => is_biff8 = word(data, 0) == BIFF8,
                BOUND_SHEET => offsets.push(word(data, 0) | word(data, 2) << 16),
                XF => styles.push(word(data, 2)),
                FORMAT => formats.extend(format_code(data, is_biff8).map(|it| (word(data, 0), it))),
                _ => {}
            }
        }
        Ok(Self {
            cells,
            stream,
            offsets,
            styles,
            formats,
        })
    }

    /// A sheet's hidden rows, and the style of each of its cells that holds a number.
    fn layout(&self, name: &str) -> Option<(HashSet<usize>, HashMap<Position, usize>)> {
        let sheet = self
            .cells
            .sheets_metadata()
            .iter()
            .position(|it| it.name == name)?;
        let (mut hidden, mut styles) = (HashSet::new(), HashMap::new());
        for (kind, data) in records(self.stream.get(*self.offsets.get(sheet)?..)?) {
            let (row, column) = (word(data, 0), word(data, 2));
            match kind {
                ROW if word(data, 12) & HIDDEN != 0 => _ = hidden.insert(row),
                NUMBER | RK | FORMULA => _ = styles.insert((row, column), word(data, 4)),
                MUL_RK => {
                    let cells = (column..).zip(data.get(4..)?.chunks_exact(6));
                    styles.extend(cells.map(|(column, cell)| ((row, column), word(cell, 0))));
                }
                _ => {}
            }
        }
        Some((hidden, styles))
    }

    fn code(&self, style: usize) -> Option<&str> {
        let id = self.styles.get(style)?;
        built_in(*id as u32).or(self.formats.get(id).map(String::as_str))
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<String> {
        visible_sheets(self.cells.sheets_metadata())
    }

    fn read_sheet(&mut self, name: &str, rows: &mut Rows<'_>) -> Result<()> {
        let (hidden, styles) = self.layout(name).context(UNREADABLE)?;
        let range = self.cells.worksheet_range(name).context(UNREADABLE)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let at = (row + top as usize, column + left as usize);
            let code = styles.get(&at).and_then(|&style| self.code(style));
            let text = shown(
                value.clone(),
                code.unwrap_or(""),
                self.cells.has_1904_epoch(),
            );
            rows.add(at, &text, hidden.contains(&at.0))?;
        }
        Ok(())
    }
}
