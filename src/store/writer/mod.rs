//! The one thread that writes, committing whatever has queued up as one batch.

mod losses;
mod queue;
mod worker;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::sync::oneshot;

pub use self::losses::Loss;

use self::losses::Losses;
use self::queue::Queue;
use self::worker::Worker;
use super::connections::Connections;
use super::{Batch, Durability, Maintenance, UnfinishedId, fault};
use crate::timings::Timings;
use crate::util::lock;

/// How long an answer that does not need the database waits for a commit. That is enough for a
/// working disk, and too short to hold up a lesson while another program has the database locked.
pub const DISK_WAIT: Duration = Duration::from_millis(250);
pub const NOT_SAVED: &str = "the change could not be saved; the log says why";

/// A change to the database. Both steps run on the writer thread.
pub trait Job: Send {
    /// Makes the change. It is not called if the batch has failed already.
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()>;

    /// Learns whether the batch was committed, and tells whether to try the job again.
    fn finish(&mut self, commit: Commit) -> bool;

    fn durability(&self) -> Durability {
        Durability::Usual
    }

    /// The one unfinished run that the job changes, if no other change depends on it.
    /// Such a job may be put off behind others.
    fn row(&self) -> Option<UnfinishedId> {
        None
    }

    /// What is lost of a run if the job is not tried again.
    fn loss(&self) -> Option<(UnfinishedId, Loss)> {
        None
    }
}

/// Outlives the store, to tell what its last commit left unsaved.
pub struct LossReport(Arc<Shared>);

impl LossReport {
    pub fn into_result(self) -> Result<()> {
        lock(&self.0.losses).report()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Done,
    Failed { may_retry: bool },
}

/// Queues work for the writer thread. It does not keep the store open, so a job may hold one.
#[derive(Clone)]
pub struct Writer {
    shared: Arc<Shared>,
}

/// Dropping this waits for what is queued, and ends the thread.
pub(super) struct WriterThread {
    pub writer: Writer,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    wake: Condvar,
    stats: CommitStats,
    losses: Mutex<Losses>,
}

/// How commits have gone since the start.
#[derive(Default)]
pub struct CommitStats {
    pub times: Timings,
    pub failures: AtomicU64,
    fault: Mutex<Option<String>>,
}

impl CommitStats {
    /// Why the last commit failed, if it did.
    pub fn fault(&self) -> Option<String> {
        lock(&self.fault).clone()
    }
}

impl WriterThread {
    pub fn start(connections: Connections) -> std::io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let worker = Worker::new(Arc::clone(&shared), connections);
        let thread = thread::Builder::new().name("writer".into());
        let thread = Some(thread.spawn(move || worker.run())?);
        let writer = Writer { shared };
        Ok(Self { writer, thread })
    }
}

impl Writer {
    /// Commits a job as soon as it can.
    pub fn now(&self, job: Box<dyn Job>) {
        self.wake_with(|queue| queue.urgent.push(job));
    }

    /// Commits a job within a second.
    pub fn soon(&self, job: Box<dyn Job>) {
        let mut queue = lock(&self.shared.queue);
        if queue.push_lazy(job, Instant::now) {
            self.wake(queue);
        }
    }

    /// Commits a change together with, and after, all that is queued. If that
    /// fails, the answer is an error and the log says why.
    pub fn after_all<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> oneshot::Receiver<T> {
        self.after_all_with(Durability::Usual, change)
    }

    pub fn after_all_with<T: Send + 'static>(
        &self,
        durability: Durability,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (sender, answer) = oneshot::channel();
        let job = Once {
            durability,
            change: Some(change),
            result: None,
            sender: Some(sender),
        };
        self.wake_with(|queue| {
            queue.urgent.push(Box::new(job));
            queue.flush = true;
        });
        answer
    }

    /// Commits a change after all that is queued, with an error that the host can be shown.
    pub async fn commit<T: Send + 'static>(
        &self,
        durability: Durability,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let answer = self.after_all_with(durability, change).await;
        answer.ok().with_context(|| match self.stats().fault() {
            Some(cause) => format!("the change could not be saved: {cause}"),
            None => NOT_SAVED.into(),
        })
    }

    /// Does one step of a long task. Commits wait for it, so it must be short.
    pub async fn maintain<T: Send + 'static>(
        &self,
        durability: Durability,
        step: impl FnOnce(&mut Maintenance<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        let step = move |database: Result<Maintenance<'_>>| {
            let done = database.and_then(|mut database| step(&mut database));
            let _ = sender.send(done.map_err(fault::reworded));
        };
        self.wake_with(|queue| queue.steps.push_back((durability, Box::new(step))));
        answer
            .await
            .context("a fault in Boomhall; the log has it")?
    }

    pub fn loss_report(&self) -> LossReport {
        LossReport(Arc::clone(&self.shared))
    }

    /// Writes to the disk, with all that is queued, and changes nothing.
    pub fn probe(&self) -> oneshot::Receiver<()> {
        self.after_all_with(Durability::Probe, |batch| {
            let format: i64 = (batch.0).query_row("PRAGMA user_version", [], |row| row.get(0))?;
            batch.0.pragma_update(None, "user_version", format)
        })
    }

    /// Checks that the thread is neither stuck nor dead. It answers even while the disk fails.
    pub fn ping(&self) -> oneshot::Receiver<()> {
        let (sender, answer) = oneshot::channel();
        self.wake_with(|queue| queue.pings.push(sender));
        answer
    }

    pub fn stats(&self) -> &CommitStats {
        &self.shared.stats
    }

    /// Changes the queue, and wakes the thread.
    fn wake_with(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = lock(&self.shared.queue);
        change(&mut queue);
        self.wake(queue);
    }

    fn wake(&self, mut queue: MutexGuard<'_, Queue>) {
        if std::mem::take(&mut queue.asleep) {
            drop(queue);
            self.shared.wake.notify_one();
        }
    }
}

impl Drop for WriterThread {
    fn drop(&mut self) {
        self.writer.wake_with(|queue| queue.closing = true);
        // A panic there has been logged already.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A change that is tried once.
struct Once<F, T> {
    durability: Durability,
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

    fn durability(&self) -> Durability {
        self.durability
    }
}
