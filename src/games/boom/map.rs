//! The map: where the booms are.

use super::CLUES;
use crate::games::{Difficulty, Direction, Kind, Seed};

pub const ROWS: usize = 20;
pub const COLS: usize = 50;
pub const ENTRANCE: Cell = Cell::new(0, 0);
pub const EXIT: Cell = Cell::new(ROWS - 1, COLS - 1);

pub fn boom_count(difficulty: Difficulty) -> usize {
    match difficulty {
        Difficulty::Beginner => 10,
        Difficulty::Intermediate => 50,
        Difficulty::Advance => 100,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub row: usize,
    pub col: usize,
}

impl Cell {
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The most steps that stay on the map.
    pub fn room(self, direction: Direction) -> usize {
        match direction {
            Direction::Left => self.col,
            Direction::Right => COLS - 1 - self.col,
            Direction::Up => self.row,
            Direction::Down => ROWS - 1 - self.row,
        }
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

    /// Rows plus columns to the exit.
    pub fn distance_to_exit(self) -> usize {
        self.room(Direction::Right) + self.room(Direction::Down)
    }
}

/// A set of cells: a word for each row, a bit for each column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub [u64; ROWS]);

impl Cells {
    /// The bits of a row that stand for cells.
    const WHOLE_ROW: u64 = (1 << COLS) - 1;

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.row] >> cell.col & 1 == 1
    }

    /// Adds a cell, and tells whether it is new.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let new = !self.contains(cell);
        self.0[cell.row] |= 1 << cell.col;
        new
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().enumerate().flat_map(|(row, &bits)| {
            let mut left = bits;
            std::iter::from_fn(move || {
                let cell = (left != 0).then(|| Cell::new(row, left.trailing_zeros() as usize));
                left &= left.wrapping_sub(1);
                cell
            })
        })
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

#[derive(Clone, Debug)]
pub struct Map {
    pub booms: Cells,
}

impl Map {
    /// The map of a seed, crossable or not. Stored runs depend on every detail.
    pub fn generate(kind: Kind, seed: Seed) -> Self {
        // A boom beside the entrance would make the first step a guess.
        let clear_to = usize::from(kind.variant == CLUES);
        let mut dice = seed.dice();
        let mut booms = Cells::default();
        let mut missing = boom_count(kind.difficulty);
        while missing > 0 {
            let index = dice.below((ROWS * COLS) as u32) as usize;
            let cell = Cell::new(index / COLS, index % COLS);
            if cell.row.max(cell.col) > clear_to && cell != EXIT && booms.insert(cell) {
                missing -= 1;
            }
        }
        Self { booms }
    }
}
