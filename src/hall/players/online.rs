//! A player who is online, as the rest of the hall sees them, and the list of live games.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::NameKey;
use super::suspended::SuspendedRun;
use crate::hall::{BoardId, Mailbox, Name, Reason, SharedRun};
use crate::store::Profile;
use crate::util::lock;

/// Stands for the time of the last input while the connection seems to be dead.
const SILENT: u64 = u64::MAX;

pub(in crate::hall) struct OnlinePlayer {
    pub(super) number: u64,
    /// `None` for a guest.
    pub name: Option<Name>,
    entered: Instant,
    /// From `entered` to the last input, or [`SILENT`].
    heard_ms: AtomicU64,
    /// Only the watchers that are ready for another frame, so a slow one costs the player nothing.
    watchers: Mutex<BTreeMap<u64, Arc<Mailbox>>>,
    /// Lets a player whom nobody watches do without the lock of `watchers`.
    is_watched: AtomicBool,
    state: Mutex<PlayerState>,
}

#[derive(Default)]
pub(super) struct PlayerState {
    pub mailbox: Arc<Mailbox>,
    /// The run on the player's screen, over or not.
    pub current: Option<Arc<SharedRun>>,
    /// At most one run per game and one on the daily map, with the one played last at the end.
    pub suspended: Vec<SuspendedRun>,
    /// The key that the player has given or been given, for a page to come back with.
    pub key: Option<NameKey>,
    pub is_protected: bool,
    pub profile: Profile,
    pub has_left: bool,
}

/// The players who are in a run, by number.
#[derive(Default)]
pub struct LiveGames(Mutex<BTreeMap<u64, Arc<OnlinePlayer>>>);

/// A line of the list of live games.
pub struct LiveGame {
    /// What to type after `watch`.
    pub player: String,
    pub board: BoardId,
    pub played: Duration,
}

impl OnlinePlayer {
    pub fn new(number: u64, name: Option<Name>, mailbox: &Arc<Mailbox>, now: Instant) -> Arc<Self> {
        Arc::new(Self {
            number,
            name,
            entered: now,
            heard_ms: AtomicU64::new(0),
            watchers: Mutex::default(),
            is_watched: AtomicBool::new(false),
            state: Mutex::new(PlayerState {
                mailbox: Arc::clone(mailbox),
                ..PlayerState::default()
            }),
        })
    }

    pub(super) fn state(&self) -> MutexGuard<'_, PlayerState> {
        lock(&self.state)
    }

    pub fn mailbox(&self) -> Arc<Mailbox> {
        Arc::clone(&self.state().mailbox)
    }

    /// What others call the player. No name has a `#`.
    pub fn display_name(&self) -> String {
        match &self.name {
            Some(name) => name.to_string(),
            None => format!("guest #{}", self.number),
        }
    }

    pub(super) fn last_heard(&self) -> Option<Instant> {
        let millis = self.heard_ms.load(Relaxed);
        (millis != SILENT).then(|| self.entered + Duration::from_millis(millis))
    }

    pub(super) fn set_last_heard(&self, time: Option<Instant>) {
        let millis = time.map_or(SILENT, |time| (time - self.entered).as_millis() as u64);
        self.heard_ms.store(millis, Relaxed);
    }

    /// Has the next [`Self::publish`] wake a watcher. The watcher looks at the run afterwards,
    /// under its lock, so it misses no change.
    pub(super) fn add_watcher(&self, id: u64, mailbox: &Arc<Mailbox>) {
        let mut watchers = lock(&self.watchers);
        watchers.insert(id, Arc::clone(mailbox));
        self.is_watched.store(true, Relaxed);
    }

    pub(super) fn remove_watcher(&self, id: u64) {
        lock(&self.watchers).remove(&id);
    }

    pub(super) fn publish(&self) {
        if self.is_watched.load(Relaxed) {
            self.is_watched.store(false, Relaxed);
            let watchers = std::mem::take(&mut *lock(&self.watchers));
            watchers.values().for_each(|it| it.mark_changed());
        }
    }

    /// Puts a run on the screen. The one before it is suspended, unless it is over or never
    /// began. A battle belongs to its room, and is here only to be watched.
    pub(super) fn set_current(
        self: &Arc<Self>,
        state: &mut PlayerState,
        run: Option<&Arc<SharedRun>>,
        live: &LiveGames,
        now: Instant,
    ) {
        if let Some(old) = state.current.take()
            && !old.kind.is_battle()
            && old.stop_clock(now)
        {
            state.suspended.push(SuspendedRun::Shared(old));
        }
        state.current = run.filter(|_| !state.has_left).cloned();
        if let Some(run) = &state.current {
            // A real-time run waits until its player is ready.
            if !run.kind.is_real_time() {
                run.start_clock(now);
            }
            lock(&live.0).insert(self.number, Arc::clone(self));
        } else {
            live.remove(self);
        }
        self.publish();
    }

    /// Takes the player offline, and returns their unfinished runs. With a reason, their
    /// connection is closed too.
    pub(super) fn leave(
        self: &Arc<Self>,
        reason: Option<Reason>,
        live: &LiveGames,
        now: Instant,
    ) -> Vec<SuspendedRun> {
        let mut state = self.state();
        state.has_left = true;
        if let Some(reason) = reason {
            state.mailbox.close(reason);
        }
        self.set_current(&mut state, None, live, now);
        std::mem::take(&mut state.suspended)
    }
}

impl LiveGames {
    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }

    /// Up to `limit` live games, in the order in which their players came.
    pub fn list(&self, skip: usize, limit: usize, now: Instant) -> Vec<LiveGame> {
        let players = Vec::from_iter(lock(&self.0).values().skip(skip).take(limit).cloned());
        let line = |player: &Arc<OnlinePlayer>| {
            let (board, played) = player.state().current.as_ref()?.listing(now);
            Some(LiveGame {
                player: player.display_name(),
                board,
                played,
            })
        };
        players.iter().filter_map(line).collect()
    }

    pub(super) fn guest(&self, number: u64) -> Option<Arc<OnlinePlayer>> {
        let player = lock(&self.0).get(&number).cloned();
        player.filter(|player| player.name.is_none())
    }

    pub(super) fn remove(&self, player: &OnlinePlayer) {
        lock(&self.0).remove(&player.number);
    }
}
