//! Who may use the data folder. The system drops a lock with its process, so a
//! crash leaves none behind.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::{Context, Result, bail};

const LOCK: &str = "boomhall.lock";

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
    let shown = folder.display();
    // It holds maps, seat codes and rosters, so a new one is its owner's alone.
    let file = (DirBuilder::new().recursive(true).mode(0o700).create(folder))
        .and_then(|()| {
            File::options()
                .create(true)
                .append(true)
                .open(folder.join(LOCK))
        })
        .with_context(|| format!("cannot write to the data folder {shown}"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(
            "the data folder {shown} is already in use by another Boomhall server; \
             stop that one, or choose another folder with --data"
        ),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock the data folder {shown}"))
        }
    }
}
