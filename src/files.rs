//! Makes files that appear whole or not at all.
//!
//! What root makes goes to the owner of the folder that it is in. A command under `sudo`
//! would otherwise leave files that the service cannot open.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, setrlimit, test_kill_process};
use tempfile::{Builder, NamedTempFile};

use crate::util::lock;

pub const PRIVATE: u32 = 0o600;
/// The folder and the umask decide who reads it.
pub const SHARED: u32 = 0o644;

/// A draft's name goes on with its process's id.
const DRAFT_PREFIX: &str = ".boomhall-draft-";
/// A draft that has not changed for this long is abandoned, whatever has its process's id.
const DRAFT_LIFE: Duration = Duration::from_secs(24 * 3600);

/// This process's drafts.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file's device and inode.
pub type FileId = (u64, u64);

/// A file that is being written. Unless it is placed, it is deleted.
pub struct Draft {
    file: NamedTempFile,
    _entry: DraftEntry,
}

/// Keeps a path in [`DRAFTS`].
struct DraftEntry(PathBuf);

impl Draft {
    pub fn new(folder: &Path, mode: u32) -> io::Result<Self> {
        // The library's own error would name a file that nobody asked for.
        folder.metadata()?;
        delete_abandoned_drafts(folder);
        let mut drafts = lock(&DRAFTS);
        let file = (Builder::new().prefix(&format!("{DRAFT_PREFIX}{}-", std::process::id())))
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder)
            .map_err(|error| io::Error::from(error.kind()))?;
        hand_over(file.as_file(), folder);
        drafts.push(file.path().into());
        let _entry = DraftEntry(file.path().into());
        Ok(Self { file, _entry })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Gives it its name, in a way that survives a power cut.
    pub fn place(self, path: &Path) -> io::Result<()> {
        self.file().sync_all()?;
        self.file.persist(path)?;
        sync_folder_of(path);
        Ok(())
    }
}

impl Drop for DraftEntry {
    fn drop(&mut self) {
        delete_draft(&self.0);
        lock(&DRAFTS).retain(|path| *path != self.0);
    }
}

/// For a process that is about to end. While the guard lives, a thread that begins or
/// gives up a draft waits.
#[must_use]
pub fn delete_drafts() -> impl Sized {
    let drafts = lock(&DRAFTS);
    if !drafts.is_empty() {
        // SQLite goes on in another thread, and would create a deleted draft or its journal again.
        let (current, maximum) = (Some(0), Some(0));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    drafts.iter().for_each(|path| delete_draft(path));
    drafts
}

/// With the files that SQLite keeps beside one.
fn delete_draft(path: &Path) {
    for ending in ["", "-journal", "-wal", "-shm"] {
        let _ = fs::remove_file(beside(path, ending));
    }
}

/// Deletes the drafts of processes that were killed.
pub fn delete_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(rest) = name.to_str().and_then(|it| it.strip_prefix(DRAFT_PREFIX)) else {
            continue;
        };
        let pid = rest.split_once('-').and_then(|(pid, _)| pid.parse().ok());
        let is_dead =
            (pid.and_then(Pid::from_raw)).map(test_kill_process) == Some(Err(Errno::SRCH));
        let modified = entry.metadata().and_then(|it| it.modified());
        if is_dead || modified.is_ok_and(|at| at.elapsed().unwrap_or_default() > DRAFT_LIFE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes a new, renamed or deleted name survive a power cut. Not every file system can.
pub fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// The path with an ending added, such as `-wal`.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub fn file_id(path: &Path) -> io::Result<FileId> {
    path.metadata().map(|file| (file.dev(), file.ino()))
}

pub fn id_of_open(file: &File) -> io::Result<FileId> {
    file.metadata().map(|file| (file.dev(), file.ino()))
}

/// Makes a folder for its owner alone, unless it is there.
pub fn make_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let mut options = File::options();
    let folder = options.read(true).custom_flags(libc::O_NOFOLLOW);
    hand_over(&folder.open(path)?, folder_of(path));
    sync_folder_of(path);
    Ok(())
}

/// Opens a file to write, and makes it if need be.
pub fn touch(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            File::options().append(true).open(path)
        }
        made => made.inspect(|file| hand_over(file, folder_of(path))),
    }
}

pub fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|it| !it.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// A file system that refuses this, such as a memory stick's, has no owners to shut out.
fn hand_over(file: &File, folder: &Path) {
    if rustix::process::geteuid().is_root()
        && let Ok(folder) = folder.metadata()
    {
        let _ = fchown(file, Some(folder.uid()), Some(folder.gid()));
    }
}
