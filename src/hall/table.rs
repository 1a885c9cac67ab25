//! A run that the hall holds, and how it reaches the database.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::tournament::Slip;
use super::{Hall, Leaderboard, Name, Standing};
use crate::games::{Kind, Run};
use crate::store::{Batch, Care, Commit, Job, Mark, NewRun, Progress, RunId, Stored, UnfinishedId};
use crate::util::lock;

/// A run, shared by its player, its watchers and the writer.
pub struct Table {
    pub(super) id: UnfinishedId,
    pub kind: Kind,
    state: Mutex<State>,
}

pub struct State {
    pub run: Run,
    pub bot: bool,
    /// Present once the result is in the database.
    pub receipt: Option<Receipt>,
    /// The last try to save the run failed.
    pub unsaved: bool,
    owner: Owner,
    /// While the run is played, its clock is right up to this moment.
    clocked: Option<Instant>,
    /// It has changed since the writer last copied it.
    dirty: bool,
    /// A lazy save is queued.
    queued: bool,
    /// The bytes of its inputs that are committed.
    saved: usize,
    /// The milestones that may be shown.
    released: usize,
    waiters: Vec<oneshot::Sender<()>>,
}

/// Whose run it is.
#[derive(Clone)]
pub(super) enum Owner {
    /// Only the result is stored.
    Guest,
    Player(Name),
    Seat(Arc<Slip>),
}

impl Owner {
    fn is_guest(&self) -> bool {
        matches!(self, Self::Guest)
    }
}

/// Proof that a result is in the database.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    pub run: RunId,
    /// A guest has none.
    pub standing: Option<Standing>,
}

impl State {
    /// Whether a lost life or the result is on its way to the database. Until it
    /// is there nobody may see the run, or a crash could take back what they saw.
    pub fn is_held(&self) -> bool {
        self.released < self.run.milestones()
    }

    /// The time played, the present move's included.
    pub fn played(&self, now: Instant) -> Duration {
        let thinking = self.clocked.map_or(Duration::ZERO, |since| now - since);
        Duration::from_millis(self.run.play_ms()) + thinking
    }

    pub fn is_over(&self) -> bool {
        self.run.world().outcome().is_some()
    }

    fn clock(&mut self, now: Instant) {
        if let Some(since) = self.clocked.replace(now) {
            self.run.advance(now - since);
        }
    }
}

impl Table {
    pub(super) fn new(hall: &Hall, run: Run, bot: bool) -> Arc<Self> {
        let id = hall.next_table.fetch_add(1, Ordering::Relaxed);
        Self::stored(UnfinishedId(id), run, bot)
    }

    /// A run whose inputs so far are in the database.
    pub(super) fn stored(id: UnfinishedId, run: Run, bot: bool) -> Arc<Self> {
        Arc::new(Self {
            id,
            kind: run.kind(),
            state: Mutex::new(State {
                saved: run.inputs().len(),
                released: run.milestones(),
                run,
                bot,
                receipt: None,
                unsaved: false,
                owner: Owner::Guest,
                clocked: None,
                dirty: false,
                queued: false,
                waiters: Vec::new(),
            }),
        })
    }

    /// Locks the run, which holds up its player: look, and let go.
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// If the run is held, something that ends when it no longer is.
    pub fn hold(&self) -> Option<oneshot::Receiver<()>> {
        let mut state = self.state();
        state.is_held().then(|| {
            let (waiter, release) = oneshot::channel();
            state.waiters.push(waiter);
            release
        })
    }

    pub(super) fn give_to(&self, owner: Owner) {
        self.state().owner = owner;
    }

    /// Starts the clock.
    pub(super) fn go_on(self: &Arc<Self>, hall: &Hall, now: Instant) {
        let mut state = self.state();
        if state.is_over() {
            return;
        }
        state.clocked = Some(now);
        self.save_soon(hall, &mut state);
    }

    /// Stops the clock, and tells whether the run is unfinished.
    pub(super) fn pause(self: &Arc<Self>, hall: &Hall, now: Instant) -> bool {
        let mut state = self.state();
        if state.is_over() {
            return false;
        }
        state.clock(now);
        state.clocked = None;
        self.save_soon(hall, &mut state);
        true
    }

    /// Makes moves unless the run is over, and tells whether they ended it.
    pub(super) fn play<T>(
        self: &Arc<Self>,
        hall: &Hall,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, bool)> {
        let mut state = self.state();
        if state.is_over() {
            return None;
        }
        state.clock(now);
        let (events, milestones) = (state.run.events(), state.run.milestones());
        let result = moves(&mut state.run);
        let over = state.is_over();
        state.bot |= bot && state.run.events() > events;
        if state.run.milestones() == milestones {
            self.save_soon(hall, &mut state);
        } else if over || !state.owner.is_guest() {
            state.dirty = true;
            hall.store.writer.now(Save::new(hall, self, false));
        } else {
            state.released = state.run.milestones();
        }
        Some((result, over))
    }

    fn save_soon(self: &Arc<Self>, hall: &Hall, state: &mut State) {
        state.dirty = !state.owner.is_guest();
        if state.dirty && !std::mem::replace(&mut state.queued, true) {
            hall.store.writer.soon(Save::new(hall, self, true));
        }
    }
}

/// Saves a run as it stands when the writer gets to it, so one job covers every
/// move until then.
struct Save {
    table: Arc<Table>,
    leaderboard: Arc<Mutex<Leaderboard>>,
    /// This is the job that [`State::queued`] stands for.
    lazy: bool,
    /// The run's milestones and bytes of input, if this job copied it.
    copied: Option<(usize, usize)>,
    result: Option<Stored>,
}

impl Save {
    fn new(hall: &Hall, table: &Arc<Table>, lazy: bool) -> Box<Self> {
        Box::new(Self {
            table: Arc::clone(table),
            leaderboard: Arc::clone(&hall.leaderboard),
            lazy,
            copied: None,
            result: None,
        })
    }

    /// Gives a tournament its result, even an unsaved one: a teacher must be
    /// able to leave with marks while the disk is full.
    fn hand_in(&self, receipt: Option<Receipt>) {
        let state = self.table.state();
        if let (Owner::Seat(slip), Some(outcome)) =
            (state.owner.clone(), state.run.world().outcome())
        {
            let (points, run) = (
                outcome.points,
                receipt.or(state.receipt).map(|receipt| receipt.run),
            );
            drop(state);
            slip.hand_in(Mark { points, run });
        }
    }
}

impl Job for Save {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        let mut state = self.table.state();
        state.queued &= !std::mem::take(&mut self.lazy);
        if !std::mem::take(&mut state.dirty) {
            return Ok(());
        }
        self.copied = Some((state.run.milestones(), state.run.inputs().len()));
        let (owner, bot, id) = (state.owner.clone(), state.bot, self.table.id);
        let player = match &owner {
            Owner::Player(name) => Some(name.player()),
            Owner::Guest | Owner::Seat(_) => None,
        };
        if let Some(outcome) = state.run.world().outcome() {
            let record = state.run.record();
            drop(state);
            self.result = Some(batch.insert_run(&NewRun {
                player,
                bot,
                record,
                outcome,
            })?);
            batch.delete_unfinished(id)?;
        } else if !owner.is_guest() {
            let progress = Progress::new(id, &state.run, bot, state.saved);
            drop(state);
            batch.save_progress(player, &progress)?;
        }
        if let Owner::Seat(slip) = owner {
            let run = self.result.as_ref().map(|stored| stored.id);
            batch.link_attempt(slip.tournament, slip.key, id, run)?;
        }
        Ok(())
    }

    fn finish(&mut self, commit: Commit) -> bool {
        // The writer does the ranking, so that the board matches the database
        // even if the connection is gone by then.
        let result = self.result.take().filter(|_| commit == Commit::Done);
        let receipt = result.map(|Stored { id, summary }| Receipt {
            run: id,
            standing: summary.and_then(|summary| lock(&self.leaderboard).rank(summary)),
        });
        if receipt.is_some() || commit != Commit::Done {
            self.hand_in(receipt);
        }
        let mut state = self.table.state();
        match (commit, self.copied.take()) {
            (Commit::Done, None) => return false,
            (Commit::Done, Some((milestones, saved))) => {
                (state.saved, state.unsaved, state.receipt) = (saved, false, receipt);
                state.released = state.released.max(milestones);
            }
            // Play goes on without the disk, and the player is told.
            (Commit::Failed { may_retry }, copied) => {
                state.dirty |= copied.is_some();
                state.unsaved = state.dirty;
                state.released = state.run.milestones();
                state.queued &= !self.lazy;
                self.lazy = may_retry && state.dirty && !state.queued;
                state.queued |= self.lazy;
            }
        }
        if !state.is_held() {
            state.waiters = Vec::new();
        }
        self.lazy
    }

    fn care(&self) -> Care {
        match self.table.state().owner {
            Owner::Seat(_) => Care::Synced,
            Owner::Guest | Owner::Player(_) => Care::Usual,
        }
    }
}

/// Deletes an unfinished run that has expired or is damaged.
pub(super) struct Discard(pub UnfinishedId);

impl Job for Discard {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        batch.delete_unfinished(self.0)
    }

    fn finish(&mut self, commit: Commit) -> bool {
        commit != Commit::Done
    }
}
