//! Key presses, whatever bytes or browser event carried them.

use super::Point;

/// One key press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A printable character. Bytes that were not UTF-8 arrive as U+FFFD.
    Char(char),
    /// A letter pressed with Ctrl, in lower case.
    Ctrl(char),
    Enter,
    Backspace,
    Delete,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    /// A turn of the mouse wheel.
    WheelUp,
    WheelDown,
    /// A button of the mouse, at a cell that may be outside the window.
    Mouse(Mouse, Point),
}

impl Key {
    pub fn is_arrow(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }
}

/// What a button did. All but `RightPress` are about the left one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mouse {
    Press,
    Drag,
    Release,
    RightPress,
}
