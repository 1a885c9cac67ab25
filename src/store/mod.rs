//! The database: one SQLite file, with a thread that writes and one that reads.

mod amendments;
mod attempts;
mod backup;
mod bans;
mod battles;
mod classes;
mod connections;
mod erase;
mod fault;
mod file_watch;
mod folder;
mod host_tokens;
mod players;
mod profile;
mod prune;
mod races;
mod reader;
mod restore;
mod runs;
mod schema;
mod teachers;
#[cfg(test)]
mod tests;
mod tournaments;
mod unfinished;
mod wal;
mod writer;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};

pub use amendments::{Amendments, Correction, LogEntry, ManualMark};
pub use attempts::{AttemptKey, Mark, StoredAttempt, UnfinishedAttempt};
pub use backup::{Backup, back_up, newest_backup};
pub use bans::Ban;
pub use battles::Battler;
pub use classes::{ClassAttemptRow, ClassId, HomeworkId, StoredClass};
pub use erase::Erased;
pub use folder::FolderGuard;
pub use host_tokens::SignIn;
pub use players::{Account, Player};
pub use profile::Profile;
pub use prune::Throwaway;
pub use races::{RaceId, RacePlace};
pub use reader::{NOT_READ, Reader};
pub use restore::restore;
pub use runs::{History, NewRun, Past, RunId, Stored, StoredRun, Summary};
pub use teachers::{TeacherId, TeacherRow};
pub use tournaments::{
    AttemptRow, Phase, Plan, Round, SeatRow, StoredTournament, TournamentId, TournamentProgress,
    Visibility,
};
pub use unfinished::{Progress, Unfinished, UnfinishedId, unix_ms};
pub use writer::{Commit, DISK_WAIT, Job, Loss, LossReport, NOT_SAVED, Writer};

use self::connections::Connections;
use self::writer::WriterThread;
use crate::files;
use crate::util::lock;

const DATABASE: &str = "boomhall.db";

/// The queries that read.
#[derive(Debug)]
pub struct Database(Connection);

impl Database {
    /// Collects what `read` makes of each row. Collecting into `()` holds no row in memory.
    fn rows<T, C: FromIterator<T>, E: From<rusqlite::Error>>(
        &self,
        query: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T, E>,
    ) -> Result<C, E> {
        let mut statement = self.0.prepare_cached(query)?;
        statement.query_and_then(params, read)?.collect()
    }
}

/// The changes of one transaction.
pub struct Batch<'a>(&'a Connection);

impl Batch<'_> {
    fn execute(&self, statement: &str, params: impl Params) -> rusqlite::Result<()> {
        self.0.prepare_cached(statement)?.execute(params).map(drop)
    }
}

/// The database between two batches, for work that makes its own commits.
pub struct Maintenance<'a> {
    database: &'a Connection,
    log_has_erased_data: &'a mut bool,
}

impl Maintenance<'_> {
    fn transaction<T>(
        &self,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<T> {
        let transaction =
            Transaction::new_unchecked(self.database, TransactionBehavior::Immediate)?;
        let changed = change(&Batch(&transaction))?;
        transaction.commit().map(|()| changed)
    }
}

/// What a change needs beyond a commit. A batch gets the most that any job asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Durability {
    /// The change only tests the disk, so nothing is lost if it fails.
    Probe,
    /// The change survives a killed process.
    Usual,
    /// The change survives a power cut too.
    Synced,
}

/// A data folder, held by the one process that may write to it. Dropping it
/// waits for what is queued, closes the database and frees the folder.
pub struct Store {
    // The reader closes first, so that the writer can fold the log into the file.
    pub reader: Reader,
    pub writer: Writer,
    _writer_thread: WriterThread,
    pub folder: PathBuf,
    is_read_only: bool,
}

impl Store {
    /// On a full disk, a store opens only to be read.
    pub fn ensure_writable(&self) -> Result<()> {
        match self.is_read_only {
            true => Err(unusable(&self.folder, anyhow!(fault::DISK_FULL))),
            false => Ok(()),
        }
    }
}

/// Opens a data folder, making it if need be, and lets `load` read from it.
pub fn open<T>(
    folder: &Path,
    load: impl FnOnce(&Database) -> rusqlite::Result<T>,
) -> Result<(Store, T)> {
    let path = folder::database_path(folder)?;
    let folder_lock = folder::lock(folder, &path)?;
    files::delete_abandoned_drafts(folder);
    files::delete_abandoned_drafts(&folder.join(backup::FOLDER));
    let start = || {
        let connections = Connections::open(folder, path, folder_lock)?;
        let loaded = load(&lock(&connections.reading))?;
        let is_read_only = connections.is_read_only();
        let reader = Reader::start(connections.reading.clone())?;
        let thread = WriterThread::start(connections)?;
        let store = Store {
            is_read_only,
            reader,
            writer: thread.writer.clone(),
            _writer_thread: thread,
            folder: folder.into(),
        };
        anyhow::Ok((store, loaded))
    };
    start().map_err(|error| unusable(folder, error))
}

/// Reads from a data folder, whether or not a server runs. Gives `None`, and
/// makes nothing, if it has no database.
///
/// Nothing is migrated, so the database may be of any released format.
pub fn read<T>(
    folder: &Path,
    query: impl FnOnce(&Database) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    if !exists(folder)? {
        return Ok(None);
    }
    let path = folder::database_path(folder)?;
    let load = || {
        wal::ensure_own(&path)?;
        let database = schema::open_to_read(&path)?.map(Database);
        anyhow::Ok(database.as_ref().map(query).transpose()?)
    };
    load().map_err(|error| unusable(folder, error))
}

pub fn exists(folder: &Path) -> Result<bool> {
    let exists = folder::database_path(folder)?.try_exists();
    exists.map_err(|error| unusable(folder, error.into()))
}

/// What to tell somebody who names a folder with no database.
pub fn missing(folder: &Path) -> String {
    let folder = folder.display();
    format!("{folder} has no database yet; --data names another folder")
}

fn unusable(folder: &Path, error: anyhow::Error) -> anyhow::Error {
    let path = folder.join(DATABASE);
    let lead = format!("cannot use the database {}", path.display());
    if !schema::is_damage(&error) {
        return fault::reworded(error.context(lead));
    }
    let newest =
        newest_backup(folder).map(|(_, path)| format!("; the newest is {}", path.display()));
    anyhow!(
        "{lead}: it is damaged ({error}), and is left as it is. \
         `boomhall restore FILE` puts a backup in its place{}",
        newest.unwrap_or_default()
    )
}
