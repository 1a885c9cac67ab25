//! The writer's thread.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rusqlite::TransactionBehavior;
use tracing::{error, info};

use super::queue::Jobs;
use super::{Commit, Durability, Job, Maintenance, Shared};
use crate::store::connections::Connections;
use crate::store::{Batch, fault, wal};
use crate::util::{Occasional, contained, lock};

/// While the disk fails, a job is tried again only if fewer than this wait.
const MAX_RETRIES: usize = 20_000;
/// How often the files are checked while nothing is committed.
const CHECK_EVERY: Duration = Duration::from_millis(500);

pub(super) struct Worker {
    shared: Arc<Shared>,
    connections: Connections,
    /// Present from a failed commit until one succeeds.
    failing: Option<Occasional>,
    next_check: Instant,
    log_has_erased_data: bool,
}

impl Worker {
    pub fn new(shared: Arc<Shared>, connections: Connections) -> Self {
        Self {
            shared,
            connections,
            failing: None,
            next_check: Instant::now() + CHECK_EVERY,
            log_has_erased_data: false,
        }
    }

    pub fn run(mut self) {
        while let Some(jobs) = self.next_batch() {
            let (began, has_jobs) = (Instant::now(), !jobs.is_empty());
            if has_jobs {
                self.save(jobs);
            }
            self.take_step();
            if began >= self.next_check {
                self.check_files();
            }
            if has_jobs {
                let gap = lock(&self.shared.queue).gap();
                thread::sleep(gap.saturating_sub(began.elapsed()));
            }
        }
        if let Err(cause) = self.connections.check() {
            lock(&self.shared.losses).cause = Some(format!("{:#}", fault::reworded(cause)));
        }
    }

    fn save(&mut self, mut jobs: Jobs) {
        let began = Instant::now();
        let durability = jobs.iter().map(|job| job.durability()).max();
        let is_probe = durability == Some(Durability::Probe);
        if let Err(cause) = self.commit(&mut jobs, durability.unwrap_or(Durability::Usual)) {
            self.shared.stats.failures.fetch_add(1, Ordering::Relaxed);
            let cause = self.note_fault(cause, !is_probe);
            return self.retry(jobs, cause);
        }
        if !is_probe {
            self.shared.stats.times.note(began.elapsed());
        }
        if self.failing.take().is_some() {
            *lock(&self.shared.stats.fault) = None;
            info!("results are being saved again");
        }
        for job in &mut jobs {
            contained(|| job.finish(Commit::Done));
        }
    }

    /// Returns the cause in words.
    fn note_fault(&mut self, cause: anyhow::Error, has_changes: bool) -> String {
        let cause = format!("{:#}", fault::reworded(cause));
        *lock(&self.shared.stats.fault) = Some(cause.clone());
        // A command that only exports marks from a full disk has not failed.
        if self.failing.get_or_insert_default().is_due() && !self.connections.is_read_only() {
            let name = self.connections.name();
            let database = name.display();
            match has_changes {
                true => error!(%database, "result not saved: {cause}"),
                false => error!(%database, "results cannot be saved: {cause}"),
            }
        }
        cause
    }

    fn check_files(&mut self) {
        self.next_check = Instant::now() + CHECK_EVERY;
        if let Err(cause) = self.connections.check() {
            self.note_fault(cause, false);
        } else if self.log_has_erased_data {
            self.log_has_erased_data = wal::truncate(&self.connections.writing) != Ok(true);
        }
    }

    fn take_step(&mut self) {
        let Some((durability, step)) = lock(&self.shared.queue).steps.pop_front() else {
            return;
        };
        let database = self.connections.prepare_to_commit(durability);
        let database = database.map(|database| Maintenance {
            database,
            log_has_erased_data: &mut self.log_has_erased_data,
        });
        contained(|| step(database));
    }

    /// Waits until something is due, which may be a step or a check and no job. `None` means
    /// that the store is closed.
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
            if jobs.is_empty() && queue.closing {
                return None;
            } else if !jobs.is_empty() || !queue.steps.is_empty() || now >= self.next_check {
                queue.asleep = false;
                return Some(jobs);
            }
            queue.asleep = true;
            let due = (queue.due).map_or(self.next_check, |due| due.min(self.next_check));
            let wake = &self.shared.wake;
            let woken = wake.wait_timeout(queue, due.saturating_duration_since(Instant::now()));
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn commit(&mut self, jobs: &mut Jobs, durability: Durability) -> Result<()> {
        let database = self.connections.prepare_to_commit(durability)?;
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let batch = Batch(&transaction);
        for index in 0..jobs.len() {
            let Some(written) = contained(|| jobs[index].write(&batch)) else {
                // Trying it again would fail every later batch too.
                let mut job = jobs.remove(index);
                contained(|| job.finish(Commit::Failed { may_retry: false }));
                give_up(&self.shared, &*job, "a fault in Boomhall; the log has it");
                bail!("a change panicked");
            };
            written?;
        }
        Ok(transaction.commit()?)
    }

    fn retry(&self, mut jobs: Jobs, cause: String) {
        let (closing, waiting) = {
            let queue = lock(&self.shared.queue);
            (queue.closing, queue.lazy_count() + jobs.len())
        };
        jobs.retain_mut(|job| {
            // A flood of practice runs must not push a tournament's results out.
            let may_retry =
                !closing && (waiting < MAX_RETRIES || job.durability() == Durability::Synced);
            let again = contained(|| job.finish(Commit::Failed { may_retry })) == Some(true);
            if !may_retry
                && !give_up(&self.shared, &**job, &cause)
                && job.durability() == Durability::Synced
            {
                // A tournament's own job has no run to name.
                let mut losses = lock(&self.shared.losses);
                (losses.has_other_changes, losses.cause) = (true, Some(cause.clone()));
            }
            again && may_retry
        });
        lock(&self.shared.queue).put_back(jobs, Instant::now());
    }
}

/// Notes what a job's run loses with it, and tells whether there is anything.
fn give_up(shared: &Shared, job: &dyn Job, cause: &str) -> bool {
    let Some((run, loss)) = contained(|| job.loss()).flatten() else {
        return false;
    };
    let mut losses = lock(&shared.losses);
    losses.add(run, loss);
    losses.cause = Some(cause.into());
    true
}
