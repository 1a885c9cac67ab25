//! Who holds which name, and who may come in under it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::keyring::Keyring;
use super::table::Discard;
use super::visit::OnlinePlayer;
use super::waiting::{Evict, WaitingRoom};
use super::{Hall, Name, NameKey, PlayerHandle, SshKey};
use crate::store::unix_ms;
use crate::util::lock;

/// An open name is free again once its connection has been silent this long.
const SILENCE: Duration = Duration::from_secs(60);

pub(super) struct Lobby {
    pub visits: HashMap<Name, Arc<OnlinePlayer>>,
    pub keyring: Keyring,
    pub waiting: WaitingRoom,
    /// Names that a change is on its way to the database for.
    reserved: HashSet<Name>,
}

/// What shows that a protected name is somebody's own.
pub enum Proof {
    /// As it was typed.
    Key(String),
    /// The client has signed with it.
    Ssh(SshKey),
}

impl Proof {
    pub fn key(&self) -> Option<NameKey> {
        match self {
            Self::Key(typed) => NameKey::parse(typed),
            Self::Ssh(_) => None,
        }
    }
}

/// Why somebody may not come in.
#[derive(Debug, PartialEq, Eq)]
pub enum Denial {
    NeedsKey,
    WrongKey,
    /// It could be taken for this protected name.
    LookAlike(Name),
    InUse,
    /// It is somebody's key, which must never be shown as a name.
    IsKey,
    /// With what to tell them.
    Banned(String),
}

/// Keeps everybody else from taking or changing some names.
pub(super) struct Reservation {
    hall: Arc<Hall>,
    names: Vec<Name>,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut lobby = lock(&self.hall.lobby);
        for name in &self.names {
            lobby.reserved.remove(name);
        }
    }
}

impl Lobby {
    pub fn new(keyring: Keyring, waiting: WaitingRoom) -> Self {
        Self {
            visits: HashMap::new(),
            keyring,
            waiting,
            reserved: HashSet::new(),
        }
    }

    /// Gives `None` if one of the names is reserved already. The reservation must
    /// be dropped outside the lobby's lock.
    pub fn reserve(&mut self, hall: &Arc<Hall>, names: &[&Name]) -> Option<Reservation> {
        if names.iter().any(|&name| self.reserved.contains(name)) {
            return None;
        }
        let names: Vec<Name> = names.iter().copied().cloned().collect();
        self.reserved.extend(names.iter().cloned());
        let hall = Arc::clone(hall);
        Some(Reservation { hall, names })
    }

    /// The same for a visit's name, while the visit has it.
    pub fn reserve_own(&mut self, hall: &Arc<Hall>, visit: &OnlinePlayer) -> Option<Reservation> {
        let name = visit.name.as_ref().filter(|_| !visit.stay().over)?;
        self.reserve(hall, &[name])
    }

    /// Whether somebody is here under this name, or a run waits for it.
    pub fn knows(&self, name: &Name) -> bool {
        self.visits.contains_key(name) || self.waiting.has(name)
    }

    /// Ends the visit that holds a name, if any, and tells whether a run now
    /// waits. With a reason, its connection is closed too.
    pub fn end_visit(
        &mut self,
        hall: &Hall,
        name: &Name,
        why: Option<String>,
        now: Instant,
    ) -> bool {
        let Some(visit) = self.visits.remove(name) else {
            return false;
        };
        let runs = visit.end(hall, why, now);
        let any = !runs.is_empty();
        self.waiting.keep(name.clone(), runs, unix_ms());
        any
    }

    /// Returns the name to use, and what to tell a connection that this replaces.
    fn admit(
        &self,
        name: &Name,
        proof: Option<&Proof>,
        now: Instant,
    ) -> Result<(Name, &'static str), Denial> {
        let admitted = if let Some(owner) = self.keyring.protected(name) {
            let opens = |key: NameKey| self.keyring.opens(name, &key);
            match proof {
                Some(Proof::Ssh(key)) if self.keyring.ssh_keys(name).contains(key) => {}
                Some(Proof::Key(typed)) if NameKey::parse(typed).is_some_and(opens) => {}
                Some(Proof::Key(_)) => return Err(Denial::WrongKey),
                Some(Proof::Ssh(_)) | None => return Err(Denial::NeedsKey),
            }
            let why =
                "Your name and key were given on another connection, which replaces this one.";
            (owner.clone(), why)
        } else if NameKey::parse(name.as_str()).is_some_and(|key| self.keyring.holds(&key)) {
            return Err(Denial::IsKey);
        } else if let Some(owner) = self.keyring.look_alikes(name).next() {
            return Err(Denial::LookAlike(owner.clone()));
        } else if (self.visits.get(name).and_then(|visit| visit.last_heard()))
            .is_some_and(|heard| now < heard + SILENCE)
        {
            return Err(Denial::InUse);
        } else {
            let why = "This open name fell silent, and another connection took it.";
            (name.clone(), why)
        };
        match self.reserved.contains(name) {
            true => Err(Denial::InUse),
            false => Ok(admitted),
        }
    }
}

impl Hall {
    pub fn enter_as_guest(self: &Arc<Self>, now: Instant) -> PlayerHandle {
        PlayerHandle::new(self, OnlinePlayer::new(self, None, Vec::new(), now))
    }

    /// Lets a player in, with their unfinished runs. An open name ignores `proof`.
    pub fn enter(
        self: &Arc<Self>,
        name: &Name,
        proof: Option<&Proof>,
        now: Instant,
    ) -> Result<PlayerHandle, Denial> {
        let mut lobby = lock(&self.lobby);
        let is_owned = lobby.keyring.protected(name).is_some();
        if let Some(why) = lock(&self.bans).on_name(name, is_owned) {
            return Err(Denial::Banned(why));
        }
        let (name, why) = lobby.admit(name, proof, now)?;
        lobby.end_visit(self, &name, Some(why.into()), now);
        let is_flooded = lobby.waiting.is_overfull();
        for id in lobby.waiting.expire(unix_ms()) {
            self.store.writer.soon(match is_flooded {
                true => Box::new(Evict(id)),
                false => Box::new(Discard(id)),
            });
        }
        let runs = lobby.waiting.claim(&name);
        let visit = OnlinePlayer::new(self, Some(name.clone()), runs, now);
        visit.set_protected(lobby.keyring.protected(&name).is_some());
        visit.stay().key = proof.and_then(Proof::key);
        lobby.visits.insert(name, Arc::clone(&visit));
        Ok(PlayerHandle::new(self, visit))
    }

    /// Whether a name has a result, a key or an unfinished run, or is in use.
    pub fn knows(&self, name: &Name) -> bool {
        let ranked = self.leaderboard().rows_of(name).next().is_some();
        let lobby = lock(&self.lobby);
        ranked || lobby.knows(name) || lobby.keyring.protected(name).is_some()
    }

    /// A name like this one that nobody has used.
    pub fn suggest(&self, name: &Name, now: Instant) -> Option<Name> {
        let random = std::iter::repeat_with(|| rand::random_range(10..100_000));
        let numbers = (2..10).chain(random.take(10));
        let mut names = numbers.filter_map(|number| name.numbered(number));
        names.find(|name| {
            let is_banned = lock(&self.bans).on_name(name, false).is_some();
            !is_banned && !self.knows(name) && lock(&self.lobby).admit(name, None, now).is_ok()
        })
    }
}
