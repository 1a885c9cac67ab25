//! Key presses, whatever bytes or browser event carried them.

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
}
