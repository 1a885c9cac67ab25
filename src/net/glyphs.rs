//! Finds out whether a terminal shows half blocks, before it is sent any.
//!
//! Their bytes are control codes outside UTF-8. One of them makes xterm protect all
//! that follows from being erased.

use std::time::{Duration, Instant};

use crate::screen::Size;

/// Writes a sign in row 2, and asks where the cursor is. Only in UTF-8, and where East
/// Asian settings do not double such signs, has it moved by one column.
const QUESTION: &[u8] = "\x1b[2;1H±\x1b[6n".as_bytes();
/// Ends xterm's protection, and resets it softly.
const REMEDY: &[u8] = b"\x1bW\x1b[!p";
/// A terminal that has not answered by then is taken at its type's word.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Glyphs {
    #[default]
    Unasked,
    /// With the time at which the wait for the terminal's answer ends.
    Asked(Instant),
    Unanswered,
    Answered(bool),
}

impl Glyphs {
    /// Whether they show. `None` means that the question is out, and has left a mark.
    pub fn show(&mut self, now: Instant, out: &mut Vec<u8>) -> Option<bool> {
        match *self {
            Self::Unasked => {
                out.extend_from_slice(QUESTION);
                *self = Self::Asked(now + PATIENCE);
                None
            }
            Self::Asked(_) => None,
            Self::Unanswered => Some(true),
            Self::Answered(shown) => Some(shown),
        }
    }

    pub fn deadline(self) -> Option<Instant> {
        match self {
            Self::Asked(until) => Some(until),
            _ => None,
        }
    }

    pub fn on_timer(&mut self, now: Instant) {
        if self.deadline().is_some_and(|until| until <= now) {
            *self = Self::Unanswered;
        }
    }

    /// Takes a report of the cursor's position, and tells whether it is the answer.
    pub fn on_cursor(&mut self, at: Size, out: &mut Vec<u8>) -> bool {
        let is_answer = at.rows == 2 && matches!(self, Self::Asked(_) | Self::Unanswered);
        if is_answer {
            let (shown, was) = (at.cols == 2, *self);
            *self = Self::Answered(shown);
            if was == Self::Unanswered && !shown {
                out.extend_from_slice(REMEDY);
            }
        }
        is_answer
    }
}
