//! The look of a cell.

use serde::{Deserialize, Serialize};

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

    /// Writes the sequence that selects this style, whatever came before.
    pub(super) fn select(self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\x1b[0");
        for (flag, code) in [(BOLD, b";1"), (DIM, b";2"), (REVERSE, b";7")] {
            if self.0 & flag != 0 {
                out.extend_from_slice(code);
            }
        }
        if self.0 & COLOUR != 0 {
            out.extend_from_slice(&[b';', b'3', b'0' + (self.0 & COLOUR)]);
        }
        out.push(b'm');
    }
}
