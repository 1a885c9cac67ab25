//! The map: where the booms are. Stored runs depend on every detail of how a seed lays them.

use std::ops::RangeInclusive;

use super::Mode;
use super::cells::{COLS, Cell, Cells, ROWS};
use crate::games::seed::Dice;
use crate::games::{Difficulty, Direction, Kind, Seed};

pub const ENTRANCE: Cell = Cell::new(0, 0);
/// The exit of every map but a lesson's.
pub const EXIT: Cell = Cell::new(ROWS - 1, COLS - 1);

pub fn boom_count(difficulty: Difficulty) -> usize {
    match difficulty {
        Difficulty::Beginner => 10,
        Difficulty::Intermediate => 50,
        Difficulty::Advance => 100,
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub booms: Cells,
    /// The map's bottom right corner.
    pub exit: Cell,
}

impl Map {
    /// The map of a seed, crossable or not.
    pub fn generate(kind: Kind, seed: Seed) -> Self {
        let (mode, mut dice) = (Mode::of(kind), seed.dice());
        let mut map = Self {
            booms: Cells::default(),
            exit: EXIT,
        };
        let mut missing = boom_count(kind.difficulty);
        // A boom beside the entrance would make the first step a guess.
        let clear_to = usize::from(mode != Mode::Classic);
        let mut lay = |cell: Cell| {
            let is_free = cell.row.max(cell.col) > clear_to && cell != EXIT;
            missing -= usize::from(missing > 0 && is_free && map.booms.insert(cell));
            missing
        };
        if mode == Mode::Logic {
            lay_walls(kind.difficulty, &mut dice, |cell| _ = lay(cell));
        }
        while lay(Cell::from_index(dice.below((ROWS * COLS) as u32) as usize)) > 0 {}
        map
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.row <= self.exit.row && cell.col <= self.exit.col
    }

    /// The most steps from a cell that stay on the map.
    pub fn room(&self, from: Cell, direction: Direction) -> usize {
        match direction {
            Direction::Left => from.col,
            Direction::Right => self.exit.col - from.col,
            Direction::Up => from.row,
            Direction::Down => self.exit.row - from.row,
        }
    }
}

/// Lays broken walls from edge to edge, so that no way of zeros leads across: one that cuts off
/// each of the two corners, and some from top to bottom between those.
fn lay_walls(difficulty: Difficulty, dice: &mut Dice, mut lay: impl FnMut(Cell)) {
    let opposite = |cell: Cell| Cell::new(EXIT.row - cell.row, EXIT.col - cell.col);
    lay_wall(5..=8, -2..=-1, dice, &mut lay);
    lay_wall(5..=8, -2..=-1, dice, |cell| lay(opposite(cell)));
    if difficulty != Difficulty::Beginner {
        for start in [12..=16, 23..=27, 34..=38] {
            lay_wall(start, -2..=2, dice, &mut lay);
        }
    }
}

/// Goes down from the top edge until it meets another. Each boom is two or three rows below the
/// last, and `drift` columns to its right.
fn lay_wall(
    start: RangeInclusive<isize>,
    drift: RangeInclusive<isize>,
    dice: &mut Dice,
    mut lay: impl FnMut(Cell),
) {
    let mut roll = |range: &RangeInclusive<isize>| {
        range.start() + dice.below((range.end() - range.start() + 1) as u32) as isize
    };
    let (mut row, mut col) = (roll(&(0..=1)), roll(&start));
    loop {
        let cell = Cell::new(
            EXIT.row.min(row as usize),
            col.clamp(0, EXIT.col as isize) as usize,
        );
        lay(cell);
        if cell.col <= 1 || cell.row >= EXIT.row - 1 {
            return;
        }
        (row, col) = (row + roll(&(2..=3)), col + roll(&drift));
    }
}
