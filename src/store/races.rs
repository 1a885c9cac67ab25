//! Races, in and out of the database. `migrations/11-races.sql` explains the fields.

use rusqlite::{OptionalExtension, Result, params};

use super::{Batch, ClassId, Database, RunId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RaceId(pub i64);

/// How one run of a race came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RacePlace {
    pub race: RaceId,
    pub place: usize,
    /// How many racers started.
    pub size: usize,
}

impl Batch<'_> {
    pub fn insert_racer(
        &self,
        run: RunId,
        place: RacePlace,
        student: Option<(ClassId, usize)>,
    ) -> Result<()> {
        let RacePlace { race, place, size } = place;
        let (class, student) = student.map(|(class, seat)| (class.0, seat as i64)).unzip();
        let values = params![run.0, race.0, place as i64, size as i64, class, student];
        self.execute("INSERT INTO racers VALUES (?, ?, ?, ?, ?, ?)", values)
    }

    /// Needs no foreign keys, which are off while a class is erased.
    pub(super) fn delete_races_of(&self, ClassId(class): ClassId) -> Result<()> {
        let runs = format!("SELECT run FROM racers WHERE class = {class}");
        self.0.execute_batch(&format!(
            "DELETE FROM runs WHERE id IN ({runs});
             DELETE FROM battlers WHERE run IN ({runs});
             DELETE FROM racers WHERE class = {class}"
        ))
    }
}

impl Database {
    pub fn next_race_id(&self) -> Result<RaceId> {
        let query = "SELECT ifnull(max(race), 0) + 1 FROM racers";
        self.0.query_row(query, [], |row| row.get(0).map(RaceId))
    }

    pub fn race_place(&self, run: RunId) -> Result<Option<RacePlace>> {
        let mut statement = self
            .0
            .prepare_cached("SELECT race, place, size FROM racers WHERE run = ?")?;
        let found = statement.query_row([run.0], |row| {
            let (race, place, size): (i64, u32, u32) = row.try_into()?;
            Ok(RacePlace {
                race: RaceId(race),
                place: place as usize,
                size: size as usize,
            })
        });
        found.optional()
    }

    /// The runs that have another map than one of their rivals, or a better place than a rival who
    /// reached the exit before them.
    pub fn misplaced_racers(&self) -> Result<Vec<RunId>> {
        // A database that is only read is not migrated.
        if !self.0.table_exists(None, "racers")? {
            return Ok(Vec::new());
        }
        let query = "
            WITH placed AS NOT MATERIALIZED (SELECT * FROM racers JOIN runs ON id = run)
            SELECT DISTINCT own.run FROM placed AS own JOIN placed AS rival USING (race)
            WHERE own.seed != rival.seed OR own.place < rival.place
                AND rival.won AND (NOT own.won OR rival.play_ms < own.play_ms)
            ORDER BY own.run";
        self.rows(query, [], |row| row.get(0).map(RunId))
    }
}
