//! Opens the database, and brings its schema up to date.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

/// A released migration never changes: add the next one.
const STEPS: &[M<'_>] = &[
    M::up(include_str!("migrations/01-runs.sql")),
    M::up(include_str!("migrations/02-resume.sql")),
    M::up(include_str!("migrations/03-tournaments.sql")),
    M::up(include_str!("migrations/04-battles.sql")),
    M::up(include_str!("migrations/05-access.sql")),
];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Boom");
/// How long a player waits for another program to let go of the database.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) fn open_to_write(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
    // Checked first, so that a file which is refused stays as it was.
    let (mut database, _) = open_checked(path, flags)?;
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

fn open_checked(path: &Path, flags: OpenFlags) -> Result<(Connection, i64)> {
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
