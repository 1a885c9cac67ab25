//! Deleting that leaves no trace in the files, without a second copy of the database.
//!
//! `secure_delete` zeroes each row and page that is freed. That misses the pages that were
//! freed before format 7, and the old copies that a b-tree leaves when it moves rows.

use rusqlite::{Connection, Result};

use super::{Batch, Maintenance, TournamentId, wal};

/// The pages of one commit, which bounds the room that the log takes.
const STEP_PAGES: i64 = 128;
/// The tables that hold names or codes, each with the column that holds a tournament's id.
const PERSONAL_TABLES: [(&str, &str); 3] = [
    ("seats", "tournament"),
    ("rosters", "tournament"),
    ("tournaments", "id"),
];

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
    /// Deletes a tournament, and writes the other tournaments' names to fresh pages.
    /// The log has the old pages until [`Self::truncate_log`] succeeds.
    pub fn erase_tournament(&mut self, id: TournamentId) -> Result<()> {
        wal::rewind(self.database)?;
        // With foreign keys, emptying a table goes row by row and keeps its root page.
        self.database.pragma_update(None, "foreign_keys", false)?;
        let erased = self.transaction(|batch| batch.erase_tournament(id));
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
    fn erase_tournament(&self, id: TournamentId) -> Result<()> {
        const UNFINISHED: &str = "
            SELECT id FROM unfinished WHERE player IS NULL
            AND id IN (SELECT unfinished FROM attempts WHERE tournament = ?)";
        for delete in [
            "DELETE FROM runs WHERE id IN (SELECT run FROM attempts WHERE tournament = ?)",
            &format!("DELETE FROM unfinished_parts WHERE run IN ({UNFINISHED})"),
            &format!("DELETE FROM unfinished WHERE id IN ({UNFINISHED})"),
            "DELETE FROM attempts WHERE tournament = ?",
            "DELETE FROM rounds WHERE tournament = ?",
        ] {
            self.0.execute(delete, [id.0])?;
        }
        PERSONAL_TABLES.iter().try_for_each(|(table, column)| {
            self.0.execute_batch(&format!(
                "CREATE TEMP TABLE others AS SELECT * FROM {table} WHERE {column} != {};
                 DELETE FROM {table};
                 INSERT INTO {table} SELECT * FROM others;
                 DROP TABLE others",
                id.0
            ))
        })
    }
}
