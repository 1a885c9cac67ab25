//! The host's sign-ins, in and out of the database.

use rusqlite::{Result, params};

use super::{Batch, Database};

#[derive(Clone, Copy)]
pub struct SignIn {
    pub hash: [u8; 32],
    /// Milliseconds since 1970.
    pub expires: i64,
}

impl Database {
    pub fn sign_ins(&self) -> Result<Vec<SignIn>> {
        let query = "SELECT hash, expires_at FROM host_tokens
                     WHERE length(hash) = 32 ORDER BY expires_at";
        self.rows(query, [], |row| {
            let (hash, expires) = row.try_into()?;
            Ok(SignIn { hash, expires })
        })
    }
}

impl Batch<'_> {
    /// There are few sign-ins, so they are replaced as a whole.
    pub fn set_sign_ins(&self, all: &[SignIn]) -> Result<()> {
        self.0.execute("DELETE FROM host_tokens", [])?;
        let mut insert = self.0.prepare("INSERT INTO host_tokens VALUES (?, ?)")?;
        (all.iter()).try_for_each(|one| insert.execute(params![one.hash, one.expires]).map(drop))
    }
}
