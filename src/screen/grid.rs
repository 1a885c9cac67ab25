//! The cell grid that games and pages draw on.

use std::cell::Cell;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Canvas, Colour, STANDARD, Style};
use crate::text::{is_joiner, isolated};

/// Marks a cell whose text is in `Grid::clusters`.
pub(super) const CLUSTER: u8 = 0x80;
/// Marks a cell that the wide cluster to its left covers.
pub(super) const COVERED: u8 = 0x81;

/// A size in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub cols: usize,
    pub rows: usize,
}

impl Size {
    /// A window's size as its terminal gives it. Some give 0 for one that they do not know.
    pub fn reported(cols: usize, rows: usize) -> Self {
        let known = |reported: usize, usual: usize| if reported == 0 { usual } else { reported };
        Self {
            cols: known(cols, STANDARD.cols),
            rows: known(rows, STANDARD.rows),
        }
    }

    pub fn holds(self, other: Self) -> bool {
        self.cols >= other.cols && self.rows >= other.rows
    }
}

/// A cell's place, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub col: usize,
    pub row: usize,
}

/// A screenful of cells. Drawing outside it is clipped.
///
/// Nearly every cell is ASCII, so a cell is a byte and a style, and a plain row
/// goes out as one copy. Other text lives in a side table, and a picture's pixels
/// lie behind the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    size: Size,
    glyphs: Vec<u8>,
    styles: Vec<Style>,
    clusters: Vec<(usize, Box<str>)>,
    /// Two rows for each row of cells, if the output can show them.
    pixels: Box<[Colour]>,
    /// For the window's title bar.
    title: Box<str>,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            glyphs: vec![b' '; size.cols * size.rows],
            styles: vec![Style::PLAIN; size.cols * size.rows],
            clusters: Vec::new(),
            pixels: Box::default(),
            title: Box::default(),
        }
    }

    /// Lends an empty standard grid. Each thread keeps one, as clearing it costs less than allocating.
    pub fn with_scratch(draw: impl FnOnce(&mut Self)) {
        thread_local!(static SCRATCH: Cell<Option<Grid>> = const { Cell::new(None) });
        let mut grid = SCRATCH.take().unwrap_or_else(|| Self::new(STANDARD));
        draw(&mut grid);
        if grid.size == STANDARD && !grid.has_pixels() && grid.title.is_empty() {
            grid.glyphs.fill(b' ');
            grid.styles.fill(Style::PLAIN);
            grid.clusters.clear();
            SCRATCH.set(Some(grid));
        }
    }

    /// A grid for an output that can show a [`Canvas`].
    pub fn with_pixels(size: Size) -> Self {
        Self {
            pixels: vec![Colour::NONE; 2 * size.cols * size.rows].into(),
            ..Self::new(size)
        }
    }

    pub fn has_pixels(&self) -> bool {
        !self.pixels.is_empty()
    }

    /// The pixels behind some rows, if the grid has any. All of them must be painted.
    pub fn canvas(&mut self, rows: Range<usize>) -> Option<Canvas<'_>> {
        let width = self.size.cols;
        let pixels = (self.pixels).get_mut(2 * width * rows.start..2 * width * rows.end)?;
        Some(Canvas { pixels, width })
    }

    /// Makes room for text: takes away what is there, and darkens a picture behind it.
    pub fn shade(&mut self, col: usize, row: usize, len: usize) {
        self.fill(col, row, len, b' ', Style::PLAIN);
        if let Some(mut canvas) = self.canvas(row..row + 1) {
            (0..2).for_each(|y| canvas.span(col as i32, (col + len) as i32, y, Colour::grey(3)));
        }
    }

    /// Takes away a row's text and pixels.
    pub fn clear_row(&mut self, row: usize) {
        self.fill(0, row, self.size.cols, b' ', Style::PLAIN);
        if let Some(canvas) = self.canvas(row..row + 1) {
            canvas.pixels.fill(Colour::NONE);
        }
    }

    /// Copies a grid of ASCII text into the top left corner, which is much faster than
    /// drawing it again.
    pub fn stamp(&mut self, other: &Self) {
        debug_assert!(other.clusters.is_empty());
        let Size { cols, rows } = other.size;
        // If the grids are equally wide, all rows are copied in one piece.
        let (len, rows) = match cols == self.size.cols {
            true => (cols * rows.min(self.size.rows), 1),
            false => (cols.min(self.size.cols), rows.min(self.size.rows)),
        };
        for row in 0..rows {
            let (to, from) = (row * self.size.cols, row * cols);
            self.glyphs[to..][..len].copy_from_slice(&other.glyphs[from..][..len]);
            self.styles[to..][..len].copy_from_slice(&other.styles[from..][..len]);
        }
    }

    /// Adds empty rows at the bottom.
    pub fn add_rows(&mut self, rows: usize) {
        self.size.rows += rows;
        let cells = self.size.cols * self.size.rows;
        self.glyphs.reserve_exact(cells - self.glyphs.len());
        self.glyphs.resize(cells, b' ');
        self.styles.reserve_exact(cells - self.styles.len());
        self.styles.resize(cells, Style::PLAIN);
    }

    /// Only printable ASCII is kept, as anything else might end the title's sequence.
    pub fn set_title(&mut self, title: &str) {
        self.title = title.replace(|c| !(' '..='~').contains(&c), "?").into();
    }

    pub(super) fn title(&self) -> &str {
        &self.title
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Sets `len` cells of a row to one printable ASCII character.
    pub fn fill(&mut self, col: usize, row: usize, len: usize, glyph: u8, style: Style) {
        debug_assert!(is_printable(glyph));
        let cells = self.cells(col, row, len);
        self.glyphs[cells.clone()].fill(glyph);
        self.styles[cells].fill(style);
    }

    /// Sets one cell to a printable ASCII character.
    pub fn put(&mut self, col: usize, row: usize, glyph: u8, style: Style) {
        self.put_all(col, row, &[glyph], style);
    }

    /// Changes the look of a cell, and keeps its text.
    pub fn restyle(&mut self, col: usize, row: usize, style: Style) {
        let cells = self.cells(col, row, 1);
        self.styles[cells].fill(style);
    }

    /// Sets some cells of a row to printable ASCII characters, unless they do not all fit.
    pub fn put_all<const N: usize>(
        &mut self,
        col: usize,
        row: usize,
        glyphs: &[u8; N],
        style: Style,
    ) {
        debug_assert!(glyphs.iter().copied().all(is_printable));
        if col + N <= self.size.cols && row < self.size.rows {
            let index = row * self.size.cols + col;
            self.glyphs[index..index + N].copy_from_slice(glyphs);
            self.styles[index..index + N].fill(style);
        }
    }

    /// Draws a label and a number, without making a string of it, and returns the
    /// column after them.
    pub fn figure(
        &mut self,
        col: usize,
        row: usize,
        label: &str,
        value: usize,
        style: Style,
    ) -> usize {
        let col = match value {
            0..10 => self.text(col, row, label, style),
            _ => self.figure(col, row, label, value / 10, style),
        };
        self.put(col, row, b'0' + (value % 10) as u8, style);
        col + 1
    }

    /// Draws text with its middle at a column.
    pub fn centred(&mut self, middle: usize, row: usize, text: &str, style: Style) {
        let col = middle.saturating_sub(display_width(text) / 2);
        self.text(col, row, text, style);
    }

    /// Draws any text, and returns the column after it. What could steer a
    /// terminal is drawn as `?`.
    pub fn text(&mut self, col: usize, row: usize, text: &str, style: Style) -> usize {
        if is_plain(text) {
            let cells = self.cells(col, row, text.len());
            self.glyphs[cells.clone()].copy_from_slice(&text.as_bytes()[..cells.len()]);
            self.styles[cells].fill(style);
            return col + text.len();
        }
        self.any_text(col, row, text, style)
    }

    #[cold]
    fn any_text(&mut self, mut col: usize, row: usize, text: &str, style: Style) -> usize {
        for cluster in text.graphemes(true).map(harmless) {
            let width = cluster.width();
            let cells = self.cells(col, row, width);
            if cluster.is_ascii() {
                self.put(col, row, cluster.as_bytes()[0], style);
            } else if cells.len() == width {
                self.glyphs[cells.clone()].fill(COVERED);
                self.glyphs[cells.start] = CLUSTER;
                self.clusters.push((cells.start, cluster.into()));
                self.styles[cells].fill(style);
            }
            col += width;
        }
        col
    }

    /// Draws lines of text, one under the other.
    pub fn paragraph(&mut self, at: Point, text: &str, style: Style) {
        for (index, line) in text.lines().enumerate() {
            self.text(at.col, at.row + index, line, style);
        }
    }

    /// The rows down to the last one with text.
    pub fn rows_used(&self) -> usize {
        let last = (0..self.size.rows).rfind(|&row| self.cols_used(row) > 0);
        last.map_or(0, |row| row + 1)
    }

    /// The columns of a row up to its last one with text.
    pub(super) fn cols_used(&self, row: usize) -> usize {
        let mut glyphs = self.glyphs(row);
        while let Some((rest, &last)) = glyphs.split_last_chunk::<16>() {
            match u128::from_le_bytes(last) ^ u128::from_le_bytes([b' '; 16]) {
                0 => glyphs = rest,
                text => return glyphs.len() - text.leading_zeros() as usize / 8,
            }
        }
        glyphs.trim_ascii_end().len()
    }

    fn cells(&self, col: usize, row: usize, len: usize) -> Range<usize> {
        if row >= self.size.rows {
            return 0..0;
        }
        let Size { cols, .. } = self.size;
        row * cols + col.min(cols)..row * cols + (col + len).min(cols)
    }

    pub(super) fn glyphs(&self, row: usize) -> &[u8] {
        &self.glyphs[self.cells(0, row, self.size.cols)]
    }

    pub(super) fn styles(&self, row: usize) -> &[Style] {
        &self.styles[self.cells(0, row, self.size.cols)]
    }

    /// A row's upper pixels and then its lower ones, or none if it is not painted.
    pub(super) fn pixels(&self, row: usize) -> &[Colour] {
        let len = 2 * self.size.cols;
        let pixels = self.pixels.get(row * len..(row + 1) * len);
        (pixels.filter(|pixels| pixels.first() != Some(&Colour::NONE))).unwrap_or_default()
    }

    /// Whether a row has the same text and styles in another grid of this size, from `col` on.
    pub(super) fn same_text(&self, other: &Self, row: usize, col: usize) -> bool {
        self.glyphs(row)[col..] == other.glyphs(row)[col..]
            && Style::all_eq(&self.styles(row)[col..], &other.styles(row)[col..])
            && self.clusters(row).eq(other.clusters(row))
    }

    /// The text beyond ASCII in a row.
    fn clusters(&self, row: usize) -> impl Iterator<Item = &(usize, Box<str>)> {
        let cells = self.cells(0, row, self.size.cols);
        self.clusters.iter().filter(move |c| cells.contains(&c.0))
    }

    /// Writes the text of some cells of a row as UTF-8, for a terminal.
    pub(super) fn write(&self, row: usize, cols: Range<usize>, out: &mut Vec<u8>) {
        let cells = self.cells(cols.start, row, cols.len());
        match self.clusters.is_empty() {
            true => out.extend_from_slice(&self.glyphs[cells]),
            false => out.extend_from_slice(isolated(&self.text_at(row, cols)).as_bytes()),
        }
    }

    /// The text of some cells of a row.
    #[cold]
    pub(super) fn text_at(&self, row: usize, cols: Range<usize>) -> String {
        let mut text = String::new();
        for index in self.cells(cols.start, row, cols.len()) {
            match self.glyphs[index] {
                COVERED => {}
                CLUSTER => {
                    let latest = self.clusters.iter().rfind(|c| c.0 == index);
                    text.extend(latest.map(|c| &*c.1));
                }
                glyph => text.push(glyph.into()),
            }
        }
        text
    }
}

/// The columns that [`Grid::text`] takes for this text.
pub fn display_width(text: &str) -> usize {
    if is_plain(text) {
        return text.len();
    }
    text.graphemes(true).map(|c| harmless(c).width()).sum()
}

fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

fn is_plain(text: &str) -> bool {
    // No early exit, so that the compiler can check many bytes at a time.
    text.bytes().fold(true, |all, b| all & is_printable(b))
}

/// Whether a terminal might act on a character instead of showing it.
pub(super) fn is_control(c: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    [Control, Format, LineSeparator, ParagraphSeparator].contains(&c.general_category())
        && !is_joiner(c)
}

fn harmless(cluster: &str) -> &str {
    if cluster.chars().any(is_control) || cluster.width() == 0 {
        "?"
    } else {
        cluster
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(cols: usize, text: &str) -> String {
        let mut grid = Grid::new(Size { cols, rows: 1 });
        assert_eq!(grid.text(0, 0, text, Style::PLAIN), display_width(text));
        let mut out = Vec::new();
        grid.write(0, 0..cols, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn text_takes_its_display_width() {
        assert_eq!(drawn(6, "李雷"), "李雷  ");
        assert_eq!(drawn(6, "Jose\u{301}"), "Jose\u{301}  ");
    }

    #[test]
    fn a_stamp_is_clipped_to_any_size() {
        let mut stamp = Grid::new(Size { cols: 20, rows: 2 });
        stamp.paragraph(Point::default(), "ab\ncdefghijklmnopqrs", Style::RED);
        for (cols, rows) in [(20, 1), (20, 3), (3, 2), (40, 5)] {
            let [mut stamped, mut drawn] = [(); 2].map(|()| Grid::new(Size { cols, rows }));
            stamped.stamp(&stamp);
            drawn.paragraph(Point::default(), "ab\ncdefghijklmnopqrs", Style::RED);
            assert_eq!(stamped, drawn);
            assert_eq!(stamped.cols_used(0), 2);
            assert_eq!(stamped.cols_used(1), cols.min(17) * usize::from(rows > 1));
        }
    }

    #[test]
    fn text_is_clipped_between_characters() {
        assert_eq!(drawn(3, "李雷"), "李 ");
        assert_eq!(drawn(3, "abcdef"), "abc");
    }

    #[test]
    fn nothing_that_steers_a_terminal_is_drawn() {
        assert_eq!(drawn(9, "a\x1b[m\u{202e}\u{9b}\r\n\u{2028}b"), "a?[m????b");
    }
}
