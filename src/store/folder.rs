//! Who may use the data folder. The system drops a lock with its process, so a
//! crash leaves none behind.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustix::process::{FlockType, fcntl_getlk};
use tracing::info;

use super::{DATABASE, fault};
use crate::files;

pub(super) const LOCK: &str = "boomhall.lock";

/// Makes a starting server and the host's commands take turns. A server holds it
/// until it takes commands, and a command for as long as it has the database.
pub struct FolderGuard {
    _lock: Option<File>,
}

impl FolderGuard {
    /// Waits until no other process holds the guard. Where a folder cannot be locked
    /// nobody waits, and the second process is refused by [`lock`].
    pub fn acquire(folder: &Path) -> Self {
        let take = |file: &File| match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                info!("waiting for another command to finish with the data folder");
                file.lock().is_ok()
            }
            locked => locked.is_ok(),
        };
        let _lock = File::open(folder).ok().filter(take);
        Self { _lock }
    }
}

/// Where the database really is, as SQLite keeps its log beside a link's target. A link
/// that leads nowhere is refused: a new database there would hide the real one.
pub(super) fn database_path(folder: &Path) -> Result<PathBuf> {
    let name = folder.join(DATABASE);
    if let Ok(path) = name.canonicalize() {
        return Ok(path);
    }
    let is_missing = |path: &&Path| matches!(path.try_exists(), Ok(false));
    for link in name.ancestors().filter(is_missing) {
        if let Ok(target) = link.read_link() {
            let (link, target) = (link.display(), target.display());
            bail!(
                "{link} is a link to {target}, which is not there; mount its disk, or delete the link"
            );
        }
    }
    Ok(name)
}

/// Whether another process has a database open, which in WAL mode holds a lock on it.
/// This process must not have it open, as closing any handle drops its own locks.
pub(super) fn is_open_elsewhere(database: &Path) -> bool {
    let holder = |file: File| fcntl_getlk(file, &FlockType::WriteLock.into()).ok()?;
    File::open(database).ok().and_then(holder).is_some()
}

/// Whether the folder's lock file is still this one.
pub(super) fn is_lock(folder: &Path, lock: &File) -> bool {
    files::file_id(&folder.join(LOCK)).ok() == files::id_of_open(lock).ok()
}

/// Makes the folder if need be, and keeps every other writer out of it.
pub(super) fn lock(folder: &Path, database: &Path) -> Result<File> {
    let lock = match !folder.join(LOCK).exists() && is_open_elsewhere(database) {
        // A server's lock file was deleted, and it has yet to notice.
        true => None,
        false => try_lock(folder)?,
    };
    lock.with_context(|| {
        format!(
            "the data folder {} is already in use by another Boomhall server; \
             stop that one, or choose another folder with --data",
            folder.display()
        )
    })
}

/// Gives `None` if a server has the lock.
pub(super) fn try_lock(folder: &Path) -> Result<Option<File>> {
    let shown = folder.display();
    // The folder holds maps, seat codes and rosters, so only its owner may read a new one.
    let file = files::make_folder(folder)
        .and_then(|()| files::touch(&folder.join(LOCK)))
        .with_context(|| format!("cannot write to the data folder {shown}"))
        .map_err(fault::reworded)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock the data folder {shown}"))
        }
    }
}
