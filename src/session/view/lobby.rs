//! What a student is shown outside a run.

use std::sync::Arc;

use crate::hall::tournament::{Activity, SeatStatus, Stage, Standings};
use crate::screen::{count, countdown};
use crate::session::role::{SeatView, Student};
use crate::session::state::State;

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
        let is_real_time = student
            .coming_kind()
            .is_some_and(|kind| kind.is_real_time());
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

    /// One sentence on how the tournament stands for the student, and one on what to do.
    pub fn state_and_advice(&self) -> (String, String) {
        let SeatStatus {
            headline, attempt, ..
        } = self.seat.status;
        let coming = |round: usize| match self.student.handle.round(round) {
            Some((kind, length)) => {
                format!(
                    "Next: {kind}, for {}. To prepare, type: rules",
                    countdown(length)
                )
            }
            None => String::new(),
        };
        let (round, rounds) = (headline.round, headline.rounds);
        let open = format!("Round {round} of {rounds} is open.");
        match (attempt, headline.stage) {
            _ if headline.paused => (
                "The tournament is paused.".into(),
                "Wait for the host.".into(),
            ),
            (Some(attempt), _) if attempt.begun => (
                "Your run goes on, and so does its clock.".into(),
                "To go back to it, type: play".into(),
            ),
            (Some(attempt), _) => (
                match attempt.make_up {
                    0 => format!("{open} Type play to begin."),
                    _ => format!(
                        "You have a make-up for round {}. Type play to start its clock.",
                        attempt.round
                    ),
                },
                format!("You have one attempt at {}.", attempt.kind),
            ),
            (None, Stage::Waiting) => (
                format!(
                    "You are in. The host will start the first of {}.",
                    count(rounds, "round")
                ),
                coming(1),
            ),
            (None, Stage::Open) => (open, "You are done. Wait for the others.".into()),
            (None, Stage::Between) => (format!("{headline}."), coming(round + 1)),
            (None, Stage::Played | Stage::Ended) => {
                (format!("{headline}."), "Thank you for playing!".into())
            }
        }
    }
}
