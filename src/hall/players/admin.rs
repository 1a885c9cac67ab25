//! What the host can do about players.
//!
//! A change reserves its names, closes their connections, commits, and only then
//! touches memory. So it must be run to its end.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tracing::info;

use super::names::Reservation;
use super::{NameKey, Players};
use crate::hall::{Name, Reason};
use crate::store::{Account, Batch, Durability, NOT_READ, NOT_SAVED};
use crate::util::{lock, now};

/// A line of the host's list of players.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ListedPlayer {
    pub name: String,
    pub protected: bool,
    pub online: bool,
    pub runs: usize,
    pub last_run: Option<String>,
}

impl Players {
    /// Everybody who is stored or connected, by name.
    pub async fn list(&self) -> Result<Vec<ListedPlayer>> {
        let accounts = self.store.reader.ask(|database| database.accounts()).await;
        let accounts = accounts.ok().context(NOT_READ)?;
        let line = |account: Account| {
            let listed = ListedPlayer {
                name: account.player.name.clone(),
                protected: account.protected,
                online: false,
                runs: account.runs,
                last_run: account.last_run,
            };
            (Name::from_player(account.player), listed)
        };
        let mut players: HashMap<Name, ListedPlayer> = accounts.into_iter().map(line).collect();
        for name in self.online_names() {
            let unstored = |name: &Name| ListedPlayer {
                name: name.to_string(),
                ..ListedPlayer::default()
            };
            players.entry(name).or_insert_with_key(unstored).online = true;
        }
        let mut players: Vec<_> = players.into_iter().collect();
        players.sort_by(|(a, _), (b, _)| a.player().key.cmp(&b.player().key));
        Ok(players.into_iter().map(|(_, listed)| listed).collect())
    }

    /// Moves a player's results, unfinished runs and key to another name.
    pub async fn rename(&self, old: &Name, new: &Name) -> Result<()> {
        let _reserved = self.reserve_player(old, &[old, new]).await?;
        if old != new {
            let is_taken = self.has_player(new).await?;
            ensure!(!is_taken, "there is a player named {new} already");
            let is_banned = self.bans.on_name(new, false).is_some();
            ensure!(!is_banned, "the name {new} is banned");
            let names = lock(&self.names);
            if let Some(other) = names.keyring.look_alikes(new).find(|other| *other != old) {
                bail!("{new} looks like {other}, which is a protected name");
            }
        }
        self.close(old, Reason::Renamed(new.clone()));
        let (from, to) = (old.clone(), new.clone());
        let rename = move |batch: &Batch<'_>| batch.rename(from.player(), to.player());
        self.store.writer.commit(Durability::Synced, rename).await?;
        self.results.leaderboard().rename(old, Some(new));
        let mut names = lock(&self.names);
        names.suspended.rename(old, new);
        names.keyring.rename(old, new);
        let profile = names.profiles.remove(old);
        names.profiles.extend(profile.map(|it| (new.clone(), it)));
        let (old, new) = (old.as_str(), new.as_str());
        info!(old, new, "the host renamed a player");
        Ok(())
    }

    /// Gives a name another key, or with `None` makes it an open name.
    pub async fn reset_key(&self, name: &Name, key: Option<&NameKey>) -> Result<()> {
        let _reserved = self.reserve_player(name, &[name]).await?;
        self.close(name, Reason::KeyReset);
        self.store_key(name, key).await.context(NOT_SAVED)?;
        info!(name = name.as_str(), "the host reset a key");
        Ok(())
    }

    /// Deletes a player with their key and all their runs.
    pub async fn remove(&self, name: &Name) -> Result<()> {
        let _reserved = self.reserve_player(name, &[name]).await?;
        self.close(name, Reason::NameRemoved);
        let stored = name.clone();
        let remove = move |batch: &Batch<'_>| batch.remove(stored.player());
        self.store.writer.commit(Durability::Synced, remove).await?;
        self.results.leaderboard().rename(name, None);
        let mut names = lock(&self.names);
        names.suspended.claim(name);
        names.keyring.remove(name);
        names.profiles.remove(name);
        info!(name = name.as_str(), "the host removed a player");
        Ok(())
    }

    async fn reserve_player(&self, player: &Name, names: &[&Name]) -> Result<Reservation<'_>> {
        let reserved = Reservation::new(&self.names, names);
        let reserved = reserved.context("that name is being changed just now; try again")?;
        if !self.has_player(player).await? {
            bail!("there is no player named {player}; `boomhall player list` shows them all");
        }
        Ok(reserved)
    }

    /// Asks the writer, which also knows what is still queued. That shows too
    /// whether it can write, before any connection is closed.
    async fn has_player(&self, name: &Name) -> Result<bool> {
        let is_active = lock(&self.names).is_active(name);
        let name = name.clone();
        let has_player = move |batch: &Batch<'_>| batch.has_player(name.player());
        let is_stored = self.store.writer.commit(Durability::Usual, has_player);
        Ok(is_stored.await? || is_active)
    }

    fn close(&self, name: &Name, reason: Reason) {
        lock(&self.names).take_offline(name, Some(reason), &self.live, now());
    }
}
