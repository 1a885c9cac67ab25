//! What a player sees and presses: the cell grid, its three outputs, and keys.

mod abilities;
mod ansi;
mod bulletin;
mod cells;
mod grid;
mod key;
mod keyboard;
mod message;
mod pixels;
mod plain;
mod style;

pub use abilities::Abilities;
pub use ansi::Terminal;
pub use bulletin::bulletin;
pub use cells::{Cells, Patch};
pub use grid::{Grid, Point, Size, display_width};
pub use key::{Key, Mouse};
pub use keyboard::Keyboard;
pub use message::{
    Message, capitalised, clock, count, countdown, fitted, ordinal, padded, quoted, whole_seconds,
};
pub use pixels::{Canvas, Colour};
pub use plain::{write_coloured_rows, write_line, write_rows};
pub use style::Style;

/// The screen that every page is laid out for.
pub const STANDARD: Size = Size { cols: 80, rows: 24 };

/// The least that a terminal needs: one row less, as tmux takes one for its status bar.
pub const MIN_WINDOW: Size = Size {
    cols: STANDARD.cols,
    rows: STANDARD.rows - 1,
};

/// The most that a picture fills of a larger window.
pub const MAX_PICTURE: Size = Size {
    cols: 250,
    rows: 80,
};

/// The rows that a page may fill; messages and the prompt take the rest.
pub const PAGE_ROWS: usize = 21;

/// The rows that every terminal has for messages.
pub const MESSAGE_ROWS: usize = MIN_WINDOW.rows - PAGE_ROWS;

/// Text stays out of the last column, where some terminals wrap early.
pub const TEXT_COLS: usize = STANDARD.cols - 1;
