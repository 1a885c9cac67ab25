//! The hall: all that connections share.

mod leaderboard;
mod name;
mod waiting;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

pub use leaderboard::{Board, BoardId, Leaderboard, Row, Standing};
pub use name::Name;

use self::waiting::WaitingRoom;
use crate::config::Limits;
use crate::games::{Kind, Outcome, Run, Seed};
use crate::store::{self, NewRun, RunId, Writer};

pub struct Hall {
    pub limits: Limits,
    /// Gives every run the same map, for demos and tests.
    fixed_seed: Option<Seed>,
    leaderboard: Arc<Mutex<Leaderboard>>,
    waiting: Mutex<WaitingRoom>,
    writer: Writer,
}

/// A run that has ended and is not saved yet.
#[derive(Debug)]
pub struct Finished(Box<NewRun>);

impl Finished {
    pub fn new(name: Option<&Name>, run: &Run, outcome: Outcome) -> Self {
        Self(Box::new(NewRun::new(
            name.map(Name::to_player),
            run,
            outcome,
        )))
    }
}

/// Proof that a result is in the database.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    pub run: RunId,
    /// A guest has none.
    pub standing: Option<Standing>,
}

impl Hall {
    pub fn open(data: &Path, limits: Limits, fixed_seed: Option<u64>) -> anyhow::Result<Self> {
        let mut leaderboard = Leaderboard::default();
        let writer = store::open(data, |summary| leaderboard.record(summary))?;
        let patience = Duration::from_secs(limits.resume_hours as u64 * 3600);
        Ok(Self {
            limits,
            fixed_seed: fixed_seed.map(Seed::from_number),
            leaderboard: Arc::new(Mutex::new(leaderboard)),
            waiting: Mutex::new(WaitingRoom::new(patience)),
            writer,
        })
    }

    pub fn start_run(&self, kind: Kind) -> Run {
        Run::new(kind, self.fixed_seed.unwrap_or_else(Seed::random))
    }

    /// Commits a result and then ranks it. `None` means that it was not saved.
    pub async fn finish(&self, finished: Finished) -> Option<Receipt> {
        let (sender, receipt) = oneshot::channel();
        let leaderboard = Arc::clone(&self.leaderboard);
        // The writer does the ranking, so that the board matches the database
        // even if the connection is gone by then.
        self.writer.save(*finished.0, move |stored| {
            let standing = stored.summary.and_then(|s| lock(&leaderboard).rank(s));
            let run = stored.id;
            let _ = sender.send(Receipt { run, standing });
        });
        receipt.await.ok()
    }

    /// Locks the leaderboard. The guard must not be held across an `await`.
    pub fn leaderboard(&self) -> MutexGuard<'_, Leaderboard> {
        lock(&self.leaderboard)
    }

    /// Keeps a player's unfinished runs until they come back.
    pub fn keep_runs(&self, name: Name, runs: Vec<Run>, now: Instant) {
        lock(&self.waiting).keep(name, runs, now);
    }

    /// Hands over a player's unfinished runs, the one played last at the end.
    pub fn claim_runs(&self, name: &Name, now: Instant) -> Vec<Run> {
        lock(&self.waiting).claim(name, now)
    }
}

/// Locks a mutex even if a holder panicked: one broken session must not take the
/// others with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
