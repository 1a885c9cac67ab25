//! The console's sign-ins, in and out of the database.

use rusqlite::{Result, params};

use super::{Batch, Database, TeacherId};

#[derive(Clone, Copy)]
pub struct SignIn {
    pub hash: [u8; 32],
    /// Milliseconds since 1970.
    pub expires: i64,
    /// `None` for the host.
    pub teacher: Option<TeacherId>,
}

impl Database {
    pub fn sign_ins(&self) -> Result<Vec<SignIn>> {
        let query = "SELECT hash, expires_at, teacher FROM host_tokens
                     WHERE length(hash) = 32 ORDER BY expires_at";
        self.rows(query, [], |row| {
            let (hash, expires, teacher): (_, _, Option<i64>) = row.try_into()?;
            let teacher = teacher.map(TeacherId);
            Ok(SignIn {
                hash,
                expires,
                teacher,
            })
        })
    }
}

impl Batch<'_> {
    /// There are few sign-ins, so they are replaced as a whole.
    pub fn set_sign_ins(&self, all: &[SignIn]) -> Result<()> {
        self.0.execute("DELETE FROM host_tokens", [])?;
        all.iter().try_for_each(|one| {
            let values = params![one.hash, one.expires, one.teacher.map(|id| id.0)];
            self.execute("INSERT INTO host_tokens VALUES (?, ?, ?)", values)
        })
    }
}
