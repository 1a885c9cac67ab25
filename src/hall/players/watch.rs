//! Following another player's runs.

use std::sync::Arc;
use std::time::Instant;

use super::{OnlinePlayer, PlayerHandle, Players};
use crate::hall::{Mailbox, Name, SharedRun};
use crate::util::lock;

/// The number of a stand-in for an absent player. Real ones count from 1.
const NOBODY: u64 = 0;

pub enum WatchTarget {
    Named(Name),
    Guest(u64),
}

#[derive(Debug, PartialEq, Eq)]
pub enum WatchError {
    Absent,
    NotPlaying,
    Oneself,
    /// Nobody may see the daily map through another player.
    Daily,
}

/// What a watched player is doing.
pub enum Presence {
    Playing(Arc<SharedRun>),
    OnDailyMap,
    Idle,
    Gone,
    /// The player has not been here since the watching began.
    Awaited,
}

/// Somebody whose runs a connection follows.
pub trait Watched: Send {
    fn player(&self) -> String;

    /// The player at the start of a sentence.
    fn subject(&self) -> String {
        self.player()
    }

    /// Looks for the player. Their next change sends one `Changed` to the watcher's mailbox.
    fn look(&mut self) -> Presence;
}

/// Follows a player from run to run, and from one connection to the next.
pub struct Watch {
    id: u64,
    players: Arc<Players>,
    watched: Arc<OnlinePlayer>,
    mailbox: Arc<Mailbox>,
}

impl PlayerHandle {
    pub fn watch(&self, target: &WatchTarget) -> Result<Watch, WatchError> {
        let watched = match target {
            WatchTarget::Named(name) => lock(&self.players.names).online.get(name).cloned(),
            WatchTarget::Guest(number) => self.players.live.guest(*number),
        };
        let watched = watched.ok_or(WatchError::Absent)?;
        if Arc::ptr_eq(&watched, &self.player) {
            return Err(WatchError::Oneself);
        }
        match &watched.state().current {
            None => return Err(WatchError::NotPlaying),
            Some(run) if run.kind.is_daily() => return Err(WatchError::Daily),
            Some(_) => {}
        }
        Ok(self.follow(watched))
    }

    /// Follows a name from whenever its player is next in a run.
    pub fn wait_for(&self, name: Name, now: Instant) -> Watch {
        let absent = OnlinePlayer::new(NOBODY, Some(name), &Arc::default(), now);
        absent.state().has_left = true;
        self.follow(absent)
    }

    fn follow(&self, watched: Arc<OnlinePlayer>) -> Watch {
        Watch {
            id: rand::random(),
            players: Arc::clone(&self.players),
            watched,
            mailbox: self.player.mailbox(),
        }
    }
}

impl Watched for Watch {
    fn player(&self) -> String {
        self.watched.display_name()
    }

    fn look(&mut self) -> Presence {
        let has_left = self.watched.state().has_left;
        if let Some(name) = self.watched.name.as_ref().filter(|_| has_left)
            && let Some(returned) = lock(&self.players.names).online.get(name).cloned()
        {
            self.watched = returned;
        }
        self.watched.add_watcher(self.id, &self.mailbox);
        let state = self.watched.state();
        match &state.current {
            Some(run) if run.kind.is_daily() => Presence::OnDailyMap,
            Some(run) => Presence::Playing(Arc::clone(run)),
            None if self.watched.number == NOBODY => Presence::Awaited,
            None if state.has_left => Presence::Gone,
            None => Presence::Idle,
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.watched.remove_watcher(self.id);
    }
}
