//! Players and their keys, in and out of the database.

use rusqlite::{OptionalExtension, Result, Row, params};
use tracing::warn;

use super::{Batch, Database, Profile};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// The name as it is compared: normalised and case-folded.
    pub key: String,
    pub name: String,
}

impl Player {
    pub(super) fn from_row(row: &Row<'_>, key_column: usize) -> Result<Self> {
        Ok(Self {
            key: row.get(key_column)?,
            name: row.get(key_column + 1)?,
        })
    }
}

/// A player as the host sees them.
#[derive(Debug)]
pub struct Account {
    pub player: Player,
    pub protected: bool,
    pub runs: usize,
    /// When the last run ended, as `2026-01-31 09:30` in UTC.
    pub last_run: Option<String>,
}

impl Database {
    pub fn accounts(&self) -> Result<Vec<Account>> {
        let query = "
            SELECT key, name, key_hash IS NOT NULL,
                   (SELECT count(*) FROM runs WHERE player = players.id),
                   (SELECT strftime('%Y-%m-%d %H:%M', finished_at, 'unixepoch') FROM runs
                    WHERE player = players.id ORDER BY id DESC LIMIT 1)
            FROM players";
        self.rows(query, [], |row| {
            Ok(Account {
                player: Player::from_row(row, 0)?,
                protected: row.get(2)?,
                runs: row.get::<_, u32>(3)? as usize,
                last_run: row.get(4)?,
            })
        })
    }

    /// The players who have finished a lesson or chosen a preference.
    pub fn profiles(&self) -> Result<Vec<(Player, Profile)>> {
        let query =
            "SELECT key, name, lessons, preferences FROM players WHERE lessons | preferences != 0";
        self.rows(query, [], |row| {
            Ok((Player::from_row(row, 0)?, Profile::from_row(row, 2)?))
        })
    }

    /// Passes each protected name with its key's hash.
    pub fn keys(&self, mut each: impl FnMut(Player, [u8; 32])) -> Result<()> {
        let query = "SELECT key, name, key_hash FROM players WHERE key_hash IS NOT NULL";
        self.rows(query, [], |row| {
            let player = Player::from_row(row, 0)?;
            // No key has this hash, so damage locks a name and never opens it.
            let hash = row.get(2).unwrap_or_else(|_| {
                warn!(name = player.name, "damaged key; use `player reset-key`");
                [0; 32]
            });
            each(player, hash);
            Ok(())
        })
    }

    /// Passes each SSH key's fingerprint with its protected name.
    pub fn ssh_keys(&self, mut each: impl FnMut(Player, [u8; 32])) -> Result<()> {
        let query = "SELECT key, name, fingerprint FROM ssh_keys JOIN players ON id = player
                     WHERE key_hash IS NOT NULL AND length(fingerprint) = 32";
        self.rows(query, [], |row| {
            each(Player::from_row(row, 0)?, row.get(2)?);
            Ok(())
        })
    }
}

impl Batch<'_> {
    /// Finds or adds a player. A known one keeps the spelling that came first.
    pub(super) fn enrol(&self, player: &Player) -> Result<(i64, Player)> {
        let find = "SELECT id, name FROM players WHERE key = ?";
        let mut find = self.0.prepare_cached(find)?;
        let known = find.query_row([&player.key], |row| row.try_into());
        let (id, name) = match known.optional()? {
            Some(known) => known,
            None => {
                let add = "INSERT INTO players (key, name) VALUES (?, ?)";
                self.execute(add, [&player.key, &player.name])?;
                (self.0.last_insert_rowid(), player.name.clone())
            }
        };
        let key = player.key.clone();
        Ok((id, Player { key, name }))
    }

    pub fn has_player(&self, player: &Player) -> Result<bool> {
        let query = "SELECT count(*) > 0 FROM players WHERE key = ?";
        self.0.query_row(query, [&player.key], |row| row.get(0))
    }

    /// Protects a name, or opens it, and returns it as it is stored. Its SSH keys are
    /// deleted, as whoever had the old key could have added one.
    pub fn set_key(&self, player: &Player, hash: Option<[u8; 32]>) -> Result<Player> {
        let (id, player) = self.enrol(player)?;
        let update = "UPDATE players SET key_hash = ? WHERE id = ?";
        self.0.execute(update, params![hash, id])?;
        self.set_ssh_keys(&player, &[])?;
        Ok(player)
    }

    pub fn set_ssh_keys(&self, player: &Player, fingerprints: &[[u8; 32]]) -> Result<()> {
        let (id, _) = self.enrol(player)?;
        self.execute("DELETE FROM ssh_keys WHERE player = ?", [id])?;
        let mut insert = self.0.prepare("INSERT INTO ssh_keys VALUES (?, ?)")?;
        (fingerprints.iter()).try_for_each(|print| insert.execute(params![id, print]).map(drop))
    }

    pub fn save_profile(&self, player: &Player, profile: Profile) -> Result<()> {
        let (id, _) = self.enrol(player)?;
        let update = "UPDATE players SET lessons = lessons | ?, preferences = ? WHERE id = ?";
        self.execute(
            update,
            params![profile.lessons.0, profile.preferences(), id],
        )
    }

    /// No other player may have the new name.
    pub fn rename(&self, old: &Player, new: &Player) -> Result<()> {
        let (id, _) = self.enrol(old)?;
        let update = "UPDATE players SET key = ?, name = ? WHERE id = ?";
        self.execute(update, params![new.key, new.name, id])
    }

    /// Deletes a player with all their runs.
    pub fn remove(&self, player: &Player) -> Result<()> {
        let (id, _) = self.enrol(player)?;
        self.execute("DELETE FROM unfinished WHERE player = ?", [id])?;
        self.execute("DELETE FROM runs WHERE player = ?", [id])?;
        self.execute("DELETE FROM players WHERE id = ?", [id])
    }
}
