//! What the host can do about players.
//!
//! A change reserves its names, closes their connections, commits, and only then
//! touches memory. So it must be run to its end.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tracing::info;

use super::lobby::Reservation;
use super::{Hall, Name, NameKey};
use crate::store::{Account, Batch, Durability};
use crate::util::{lock, now};

pub(super) const NOT_READ: &str = "cannot read the database; the log says why";
pub(super) const NOT_SAVED: &str = "the change could not be saved; the log says why";

/// A line of the host's list of players.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub protected: bool,
    pub online: bool,
    pub runs: usize,
    pub last_run: Option<String>,
}

impl Hall {
    /// Everybody who is stored or connected, by name.
    pub async fn list_players(&self) -> Result<Vec<Listed>> {
        let accounts = self.store.reader.ask(|database| database.accounts()).await;
        let accounts = accounts.ok().context(NOT_READ)?;
        let line = |account: Account| {
            let listed = Listed {
                name: account.player.name.clone(),
                protected: account.protected,
                online: false,
                runs: account.runs,
                last_run: account.last_run,
            };
            (Name::from_player(account.player), listed)
        };
        let mut players: HashMap<Name, Listed> = accounts.into_iter().map(line).collect();
        let online: Vec<Name> = lock(&self.lobby).visits.keys().cloned().collect();
        for name in online {
            let unstored = |name: &Name| Listed {
                name: name.to_string(),
                ..Listed::default()
            };
            players.entry(name).or_insert_with_key(unstored).online = true;
        }
        let mut players: Vec<_> = players.into_iter().collect();
        players.sort_by(|(a, _), (b, _)| a.player().key.cmp(&b.player().key));
        Ok(players.into_iter().map(|(_, listed)| listed).collect())
    }

    /// Moves a player's results, unfinished runs and key to another name.
    pub async fn rename_player(self: &Arc<Self>, old: &Name, new: &Name) -> Result<()> {
        let _reserved = self.reserve_player(old, &[old, new]).await?;
        if old != new {
            ensure!(
                !self.has_player(new).await?,
                "there is a player named {new} already"
            );
            let is_banned = lock(&self.bans).on_name(new, false).is_some();
            ensure!(!is_banned, "the name {new} is banned");
            let lobby = lock(&self.lobby);
            if let Some(other) = lobby.keyring.look_alikes(new).find(|other| *other != old) {
                bail!("{new} looks like {other}, which is a protected name");
            }
        }
        self.dismiss(
            old,
            format!("The host is renaming you. Connect again as {new}."),
        );
        let (from, to) = (old.clone(), new.clone());
        self.commit(Durability::Synced, move |batch| {
            batch.rename(from.player(), to.player())
        })
        .await?;
        self.leaderboard().rename(old, Some(new));
        let mut lobby = lock(&self.lobby);
        lobby.waiting.rename(old, new);
        lobby.keyring.rename(old, new);
        info!(
            old = old.as_str(),
            new = new.as_str(),
            "the host renamed a player"
        );
        Ok(())
    }

    /// Gives a name another key, or with `None` makes it an open name.
    pub async fn reset_key(self: &Arc<Self>, name: &Name, key: Option<&NameKey>) -> Result<()> {
        let _reserved = self.reserve_player(name, &[name]).await?;
        self.dismiss(
            name,
            "The host is resetting this name's key. Ask the host.".into(),
        );
        self.store_key(name, key).await.context(NOT_SAVED)?;
        info!(name = name.as_str(), "the host reset a key");
        Ok(())
    }

    /// Deletes a player with their key and all their runs.
    pub async fn remove_player(self: &Arc<Self>, name: &Name) -> Result<()> {
        let _reserved = self.reserve_player(name, &[name]).await?;
        self.dismiss(name, "The host is removing this name.".into());
        let removed = name.clone();
        self.commit(Durability::Synced, move |batch| {
            batch.remove(removed.player())
        })
        .await?;
        self.leaderboard().rename(name, None);
        let mut lobby = lock(&self.lobby);
        lobby.waiting.claim(name);
        lobby.keyring.remove(name);
        info!(name = name.as_str(), "the host removed a player");
        Ok(())
    }

    /// The name must be reserved. `None` means that nothing was saved.
    pub(super) async fn store_key(&self, name: &Name, key: Option<&NameKey>) -> Option<()> {
        let (name, hash) = (name.clone(), key.map(NameKey::hash));
        let stored = self.commit(Durability::Synced, move |batch| {
            batch.set_key(name.player(), hash)
        });
        let name = Name::from_player(stored.await.ok()?);
        let keyring = &mut lock(&self.lobby).keyring;
        match hash {
            Some(hash) => keyring.insert(name, hash),
            None => drop(keyring.remove(&name)),
        }
        Some(())
    }

    async fn reserve_player(
        self: &Arc<Self>,
        player: &Name,
        names: &[&Name],
    ) -> Result<Reservation> {
        let reserved = lock(&self.lobby).reserve(self, names);
        let reserved = reserved.context("that name is being changed just now; try again")?;
        ensure!(
            self.has_player(player).await?,
            "there is no player named {player}; `boomhall player list` shows them all"
        );
        Ok(reserved)
    }

    /// Asks the writer, which also knows what is still queued. That shows too
    /// whether it can write, before anybody is sent away.
    async fn has_player(&self, name: &Name) -> Result<bool> {
        let (here, name) = (lock(&self.lobby).knows(name), name.clone());
        Ok(self
            .commit(Durability::Usual, move |batch| {
                batch.has_player(name.player())
            })
            .await?
            || here)
    }

    fn dismiss(&self, name: &Name, why: String) {
        lock(&self.lobby).end_visit(self, name, Some(why), now());
    }

    /// Goes after every queued save, so that none brings an old name back.
    pub(super) async fn commit<T: Send + 'static>(
        &self,
        durability: Durability,
        change: impl FnOnce(&Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let answer = self.store.writer.after_all_with(durability, change);
        answer
            .await
            .ok()
            .with_context(|| match self.store.writer.record().fault() {
                Some(cause) => format!("the change could not be saved: {cause}"),
                None => NOT_SAVED.into(),
            })
    }
}
