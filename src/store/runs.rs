//! Finished runs, in and out of the database.

use std::fmt;
use std::ops::Range;

use rusqlite::types::FromSql;
use rusqlite::{OptionalExtension, Result, Row, params};
use serde::{Deserialize, Serialize};
use tracing::warn;

use super::{Batch, Database, Player};
use crate::games::{Damage, Day, Kind, Outcome, Playback, Record, Seed};

/// A stored run's number. Later runs have higher ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RunId(pub i64);

impl RunId {
    /// Reads `12`, and `#12` or `Run: 12` as people copy it.
    pub fn parse(typed: &str) -> Option<Self> {
        let lower = crate::text::normalised(typed).trim().to_lowercase();
        let number = lower.strip_prefix("run").unwrap_or(&lower);
        let number = number.trim_start_matches([':', ' ', '#']).parse().ok()?;
        (number >= 0).then_some(Self(number))
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A finished run on its way to the database.
#[derive(Debug)]
pub struct NewRun<'a> {
    pub player: Option<&'a Player>,
    pub bot: bool,
    pub record: Record,
    pub outcome: Outcome,
}

/// What a leaderboard needs of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub id: RunId,
    pub player: Player,
    pub kind: Kind,
    pub bot: bool,
    pub points: i32,
    pub play_ms: i64,
    /// Present for a run on a daily map.
    pub day: Option<Day>,
}

/// A run that the database has taken. A guest's has no summary.
#[derive(Debug)]
pub struct Stored {
    pub id: RunId,
    pub summary: Option<Summary>,
}

/// A finished run, read back.
#[derive(Debug)]
pub struct StoredRun {
    /// `None` for a guest.
    pub name: Option<String>,
    record: Record,
    won: bool,
    points: i32,
}

impl StoredRun {
    pub fn kind(&self) -> Kind {
        self.record.kind
    }

    pub fn day(&self) -> Option<Day> {
        self.record.day()
    }

    pub fn input_bytes(&self) -> usize {
        self.record.inputs.len()
    }

    /// Plays the run again, and checks that this gives the stored result.
    pub fn replay(&self) -> Result<Playback, Damage> {
        let playback = Playback::new(&self.record)?;
        let outcome = playback.outcome();
        let (stored, played) = (self.points, outcome.points);
        if stored != played {
            Err(Damage::Points { stored, played })
        } else if self.won != outcome.won {
            Err(Damage::Differs("outcome"))
        } else if self.record.play_ms != playback.play_ms() {
            Err(Damage::Differs("time"))
        } else {
            Ok(playback)
        }
    }
}

/// A line of a player's history.
#[derive(Debug)]
pub struct Past {
    pub id: RunId,
    /// `None` if the row is damaged.
    pub kind: Option<Kind>,
    pub bot: bool,
    pub won: bool,
    pub points: i64,
    pub play_ms: i64,
    /// When it ended, as `2026-01-31` in UTC.
    pub date: String,
}

#[derive(Debug)]
pub struct History {
    /// How many runs the player has in all.
    pub total: usize,
    pub runs: Vec<Past>,
}

const STORED_RUNS: &str = "
    SELECT game, difficulty, variant, rules, seed, inputs, play_ms, won, points, name, runs.id
    FROM runs LEFT JOIN players ON players.id = runs.player";

pub(super) const SUMMARIES: &str = "
    SELECT game, difficulty, variant, key, name, bot, points, play_ms, runs.id,
           CASE variant WHEN 'daily' THEN seed END
    FROM runs JOIN players ON players.id = runs.player";

impl Batch<'_> {
    pub fn insert_run(&self, run: &NewRun<'_>) -> Result<Stored> {
        let player = run.player.map(|p| self.enrol(p)).transpose()?;
        let (record, Outcome { won, points, .. }) = (&run.record, run.outcome);
        let [game, difficulty, variant] = record.kind.names();
        let play_ms = record.play_ms as i64;
        let insert = "
            INSERT INTO runs (player, game, difficulty, variant, rules, bot, seed, inputs,
                              won, points, play_ms, finished_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unixepoch())";
        let owner = player.as_ref().map(|(id, _)| id);
        let (rules, seed, inputs) = (record.rules, record.seed.0, &record.inputs);
        let values = params![
            owner, game, difficulty, variant, rules, run.bot, seed, inputs, won, points, play_ms
        ];
        let id = RunId(self.0.prepare_cached(insert)?.insert(values)?);
        let summary = player.map(|(_, player)| Summary {
            id,
            player,
            kind: record.kind,
            bot: run.bot,
            points,
            play_ms,
            day: record.day(),
        });
        Ok(Stored { id, summary })
    }
}

impl Database {
    /// Passes every run that has a place on a board, the oldest first.
    pub fn summaries(&self, mut each: impl FnMut(Summary)) -> Result<()> {
        self.rows(&format!("{SUMMARIES} ORDER BY runs.id"), [], |row| {
            let id = RunId(row.get(8)?);
            match summary(id, row) {
                Ok(summary) => each(summary),
                Err(damage) => warn!(run = %id, "left off the leaderboards: {damage}"),
            }
            Ok(())
        })
    }

    pub fn daily_secret(&self) -> Result<[u8; 32]> {
        self.0
            .query_row("SELECT secret FROM daily", [], |row| row.get(0))
    }

    pub fn run(&self, id: RunId) -> Result<Option<Result<StoredRun, Damage>>> {
        let query = format!("{STORED_RUNS} WHERE runs.id = ?");
        let mut statement = self.0.prepare_cached(&query)?;
        let found = statement.query_row([id.0], |row| Ok(stored_run(row)));
        found.optional()
    }

    /// Passes every finished run, the oldest first.
    pub fn runs(&self, mut each: impl FnMut(RunId, Result<StoredRun, Damage>)) -> Result<()> {
        self.rows(&format!("{STORED_RUNS} ORDER BY runs.id"), [], |row| {
            each(RunId(row.get(10)?), stored_run(row));
            Ok(())
        })
    }

    /// Some of a player's runs and battles, the latest first. `window` is given
    /// their total number, and picks the range.
    pub fn history(
        &self,
        player: &Player,
        window: impl FnOnce(usize) -> Range<usize>,
    ) -> Result<History> {
        const OWN: &str = "
            WITH me AS (SELECT id FROM players WHERE key = ?), own (id, won) AS (
                SELECT id, NULL FROM runs WHERE player = (SELECT id FROM me)
                UNION ALL SELECT run, won FROM battlers WHERE player = (SELECT id FROM me))";
        let count = format!("{OWN} SELECT count(*) FROM own");
        let mut count = self.0.prepare_cached(&count)?;
        let total = count.query_row([&player.key], |row| row.get::<_, u32>(0))? as usize;
        let query = format!(
            "{OWN} SELECT game, difficulty, variant, id, bot, ifnull(page.won, runs.won), points,
                          play_ms, ifnull(date(finished_at, 'unixepoch'), '')
             FROM (SELECT * FROM own ORDER BY id DESC LIMIT ? OFFSET ?) AS page
             JOIN runs USING (id) ORDER BY id DESC"
        );
        let window = window(total);
        let window = params![player.key, window.len() as i64, window.start as i64];
        let runs = self.rows(&query, window, past)?;
        Ok(History { total, runs })
    }

    /// The lines of a history for some runs, without any that is gone.
    pub fn past_runs(&self, ids: &[RunId]) -> Result<Vec<Past>> {
        let mut statement = self.0.prepare_cached(
            "SELECT game, difficulty, variant, id, bot, won, points, play_ms,
                    ifnull(date(finished_at, 'unixepoch'), '') FROM runs WHERE id = ?",
        )?;
        let read = |id: &RunId| statement.query_row([id.0], past).optional().transpose();
        ids.iter().filter_map(read).collect()
    }
}

fn past(row: &Row<'_>) -> Result<Past> {
    Ok(Past {
        kind: kind(row).ok(),
        id: RunId(row.get(3)?),
        bot: row.get(4)?,
        won: row.get(5)?,
        points: row.get(6)?,
        play_ms: row.get(7)?,
        date: row.get(8)?,
    })
}

/// Reads a row of [`SUMMARIES`].
pub(super) fn summary(id: RunId, row: &Row<'_>) -> Result<Summary, Damage> {
    Ok(Summary {
        id,
        kind: kind(row)?,
        player: Player::from_row(row, 3).map_err(|_| Damage::Unreadable("player"))?,
        bot: field(row, 5, "board")?,
        points: field(row, 6, "points")?,
        play_ms: field(row, 7, "time")?,
        day: field::<Option<[u8; 32]>>(row, 9, "seed")?.map(|seed| Seed(seed).day()),
    })
}

fn stored_run(row: &Row<'_>) -> Result<StoredRun, Damage> {
    Ok(StoredRun {
        record: record(row)?,
        won: field(row, 7, "outcome")?,
        points: field(row, 8, "points")?,
        name: field(row, 9, "player")?,
    })
}

/// Reads a row that starts with game, difficulty, variant, rules, seed, inputs
/// and play time.
pub(super) fn record(row: &Row<'_>) -> Result<Record, Damage> {
    let play_ms = field::<i64>(row, 6, "time")?.try_into();
    Ok(Record {
        kind: kind(row)?,
        rules: field(row, 3, "rules version")?,
        seed: Seed(field(row, 4, "seed")?),
        inputs: field(row, 5, "moves")?,
        play_ms: play_ms.map_err(|_| Damage::Unreadable("time"))?,
    })
}

/// Reads a row that starts with game, difficulty and variant.
pub(super) fn kind(row: &Row<'_>) -> Result<Kind, Damage> {
    let text = |column: usize| row.get_ref(column).ok()?.as_str().ok();
    let named = || Kind::named(text(0)?, text(1)?, text(2)?);
    named().ok_or(Damage::Kind)
}

fn field<T: FromSql>(row: &Row<'_>, column: usize, what: &'static str) -> Result<T, Damage> {
    row.get(column).map_err(|_| Damage::Unreadable(what))
}
