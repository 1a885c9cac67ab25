//! What a session may do once its player is in.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use tracing::{info, warn};

use super::table::Discard;
use super::visit::OnlinePlayer;
use super::{Hall, Name, NameKey, SharedRun, Who};
use crate::games::{Damage, GameId, Kind, Run};
use crate::util::{lock, now};

/// A session's hold on its visit. Dropping it ends the visit, so that not even a
/// panic leaves a name taken.
pub struct PlayerHandle {
    hall: Arc<Hall>,
    pub(super) visit: Arc<OnlinePlayer>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ProtectError {
    Guest,
    /// It could be taken for this protected name.
    LookAlike(Name),
    /// Too many names with no result have got a key this hour.
    TooMany,
    NotSaved,
}

impl PlayerHandle {
    pub(super) fn new(hall: &Arc<Hall>, visit: Arc<OnlinePlayer>) -> Self {
        let hall = Arc::clone(hall);
        Self { hall, visit }
    }

    pub fn hall(&self) -> &Arc<Hall> {
        &self.hall
    }

    /// `None` for a guest.
    pub fn name(&self) -> Option<&Name> {
        self.visit.name.as_ref()
    }

    pub fn who(&self) -> Who {
        (self.name().cloned()).map_or_else(|| Who::Guest(self.visit.title().into()), Who::Player)
    }

    pub fn is_protected(&self) -> bool {
        self.visit.is_protected()
    }

    pub fn key(&self) -> Option<NameKey> {
        self.visit.stay().key.clone()
    }

    /// Notes input, which keeps an open name from being taken.
    pub fn heard(&self, now: Instant) {
        self.visit.stay().heard = Some(now);
    }

    /// Frees an open name until the next input, so that its player can come back
    /// on a new connection before this one is known to be dead.
    pub fn fall_silent(&self) {
        self.visit.stay().heard = None;
    }

    pub fn poll_news(&self, context: &mut Context<'_>) -> Poll<()> {
        self.visit.bell.poll(context)
    }

    /// Why the connection must close, if it must.
    pub fn dismissal(&self) -> Option<String> {
        self.visit.stay().dismissal.clone()
    }

    /// The kind of the run that waits in a game.
    pub fn waiting(&self, game: GameId) -> Option<Kind> {
        let stay = self.visit.stay();
        let mut kinds = stay.shelf.iter().filter_map(|run| run.kind());
        kinds.find(|kind| kind.game == game)
    }

    /// Starts a run. No run of its game may be waiting.
    pub fn start(&self, kind: Kind, bot: bool, now: Instant) -> Arc<SharedRun> {
        let table = SharedRun::new(&self.hall, self.hall.practice_run(kind), bot);
        let mut stay = self.visit.stay();
        (self.visit).sit(&self.hall, &mut stay, Some(Arc::clone(&table)), now);
        table
    }

    /// Goes on with the run that waits in a game, or else with the one that was
    /// played last. A damaged one is thrown away.
    pub fn resume(
        &self,
        game: Option<GameId>,
        now: Instant,
    ) -> Option<Result<Arc<SharedRun>, Damage>> {
        let mut stay = self.visit.stay();
        let wanted = |kind: Option<Kind>| game.is_none() || kind.map(|kind| kind.game) == game;
        let index = stay.shelf.iter().rposition(|run| wanted(run.kind()))?;
        let run = stay.shelf.remove(index);
        let (id, opened) = (run.id(), run.open());
        match &opened {
            Ok(table) => (self.visit).sit(&self.hall, &mut stay, Some(Arc::clone(table)), now),
            Err(damage) => {
                warn!("dropped an unfinished run: {damage}");
                self.hall.store.writer.soon(Box::new(Discard(id)));
            }
        }
        Some(opened)
    }

    /// Leaves the run on the screen. If it is not over, it waits.
    pub fn set_aside(&self, now: Instant) {
        (self.visit).sit(&self.hall, &mut self.visit.stay(), None, now);
    }

    /// Makes moves in the run on the screen, unless it is over or another
    /// connection has taken it. One move by a bot makes the whole run a bot's.
    pub fn play<T>(&self, bot: bool, now: Instant, moves: impl FnOnce(&mut Run) -> T) -> Option<T> {
        let stay = self.visit.stay();
        stay.table.as_ref()?.play(&self.hall, bot, now, moves)
    }

    /// Starts or stops the clock of the real-time run on the screen.
    pub fn set_running(&self, running: bool, now: Instant) {
        match &self.visit.stay().table {
            Some(table) if running => table.go_on(&self.hall, now),
            Some(table) => _ = table.pause(&self.hall, now),
            None => {}
        }
    }

    /// Puts a battle on the screen, where it can be watched.
    pub fn attend(&self, battle: &Arc<SharedRun>, now: Instant) {
        (self.visit).sit(
            &self.hall,
            &mut self.visit.stay(),
            Some(Arc::clone(battle)),
            now,
        );
    }

    /// Takes a run that is over off the list of live games.
    pub fn retire(&self) {
        lock(&self.hall.live).remove(&self.visit.number);
    }

    /// Lets the watchers see the run as it stands.
    pub fn publish(&self) {
        self.visit.publish();
    }

    /// Gives the name a new key, which is committed before it is returned.
    pub fn protect(&self) -> impl Future<Output = Result<NameKey, ProtectError>> + use<> {
        let (hall, visit) = (Arc::clone(&self.hall), Arc::clone(&self.visit));
        async move {
            let name = visit.name.as_ref().ok_or(ProtectError::Guest)?;
            let _reserved = {
                let mut lobby = lock(&hall.lobby);
                if let Some(other) = lobby.keyring.look_alikes(name).next()
                    && !visit.is_protected()
                {
                    return Err(ProtectError::LookAlike(other.clone()));
                }
                (lobby.reserve_own(&hall, &visit)).ok_or(ProtectError::NotSaved)?
            };
            if !visit.is_protected() {
                let best_runs = hall.leaderboard().best_runs(name);
                if !lock(&hall.retention).allows_key(&best_runs, now()) {
                    return Err(ProtectError::TooMany);
                }
            }
            let key = NameKey::random();
            let saved = hall.store_key(name, Some(&key)).await;
            saved.ok_or(ProtectError::NotSaved)?;
            visit.set_protected(true);
            visit.stay().key = Some(key.clone());
            info!(name = name.as_str(), "a name got a key");
            Ok(key)
        }
    }

    /// Ends the visit, and tells whether a run now waits for the player.
    pub fn leave(&self, now: Instant) -> bool {
        let Some(name) = self.name() else {
            self.visit.end(&self.hall, None, now);
            return false;
        };
        let mut lobby = lock(&self.hall.lobby);
        let here = !self.visit.stay().over;
        here && lobby.end_visit(&self.hall, name, None, now)
    }
}

impl Drop for PlayerHandle {
    fn drop(&mut self) {
        self.leave(now());
    }
}
