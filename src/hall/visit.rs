//! One player's stay, as the rest of the hall sees it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use tokio::sync::Notify;
use tokio::sync::futures::OwnedNotified;

use super::bell::Bell;
use super::table::Owner;
use super::waiting::Shelved;
use super::{Hall, Name, NameKey, SharedRun};
use crate::util::lock;

pub(super) struct OnlinePlayer {
    pub number: u64,
    /// `None` for a guest.
    pub name: Option<Name>,
    /// Wakes the watchers that are ready for another frame. One that is behind
    /// is not waiting here, so it costs the player nothing.
    changed: Arc<Notify>,
    /// Few players ever are, and the rest are spared that.
    watched: AtomicBool,
    protected: AtomicBool,
    pub bell: Bell,
    stay: Mutex<Stay>,
}

pub(super) struct Stay {
    /// `None` while the connection seems to be dead.
    pub heard: Option<Instant>,
    /// The run on the player's screen, over or not.
    pub table: Option<Arc<SharedRun>>,
    /// Unfinished runs that are not being played: at most one per game, and the
    /// one played last at the end.
    pub shelf: Vec<Shelved>,
    /// The key that the player has given or been given, for a page to come back with.
    pub key: Option<NameKey>,
    pub over: bool,
    /// Why the connection must close.
    pub dismissal: Option<String>,
}

impl OnlinePlayer {
    pub fn new(hall: &Hall, name: Option<Name>, shelf: Vec<Shelved>, now: Instant) -> Arc<Self> {
        Arc::new(Self {
            number: hall.next_visit.fetch_add(1, Ordering::Relaxed),
            name,
            changed: Arc::default(),
            watched: AtomicBool::new(false),
            protected: AtomicBool::new(false),
            bell: Bell::default(),
            stay: Mutex::new(Stay {
                heard: Some(now),
                table: None,
                shelf,
                key: None,
                over: false,
                dismissal: None,
            }),
        })
    }

    pub fn stay(&self) -> MutexGuard<'_, Stay> {
        lock(&self.stay)
    }

    pub fn last_heard(&self) -> Option<Instant> {
        self.stay().heard
    }

    pub fn is_protected(&self) -> bool {
        self.protected.load(Ordering::Relaxed)
    }

    pub fn set_protected(&self, protected: bool) {
        self.protected.store(protected, Ordering::Relaxed);
    }

    /// Ends at the next [`Self::publish`]. The run is looked at after this, under its lock.
    pub fn next_change(&self) -> OwnedNotified {
        self.watched.store(true, Ordering::Relaxed);
        Arc::clone(&self.changed).notified_owned()
    }

    pub fn publish(&self) {
        if self.watched.load(Ordering::Relaxed) {
            self.changed.notify_waiters();
        }
    }

    /// What others call the player. No name has a `#`.
    pub fn title(&self) -> String {
        match &self.name {
            Some(name) => name.to_string(),
            None => format!("guest #{}", self.number),
        }
    }

    /// Puts a run on the screen in place of the one there, which goes on the
    /// shelf unless it is over or was never begun. A battle is its room's, and is
    /// here only to be watched.
    pub fn sit(
        self: &Arc<Self>,
        hall: &Hall,
        stay: &mut Stay,
        table: Option<Arc<SharedRun>>,
        now: Instant,
    ) {
        if let Some(left) = stay.table.take()
            && !left.kind.is_battle()
            && left.pause(hall, now)
            && !left.state().is_untouched()
        {
            stay.shelf.push(Shelved::Open(left));
        }
        stay.table = table.filter(|_| !stay.over);
        match &stay.table {
            Some(table) => {
                if !table.kind.is_battle() {
                    // The host may have renamed the player since the run was left.
                    table.give_to(self.name.clone().map_or(Owner::Guest, Owner::Player));
                }
                // A real-time run waits until its player is ready.
                if !table.kind.is_real_time() {
                    table.go_on(hall, now);
                }
                lock(&hall.live).insert(self.number, Arc::clone(self))
            }
            None => lock(&hall.live).remove(&self.number),
        };
        self.publish();
    }

    /// Ends the visit, and hands over its unfinished runs. From here on its
    /// connection can make no move, whether or not it has heard.
    pub fn end(self: &Arc<Self>, hall: &Hall, why: Option<String>, now: Instant) -> Vec<Shelved> {
        let mut stay = self.stay();
        (stay.over, stay.dismissal) = (true, why);
        self.sit(hall, &mut stay, None, now);
        self.bell.ring();
        std::mem::take(&mut stay.shelf)
    }
}
