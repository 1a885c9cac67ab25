//! Deletes a flood's results: its oldest while it lasts, and the rest when the host asks.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tracing::{debug, info};

use super::Hall;
use super::results::QUICK_MS;
use crate::store::{Durability, Maintenance, Throwaway, unix_ms};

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

/// The names in use, as they are compared. They stay stored, as a battle may need them.
fn online_keys(hall: &Hall) -> HashSet<String> {
    let names = hall.players.online_names().into_iter();
    names.map(|name| name.player().key.clone()).collect()
}

/// Deletes provisional results whenever there are too many. It never ends.
pub async fn trim_floods(hall: Arc<Hall>) {
    loop {
        hall.results.trim_due.notified().await;
        if let Err(error) = trim(&hall).await {
            debug!("cannot delete a flood's results yet: {error:#}");
        }
    }
}

pub(super) async fn trim(hall: &Hall) -> Result<()> {
    let writer = &hall.store.writer;
    loop {
        let (results, online) = (Arc::clone(&hall.results), online_keys(hall));
        let deleted = writer.maintain(Durability::Usual, move |database| {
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
pub async fn prune(hall: &Hall, request: Prune) -> Result<Pruned> {
    let rule = Throwaway {
        max_points: request.max_points,
        shorter_than_ms: QUICK_MS as i64,
        since: (request.hours).map_or(i64::MIN, |it| unix_ms() / 1000 - i64::from(it) * 3600),
    };
    let (writer, mut pruned) = (&hall.store.writer, Pruned::default());
    // Unused names have no date, so `hours` leaves them alone. They go before the runs do,
    // or a dry run would count them differently.
    let mut next = request.hours.is_none().then_some(0);
    while let Some(after) = next {
        let online = online_keys(hall);
        let step = writer.maintain(Durability::Usual, move |database| {
            Ok(database.unused_names(after, &online, !request.dry_run)?)
        });
        let (names, last) = step.await?;
        pruned.names += names;
        next = last;
    }
    let begin = move |database: &mut Maintenance<'_>| Ok(database.scan_runs(rule)?);
    let mut scan = writer.maintain(Durability::Usual, begin).await?;
    while !scan.is_done() {
        let (results, online) = (Arc::clone(&hall.results), online_keys(hall));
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
        let Pruned { runs, names } = pruned;
        info!(runs, names, "the host pruned the results");
    }
    Ok(pruned)
}
