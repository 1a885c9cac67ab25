//! Practice players: who is online under which name, their keys and their unfinished runs.

mod admin;
mod handle;
mod key;
mod keyring;
mod names;
mod online;
mod protect;
mod suspended;
mod watch;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub use admin::ListedPlayer;
pub use handle::PlayerHandle;
pub use key::{NameKey, SshKey};
pub(super) use names::Names;
pub use names::{Denial, Proof};
pub(super) use online::OnlinePlayer;
pub use online::{LiveGame, LiveGames};
pub use protect::{MAX_SSH_KEYS, ProtectError, SshKeyError};
pub use watch::{Presence, WatchError, WatchTarget, Watched};

use super::{Bans, ConnectionHandle, Name, Reason, Refusal, Results, Runs};
use crate::store::{Store, unix_ms};
use crate::util::{lock, now};

pub struct Players {
    /// Stays open while a player is online, as leaving saves their run.
    store: Arc<Store>,
    bans: Arc<Bans>,
    results: Arc<Results>,
    runs: Arc<Runs>,
    names: Mutex<Names>,
    pub live: LiveGames,
    next_number: AtomicU64,
}

impl Players {
    pub(super) fn new(
        store: &Arc<Store>,
        bans: &Arc<Bans>,
        results: &Arc<Results>,
        runs: &Arc<Runs>,
        names: Names,
    ) -> Arc<Self> {
        Arc::new(Self {
            store: Arc::clone(store),
            bans: Arc::clone(bans),
            results: Arc::clone(results),
            runs: Arc::clone(runs),
            names: Mutex::new(names),
            live: LiveGames::default(),
            next_number: AtomicU64::new(1),
        })
    }

    pub fn enter_as_guest(
        self: &Arc<Self>,
        connection: &ConnectionHandle,
        now: Instant,
    ) -> PlayerHandle {
        let player = OnlinePlayer::new(self.next_number(), None, connection.mailbox(), now);
        PlayerHandle::new(self, player, connection)
    }

    /// Lets a player in, with their unfinished runs. An open name ignores `proof`.
    pub fn enter(
        self: &Arc<Self>,
        connection: &ConnectionHandle,
        name: &Name,
        proof: Option<&Proof>,
        now: Instant,
    ) -> Result<PlayerHandle, Denial> {
        let mut names = lock(&self.names);
        let is_protected = names.keyring.is_protected(name);
        if let Some(message) = self.bans.on_name(name, is_protected) {
            connection.count_refusal(&Refusal::Banned(message.clone()));
            return Err(Denial::Banned(message));
        }
        let name = names.admit(name, proof, now)?;
        let reason = match is_protected {
            true => Reason::ProtectedNameTaken,
            false => Reason::OpenNameTaken,
        };
        names.take_offline(&name, Some(reason), &self.live, now);
        let is_flooded = names.suspended.is_overfull();
        let expired = names.suspended.expire(unix_ms());
        let number = self.next_number();
        let player = OnlinePlayer::new(number, Some(name.clone()), connection.mailbox(), now);
        let mut state = player.state();
        state.suspended = names.suspended.claim(&name);
        state.key = proof.and_then(Proof::key);
        state.is_protected = is_protected;
        state.profile = names.profiles.get(&name).copied().unwrap_or_default();
        drop(state);
        names.online.insert(name, Arc::clone(&player));
        drop(names);
        // A run that counts is played again first, which other logins must not wait for.
        for (owner, run) in expired {
            match is_flooded {
                true => self.runs.evict(run.id()),
                false => run.abandon(&self.runs, owner, now),
            }
        }
        Ok(PlayerHandle::new(self, player, connection))
    }

    /// Whether a name has a result, a key, a profile or an unfinished run, or is in use.
    pub fn knows(&self, name: &Name) -> bool {
        let has_result = self.results.has_name(name);
        let names = lock(&self.names);
        let has_profile = names.profiles.contains_key(name);
        has_result || has_profile || names.is_active(name) || names.keyring.is_protected(name)
    }

    /// A name like this one that nobody has used.
    pub fn suggest(&self, name: &Name, now: Instant) -> Option<Name> {
        let random = std::iter::repeat_with(|| rand::random_range(10..100_000));
        let numbers = (2..10).chain(random.take(10));
        let mut names = numbers.filter_map(|number| name.numbered(number));
        names.find(|name| {
            let is_banned = self.bans.on_name(name, false).is_some();
            !is_banned && !self.knows(name) && lock(&self.names).admit(name, None, now).is_ok()
        })
    }

    pub fn ssh_keys(&self, name: &Name) -> Vec<SshKey> {
        lock(&self.names).keyring.ssh_keys(name).into()
    }

    /// Whether a text is the key of any name.
    pub(super) fn is_key(&self, typed: &str) -> bool {
        NameKey::parse(typed).is_some_and(|key| lock(&self.names).keyring.holds(&key))
    }

    pub(super) fn online_names(&self) -> Vec<Name> {
        lock(&self.names).online.keys().cloned().collect()
    }

    pub(super) fn set_resume_hours(&self, hours: usize) {
        lock(&self.names).suspended.resume_hours = hours;
    }

    /// Closes the connections whose names are banned, look-alikes included, and counts them.
    pub(super) fn close_banned(&self) -> usize {
        let close_if_banned = |name: &Name| {
            let mut names = lock(&self.names);
            let message = self.bans.on_name(name, names.keyring.is_protected(name))?;
            names.take_offline(name, Some(Reason::Banned(message)), &self.live, now())
        };
        (self.online_names().iter().filter_map(close_if_banned)).count()
    }

    /// Returns once the register of names can be locked.
    pub(super) fn probe_lock(&self) {
        drop(lock(&self.names));
    }

    fn next_number(&self) -> u64 {
        self.next_number.fetch_add(1, Ordering::Relaxed)
    }
}
