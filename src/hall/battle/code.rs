//! The code of a room.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

/// Without vowels they spell no word, and no command or difficulty is a code.
const LETTERS: &[u8; 19] = b"BCDFGHJKMNPQRSTVWXZ";

/// Short enough to call across a classroom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoomCode([u8; Self::LEN]);

impl RoomCode {
    pub const LEN: usize = 4;

    pub(super) fn random() -> Self {
        Self(std::array::from_fn(|_| {
            LETTERS[rand::random_range(..LETTERS.len())]
        }))
    }

    /// Reads a code in any case, with any signs or spaces between its letters.
    pub fn parse(typed: &str) -> Option<Self> {
        let letters = typed.nfkc().filter(|c| c.is_alphanumeric()).map(|c| {
            let byte = u8::try_from(c).ok()?.to_ascii_uppercase();
            LETTERS.contains(&byte).then_some(byte)
        });
        letters
            .collect::<Option<Vec<u8>>>()?
            .try_into()
            .ok()
            .map(Self)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}
