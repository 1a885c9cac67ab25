//! The runs that are being played or wait to be resumed, and how they are saved.

mod shared;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

pub(super) use shared::{AttemptOwner, COUNTDOWN, Owner, RaceEntry};
pub use shared::{Motion, Receipt, RunState, RunStatus, SharedRun};

use super::name::Name;
use super::results::Results;
use crate::games::{Day, GameId, Kind, Run, Seed};
use crate::store::{Batch, Battler, Commit, Job, Profile, UnfinishedId, Writer};
use crate::timings::Timings;
use crate::util::lock;

/// Makes shared runs, and holds what they have in common.
pub(super) struct Runs {
    writer: Writer,
    pub results: Arc<Results>,
    next_id: AtomicI64,
    fixed_seed: Option<Seed>,
    daily_secret: [u8; 32],
    /// The seed of the day that was asked for last, as matching a map takes a search.
    daily_seed: Mutex<Option<Seed>>,
    pub tick_lateness: Timings,
    /// How many results of each game have been committed since the start.
    pub saved_results: Mutex<BTreeMap<String, u64>>,
}

impl Runs {
    pub fn new(
        writer: &Writer,
        results: &Arc<Results>,
        next_id: UnfinishedId,
        fixed_seed: Option<u64>,
        daily_secret: [u8; 32],
    ) -> Arc<Self> {
        let games = GameId::all().map(|game| (game.about().id.into(), 0));
        Arc::new(Self {
            writer: writer.clone(),
            results: Arc::clone(results),
            next_id: AtomicI64::new(next_id.0),
            fixed_seed: fixed_seed.map(Seed::from_number),
            daily_secret,
            daily_seed: Mutex::default(),
            tick_lateness: Timings::default(),
            saved_results: Mutex::new(games.collect()),
        })
    }

    /// A new run outside a tournament.
    pub fn practice(&self, kind: Kind) -> Run {
        Run::new(kind, self.fixed_seed.unwrap_or_else(Seed::random))
    }

    /// A new run on a day's map, which is about as hard as any other day's.
    pub fn daily(&self, day: Day) -> Run {
        let (kind, known) = (Kind::DAILY, *lock(&self.daily_seed));
        let seed = known.filter(|seed| seed.day() == day).unwrap_or_else(|| {
            let hash = Sha256::new_with_prefix(self.daily_secret).chain_update(day.0.to_le_bytes());
            (kind.game.rules()).matched_seed(kind, Seed(hash.finalize().into()).with_day(day))
        });
        *lock(&self.daily_seed) = Some(seed);
        Run::at_start(kind, seed)
    }

    pub fn save_profile(&self, name: Name, profile: Profile) {
        self.save(move |batch| batch.save_profile(name.player(), profile));
    }

    /// Has a change tried until it is committed.
    pub fn save(&self, change: impl Fn(&Batch<'_>) -> rusqlite::Result<()> + Send + 'static) {
        self.writer.now(Retried::job(None, change));
    }

    /// Shares a new run, whose clock stands still.
    pub fn share(self: &Arc<Self>, run: Run, bot: bool, owner: Owner) -> Arc<SharedRun> {
        if (owner.lineup().iter()).any(|(_, battler)| matches!(battler, Battler::Player(_))) {
            // The result will refer to the players' names, so those are stored first.
            let lineup = owner.lineup().to_vec();
            self.writer.now(Retried::job(None, move |batch| {
                (lineup.iter()).try_for_each(|(_, battler)| batch.enrol_battler(battler))
            }));
        }
        let id = UnfinishedId(self.next_id.fetch_add(1, Ordering::Relaxed));
        SharedRun::new(self, id, RunState::new(run, bot, owner))
    }

    /// Shares a run whose inputs so far are in the database.
    pub fn restore(
        self: &Arc<Self>,
        id: UnfinishedId,
        run: Run,
        bot: bool,
        owner: Owner,
    ) -> Arc<SharedRun> {
        let mut state = RunState::new(run, bot, owner);
        state.begun = true;
        SharedRun::new(self, id, state)
    }

    /// Deletes an unfinished run that has expired or is damaged.
    pub fn discard(&self, id: UnfinishedId) {
        let job = Retried::job(Some(id), move |batch| batch.delete_unfinished(id));
        self.writer.soon(job);
    }

    /// Deletes an unfinished run that no longer fits, and its name too if that has nothing else
    /// stored. A flood of names that each begin a run would otherwise leave those names behind.
    pub fn evict(&self, id: UnfinishedId) {
        let job = Retried::job(Some(id), move |batch| batch.evict_unfinished(id));
        self.writer.soon(job);
    }
}

/// A change that is tried until it is committed.
struct Retried<F> {
    row: Option<UnfinishedId>,
    change: F,
}

impl<F: Fn(&Batch<'_>) -> rusqlite::Result<()> + Send> Retried<F> {
    fn job(row: Option<UnfinishedId>, change: F) -> Box<Self> {
        Box::new(Self { row, change })
    }
}

impl<F: Fn(&Batch<'_>) -> rusqlite::Result<()> + Send> Job for Retried<F> {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        (self.change)(batch)
    }

    fn finish(&mut self, commit: Commit) -> bool {
        commit != Commit::Done
    }

    fn row(&self) -> Option<UnfinishedId> {
        self.row
    }
}
