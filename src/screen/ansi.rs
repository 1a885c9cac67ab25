//! A grid on a terminal, sent as its difference from the last one.

use std::ops::Range;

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
    cursor_hidden: bool,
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
        // Clearing first is for terminals that have no alternate screen.
        out.extend_from_slice(b"\x1b[0m\x1b[H\x1b[J\x1b[?1049l");
    }

    /// In a moving picture, the cursor would flicker from change to change.
    pub fn hide_cursor(&mut self, hidden: bool, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.cursor_hidden, hidden) != hidden {
            out.extend_from_slice(if hidden { b"\x1b[?25l" } else { b"\x1b[?25h" });
        }
    }

    /// Makes the next frame a whole one, after something else changed the screen.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Erases the cursor's row, where the terminal may have echoed a key by itself.
    pub fn erase_echo(&mut self, out: &mut Vec<u8>) {
        if let (Some(grid), Some(at)) = (&mut self.shown, self.cursor.take()) {
            grid.fill(0, at.row, grid.size().cols, b' ', Style::PLAIN);
            out.extend_from_slice(b"\r\x1b[K");
        }
    }

    /// Writes what turns the last frame into this one: nothing, if they are the same.
    pub fn show(&mut self, grid: Grid, cursor: Point, out: &mut Vec<u8>) {
        let kept = self.shown.take().filter(|old| old.size() == grid.size());
        let old = kept.unwrap_or_else(|| {
            out.extend_from_slice(b"\x1b[0m\x1b[H\x1b[J");
            (self.cursor, self.pen) = (None, Style::PLAIN);
            Grid::new(grid.size())
        });
        out.reserve(USUAL_BYTES);
        for row in 0..grid.size().rows {
            self.update_row(&old, &grid, row, out);
        }
        self.set_pen(Style::PLAIN, out);
        self.go_to(cursor, out);
        self.shown = Some(grid);
    }

    fn update_row(&mut self, old: &Grid, new: &Grid, row: usize, out: &mut Vec<u8>) {
        let (glyphs, styles) = (new.glyphs(row), new.styles(row));
        let (old_glyphs, old_styles) = (old.glyphs(row), old.styles(row));
        let is_same_from = |col: usize| {
            glyphs[col..] == old_glyphs[col..]
                && Style::all_eq(&styles[col..], &old_styles[col..])
                && new.clusters(row).eq(old.clusters(row))
        };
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::{Size, write_rows};
    use crate::testing::seeded;

    const SIZE: Size = Size { cols: 20, rows: 3 };

    fn grids() -> impl Strategy<Value = Grid> {
        let style =
            prop::sample::select(vec![Style::PLAIN, Style::RED.bold(), Style::DIM.reverse()]);
        let row = prop::collection::vec(("[ ab]{0,9}|[a 李雷é]{0,4}", style), 0..4);
        prop::collection::vec(row, SIZE.rows).prop_map(|rows| {
            let mut grid = Grid::new(SIZE);
            for (row, pieces) in rows.iter().enumerate() {
                let mut col = 0;
                for (text, style) in pieces {
                    col = grid.text(col, row, text, *style);
                }
            }
            grid
        })
    }

    fn emulate(frames: &[Grid]) -> avt::Terminal {
        let mut out = Vec::new();
        let mut terminal = Terminal::enter(&mut out);
        for grid in frames {
            terminal.show(grid.clone(), Point { col: 3, row: 2 }, &mut out);
        }
        let mut emulator = avt::Terminal::new(SIZE.cols, SIZE.rows).unwrap();
        emulator.feed(std::str::from_utf8(&out).unwrap());
        emulator
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn differences_show_what_a_whole_frame_and_plain_rows_show(
            frames in prop::collection::vec(grids(), 1..5),
        ) {
            let last = &frames[frames.len() - 1..];
            let (patched, whole) = (emulate(&frames), emulate(last));
            let mut plain = Vec::new();
            write_rows(&last[0], &mut plain);
            let plain = String::from_utf8(plain).unwrap();
            let mut lines = plain.lines();
            for (a, b) in patched.screen().visible_rows().zip(whole.screen().visible_rows()) {
                prop_assert_eq!(a.cells(), b.cells());
                let text = a.text();
                prop_assert_eq!(text.trim_end(), lines.next().unwrap_or(""));
            }
            prop_assert_eq!((patched.cursor().col, patched.cursor().row), (3, 2));
        }

        #[test]
        fn an_unchanged_frame_sends_nothing(grid in grids()) {
            let mut terminal = Terminal::enter(&mut Vec::new());
            terminal.show(grid.clone(), Point::default(), &mut Vec::new());
            let mut out = Vec::new();
            terminal.show(grid, Point::default(), &mut out);
            prop_assert!(out.is_empty());
        }
    }
}
