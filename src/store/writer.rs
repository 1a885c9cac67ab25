//! The one thread that writes, committing whatever has queued up as one batch.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::{Connection, TransactionBehavior};
use tracing::{error, info};

use super::runs::{self, NewRun, Stored};

/// Bounds how long the first run of a batch waits for the others.
const MAX_BATCH: usize = 1024;
/// The least time between commits. A commit costs far more than a row, so a busy
/// server lets results gather. A quiet one commits at once.
const COMMIT_GAP: Duration = Duration::from_millis(10);

struct Job {
    run: NewRun,
    done: Box<dyn FnOnce(Stored) + Send>,
}

/// The way to the writer thread. Dropping it waits for what is queued, closes
/// the database and frees the data folder.
///
/// The queue needs no bound of its own: a connection waits for its one result.
#[derive(Debug)]
pub struct Writer {
    running: Option<(Sender<Job>, JoinHandle<()>)>,
    _lock: File,
}

impl Writer {
    pub(super) fn start(database: Connection, path: PathBuf, lock: File) -> std::io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let work = move || work(database, &path, &queue);
        let thread = thread::Builder::new().name("writer".into()).spawn(work)?;
        Ok(Self {
            running: Some((jobs, thread)),
            _lock: lock,
        })
    }

    /// Queues a run. `done` is called on the writer thread after the commit; if
    /// the run cannot be saved, it is dropped instead and the log says why.
    pub fn save(&self, run: NewRun, done: impl FnOnce(Stored) + Send + 'static) {
        let done = Box::new(done);
        if let Some((jobs, _)) = &self.running
            && jobs.send(Job { run, done }).is_err()
        {
            error!("result not saved: the writer thread has stopped");
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            // A panic there has been logged already.
            let _ = thread.join();
        }
    }
}

fn work(mut database: Connection, path: &Path, queue: &Receiver<Job>) {
    let mut failing = false;
    while let Ok(first) = queue.recv() {
        let mut batch = vec![first];
        batch.extend(queue.try_iter().take(MAX_BATCH - 1));
        match commit(&mut database, path, &batch) {
            Ok(stored) => {
                if std::mem::take(&mut failing) {
                    info!("results are being saved again");
                }
                for (job, stored) in batch.into_iter().zip(stored) {
                    (job.done)(stored);
                }
            }
            Err(cause) => {
                failing = true;
                let (runs, database) = (batch.len(), path.display());
                error!(runs, %database, "result not saved: {cause:#}");
            }
        }
        thread::sleep(COMMIT_GAP);
    }
}

fn commit(database: &mut Connection, path: &Path, batch: &[Job]) -> Result<Vec<Stored>> {
    // SQLite would go on committing to a deleted file.
    ensure!(path.try_exists()?, "the database was moved or deleted");
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let stored = batch.iter().map(|job| runs::insert(&transaction, &job.run));
    let stored = stored.collect::<Result<_, _>>()?;
    transaction.commit()?;
    Ok(stored)
}
