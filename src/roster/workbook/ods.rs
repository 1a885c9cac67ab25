//! LibreOffice's `.ods`. The file has each cell's text as it is shown, and tells which rows are
//! hidden. Calamine gives neither, so the XML is read here.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, attribute};
use super::{Rows, Workbook};
use crate::roster::check_limits;

pub const CONTENT: &str = "content.xml";

pub struct Book<'a> {
    archive: Archive<'a>,
    sheets: Vec<String>,
}

/// The row that is being read.
#[derive(Default)]
struct Row {
    index: usize,
    repeats: usize,
    is_hidden: bool,
    /// The cells that are not empty, each with its column.
    cells: Vec<(usize, String)>,
    column: usize,
}

/// The cell that is being read.
#[derive(Default)]
struct Cell {
    repeats: usize,
    /// The value before it was formatted.
    value: Option<String>,
    paragraphs: Vec<String>,
    is_in_paragraph: bool,
}

fn repeats(element: &BytesStart<'_>, name: &str) -> usize {
    attribute(element, name)
        .and_then(|it| it.parse().ok())
        .unwrap_or(1)
}

impl<'a> Book<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Self> {
        let (mut style, mut hidden_styles, mut sheets) = (None, HashSet::new(), Vec::new());
        let mut is_spreadsheet = false;
        archive.read(CONTENT, |event| {
            let Event::Start(element) = event else {
                return Ok(());
            };
            let value = |name: &str| attribute(&element, name);
            match element.local_name().as_ref() {
                "spreadsheet" => is_spreadsheet = true,
                "style" => style = value("name"),
                "table-properties" if value("display").as_deref() == Some("false") => {
                    hidden_styles.insert(style.clone());
                }
                "table" if !hidden_styles.contains(&value("style-name")) => {
                    sheets.extend(value("name"));
                }
                _ => {}
            }
            Ok(())
        })?;
        ensure!(is_spreadsheet, "it is another kind of document");
        Ok(Self { archive, sheets })
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<String> {
        self.sheets.clone()
    }

    fn read_sheet(&mut self, name: &str, rows: &mut Rows<'_>) -> Result<()> {
        let (mut row, mut cell) = (Row::default(), Cell::default());
        // A comment or a drawing inside a cell has paragraphs too.
        let (mut is_wanted, mut depth, mut cell_depth) = (false, 0_usize, 0);
        self.archive.read(CONTENT, |event| {
            match event {
                Event::Start(element) => {
                    depth += 1;
                    match element.local_name().as_ref() {
                        "table" => is_wanted = attribute(&element, "name").as_deref() == Some(name),
                        _ if !is_wanted => {}
                        "table-row" => row.start(&element),
                        "table-cell" | "covered-table-cell" => {
                            (cell, cell_depth) = (Cell::start(&element), depth)
                        }
                        "p" if depth == cell_depth + 1 => cell.start_paragraph(),
                        "s" | "tab" => cell.write(" "),
                        "line-break" => cell.write("\n"),
                        _ => {}
                    }
                }
                Event::End(element) => {
                    depth = depth.saturating_sub(1);
                    match element.local_name().as_ref() {
                        _ if !is_wanted => {}
                        "table-row" => row.end(rows)?,
                        "table-cell" | "covered-table-cell" => {
                            row.add(std::mem::take(&mut cell))?
                        }
                        "p" => cell.is_in_paragraph = false,
                        _ => {}
                    }
                }
                Event::Text(text) => cell.write(&text),
                Event::CData(text) => cell.write(&text),
                Event::GeneralRef(name) => cell.write(&unescape(&format!("&{};", &*name))?),
                _ => {}
            }
            Ok(())
        })
    }
}

impl Row {
    fn start(&mut self, element: &BytesStart<'_>) {
        *self = Self {
            index: self.index,
            repeats: repeats(element, "number-rows-repeated"),
            is_hidden: attribute(element, "visibility").is_some_and(|it| it != "visible"),
            ..Self::default()
        };
    }

    fn add(&mut self, cell: Cell) -> Result<()> {
        let columns = self.column..self.column.saturating_add(cell.repeats);
        let text = cell.shown();
        self.column = columns.end;
        for column in columns.take_while(|_| !text.trim().is_empty()) {
            check_limits(0, self.index.saturating_add(1), column)?;
            self.cells.push((column, text.clone()));
        }
        Ok(())
    }

    fn end(&mut self, rows: &mut Rows<'_>) -> Result<()> {
        let indexes = self.index..self.index.saturating_add(self.repeats);
        self.index = indexes.end;
        // A sheet ends in an empty row that is repeated a million times.
        for index in indexes.take_while(|_| !self.cells.is_empty()) {
            for (column, text) in &self.cells {
                rows.add((index, *column), text, self.is_hidden)?;
            }
        }
        Ok(())
    }
}

impl Cell {
    fn start(element: &BytesStart<'_>) -> Self {
        Self {
            repeats: repeats(element, "number-columns-repeated"),
            value: attribute(element, "value").or_else(|| attribute(element, "string-value")),
            ..Self::default()
        }
    }

    fn start_paragraph(&mut self) {
        self.paragraphs.push(String::new());
        self.is_in_paragraph = true;
    }

    fn write(&mut self, text: &str) {
        if let Some(paragraph) = self.paragraphs.last_mut().filter(|_| self.is_in_paragraph) {
            paragraph.push_str(text);
        }
    }

    /// A long ID keeps its digits, although it may be shown as `1.23457E+11`.
    fn shown(&self) -> String {
        let text = self.paragraphs.join("\n");
        let is_shortened = self.paragraphs.is_empty() || text.contains("E+");
        self.value.clone().filter(|_| is_shortened).unwrap_or(text)
    }
}
