//! Which jobs go into the next commit.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::{Durability, Job, Maintenance};

/// How long a job that nobody waits for may queue. With the sweep, that is within a second.
const LAZY_DELAY: Duration = Duration::from_millis(700);
/// The most lazy jobs in a batch, which bounds how long they hold up an urgent one.
const SLICE: usize = 64;
/// What is left of a sweep after this time goes at once.
const SWEEP_TIME: Duration = Duration::from_millis(200);
/// The time between commits, in which results gather, as a commit costs far more than a row.
/// With a longer gap, so many players would be answered at once that the others would wait.
const GAP: Duration = Duration::from_millis(4);
/// At thousands of results a second, CPU time is what players wait for. The gap then grows
/// by this much for each result per second.
const GAP_PER_RATE: Duration = Duration::from_micros(3);
const MAX_GAP: Duration = Duration::from_millis(20);
const SWEEP_GAP: Duration = Duration::from_millis(1);

pub(super) type Jobs = Vec<Box<dyn Job>>;
pub(super) type Step = Box<dyn FnOnce(anyhow::Result<Maintenance<'_>>) + Send>;

#[derive(Default)]
pub(super) struct Queue {
    /// Jobs that somebody waits for. They need no bound: a connection waits for its one job.
    pub urgent: Jobs,
    lazy: Jobs,
    /// When the oldest lazy job is due.
    pub due: Option<Instant>,
    /// Lazy jobs that have fallen due together. They go a slice at a time, in the order
    /// of their rows, so that each page of the database is written once.
    sweep: VecDeque<Box<dyn Job>>,
    sweep_ends: Option<Instant>,
    /// When the last batch was taken, and how many urgent jobs had come in a second.
    last: Option<(Instant, f64)>,
    /// Liveness checks, which are answered between two commits.
    pub pings: Vec<oneshot::Sender<()>>,
    /// Maintenance, of which one step follows each batch.
    pub steps: VecDeque<(Durability, Step)>,
    /// The next batch takes every job.
    pub flush: bool,
    pub closing: bool,
    pub asleep: bool,
}

impl Queue {
    /// Tells whether the writer has a new time to wake at.
    pub fn push_lazy(&mut self, job: Box<dyn Job>, now: impl FnOnce() -> Instant) -> bool {
        self.lazy.push(job);
        self.due.get_or_insert_with(|| now() + LAZY_DELAY);
        self.lazy.len() == 1
    }

    pub fn lazy_count(&self) -> usize {
        self.lazy.len() + self.sweep.len()
    }

    /// The time to leave between the last batch and the next.
    pub fn gap(&self) -> Duration {
        let rate = self.last.map_or(0.0, |(_, rate)| rate);
        match self.sweep.is_empty() {
            true => GAP_PER_RATE.mul_f64(rate).clamp(GAP, MAX_GAP),
            false => SWEEP_GAP,
        }
    }

    /// Takes the lazy jobs if they are due. They are to be sorted, outside the lock.
    pub fn take_due(&mut self, now: Instant) -> Jobs {
        let due = self.due.take_if(|due| *due <= now);
        due.map_or(Vec::new(), |_| std::mem::take(&mut self.lazy))
    }

    pub fn start_sweep(&mut self, jobs: Jobs, now: Instant) {
        self.sweep.extend(jobs);
        self.sweep_ends = Some(now + SWEEP_TIME);
    }

    pub fn take_batch(&mut self, whole_sweep: bool, now: Instant) -> Jobs {
        let all = std::mem::take(&mut self.flush) || self.closing;
        // A tournament's jobs have no row, and share one sync.
        let rowless = self.sweep.iter().take_while(|job| job.row().is_none());
        let slice = match all || whole_sweep || self.sweep_ends <= Some(now) {
            true => usize::MAX,
            false => SLICE + rowless.count(),
        };
        let mut jobs: Jobs = self.sweep.drain(..slice.min(self.sweep.len())).collect();
        if all {
            self.due = None;
            jobs.append(&mut self.lazy);
        }
        let period = self.last.map_or(GAP, |(at, _)| GAP.max(now - at));
        self.last = Some((now, self.urgent.len() as f64 / period.as_secs_f64()));
        jobs.append(&mut self.urgent);
        jobs
    }

    /// Failed jobs stay ahead of later ones, and all wait for the next try.
    pub fn put_back(&mut self, failed: Jobs, now: Instant) {
        let sweep = std::mem::take(&mut self.sweep);
        self.lazy.splice(..0, failed.into_iter().chain(sweep));
        self.due = (!self.lazy.is_empty()).then_some(now + LAZY_DELAY);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Batch, Commit, UnfinishedId};

    struct Row(i64);

    impl Job for Row {
        fn write(&mut self, _: &Batch<'_>) -> rusqlite::Result<()> {
            Ok(())
        }

        fn finish(&mut self, _: Commit) -> bool {
            false
        }

        fn row(&self) -> Option<UnfinishedId> {
            Some(UnfinishedId(self.0))
        }
    }

    /// Takes a batch, and returns its jobs' rows.
    fn take_rows(queue: &mut Queue, now: Instant) -> Vec<i64> {
        let jobs = queue.take_batch(false, now);
        jobs.iter().map(|job| job.row().unwrap().0).collect()
    }

    fn sweeping(start: Instant) -> Queue {
        let mut queue = Queue::default();
        for row in 0..150 {
            assert_eq!(queue.push_lazy(Box::new(Row(row)), || start), row == 0);
        }
        assert!(queue.take_due(start + LAZY_DELAY / 2).is_empty());
        assert!(queue.take_batch(false, start).is_empty());
        let due = queue.take_due(start + LAZY_DELAY);
        queue.start_sweep(due, start);
        queue
    }

    #[test]
    fn a_job_that_is_waited_for_goes_with_the_next_slice() {
        let start = Instant::now();
        let mut queue = sweeping(start);
        assert_eq!(take_rows(&mut queue, start), Vec::from_iter(0..64));
        queue.urgent.push(Box::new(Row(999)));
        let expected = Vec::from_iter((64..128).chain([999]));
        assert_eq!(take_rows(&mut queue, start), expected);
    }

    #[test]
    fn commits_are_further_apart_only_in_a_rush() {
        let (start, mut queue) = (Instant::now(), Queue::default());
        let gaps = [(0, 1), (10, 10), (20, 40), (30, 900), (2000, 900)].map(|(ms, jobs)| {
            queue.urgent.resize_with(jobs, || Box::new(Row(0)));
            queue.take_batch(false, start + Duration::from_millis(ms));
            queue.gap().as_millis()
        });
        assert_eq!(gaps, [4, 4, 12, 20, 4]);
    }

    #[test]
    fn a_sweep_that_is_late_or_failing_is_taken_whole() {
        let start = Instant::now();
        assert_eq!(sweeping(start).take_batch(true, start).len(), 150);
        let late = start + SWEEP_TIME;
        assert_eq!(sweeping(start).take_batch(false, late).len(), 150);
    }

    #[test]
    fn a_flush_takes_every_job_and_a_failure_keeps_their_order() {
        let start = Instant::now();
        let mut queue = sweeping(start);
        let failed = queue.take_batch(false, start);
        queue.push_lazy(Box::new(Row(150)), || start);
        queue.put_back(failed, start + LAZY_DELAY);
        assert_eq!(queue.due, Some(start + 2 * LAZY_DELAY));
        assert!(queue.take_batch(false, start).is_empty());
        queue.flush = true;
        assert_eq!(take_rows(&mut queue, start), Vec::from_iter(0..=150));
        assert_eq!((queue.due, queue.lazy_count()), (None, 0));
    }
}
