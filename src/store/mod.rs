//! The database: one SQLite file, with a thread that writes and one that reads.

mod battles;
mod folder;
mod host_tokens;
mod players;
mod reader;
mod runs;
mod schema;
#[cfg(test)]
mod tests;
mod tournaments;
mod unfinished;
mod writer;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::Connection;

pub use battles::Battler;
pub use folder::Door;
pub use host_tokens::SignIn;
pub use players::{Account, Player};
pub use reader::Reader;
pub use runs::{History, NewRun, Past, RunId, Stored, Summary};
pub use tournaments::{
    AttemptKey, AttemptRow, Course, Mark, Phase, Plan, Round, SeatRow, StoredTournament,
    TournamentId,
};
pub use unfinished::{Progress, Unfinished, UnfinishedId, unix_ms};
pub use writer::{Care, Commit, Job, Writer};

const DATABASE: &str = "boomhall.db";

/// The queries that read.
#[derive(Debug)]
pub struct Database(Connection);

/// The changes of one transaction.
pub struct Batch<'a>(&'a Connection);

/// A data folder, held by the one process that may write to it. Dropping it
/// waits for what is queued, closes the database and frees the folder.
pub struct Store {
    // The reader closes first, so that the writer can fold the log into the file.
    pub reader: Reader,
    pub writer: Writer,
    _lock: File,
}

/// Opens a data folder, making it if need be, and lets `load` read from it.
pub fn open<T>(
    folder: &Path,
    load: impl FnOnce(&Database) -> rusqlite::Result<T>,
) -> Result<(Store, T)> {
    let lock = folder::lock(folder)?;
    let path = folder.join(DATABASE);
    let start = || {
        let writing = schema::open_to_write(&path)?;
        let reading = Database(schema::open_to_read(&path)?.context("it has no tables")?);
        let loaded = load(&reading)?;
        let store = Store {
            reader: Reader::start(reading)?,
            writer: Writer::start(writing, path.clone())?,
            _lock: lock,
        };
        anyhow::Ok((store, loaded))
    };
    start().with_context(|| unusable(&path))
}

/// Reads from a data folder, whether or not a server runs. Gives `None`, and
/// makes nothing, if it has no database.
///
/// Nothing is migrated, so the database may be of any released format.
pub fn read<T>(
    folder: &Path,
    query: impl FnOnce(&Database) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    let path = folder.join(DATABASE);
    if !exists(folder)? {
        return Ok(None);
    }
    let load = || {
        let database = schema::open_to_read(&path)?.map(Database);
        anyhow::Ok(database.as_ref().map(query).transpose()?)
    };
    load().with_context(|| unusable(&path))
}

pub fn exists(folder: &Path) -> Result<bool> {
    let path = folder.join(DATABASE);
    path.try_exists().with_context(|| unusable(&path))
}

/// What to tell somebody who names a folder with no database.
pub fn missing(folder: &Path) -> String {
    let folder = folder.display();
    format!("{folder} has no database yet; --data names another folder")
}

fn unusable(path: &Path) -> String {
    format!("cannot use the database {}", path.display())
}
