//! The write-ahead log, which has the newest commits until a checkpoint copies them into
//! the database. SQLite applies it to whichever file has the database's name.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags};

use super::schema;
use crate::files::{self, beside};

/// How long a checkpoint holds up commits while it waits for a reader.
const READER_WAIT: Duration = Duration::from_millis(20);

pub(super) fn has_content(database: &Path) -> bool {
    (beside(database, "-wal").metadata()).is_ok_and(|log| log.len() > 0)
}

/// Copies the log into the database and empties it. Gives `false` if a reader is in the way.
pub(super) fn truncate(database: &Connection) -> rusqlite::Result<bool> {
    database.busy_timeout(READER_WAIT)?;
    let busy = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    database.busy_timeout(schema::BUSY_TIMEOUT)?;
    busy.map(|busy: bool| !busy)
}

/// Copies the log into the database, so that the next commit reuses its room.
pub(super) fn rewind(database: &Connection) -> rusqlite::Result<()> {
    database.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
}

/// Merges the log into a database of any format, which nothing may have open.
/// A crash on the way loses nothing.
pub(super) fn fold(path: &Path) -> Result<()> {
    set_aside_if_foreign(path)?;
    if !has_content(path) && !beside(path, "-journal").exists() {
        return Ok(());
    }
    let database = schema::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    ensure!(truncate(&database)?, "another program is reading it");
    Ok(())
}

/// A log is foreign if its database is gone, or is a backup that was copied in by hand.
/// A process that has the database open must not call this, as closing the file drops its locks.
fn is_foreign(path: &Path) -> io::Result<bool> {
    Ok(has_content(path)
        && (!path.try_exists()?
            || schema::is_head_of_copy(&schema::read_head(&File::open(path)?)?)))
}

/// For a command that only reads, and would otherwise see a mixture of two databases.
pub(super) fn ensure_own(path: &Path) -> Result<()> {
    ensure!(
        !is_foreign(path)?,
        "it is a copy, and the write-ahead log beside it belongs to another database; \
         start the server once, which sets that log aside"
    );
    Ok(())
}

pub(super) fn set_aside_if_foreign(path: &Path) -> io::Result<()> {
    if is_foreign(path)? {
        let kept = set_aside(path)?;
        tracing::warn!(kept = %kept.display(), "found a write-ahead log without its database");
    }
    Ok(())
}

/// Renames the log, as its own database may yet turn up. Returns the new name.
pub(super) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut kept = beside(path, "-wal.orphan");
    for number in 2.. {
        if !kept.try_exists()? {
            break;
        }
        kept = beside(path, &format!("-wal.orphan-{number}"));
    }
    fs::rename(beside(path, "-wal"), &kept)?;
    files::remove_if_there(&beside(path, "-shm"))?;
    files::sync_folder_of(path);
    Ok(kept)
}
