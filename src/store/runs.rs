//! Finished runs, in and out of the database.

use std::fmt;

use rusqlite::{Connection, OptionalExtension, Result, Row, params};
use tracing::warn;

use crate::games::{Kind, Outcome, Run, Seed};

/// A stored run's number. Later runs have higher ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId(pub i64);

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// What tells one player from another.
    pub key: String,
    pub name: String,
}

/// A finished run on its way to the database.
#[derive(Debug)]
pub struct NewRun {
    player: Option<Player>,
    kind: Kind,
    seed: Seed,
    inputs: Vec<u8>,
    outcome: Outcome,
    play_ms: i64,
}

impl NewRun {
    pub fn new(player: Option<Player>, run: &Run, outcome: Outcome) -> Self {
        Self {
            player,
            kind: run.kind(),
            seed: run.seed(),
            inputs: run.inputs().to_vec(),
            outcome,
            play_ms: run.play_ms() as i64,
        }
    }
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
}

/// A run that the database holds. A guest's has no summary.
#[derive(Debug)]
pub struct Stored {
    pub id: RunId,
    pub summary: Option<Summary>,
}

pub(super) fn insert(database: &Connection, run: &NewRun) -> Result<Stored> {
    let player = run
        .player
        .as_ref()
        .map(|p| enrol(database, p))
        .transpose()?;
    let (kind, about) = (run.kind, run.kind.game.about());
    let mut statement = database.prepare_cached(
        "INSERT INTO runs (player, game, difficulty, variant, rules, seed, inputs,
                           won, points, play_ms, finished_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unixepoch())",
    )?;
    let id = RunId(statement.insert(params![
        player.as_ref().map(|(id, _)| id),
        about.id,
        kind.difficulty.name(),
        kind.variant.name(),
        about.rules_version,
        run.seed.0,
        run.inputs,
        run.outcome.won,
        run.outcome.points,
        run.play_ms,
    ])?);
    let summary = player.map(|(_, player)| Summary {
        id,
        player,
        kind,
        bot: false,
        points: run.outcome.points,
        play_ms: run.play_ms,
    });
    Ok(Stored { id, summary })
}

/// Finds or adds a player. A known one keeps the spelling that came first.
fn enrol(database: &Connection, player: &Player) -> Result<(i64, Player)> {
    let mut find = database.prepare_cached("SELECT id, name FROM players WHERE key = ?")?;
    let (id, name) = match find
        .query_row([&player.key], |row| row.try_into())
        .optional()?
    {
        Some(known) => known,
        None => {
            let mut add =
                database.prepare_cached("INSERT INTO players (key, name) VALUES (?, ?)")?;
            (
                add.insert([&player.key, &player.name])?,
                player.name.clone(),
            )
        }
    };
    let key = player.key.clone();
    Ok((id, Player { key, name }))
}

pub(super) fn read_summaries(database: &Connection, mut each: impl FnMut(Summary)) -> Result<()> {
    let mut statement = database.prepare(
        "SELECT runs.id, game, difficulty, variant, key, name, bot, points, play_ms
         FROM runs JOIN players ON players.id = runs.player",
    )?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let id = RunId(row.get(0)?);
        match summary(id, row) {
            Ok(Some(summary)) => each(summary),
            Ok(None) => warn!(run = %id, "left off the leaderboards: unknown kind of game"),
            Err(error) => warn!(run = %id, %error, "left off the leaderboards: damaged"),
        }
    }
    Ok(())
}

fn summary(id: RunId, row: &Row<'_>) -> Result<Option<Summary>> {
    let text = |column: usize| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
    let Some(kind) = Kind::named(text(1)?, text(2)?, text(3)?) else {
        return Ok(None);
    };
    Ok(Some(Summary {
        id,
        player: Player {
            key: row.get(4)?,
            name: row.get(5)?,
        },
        kind,
        bot: row.get(6)?,
        points: row.get(7)?,
        play_ms: row.get(8)?,
    }))
}
