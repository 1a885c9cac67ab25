//! Cells, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use crate::games::Direction;

/// The side of the largest board, its boundary wall included.
pub const SIDE: usize = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u16);

impl Cell {
    pub const fn at(row: usize, col: usize) -> Self {
        Self((row * SIDE + col) as u16)
    }

    pub fn row(self) -> usize {
        usize::from(self.0) / SIDE
    }

    pub fn col(self) -> usize {
        usize::from(self.0) % SIDE
    }

    /// The cell must be inside the boundary wall.
    pub fn next(self, way: Direction) -> Self {
        Self(match way {
            Direction::Left => self.0 - 1,
            Direction::Right => self.0 + 1,
            Direction::Up => self.0 - SIDE as u16,
            Direction::Down => self.0 + SIDE as u16,
        })
    }

    /// Rows plus columns.
    pub fn distance(self, other: Self) -> usize {
        self.row().abs_diff(other.row()) + self.col().abs_diff(other.col())
    }

    fn bit(self) -> (usize, u128) {
        (usize::from(self.0 / 128), 1 << (self.0 % 128))
    }
}

/// A bit for each cell, so that a search takes a whole step in a few instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells([u128; 3]);

impl Cells {
    pub fn contains(self, cell: Cell) -> bool {
        let (word, bit) = cell.bit();
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, cell: Cell) {
        let (word, bit) = cell.bit();
        self.0[word] |= bit;
    }

    /// Tells whether the cell was there.
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was = self.contains(cell);
        *self -= cell.into();
        was
    }

    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// In reading order.
    pub fn iter(mut self) -> impl Iterator<Item = Cell> + Clone {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&word| word != 0)?;
            let bit = self.0[word].trailing_zeros() as u16;
            self.0[word] &= self.0[word] - 1;
            Some(Cell(word as u16 * 128 + bit))
        })
    }

    /// These cells, and those of `open` that are next to one.
    pub fn spread(self, open: Self) -> Self {
        let [low, middle, high] = self.0;
        let around = |below: u128, word: u128, above: u128| {
            let rows = word << SIDE | below >> (128 - SIDE) | word >> SIDE | above << (128 - SIDE);
            rows | word << 1 | below >> 127 | word >> 1 | above << 127
        };
        let near = [
            around(0, low, middle),
            around(low, middle, high),
            around(middle, high, 0),
        ];
        self | Self(near) & open
    }

    /// What a walk over `open` reaches in 0 steps, in 1, and so on until that is all.
    pub fn ripples(self, open: Self) -> impl Iterator<Item = Self> {
        let next =
            move |&reached: &Self| Some(reached.spread(open)).filter(|&more| more != reached);
        std::iter::successors(Some(self), next)
    }

    /// All that a walk over `open` reaches.
    pub fn region(self, open: Self) -> Self {
        self.ripples(open).last().unwrap_or(self)
    }

    /// The fewest steps from one of these cells to `cell`.
    pub fn steps_to(self, cell: Cell, open: Self) -> Option<usize> {
        (self.ripples(open | cell.into())).position(|reached| reached.contains(cell))
    }
}

impl From<Cell> for Cells {
    fn from(cell: Cell) -> Self {
        [cell].into_iter().collect()
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] | a, self.0[1] | b, self.0[2] | c])
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] & a, self.0[1] & b, self.0[2] & c])
    }
}

impl Sub for Cells {
    type Output = Self;

    fn sub(self, Self([a, b, c]): Self) -> Self {
        self & Self([!a, !b, !c])
    }
}

impl BitOrAssign for Cells {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for Cells {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
