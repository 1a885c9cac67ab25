//! Deletes a flood's results: its oldest while it lasts, and the rest when the host asks.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tracing::{debug, info};

use super::retention::{QUICK_MS, Retention};
use super::{Hall, Leaderboard};
use crate::store::{Durability, Maintenance, RunId, Throwaway, unix_ms};
use crate::util::lock;

/// The runs that one commit deletes at most.
const TRIM_STEP: usize = 4096;

/// What `boomhall prune` is to delete.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prune {
    pub max_points: i32,
    /// Only runs of the last so many hours.
    pub hours: Option<u32>,
    /// Only count.
    pub dry_run: bool,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pruned {
    pub runs: usize,
    pub names: usize,
}

/// What the writer thread needs in order to delete runs. It must not hold the hall itself,
/// whose drop waits for that thread.
#[derive(Clone)]
struct Deleter {
    leaderboard: Arc<Mutex<Leaderboard>>,
    retention: Arc<Mutex<Retention>>,
    /// The keys of the names in use, which a battle under way may need.
    online: Arc<HashSet<String>>,
}

impl Deleter {
    /// With `refill`, a player's next best run takes a deleted one's place on a board.
    fn delete(&self, database: &Maintenance<'_>, runs: &[RunId], refill: bool) -> Result<()> {
        let named = database.delete_runs(runs, &self.online)?;
        lock(&self.retention).forget(runs);
        let mut unranked: Vec<_> = (named.into_iter())
            .filter(|run| lock(&self.leaderboard).remove_run(run) && refill)
            .map(|run| run.player)
            .collect();
        unranked.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        unranked.dedup();
        for player in &unranked {
            for run in database.summaries_of(player)? {
                lock(&self.leaderboard).record(run);
            }
        }
        Ok(())
    }
}

impl Hall {
    fn deleter(&self) -> Deleter {
        let lobby = lock(&self.lobby);
        let online = lobby.visits.keys().map(|name| name.player().key.clone());
        Deleter {
            leaderboard: Arc::clone(&self.leaderboard),
            retention: Arc::clone(&self.retention),
            online: Arc::new(online.collect()),
        }
    }

    /// Deletes provisional results whenever there are too many. It never ends.
    pub async fn trim_floods(self: Arc<Self>) {
        loop {
            self.trim_due.notified().await;
            if let Err(error) = self.trim().await {
                debug!("cannot delete a flood's results yet: {error:#}");
            }
        }
    }

    pub(super) async fn trim(&self) -> Result<()> {
        loop {
            let deleter = self.deleter();
            let deleted = self
                .store
                .writer
                .maintain(Durability::Usual, move |database| {
                    let runs = lock(&deleter.retention).overflow(TRIM_STEP);
                    deleter.delete(database, &runs, true).map(|()| runs.len())
                });
            if deleted.await? < TRIM_STEP {
                return Ok(());
            }
        }
    }

    /// Goes in short steps, between which results are committed.
    pub async fn prune(&self, order: Prune) -> Result<Pruned> {
        let rule = Throwaway {
            max_points: order.max_points,
            shorter_than_ms: QUICK_MS as i64,
            since: (order.hours).map_or(i64::MIN, |it| unix_ms() / 1000 - i64::from(it) * 3600),
        };
        let (writer, mut pruned) = (&self.store.writer, Pruned::default());
        // A name has no date. These go first, or those of a dry run would count differently.
        let mut next = order.hours.is_none().then_some(0);
        while let Some(after) = next {
            let online = self.deleter().online;
            let step = writer.maintain(Durability::Usual, move |database| {
                Ok(database.unused_names(after, &online, !order.dry_run)?)
            });
            let (names, last) = step.await?;
            (pruned.names, next) = (pruned.names + names, last);
        }
        let scan = writer.maintain(Durability::Usual, move |database| {
            Ok(database.scan_runs(rule)?)
        });
        let mut scan = scan.await?;
        while !scan.is_done() {
            let deleter = self.deleter();
            let step = writer.maintain(Durability::Usual, move |database| {
                let runs = database.throwaway_runs(&mut scan, &deleter.online)?;
                if !order.dry_run {
                    // A name's runs all go, so none is left to take a place on a board.
                    deleter.delete(database, &runs, false)?;
                }
                Ok((scan, runs.len()))
            });
            let runs;
            (scan, runs) = step.await?;
            pruned.runs += runs;
        }
        pruned.names += scan.names;
        if !order.dry_run {
            info!(
                runs = pruned.runs,
                names = pruned.names,
                "the host pruned the results"
            );
        }
        Ok(pruned)
    }
}
