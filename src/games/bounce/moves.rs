//! What a player can do, as keys and as stored actions.

use super::park;
use crate::games::Action;
use crate::games::plane::Vec2;
use crate::screen::Key;

/// The mouse asks for a jump from this height up.
const HIGH: f64 = 12.0;
/// The code of [`Move::Reach`] for the left wall. Those before it are kept for keys.
const FIRST_REACH: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Left,
    Right,
    Jump,
    Stop,
    /// Only the step variant needs it.
    Wait,
    /// Go to a place, and jump there if it is high.
    Reach {
        x: u32,
        high: bool,
    },
}

/// The moves that keys make, each with its letters. A move's place here is its stored code.
const KEYS: [(Move, &str); 5] = [
    (Move::Left, "a"),
    (Move::Right, "d"),
    (Move::Jump, "jw "),
    (Move::Stop, "s"),
    (Move::Wait, "."),
];

impl Move {
    pub fn from_code(code: u32) -> Option<Self> {
        let Some(place) = code.checked_sub(FIRST_REACH) else {
            return Some(KEYS.get(code as usize)?.0);
        };
        let (x, high) = (place / 2, place % 2 == 1);
        (f64::from(x) <= park::WIDTH).then_some(Self::Reach { x, high })
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Some(KEYS.iter().find(|(_, keys)| keys.contains(letter))?.0)
    }

    pub fn from_key(key: Key) -> Option<Self> {
        match key {
            Key::Char(letter) if letter != '.' => Self::from_letter(letter.to_ascii_lowercase()),
            _ => None,
        }
    }

    pub fn reach(place: Vec2) -> Self {
        let x = place.x.clamp(0.0, park::WIDTH).round() as u32;
        let high = place.y >= HIGH;
        Self::Reach { x, high }
    }
}

impl From<Move> for Action {
    fn from(wanted: Move) -> Self {
        Self::Play(match wanted {
            Move::Reach { x, high } => FIRST_REACH + 2 * x + u32::from(high),
            _ => KEYS.iter().take_while(|key| key.0 != wanted).count() as u32,
        })
    }
}
