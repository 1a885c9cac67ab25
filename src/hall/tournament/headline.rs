//! Where a tournament and its students stand, as anybody may know it.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Seat, TournamentGuard};
use crate::screen::countdown;
use crate::store::Phase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Waiting,
    Open,
    Between,
    /// All rounds have been played, but the host has not ended the tournament.
    Played,
    Ended,
}

/// Where a tournament stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headline {
    pub stage: Stage,
    /// The round that was opened last, counted from 1.
    pub round: usize,
    pub rounds: usize,
    pub paused: bool,
    pub frozen: bool,
    /// The time until the open round closes, or the next opens by itself.
    pub left_ms: Option<u64>,
}

/// What a student is doing about the round that was opened last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Absent,
    Waiting,
    Playing,
    Done,
    Removed,
}

impl Headline {
    pub fn closed_rounds(self) -> usize {
        self.round - usize::from(self.stage == Stage::Open)
    }

    pub fn left(&self) -> Option<Duration> {
        self.left_ms.map(Duration::from_millis)
    }

    /// Whether the marks are final, apart from make-ups.
    pub fn is_final(&self) -> bool {
        matches!(self.stage, Stage::Played | Stage::Ended)
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, rounds, .. } = self;
        match (self.stage, self.left().map(countdown)) {
            (Stage::Waiting, _) => write!(f, "It has not started"),
            (Stage::Open, left) => {
                let state = if self.paused { "paused" } else { "open" };
                let left = left.unwrap_or_default();
                return write!(f, "Round {round} of {rounds} is {state}, with {left} left");
            }
            (Stage::Between, Some(left)) => {
                write!(f, "Round {} of {rounds} opens in {left}", round + 1)
            }
            (Stage::Between, None) => write!(f, "Round {round} of {rounds} is over"),
            (Stage::Played, _) => write!(f, "The last round is over"),
            (Stage::Ended, _) => write!(f, "The tournament has ended"),
        }?;
        f.write_str(if self.paused { " (paused)" } else { "" })
    }
}

impl Activity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::Waiting => "waiting",
            Self::Playing => "playing",
            Self::Done => "done",
            Self::Removed => "removed",
        }
    }
}

impl TournamentGuard<'_> {
    pub fn headline(&self) -> Headline {
        let (progress, time) = (&self.state.progress, self.time);
        let (stage, until) = match progress.phase {
            Phase::Waiting => (Stage::Waiting, None),
            Phase::Open { closes } if time < closes => (Stage::Open, Some(closes)),
            Phase::Open { .. } => {
                let seats = self.state.seats.iter();
                let windows = seats.filter_map(|seat| seat.open_until(progress, time));
                (Stage::Open, windows.max())
            }
            Phase::Between { opens } if self.has_next_round() => (Stage::Between, opens),
            Phase::Between { .. } => (Stage::Played, None),
            Phase::Ended => (Stage::Ended, None),
        };
        Headline {
            stage,
            round: progress.opened,
            rounds: self.state.rounds.len(),
            paused: self.state.paused,
            frozen: progress.frozen_at.is_some(),
            left_ms: until.map(|until| self.ms_until(until)),
        }
    }

    pub fn ms_until(&self, deadline: Duration) -> u64 {
        deadline.saturating_sub(self.time).as_millis() as u64
    }

    pub fn activities(&self) -> Vec<Activity> {
        let activity = |seat: &Seat| match () {
            () if seat.row.removed => Activity::Removed,
            () if seat.running().is_some() => Activity::Playing,
            () if seat.latest_mark(&self.state.progress).is_some() => Activity::Done,
            () if seat.is_connected() => Activity::Waiting,
            () => Activity::Absent,
        };
        self.state.seats.iter().map(activity).collect()
    }
}
