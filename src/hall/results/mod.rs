//! Finished runs: how they rank, which of them are kept, and their replays.

mod archive;
mod board;
mod daily;
mod leaderboard;
mod races;
mod retention;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use tokio::sync::Notify;

pub use archive::{Archive, Replay, ReplayError};
pub use board::{Board, BoardId, Row, SERIES};
pub use leaderboard::{Leaderboard, Standing};
pub(super) use retention::{InUse, Played, QUICK_MS};

use self::leaderboard::EarlierBests;
use self::races::RacesUnderWay;
use self::retention::Retention;
use super::name::Name;
use crate::store::{Maintenance, RaceId, RunId, Stored};
use crate::util::{lock, now};

pub struct Results {
    leaderboard: Mutex<Leaderboard>,
    retention: Mutex<Retention>,
    pub(super) races: Arc<RacesUnderWay>,
    /// Wakes the task that deletes a flood's oldest results.
    pub(super) trim_due: Notify,
}

impl Results {
    pub(super) fn new(leaderboard: Leaderboard, next_race: RaceId) -> Arc<Self> {
        Arc::new(Self {
            leaderboard: Mutex::new(leaderboard),
            retention: Mutex::default(),
            races: Arc::new(RacesUnderWay::new(next_race)),
            trim_due: Notify::new(),
        })
    }

    /// Locks the leaderboard. The guard must not be held across an `await`.
    pub fn leaderboard(&self) -> MutexGuard<'_, Leaderboard> {
        lock(&self.leaderboard)
    }

    pub fn has_name(&self, name: &Name) -> bool {
        !self.leaderboard().best_runs(name).is_empty()
    }

    /// Ranks a committed practice result, and decides whether it is kept for good.
    pub(super) fn record(&self, run: Stored, played: &Played, in_use: InUse) -> Option<Standing> {
        let (before, standing) = match run.summary.zip(played.name.as_ref()) {
            Some((summary, name)) => {
                let mut leaderboard = self.leaderboard();
                let before = leaderboard.earlier_bests(name, BoardId::of(&summary));
                (before, leaderboard.rank(&summary))
            }
            None => (EarlierBests::default(), None),
        };
        if lock(&self.retention).record(run.id, in_use, played, &before, now()) {
            self.trim_due.notify_one();
        }
        standing
    }

    /// Whether a name may get its first key or profile, which stores it for good.
    pub(super) fn allows_keeping(&self, name: &Name) -> bool {
        let best_runs = self.leaderboard().best_runs(name);
        lock(&self.retention).allows_keeping(&best_runs, now())
    }

    /// The oldest provisional results that no longer fit, up to a number.
    pub(super) fn overflow(&self, most: usize) -> Vec<RunId> {
        lock(&self.retention).overflow(most)
    }

    /// Deletes runs, and the names that then have nothing stored and are not `online`. With
    /// `refill`, a player's next best run takes a deleted one's place on a board.
    pub(super) fn delete(
        &self,
        database: &Maintenance<'_>,
        runs: &[RunId],
        online: &HashSet<String>,
        refill: bool,
    ) -> Result<()> {
        let named = database.delete_runs(runs, online)?;
        lock(&self.retention).forget(runs);
        let mut unranked: Vec<_> = (named.into_iter())
            .filter(|run| self.leaderboard().remove_run(run) && refill)
            .map(|run| run.player)
            .collect();
        unranked.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        unranked.dedup();
        for player in &unranked {
            for run in database.summaries_of(player)? {
                self.leaderboard().record(&run);
            }
        }
        Ok(())
    }
}
