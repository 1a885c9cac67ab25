//! A run as it is stored, and what can be wrong with it.

use super::{Day, Kind, Seed};

/// All that it takes to play a run again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub kind: Kind,
    /// The version of the rules under which the run began.
    pub rules: u32,
    pub seed: Seed,
    pub inputs: Vec<u8>,
    pub play_ms: u64,
}

impl Record {
    /// Present for a run on a daily map.
    pub fn day(&self) -> Option<Day> {
        self.kind.is_daily().then(|| self.seed.day())
    }
}

/// What is wrong with a stored run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("its {0} cannot be read")]
    Unreadable(&'static str),
    #[error("this version has no such game")]
    Kind,
    #[error("this version lacks version {0} of its rules")]
    Rules(u32),
    #[error("its move {0} breaks the rules")]
    Illegal(usize),
    #[error("its moves stop before the end")]
    Unfinished,
    #[error("it is stored as unfinished, but its moves end it")]
    Finished,
    #[error("it is stored with {stored} points, but its moves give {played}")]
    Points { stored: i32, played: i32 },
    #[error("its stored {0} is not that of its moves")]
    Differs(&'static str),
    #[error("its map or its place does not fit the other runs of its race")]
    Misplaced,
}
