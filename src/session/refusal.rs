//! Why an input is refused.

use serde::Serialize;

use super::Next;

/// Programs rely on these names, so none may ever change. `docs/bots.md` has
/// their meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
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
}

impl Code {
    pub(super) fn refuse(self, why: impl Into<String>) -> Next {
        Next::Refuse(self, why.into())
    }
}

pub fn unreadable() -> Next {
    Code::StorageFailed.refuse("The server cannot read its results just now. Tell the host.")
}
