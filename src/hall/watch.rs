//! Finding live games, and following a player.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tokio::sync::futures::OwnedNotified;

use super::visit::OnlinePlayer;
use super::{BoardId, Hall, Name, PlayerHandle, SharedRun};
use crate::util::lock;

/// A line of the list of live games.
pub struct Live {
    /// What to type after `watch`.
    pub player: String,
    pub board: BoardId,
    pub played: Duration,
}

/// Whom to watch.
pub enum Target {
    Named(Name),
    Guest(u64),
}

#[derive(Debug, PartialEq, Eq)]
pub enum WatchError {
    Absent,
    NotPlaying,
    Oneself,
}

/// Where a watched player is.
pub enum Presence {
    At(Arc<SharedRun>),
    Resting,
    Gone,
}

/// Follows a player from run to run, and from one connection to the next.
pub struct Watch {
    visit: Arc<OnlinePlayer>,
    changed: Option<Pin<Box<OwnedNotified>>>,
}

impl Hall {
    pub fn live_count(&self) -> usize {
        lock(&self.live).len()
    }

    /// Up to `limit` live games, in the order in which their players came.
    pub fn live_games(&self, skip: usize, limit: usize, now: Instant) -> Vec<Live> {
        let visits: Vec<_> = lock(&self.live)
            .values()
            .skip(skip)
            .take(limit)
            .cloned()
            .collect();
        let line = |visit: &Arc<OnlinePlayer>| {
            let table = visit.stay().table.clone()?;
            let (state, kind) = (table.state(), table.kind);
            Some(Live {
                player: visit.title(),
                board: BoardId {
                    bot: state.bot,
                    kind,
                },
                played: state.played(now),
            })
        };
        visits.iter().filter_map(line).collect()
    }
}

impl PlayerHandle {
    pub fn watch(&self, target: &Target) -> Result<Watch, WatchError> {
        let visit = match target {
            Target::Named(name) => lock(&self.hall().lobby).visits.get(name).cloned(),
            Target::Guest(number) => {
                let live = lock(&self.hall().live);
                live.get(number).filter(|v| v.name.is_none()).cloned()
            }
        };
        let visit = visit.ok_or(WatchError::Absent)?;
        if Arc::ptr_eq(&visit, &self.visit) {
            return Err(WatchError::Oneself);
        } else if visit.stay().table.is_none() {
            return Err(WatchError::NotPlaying);
        }
        let changed = None;
        Ok(Watch { visit, changed })
    }
}

impl Watch {
    pub fn player(&self) -> String {
        self.visit.title()
    }

    /// Looks for the player, and asks to be woken by their next change.
    pub fn look(&mut self, hall: &Hall) -> Presence {
        let gone = self.visit.stay().over;
        if let (true, Some(name)) = (gone, &self.visit.name)
            && let Some(back) = lock(&hall.lobby).visits.get(name).cloned()
        {
            self.visit = back;
        }
        self.changed = Some(Box::pin(self.visit.next_change()));
        let stay = self.visit.stay();
        match &stay.table {
            Some(table) => Presence::At(Arc::clone(table)),
            None if stay.over => Presence::Gone,
            None => Presence::Resting,
        }
    }

    /// Is ready once after each [`Self::look`], when there is more to see.
    pub fn poll_change(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let ready =
            |changed: &mut Pin<Box<OwnedNotified>>| changed.as_mut().poll(context).is_ready();
        match self.changed.take_if(ready) {
            Some(_) => Poll::Ready(()),
            None => Poll::Pending,
        }
    }
}
