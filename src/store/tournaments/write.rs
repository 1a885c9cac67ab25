//! Tournaments, into the database.

use std::time::Duration;

use rusqlite::{Result, params};

use super::{
    AttemptKey, AttemptRow, Phase, Plan, Round, SeatRow, TournamentId, TournamentProgress,
};
use crate::store::{Batch, ClassId, Mark, UnfinishedId};

fn ms(time: Duration) -> i64 {
    time.as_millis() as i64
}

impl Batch<'_> {
    pub fn insert_tournament(
        &self,
        plan: &Plan,
        class: Option<ClassId>,
        roster: Option<&str>,
    ) -> Result<TournamentId> {
        let insert =
            "INSERT INTO tournaments (name, secret, same_map, bots, class, teacher, created_at)
                      VALUES (?, ?, ?, ?, ?, ?, ?)";
        let (class, teacher) = (class.map(|id| id.0), plan.teacher.map(|id| id.0));
        let values = params![
            plan.name,
            plan.secret,
            plan.same_map,
            plan.bots,
            class,
            teacher,
            plan.created_at
        ];
        let id = self.0.prepare(insert)?.insert(values)?;
        if let Some(roster) = roster {
            let insert = "INSERT INTO rosters (tournament, roster) VALUES (?, ?)";
            self.0.execute(insert, params![id, roster])?;
        }
        Ok(TournamentId(id))
    }

    pub fn save_rounds(&self, id: TournamentId, rounds: &[Round]) -> Result<()> {
        self.execute("DELETE FROM rounds WHERE tournament = ?", [id.0])?;
        let mut insert = self.0.prepare(
            "INSERT INTO rounds (tournament, round, game, difficulty, variant, length_ms)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?;
        for (number, round) in (0_i64..).zip(rounds) {
            let ([game, difficulty, variant], length) = (round.kind.names(), ms(round.length));
            insert.execute(params![id.0, number, game, difficulty, variant, length])?;
        }
        Ok(())
    }

    pub fn save_tournament_progress(
        &self,
        id: TournamentId,
        progress: &TournamentProgress,
        clock: Duration,
    ) -> Result<()> {
        let (phase, due) = match progress.phase {
            Phase::Waiting => ("waiting", None),
            Phase::Open { closes } => ("open", Some(closes)),
            Phase::Between { opens } => ("between", opens),
            Phase::Ended => ("ended", None),
        };
        let update = "
            UPDATE tournaments SET join_code = ?, phase = ?, due_ms = ?, opened = ?,
                                   clock_ms = ?, break_ms = ?, frozen_at = ?, join_closed = ?,
                                   visibility = ?, added_ms = ?
            WHERE id = ?";
        let values = params![
            progress.join_code,
            phase,
            due.map(ms),
            progress.opened as i64,
            ms(clock),
            progress.auto.map(ms),
            progress.frozen_at.map(|run| run.0),
            progress.join_closed,
            progress.visibility.name(),
            ms(progress.added),
            id.0,
        ];
        self.execute(update, values)
    }

    pub fn save_seat(&self, id: TournamentId, number: usize, seat: &SeatRow) -> Result<()> {
        let replace = "REPLACE INTO seats (tournament, seat, name, code, removed, came, extra_ms,
                                           allowance_ms, admitted, cleared, lessons, preferences,
                                           amendments)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            id.0,
            number as i64,
            seat.name,
            seat.code,
            seat.removed,
            seat.came,
            ms(seat.extra),
            ms(seat.allowance),
            seat.admitted,
            seat.cleared,
            seat.profile.lessons.0,
            seat.profile.preferences(),
            serde_json::json!(seat.amendments).to_string(),
        ];
        self.execute(replace, values)
    }

    /// This and [`Self::link_attempt`] may come in either order.
    pub fn save_attempt(&self, id: TournamentId, attempt: &AttemptRow) -> Result<()> {
        let upsert = "
            INSERT INTO attempts (tournament, seat, round, make_up, deadline_ms, hasty, withdrawn)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT DO UPDATE SET deadline_ms = ?5, hasty = ?6, withdrawn = ?7";
        let ([seat, round, make_up], deadline) = (attempt.key.columns(), attempt.deadline.map(ms));
        let values = params![
            id.0,
            seat,
            round,
            make_up,
            deadline,
            attempt.too_fast,
            attempt.withdrawn
        ];
        self.execute(upsert, values)
    }

    /// Points an attempt to its run: the finished one if any, or else the unfinished.
    pub fn link_attempt(
        &self,
        id: TournamentId,
        key: AttemptKey,
        unfinished: UnfinishedId,
        mark: Option<Mark>,
    ) -> Result<()> {
        let upsert = "
            INSERT INTO attempts (tournament, seat, round, make_up, unfinished, run, steps)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT DO UPDATE SET unfinished = ?5, run = ?6, steps = ?7";
        let [seat, round, make_up] = key.columns();
        let (unfinished, run, steps) = Mark::columns(mark, unfinished);
        let values = params![id.0, seat, round, make_up, unfinished, run, steps];
        self.execute(upsert, values)
    }
}
