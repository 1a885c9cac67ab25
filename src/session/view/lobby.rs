//! What a student is shown outside a run.

use std::sync::Arc;

use crate::games::{Kind, Review};
use crate::hall::tournament::{Activity, Placing, Stage, Standings};
use crate::screen::{count, countdown};
use crate::session::role::{SeatView, Student};
use crate::session::state::State;
use crate::store::Visibility;

pub struct LobbyView<'a> {
    pub seat: &'a SeatView,
    /// A real-time round is coming, and this client cannot play one.
    pub needs_keys: bool,
    student: &'a Student,
}

impl<'a> LobbyView<'a> {
    pub(super) fn new(state: &'a State) -> Option<Self> {
        let student = state.role.student()?;
        let (seat, headline) = (&student.seat, student.seat.status.headline);
        let has_more = seat.can_play() || headline.round < headline.rounds && !seat.has_ended();
        let is_real_time = student.coming_kind().is_some_and(Kind::is_real_time);
        Some(Self {
            seat,
            needs_keys: has_more && is_real_time && !state.mode.has_keys(),
            student,
        })
    }

    /// The public standings, and what each seat is doing. This goes through the whole class, so
    /// only a renderer that shows them asks.
    pub fn class(&self) -> (Arc<Standings>, Vec<Activity>) {
        self.student.handle.class(self.seat.as_of)
    }

    /// The students who are in, by rank. The lobby lists them in place of standings that have no
    /// score yet, and otherwise this is `None`.
    pub fn arrivals<'s>(
        &self,
        standings: &'s Standings,
        activities: &[Activity],
    ) -> Option<Vec<&'s Placing>> {
        let is_in = |row: &&Placing| activities[row.seat - 1] != Activity::Absent;
        let is_listed = standings.visibility == Visibility::All
            && matches!(
                self.seat.status.headline.stage,
                Stage::Waiting | Stage::Open
            )
            && !standings.rows.iter().any(Placing::has_score);
        is_listed.then(|| standings.rows.iter().filter(is_in).collect())
    }

    /// The kind of the last round, once that has closed.
    pub fn closed_kind(&self) -> Option<Kind> {
        let headline = self.seat.status.headline;
        let has_closed = matches!(
            headline.stage,
            Stage::Between | Stage::Played | Stage::Ended
        );
        let round = has_closed.then(|| self.student.handle.round(headline.round))?;
        round.map(|(kind, _)| kind)
    }

    /// What the student could do while they wait.
    pub fn suggestion(&self) -> Option<String> {
        let status = &self.seat.status;
        match (status.attempt, status.profile.lessons.next()) {
            (Some(_), ..) => None,
            _ if self.closed_kind().is_some_and(Review::covers) => {
                Some("To see what the clues proved where you guessed, type: review".into())
            }
            (.., Some(1)) => {
                Some("New to Find the Way? For a short course while you wait, type: learn".into())
            }
            (.., next) => next
                .map(|lesson| format!("To go on with lesson {lesson} of the course, type: learn")),
        }
    }

    /// One sentence on how the tournament stands for the student, and one on what to do.
    pub fn state_and_advice(&self, name_of: fn(Kind) -> String) -> (String, String) {
        let headline = self.seat.status.headline;
        let coming = |round: usize| match self.student.handle.round(round) {
            Some((kind, length)) => {
                let length = countdown(length);
                format!(
                    "Next: {}, for {length}. To prepare, type: rules",
                    name_of(kind)
                )
            }
            None => String::new(),
        };
        let (round, rounds) = (headline.round, headline.rounds);
        let open = format!("Round {round} of {rounds} is open.");
        let fixed = |state: &str, advice: &str| (state.to_owned(), advice.to_owned());
        match (self.seat.status.attempt, headline.stage) {
            _ if headline.paused => fixed("The tournament is paused.", "Wait for the host."),
            (Some(attempt), _) if attempt.begun => fixed(
                "Your run goes on, and so does its clock.",
                "To go back to it, type: play",
            ),
            (Some(attempt), _) => {
                let state = match attempt.make_up {
                    0 => format!("{open} Type play to begin."),
                    _ => format!(
                        "You have a make-up for round {}. Type play to start its clock.",
                        attempt.round
                    ),
                };
                (
                    state,
                    format!("You have one attempt at {}.", name_of(attempt.kind)),
                )
            }
            (None, Stage::Waiting) => {
                let rounds = count(rounds, "round");
                let state = format!("You are in. The host will start the first of {rounds}.");
                (state, coming(1))
            }
            (None, Stage::Open) => (open, "You are done. Wait for the others.".into()),
            (None, Stage::Between) => (format!("{headline}."), coming(round + 1)),
            (None, Stage::Played | Stage::Ended) => {
                (format!("{headline}."), "Thank you for playing!".into())
            }
        }
    }
}
