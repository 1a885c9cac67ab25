//! Tournaments, out of the database.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{OptionalExtension, Row};
use tracing::warn;

use super::{
    AttemptKey, AttemptRow, Phase, Plan, Round, SeatRow, StoredAttempt, StoredTournament,
    TournamentId, TournamentProgress, Visibility,
};
use crate::store::{ClassId, Database, Profile, RunId, TeacherId, runs};

impl Database {
    /// Every tournament, the oldest first. A damaged one costs only itself.
    pub fn tournaments(&self) -> rusqlite::Result<Vec<StoredTournament>> {
        let query = "SELECT id, name, secret, same_map, bots, join_code, phase, due_ms, opened,
                            clock_ms, break_ms, frozen_at, join_closed, class, teacher, created_at,
                            visibility, added_ms
                     FROM tournaments ORDER BY id";
        let mut all = Vec::new();
        let read: rusqlite::Result<()> = self.rows(query, [], |row| {
            let id = TournamentId(row.get(0)?);
            match self.tournament(id, row) {
                Ok(tournament) => all.push(tournament),
                Err(cause) => warn!(id = id.0, "left out a damaged tournament: {cause:#}"),
            }
            Ok(())
        });
        read.map(|()| all)
    }

    pub fn roster(&self, id: TournamentId) -> rusqlite::Result<Option<String>> {
        let query = "SELECT roster FROM rosters WHERE tournament = ?";
        self.0.query_row(query, [id.0], |row| row.get(0)).optional()
    }

    /// The student whose run it is, if it is a tournament's or a class's.
    pub fn student_of(&self, run: RunId) -> rusqlite::Result<Option<String>> {
        // A database that is only read is not migrated.
        if !self.0.table_exists(None, "attempts")? {
            return Ok(None);
        }
        let mut statement = self.0.prepare_cached(
            "SELECT ifnull(name, '') FROM attempts LEFT JOIN seats USING (tournament, seat)
             WHERE run = ?",
        )?;
        match statement.query_row([run.0], |row| row.get(0)).optional()? {
            None => self.class_student_of(run),
            student => Ok(student),
        }
    }

    fn tournament(&self, id: TournamentId, row: &Row<'_>) -> Result<StoredTournament> {
        let query = "SELECT game, difficulty, variant, length_ms FROM rounds
                     WHERE tournament = ? ORDER BY round";
        let rounds: Vec<_> = self.rows(query, [id.0], |row| {
            let (kind, length) = (runs::kind(row)?, time(row, 3)?.unwrap_or_default());
            anyhow::Ok(Round { kind, length })
        })?;
        let progress = TournamentProgress {
            join_code: row.get(5)?,
            join_closed: row.get(12)?,
            phase: match (&*row.get::<_, String>(6)?, time(row, 7)?) {
                ("waiting", _) => Phase::Waiting,
                ("open", Some(closes)) => Phase::Open { closes },
                ("between", opens) => Phase::Between { opens },
                ("ended", _) => Phase::Ended,
                _ => bail!("its phase is unknown"),
            },
            opened: index(row, 8)?,
            auto: time(row, 10)?,
            frozen_at: row.get::<_, Option<i64>>(11)?.map(RunId),
            visibility: Visibility::named(&row.get::<_, String>(16)?).unwrap_or(Visibility::None),
            added: time(row, 17)?.unwrap_or_default(),
        };
        let begun = !matches!(progress.phase, Phase::Waiting | Phase::Ended);
        let has_opened_rounds = (usize::from(begun)..=rounds.len()).contains(&progress.opened);
        ensure!(has_opened_rounds && !rounds.is_empty(), "it lacks a round");
        let (seats, mut attempts) = (self.seats(id)?, self.attempts(id)?);
        attempts.retain(|StoredAttempt { row, .. }| {
            row.key.seat < seats.len() && row.key.round < rounds.len()
        });
        let has_lane = |round: usize| {
            matches!(progress.phase, Phase::Open { .. })
                && round + 1 == progress.opened
                && !rounds[round].kind.is_real_time()
        };
        for attempt in attempts.iter_mut().filter(|it| has_lane(it.row.key.round)) {
            if let Some(id) = attempt.mark.and_then(|mark| mark.run) {
                attempt.progress = self
                    .run(id)?
                    .and_then(|run| run.ok()?.replay().ok()?.progress());
            }
        }
        Ok(StoredTournament {
            id,
            plan: Plan {
                name: row.get(1)?,
                secret: row.get(2)?,
                same_map: row.get(3)?,
                bots: row.get(4)?,
                teacher: row.get::<_, Option<i64>>(14)?.map(TeacherId),
                created_at: row.get(15)?,
            },
            class: row.get::<_, Option<i64>>(13)?.map(ClassId),
            rounds,
            progress,
            clock: time(row, 9)?.unwrap_or_default(),
            seats,
            attempts,
        })
    }

    fn seats(&self, id: TournamentId) -> Result<Vec<SeatRow>> {
        let query = "
            SELECT seat, name, code, removed, came, extra_ms, allowance_ms, admitted, cleared,
                   lessons, preferences, amendments
            FROM seats WHERE tournament = ? ORDER BY seat";
        let mut numbers = 0..;
        self.rows(query, [id.0], |row| {
            ensure!(Some(index(row, 0)?) == numbers.next(), "it lacks a seat");
            Ok(SeatRow {
                name: row.get(1)?,
                code: row.get(2)?,
                removed: row.get(3)?,
                came: row.get(4)?,
                admitted: row.get(7)?,
                cleared: row.get(8)?,
                extra: time(row, 5)?.unwrap_or_default(),
                allowance: time(row, 6)?.unwrap_or_default(),
                profile: Profile::from_row(row, 9)?,
                amendments: serde_json::from_str(&row.get::<_, String>(11)?)?,
            })
        })
    }

    fn attempts(&self, id: TournamentId) -> Result<Vec<StoredAttempt<AttemptRow>>> {
        let columns = "seat, round, make_up, deadline_ms, hasty, withdrawn";
        let rest = "WHERE tournament = ? ORDER BY seat, round, make_up";
        self.stored_attempts(columns, "attempts", rest, id.0, |row, first| {
            Ok(AttemptRow {
                key: AttemptKey {
                    seat: index(row, first)?,
                    round: index(row, first + 1)?,
                    make_up: index(row, first + 2)?,
                },
                deadline: time(row, first + 3)?,
                too_fast: row.get(first + 4)?,
                withdrawn: row.get(first + 5)?,
            })
        })
    }
}

fn index(row: &Row<'_>, column: usize) -> Result<usize> {
    Ok(row.get::<_, u32>(column)? as usize)
}

fn time(row: &Row<'_>, column: usize) -> Result<Option<Duration>> {
    let ms = row.get::<_, Option<i64>>(column)?.map(u64::try_from);
    let ms = ms.transpose().context("a time is negative")?;
    Ok(ms.map(Duration::from_millis))
}
