//! The open database, and what is done when its files change under it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use tracing::{error, warn};

use super::file_watch::{Change, FileWatch};
use super::{DATABASE, Database, Durability, backup, erase, fault, folder, schema, wal};
use crate::util::{Occasional, lock};

/// The fields close in this order, so that the writing connection folds the log into the file.
pub(super) struct Connections {
    /// The reader thread's connection.
    pub reading: Arc<Mutex<Database>>,
    pub writing: Connection,
    /// `writing` syncs each commit.
    syncing: bool,
    /// `None` unless `writing` can write.
    file_watch: Option<FileWatch>,
    lock: File,
    folder: PathBuf,
    /// The database, with links resolved.
    path: PathBuf,
    state: State,
    rescue_tries: Occasional,
}

enum State {
    Open,
    /// The disk was too full to open it for writing.
    ReadOnly,
    /// The files were closed in order to open them again, which has not worked yet.
    Closed,
    /// The file was moved, replaced or deleted, and may come back. The text is for the host.
    Displaced(String),
    /// Another program wrote over the file. Only a restart ends this state.
    Overwritten(String),
}

impl Connections {
    /// On a full disk the database is opened only to read, so that marks can be exported.
    pub fn open(folder: &Path, path: PathBuf, lock: File) -> Result<Self> {
        let (writing, reading, state) = match open_to_write(&path, folder) {
            Ok(writing) => (writing, open_reading(&path)?, State::Open),
            Err(error) if fault::is_disk_full(&error) => {
                let read_only = || schema::open_unmigrated(&path).ok();
                let (writing, reading) = read_only().zip(read_only()).ok_or(error)?;
                (writing, Database(reading), State::ReadOnly)
            }
            Err(error) => return Err(error),
        };
        let file_watch = matches!(state, State::Open).then(|| FileWatch::start(&path));
        Ok(Self {
            reading: Arc::new(Mutex::new(reading)),
            writing,
            syncing: false,
            file_watch: file_watch.transpose()?,
            lock,
            folder: folder.into(),
            path,
            state,
            rescue_tries: Occasional::default(),
        })
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.state, State::ReadOnly)
    }

    pub fn name(&self) -> PathBuf {
        self.folder.join(DATABASE)
    }

    pub fn prepare_to_commit(&mut self, durability: Durability) -> Result<&mut Connection> {
        self.check()?;
        let syncing = durability == Durability::Synced;
        if syncing != self.syncing {
            let level = if syncing { "FULL" } else { "NORMAL" };
            self.writing.pragma_update(None, "synchronous", level)?;
            self.syncing = syncing;
        }
        Ok(&mut self.writing)
    }

    /// Fails unless the next start would find what is committed now.
    pub fn check(&mut self) -> Result<()> {
        let name = self.name();
        let file_watch = match (&self.state, &mut self.file_watch) {
            (State::ReadOnly, _) => bail!(fault::DISK_FULL),
            (State::Overwritten(why), _) => bail!("{why}"),
            (_, None) => return self.reopen(),
            (_, Some(file_watch)) => file_watch,
        };
        match file_watch.compare(&name)? {
            Some(Change::Displaced) => bail!(self.on_displaced()?),
            Some(Change::Overwritten) => bail!(self.on_overwritten()?),
            Some(Change::LogDisplaced) => {
                let lead = "the database's write-ahead log was deleted or replaced";
                self.reopen().context(lead)?;
                error!(
                    "{lead}; its results were copied into the database, and a new log is in use"
                );
            }
            None => self.state = State::Open,
        }
        if !folder::is_lock(&self.folder, &self.lock) {
            let lead = "the data folder's lock file was deleted or replaced";
            let lock = folder::try_lock(&self.folder).context(lead)?;
            let lock = lock.context("another process has locked the new one");
            self.lock = lock.context(lead)?;
            warn!("{lead}, and is locked again");
        }
        Ok(())
    }

    /// Opens the files anew, after a checkpoint: an open log has its commits even once deleted.
    fn reopen(&mut self) -> Result<()> {
        let mut reading = lock(&self.reading);
        if !matches!(self.state, State::Closed) {
            let is_truncated = wal::truncate(&self.writing)?;
            ensure!(is_truncated, "another program is reading the database");
            *reading = Database(Connection::open_in_memory()?);
            self.writing = Connection::open_in_memory()?;
            (self.file_watch, self.state) = (None, State::Closed);
        }
        ensure!(self.path.try_exists()?, "the database was moved or deleted");
        let writing = schema::connect_to_write(&self.path)?;
        *reading = open_reading(&self.path)?;
        self.file_watch = Some(FileWatch::start(&self.path)?);
        (self.writing, self.syncing, self.state) = (writing, false, State::Open);
        Ok(())
    }

    /// Makes sure that the data outlives this process, and that the log is not applied to
    /// whichever file has the name now.
    fn on_displaced(&mut self) -> Result<String> {
        const LEAD: &str = "the database was moved, replaced or deleted";
        if let State::Displaced(why) = &self.state {
            return Ok(why.clone());
        }
        let is_deleted = self.file_watch.as_ref().map(FileWatch::is_deleted);
        let is_deleted = is_deleted.transpose()? == Some(true);
        let advice = if is_deleted {
            // A copy can take long before it fails, so it is not tried at every commit.
            let no_copy = format!("{LEAD}, and no copy of it could be made");
            ensure!(self.rescue_tries.is_due(), no_copy);
            let copy = backup::rescue(&self.writing, &self.folder).context(no_copy)?;
            format!(
                "what it held is now in {}; later results are not, so export the marks of \
                 any tournament that is under way, stop the server, and `boomhall restore` that file",
                copy.path.display()
            )
        } else {
            "move it back, or restart the server to use what is there now".into()
        };
        let mut why = format!("{LEAD}; {advice}");
        let _no_query = lock(&self.reading);
        if wal::truncate(&self.writing) != Ok(true) && !is_deleted {
            why += "; its newest results are still in its write-ahead log";
        }
        self.state = State::Displaced(why.clone());
        Ok(why)
    }

    /// Stops all writing, as a checkpoint would now mix the pages of two databases.
    fn on_overwritten(&mut self) -> Result<String> {
        (self.writing).set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let kept = wal::set_aside(&self.path).ok();
        let kept =
            kept.map(|log| format!("; the old write-ahead log is kept as {}", log.display()));
        let why = format!(
            "another program overwrote the database; export any tournament's marks with \
             `boomhall tournament standings NAME --csv`, and then restart the server to use the new file{}",
            kept.unwrap_or_default()
        );
        self.state = State::Overwritten(why.clone());
        Ok(why)
    }
}

impl Drop for Connections {
    /// A log that could not be emptied must not be applied to another database.
    fn drop(&mut self) {
        if (self.file_watch.as_ref()).is_some_and(FileWatch::has_left_log_behind)
            && wal::has_content(&self.path)
            && let Ok(kept) = wal::set_aside(&self.path)
        {
            warn!(kept = %kept.display(), "set the old database's write-ahead log aside");
        }
    }
}

/// Makes the database if it is missing, and backs it up and migrates it if it is old.
fn open_to_write(path: &Path, data: &Path) -> Result<Connection> {
    wal::set_aside_if_foreign(path)?;
    if !path.try_exists()? {
        if let Some((_, newest)) = backup::newest_backup(data) {
            warn!(
                backup = %newest.display(),
                "the database is gone, so the server starts with an empty one; \
                 to get its data back, stop the server and `boomhall restore` this backup"
            );
        }
        schema::create(path)?;
    }
    let (unchanged, format) = schema::open_to_check(path)?;
    if (1..schema::FORMAT).contains(&format) {
        let copy = backup::before_migration(&unchanged, path, data, format)
            .context("it is not migrated, as no backup could be made first")?;
        warn!(format, backup = %copy.path.display(), "migrating the database");
    }
    drop(unchanged);
    let mut database = schema::connect_to_write(path)?;
    if format < schema::FIRST_SECURE_FORMAT {
        erase::zero_free_pages(&database)?;
    }
    schema::migrate(&mut database)?;
    // A crash may have left erased data in the log. A full disk fails the next commit anyway.
    let _ = wal::truncate(&database);
    Ok(database)
}

fn open_reading(path: &Path) -> Result<Database> {
    let database = schema::open_to_read(path)?;
    database.map(Database).context("it has no tables")
}
