//! Opens the database, checks it, and brings its schema up to date.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::fault;
use crate::files::{Draft, SHARED, beside, folder_of};

/// A released migration never changes: add the next one.
const STEPS: &[M<'_>] = &[
    M::up(include_str!("migrations/01-runs.sql")),
    M::up(include_str!("migrations/02-resume.sql")),
    M::up(include_str!("migrations/03-tournaments.sql")),
    M::up(include_str!("migrations/04-battles.sql")),
    M::up(include_str!("migrations/05-access.sql")),
    M::up(include_str!("migrations/06-bans.sql")),
    M::up(include_str!("migrations/07-seat-flags.sql")),
    M::up(include_str!("migrations/08-logic.sql")),
    M::up(include_str!("migrations/09-classes.sql")),
    M::up(include_str!("migrations/10-preferences.sql")),
    M::up(include_str!("migrations/11-races.sql")),
];
pub(super) const FORMAT: i64 = STEPS.len() as i64;
/// From this format on, what is deleted is zeroed.
pub(super) const FIRST_SECURE_FORMAT: i64 = 7;
/// What each format from 7 on has added to a table, or as a new one. Views with these columns
/// let the present queries read an older format, where the disk has no room to migrate it.
const ADDED: [(i64, &str, &str); 18] = [
    (7, "tournaments", "0 AS join_closed"),
    (7, "seats", "0 AS admitted, 0 AS cleared"),
    (8, "seats", "0 AS lessons"),
    (8, "players", "0 AS lessons"),
    (8, "attempts", "NULL AS steps"),
    (8, "daily", "randomblob(32) AS secret"),
    (9, "teachers", "0 AS id, 0 AS name, 0 AS link_hash WHERE 0"),
    (9, "host_tokens", "NULL AS teacher"),
    (9, "classes", "0 AS id, 0 AS record WHERE 0"),
    (9, "tournaments", "NULL AS class, NULL AS teacher"),
    (9, "tournaments", "0 AS created_at, 0 AS added_ms"),
    (9, "tournaments", "'all' AS visibility"),
    (9, "seats", "'{}' AS amendments"),
    (9, "attempts", "0 AS withdrawn"),
    (10, "players", "0 AS preferences"),
    (10, "seats", "0 AS preferences"),
    (10, "class_lessons", "0 AS preferences"),
    (11, "racers", "0 AS race WHERE 0"),
];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Boom");
/// How long a player waits for another program to let go of the database.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// The size of an SQLite file's header.
const HEAD_BYTES: u64 = 100;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Corruption(String);

/// Checks a database before it is written to, and gives its format. The connection is
/// read-only if it can be, so that a file which is refused stays as it was.
pub(super) fn open_to_check(path: &Path) -> Result<(Connection, i64)> {
    // A crash in the switch to WAL leaves a journal, which only a writer can roll back.
    let flags = match beside(path, "-journal").exists() {
        true => OpenFlags::SQLITE_OPEN_READ_WRITE,
        false => OpenFlags::SQLITE_OPEN_READ_ONLY,
    };
    let (database, format) = open_checked(path, flags)?;
    check(&database, "quick_check")?;
    Ok((database, format))
}

pub(super) fn migrate(database: &mut Connection) -> Result<()> {
    Ok(Migrations::from_slice(STEPS).to_latest(database)?)
}

/// Opens a database that has passed [`open_to_check`], in WAL mode.
pub(super) fn connect_to_write(path: &Path) -> Result<Connection> {
    let (database, _) = open_checked(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let mode: String = database.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    let has_wal = mode == "wal";
    ensure!(has_wal, "its file system cannot hold a write-ahead log");
    // With WAL, NORMAL makes a commit survive a killed process without a sync.
    database.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;
    // Erasing copies the other classes' names, which must reach no other file.
    database.pragma_update(None, "temp_store", "MEMORY")?;
    // The first read makes the log's files.
    database.query_row("PRAGMA user_version", [], |_| Ok(()))?;
    Ok(database)
}

/// Opens a database to read as if it were migrated, which works from format 6 on.
pub(super) fn open_unmigrated(path: &Path) -> Result<Connection> {
    let (database, format) = open_checked(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    database.pragma_update(None, "temp_store", "MEMORY")?;
    ensure!((6..=FORMAT).contains(&format), "it needs to be migrated");
    let mut lacking = BTreeMap::<_, Vec<_>>::new();
    for (_, table, columns) in ADDED.into_iter().filter(|it| it.0 > format) {
        lacking.entry(table).or_default().push(columns);
    }
    for (table, columns) in lacking {
        let query = match database.table_exists(Some("main"), table)? {
            true => format!("SELECT *, {} FROM main.{table}", columns.join(", ")),
            false => format!("SELECT {}", columns.join(", ")),
        };
        database.execute_batch(&format!("CREATE TEMP VIEW {table} AS {query}"))?;
    }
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
    ensure!(fault == "ok", Corruption(fault.into()));
    Ok(())
}

pub(super) fn is_damage(error: &anyhow::Error) -> bool {
    let code = (error.downcast_ref()).and_then(rusqlite::Error::sqlite_error_code);
    error.is::<Corruption>() || matches!(code, Some(NotADatabase | DatabaseCorrupt))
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

/// Makes a database under another name and then renames it, so an empty file is always damage.
pub(super) fn create(path: &Path) -> Result<()> {
    let draft = Draft::new(folder_of(path), SHARED)?;
    let mut database = Connection::open(std::path::absolute(draft.path())?)?;
    database.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
    migrate(&mut database)?;
    drop(database);
    Ok(draft.place(path)?)
}

/// Opens a file whatever its format.
pub(super) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // SQLite would take a short file for a new database, and delete its log.
    if path.metadata()?.len() < HEAD_BYTES {
        bail!(Corruption("the file is empty or cut short".into()));
    }
    let path = std::path::absolute(path)?;
    let open = |name: &Path| {
        // One thread at a time has a connection.
        let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_URI;
        let database = Connection::open_with_flags(name, flags)?;
        database.busy_timeout(BUSY_TIMEOUT)?;
        // On macOS, a plain fsync leaves the data in the drive's cache.
        database.execute_batch("PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON")?;
        database.query_row("PRAGMA user_version", [], |_| Ok(()))?;
        anyhow::Ok(database)
    };
    // An absolute path is never taken for a `file:` address.
    match open(&path) {
        // Even a reader needs room for `-shm`, unless it keeps that index in memory.
        Err(error) if flags == OpenFlags::SQLITE_OPEN_READ_ONLY && fault::is_disk_full(&error) => {
            let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
            open(format!("file:{path}?readonly_shm=1").as_ref()).or(Err(error))
        }
        opened => opened,
    }
}

fn open_checked(path: &Path, flags: OpenFlags) -> Result<(Connection, i64)> {
    let database = connect(path, flags)?;
    let query = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_user_version, pragma_application_id";
    let (version, application, tables): (i64, i32, i64) =
        database.query_row(query, [], |row| row.try_into())?;
    let is_ours = application == APPLICATION_ID || tables == 0;
    ensure!(is_ours, "it belongs to another program");
    ensure!(
        version <= FORMAT,
        "it is from a newer version of Boomhall (format {version}; \
         this version reads up to {FORMAT}), so upgrade Boomhall"
    );
    Ok((database, version))
}
