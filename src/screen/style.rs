//! The look of a cell.

use serde::{Deserialize, Serialize};

use super::Colour;

/// A colour and emphasis, in one byte.
///
/// Only the eight basic colours are used, so the player's own theme decides
/// how they look on a light or a dark background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Style(u8);

const COLOUR: u8 = 0b111;
const BOLD: u8 = 1 << 3;
const DIM: u8 = 1 << 4;
const REVERSE: u8 = 1 << 5;

impl Style {
    pub const PLAIN: Self = Self(0);
    pub const RED: Self = Self(1);
    pub const GREEN: Self = Self(2);
    pub const YELLOW: Self = Self(3);
    pub const BLUE: Self = Self(4);
    pub const MAGENTA: Self = Self(5);
    pub const CYAN: Self = Self(6);
    pub const BOLD: Self = Self(BOLD);
    pub const DIM: Self = Self(DIM);

    pub const fn bold(self) -> Self {
        Self(self.0 | BOLD)
    }

    pub const fn reverse(self) -> Self {
        Self(self.0 | REVERSE)
    }

    pub(super) fn is_reverse(self) -> bool {
        self.0 & REVERSE != 0
    }

    /// The text's colour on top of pixels, where the terminal's theme might be unreadable.
    pub(super) fn ink(self) -> Colour {
        match Self(self.0 & (COLOUR | DIM)) {
            Self::RED => Colour::rgb(5, 1, 1),
            Self::GREEN => Colour::rgb(2, 5, 1),
            Self::YELLOW => Colour::rgb(5, 5, 1),
            Self::BLUE => Colour::rgb(2, 3, 5),
            Self::MAGENTA => Colour::rgb(5, 2, 5),
            Self::CYAN => Colour::rgb(2, 5, 5),
            Self::DIM => Colour::grey(17),
            _ => Colour::WHITE,
        }
    }

    /// Compares two rows of equal length. It has no early exit, so that the
    /// compiler can check many cells at a time.
    pub(super) fn all_eq(these: &[Self], those: &[Self]) -> bool {
        let pairs = these.iter().zip(those);
        pairs.fold(0, |any, (a, b)| any | a.0 ^ b.0) == 0
    }

    /// Writes the sequence that turns a terminal from the `old` style to this one.
    pub(super) fn select(self, old: Self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[");
        let start = out.len();
        let mut write = |wanted: bool, code: &[u8]| {
            if wanted {
                out.extend((out.len() > start).then_some(b';'));
                out.extend_from_slice(code);
            }
        };
        // With no parameter at all, the sequence is a reset already.
        write(old != Self::PLAIN && self != Self::PLAIN, b"0");
        for (flag, code) in [(BOLD, b"1"), (DIM, b"2"), (REVERSE, b"7")] {
            write(self.0 & flag != 0, code);
        }
        write(self.0 & COLOUR != 0, &[b'3', b'0' + (self.0 & COLOUR)]);
        out.push(b'm');
    }
}
