//! What the attempts of tournaments and of classes have in common.

use rusqlite::{Result, Row};

use super::{Batch, Database, RunId, UnfinishedId};
use crate::games::{Damage, Record};

/// Which attempt of a tournament or a homework.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AttemptKey {
    pub seat: usize,
    pub round: usize,
    pub make_up: usize,
}

/// The result of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub points: i32,
    /// Present for a `logic` run, where fewer steps are better.
    pub steps: Option<u32>,
    /// `None` while the run cannot be saved.
    pub run: Option<RunId>,
}

pub struct StoredAttempt<R> {
    pub row: R,
    pub mark: Option<Mark>,
    /// How far a finished run came. It takes a replay, so only an open round's attempts have it.
    pub progress: Option<u8>,
    pub unfinished: Option<UnfinishedAttempt>,
}

pub struct UnfinishedAttempt {
    pub id: UnfinishedId,
    pub record: Result<Record, Damage>,
    pub bot: bool,
}

impl AttemptKey {
    pub(super) fn columns(self) -> [i64; 3] {
        [self.seat, self.round, self.make_up].map(|number| number as i64)
    }
}

impl Mark {
    /// The columns `unfinished`, `run` and `steps`.
    pub(super) fn columns(
        mark: Option<Self>,
        unfinished: UnfinishedId,
    ) -> (Option<i64>, Option<i64>, Option<u32>) {
        let (run, steps) = mark.map_or((None, None), |mark| (mark.run, mark.steps));
        (
            run.is_none().then_some(unfinished.0),
            run.map(|run| run.0),
            steps,
        )
    }
}

impl Database {
    /// Reads attempts with their runs. `read` is given the index of the first of `columns`.
    pub(super) fn stored_attempts<R, E: From<rusqlite::Error>>(
        &self,
        columns: &str,
        table: &str,
        rest: &str,
        owner: i64,
        read: impl Fn(&Row<'_>, usize) -> Result<R, E>,
    ) -> Result<Vec<StoredAttempt<R>>, E> {
        let query = format!(
            "SELECT u.game, u.difficulty, u.variant, u.rules, u.seed, tail, u.play_ms, u.id, parts,
                    u.bot, runs.id, points, steps, {columns}
             FROM {table} a LEFT JOIN unfinished u ON u.id = a.unfinished AND u.player IS NULL
                            LEFT JOIN runs ON runs.id = a.run
             {rest}"
        );
        self.rows(&query, [owner], |row| {
            let unfinished = match row.get::<_, Option<i64>>(7)?.map(UnfinishedId) {
                Some(id) => Some(UnfinishedAttempt {
                    id,
                    record: self.whole_record(id, row, 8)?,
                    bot: row.get(9)?,
                }),
                None => None,
            };
            let run = row.get::<_, Option<i64>>(10)?.map(RunId);
            let (points, steps): (Option<i32>, _) = (row.get(11)?, row.get(12)?);
            Ok(StoredAttempt {
                row: read(row, 13)?,
                mark: points.map(|points| Mark { points, steps, run }),
                progress: None,
                unfinished,
            })
        })
    }
}

impl Batch<'_> {
    /// Deletes the rows of a table of attempts that meet a condition, and their runs.
    pub(super) fn delete_attempts(&self, table: &str, condition: &str) -> Result<()> {
        let attempts = format!("FROM {table} WHERE {condition}");
        let unfinished = format!(
            "SELECT id FROM unfinished WHERE +player IS NULL AND id IN (SELECT unfinished {attempts})"
        );
        self.0.execute_batch(&format!(
            "DELETE FROM runs WHERE id IN (SELECT run {attempts});
             DELETE FROM unfinished_parts WHERE run IN ({unfinished});
             DELETE FROM unfinished WHERE id IN ({unfinished});
             DELETE {attempts}"
        ))
    }
}
