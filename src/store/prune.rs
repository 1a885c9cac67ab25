//! Finds and deletes what a flood of throw-away runs has left.

use std::collections::{HashMap, HashSet};

use rusqlite::{OptionalExtension, Result, named_params};

use super::runs::{SUMMARIES, summary};
use super::{Batch, Maintenance, Player, RunId, Summary, UnfinishedId};

/// The rows that one step reads, while commits wait.
const STEP_ROWS: i64 = 2048;
/// A condition on `runs`.
const THROWAWAY: &str = "NOT won AND points <= :points AND play_ms < :play_ms
                         AND finished_at >= :since";
/// A condition on `players`.
const UNUSED: &str = "key_hash IS NULL AND lessons | preferences = 0
    AND NOT EXISTS (SELECT 1 FROM runs WHERE player = players.id)
    AND NOT EXISTS (SELECT 1 FROM unfinished WHERE player = players.id)
    AND NOT EXISTS (SELECT 1 FROM battlers WHERE player = players.id)";

/// Which lost runs count as thrown away.
#[derive(Clone, Copy)]
pub struct Throwaway {
    pub max_points: i32,
    pub shorter_than_ms: i64,
    /// Seconds since 1970.
    pub since: i64,
}

/// A walk through the runs that were stored when it began. It finds the throw-away runs of
/// guests, and of open names that have no other result.
pub struct RunScan {
    rule: Throwaway,
    after: i64,
    last: i64,
    /// For each player with runs still to scan: whether to delete them, and their last run.
    verdicts: HashMap<i64, (bool, i64)>,
    /// How many names are deleted along with their runs.
    pub names: usize,
}

impl RunScan {
    pub fn is_done(&self) -> bool {
        self.after >= self.last
    }
}

impl Maintenance<'_> {
    pub fn scan_runs(&self, rule: Throwaway) -> Result<RunScan> {
        let query = "SELECT ifnull(max(id), 0) FROM runs";
        Ok(RunScan {
            rule,
            after: 0,
            last: self.database.query_row(query, [], |row| row.get(0))?,
            verdicts: HashMap::new(),
            names: 0,
        })
    }

    /// Takes one step of the scan.
    pub fn throwaway_runs(
        &self,
        scan: &mut RunScan,
        online: &HashSet<String>,
    ) -> Result<Vec<RunId>> {
        let mut next = self.database.prepare_cached(&format!(
            "SELECT id, player, {THROWAWAY}
                    AND NOT EXISTS (SELECT 1 FROM attempts WHERE run = runs.id)
                    AND NOT EXISTS (SELECT 1 FROM class_attempts WHERE run = runs.id)
                    AND NOT EXISTS (SELECT 1 FROM battlers WHERE run = runs.id AND player NOT NULL)
             FROM runs WHERE id > :after AND id <= :last ORDER BY id LIMIT {STEP_ROWS}"
        ))?;
        let mut judge = self.database.prepare_cached(&format!(
            "SELECT (SELECT key_hash FROM players WHERE id = :player) IS NULL
                    AND NOT EXISTS (SELECT 1 FROM battlers WHERE player = :player)
                    AND NOT EXISTS (SELECT 1 FROM runs WHERE player = :player AND NOT ({THROWAWAY})),
                    (SELECT max(id) FROM runs WHERE player = :player AND id <= :last)"
        ))?;
        let mut key_if_idle = self.database.prepare_cached(
            "SELECT key FROM players WHERE id = ? AND lessons | preferences = 0
             AND NOT EXISTS (SELECT 1 FROM unfinished WHERE player = players.id)",
        )?;
        let rule = named_params! {
            ":points": scan.rule.max_points, ":play_ms": scan.rule.shorter_than_ms,
            ":since": scan.rule.since, ":last": scan.last,
        };
        let rows = next.query_map(
            &*[rule, named_params! {":after": scan.after}].concat(),
            |row| <(i64, Option<i64>, bool)>::try_from(row),
        );
        let (rows, mut found) = (rows?.collect::<Result<Vec<_>>>()?, Vec::new());
        for &(run, player, mut goes) in &rows {
            if let Some(player) = player {
                let (name_goes, last) = match scan.verdicts.remove(&player) {
                    Some(verdict) => verdict,
                    None => judge.query_row(
                        &*[rule, named_params! {":player": player}].concat(),
                        |row| row.try_into(),
                    )?,
                };
                match run < last {
                    true => _ = scan.verdicts.insert(player, (name_goes, last)),
                    false if name_goes => {
                        let key = key_if_idle
                            .query_row([player], |row| row.get(0))
                            .optional()?;
                        scan.names +=
                            usize::from(key.is_some_and(|key: String| !online.contains(&key)));
                    }
                    false => {}
                }
                goes &= name_goes;
            }
            found.extend(goes.then_some(RunId(run)));
        }
        scan.after = rows.last().map_or(scan.last, |row| row.0);
        Ok(found)
    }

    /// Scans some names after the row `after`. Returns how many have nothing stored and
    /// are not `online`, and the last row scanned, if any.
    pub fn unused_names(
        &self,
        after: i64,
        online: &HashSet<String>,
        delete: bool,
    ) -> Result<(usize, Option<i64>)> {
        let query =
            format!("SELECT id, key, {UNUSED} FROM players WHERE id > ? ORDER BY id LIMIT ?");
        let mut next = self.database.prepare_cached(&query)?;
        let rows = next.query_map([after, STEP_ROWS], |row| row.try_into())?;
        let mut rows: Vec<(i64, String, bool)> = rows.collect::<Result<_>>()?;
        let last = rows.last().map(|row| row.0);
        rows.retain(|(_, key, unused)| *unused && !online.contains(key));
        if delete {
            self.transaction(|batch| {
                rows.iter()
                    .try_for_each(|row| batch.delete_if_unused(row.0))
            })?;
        }
        Ok((rows.len(), last))
    }

    /// Deletes runs, and the names that this leaves with nothing unless they are `online`.
    /// Returns the runs that had a name.
    pub fn delete_runs(&self, runs: &[RunId], online: &HashSet<String>) -> Result<Vec<Summary>> {
        self.transaction(|batch| {
            let mut read = batch.0.prepare_cached(&format!("{SUMMARIES} WHERE runs.id = ?"))?;
            let mut players_of = batch.0.prepare_cached(
                "SELECT id, key FROM players WHERE id IN (SELECT player FROM runs WHERE id = ?1
                                                    UNION SELECT player FROM battlers WHERE run = ?1)",
            )?;
            let (mut named, mut players) = (Vec::new(), HashMap::<i64, String>::new());
            for &run in runs {
                for found in read.query_map([run.0], |row| Ok(summary(run, row).ok()))? {
                    named.extend(found?);
                }
                for player in players_of.query_map([run.0], |row| row.try_into())? {
                    let (id, key) = player?;
                    players.insert(id, key);
                }
                batch.execute("DELETE FROM runs WHERE id = ?", [run.0])?;
            }
            players.retain(|_, key| !online.contains(key));
            players.keys().try_for_each(|&id| batch.delete_if_unused(id))?;
            Ok(named)
        })
    }

    pub fn summaries_of(&self, player: &Player) -> Result<Vec<Summary>> {
        let query = format!("{SUMMARIES} WHERE key = ? ORDER BY runs.id");
        let mut read = self.database.prepare_cached(&query)?;
        let rows = read.query_map([&player.key], |row| {
            Ok(summary(RunId(row.get(8)?), row).ok())
        });
        rows?.filter_map(Result::transpose).collect()
    }
}

impl Batch<'_> {
    /// Deletes an unfinished run, and its name too if that leaves it with nothing.
    pub fn evict_unfinished(&self, run: UnfinishedId) -> Result<()> {
        let delete = "DELETE FROM unfinished WHERE id = ? RETURNING player";
        let mut delete = self.0.prepare_cached(delete)?;
        let players = delete.query_map([run.0], |row| row.get(0))?;
        let players: Vec<Option<i64>> = players.collect::<Result<_>>()?;
        (players.into_iter().flatten()).try_for_each(|id| self.delete_if_unused(id))
    }

    fn delete_if_unused(&self, player: i64) -> Result<()> {
        let delete = format!("DELETE FROM players WHERE id = ? AND {UNUSED}");
        self.execute(&delete, [player])
    }
}
