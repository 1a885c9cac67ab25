//! Copies of the database. Each is one SQLite file, checked before it gets its name.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;

use super::folder::{LOCK, database_path};
use super::{DATABASE, fault, schema, wal};
use crate::files::{self, Draft, PRIVATE, folder_of};

/// The folder for backups, inside the data folder.
pub(super) const FOLDER: &str = "backups";
/// How the names of ordinary backups start. No other file is ever pruned.
const DATED: &str = "boomhall";
/// How the name starts of a database that a restore has replaced.
pub(super) const REPLACED: &str = "replaced";

/// A database that has passed the check.
#[derive(Debug)]
pub struct Backup {
    pub path: PathBuf,
    pub runs: usize,
    pub players: usize,
}

impl Backup {
    /// Checks every page and index of `draft`, which is to be known as `path`.
    pub(super) fn check(draft: &Connection, path: &Path) -> Result<Self> {
        schema::check(draft, "integrity_check")?;
        let count = "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM players)";
        let (runs, players): (u32, u32) = draft.query_row(count, [], |row| row.try_into())?;
        Ok(Self {
            path: path.into(),
            runs: runs as usize,
            players: players as usize,
        })
    }
}

/// Copies the database as it stands at one moment, and holds up no commit. A `target` that is
/// a folder gets a dated file. `keep` implies a folder, and limits how many dated files stay.
pub fn back_up(folder: &Path, target: &Path, keep: Option<usize>) -> Result<Backup> {
    ensure!(super::exists(folder)?, super::missing(folder));
    let failed = |path: &Path| format!("cannot write the backup {}", path.display());
    let path = if keep.is_some() || target.is_dir() || target.to_string_lossy().ends_with('/') {
        files::make_folder(target).with_context(|| failed(target))?;
        unused_name(target, DATED)?
    } else {
        check_replaceable(target, folder).with_context(|| failed(target))?;
        target.into()
    };
    let source = database_path(folder)?;
    let database = wal::ensure_own(&source).and_then(|()| schema::open_to_read(&source));
    let database = database.map_err(|error| super::unusable(folder, error))?;
    let copy = match write(&database.with_context(|| super::missing(folder))?, &path) {
        Err(error) if schema::is_damage(&error) => return Err(super::unusable(folder, error)),
        copy => (copy.with_context(|| failed(&path))).map_err(fault::reworded)?,
    };
    if let Some(keep) = keep {
        let pruned = prune(&path, keep);
        pruned.context("the backup is made, but an old one cannot be deleted")?;
    }
    Ok(copy)
}

/// The copy is named by the data's last change, so a migration that keeps failing leaves one.
pub(super) fn before_migration(
    database: &Connection,
    path: &Path,
    data: &Path,
    format: i64,
) -> Result<Backup> {
    let (folder, changed) = (data.join(FOLDER), path.metadata()?.modified()?);
    files::make_folder(&folder)?;
    let name = name(&format!("format-{format}"), seconds(changed))?;
    write(database, &folder.join(name))
}

/// Copies a database that is open but has been deleted.
pub(super) fn rescue(database: &Connection, data: &Path) -> Result<Backup> {
    let folder = data.join(FOLDER);
    files::make_folder(&folder)?;
    write(database, &unused_name(&folder, "rescued")?)
}

/// The backup in a data folder that was written last, and when.
pub fn newest_backup(folder: &Path) -> Option<(SystemTime, PathBuf)> {
    let is_backup = |path: &PathBuf| {
        let name = name_of(path);
        name.ends_with(".db") && !name.starts_with(REPLACED)
    };
    let paths = list(&folder.join(FOLDER)).ok()?.filter(is_backup);
    let dated = |path: PathBuf| Some((path.metadata().ok()?.modified().ok()?, path));
    paths.filter_map(dated).max()
}

fn write(database: &Connection, path: &Path) -> Result<Backup> {
    let draft = Draft::new(folder_of(path), PRIVATE)?;
    let absolute = std::path::absolute(draft.path())?;
    // As bytes, since a path need not be UTF-8.
    let name = absolute.as_os_str().as_encoded_bytes();
    database.execute("VACUUM INTO CAST(? AS TEXT)", [name])?;
    let copied = schema::open_to_read(draft.path())?.context("it has no tables")?;
    let copy = Backup::check(&copied, path)?;
    draft.place(path)?;
    Ok(copy)
}

/// Only an earlier backup is overwritten, so a mistyped name loses nothing.
fn check_replaceable(target: &Path, folder: &Path) -> Result<()> {
    let name = name_of(target);
    let is_own = folder_of(target).canonicalize().ok() == folder.canonicalize().ok()
        && (name.starts_with(DATABASE) || [LOCK, "boomhall.sock"].contains(&&*name));
    ensure!(!is_own, "that name is one of the server's own files");
    // The rename would replace a link itself, even `/dev/stdout`.
    let Ok(there) = target.symlink_metadata() else {
        return Ok(());
    };
    let is_file = there.is_file();
    ensure!(is_file, "that is a link or a device, and not a plain file");
    let head = schema::read_head(&File::open(target)?)?;
    ensure!(
        head.is_empty() || schema::is_head_of_copy(&head),
        "that file is no earlier backup, so it is left as it is; choose another name"
    );
    Ok(())
}

/// Deletes old dated backups. The one just `made` stays, even if the clock has been set back.
fn prune(made: &Path, keep: usize) -> io::Result<()> {
    let shape = |path: &Path| name_of(path).replace(|c: char| c.is_ascii_digit(), "0");
    let mut others: Vec<_> = list(folder_of(made))?
        .filter(|path| path.file_name() != made.file_name() && shape(path) == shape(made))
        .collect();
    others.sort_unstable();
    (others.iter().rev().skip(keep.saturating_sub(1))).try_for_each(fs::remove_file)
}

fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn list(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()))
}

/// A name with the present time, or else the first free second after it.
pub(super) fn unused_name(folder: &Path, lead: &str) -> Result<PathBuf> {
    let mut time = seconds(SystemTime::now());
    loop {
        let path = folder.join(name(lead, time)?);
        if !path.exists() {
            return Ok(path);
        }
        time += 1;
    }
}

fn name(lead: &str, seconds: i64) -> rusqlite::Result<String> {
    let query = "SELECT ? || strftime('-%Y-%m-%dT%H%M%SZ.db', ?, 'unixepoch')";
    Connection::open_in_memory()?.query_row(query, (lead, seconds), |row| row.get(0))
}

fn seconds(time: SystemTime) -> i64 {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    since.as_secs() as i64
}
