//! A run that its player, its watchers and the writer share, with its clock.
//!
//! A setback or a result is committed before anybody sees it, or a crash could take back what
//! they saw. The state is private to this module, so that no reader can forget that.

mod save;

use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use futures::future::OptionFuture;
use tokio::sync::oneshot;

use self::save::Save;
use super::Runs;
use crate::games::{Day, Kind, Outcome, Run};
use crate::hall::name::Name;
use crate::hall::results::{BoardId, Standing};
use crate::store::{
    AttemptKey, Batch, Battler, ClassId, Mark, RaceId, RacePlace, RunId, UnfinishedId,
};
use crate::util::lock;

/// The time to get ready for a race, or for a real-time run that somebody else sets going.
pub(in crate::hall) const COUNTDOWN: Duration = Duration::from_secs(3);

pub struct SharedRun {
    pub(in crate::hall) id: UnfinishedId,
    pub kind: Kind,
    /// Present for a run on a daily map.
    pub day: Option<Day>,
    runs: Arc<Runs>,
    state: Mutex<RunState>,
}

pub struct RunState {
    pub run: Run,
    pub bot: bool,
    /// Present once the result is in the database.
    pub receipt: Option<Receipt>,
    /// The last try to save the run failed.
    pub unsaved: bool,
    owner: Owner,
    /// While the clock runs, the moment up to which the run has been advanced. During a
    /// countdown that is in the future.
    advanced_to: Option<Instant>,
    /// The clock has run, now or before a restart.
    pub(super) begun: bool,
    countdown_ends: Option<Instant>,
    /// The run has changed since the writer last copied it.
    dirty: bool,
    /// A lazy save is queued.
    queued: bool,
    /// How many bytes of the inputs are committed.
    saved_bytes: usize,
    /// How many of the run's milestones may be shown.
    visible_milestones: usize,
    /// Are dropped once the run is visible again.
    waiters: Vec<oneshot::Sender<()>>,
}

/// Whose run it is. Of a guest's run, a battle and a race, only the result is stored.
#[derive(Clone)]
pub(in crate::hall) enum Owner {
    Guest,
    Player(Name),
    Attempt(Weak<dyn AttemptOwner>, AttemptKey),
    /// With who plays in which slot.
    Battle(Arc<[(u8, Battler)]>),
    Racer(Arc<RaceEntry>),
}

/// What is stored beside a racer's run.
pub(in crate::hall) struct RaceEntry {
    /// The racer, in the run's one slot.
    pub lineup: [(u8, Battler); 1],
    pub student: Option<(ClassId, usize)>,
    pub race: RaceId,
    pub size: usize,
    /// Is set with the move that ends the run, before the writer can copy that.
    pub place: OnceLock<usize>,
}

impl Owner {
    /// Who plays in which slot, if the run is a room's.
    pub(super) fn lineup(&self) -> &[(u8, Battler)] {
        match self {
            Self::Battle(lineup) => lineup,
            Self::Racer(entry) => &entry.lineup,
            _ => &[],
        }
    }
}

impl RaceEntry {
    /// A run that a panic of the rules has ended comes last.
    pub fn result(&self) -> RacePlace {
        let (race, size) = (self.race, self.size);
        let place = self.place.get().copied().unwrap_or(size);
        RacePlace { race, place, size }
    }
}

/// What a run is an attempt at, such as a tournament. The writer calls this, with no run locked.
pub(in crate::hall) trait AttemptOwner: Send + Sync {
    /// Notes in the database which rows hold the attempt.
    fn link(
        &self,
        batch: &Batch<'_>,
        key: AttemptKey,
        unfinished: UnfinishedId,
        mark: Option<Mark>,
    ) -> rusqlite::Result<()>;

    /// Takes the result once it is committed, or could not be.
    fn record_mark(&self, key: AttemptKey, mark: Mark);

    /// Names the attempt in the report of what could not be saved.
    fn describe(&self, key: AttemptKey) -> String;

    /// Whether others may play the same map, so that the run's end must not show it.
    fn shares_maps(&self) -> bool;
}

/// What a real-time run is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    /// It has not begun, is paused, or is over.
    #[default]
    Still,
    /// With the seconds that are left of the countdown.
    Starting(u32),
    Running,
}

/// Proof that a result is in the database.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    pub run: RunId,
    /// Only a named player's practice run is ranked.
    pub standing: Option<Standing>,
}

/// What a session needs of a visible run to choose its next screen.
#[derive(Clone, Copy, Debug)]
pub struct RunStatus {
    pub outcome: Option<Outcome>,
    pub receipt: Option<Receipt>,
    pub unsaved: bool,
    pub was_cut_short: bool,
}

impl RunState {
    pub(super) fn new(mut run: Run, bot: bool, owner: Owner) -> Self {
        let is_shared = match &owner {
            Owner::Attempt(owner, _) => owner.upgrade().is_none_or(|it| it.shares_maps()),
            _ => run.kind().is_daily() || run.kind().is_race(),
        };
        if is_shared {
            run.keep_secrets();
        }
        Self {
            saved_bytes: run.inputs().len(),
            visible_milestones: run.milestones(),
            run,
            bot,
            receipt: None,
            unsaved: false,
            owner,
            advanced_to: None,
            begun: false,
            countdown_ends: None,
            dirty: false,
            queued: false,
            waiters: Vec::new(),
        }
    }

    pub fn status(&self) -> RunStatus {
        RunStatus {
            outcome: self.run.world().outcome(),
            receipt: self.receipt,
            unsaved: self.unsaved,
            was_cut_short: self.run.was_cut_short(),
        }
    }

    /// The time played, including that spent on the present move.
    pub fn played(&self, now: Instant) -> Duration {
        let thinking = self.advanced_to.map_or(Duration::ZERO, |since| now - since);
        Duration::from_millis(self.run.play_ms()) + thinking
    }

    /// Whether this is a real-time run that is still at its title page.
    pub fn is_at_title(&self) -> bool {
        self.run.kind().is_real_time() && !self.begun
    }

    /// Also gives the time at which the picture may next change.
    pub fn motion(&self, now: Instant) -> (Motion, Option<Instant>) {
        match self.advanced_to.zip(self.run.time_until_change()) {
            Some(_) if self.run.is_over() => (Motion::Still, None),
            Some((start, _)) if self.countdown_ends == Some(start) && now < start => {
                let seconds = (start - now).as_nanos().div_ceil(1_000_000_000) as u32;
                let next = start - Duration::from_secs(u64::from(seconds - 1));
                (Motion::Starting(seconds), Some(next))
            }
            Some((since, until_change)) => (Motion::Running, Some(since + until_change)),
            None => (Motion::Still, None),
        }
    }

    fn is_visible(&self) -> bool {
        self.visible_milestones >= self.run.milestones()
    }

    fn is_resumable(&self) -> bool {
        matches!(self.owner, Owner::Player(_) | Owner::Attempt(..))
    }
}

impl SharedRun {
    pub(super) fn new(runs: &Arc<Runs>, id: UnfinishedId, state: RunState) -> Arc<Self> {
        Arc::new(Self {
            id,
            kind: state.run.kind(),
            day: (state.run.kind().is_daily()).then(|| state.run.seed().day()),
            runs: Arc::clone(runs),
            state: Mutex::new(state),
        })
    }

    /// Lends the state, unless a setback or the result waits for its commit. The run is locked
    /// meanwhile, so `look` must be quick and must not call into the hall.
    pub fn visible<T>(&self, look: impl FnOnce(&RunState) -> T) -> Option<T> {
        let state = lock(&self.state);
        state.is_visible().then(|| look(&state))
    }

    pub fn is_visible(&self) -> bool {
        lock(&self.state).is_visible()
    }

    pub fn is_unmoved(&self) -> bool {
        self.visible(|state| state.run.events()) == Some(0)
    }

    /// The run's number, once its result is saved.
    pub fn number(&self) -> Option<RunId> {
        self.visible(|state| Some(state.receipt?.run))?
    }

    /// Is ready once the run is visible: after the commit, or after its failure.
    pub fn committed(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut state = lock(&self.state);
        let released = (!state.is_visible()).then(|| {
            let (waiter, released) = oneshot::channel();
            state.waiters.push(waiter);
            released
        });
        async { _ = OptionFuture::from(released).await }
    }

    /// Runs the ticks that somebody has woken for, and notes how late that is.
    pub fn tick(self: &Arc<Self>, now: Instant) {
        let mut state = lock(&self.state);
        if let (Motion::Running, Some(due)) = state.motion(now)
            && let Some(late) = now.checked_duration_since(due)
        {
            self.runs.tick_lateness.note(late);
        }
        self.catch_up(&mut state, now);
    }

    /// Runs the ticks that are due. Anybody may do so at any time, with the same
    /// result, so a late look costs a frame and never changes the game.
    pub(in crate::hall) fn advance(self: &Arc<Self>, now: Instant) {
        self.catch_up(&mut lock(&self.state), now);
    }

    /// Makes moves, unless the run is over. If `moves` adds no event, nothing is saved for it.
    /// Also gives the status after them, unless they have to be committed first.
    pub(in crate::hall) fn play<T>(
        self: &Arc<Self>,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, Option<RunStatus>)> {
        let mut state = lock(&self.state);
        if !self.catch_up(&mut state, now) {
            return None;
        }
        let (events, milestones) = (state.run.events(), state.run.milestones());
        let result = state.run.guarded(moves);
        let moved = state.run.events() > events;
        state.bot |= bot && moved;
        if state.run.milestones() != milestones {
            match state.run.is_over() || state.is_resumable() {
                true => self.save_now(&mut state),
                false => state.visible_milestones = state.run.milestones(),
            }
        } else if moved {
            self.save_soon(&mut state);
        }
        Some((result?, state.is_visible().then(|| state.status())))
    }

    /// Starts the clock, if it stands still.
    pub(in crate::hall) fn start_clock(self: &Arc<Self>, now: Instant) {
        let mut state = lock(&self.state);
        if !state.run.is_over() {
            state.advanced_to.get_or_insert(now);
            state.begun = true;
            self.save_soon(&mut state);
        }
    }

    /// Starts the clock, for a real-time run only after a countdown.
    pub(in crate::hall) fn start_clock_with_countdown(self: &Arc<Self>, now: Instant) {
        let ends = self.kind.is_real_time().then(|| now + COUNTDOWN);
        lock(&self.state).countdown_ends = ends;
        self.start_clock(ends.unwrap_or(now));
    }

    /// Stops the clock, and tells whether the run has begun and is not over.
    pub(in crate::hall) fn stop_clock(self: &Arc<Self>, now: Instant) -> bool {
        let mut state = lock(&self.state);
        let unfinished = self.catch_up(&mut state, now);
        if unfinished && state.advanced_to.take().is_some() {
            self.save_soon(&mut state);
        }
        unfinished && !state.is_at_title()
    }

    pub(in crate::hall) fn set_owner(&self, owner: Owner) {
        lock(&self.state).owner = owner;
    }

    /// Gives a guest's run to a named player, and so stores it for the first time.
    pub(in crate::hall) fn hand_to(self: &Arc<Self>, owner: Owner) {
        let mut state = lock(&self.state);
        state.owner = owner;
        self.save_now(&mut state);
    }

    /// The run's board and the time played, neither of which changes with a setback or the end.
    pub(in crate::hall) fn listing(&self, now: Instant) -> (BoardId, Duration) {
        let state = lock(&self.state);
        let (bot, kind) = (state.bot, self.kind);
        (BoardId { bot, kind }, state.played(now))
    }

    pub(in crate::hall) fn input_bytes(&self) -> usize {
        lock(&self.state).run.inputs().len()
    }

    /// Brings a running clock up to date, and tells whether the run is unfinished.
    fn catch_up(self: &Arc<Self>, state: &mut RunState, now: Instant) -> bool {
        if state.run.is_over() {
            return false;
        }
        let age = state.run.age();
        if let Some(since) = state.advanced_to.filter(|&since| since < now) {
            state.advanced_to = Some(now);
            state.run.guarded(|run| run.advance(now - since));
        }
        let is_over = state.run.is_over();
        if is_over {
            self.save_now(state);
        } else if state.run.age() > age {
            self.save_soon(state);
        }
        !is_over
    }

    fn save_now(self: &Arc<Self>, state: &mut RunState) {
        state.dirty = true;
        self.runs.writer.now(Save::new(self, &state.owner, false));
    }

    fn save_soon(self: &Arc<Self>, state: &mut RunState) {
        state.dirty = state.is_resumable();
        if state.dirty && !std::mem::replace(&mut state.queued, true) {
            self.runs.writer.soon(Save::new(self, &state.owner, true));
        }
    }
}
