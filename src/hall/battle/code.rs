//! The code of a room.

use std::fmt;

use crate::hall::alphabet::Alphabet;

/// With no vowel, a code spells no word, so it is never a command or a difficulty.
const ALPHABET: Alphabet = Alphabet {
    symbols: b"BCDFGHJKMNPQRSTVWXZ",
    misread: &[],
};

/// A code is short enough to call across a classroom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoomCode([u8; Self::LEN]);

impl RoomCode {
    pub const LEN: usize = 4;

    pub(super) fn random() -> Self {
        Self(ALPHABET.random())
    }

    pub fn parse(typed: &str) -> Option<Self> {
        ALPHABET.parse(typed).map(Self)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}
