//! The four directions on a board of cells.

use crate::screen::Key;

/// The order is part of the stored form of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    pub fn of_arrow(key: Key) -> Option<Self> {
        let arrows = [Key::Left, Key::Right, Key::Up, Key::Down];
        Some(Self::ALL[arrows.iter().position(|&arrow| arrow == key)?])
    }

    pub fn word(self) -> &'static str {
        ["left", "right", "up", "down"][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}
