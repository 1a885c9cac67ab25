//! Teachers, in and out of the database.

use rusqlite::{Result, params};
use serde::{Deserialize, Serialize};

use super::{Batch, Database};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TeacherId(pub i64);

#[derive(Clone)]
pub struct TeacherRow {
    pub id: TeacherId,
    pub name: String,
    /// `None` once the host has taken the access back.
    pub link_hash: Option<[u8; 32]>,
}

impl Database {
    pub fn teachers(&self) -> Result<Vec<TeacherRow>> {
        let query = "SELECT id, name, link_hash FROM teachers ORDER BY id";
        self.rows(query, [], |row| {
            Ok(TeacherRow {
                id: TeacherId(row.get(0)?),
                name: row.get(1)?,
                link_hash: row.get(2).unwrap_or_default(),
            })
        })
    }
}

impl Batch<'_> {
    /// Adds a teacher if there is no `id`. The browsers that an earlier link signed in are signed out.
    pub fn save_teacher(
        &self,
        id: Option<TeacherId>,
        name: String,
        link_hash: Option<[u8; 32]>,
    ) -> Result<TeacherRow> {
        let id = id.map(|id| id.0);
        self.execute("DELETE FROM host_tokens WHERE teacher = ?", [id])?;
        let mut replace = self.0.prepare("REPLACE INTO teachers VALUES (?, ?, ?)")?;
        let id = TeacherId(replace.insert(params![id, name, link_hash])?);
        Ok(TeacherRow {
            id,
            name,
            link_hash,
        })
    }
}
