//! Deleting that leaves no trace in the files, without a second copy of the database.
//!
//! `secure_delete` zeroes each row and page that is freed. That misses the pages that were
//! freed before format 7, and the old copies that a b-tree leaves when it moves rows.

use rusqlite::{Connection, Result};

use super::{Batch, ClassId, Maintenance, TournamentId, wal};

/// The pages of one commit, which bounds the room that the log takes.
const STEP_PAGES: i64 = 128;

#[derive(Clone, Copy)]
pub enum Erased {
    Tournament(TournamentId),
    /// Its tournaments are erased apart.
    Class(ClassId),
}

/// Zeroes the free pages, by filling them with a table of zeroes and dropping that.
/// If it is cut short, the next call cleans up.
pub(super) fn zero_free_pages(database: &Connection) -> Result<()> {
    let number = |pragma| database.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    if number("freelist_count")? == 0 && !database.table_exists(None, "zeroes")? {
        return Ok(());
    }
    // FAST does not write a page again when it is freed.
    database.execute_batch(
        "PRAGMA secure_delete = FAST; CREATE TABLE IF NOT EXISTS zeroes (fill BLOB)",
    )?;
    let page = number("page_size")?;
    while let free @ 1.. = number("freelist_count")? {
        // The quarter page stays in the leaf, so that every overflow page is written to its end.
        let bytes = free.min(STEP_PAGES) * (page - 4) + page / 4;
        database.execute("INSERT INTO zeroes VALUES (zeroblob(?))", [bytes])?;
        wal::rewind(database)?;
    }
    database.execute_batch("DROP TABLE zeroes; PRAGMA secure_delete = ON")
}

impl Maintenance<'_> {
    /// Deletes a tournament or a class, and writes the names of the others to fresh pages.
    /// The log has the old pages until [`Self::truncate_log`] succeeds.
    pub fn erase(&mut self, what: Erased) -> Result<()> {
        wal::rewind(self.database)?;
        // With foreign keys, emptying a table goes row by row and keeps its root page.
        self.database.pragma_update(None, "foreign_keys", false)?;
        let erased = self.transaction(|batch| batch.erase(what));
        self.database.pragma_update(None, "foreign_keys", true)?;
        *self.log_has_erased_data |= erased.is_ok();
        erased
    }

    /// Gives `false` if a reader is in the way. The writer then keeps trying.
    pub fn truncate_log(&mut self) -> Result<bool> {
        let emptied = wal::truncate(self.database)?;
        *self.log_has_erased_data &= !emptied;
        Ok(emptied)
    }
}

impl Batch<'_> {
    fn erase(&self, what: Erased) -> Result<()> {
        match what {
            Erased::Tournament(TournamentId(id)) => {
                self.delete_attempts("attempts", &format!("tournament = {id}"))?;
                self.execute("DELETE FROM rounds WHERE tournament = ?", [id])?;
                self.rewrite_without("seats", "tournament", id)?;
                self.rewrite_without("rosters", "tournament", id)?;
                self.rewrite_without("tournaments", "id", id)
            }
            Erased::Class(ClassId(id)) => {
                self.delete_attempts("class_attempts", &format!("class = {id}"))?;
                self.delete_races_of(ClassId(id))?;
                self.execute("DELETE FROM class_lessons WHERE class = ?", [id])?;
                self.rewrite_without("classes", "id", id)
            }
        }
    }

    /// For a table that holds names or codes.
    fn rewrite_without(&self, table: &str, column: &str, id: i64) -> Result<()> {
        self.0.execute_batch(&format!(
            "CREATE TEMP TABLE others AS SELECT * FROM {table} WHERE {column} != {id};
             DELETE FROM {table};
             INSERT INTO {table} SELECT * FROM others;
             DROP TABLE others"
        ))
    }
}
