//! The register of names: who holds which, and who may come in under it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::keyring::Keyring;
use super::suspended::SuspendedRuns;
use super::{LiveGames, NameKey, OnlinePlayer, SshKey};
use crate::hall::{Name, Reason};
use crate::store::{Database, Profile, unix_ms};
use crate::util::lock;

/// An open name is free again once its connection has been silent this long.
const SILENCE: Duration = Duration::from_secs(60);

pub(in crate::hall) struct Names {
    pub(super) online: HashMap<Name, Arc<OnlinePlayer>>,
    pub(super) keyring: Keyring,
    /// The unfinished runs of those who are offline.
    pub(super) suspended: SuspendedRuns,
    /// The profile of each name that has one.
    pub(super) profiles: HashMap<Name, Profile>,
    /// The names for which a change is on its way to the database.
    reserved: HashSet<Name>,
}

/// What shows that a protected name is somebody's own.
pub enum Proof {
    /// The name's key, as it was typed.
    Key(String),
    /// A public key that the client has signed with.
    Ssh(SshKey),
}

/// Why somebody may not come in.
#[derive(Debug, PartialEq, Eq)]
pub enum Denial {
    NeedsKey,
    WrongKey,
    /// The name could be taken for this protected one.
    LookAlike(Name),
    InUse,
    /// The name is somebody's key, which must never be shown.
    IsKey,
    /// With the message for the player.
    Banned(String),
}

/// Keeps everybody else from taking or changing some names, until it is dropped.
pub(super) struct Reservation<'a> {
    register: &'a Mutex<Names>,
    names: Vec<Name>,
}

impl Proof {
    pub fn key(&self) -> Option<NameKey> {
        match self {
            Self::Key(typed) => NameKey::parse(typed),
            Self::Ssh(_) => None,
        }
    }
}

impl Names {
    pub fn load(database: &Database, resume_hours: usize) -> rusqlite::Result<Self> {
        let profiles = database.profiles()?.into_iter();
        Ok(Self {
            profiles: (profiles.map(|(player, it)| (Name::from_player(player), it))).collect(),
            online: HashMap::new(),
            suspended: SuspendedRuns::load(database.unfinished()?, resume_hours),
            keyring: Keyring::load(database)?,
            reserved: HashSet::new(),
        })
    }

    /// Whether somebody is online under this name, or a run waits for it.
    pub(super) fn is_active(&self, name: &Name) -> bool {
        self.online.contains_key(name) || self.suspended.has(name)
    }

    /// Frees a name, and with a reason closes its connection. If somebody was online under it,
    /// tells whether a run now waits for them.
    pub(super) fn take_offline(
        &mut self,
        name: &Name,
        reason: Option<Reason>,
        live: &LiveGames,
        now: Instant,
    ) -> Option<bool> {
        let runs = self.online.remove(name)?.leave(reason, live, now);
        let has_runs = !runs.is_empty();
        self.suspended.keep(name.clone(), runs, unix_ms());
        Some(has_runs)
    }

    /// Decides whether a name may be taken, and returns it as its owner spells it.
    pub fn admit(&self, name: &Name, proof: Option<&Proof>, now: Instant) -> Result<Name, Denial> {
        let owner = self.keyring.protected(name);
        if owner.is_some() {
            let opens = |key: NameKey| self.keyring.opens(name, &key);
            match proof {
                Some(Proof::Ssh(key)) if self.keyring.ssh_keys(name).contains(key) => {}
                Some(Proof::Key(typed)) if NameKey::parse(typed).is_some_and(opens) => {}
                Some(Proof::Key(_)) => return Err(Denial::WrongKey),
                Some(Proof::Ssh(_)) | None => return Err(Denial::NeedsKey),
            }
        } else if NameKey::parse(name.as_str()).is_some_and(|key| self.keyring.holds(&key)) {
            return Err(Denial::IsKey);
        } else if let Some(other) = self.keyring.look_alikes(name).next() {
            return Err(Denial::LookAlike(other.clone()));
        } else if let Some(heard) = self.online.get(name).and_then(|it| it.last_heard())
            && now < heard + SILENCE
        {
            return Err(Denial::InUse);
        }
        match self.reserved.contains(name) {
            true => Err(Denial::InUse),
            false => Ok(owner.unwrap_or(name).clone()),
        }
    }
}

impl<'a> Reservation<'a> {
    /// Gives `None` if one of the names is reserved already.
    pub fn new(register: &'a Mutex<Names>, names: &[&Name]) -> Option<Self> {
        let reserved = &mut lock(register).reserved;
        if names.iter().any(|&name| reserved.contains(name)) {
            return None;
        }
        let names: Vec<Name> = names.iter().copied().cloned().collect();
        reserved.extend(names.iter().cloned());
        Some(Self { register, names })
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let reserved = &mut lock(self.register).reserved;
        reserved.retain(|name| !self.names.contains(name));
    }
}
