//! A grid on a terminal, sent as its difference from the last one.

mod painted;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::painted::Brush;
use super::{Grid, Point, Style};

/// Writing this many unchanged cells again is shorter than jumping over them.
const SHORT_GAP: usize = 6;
/// Room for most differences, so that the output seldom has to grow.
const USUAL_BYTES: usize = 512;

/// What a terminal shows now.
#[derive(Debug, Default)]
pub struct Terminal {
    shown: Option<Grid>,
    cursor: Option<Point>,
    pen: Style,
    brush: Brush,
    cursor_hidden: bool,
    reports_mouse: bool,
    /// Empty while the terminal shows its own title.
    title: Box<str>,
}

impl Terminal {
    /// Takes over the terminal. The alternate screen keeps the player's own
    /// screen and scrollback safe.
    pub fn enter(out: &mut Vec<u8>) -> Self {
        out.extend_from_slice(b"\r\x1b[K\x1b[?1049h");
        Self::default()
    }

    /// Gives the terminal back as it was found.
    pub fn leave(mut self, out: &mut Vec<u8>) {
        self.hide_cursor(false, out);
        self.report_mouse(false, out);
        self.set_title("", out);
        // Clearing first is for terminals that have no alternate screen.
        out.extend_from_slice(b"\x1b[0m\x1b[H\x1b[J\x1b[?1049l");
    }

    /// In a moving picture, the cursor would flicker from change to change.
    pub fn hide_cursor(&mut self, hidden: bool, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.cursor_hidden, hidden) != hidden {
            out.extend_from_slice(if hidden { b"\x1b[?25l" } else { b"\x1b[?25h" });
        }
    }

    /// Asks for buttons, drags and the wheel, in the form that has no limit on the column.
    /// Meanwhile the mouse cannot select text.
    pub fn report_mouse(&mut self, wanted: bool, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.reports_mouse, wanted) != wanted {
            out.extend_from_slice(match wanted {
                true => b"\x1b[?1002h\x1b[?1006h",
                false => b"\x1b[?1002l\x1b[?1006l",
            });
        }
    }

    /// Shows a grid's title. A grid without one, or [`Self::leave`], restores the terminal's own.
    pub fn show_title(&mut self, grid: &Grid, out: &mut Vec<u8>) {
        self.set_title(grid.title(), out);
    }

    /// The terminal keeps its own title on a stack. One that has no stack is left with none.
    fn set_title(&mut self, title: &str, out: &mut Vec<u8>) {
        if *self.title == *title {
            return;
        }
        if self.title.is_empty() {
            out.extend_from_slice(b"\x1b[22;2t");
        }
        let pop = if title.is_empty() { "\x1b[23;2t" } else { "" };
        out.extend_from_slice(format!("\x1b]2;{title}\x07{pop}").as_bytes());
        self.title = title.into();
    }

    /// Makes the next frame a whole one, after something else changed the screen.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Erases the cursor's row, where the terminal may have echoed a key by itself.
    pub fn erase_echo(&mut self, out: &mut Vec<u8>) {
        if let (Some(grid), Some(at)) = (&mut self.shown, self.cursor.take()) {
            grid.clear_row(at.row);
            out.extend_from_slice(b"\r\x1b[K");
        }
    }

    /// Writes what turns the last frame into this one: nothing, if they are the same.
    pub fn show(&mut self, grid: Grid, cursor: Point, out: &mut Vec<u8>) {
        let kept = self.shown.take().filter(|old| old.size() == grid.size());
        let mut old = kept.unwrap_or_else(|| {
            out.extend_from_slice(b"\x1b[0m\x1b[H\x1b[J");
            (self.cursor, self.pen) = (None, Style::PLAIN);
            Grid::new(grid.size())
        });
        out.reserve(USUAL_BYTES);
        let mut strokes = Vec::new();
        for row in 0..grid.size().rows {
            if !grid.pixels(row).is_empty() {
                painted::compare(&old, &grid, row, &mut strokes);
                continue;
            } else if !old.pixels(row).is_empty() {
                old.clear_row(row);
                self.erase_from(Point { col: 0, row }, out);
            }
            self.update_row(&old, &grid, row, out);
        }
        self.paint(strokes, grid.size().cols, out);
        self.set_pen(Style::PLAIN, out);
        self.go_to(cursor, out);
        self.shown = Some(grid);
    }

    fn update_row(&mut self, old: &Grid, new: &Grid, row: usize, out: &mut Vec<u8>) {
        let (glyphs, styles) = (new.glyphs(row), new.styles(row));
        let (old_glyphs, old_styles) = (old.glyphs(row), old.styles(row));
        let is_same_from = |col: usize| new.same_text(old, row, col);
        if is_same_from(0) {
            return;
        }
        // Terminals disagree on the width of some scripts, so a row is patched only
        // to the left of them. Otherwise it is erased and written again.
        let foreign = |col: &usize| !(glyphs[*col] | old_glyphs[*col]).is_ascii();
        let patched = glyphs.is_ascii() && old_glyphs.is_ascii()
            || (0..glyphs.len()).find(foreign).is_some_and(is_same_from);
        let erased = !patched;
        if erased {
            self.erase_from(Point { col: 0, row }, out);
        }
        let blank = |col: usize| glyphs[col] == b' ' && styles[col] == Style::PLAIN;
        let changed = |col: usize| match erased {
            true => !blank(col),
            false => glyphs[col] != old_glyphs[col] || styles[col] != old_styles[col],
        };
        let last = (0..glyphs.len()).rfind(|&col| !blank(col));
        let used = last.map_or(0, |col| col + 1);
        let mut cols = (0..used).filter(|&col| changed(col)).peekable();
        while let Some(start) = cols.next() {
            let mut end = start + 1;
            while let Some(col) = cols.next_if(|col| col - end <= SHORT_GAP) {
                end = col + 1;
            }
            self.write_span(new, row, start..end, out);
        }
        if (used..glyphs.len()).any(changed) {
            self.erase_from(Point { col: used, row }, out);
        }
    }

    fn write_span(&mut self, grid: &Grid, row: usize, cols: Range<usize>, out: &mut Vec<u8>) {
        let mut col = cols.start;
        self.go_to(Point { col, row }, out);
        for run in grid.styles(row)[cols.clone()].chunk_by(Style::eq) {
            self.set_pen(run[0], out);
            grid.write(row, col..col + run.len(), out);
            col += run.len();
        }
        let known = col < grid.size().cols && grid.glyphs(row)[cols].is_ascii();
        self.cursor = known.then_some(Point { col, row });
    }

    fn erase_from(&mut self, at: Point, out: &mut Vec<u8>) {
        self.go_to(at, out);
        self.set_pen(Style::PLAIN, out);
        out.extend_from_slice(b"\x1b[K");
    }

    fn go_to(&mut self, at: Point, out: &mut Vec<u8>) {
        if self.cursor.replace(at) != Some(at) {
            out.extend_from_slice(b"\x1b[");
            write_number(at.row + 1, out);
            out.push(b';');
            write_number(at.col + 1, out);
            out.push(b'H');
        }
    }

    fn set_pen(&mut self, style: Style, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.brush) != Brush::default() {
            out.extend_from_slice(b"\x1b[m");
        }
        let old = std::mem::replace(&mut self.pen, style);
        if old != style {
            style.select(old, out);
        }
    }
}

fn write_number(number: usize, out: &mut Vec<u8>) {
    if number >= 10 {
        write_number(number / 10, out);
    }
    out.push(b'0' + (number % 10) as u8);
}
