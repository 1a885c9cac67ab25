//! Tells a full disk from other errors, which SQLite words in several ways.

use std::error::Error;
use std::io;
use std::io::ErrorKind::{QuotaExceeded, StorageFull};

use anyhow::anyhow;
use rusqlite::ffi::{SQLITE_FULL, SQLITE_IOERR_SHMSIZE};

pub(super) const DISK_FULL: &str = "the disk is full";

pub(super) fn is_disk_full(error: &anyhow::Error) -> bool {
    error.chain().any(means_disk_full)
}

/// Puts plain words in the place of a full disk's error code, and keeps the context.
pub(super) fn reworded(error: anyhow::Error) -> anyhow::Error {
    let Some(depth) = error.chain().position(means_disk_full) else {
        return error;
    };
    let context = error.chain().take(depth).map(|lead| format!("{lead}: "));
    anyhow!(context.collect::<String>() + DISK_FULL)
}

fn means_disk_full(cause: &(dyn Error + 'static)) -> bool {
    let sqlite = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error);
    let system = cause.downcast_ref().map(io::Error::kind);
    sqlite.is_some_and(|it| [SQLITE_FULL, SQLITE_IOERR_SHMSIZE].contains(&it.extended_code))
        || matches!(system, Some(StorageFull | QuotaExceeded))
}
