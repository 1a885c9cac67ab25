//! Why a command is refused.

use std::time::{Duration, Instant};

use serde::Serialize;

/// How long the answer to a wrong key or code waits, which slows guessing.
pub const GUESS_DELAY: Duration = Duration::from_secs(1);

pub type Result<T> = std::result::Result<T, CommandError>;

pub struct CommandError {
    pub code: ErrorCode,
    pub text: String,
    /// The client is not told before this time, and no input is taken meanwhile.
    pub not_before: Option<Instant>,
}

/// Programs rely on these names, so none may ever change.
/// `docs/developers/bots.md` has their meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BadJson,
    BadRequest,
    UnknownCommand,
    UnsupportedVersion,
    LineTooLong,
    WrongState,
    BadName,
    NameInUse,
    NameLookalike,
    KeyRequired,
    WrongKey,
    NameRequired,
    AlreadyProtected,
    UnknownGame,
    UnfinishedRun,
    BadMove,
    IllegalMove,
    TooManyMoves,
    UnknownRun,
    DamagedRun,
    NotPlaying,
    StorageFailed,
    UnknownSeat,
    SeatRefused,
    NoAttempt,
    Paused,
    NotAllowed,
    RealTime,
    Banned,
    UnknownActivity,
    ActivityRequired,
    UnknownRoom,
    Held,
}

impl ErrorCode {
    pub fn error(self, text: impl Into<String>) -> CommandError {
        CommandError {
            code: self,
            text: text.into(),
            not_before: None,
        }
    }

    pub fn refuse<T>(self, text: impl Into<String>) -> Result<T> {
        Err(self.error(text))
    }

    pub fn refuse_at<T>(self, time: Instant, text: impl Into<String>) -> Result<T> {
        Err(CommandError {
            not_before: Some(time),
            ..self.error(text)
        })
    }
}

pub fn unreadable_store() -> CommandError {
    ErrorCode::StorageFailed.error("The server cannot read its results just now. Tell the host.")
}
