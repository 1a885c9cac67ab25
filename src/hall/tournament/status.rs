//! How each student is getting on, for the host.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::{Activity, Attempt, HostAction, Listing, Tournament, TournamentGuard};
use crate::screen::countdown;
use crate::store::{DISK_WAIT, Phase, Round, RunId};
use crate::util::{lock, now};

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    #[serde(flatten)]
    pub listing: Listing,
    pub break_ms: Option<u64>,
    /// The time that everybody has been given on top in the open round.
    pub added_ms: u64,
    /// Each round's kind and length.
    #[serde(skip)]
    pub plan: Vec<Round>,
    /// How many seats `clear-seats` would clear.
    pub clearable: usize,
    /// Cleared seats are left out.
    pub students: Vec<StudentStatus>,
    /// The number and the name of each cleared seat.
    #[serde(skip)]
    pub cleared: Vec<(usize, String)>,
    #[serde(skip)]
    pub allowed_actions: Vec<HostAction>,
    /// The number of the position on the projector, and whether that shows its proof.
    #[serde(skip)]
    pub position: Option<(usize, bool)>,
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
    /// The rounds with a make-up that can be withdrawn, played or not.
    #[serde(skip)]
    pub withdrawable: Vec<usize>,
    /// The rounds whose marks were set by hand.
    pub marked_by_hand: Vec<usize>,
    /// The time that the student was given for the open round, or for their make-up.
    pub added_ms: u64,
    /// The time that the student has on top in every round.
    pub every_round_ms: u64,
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
        let time = |ms: u64, scope: &str| {
            (ms > 0).then(|| format!("+{} {scope}", countdown(Duration::from_millis(ms))))
        };
        let dropped = self.state == Activity::Playing && !self.connected;
        let notes = [
            dropped.then(|| "not connected".into()),
            rounds("make-up for", &self.make_ups),
            rounds("mark set by hand for", &self.marked_by_hand),
            time(self.added_ms, "this round"),
            time(self.every_round_ms, "every round"),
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
        let cleared = (1..)
            .zip(&self.state.seats)
            .filter(|(_, seat)| seat.row.cleared);
        Status {
            listing: self.listing(),
            added_ms: self.while_open(self.state.progress.added),
            plan: self.state.rounds.clone(),
            cleared: cleared
                .map(|(number, seat)| (number, seat.row.name.clone()))
                .collect(),
            break_ms: auto.map(|length| length.as_millis() as u64),
            allowed_actions: self.allowed_actions(),
            position: (self.state.discussion.as_ref())
                .map(|it| (it.shown().number, it.shown().shows_proof)),
            clearable: self.clearable(None).count(),
            students: students.collect(),
        }
    }

    /// Time that was added to a round means nothing once that has closed.
    fn while_open(&self, added: Duration) -> u64 {
        match self.state.progress.phase {
            Phase::Open { .. } => added.as_millis() as u64,
            _ => 0,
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
            connected: seat.is_connected(),
            playing_round: seat.running().map(|(key, _)| key.round + 1),
            moves: so_far.map(|(moves, _)| moves),
            points_so_far: so_far.map(|(_, points)| points),
            left_ms: attempt.and_then(|key| Some(self.ms_until(seat.deadline(key, progress)?))),
            points: mark.map(|mark| mark.points),
            run: mark.and_then(|mark| Some(mark.run?.to_string())),
            make_ups: rounds(&|attempt| attempt.is_open_make_up(self.time)),
            withdrawable: rounds(&|attempt| attempt.can_be_withdrawn(self.time)),
            marked_by_hand: seat
                .row
                .amendments
                .marks
                .keys()
                .map(|round| round + 1)
                .collect(),
            added_ms: match seat.running() {
                Some((key, _)) if key.make_up > 0 => seat.row.amendments.make_up_added_ms,
                _ => self.while_open(seat.row.extra),
            },
            every_round_ms: seat.row.allowance.as_millis() as u64,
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

    /// Whether a run is one of this tournament's.
    pub fn has_run(&self, run: RunId) -> bool {
        let state = lock(&self.state);
        let mut attempts = state.seats.iter().flat_map(|seat| &seat.attempts);
        attempts.any(|attempt| attempt.mark.is_some_and(|mark| mark.run == Some(run)))
    }

    /// The run that counts in each round that has been opened. Seats count from 1.
    pub fn runs_of(self: &Arc<Self>, seat: usize) -> Vec<Option<RunId>> {
        let guard = self.lock(now());
        let seat = guard.state.seats.get(seat.wrapping_sub(1));
        let run = |round: usize| seat?.mark(round, |_| true)?.run;
        (0..guard.state.progress.opened).map(run).collect()
    }
}
