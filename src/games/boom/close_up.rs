//! A part of the map with wide cells. It has room for the count under `@` and `X`, and for
//! brackets that light a clue up without colour.

use super::cells::{Cell, Cells};
use super::rules::BoomWorld;
use super::symbols::{self, HIT, MASKED, Marks, PLAYER, START};
use crate::screen::{Grid, Point, Style};

const CELL_COLS: usize = 4;
/// The room for the rows' numbers.
const MARGIN: usize = 3;

pub struct CloseUp {
    /// Where its ruler begins on the screen.
    pub at: Point,
    /// The corners of the part that it shows.
    pub first: Cell,
    pub last: Cell,
}

impl CloseUp {
    /// A square of `side` cells that has `centre`, and as much of `wanted` as it can.
    pub fn around(centre: Cell, wanted: &Cells, side: usize, exit: Cell, at: Point) -> Self {
        let start = |part: fn(Cell) -> usize| {
            let all = || wanted.iter().chain([centre]).map(part);
            let middle = (all().min().unwrap_or(0) + all().max().unwrap_or(0)) / 2;
            let around = (part(centre) + 1).saturating_sub(side)..=part(centre);
            let start = middle.saturating_sub(side / 2);
            (start.clamp(*around.start(), *around.end())).min(part(exit) + 1 - side)
        };
        let first = Cell::new(start(|cell| cell.row), start(|cell| cell.col));
        let last = Cell::new(first.row + side - 1, first.col + side - 1);
        Self { at, first, last }
    }

    fn shows(&self, cell: Cell) -> bool {
        (self.first.row..=self.last.row).contains(&cell.row)
            && (self.first.col..=self.last.col).contains(&cell.col)
    }

    /// Where the symbol of a cell that is shown stands.
    pub fn point_of(&self, cell: Cell) -> Point {
        Point {
            col: self.at.col + MARGIN + CELL_COLS * (cell.col - self.first.col) + 1,
            row: self.at.row + 1 + cell.row - self.first.row,
        }
    }

    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        let row = self.first.row + point.row.checked_sub(self.at.row + 1)?;
        let col = self.first.col + point.col.checked_sub(self.at.col + MARGIN)? / CELL_COLS;
        Some(Cell::new(row, col)).filter(|&cell| self.shows(cell))
    }

    pub fn draw(&self, run: &BoomWorld, marks: &Marks, grid: &mut Grid) {
        let (first, last) = (self.first, self.last);
        for col in first.col..=last.col {
            let at = self.point_of(Cell::new(first.row, col));
            grid.figure(at.col, self.at.row, "", col + 1, Style::DIM);
        }
        for row in first.row..=last.row {
            let at = self.point_of(Cell::new(row, first.col));
            grid.figure(
                self.at.col + usize::from(row < 9),
                at.row,
                "",
                row + 1,
                Style::DIM,
            );
            for col in (at.col..).step_by(CELL_COLS).take(last.col + 1 - first.col) {
                grid.put(col, at.row, MASKED.0, MASKED.1);
            }
        }
        let mut put = |cell: Cell, (glyph, style): symbols::Symbol| {
            if !self.shows(cell) {
                return;
            }
            let Point { col, row } = self.point_of(cell);
            grid.fill(col - 1, row, CELL_COLS, b' ', Style::PLAIN);
            grid.put(col, row, glyph, style);
            let mut end = col + 1;
            let covers_count = [PLAYER.0, HIT.0, START.0].contains(&glyph);
            if let Some(near @ 1..) = run.clue(cell).filter(|_| covers_count) {
                let (digit, style) = symbols::clue(near);
                grid.put(end, row, digit, style);
                end += 1;
            }
            if marks.clues.contains(cell) {
                grid.put(col - 1, row, b'[', Style::YELLOW.bold());
                grid.put(end, row, b']', Style::YELLOW.bold());
            }
        };
        symbols::each(run, &mut put);
        let flagged_booms = run.flags.and(&marks.booms);
        for (cell, symbol) in marks.symbols() {
            if !flagged_booms.contains(cell) {
                put(cell, symbol);
            }
        }
    }
}
