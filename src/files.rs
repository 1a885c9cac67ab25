//! Makes files that appear whole or not at all.
//!
//! What root makes goes to the owner of the folder that it is in. A command under `sudo`
//! would otherwise leave files that the service cannot open.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

pub const PRIVATE: u32 = 0o600;
/// The folder and the umask decide who reads it.
pub const SHARED: u32 = 0o644;

/// A file that is being written. Unless it is placed, it is deleted.
pub struct Draft(NamedTempFile);

impl Draft {
    pub fn new(folder: &Path, mode: u32) -> io::Result<Self> {
        // The library's own error would name a file that nobody asked for.
        folder.metadata()?;
        let file = (Builder::new().prefix(".boomhall-draft-"))
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder)
            .map_err(|error| io::Error::from(error.kind()))?;
        hand_over(file.as_file(), folder);
        Ok(Self(file))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    /// Gives it its name, in a way that survives a power cut.
    pub fn place(self, path: &Path) -> io::Result<()> {
        self.file().sync_all()?;
        self.0.persist(path)?;
        // Not every file system can sync a folder.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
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
