//! Gives a name a key, and the public keys that open it over SSH.

use std::sync::Arc;

use tracing::info;

use super::names::Reservation;
use super::{NameKey, OnlinePlayer, PlayerHandle, Players, SshKey};
use crate::hall::Name;
use crate::store::{Batch, Durability};
use crate::util::lock;

pub const MAX_SSH_KEYS: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub enum ProtectError {
    Guest,
    /// The name could be taken for this protected one.
    LookAlike(Name),
    /// Too many names with no result have got a key this hour.
    TooMany,
    NotSaved,
}

#[derive(Debug, PartialEq, Eq)]
pub enum SshKeyError {
    NotProtected,
    TooMany,
    NotSaved,
}

impl PlayerHandle {
    /// Gives the name a new key, which is committed before it is returned.
    pub fn protect(&self) -> impl Future<Output = Result<NameKey, ProtectError>> + use<> {
        let (players, player) = (Arc::clone(&self.players), Arc::clone(&self.player));
        async move {
            let name = player.name.as_ref().ok_or(ProtectError::Guest)?;
            let _reserved = players.reserve_own(&player).ok_or(ProtectError::NotSaved)?;
            if !player.state().is_protected {
                if let Some(other) = lock(&players.names).keyring.look_alikes(name).next() {
                    return Err(ProtectError::LookAlike(other.clone()));
                }
                if !players.results.allows_keeping(name) {
                    return Err(ProtectError::TooMany);
                }
            }
            let key = NameKey::random();
            let saved = players.store_key(name, Some(&key)).await;
            saved.ok_or(ProtectError::NotSaved)?;
            let mut state = player.state();
            state.is_protected = true;
            state.key = Some(key.clone());
            info!(name = name.as_str(), "a name got a key");
            Ok(key)
        }
    }

    /// Adds a public key to the name, or with `None` removes them all.
    pub fn change_ssh_keys(
        &self,
        key: Option<SshKey>,
    ) -> impl Future<Output = Result<(), SshKeyError>> + use<> {
        let (players, player) = (Arc::clone(&self.players), Arc::clone(&self.player));
        let name = self.name().filter(|_| self.is_protected()).cloned();
        async move {
            let name = name.ok_or(SshKeyError::NotProtected)?;
            let _reserved = players.reserve_own(&player).ok_or(SshKeyError::NotSaved)?;
            let mut keys = players.ssh_keys(&name);
            keys.retain(|old| key.is_some_and(|new| new != *old));
            keys.extend(key);
            if keys.len() > MAX_SSH_KEYS {
                return Err(SshKeyError::TooMany);
            }
            let owner = name.clone();
            let fingerprints: Vec<_> = keys.iter().map(|key| key.0).collect();
            let saved = (players.store.writer).commit(Durability::Synced, move |batch| {
                batch.set_ssh_keys(owner.player(), &fingerprints)
            });
            saved.await.map_err(|_| SshKeyError::NotSaved)?;
            let count = keys.len();
            info!(
                name = name.as_str(),
                keys = count,
                "a name's SSH keys changed"
            );
            lock(&players.names).keyring.set_ssh_keys(name, keys);
            Ok(())
        }
    }
}

impl Players {
    /// Sets or removes the key of a name that is reserved. `None` means that nothing was saved.
    pub(super) async fn store_key(&self, name: &Name, key: Option<&NameKey>) -> Option<()> {
        let (name, hash) = (name.clone(), key.map(NameKey::hash));
        let set_key = move |batch: &Batch<'_>| batch.set_key(name.player(), hash);
        let stored = self.store.writer.commit(Durability::Synced, set_key);
        let name = Name::from_player(stored.await.ok()?);
        let keyring = &mut lock(&self.names).keyring;
        match hash {
            Some(hash) => keyring.insert(name, hash),
            None => drop(keyring.remove(&name)),
        }
        Some(())
    }

    /// Reserves a player's name, if they still hold it.
    fn reserve_own(&self, player: &OnlinePlayer) -> Option<Reservation<'_>> {
        let reservation = Reservation::new(&self.names, &[player.name.as_ref()?])?;
        let has_left = player.state().has_left;
        (!has_left).then_some(reservation)
    }
}
