//! Finds out whether a terminal shows half blocks, before it is sent any.
//!
//! Their bytes are control codes outside UTF-8. One of them makes xterm protect all
//! that follows from being erased.

use std::time::{Duration, Instant};

use crate::screen::Size;

/// Writes `±` in row 2, and asks for the cursor's position. The cursor moves by one column only
/// in UTF-8, and only if no East Asian setting makes such characters wide.
const PROBE: &[u8] = "\x1b[2;1H±\x1b[6n".as_bytes();
/// Ends xterm's protection against erasing, and does a soft reset.
const RESET: &[u8] = b"\x1bW\x1b[!p";
/// A terminal that does not answer within this time is judged by its type alone.
const ANSWER_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Glyphs {
    #[default]
    Unasked,
    /// The probe is sent, and its answer is awaited until this time.
    Asked(Instant),
    Unanswered,
    Answered(bool),
}

impl Glyphs {
    /// Whether half blocks show. `None` means that the probe awaits its answer, and has left
    /// a character on the screen.
    pub fn show(&mut self, now: Instant, out: &mut Vec<u8>) -> Option<bool> {
        match *self {
            Self::Unasked => {
                out.extend_from_slice(PROBE);
                *self = Self::Asked(now + ANSWER_TIMEOUT);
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

    /// Takes a report of the cursor's position, and tells whether it answers the probe.
    pub fn on_cursor(&mut self, at: Size, out: &mut Vec<u8>) -> bool {
        let is_answer = at.rows == 2 && matches!(self, Self::Asked(_) | Self::Unanswered);
        if is_answer {
            let (shown, was) = (at.cols == 2, *self);
            *self = Self::Answered(shown);
            if was == Self::Unanswered && !shown {
                out.extend_from_slice(RESET);
            }
        }
        is_answer
    }
}
