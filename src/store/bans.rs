//! Bans, in and out of the database.

use rusqlite::{Result, Row, params};
use serde::{Deserialize, Serialize};

use super::{Batch, Database};

const COLUMNS: &str = "kind, target, reason, strftime('%Y-%m-%d %H:%M', since, 'unixepoch')";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ban {
    pub kind: String,
    pub target: String,
    pub reason: Option<String>,
    /// As `2026-01-31 09:30` in UTC.
    pub since: String,
}

impl Ban {
    fn from_row(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            kind: row.get(0)?,
            target: row.get(1)?,
            reason: row.get(2)?,
            since: row.get(3).unwrap_or_default(),
        })
    }
}

impl Database {
    pub fn bans(&self) -> Result<Vec<Ban>> {
        self.rows(&format!("SELECT {COLUMNS} FROM bans"), [], Ban::from_row)
    }
}

impl Batch<'_> {
    pub fn insert_ban(&self, kind: &str, target: &str, reason: Option<&str>) -> Result<Ban> {
        let insert =
            format!("INSERT INTO bans (kind, target, reason) VALUES (?, ?, ?) RETURNING {COLUMNS}");
        (self.0).query_row(&insert, params![kind, target, reason], Ban::from_row)
    }

    pub fn delete_ban(&self, ban: &Ban) -> Result<()> {
        let delete = "DELETE FROM bans WHERE kind = ? AND target = ?";
        self.execute(delete, [&ban.kind, &ban.target])
    }
}
