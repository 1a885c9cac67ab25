//! The open database, and what is done when its files change under it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use tracing::{error, warn};

use super::snapshot::{Change, Snapshot};
use super::{DATABASE, Database, Durability, backup, fault, folder, schema, wal};
use crate::util::{Occasional, lock};

/// The fields close in this order, so that the writing connection folds the log into the file.
pub(super) struct Connections {
    /// The reader thread's.
    pub reading: Arc<Mutex<Database>>,
    pub writing: Connection,
    /// `writing` syncs each commit.
    syncing: bool,
    /// `None` unless `writing` can write.
    snapshot: Option<Snapshot>,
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
    /// With what to tell the host. It ends if the file comes back.
    Displaced(String),
    /// The same, but only a restart ends it.
    Overwritten(String),
}

impl Connections {
    /// On a full disk it opens them only to read, so that marks can be exported.
    pub fn open(folder: &Path, path: PathBuf, lock: File) -> Result<Self> {
        let (writing, reading, state) = match schema::open_to_write(&path, folder) {
            Ok(writing) => (writing, open_reading(&path)?, State::Open),
            Err(error) if fault::is_disk_full(&error) => {
                let read_only = || schema::open_unmigrated(&path).ok();
                let (writing, reading) = read_only().zip(read_only()).ok_or(error)?;
                (writing, Database(reading), State::ReadOnly)
            }
            Err(error) => return Err(error),
        };
        let snapshot = matches!(state, State::Open).then(|| Snapshot::take(&path));
        Ok(Self {
            reading: Arc::new(Mutex::new(reading)),
            writing,
            syncing: false,
            snapshot: snapshot.transpose()?,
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
        let snapshot = match (&self.state, &mut self.snapshot) {
            (State::ReadOnly, _) => bail!(fault::DISK_FULL),
            (State::Overwritten(why), _) => bail!("{why}"),
            (_, None) => return self.reopen(),
            (_, Some(snapshot)) => snapshot,
        };
        match snapshot.compare(&name)? {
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
            self.lock = folder::lock_again(&self.folder).context(lead)?;
            warn!("{lead}, and is locked again");
        }
        Ok(())
    }

    /// The open log still has its commits, even if it has no name.
    fn reopen(&mut self) -> Result<()> {
        let mut reading = lock(&self.reading);
        if !matches!(self.state, State::Closed) {
            ensure!(
                wal::truncate(&self.writing)?,
                "another program is reading the database"
            );
            *reading = Database(Connection::open_in_memory()?);
            self.writing = Connection::open_in_memory()?;
            (self.snapshot, self.state) = (None, State::Closed);
        }
        ensure!(self.path.try_exists()?, "the database was moved or deleted");
        let writing = schema::connect_to_write(&self.path)?;
        *reading = open_reading(&self.path)?;
        self.snapshot = Some(Snapshot::take(&self.path)?);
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
        let is_deleted = self
            .snapshot
            .as_ref()
            .map(Snapshot::is_deleted)
            .transpose()?;
        let advice = if is_deleted == Some(true) {
            // A failed copy may have been a long one.
            ensure!(
                self.rescue_tries.is_due(),
                "{LEAD}, and no copy of it could be made"
            );
            let copy = backup::rescue(&self.writing, &self.folder);
            let copy = copy.with_context(|| format!("{LEAD}, and no copy of it could be made"))?;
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
        if wal::truncate(&self.writing) != Ok(true) && is_deleted != Some(true) {
            why += "; its newest results are still in its write-ahead log";
        }
        self.state = State::Displaced(why.clone());
        Ok(why)
    }

    /// A checkpoint would now mix the pages of two databases.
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
        if (self.snapshot.as_ref()).is_some_and(Snapshot::has_left_log_behind)
            && wal::has_content(&self.path)
            && let Ok(kept) = wal::set_aside(&self.path)
        {
            warn!(kept = %kept.display(), "set the old database's write-ahead log aside");
        }
    }
}

fn open_reading(path: &Path) -> Result<Database> {
    Ok(Database(
        schema::open_to_read(path)?.context("it has no tables")?,
    ))
}
