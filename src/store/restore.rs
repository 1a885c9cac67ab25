//! Puts a backup in the database's place. Wherever it is killed, the folder has all of
//! the old data or all of the backup's.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::backup::{self, Backup};
use super::{FolderGuard, fault, folder, schema, wal};
use crate::files::{self, Draft, PRIVATE, SHARED, beside};

const SQLITE: &[u8] = b"SQLite format 3\0";
/// How gzip, zip, xz, zstd and bzip2 files start.
const PACKED: [&[u8]; 5] = [b"\x1f\x8b", b"PK", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh"];

pub struct Restored {
    pub backup: Backup,
    /// The file was a server's own database, and had no log beside it.
    pub lacked_log: bool,
    /// Where the database that it replaces is kept.
    pub kept: Option<PathBuf>,
}

pub fn restore(data: &Path, file: &Path) -> Result<Restored> {
    replace(data, file).map_err(fault::reworded)
}

fn replace(data: &Path, file: &Path) -> Result<Restored> {
    let path = folder::database_path(data).context("nothing was restored")?;
    let refused = || format!("nothing was restored; cannot use {}", file.display());
    let (source, is_backup) = open(file, &path).with_context(refused)?;
    let _guard = FolderGuard::acquire(data);
    // The lock file may have been deleted under a server, so the database's own lock counts too.
    let lock = (!folder::is_open_elsewhere(&path)).then(|| folder::try_lock(data));
    let _lock = lock.transpose()?.flatten().with_context(|| {
        format!(
            "nothing was restored, as a server or another program has the database in {} open; \
             stop it first, like: sudo systemctl stop boomhall.socket boomhall",
            data.display()
        )
    })?;
    // A database that was copied by hand may have a log.
    let with_log = file.canonicalize().ok();
    let with_log = with_log.filter(|file| !is_backup && wal::has_content(file));
    let prepared = prepare(source, file, with_log.as_deref(), files::folder_of(&path));
    let (draft, backup) = prepared.with_context(refused)?;
    let kept = keep(&path, data);
    let kept = kept.context("nothing was restored; cannot keep the present database")?;
    swap(draft, &path).with_context(|| format!("cannot replace {}", path.display()))?;
    Ok(Restored {
        backup,
        lacked_log: !is_backup && with_log.is_none(),
        kept,
    })
}

/// Opens a file, and tells whether `backup` made it. It may be a pipe, so it is read only once.
fn open(file: &Path, database: &Path) -> Result<(impl Read + use<>, bool)> {
    let source = File::open(file)?;
    let is_same = files::file_id(database).ok() == Some(files::id_of_open(&source)?);
    ensure!(!is_same, "it is the database itself");
    let head = schema::read_head(&source)?;
    ensure!(!head.is_empty(), "it is empty");
    let is_packed = PACKED.iter().any(|start| head.starts_with(start));
    ensure!(!is_packed, "it is compressed; unpack it first");
    ensure!(head.starts_with(SQLITE), "it is no Boomhall backup");
    let is_backup = schema::is_head_of_copy(&head);
    Ok((io::Cursor::new(head).chain(source), is_backup))
}

/// Checks a copy, so that the backup stays as it is and may lie on a read-only disk.
fn prepare(
    mut source: impl Read,
    file: &Path,
    with_log: Option<&Path>,
    folder: &Path,
) -> Result<(Draft, Backup)> {
    let draft = Draft::new(folder, SHARED)?;
    io::copy(&mut source, &mut draft.file())?;
    if let Some(file) = with_log {
        copy(&beside(file, "-wal"), &beside(draft.path(), "-wal"))?;
    }
    let checked = schema::open_alone(draft.path())
        .and_then(|database| Backup::check(&database.context("it has no tables")?, file));
    match checked {
        Err(error) if schema::is_damage(&error) => Err(error.context("it is damaged")),
        checked => Ok((draft, checked?)),
    }
}

/// Folds the log into the database, and copies that byte for byte, as it may be damaged.
fn keep(path: &Path, data: &Path) -> Result<Option<PathBuf>> {
    match wal::fold(path) {
        Err(error) if schema::is_damage(&error) => {}
        folded => folded?,
    }
    if !path.try_exists()? {
        return Ok(None);
    }
    let folder = data.join(backup::FOLDER);
    files::make_folder(&folder)?;
    let kept = backup::unused_name(&folder, backup::REPLACED)?;
    let draft = Draft::new(&folder, PRIVATE)?;
    io::copy(&mut File::open(path)?, &mut draft.file())?;
    if wal::has_content(path) {
        copy(&beside(path, "-wal"), &beside(&kept, "-wal"))?;
    } else {
        // Takes the copy out of WAL mode, like any backup. A damaged one stays as it is.
        let sound = schema::open_to_read(path).ok().flatten();
        if sound.is_some_and(|database| schema::check(&database, "quick_check").is_ok()) {
            schema::open_alone(draft.path())?;
        }
    }
    draft.place(&kept)?;
    Ok(Some(kept))
}

/// The old log must never be applied to the new file, so it goes first.
fn swap(draft: Draft, path: &Path) -> io::Result<()> {
    if wal::has_content(path) {
        // Without its log, a damaged database could pass for a sound, older one. No server
        // starts on an empty file.
        Draft::new(files::folder_of(path), SHARED)?.place(path)?;
    }
    for ending in ["-wal", "-shm", "-journal"] {
        files::remove_if_there(&beside(path, ending))?;
    }
    files::sync_folder_of(path);
    draft.place(path)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let draft = Draft::new(files::folder_of(to), PRIVATE)?;
    io::copy(&mut File::open(from)?, &mut draft.file())?;
    draft.place(to)
}
