//! Excel's `.xlsx`. Calamine reads the cells, but does not tell which rows are hidden.

use std::collections::HashSet;
use std::io::Cursor;

use anyhow::{Context, Result};
use calamine::{Reader, Sheet, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, attribute};
use super::number_format::{built_in, shown};
use super::{Rows, UNREADABLE, Workbook};

pub struct Book<'a> {
    cells: Xlsx<Cursor<&'a [u8]>>,
    archive: Archive<'a>,
}

/// The names of the worksheets that are not hidden.
pub fn visible_sheets(sheets: &[Sheet]) -> Vec<String> {
    let is_shown =
        |it: &&Sheet| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible;
    sheets
        .iter()
        .filter(is_shown)
        .map(|it| it.name.clone())
        .collect()
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8], archive: Archive<'a>) -> Result<Self> {
        let cells = Xlsx::new(Cursor::new(bytes))?;
        Ok(Self { cells, archive })
    }

    /// Calls `on` for each element of a part that has the name `tag`.
    fn each(&mut self, path: &str, tag: &str, mut on: impl FnMut(&BytesStart<'_>)) -> Result<()> {
        self.archive.read(path, |event| {
            match event {
                Event::Start(element) if element.local_name().as_ref() == tag => on(&element),
                _ => {}
            }
            Ok(())
        })
    }

    fn hidden_rows(&mut self, sheet: &str) -> Result<HashSet<usize>> {
        let (mut id, mut path) = (None, None);
        self.each("workbook.xml", "sheet", |it| {
            if attribute(it, "name").as_deref() == Some(sheet) {
                id = attribute(it, "id");
            }
        })?;
        self.each("workbook.xml.rels", "Relationship", |it| {
            if attribute(it, "Id") == id {
                path = attribute(it, "Target");
            }
        })?;
        let path = path.context(UNREADABLE)?;
        let (mut hidden, mut number) = (HashSet::new(), 0_usize);
        self.each(path.trim_start_matches(['/', '.']), "row", |row| {
            let stated = attribute(row, "r").and_then(|it| it.parse().ok());
            number = stated.unwrap_or(number.saturating_add(1));
            if matches!(attribute(row, "hidden").as_deref(), Some("1" | "true")) {
                hidden.insert(number.saturating_sub(1));
            }
        })?;
        Ok(hidden)
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<String> {
        visible_sheets(self.cells.sheets_metadata())
    }

    /// Reads cell by cell, as one distant cell would make a whole sheet's range huge.
    fn read_sheet(&mut self, name: &str, rows: &mut Rows<'_>) -> Result<()> {
        let (hidden, is_1904) = (self.hidden_rows(name)?, self.cells.has_1904_epoch());
        let mut reader = self
            .cells
            .worksheet_cells_reader(name)
            .context(UNREADABLE)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().context(UNREADABLE)? {
            let style = reader.styles().get(style);
            let format = style.and_then(|style| style.number_format.as_ref());
            let code = format.map_or("", |it| {
                it.format_id.and_then(built_in).unwrap_or(&it.format_code)
            });
            let text = shown(cell.get_value().clone().into(), code, is_1904);
            let (row, column) = cell.get_position();
            let (row, column) = (row as usize, column as usize);
            rows.add((row, column), &text, hidden.contains(&row))?;
        }
        Ok(())
    }
}
