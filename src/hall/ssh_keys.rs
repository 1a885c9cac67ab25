//! The public keys that open a protected name over SSH.

use std::fmt;
use std::sync::Arc;

use russh::keys::ssh_key::Fingerprint;
use russh::keys::{HashAlg, PublicKey};
use tracing::info;

use super::{Hall, Name, PlayerHandle};
use crate::store::Durability;
use crate::util::lock;

pub const MAX_SSH_KEYS: usize = 8;

/// A public key, by its SHA-256 fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SshKey(pub(super) [u8; 32]);

impl SshKey {
    pub fn of(key: &PublicKey) -> Option<Self> {
        key.fingerprint(HashAlg::Sha256).sha256().map(Self)
    }

    /// Finds the content of a `.pub` file in a line, whatever stands around it.
    pub fn find(line: &str) -> Option<Self> {
        let is_foreign = |c: char| !c.is_ascii_graphic() || "\"'`".contains(c);
        let words: Vec<_> = line.split(is_foreign).filter(|w| !w.is_empty()).collect();
        let mut pairs = words.windows(2).map(|pair| pair.join(" "));
        Self::of(&pairs.find_map(|pair| PublicKey::from_openssh(&pair).ok())?)
    }
}

/// As `ssh-keygen -l` shows it.
impl fmt::Display for SshKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fingerprint::Sha256(self.0).fmt(f)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum TieError {
    NotProtected,
    TooMany,
    NotSaved,
}

impl Hall {
    pub fn ssh_keys(&self, name: &Name) -> Vec<SshKey> {
        lock(&self.lobby).keyring.ssh_keys(name).into()
    }
}

impl PlayerHandle {
    /// Ties another key to the name, or with `None` unties them all.
    pub fn tie(&self, key: Option<SshKey>) -> impl Future<Output = Result<(), TieError>> + use<> {
        let (hall, visit) = (Arc::clone(self.hall()), Arc::clone(&self.visit));
        async move {
            let name = visit.name.clone().filter(|_| visit.is_protected());
            let name = name.ok_or(TieError::NotProtected)?;
            let reserved = lock(&hall.lobby).reserve_own(&hall, &visit);
            let _reserved = reserved.ok_or(TieError::NotSaved)?;
            let mut keys = hall.ssh_keys(&name);
            keys.retain(|old| key.is_some_and(|new| new != *old));
            keys.extend(key);
            if keys.len() > MAX_SSH_KEYS {
                return Err(TieError::TooMany);
            }
            let (owner, prints): (_, Vec<_>) = (name.clone(), keys.iter().map(|k| k.0).collect());
            let saved = hall.commit(Durability::Synced, move |batch| {
                batch.set_ssh_keys(owner.player(), &prints)
            });
            saved.await.map_err(|_| TieError::NotSaved)?;
            info!(
                name = name.as_str(),
                keys = keys.len(),
                "a name's SSH keys changed"
            );
            lock(&hall.lobby).keyring.tie(name, keys);
            Ok(())
        }
    }
}
