//! Puts a backup in the database's place.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::backup::{self, Backup};
use super::{DATABASE, Door, beside, folder, schema};
use crate::files::{self, Draft, PRIVATE, SHARED};

const SQLITE: &[u8] = b"SQLite format 3\0";
/// How gzip, zip, xz, zstd and bzip2 files start.
const PACKED: [&[u8]; 5] = [b"\x1f\x8b", b"PK", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh"];

/// Returns what was restored, and where the database that it replaces is kept.
pub fn restore(data: &Path, file: &Path) -> Result<(Backup, Option<PathBuf>)> {
    let path = data.join(DATABASE);
    let refused = || format!("nothing was restored; cannot use {}", file.display());
    let source = open(file, &path).with_context(refused)?;
    let _door = Door::enter(data);
    let _lock = folder::try_lock(data)?.with_context(|| {
        format!(
            "nothing was restored, as a server runs on {}; stop it first, \
             like: sudo systemctl stop boomhall.socket boomhall",
            data.display()
        )
    })?;
    let (draft, copy) = prepare(source, file, data).with_context(refused)?;
    let kept = keep(&path).context("nothing was restored; cannot keep the present database")?;
    // The old log must never be applied to the new file.
    (["-wal", "-shm", "-journal"].iter())
        .try_for_each(|end| files::remove_if_there(&beside(&path, end)))
        .and_then(|()| draft.place(&path))
        .with_context(|| format!("cannot replace {}", path.display()))?;
    Ok((copy, kept))
}

/// The file may be a pipe, so it is read only once.
fn open(file: &Path, database: &Path) -> Result<impl Read + use<>> {
    let source = File::open(file)?;
    let identity = |it: std::fs::Metadata| (it.dev(), it.ino());
    ensure!(
        database.metadata().map(identity).ok() != Some(identity(source.metadata()?)),
        "it is the database itself"
    );
    let head = schema::read_head(&source)?;
    if head.is_empty() {
        bail!("it is empty");
    } else if PACKED.iter().any(|start| head.starts_with(start)) {
        bail!("it is compressed; unpack it first");
    }
    ensure!(head.starts_with(SQLITE), "it is no Boomhall backup");
    Ok(io::Cursor::new(head).chain(source))
}

/// Checks a copy, so that the backup stays as it is and may lie on a read-only disk.
fn prepare(mut source: impl Read, file: &Path, data: &Path) -> Result<(Draft, Backup)> {
    let draft = Draft::new(data, SHARED)?;
    io::copy(&mut source, &mut draft.file())?;
    let checked = (|| {
        // A database that was copied by hand, or replaced earlier, may have a log.
        copy_log(file, draft.path())?;
        let database = schema::open_alone(draft.path())?.context("it has no tables")?;
        Backup::check(&database, file)
    })();
    for end in ["-wal", "-shm"] {
        files::remove_if_there(&beside(draft.path(), end))?;
    }
    match checked {
        Err(error) if schema::is_damage(&error) => Err(error.context("it is damaged")),
        checked => Ok((draft, checked?)),
    }
}

/// Byte for byte, as it may be damaged.
fn keep(path: &Path) -> Result<Option<PathBuf>> {
    if !path.try_exists()? {
        return Ok(None);
    }
    let folder = path.with_file_name(backup::FOLDER);
    files::make_folder(&folder)?;
    let kept = backup::unused_name(&folder, backup::REPLACED)?;
    copy_log(path, &kept)?;
    copy(path, &kept)?;
    Ok(Some(kept))
}

fn copy_log(from: &Path, to: &Path) -> io::Result<()> {
    let log = beside(from, "-wal");
    match log.metadata() {
        Ok(there) if there.len() > 0 => copy(&log, &beside(to, "-wal")),
        _ => Ok(()),
    }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let draft = Draft::new(files::folder_of(to), PRIVATE)?;
    io::copy(&mut File::open(from)?, &mut draft.file())?;
    draft.place(to)
}
