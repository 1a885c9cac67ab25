//! Cells, and sets of them.

use std::fmt;

use serde::Serialize;

use crate::games::Direction;
use crate::screen::Point;

pub const ROWS: usize = 20;
pub const COLS: usize = 50;

/// Counted from 0. Players see and type rows and columns from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Cell {
    pub row: usize,
    pub col: usize,
}

impl Cell {
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    pub fn from_index(index: usize) -> Self {
        Self::new(index / COLS, index % COLS)
    }

    pub fn index(self) -> usize {
        self.row * COLS + self.col
    }

    /// The next cell in a direction that has room.
    pub fn step(self, direction: Direction) -> Self {
        match direction {
            Direction::Left => Self::new(self.row, self.col - 1),
            Direction::Right => Self::new(self.row, self.col + 1),
            Direction::Up => Self::new(self.row - 1, self.col),
            Direction::Down => Self::new(self.row + 1, self.col),
        }
    }

    /// Rows plus columns.
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }

    /// Like `row 3, column 5`.
    pub fn in_words(self) -> String {
        format!("row {}, column {}", self.row + 1, self.col + 1)
    }
}

/// Like `3,5`, as a player types it.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row + 1, self.col + 1)
    }
}

impl From<Point> for Cell {
    fn from(Point { col, row }: Point) -> Self {
        Self { row, col }
    }
}

impl From<Cell> for Point {
    fn from(Cell { row, col }: Cell) -> Self {
        Self { col, row }
    }
}

/// A set of cells: a word for each row, a bit for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub [u64; ROWS]);

impl Cells {
    /// The bits of a row that stand for cells.
    const WHOLE_ROW: u64 = (1 << COLS) - 1;

    /// The rectangle from the top left to a corner.
    pub fn up_to(corner: Cell) -> Self {
        let bits = (2 << corner.col) - 1;
        Self(std::array::from_fn(|row| {
            bits * u64::from(row <= corner.row)
        }))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.row] >> cell.col & 1 == 1
    }

    /// Adds a cell, and tells whether it is new.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let new = !self.contains(cell);
        self.0[cell.row] |= 1 << cell.col;
        new
    }

    /// Takes a cell out, and tells whether it was there.
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was_there = self.contains(cell);
        self.0[cell.row] &= !(1 << cell.col);
        was_there
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> + use<> {
        members(0, self.0)
    }

    /// Those of a cell's eight neighbours that are in the set.
    pub fn near(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (top, mut rows) = (cell.row.saturating_sub(1), [0; 3]);
        for (row, mask) in neighbours(cell) {
            rows[row - top] = self.0[row] & mask;
        }
        members(top, rows)
    }

    /// The set's cells that are at most two rows and two columns from a cell.
    pub fn within_two(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (top, mask) = (cell.row.saturating_sub(2), 0b11111 << cell.col >> 2);
        let mut rows = [0; 5];
        for row in top..ROWS.min(cell.row + 3) {
            rows[row - top] = self.0[row] & mask;
        }
        members(top, rows)
    }

    /// Each row's cell that is furthest to the right, and so nearest to the exit.
    pub fn rightmost(&self) -> impl Iterator<Item = Cell> {
        let rows = self.0.iter().enumerate();
        rows.filter_map(|(row, bits)| Some(Cell::new(row, bits.checked_ilog2()? as usize)))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }

    pub fn or(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    /// The cells of the map that are not in the set.
    pub fn complement(&self) -> Self {
        Self(self.0.map(|row| !row & Self::WHOLE_ROW))
    }

    /// The set, grown by a cell in all eight directions.
    pub fn with_neighbours(&self) -> Self {
        Self(std::array::from_fn(|row| {
            let bits =
                self.0[row.saturating_sub(1)] | self.0[row] | self.0[(row + 1).min(ROWS - 1)];
            (bits << 1 | bits | bits >> 1) & Self::WHOLE_ROW
        }))
    }

    /// The set, grown by a step.
    pub fn with_steps(&self) -> Self {
        Self(std::array::from_fn(|row| {
            let here = self.0[row];
            let (above, below) = (row.saturating_sub(1), (row + 1).min(ROWS - 1));
            (here << 1 | here | here >> 1 | self.0[above] | self.0[below]) & Self::WHOLE_ROW
        }))
    }

    /// How many of a cell's eight neighbours are in the set.
    pub fn around(&self, cell: Cell) -> usize {
        const ONES: [usize; 8] = [0, 1, 1, 2, 1, 2, 2, 3];
        let three = |row: usize| {
            self.0
                .get(row)
                .map_or(0, |bits| ONES[(bits << 1 >> cell.col & 7) as usize])
        };
        let block = three(cell.row.wrapping_sub(1)) + three(cell.row) + three(cell.row + 1);
        block - usize::from(self.contains(cell))
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| _ = set.insert(cell));
        set
    }
}

/// A cell's neighbours, as rows with the bits of their columns.
pub fn neighbours(cell: Cell) -> impl Iterator<Item = (usize, u64)> {
    let three: u64 = (0b111 << cell.col >> 1) & Cells::WHOLE_ROW;
    let rows = cell.row.saturating_sub(1)..ROWS.min(cell.row + 2);
    rows.map(move |row| (row, three ^ u64::from(row == cell.row) << cell.col))
}

/// The cells of some rows of bits, of which the first is row `top`.
fn members<const N: usize>(top: usize, mut rows: [u64; N]) -> impl Iterator<Item = Cell> {
    let mut row = 0;
    std::iter::from_fn(move || {
        while *rows.get(row)? == 0 {
            row += 1;
        }
        let col = rows[row].trailing_zeros() as usize;
        rows[row] &= rows[row] - 1;
        Some(Cell::new(top + row, col))
    })
}
