//! The database: one SQLite file, and one thread that writes to it.

mod runs;
mod schema;
#[cfg(test)]
mod tests;
mod writer;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use runs::{NewRun, Player, RunId, Summary};
pub use writer::Writer;

const DATABASE: &str = "boomhall.db";
const LOCK: &str = "boomhall.lock";

/// Opens a data folder for the one server that may write to it, making it if
/// need be, and passes every ranked run to `each`.
pub fn open(folder: &Path, each: impl FnMut(Summary)) -> Result<Writer> {
    let lock = lock(folder)?;
    let path = folder.join(DATABASE);
    let load = || {
        let database = schema::open_to_write(&path)?;
        runs::read_summaries(&database, each)?;
        anyhow::Ok(database)
    };
    let database = load().with_context(|| unusable(&path))?;
    Writer::start(database, path, lock).context("cannot start the writer thread")
}

/// Passes every ranked run to `each`, whether or not a server runs. Returns
/// false, and makes nothing, if the folder has no database.
pub fn read(folder: &Path, each: impl FnMut(Summary)) -> Result<bool> {
    let path: PathBuf = folder.join(DATABASE);
    let load = || {
        if !path.try_exists()? {
            return Ok(false);
        }
        if let Some(database) = schema::open_to_read(&path)? {
            runs::read_summaries(&database, each)?;
        }
        anyhow::Ok(true)
    };
    load().with_context(|| unusable(&path))
}

fn unusable(path: &Path) -> String {
    format!("cannot use the database {}", path.display())
}

/// The system drops the lock with the process, so a crash leaves none behind.
fn lock(folder: &Path) -> Result<File> {
    let shown = folder.display();
    let file = fs::create_dir_all(folder)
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
