//! The writer's thread.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rusqlite::{Connection, TransactionBehavior};
use tracing::{error, info, warn};

use super::queue::Jobs;
use super::{Care, Commit, Shared};
use crate::store::Batch;
use crate::util::{Occasional, contained, lock};

/// While the disk fails, a job is tried again only if fewer than this wait.
const MAX_RETRIES: usize = 20_000;

pub(super) struct Worker {
    shared: Arc<Shared>,
    database: Connection,
    path: PathBuf,
    /// Present from a failed commit until one succeeds.
    failing: Option<Occasional>,
    syncing: bool,
}

impl Worker {
    pub fn new(shared: Arc<Shared>, database: Connection, path: PathBuf) -> Self {
        Self {
            shared,
            database,
            path,
            failing: None,
            syncing: false,
        }
    }

    pub fn run(mut self) {
        while let Some(mut jobs) = self.next_batch() {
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
            let gap = lock(&self.shared.queue).gap();
            thread::sleep(gap.saturating_sub(began.elapsed()));
        }
    }

    /// Waits until something is due. `None` means that the store is closed.
    fn next_batch(&self) -> Option<Jobs> {
        let mut queue = lock(&self.shared.queue);
        loop {
            queue.pings.drain(..).for_each(|ping| _ = ping.send(()));
            let now = Instant::now();
            let mut due = queue.take_due(now);
            if !due.is_empty() {
                drop(queue);
                due.sort_by_cached_key(|job| job.row());
                queue = lock(&self.shared.queue);
                queue.start_sweep(due, now);
            }
            // While the disk fails, every player must hear of it.
            let jobs = queue.take_batch(self.failing.is_some(), now);
            if !jobs.is_empty() {
                queue.asleep = false;
                return Some(jobs);
            } else if queue.closing {
                return None;
            }
            queue.asleep = true;
            let wait = (queue.due).map(|due| due.saturating_duration_since(Instant::now()));
            let wake = &self.shared.wake;
            let woken = wake.wait_timeout(queue, wait.unwrap_or(Duration::MAX));
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn commit(&mut self, jobs: &mut Jobs, care: Option<Care>) -> Result<()> {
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

    fn retry(&self, mut jobs: Jobs) {
        let may_retry = {
            let queue = lock(&self.shared.queue);
            !queue.closing && queue.lazy_count() + jobs.len() < MAX_RETRIES
        };
        jobs.retain_mut(|job| {
            contained(|| job.finish(Commit::Failed { may_retry })) == Some(true) && may_retry
        });
        lock(&self.shared.queue).put_back(jobs, Instant::now());
    }
}
