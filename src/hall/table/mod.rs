//! A run that the hall holds, and its clock.

mod save;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

pub(super) use save::{Discard, Enrol};

use self::save::Save;
use super::tournament::AttemptRef;
use super::{Hall, Name, Standing};
use crate::games::{Kind, Run};
use crate::store::{Battler, RunId, UnfinishedId};
use crate::util::lock;

/// The time to get ready for a real-time run that somebody else sets going.
const WARNING: Duration = Duration::from_secs(3);

/// A run, shared by its player, its watchers and the writer.
pub struct SharedRun {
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
    /// While the run is played, its clock is right up to this moment, which may
    /// be yet to come.
    clocked: Option<Instant>,
    /// Its clock has run, now or before a restart.
    begun: bool,
    /// When the last warning ended, or ends.
    warned: Option<Instant>,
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
    Seat(Arc<AttemptRef>),
    /// Only the result is stored, with who played.
    Room(Lineup),
}

/// The players of a battle, with their slots.
pub(super) type Lineup = Arc<[(u8, Battler)]>;

impl Owner {
    fn can_resume(&self) -> bool {
        matches!(self, Self::Player(_) | Self::Seat(_))
    }
}

/// What a real-time run is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    /// It is not begun, paused, or over.
    #[default]
    Still,
    /// With the seconds that are left to get ready.
    Starting(u32),
    Running,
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
        self.run.is_over()
    }

    /// Whether it is a real-time run that is still at its title page.
    pub fn is_untouched(&self) -> bool {
        self.run.kind().is_real_time() && !self.begun
    }

    /// With the time at which there may next be more to see.
    pub fn motion(&self, now: Instant) -> (Motion, Option<Instant>) {
        match self.clocked.zip(self.run.time_until_change()) {
            Some(_) if self.is_over() => (Motion::Still, None),
            Some((start, _)) if self.warned == Some(start) && now < start => {
                let seconds = (start - now).as_nanos().div_ceil(1_000_000_000) as u32;
                let next = start - Duration::from_secs(u64::from(seconds - 1));
                (Motion::Starting(seconds), Some(next))
            }
            Some((since, lull)) => (Motion::Running, Some(since + lull)),
            None => (Motion::Still, None),
        }
    }
}

impl SharedRun {
    pub(super) fn new(hall: &Hall, run: Run, bot: bool) -> Arc<Self> {
        let id = hall.next_table.fetch_add(1, Ordering::Relaxed);
        let table = Self::stored(UnfinishedId(id), run, bot);
        table.state().begun = false;
        table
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
                begun: true,
                warned: None,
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

    /// Starts the clock, if it stands still.
    pub(super) fn go_on(self: &Arc<Self>, hall: &Hall, now: Instant) {
        let mut state = self.state();
        if state.is_over() {
            return;
        }
        state.clocked.get_or_insert(now);
        state.begun = true;
        self.save_soon(hall, &mut state);
    }

    /// The same, but in real time only after a moment to get ready.
    pub(super) fn go_on_with_warning(self: &Arc<Self>, hall: &Hall, now: Instant) {
        let warned = self.kind.is_real_time().then(|| now + WARNING);
        self.state().warned = warned;
        self.go_on(hall, warned.unwrap_or(now));
    }

    /// Stops the clock, and tells whether the run is unfinished.
    pub(super) fn pause(self: &Arc<Self>, hall: &Hall, now: Instant) -> bool {
        let mut state = self.state();
        let unfinished = self.catch_up(hall, &mut state, now);
        if unfinished && state.clocked.take().is_some() {
            self.save_soon(hall, &mut state);
        }
        unfinished
    }

    /// Runs the ticks that somebody has woken for, and notes how late that is.
    pub fn tick(self: &Arc<Self>, hall: &Hall, now: Instant) {
        let mut state = self.state();
        if let (Motion::Running, Some(due)) = state.motion(now)
            && let Some(late) = now.checked_duration_since(due)
        {
            hall.tally.tick_lateness.note(late);
        }
        self.run_ticks(hall, &mut state, now);
    }

    /// Runs the ticks that are due. Anybody may do so at any time, with the same
    /// result, so a late look costs a frame and never changes the game.
    pub(super) fn advance(self: &Arc<Self>, hall: &Hall, now: Instant) {
        self.run_ticks(hall, &mut self.state(), now);
    }

    fn run_ticks(self: &Arc<Self>, hall: &Hall, state: &mut State, now: Instant) {
        let age = state.run.age();
        if self.catch_up(hall, state, now) && state.run.age() > age {
            self.save_soon(hall, state);
        }
    }

    /// Makes moves, unless the run is over.
    pub(super) fn play<T>(
        self: &Arc<Self>,
        hall: &Hall,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<T> {
        let mut state = self.state();
        if !self.catch_up(hall, &mut state, now) {
            return None;
        }
        let (events, milestones) = (state.run.events(), state.run.milestones());
        let result = state.run.guarded(moves);
        state.bot |= bot && state.run.events() > events;
        if state.run.milestones() == milestones {
            self.save_soon(hall, &mut state);
        } else if state.is_over() || state.owner.can_resume() {
            self.save_now(hall, &mut state);
        } else {
            state.released = state.run.milestones();
        }
        result
    }

    /// Brings a running clock up to date, and tells whether the run is unfinished.
    fn catch_up(self: &Arc<Self>, hall: &Hall, state: &mut State, now: Instant) -> bool {
        if state.is_over() {
            return false;
        }
        if let Some(since) = state.clocked.filter(|&since| since < now) {
            state.clocked = Some(now);
            state.run.guarded(|run| run.advance(now - since));
        }
        let over = state.is_over();
        if over {
            self.save_now(hall, state);
        }
        !over
    }

    fn save_now(self: &Arc<Self>, hall: &Hall, state: &mut State) {
        state.dirty = true;
        hall.store
            .writer
            .now(Save::new(hall, self, &state.owner, false));
    }

    fn save_soon(self: &Arc<Self>, hall: &Hall, state: &mut State) {
        state.dirty = state.owner.can_resume();
        if state.dirty && !std::mem::replace(&mut state.queued, true) {
            hall.store
                .writer
                .soon(Save::new(hall, self, &state.owner, true));
        }
    }
}
