//! What a player can do in a run, and how that is stored.

use super::cells::{COLS, Cell, ROWS};
use crate::games::{Action, Direction};

/// A move's code is `steps << 2 | direction`.
/// A flag's or a hint's is one of these plus its cell's index.
const FIRST_FLAG: usize = 1024;
const FIRST_HINT: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub direction: Direction,
    pub steps: usize,
}

impl Move {
    /// Any move of `COLS` steps or more leaves the map, so longer ones are cut to that.
    pub fn new(direction: Direction, steps: usize) -> Self {
        let steps = steps.min(COLS);
        Self { direction, steps }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    Move(Move),
    /// Puts a flag on the cell, or takes it off.
    Flag(Cell),
    /// The run stores the hint's cell, so hints can get better without changing a stored run.
    Hint(Cell),
}

impl Play {
    pub fn from_code(code: u32) -> Self {
        let code = code as usize;
        let cell = |first: usize| {
            let index = code.checked_sub(first).filter(|&index| index < ROWS * COLS);
            index.map(Cell::from_index)
        };
        (cell(FIRST_FLAG).map(Self::Flag))
            .or(cell(FIRST_HINT).map(Self::Hint))
            .unwrap_or(Self::Move(Move::new(Direction::ALL[code & 3], code >> 2)))
    }
}

impl From<Play> for Action {
    fn from(play: Play) -> Self {
        Self::Play(match play {
            Play::Move(Move { direction, steps }) => steps << 2 | direction as usize,
            Play::Flag(cell) => FIRST_FLAG + cell.index(),
            Play::Hint(cell) => FIRST_HINT + cell.index(),
        } as u32)
    }
}

impl From<Move> for Action {
    fn from(wanted: Move) -> Self {
        Play::Move(wanted).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Direction::*;

    #[test]
    fn stored_codes_are_pinned() {
        for (code, play) in [
            (4, Play::Move(Move::new(Left, 1))),
            (21, Play::Move(Move::new(Right, 5))),
            (10, Play::Move(Move::new(Up, 2))),
            (79, Play::Move(Move::new(Down, 19))),
            (1024, Play::Flag(Cell::new(0, 0))),
            (2023, Play::Flag(Cell::new(19, 49))),
            (2101, Play::Hint(Cell::new(1, 3))),
        ] {
            assert_eq!(Action::from(play), Action::Play(code));
            assert_eq!(Play::from_code(code), play);
        }
    }
}
