//! Deletes a flood's results: its oldest while it lasts, and the rest when the host asks.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tracing::{debug, info};

use super::players::Players;
use super::results::{QUICK_MS, Results};
use crate::store::{Durability, Throwaway, Writer, unix_ms};

/// The runs that one commit deletes at most.
const TRIM_STEP: usize = 4096;

/// What `boomhall prune` is to delete.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prune {
    pub max_points: i32,
    /// Only runs of the last so many hours.
    pub hours: Option<u32>,
    /// Count what would be deleted, and delete nothing.
    pub dry_run: bool,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pruned {
    pub runs: usize,
    pub names: usize,
}

pub struct Pruner {
    writer: Writer,
    results: Arc<Results>,
    players: Arc<Players>,
}

impl Pruner {
    pub(super) fn new(
        writer: &Writer,
        results: &Arc<Results>,
        players: &Arc<Players>,
    ) -> Arc<Self> {
        Arc::new(Self {
            writer: writer.clone(),
            results: Arc::clone(results),
            players: Arc::clone(players),
        })
    }

    /// The names in use, as they are compared. They stay stored, as a battle may need them.
    fn online(&self) -> HashSet<String> {
        let names = self.players.online_names().into_iter();
        names.map(|name| name.player().key.clone()).collect()
    }

    /// Deletes provisional results whenever there are too many. It never ends.
    pub async fn trim_floods(self: Arc<Self>) {
        loop {
            self.results.trim_due.notified().await;
            if let Err(error) = self.trim().await {
                debug!("cannot delete a flood's results yet: {error:#}");
            }
        }
    }

    pub(super) async fn trim(&self) -> Result<()> {
        loop {
            let (results, online) = (Arc::clone(&self.results), self.online());
            let deleted = self.writer.maintain(Durability::Usual, move |database| {
                let runs = results.overflow(TRIM_STEP);
                results.delete(database, &runs, &online, true)?;
                Ok(runs.len())
            });
            if deleted.await? < TRIM_STEP {
                return Ok(());
            }
        }
    }

    /// Goes in short steps, between which results are committed.
    pub async fn prune(&self, request: Prune) -> Result<Pruned> {
        let rule = Throwaway {
            max_points: request.max_points,
            shorter_than_ms: QUICK_MS as i64,
            since: (request.hours).map_or(i64::MIN, |it| unix_ms() / 1000 - i64::from(it) * 3600),
        };
        let (writer, mut pruned) = (&self.writer, Pruned::default());
        // Unused names have no date, so `hours` leaves them alone. They go before the runs do,
        // or a dry run would count them differently.
        let mut next = request.hours.is_none().then_some(0);
        while let Some(after) = next {
            let online = self.online();
            let step = writer.maintain(Durability::Usual, move |database| {
                Ok(database.unused_names(after, &online, !request.dry_run)?)
            });
            let (names, last) = step.await?;
            pruned.names += names;
            next = last;
        }
        let scan = writer.maintain(Durability::Usual, move |database| {
            Ok(database.scan_runs(rule)?)
        });
        let mut scan = scan.await?;
        while !scan.is_done() {
            let (results, online) = (Arc::clone(&self.results), self.online());
            let step = writer.maintain(Durability::Usual, move |database| {
                let runs = database.throwaway_runs(&mut scan, &online)?;
                if !request.dry_run {
                    // A name's runs all go, so none is left to take a place on a board.
                    results.delete(database, &runs, &online, false)?;
                }
                Ok((scan, runs.len()))
            });
            let runs;
            (scan, runs) = step.await?;
            pruned.runs += runs;
        }
        pruned.names += scan.names;
        if !request.dry_run {
            info!(
                runs = pruned.runs,
                names = pruned.names,
                "the host pruned the results"
            );
        }
        Ok(pruned)
    }
}
