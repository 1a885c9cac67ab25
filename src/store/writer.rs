//! The one thread that writes, committing whatever has queued up as one batch.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;
use tracing::{error, info, warn};

use super::Batch;
use crate::timings::Timings;
use crate::util::{Occasional, contained, lock};

/// How long a job that nobody waits for may queue. With the commit, that is
/// within a second.
const LAZY_DELAY: Duration = Duration::from_millis(700);
/// Bounds how long such jobs hold up one that a player waits for.
const MAX_LAZY_BATCH: usize = 1024;
/// While the disk fails, a job is tried again only if fewer than this wait.
const MAX_RETRIES: usize = 20_000;
/// The rest after a commit. A commit costs far more than a row, so a busy server
/// lets results gather. A quiet one commits at once.
const GAP_PER_JOB: Duration = Duration::from_millis(3);
const MAX_GAP: Duration = Duration::from_millis(25);

/// A change to the database. Both steps run on the writer thread.
pub trait Job: Send {
    /// Is skipped if the batch has failed already.
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()>;

    /// Takes the batch's fate, and tells whether to be tried again.
    fn finish(&mut self, commit: Commit) -> bool;

    fn care(&self) -> Care {
        Care::Usual
    }
}

/// What a change needs beyond a commit. A batch gets the most that any job asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    /// It only tries the disk, so nothing is lost with it.
    Probe,
    /// It survives a killed process.
    Usual,
    /// It survives a power cut too.
    Synced,
    /// What it deletes leaves no trace in the files. That rewrites the database.
    Scrubbed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Done,
    Failed { may_retry: bool },
}

/// The way to the writer thread. Dropping it waits for what is queued.
pub struct Writer {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    wake: Condvar,
    record: Record,
}

/// How commits have gone since the start.
#[derive(Default)]
pub struct Record {
    pub times: Timings,
    pub failures: AtomicU64,
    /// The last one failed.
    pub failing: AtomicBool,
}

#[derive(Default)]
struct Queue {
    /// Needs no bound of its own: a connection waits for its one job.
    urgent: Vec<Box<dyn Job>>,
    /// Each with the time that it is due.
    lazy: VecDeque<(Instant, Box<dyn Job>)>,
    /// Are answered between two commits.
    pings: Vec<oneshot::Sender<()>>,
    /// The next batch takes every lazy job.
    flush: bool,
    closing: bool,
    asleep: bool,
}

impl Writer {
    pub(super) fn start(database: Connection, path: PathBuf) -> std::io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let worker = Worker {
            shared: Arc::clone(&shared),
            database,
            path,
            failing: None,
            syncing: false,
        };
        let thread = thread::Builder::new().name("writer".into());
        let thread = Some(thread.spawn(move || worker.run())?);
        Ok(Self { shared, thread })
    }

    /// Commits a job as soon as it can.
    pub fn now(&self, job: Box<dyn Job>) {
        self.change(|queue| {
            queue.urgent.push(job);
            true
        });
    }

    /// Commits a job within a second.
    pub fn soon(&self, job: Box<dyn Job>) {
        self.change(|queue| {
            queue.lazy.push_back((Instant::now() + LAZY_DELAY, job));
            queue.lazy.len() == 1
        });
    }

    /// Commits a change together with, and after, all that is queued. If that
    /// fails, the answer is an error and the log says why.
    pub fn after_all<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> oneshot::Receiver<T> {
        self.after_all_with(Care::Usual, change)
    }

    pub fn after_all_with<T: Send + 'static>(
        &self,
        care: Care,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (sender, answer) = oneshot::channel();
        let job = Once {
            care,
            change: Some(change),
            result: None,
            sender: Some(sender),
        };
        self.change(|queue| {
            queue.urgent.push(Box::new(job));
            queue.flush = true;
            true
        });
        answer
    }

    /// Writes to the disk, with all that is queued, and changes nothing.
    pub fn probe(&self) -> oneshot::Receiver<()> {
        self.after_all_with(Care::Probe, |batch| {
            let format: i64 = (batch.0).query_row("PRAGMA user_version", [], |row| row.get(0))?;
            batch.0.pragma_update(None, "user_version", format)
        })
    }

    /// Is answered unless the thread is stuck or dead. A failing disk is neither.
    pub fn ping(&self) -> oneshot::Receiver<()> {
        let (sender, answer) = oneshot::channel();
        self.change(|queue| {
            queue.pings.push(sender);
            true
        });
        answer
    }

    pub fn record(&self) -> &Record {
        &self.shared.record
    }

    /// Changes the queue, and wakes the thread if `change` asks for that.
    fn change(&self, change: impl FnOnce(&mut Queue) -> bool) {
        let mut queue = lock(&self.shared.queue);
        if change(&mut queue) && std::mem::take(&mut queue.asleep) {
            drop(queue);
            self.shared.wake.notify_one();
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.change(|queue| {
            queue.closing = true;
            true
        });
        // A panic there has been logged already.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A change that is tried once.
struct Once<F, T> {
    care: Care,
    change: Option<F>,
    result: Option<T>,
    sender: Option<oneshot::Sender<T>>,
}

impl<F: FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send, T: Send> Job for Once<F, T> {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        self.result = self.change.take().map(|change| change(batch)).transpose()?;
        Ok(())
    }

    fn finish(&mut self, commit: Commit) -> bool {
        if let (Commit::Done, Some(sender), Some(result)) =
            (commit, self.sender.take(), self.result.take())
        {
            let _ = sender.send(result);
        }
        false
    }

    fn care(&self) -> Care {
        self.care
    }
}

struct Worker {
    shared: Arc<Shared>,
    database: Connection,
    path: PathBuf,
    /// Present from a failed commit until one succeeds.
    failing: Option<Occasional>,
    syncing: bool,
}

impl Worker {
    fn run(mut self) {
        while let Some(mut jobs) = self.next_batch() {
            let gap = MAX_GAP.min(GAP_PER_JOB * jobs.len() as u32);
            let (began, care) = (Instant::now(), jobs.iter().map(|job| job.care()).max());
            let (committed, is_probe) = (self.commit(&mut jobs, care), care == Some(Care::Probe));
            let record = &self.shared.record;
            record.failing.store(committed.is_err(), Ordering::Relaxed);
            match committed {
                Ok(()) => {
                    if !is_probe {
                        record.times.note(began.elapsed());
                    }
                    if self.failing.take().is_some() {
                        info!("results are being saved again");
                    }
                    for job in &mut jobs {
                        contained(|| job.finish(Commit::Done));
                    }
                }
                Err(cause) => {
                    record.failures.fetch_add(1, Ordering::Relaxed);
                    if self.failing.get_or_insert_default().is_due() {
                        let database = self.path.display();
                        match is_probe {
                            true => error!(%database, "results cannot be saved: {cause:#}"),
                            false => error!(%database, "result not saved: {cause:#}"),
                        }
                    }
                    self.retry(jobs);
                }
            }
            thread::sleep(gap);
        }
    }

    /// Waits until something is due. `None` means that the store is closed.
    fn next_batch(&self) -> Option<Vec<Box<dyn Job>>> {
        let mut queue = lock(&self.shared.queue);
        loop {
            queue.pings.drain(..).for_each(|ping| _ = ping.send(()));
            let due = queue.lazy.front().map(|(due, _)| *due);
            let wait = due.map(|due| due.saturating_duration_since(Instant::now()));
            let lazy = if std::mem::take(&mut queue.flush) || queue.closing {
                queue.lazy.len()
            } else if wait == Some(Duration::ZERO) {
                // Taking those that are not due yet lets rows share their pages.
                queue.lazy.len().min(MAX_LAZY_BATCH)
            } else {
                0
            };
            let mut jobs: Vec<_> = queue.lazy.drain(..lazy).map(|(_, job)| job).collect();
            jobs.append(&mut queue.urgent);
            if !jobs.is_empty() {
                queue.asleep = false;
                return Some(jobs);
            } else if queue.closing {
                return None;
            }
            queue.asleep = true;
            let wake = &self.shared.wake;
            let woken = wake.wait_timeout(queue, wait.unwrap_or(Duration::MAX));
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn commit(&mut self, jobs: &mut Vec<Box<dyn Job>>, care: Option<Care>) -> Result<()> {
        // SQLite would go on committing to a deleted file.
        ensure!(self.path.try_exists()?, "the database was moved or deleted");
        let syncing = care > Some(Care::Usual);
        if syncing != self.syncing {
            let level = if syncing { "FULL" } else { "NORMAL" };
            self.database.pragma_update(None, "synchronous", level)?;
            self.syncing = syncing;
        }
        let transaction =
            (self.database).transaction_with_behavior(TransactionBehavior::Immediate)?;
        let batch = Batch(&transaction);
        for index in 0..jobs.len() {
            let Some(written) = contained(|| jobs[index].write(&batch)) else {
                // Trying it again would fail every later batch too.
                let mut job = jobs.remove(index);
                contained(|| job.finish(Commit::Failed { may_retry: false }));
                bail!("a change panicked");
            };
            written?;
        }
        transaction.commit()?;
        if care == Some(Care::Scrubbed)
            && let Err(cause) = self.scrub()
        {
            warn!("deleted data may linger in the database's files: {cause:#}");
        }
        Ok(())
    }

    fn scrub(&self) -> Result<()> {
        self.database.execute_batch("VACUUM")?;
        let empty_log = "PRAGMA wal_checkpoint(TRUNCATE)";
        let busy: bool = self.database.query_row(empty_log, [], |row| row.get(0))?;
        ensure!(!busy, "another program is reading it");
        Ok(())
    }

    /// Puts failed jobs back ahead of later ones, to keep their order.
    fn retry(&self, mut jobs: Vec<Box<dyn Job>>) {
        let may_retry = {
            let queue = lock(&self.shared.queue);
            !queue.closing && queue.lazy.len() + jobs.len() < MAX_RETRIES
        };
        jobs.retain_mut(|job| {
            contained(|| job.finish(Commit::Failed { may_retry })) == Some(true) && may_retry
        });
        let due = Instant::now() + LAZY_DELAY;
        let mut queue = lock(&self.shared.queue);
        for job in jobs.into_iter().rev() {
            queue.lazy.push_front((due, job));
        }
    }
}
