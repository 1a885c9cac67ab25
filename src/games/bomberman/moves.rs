//! What a player can do, as keys and as stored actions.

use crate::games::{Action, Direction};
use crate::screen::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Go(Direction),
    Bomb,
    /// Only the step variant needs it.
    Wait,
}

/// Every move with its key. A move's index here is its stored code.
const MOVES: [(Move, char); 6] = [
    (Move::Go(Direction::Left), 'a'),
    (Move::Go(Direction::Right), 'd'),
    (Move::Go(Direction::Up), 'w'),
    (Move::Go(Direction::Down), 's'),
    (Move::Bomb, 'b'),
    (Move::Wait, '.'),
];

impl Move {
    pub fn from_code(code: u32) -> Option<Self> {
        MOVES.get(code as usize).map(|&(wanted, _)| wanted)
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        let known = MOVES.iter().find(|(_, key)| *key == letter);
        known.map(|&(wanted, _)| wanted)
    }

    pub fn from_key(key: Key) -> Option<Self> {
        match key {
            Key::Char(' ') => Some(Self::Bomb),
            Key::Char('.') => None,
            Key::Char(letter) => Self::from_letter(letter.to_ascii_lowercase()),
            _ => Direction::of_arrow(key).map(Self::Go),
        }
    }
}

impl From<Move> for Action {
    fn from(wanted: Move) -> Self {
        let earlier = MOVES.iter().take_while(|(other, _)| *other != wanted);
        Self::Play(earlier.count() as u32)
    }
}
