//! Tournaments as they are stored. The files in `migrations/` explain the fields.

mod read;
mod write;

use std::time::Duration;

use super::{RunId, UnfinishedId};
use crate::games::{CourseProgress, Damage, Kind, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TournamentId(pub i64);

/// What is settled when a tournament is made.
#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub secret: [u8; 32],
    pub same_map: bool,
    pub bots: bool,
    pub rounds: Vec<Round>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub kind: Kind,
    pub length: Duration,
}

/// How far a tournament has come.
#[derive(Clone, Debug, Default)]
pub struct TournamentProgress {
    pub join_code: Option<String>,
    pub join_closed: bool,
    pub phase: Phase,
    pub opened: usize,
    pub auto: Option<Duration>,
    pub frozen_at: Option<RunId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Waiting,
    Open {
        closes: Duration,
    },
    /// Between rounds, and after the last round until the host ends the tournament.
    Between {
        opens: Option<Duration>,
    },
    Ended,
}

#[derive(Clone, Debug, Default)]
pub struct SeatRow {
    pub name: String,
    pub code: String,
    pub removed: bool,
    pub came: bool,
    pub admitted: bool,
    pub cleared: bool,
    pub extra: Duration,
    pub allowance: Duration,
    pub lessons: CourseProgress,
}

/// Which attempt of a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AttemptKey {
    pub seat: usize,
    pub round: usize,
    pub make_up: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct AttemptRow {
    pub key: AttemptKey,
    pub deadline: Option<Duration>,
    pub too_fast: bool,
}

/// The result of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub points: i32,
    /// Present if fewer steps break a tie.
    pub steps: Option<u32>,
    /// `None` while the run cannot be saved.
    pub run: Option<RunId>,
}

/// All of a tournament but its roster, read back.
pub struct StoredTournament {
    pub id: TournamentId,
    pub plan: Plan,
    pub progress: TournamentProgress,
    pub clock: Duration,
    pub seats: Vec<SeatRow>,
    pub attempts: Vec<StoredAttempt>,
}

pub struct StoredAttempt {
    pub row: AttemptRow,
    pub mark: Option<Mark>,
    /// The attempt's unfinished run, and whether a bot plays it.
    pub unfinished: Option<(UnfinishedId, Result<Record, Damage>, bool)>,
}
