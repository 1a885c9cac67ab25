//! Who a session is. The role owns its handle into the hall, and makes the moves.

mod member;
mod student;

use std::sync::Arc;
use std::time::Instant;

pub use member::{Member, Playable};
pub use student::{LAST_MINUTE, SeatView, Student};

use super::error::{CommandError, ErrorCode, Result};
use crate::games::{GameId, Kind, Run};
use crate::hall::tournament::{InputMethod, PlayError};
use crate::hall::{Name, PlayerHandle, RunStatus, SharedRun};
use crate::store::Profile;

pub enum Role {
    Anonymous,
    /// Practises, under a name or as a guest.
    Player(PlayerHandle),
    /// Has a seat in a tournament.
    Student(Box<Student>),
    /// Is a student of a class.
    Member(Box<Member>),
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
            Self::Member(_) => ErrorCode::NotAllowed.refuse(
                "That is public, and what you do in your class is not. For your page, type: class",
            ),
        }
    }

    /// Refuses a role that cannot practise.
    pub fn require_practice(&self) -> Result<()> {
        self.member()
            .map_or_else(|| self.require_player().map(drop), |_| Ok(()))
    }

    pub fn require_member(&mut self) -> Result<&mut Member> {
        match self {
            Self::Member(member) => Ok(member),
            _ => ErrorCode::WrongState.refuse(
                "You are in no class. If you have a code for one, type join and that code.",
            ),
        }
    }

    pub fn member(&self) -> Option<&Member> {
        match self {
            Self::Member(member) => Some(member),
            _ => None,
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

    /// The seat in the tournament that the session is in.
    pub fn student(&self) -> Option<&Student> {
        match self {
            Self::Student(student) => Some(student),
            Self::Member(member) => member.student.as_deref(),
            _ => None,
        }
    }

    pub fn student_mut(&mut self) -> Option<&mut Student> {
        match self {
            Self::Student(student) => Some(student),
            Self::Member(member) => member.student.as_deref_mut(),
            _ => None,
        }
    }

    /// The name of the student whose code the session has, cut to fit.
    pub fn student_label(&self) -> Option<String> {
        self.seat()
            .map(SeatView::label)
            .or(self.member().map(Member::label))
    }

    /// Whether the session is a student's who waits for the host to go on.
    pub fn awaits_host(&self) -> bool {
        self.seat().is_some_and(|seat| !seat.has_ended())
            || self.member().is_some_and(|it| it.awaits_round)
    }

    pub fn seat(&self) -> Option<&SeatView> {
        self.student().map(|student| &student.seat)
    }

    /// The name that the leaderboards know.
    pub fn name(&self) -> Option<&Name> {
        self.player()?.name()
    }

    pub fn profile(&self) -> Profile {
        match self {
            Self::Anonymous => Profile::default(),
            Self::Player(player) => player.profile(),
            Self::Student(student) => student.seat.status.profile,
            Self::Member(member) => member.status.profile,
        }
    }

    /// Stores the profile if the change makes it differ.
    pub fn change_profile(&mut self, now: Instant, change: impl FnOnce(&mut Profile)) {
        let mut profile = self.profile();
        change(&mut profile);
        match &*self {
            _ if profile == self.profile() => return,
            Self::Anonymous => {}
            Self::Player(player) => player.set_profile(profile),
            Self::Student(student) => student.handle.set_profile(profile, now),
            Self::Member(member) => member.handle.set_profile(profile),
        }
        self.refresh(now);
    }

    /// In a tournament, only the host stops a run's clock.
    pub fn may_pause(&self) -> bool {
        self.player().is_some() || self.member().is_some_and(Member::is_practising)
    }

    /// The kind of the practice run that waits in a game.
    pub fn suspended_kind(&self, game: GameId) -> Option<Kind> {
        match self {
            Self::Member(member) => member.handle.practice_kind(game),
            _ => self.player()?.suspended_kind(game),
        }
    }

    /// How many practice runs wait.
    pub fn suspended_count(&self) -> usize {
        match self {
            Self::Player(player) => player.suspended_count(),
            _ => (GameId::all().filter_map(|game| self.suspended_kind(game))).count(),
        }
    }

    pub fn start_practice(&self, kind: Kind, bot: bool, now: Instant) -> Result<Arc<SharedRun>> {
        match self {
            Self::Member(member) => member
                .handle
                .start_practice(kind, bot, now)
                .ok_or_else(not_yours),
            _ => Ok(self.require_player()?.start(kind, bot, now)),
        }
    }

    /// Goes on with the practice run that waits in a game, or in any.
    pub fn resume_practice(
        &self,
        game: Option<GameId>,
        now: Instant,
    ) -> Result<Option<Arc<SharedRun>>> {
        match self {
            Self::Member(member) => Ok(member.handle.resume_practice(game, now)),
            _ => Ok(self.require_player()?.resume(game, now).transpose()?),
        }
    }

    /// Starts or stops the clock of a real-time practice run.
    pub fn set_running(&self, running: bool, now: Instant) {
        match self {
            Self::Player(player) => player.set_running(running, now),
            Self::Member(member) if member.is_practising() => {
                member.handle.set_running(running, now)
            }
            _ => {}
        }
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
        if let Some(student) = self.student() {
            return Ok(student.handle.play(run, method, now, moves)?);
        } else if let Some(member) = self.member() {
            let played = member.handle.play(method, now, moves);
            return played
                .ok_or_else(|| ErrorCode::NoAttempt.error("That came too late for this map."));
        }
        let played = (self.require_player()?).play(method == InputMethod::Json, now, moves);
        played.ok_or_else(not_yours)
    }

    /// Wakes those who watch the run.
    pub fn publish(&self) {
        match self {
            Self::Player(player) => player.publish(),
            Self::Member(member) => member.handle.publish(),
            _ => {}
        }
    }

    /// Notes that the result of the run has been shown.
    pub fn finish_run(&mut self) {
        self.player().inspect(|player| player.unlist());
        if let Some(student) = self.student_mut() {
            student.run = None;
        }
    }

    /// Reads a student's clock and round again.
    pub fn refresh(&mut self, now: Instant) {
        match self {
            Self::Student(student) => student.refresh(now),
            Self::Member(member) => member.refresh(now),
            _ => {}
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

fn not_yours() -> CommandError {
    ErrorCode::WrongState.error("This run is no longer yours to play.")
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
