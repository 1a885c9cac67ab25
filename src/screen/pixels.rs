//! Pictures in colour, with two pixels to a cell.

use serde::{Deserialize, Serialize};

/// One of xterm's 240 fixed colours. Its first 16 are left out, as a theme changes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Colour(pub(super) u8);

impl Colour {
    /// Whatever the terminal shows by itself.
    pub(super) const NONE: Self = Self(0);
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    pub const WHITE: Self = Self::rgb(5, 5, 5);

    /// Each part is from 0 to 5.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self(16 + 36 * red + 6 * green + blue)
    }

    /// From 0, nearly black, to 23.
    pub const fn grey(level: u8) -> Self {
        Self(232 + level)
    }
}

/// The pixels of some whole rows of a grid, from the top left. Drawing outside is clipped.
pub struct Canvas<'a> {
    pub(super) pixels: &'a mut [Colour],
    pub(super) width: usize,
}

impl Canvas<'_> {
    pub fn width(&self) -> i32 {
        self.width as i32
    }

    pub fn height(&self) -> i32 {
        (self.pixels.len() / self.width) as i32
    }

    pub fn dot(&mut self, x: i32, y: i32, colour: Colour) {
        self.span(x, x + 1, y, colour);
    }

    /// Fills a row from `left` to just before `right`.
    pub fn span(&mut self, left: i32, right: i32, y: i32, colour: Colour) {
        let (left, right) = (left.max(0), right.min(self.width()));
        if left < right && y >= 0 {
            let start = y as usize * self.width;
            if let Some(span) = (self.pixels).get_mut(start + left as usize..start + right as usize)
            {
                span.fill(colour);
            }
        }
    }
}
