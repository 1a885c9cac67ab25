//! Tournaments as they are stored. The files in `migrations/` explain the fields.

mod read;
mod write;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Amendments, AttemptKey, ClassId, RunId, StoredAttempt, TeacherId};
use crate::games::Kind;
use crate::store::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TournamentId(pub i64);

/// What is settled when a tournament is made.
#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub secret: [u8; 32],
    pub same_map: bool,
    pub bots: bool,
    /// `None` if the host made it.
    pub teacher: Option<TeacherId>,
    pub created_at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub visibility: Visibility,
    /// The time that everybody has been given on top in the open round.
    pub added: Duration,
}

/// How much of the standings the class sees. A student always sees their own line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    All,
    Leaders,
    None,
}

impl Visibility {
    pub const ALL: [Self; 3] = [Self::All, Self::Leaders, Self::None];

    pub fn name(self) -> &'static str {
        ["all", "leaders", "none"][self as usize]
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::All => "The class sees all the standings",
            Self::Leaders => "The class sees only the leaders",
            Self::None => "Students see only their own scores",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }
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
    pub profile: Profile,
    pub amendments: Amendments,
}

#[derive(Clone, Copy, Debug)]
pub struct AttemptRow {
    pub key: AttemptKey,
    pub deadline: Option<Duration>,
    pub too_fast: bool,
    pub withdrawn: bool,
}

/// All of a tournament but its roster, read back.
pub struct StoredTournament {
    pub id: TournamentId,
    pub class: Option<ClassId>,
    pub plan: Plan,
    pub rounds: Vec<Round>,
    pub progress: TournamentProgress,
    pub clock: Duration,
    pub seats: Vec<SeatRow>,
    pub attempts: Vec<StoredAttempt<AttemptRow>>,
}
