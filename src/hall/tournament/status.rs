//! How each student is getting on, for the host.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::desk::TournamentGuard;
use super::seat::Attempt;
use super::{Activity, Listing, Standings, Tournament};
use crate::hall::Hall;
use crate::store::RunId;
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
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StudentStatus {
    pub seat: usize,
    pub name: String,
    pub state: Activity,
    pub connected: bool,
    /// The round of the run that is being played, counted from 1.
    pub playing_round: Option<usize>,
    /// In the run that is being played.
    pub moves: Option<usize>,
    pub points_so_far: Option<i32>,
    pub left_ms: Option<u64>,
    /// In the round that was opened last.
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
    pub fn tally(&self) -> [(Activity, usize); 4] {
        let states = [
            Activity::Playing,
            Activity::Done,
            Activity::Waiting,
            Activity::Absent,
        ];
        states.map(|state| {
            (
                state,
                self.students.iter().filter(|it| it.state == state).count(),
            )
        })
    }
}

impl StudentStatus {
    /// What the host should know.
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
    fn status(&self) -> Status {
        let activities = self.activities().into_iter().enumerate();
        Status {
            listing: self.listing(),
            break_ms: self.state.course.auto.map(|rest| rest.as_millis() as u64),
            clearable: self.clearable(None).count(),
            students: activities
                .filter(|&(number, _)| !self.state.seats[number].row.cleared)
                .map(|(number, state)| self.student(number, state))
                .collect(),
        }
    }

    pub fn student(&self, number: usize, state: Activity) -> StudentStatus {
        let (seat, course) = (&self.state.seats[number], &self.state.course);
        let mark = seat.latest_mark(course);
        let chance =
            (seat.chance(number, course, self.time)).filter(|_| state != Activity::Removed);
        let rounds = |fits: &dyn Fn(&Attempt) -> bool| {
            let fitting = seat.attempts.iter().filter(|attempt| fits(attempt));
            fitting.map(|attempt| attempt.row.key.round + 1).collect()
        };
        StudentStatus {
            seat: number + 1,
            name: seat.row.name.clone(),
            state,
            connected: seat.holder.is_some(),
            playing_round: seat.running().map(|(key, _)| key.round + 1),
            moves: seat.running().map(|(_, table)| table.state().run.events()),
            points_so_far: (seat.running()).map(|(_, table)| table.state().run.world().points()),
            left_ms: chance.and_then(|key| Some(self.ms_until(seat.deadline(key, course)?))),
            points: mark.map(|mark| mark.points),
            run: mark.and_then(|mark| Some(mark.run?.to_string())),
            make_ups: rounds(&|attempt| attempt.is_open_make_up(self.time)),
            inhuman_timing: rounds(&|attempt| attempt.row.hasty),
            unsaved: seat.is_unsaved(),
        }
    }
}

impl Tournament {
    pub async fn status(self: &Arc<Self>, hall: &Hall) -> Status {
        self.settled(hall).await.status()
    }

    /// With the true standings of the same moment.
    pub async fn overview(self: &Arc<Self>, hall: &Hall) -> (Status, Standings) {
        let desk = self.settled(hall).await;
        (desk.status(), desk.standings(None))
    }

    /// The run that counts in each round that has been opened. Seats count from 1.
    pub fn runs_of(self: &Arc<Self>, hall: &Hall, seat: usize) -> Vec<Option<RunId>> {
        let desk = self.desk(hall, now());
        let seat = desk.state.seats.get(seat.wrapping_sub(1));
        let run = |round: usize| seat?.mark(round, |_| true)?.run;
        (0..desk.state.course.opened).map(run).collect()
    }
}
