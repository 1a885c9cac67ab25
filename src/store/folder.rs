//! Who may use the data folder. The system drops a lock with its process, so a
//! crash leaves none behind.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result};

use crate::files;

pub(super) const LOCK: &str = "boomhall.lock";

/// Makes a starting server and the host's commands take turns. A server holds it
/// until it takes commands, and a command for as long as it has the database.
pub struct Door {
    _lock: Option<File>,
}

impl Door {
    /// Waits for its turn. Where a folder cannot be locked there are no turns,
    /// and whoever comes second is refused by [`lock`].
    pub fn enter(folder: &Path) -> Self {
        let _lock = File::open(folder).ok().filter(|file| file.lock().is_ok());
        Self { _lock }
    }
}

/// Makes the folder if need be, and keeps every other writer out of it.
pub(super) fn lock(folder: &Path) -> Result<File> {
    try_lock(folder)?.with_context(|| {
        format!(
            "the data folder {} is already in use by another Boomhall server; \
             stop that one, or choose another folder with --data",
            folder.display()
        )
    })
}

/// The same, but gives `None` if a server has it.
pub(super) fn try_lock(folder: &Path) -> Result<Option<File>> {
    let shown = folder.display();
    // It holds maps, seat codes and rosters, so a new one is its owner's alone.
    let file = files::make_folder(folder)
        .and_then(|()| files::touch(&folder.join(LOCK)))
        .with_context(|| format!("cannot write to the data folder {shown}"))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock the data folder {shown}"))
        }
    }
}
