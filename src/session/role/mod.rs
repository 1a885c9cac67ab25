//! Who a session is. The role owns its handle into the hall, and makes the moves.

mod student;

use std::sync::Arc;
use std::time::Instant;

pub use student::{LAST_MINUTE, SeatView, Student};

use super::error::{CommandError, ErrorCode, Result};
use crate::games::{CourseProgress, Run};
use crate::hall::tournament::{InputMethod, PlayError};
use crate::hall::{Name, PlayerHandle, RunStatus, SharedRun};

pub enum Role {
    Anonymous,
    /// Practises, under a name or as a guest.
    Player(PlayerHandle),
    /// Has a seat in a tournament.
    Student(Box<Student>),
}

impl Role {
    /// The handle that a command of practice needs, or why this role may not give one.
    pub fn require_player(&self) -> Result<&PlayerHandle> {
        match self {
            Self::Player(player) => Ok(player),
            Self::Anonymous => {
                ErrorCode::WrongState.refuse("Give a name first. An empty one plays as a guest.")
            }
            Self::Student(_) => ErrorCode::NotAllowed.refuse(
                "That is for practice, and you are in a tournament. For the class, type: scores",
            ),
        }
    }

    pub fn require_student(&self) -> Result<&Student> {
        let why = "You have no seat in a tournament. To take one, type join and your code.";
        self.student()
            .ok_or_else(|| ErrorCode::WrongState.error(why))
    }

    pub fn player(&self) -> Option<&PlayerHandle> {
        match self {
            Self::Player(player) => Some(player),
            _ => None,
        }
    }

    pub fn student(&self) -> Option<&Student> {
        match self {
            Self::Student(student) => Some(student),
            _ => None,
        }
    }

    pub fn seat(&self) -> Option<&SeatView> {
        self.student().map(|student| &student.seat)
    }

    /// The name that the leaderboards know.
    pub fn name(&self) -> Option<&Name> {
        self.player()?.name()
    }

    pub fn lessons(&self) -> CourseProgress {
        match self {
            Self::Anonymous => CourseProgress::default(),
            Self::Player(player) => player.lessons(),
            Self::Student(student) => student.seat.status.lessons,
        }
    }

    pub fn finish_lesson(&mut self, lesson: usize, now: Instant) {
        match self {
            Self::Anonymous => {}
            Self::Player(player) => player.finish_lesson(lesson),
            Self::Student(student) => student.handle.finish_lesson(lesson, now),
        }
        self.refresh(now);
    }

    /// In a tournament, only the host stops a run's clock.
    pub fn may_pause(&self) -> bool {
        self.player().is_some()
    }

    /// Makes moves in one hold of the run's lock. The status is that of the run after
    /// them, unless they have to be committed first.
    pub fn play<T>(
        &self,
        run: &Arc<SharedRun>,
        method: InputMethod,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Result<(T, Option<RunStatus>)> {
        if let Self::Student(student) = self {
            return Ok(student.handle.play(run, method, now, moves)?);
        }
        let played = (self.require_player()?).play(method == InputMethod::Json, now, moves);
        played.ok_or_else(|| ErrorCode::WrongState.error("This run is no longer yours to play."))
    }

    /// Wakes those who watch the run.
    pub fn publish(&self) {
        if let Self::Player(player) = self {
            player.publish();
        }
    }

    /// Notes that the result of the run has been shown.
    pub fn finish_run(&mut self) {
        match self {
            Self::Anonymous => {}
            Self::Player(player) => player.unlist(),
            Self::Student(student) => student.run = None,
        }
    }

    /// Reads a student's clock and round again.
    pub fn refresh(&mut self, now: Instant) {
        if let Self::Student(student) = self {
            student.refresh(now);
        }
    }

    pub fn take_guest(&mut self) -> Option<PlayerHandle> {
        match std::mem::replace(self, Self::Anonymous) {
            Self::Player(player) if player.name().is_none() => Some(player),
            other => {
                *self = other;
                None
            }
        }
    }
}

impl From<PlayError> for CommandError {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Paused => {
                ErrorCode::Paused.error("The tournament is paused. Wait for the host.")
            }
            PlayError::NoAttempt => ErrorCode::NoAttempt.error("Your run is over."),
        }
    }
}
