//! Notices when another program replaces, deletes or overwrites the database's files.
//! SQLite does not, and would go on committing to files that no restart reads.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::schema;
use crate::files::{FileId, beside, file_id};

/// The file's start has every table's root page, and the counter that each result moves.
const COMPARED_BYTES: u64 = 128 << 10;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// The database's name is gone, or leads to another file.
    Displaced,
    /// The name of `-wal` or `-shm` is gone, or leads to another file.
    LogDisplaced,
    /// The database is the same file, with content that no checkpoint wrote.
    Overwritten,
}

/// The files as they were last seen. Closing one drops every lock that SQLite has on it in
/// this process, so the watch must outlive the connections.
pub(super) struct FileWatch {
    path: PathBuf,
    database: File,
    index: File,
    /// The identities of the database, `-wal` and `-shm`.
    ids: [FileId; 3],
    modified: SystemTime,
    content: Content,
    checkpoint: Checkpoint,
}

#[derive(PartialEq)]
struct Content {
    length: u64,
    start: Vec<u8>,
}

/// How far checkpoints by any process have come. The offsets are those of SQLite's
/// WAL-index header.
#[derive(Clone, Copy, PartialEq)]
struct Checkpoint {
    salt: [u8; 8],
    copied: [u8; 4],
    /// A checkpoint sets this before its first write to the database.
    attempted: [u8; 4],
}

impl FileWatch {
    /// A connection must have the database open in WAL mode.
    pub fn start(path: &Path) -> io::Result<Self> {
        let (database, index) = (File::open(path)?, File::open(beside(path, "-shm"))?);
        Ok(Self {
            path: path.into(),
            ids: [
                file_id(path)?,
                file_id(&beside(path, "-wal"))?,
                file_id(&beside(path, "-shm"))?,
            ],
            checkpoint: Checkpoint::read(&index)?,
            modified: database.metadata()?.modified()?,
            content: Content::read(&database)?,
            database,
            index,
        })
    }

    /// `name` is the database's name in the data folder, which may be a link.
    pub fn compare(&mut self, name: &Path) -> io::Result<Option<Change>> {
        if !is_at(name, self.ids[0]) {
            return Ok(Some(Change::Displaced));
        }
        // Read before the file, so that a checkpoint in between counts next time too.
        let before = Checkpoint::read(&self.index)?;
        let now = self.database.metadata()?;
        // Two checkpoints can fall within one tick of a file system's clock.
        let is_same_file = (now.modified()?, now.len()) == (self.modified, self.content.length);
        if !is_same_file || before != self.checkpoint {
            let content = Content::read(&self.database)?;
            let after = Checkpoint::read(&self.index)?;
            let checkpointed = after != self.checkpoint || after.attempted != after.copied;
            if content != self.content && (!checkpointed || !content.is_live_database()) {
                return Ok(Some(Change::Overwritten));
            }
            (self.modified, self.content) = (now.modified()?, content);
        }
        self.checkpoint = before;
        Ok((!self.has_log()).then_some(Change::LogDisplaced))
    }

    fn has_log(&self) -> bool {
        is_at(&beside(&self.path, "-wal"), self.ids[1])
            && is_at(&beside(&self.path, "-shm"), self.ids[2])
    }

    /// Whether the log is still in its place, while its database is not.
    pub fn has_left_log_behind(&self) -> bool {
        self.has_log() && !is_at(&self.path, self.ids[0])
    }

    /// Whether the database has no name left, and so ends with this process.
    pub fn is_deleted(&self) -> io::Result<bool> {
        Ok(self.database.metadata()?.nlink() == 0)
    }
}

fn is_at(path: &Path, id: FileId) -> bool {
    file_id(path).is_ok_and(|found| found == id)
}

impl Content {
    fn read(file: &File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        let mut start = vec![0; length.min(COMPARED_BYTES) as usize];
        file.read_exact_at(&mut start, 0)?;
        Ok(Self { length, start })
    }

    fn is_live_database(&self) -> bool {
        self.length > 0 && !schema::is_head_of_copy(&self.start)
    }
}

impl Checkpoint {
    fn read(index: &File) -> io::Result<Self> {
        let mut header = [0; 136];
        index.read_exact_at(&mut header, 0)?;
        Ok(Self {
            salt: std::array::from_fn(|byte| header[32 + byte]),
            copied: std::array::from_fn(|byte| header[96 + byte]),
            attempted: std::array::from_fn(|byte| header[128 + byte]),
        })
    }
}
