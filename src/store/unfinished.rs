//! Unfinished runs, in and out of the database.

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Result, Row, params};

use super::{Batch, Database, Player, runs};
use crate::games::{Damage, Record, Run};

/// Parts are small, so that many runs share a page of the database.
const PART_BYTES: usize = 256;

/// An unfinished run's row. It has nothing to do with the number that the run
/// gets when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnfinishedId(pub i64);

/// An unfinished run, read back.
#[derive(Debug)]
pub struct Unfinished {
    pub id: UnfinishedId,
    pub player: Player,
    pub bot: bool,
    pub record: Result<Record, Damage>,
    pub saved_at: i64,
}

/// What the database lacks of an unfinished run.
#[derive(Debug)]
pub struct Progress {
    id: UnfinishedId,
    bot: bool,
    first_part: usize,
    /// Its inputs begin at the start of `first_part`.
    record: Record,
}

impl Progress {
    /// `saved` is how many bytes of the inputs have been committed.
    pub fn new(id: UnfinishedId, run: &Run, bot: bool, saved: usize) -> Self {
        let first_part = saved / PART_BYTES;
        Self {
            id,
            bot,
            first_part,
            record: run.record_from(first_part * PART_BYTES),
        }
    }
}

/// The wall clock, which unlike an `Instant` still means something after a restart.
pub fn unix_ms() -> i64 {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    since.unwrap_or_default().as_millis() as i64
}

impl Batch<'_> {
    /// A tournament's run has no player.
    pub fn save_progress(&self, player: Option<&Player>, run: &Progress) -> Result<()> {
        let (record, now) = (&run.record, unix_ms());
        let (parts, tail) = record.inputs.as_chunks::<PART_BYTES>();
        let (id, play_ms) = (run.id.0, record.play_ms as i64);
        let sealed = (run.first_part + parts.len()) as i64;
        let mut update = self.0.prepare_cached(
            "UPDATE unfinished SET bot = ?, parts = ?, tail = ?, play_ms = ?, saved_at = ?
             WHERE id = ?",
        )?;
        if update.execute(params![run.bot, sealed, tail, play_ms, now, id])? == 0 {
            let player = player.map(|player| self.enrol(player)).transpose()?;
            let player = player.map(|(id, _)| id);
            let (rules, seed) = (record.rules, record.seed.0);
            let insert = "
                INSERT INTO unfinished (id, player, game, difficulty, variant, rules, bot, seed,
                                        parts, tail, play_ms, saved_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
            let [game, difficulty, variant] = record.kind.names();
            let values = params![
                id, player, game, difficulty, variant, rules, run.bot, seed, sealed, tail, play_ms,
                now
            ];
            self.execute(insert, values)?;
        }
        for (part, inputs) in (run.first_part as i64..).zip(parts) {
            let seal = "REPLACE INTO unfinished_parts (run, part, inputs) VALUES (?, ?, ?)";
            self.execute(seal, params![id, part, inputs])?;
        }
        Ok(())
    }

    pub fn delete_unfinished(&self, id: UnfinishedId) -> Result<()> {
        self.execute("DELETE FROM unfinished WHERE id = ?", [id.0])
    }
}

impl Database {
    /// Every unfinished run of a player, in the order in which they were saved.
    pub fn unfinished(&self) -> Result<Vec<Unfinished>> {
        let query = "SELECT game, difficulty, variant, rules, seed, tail, play_ms,
                            unfinished.id, key, name, bot, saved_at, parts
                     FROM unfinished JOIN players ON players.id = unfinished.player
                     ORDER BY saved_at, unfinished.id";
        self.rows(query, [], |row| {
            let id = UnfinishedId(row.get(7)?);
            Ok(Unfinished {
                id,
                player: Player::from_row(row, 8)?,
                bot: row.get(10)?,
                record: self.whole_record(id, row, 12)?,
                saved_at: row.get(11)?,
            })
        })
    }

    /// An id above that of every unfinished run and part.
    pub fn next_unfinished_id(&self) -> Result<UnfinishedId> {
        let query = "SELECT max((SELECT ifnull(max(id), 0) FROM unfinished),
                                (SELECT ifnull(max(run), 0) FROM unfinished_parts)) + 1";
        self.0
            .query_row(query, [], |row| row.get(0).map(UnfinishedId))
    }

    /// Puts a run together from its row, whose `column` counts its parts.
    pub(super) fn whole_record(
        &self,
        id: UnfinishedId,
        row: &Row<'_>,
        column: usize,
    ) -> Result<Result<Record, Damage>> {
        let parts: i64 = row.get(column)?;
        let mut start = Vec::new();
        if parts != 0 {
            let query = "SELECT inputs FROM unfinished_parts WHERE run = ? ORDER BY part";
            let stored: Vec<Vec<u8>> = self.rows(query, [id.0], |row| row.get(0))?;
            start = stored.concat();
        }
        Ok(runs::record(row).and_then(|mut record| {
            if start.len() as i64 != parts.saturating_mul(PART_BYTES as i64) {
                return Err(Damage::Unreadable("moves"));
            }
            record.inputs.splice(..0, start);
            Ok(record)
        }))
    }
}
