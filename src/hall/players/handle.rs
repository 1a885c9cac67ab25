//! What a session may do once its player is in.

use std::sync::Arc;
use std::time::Instant;

use tracing::warn;

use super::suspended::SuspendedRun;
use super::{NameKey, OnlinePlayer, Players};
use crate::games::{Action, Damage, Day, GameId, Kind, Run};
use crate::hall::connections::{Identity, LoginGuard};
use crate::hall::runs::Owner;
use crate::hall::{ConnectionHandle, Name, Rank, RunStatus, SharedRun};
use crate::store::Profile;
use crate::util::{lock, now};

/// Dropping this takes the player offline, so that not even a panic leaves a name taken.
pub struct PlayerHandle {
    pub(super) players: Arc<Players>,
    pub(in crate::hall) player: Arc<OnlinePlayer>,
    login: Option<LoginGuard>,
}

impl PlayerHandle {
    pub(super) fn new(
        players: &Arc<Players>,
        player: Arc<OnlinePlayer>,
        connection: &ConnectionHandle,
    ) -> Self {
        let mut handle = Self {
            players: Arc::clone(players),
            player,
            login: None,
        };
        handle.attach(connection);
        handle
    }

    /// Makes the player this connection's, as when a guest's page has connected again.
    pub fn attach(&mut self, connection: &ConnectionHandle) {
        let (identity, rank) = match self.name() {
            None => (Identity::Guest(self.player.display_name()), Rank::Guest),
            Some(name) if self.is_protected() || self.players.results.has_name(name) => {
                (Identity::Player(name.clone()), Rank::KnownName)
            }
            Some(name) => (Identity::Player(name.clone()), Rank::NewName),
        };
        self.player.state().mailbox = Arc::clone(connection.mailbox());
        self.login = Some(connection.log_in(identity, rank));
    }

    /// `None` for a guest.
    pub fn name(&self) -> Option<&Name> {
        self.player.name.as_ref()
    }

    pub fn is_protected(&self) -> bool {
        self.player.state().is_protected
    }

    pub fn key(&self) -> Option<NameKey> {
        self.player.state().key.clone()
    }

    /// Notes input, which keeps an open name from being taken.
    pub fn heard(&self, now: Instant) {
        self.player.set_last_heard(Some(now));
    }

    /// Frees an open name until the next input, so that its player can come back
    /// on a new connection before this one is known to be dead.
    pub fn fall_silent(&self) {
        self.player.set_last_heard(None);
    }

    /// The kind of the player's suspended run in a game.
    pub fn suspended_kind(&self, game: GameId) -> Option<Kind> {
        let state = self.player.state();
        let mut kinds = state.suspended.iter().filter_map(|run| run.kind());
        kinds.find(|kind| kind.game == game && !kind.is_daily())
    }

    /// How many runs are suspended. One on the daily map counts too.
    pub fn suspended_count(&self) -> usize {
        self.player.state().suspended.len()
    }

    /// Deletes the current run if it has no move, and tells whether it did.
    pub fn discard_unmoved(&self, now: Instant) -> bool {
        let mut state = self.player.state();
        let Some(run) = state.current.take_if(|run| run.is_unmoved()) else {
            return false;
        };
        // A save that is still queued writes nothing for a guest.
        run.set_owner(Owner::Guest);
        self.players.runs.discard(run.id);
        (self.player).set_current(&mut state, None, &self.players.live, now);
        true
    }

    /// Takes over a guest's unfinished runs and lessons. The name must have none of its own.
    pub fn take_over_from(&self, guest: &Self, now: Instant) {
        guest.suspend(now);
        let runs = std::mem::take(&mut guest.player.state().suspended);
        for run in &runs {
            if let SuspendedRun::Shared(run) = run {
                run.hand_to(self.owner());
            }
        }
        self.player.state().suspended = runs;
        if guest.profile() != Profile::default() {
            self.set_profile(guest.profile());
        }
    }

    /// Starts a run. The player must have no suspended run of its game.
    pub fn start(&self, kind: Kind, bot: bool, now: Instant) -> Arc<SharedRun> {
        let runs = &self.players.runs;
        let run = runs.share(runs.practice(kind), bot, self.owner());
        self.set_current(Some(&run), now);
        run
    }

    /// Resumes the suspended run of a game, or else the one that was played last.
    /// A damaged run is deleted.
    pub fn resume(
        &self,
        game: Option<GameId>,
        now: Instant,
    ) -> Option<Result<Arc<SharedRun>, Damage>> {
        let is_of_game = |kind: Kind| Some(kind.game) == game && !kind.is_daily();
        self.resume_last(|kind| game.is_none() || kind.is_some_and(is_of_game), now)
    }

    /// Starts a day's map or resumes it, and tells whether it was resumed. An unfinished run of
    /// an earlier day ends as it stands.
    pub fn play_daily(&self, day: Day, bot: bool, now: Instant) -> (Arc<SharedRun>, bool) {
        self.suspend(now);
        match self.resume_last(|kind| kind.is_some_and(Kind::is_daily), now) {
            Some(Ok(run)) if run.day == Some(day) => return (run, true),
            Some(Ok(_)) => _ = self.play(false, now, |run| run.act(Action::Resign)),
            _ => {}
        }
        let runs = &self.players.runs;
        let run = runs.share(runs.daily(day), bot, self.owner());
        self.set_current(Some(&run), now);
        (run, false)
    }

    pub fn profile(&self) -> Profile {
        self.player.state().profile
    }

    /// Past the hour's allowance for new names, the change lasts only while the player is online.
    pub fn set_profile(&self, profile: Profile) {
        let has_row = |name: &Name| lock(&self.players.names).profiles.contains_key(name);
        let may_store = |name: &&Name| has_row(name) || self.players.results.allows_keeping(name);
        let name = self.name().filter(may_store);
        let (mut names, mut state) = (lock(&self.players.names), self.player.state());
        state.profile = profile;
        if let Some(name) = name.filter(|_| !state.has_left) {
            names.profiles.insert(name.clone(), profile);
            self.players.runs.save_profile(name.clone(), profile);
        }
    }

    fn resume_last(
        &self,
        wanted: impl Fn(Option<Kind>) -> bool,
        now: Instant,
    ) -> Option<Result<Arc<SharedRun>, Damage>> {
        let Players { runs, live, .. } = &*self.players;
        let mut state = self.player.state();
        let index = state.suspended.iter().rposition(|run| wanted(run.kind()))?;
        let suspended = state.suspended.remove(index);
        let id = suspended.id();
        let opened = suspended.open(runs, self.owner());
        match &opened {
            Ok(run) => self.player.set_current(&mut state, Some(run), live, now),
            Err(damage) => {
                warn!("dropped an unfinished run: {damage}");
                runs.discard(id);
            }
        }
        Some(opened)
    }

    /// Takes the current run off the screen. If it is not over, it can be resumed.
    pub fn suspend(&self, now: Instant) {
        self.set_current(None, now);
    }

    /// Makes moves in the current run, unless it is over or the connection is closed.
    /// One move by a bot makes the whole run a bot's.
    pub fn play<T>(
        &self,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, Option<RunStatus>)> {
        let state = self.player.state();
        let run = state.current.as_ref();
        (run.filter(|_| !state.mailbox.is_closed()))?.play(bot, now, moves)
    }

    /// Starts or stops the clock of the current real-time run. A closed connection can only stop it.
    pub fn set_running(&self, running: bool, now: Instant) {
        let state = self.player.state();
        match &state.current {
            Some(_) if running && state.mailbox.is_closed() => {}
            Some(run) if running => run.start_clock(now),
            Some(run) => _ = run.stop_clock(now),
            None => {}
        }
    }

    /// Makes a battle the current run, so that it can be watched through this player.
    pub fn show_battle(&self, battle: &Arc<SharedRun>, now: Instant) {
        self.set_current(Some(battle), now);
    }

    /// Takes a run that is over off the list of live games.
    pub fn unlist(&self) {
        self.players.live.remove(&self.player);
    }

    /// Wakes the watchers that are ready for another frame.
    pub fn publish(&self) {
        self.player.publish();
    }

    /// Takes the player offline, and tells whether a run now waits for them.
    pub fn leave(&self, now: Instant) -> bool {
        let live = &self.players.live;
        let Some(name) = self.name() else {
            self.player.leave(None, live, now);
            return false;
        };
        let mut names = lock(&self.players.names);
        // If the player has left already, the name may be another connection's by now.
        let has_left = self.player.state().has_left;
        !has_left && names.take_offline(name, None, live, now) == Some(true)
    }

    fn owner(&self) -> Owner {
        self.name().cloned().map_or(Owner::Guest, Owner::Player)
    }

    fn set_current(&self, run: Option<&Arc<SharedRun>>, now: Instant) {
        let mut state = self.player.state();
        (self.player).set_current(&mut state, run, &self.players.live, now);
    }
}

impl Drop for PlayerHandle {
    fn drop(&mut self) {
        self.leave(now());
    }
}
