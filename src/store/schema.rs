//! Opens the database, checks it, and brings its schema up to date.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};
use tracing::warn;

use super::{backup, beside};
use crate::files::{Draft, SHARED, folder_of};

/// A released migration never changes: add the next one.
const STEPS: &[M<'_>] = &[
    M::up(include_str!("migrations/01-runs.sql")),
    M::up(include_str!("migrations/02-resume.sql")),
    M::up(include_str!("migrations/03-tournaments.sql")),
    M::up(include_str!("migrations/04-battles.sql")),
    M::up(include_str!("migrations/05-access.sql")),
    M::up(include_str!("migrations/06-bans.sql")),
    M::up(include_str!("migrations/07-seat-flags.sql")),
];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Boom");
/// How long a player waits for another program to let go of the database.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// The size of an SQLite file's header.
const HEAD_BYTES: u64 = 100;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Damage(String);

pub(super) fn open_to_write(path: &Path) -> Result<Connection> {
    if !path.try_exists()? {
        create(path)?;
    }
    // Read-only, so that a file which is refused stays as it was. But a crash in the
    // switch to WAL leaves a journal, which only a writer can roll back.
    let flags = match beside(path, "-journal").exists() {
        true => OpenFlags::SQLITE_OPEN_READ_WRITE,
        false => OpenFlags::SQLITE_OPEN_READ_ONLY,
    };
    let (unchanged, format) = open_checked(path, flags)?;
    check(&unchanged, "quick_check")?;
    if (1..STEPS.len() as i64).contains(&format) {
        let copy = backup::before_migration(&unchanged, path, format)
            .context("it is not migrated, as no backup could be made first")?;
        warn!(format, backup = %copy.path.display(), "migrating the database");
    }
    drop(unchanged);
    let (mut database, _) = open_checked(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let mode: String = database.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    ensure!(
        mode == "wal",
        "its file system cannot hold a write-ahead log"
    );
    // With WAL, NORMAL makes a commit survive a killed process without a sync.
    database.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
    Migrations::from_slice(STEPS).to_latest(&mut database)?;
    Ok(database)
}

/// Gives `None` for a database that has no tables yet.
pub(super) fn open_to_read(path: &Path) -> Result<Option<Connection>> {
    let (database, version) = open_checked(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    Ok((version > 0).then_some(database))
}

/// Opens a copy that nothing else uses, and folds its log into it.
pub(super) fn open_alone(path: &Path) -> Result<Option<Connection>> {
    let (database, version) = open_checked(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.execute_batch("PRAGMA journal_mode = DELETE")?;
    Ok((version > 0).then_some(database))
}

/// `pragma` is `quick_check`, or `integrity_check` for the indexes too.
pub(super) fn check(database: &Connection, pragma: &str) -> Result<()> {
    // A row with a bad value costs only itself.
    database.pragma_update(None, "ignore_check_constraints", true)?;
    let found: String = database.query_row(&format!("PRAGMA {pragma}(1)"), [], |row| row.get(0))?;
    let fault = found.lines().last().unwrap_or_default();
    ensure!(fault == "ok", Damage(fault.into()));
    Ok(())
}

pub(super) fn is_damage(error: &anyhow::Error) -> bool {
    let code = (error.downcast_ref()).and_then(rusqlite::Error::sqlite_error_code);
    error.is::<Damage>()
        || matches!(
            code,
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt)
        )
}

/// Reads as much of an SQLite header as is there.
pub(super) fn read_head(file: &File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// Whether a file's first bytes are those of a backup: ours, and unlike a server's
/// database not in WAL mode.
pub(super) fn is_head_of_copy(head: &[u8]) -> bool {
    head.get(68..72) == Some(&APPLICATION_ID.to_be_bytes()) && head[18] == 1
}

/// It appears whole, so an empty file is always damage.
fn create(path: &Path) -> Result<()> {
    let draft = Draft::new(folder_of(path), SHARED)?;
    let mut database = Connection::open(std::path::absolute(draft.path())?)?;
    database.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
    Migrations::from_slice(STEPS).to_latest(&mut database)?;
    drop(database);
    // It must not be applied to the new file, but its own may only have been moved.
    if beside(path, "-wal").exists() {
        let kept = beside(path, "-wal.orphan");
        fs::rename(beside(path, "-wal"), &kept)?;
        warn!(kept = %kept.display(), "found a log without its database, and began a new one");
    }
    Ok(draft.place(path)?)
}

fn open_checked(path: &Path, flags: OpenFlags) -> Result<(Connection, i64)> {
    // SQLite would take it for a new database, and delete its log.
    ensure!(
        path.metadata()?.len() >= HEAD_BYTES,
        Damage("the file is empty or cut short".into())
    );
    // One thread at a time has a connection.
    let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    // An absolute path is never taken for a `file:` address.
    let database = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    let (version, application, tables): (i64, i32, i64) = database.query_row(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_user_version, pragma_application_id",
        [],
        |row| row.try_into(),
    )?;
    ensure!(
        application == APPLICATION_ID || tables == 0,
        "it belongs to another program"
    );
    ensure!(
        version <= STEPS.len() as i64,
        "it is from a newer version of Boomhall (format {version}; this version reads up to {}), \
         so upgrade Boomhall",
        STEPS.len()
    );
    Ok((database, version))
}
