//! How each student is getting on, for the host.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::{Activity, Attempt, HostAction, Listing, Tournament, TournamentGuard};
use crate::store::{DISK_WAIT, RunId};
use crate::util::now;

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    #[serde(flatten)]
    pub listing: Listing,
    pub break_ms: Option<u64>,
    /// How many seats `clear-seats` would clear.
    pub clearable: usize,
    /// Cleared seats are left out.
    pub students: Vec<StudentStatus>,
    #[serde(skip)]
    pub allowed_actions: Vec<HostAction>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StudentStatus {
    pub seat: usize,
    pub name: String,
    pub state: Activity,
    pub connected: bool,
    /// The round of the run that is being played, counted from 1.
    pub playing_round: Option<usize>,
    /// The moves of the run that is being played, unless it waits for a commit.
    pub moves: Option<usize>,
    pub points_so_far: Option<i32>,
    pub left_ms: Option<u64>,
    /// The result of the round that was opened last.
    pub points: Option<i32>,
    pub run: Option<String>,
    /// The rounds with a make-up that is not over.
    pub make_ups: Vec<usize>,
    /// The rounds that were played faster than a person can.
    pub inhuman_timing: Vec<usize>,
    /// A result is counted, but not yet in the database.
    pub unsaved: bool,
}

impl Status {
    pub fn counts(&self) -> [(Activity, usize); 4] {
        use Activity::{Absent, Done, Playing, Waiting};
        let count = |state| self.students.iter().filter(|it| it.state == state).count();
        [Playing, Done, Waiting, Absent].map(|state| (state, count(state)))
    }
}

impl StudentStatus {
    /// The warnings that go beside the student's name.
    pub fn notes(&self) -> String {
        let rounds = |lead: &str, rounds: &[usize]| {
            let numbers: Vec<_> = rounds.iter().map(usize::to_string).collect();
            (!rounds.is_empty()).then(|| format!("{lead} round {}", numbers.join(", ")))
        };
        let dropped = self.state == Activity::Playing && !self.connected;
        let notes = [
            dropped.then(|| "not connected".into()),
            rounds("make-up for", &self.make_ups),
            rounds("INHUMAN TIMING in", &self.inhuman_timing),
            self.unsaved.then(|| "NOT SAVED yet".into()),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

impl TournamentGuard<'_> {
    pub fn status(&self) -> Status {
        let activities = self.activities().into_iter().enumerate();
        let listed = activities.filter(|&(number, _)| !self.state.seats[number].row.cleared);
        let students = listed.map(|(number, state)| self.student_status(number, state));
        let auto = self.state.progress.auto;
        Status {
            listing: self.listing(),
            break_ms: auto.map(|length| length.as_millis() as u64),
            allowed_actions: self.allowed_actions(),
            clearable: self.clearable(None).count(),
            students: students.collect(),
        }
    }

    fn student_status(&self, number: usize, state: Activity) -> StudentStatus {
        let (seat, progress) = (&self.state.seats[number], &self.state.progress);
        let mark = seat.latest_mark(progress);
        let attempt = (seat.available_attempt(number, progress, self.time))
            .filter(|_| state != Activity::Removed);
        let rounds = |fits: &dyn Fn(&Attempt) -> bool| {
            let fitting = seat.attempts.iter().filter(|attempt| fits(attempt));
            fitting.map(|attempt| attempt.row.key.round + 1).collect()
        };
        let so_far = (seat.running())
            .and_then(|(_, run)| run.visible(|it| (it.run.events(), it.run.world().points())));
        StudentStatus {
            seat: number + 1,
            name: seat.row.name.clone(),
            state,
            connected: seat.holder.is_some(),
            playing_round: seat.running().map(|(key, _)| key.round + 1),
            moves: so_far.map(|(moves, _)| moves),
            points_so_far: so_far.map(|(_, points)| points),
            left_ms: attempt.and_then(|key| Some(self.ms_until(seat.deadline(key, progress)?))),
            points: mark.map(|mark| mark.points),
            run: mark.and_then(|mark| Some(mark.run?.to_string())),
            make_ups: rounds(&|attempt| attempt.is_open_make_up(self.time)),
            inhuman_timing: rounds(&|attempt| attempt.row.too_fast),
            unsaved: seat.is_unsaved(),
        }
    }
}

impl Tournament {
    /// Answers from memory, after giving the writer at most [`DISK_WAIT`] to commit what is queued.
    pub async fn status(self: &Arc<Self>) -> Status {
        // Taking the lock ends the runs whose time is up.
        drop(self.lock(now()));
        let _ = timeout(DISK_WAIT, self.shared.writer.after_all(|_| Ok(()))).await;
        self.lock(now()).status()
    }

    /// The run that counts in each round that has been opened. Seats count from 1.
    pub fn runs_of(self: &Arc<Self>, seat: usize) -> Vec<Option<RunId>> {
        let guard = self.lock(now());
        let seat = guard.state.seats.get(seat.wrapping_sub(1));
        let run = |round: usize| seat?.mark(round, |_| true)?.run;
        (0..guard.state.progress.opened).map(run).collect()
    }
}
