//! Who played in a battle or a race, in and out of the database.

use rusqlite::{Result, params};

use super::{Batch, Database, Player, RunId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Battler {
    Guest,
    Computer,
    Player(Player),
}

impl Batch<'_> {
    /// Stores a player's name at a battle's start. The end only looks names up, so it
    /// cannot bring back a player whom the host has removed meanwhile.
    pub fn enrol_battler(&self, battler: &Battler) -> Result<()> {
        match battler {
            Battler::Player(player) => self.enrol(player).map(drop),
            Battler::Guest | Battler::Computer => Ok(()),
        }
    }

    pub fn insert_battler(&self, run: RunId, slot: u8, battler: &Battler, won: bool) -> Result<()> {
        let key = match battler {
            Battler::Player(player) => Some(&player.key),
            Battler::Guest | Battler::Computer => None,
        };
        let insert = "INSERT INTO battlers (run, slot, player, computer, won)
                      VALUES (?, ?, (SELECT id FROM players WHERE key = ?), ?, ?)";
        let computer = *battler == Battler::Computer;
        self.execute(insert, params![run.0, slot, key, computer, won])
    }
}

impl Database {
    /// Who played in a battle, each with their slot.
    pub fn battlers(&self, run: RunId) -> Result<Vec<(i64, Battler)>> {
        let query = "SELECT slot, computer != 0, key IS NULL, key, name
                     FROM battlers LEFT JOIN players ON players.id = battlers.player WHERE run = ?";
        self.rows(query, [run.0], |row| {
            let battler = match (row.get(1)?, row.get(2)?) {
                (true, _) => Battler::Computer,
                (false, true) => Battler::Guest,
                (false, false) => Battler::Player(Player::from_row(row, 3)?),
            };
            Ok((row.get(0)?, battler))
        })
    }
}
