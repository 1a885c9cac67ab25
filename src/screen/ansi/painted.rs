//! Rows of pixels, as half blocks.
//!
//! A change of colour takes more bytes than a jump of the cursor, so a frame's cells
//! are written colour by colour.

use super::{Terminal, write_number};
use crate::screen::{Colour, Grid, Point, Style};

/// Stands for the upper half block. In xterm, the lower one often leaves a line under it.
const HALF: u8 = 0;

/// The terminal's background and foreground colours while it draws pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Brush {
    paper: Colour,
    /// `NONE` for a space, which has no foreground.
    ink: Colour,
}

/// Cells next to each other that look the same.
pub(super) struct Stroke {
    at: Point,
    len: usize,
    cell: (Brush, u8),
}

/// How to draw a cell. Text has the upper pixel as its background, and a space shows both.
fn cell(grid: &Grid, row: usize, col: usize) -> Option<(Brush, u8)> {
    let (glyph, style) = (grid.glyphs(row)[col], grid.styles(row)[col]);
    let pixels = grid.pixels(row);
    let (upper, lower) = (*pixels.get(col)?, pixels[grid.size().cols + col]);
    let glyph = if glyph.is_ascii() { glyph } else { b'?' };
    let (paper, ink, glyph) = match (glyph, style.is_reverse()) {
        (b' ', false) if upper == lower => (upper, Colour::NONE, glyph),
        (b' ', false) => (lower, upper, HALF),
        (b' ', true) => (style.ink(), Colour::NONE, glyph),
        (_, false) => (upper, style.ink(), glyph),
        (_, true) => (style.ink(), Colour::BLACK, glyph),
    };
    Some((Brush { paper, ink }, glyph))
}

/// Adds what has changed in a row that the new grid has painted.
pub(super) fn compare(old: &Grid, new: &Grid, row: usize, strokes: &mut Vec<Stroke>) {
    let (pixels, old_pixels, cols) = (new.pixels(row), old.pixels(row), new.size().cols);
    let has_same_text = pixels.len() == old_pixels.len() && new.same_text(old, row, 0);
    let is_same = |at: usize| pixels[at] == old_pixels[at];
    for col in (0..cols).filter(|&col| !(has_same_text && is_same(col) && is_same(cols + col))) {
        let Some(cell) = cell(new, row, col).filter(|&is| Some(is) != cell(old, row, col)) else {
            continue;
        };
        let (at, len) = (Point { col, row }, 1);
        match strokes.last_mut() {
            Some(last) if last.cell == cell && last.end() == at => last.len += 1,
            _ => strokes.push(Stroke { at, len, cell }),
        }
    }
}

impl Stroke {
    fn end(&self) -> Point {
        let (col, row) = (self.at.col + self.len, self.at.row);
        Point { col, row }
    }
}

impl Terminal {
    pub(super) fn paint(&mut self, mut strokes: Vec<Stroke>, cols: usize, out: &mut Vec<u8>) {
        strokes.sort_by_key(|stroke| stroke.cell.0);
        for stroke in strokes {
            let (brush, glyph) = stroke.cell;
            self.hop(stroke.at, out);
            self.set_brush(brush, out);
            match glyph {
                HALF => (0..stroke.len).for_each(|_| out.extend_from_slice("▀".as_bytes())),
                _ => out.resize(out.len() + stroke.len, glyph),
            }
            self.cursor = Some(stroke.end()).filter(|end| end.col < cols);
        }
    }

    /// The next stroke is mostly a little further along, or just below, and there are
    /// shorter ways to get there than by its address.
    fn hop(&mut self, to: Point, out: &mut Vec<u8>) {
        let is_near = |at: &Point| match to.row.checked_sub(at.row) {
            Some(0) => true,
            Some(1) => at.col.abs_diff(to.col) < 10,
            _ => false,
        };
        let Some(at) = self.cursor.filter(is_near) else {
            return self.go_to(to, out);
        };
        if to.row > at.row {
            out.extend_from_slice(b"\x1bD");
        }
        match at.col.abs_diff(to.col) {
            cols @ 0..4 if to.col <= at.col => out.resize(out.len() + cols, b'\x08'),
            cols => {
                out.extend_from_slice(b"\x1b[");
                if cols > 1 {
                    write_number(cols, out);
                }
                out.push(if to.col > at.col { b'C' } else { b'D' });
            }
        }
    }

    fn set_brush(&mut self, brush: Brush, out: &mut Vec<u8>) {
        if self.pen != Style::PLAIN {
            self.set_pen(Style::PLAIN, out);
        }
        let (start, Brush { paper, ink }) = (out.len(), &mut self.brush);
        for (code, held, wanted) in [(b"38;5;", ink, brush.ink), (b"48;5;", paper, brush.paper)] {
            if wanted != Colour::NONE && std::mem::replace(held, wanted) != wanted {
                out.extend_from_slice(if out.len() == start { b"\x1b[" } else { b";" });
                out.extend_from_slice(code);
                write_number(wanted.0.into(), out);
            }
        }
        out.extend((out.len() > start).then_some(b'm'));
    }
}
