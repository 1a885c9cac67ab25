//! Taking a seat with a code, wherever that is typed.

use std::sync::Arc;
use std::time::Duration;

use tracing::info;

use super::{Effect, State, class, preferences, race, seat};
use crate::hall::Hall;
use crate::hall::class::{MemberHandle, OfferKind};
use crate::hall::tournament::{Code, JoinError, Occupancy, SeatHandle};
use crate::roster::StudentName;
use crate::screen::{Key, Message};
use crate::session::error::{CommandError, ErrorCode, GUESS_DELAY, Result};
use crate::session::role::{Member, Role, Student};
use crate::session::screen::{Screen, Welcome};
use crate::text::normalised;

pub const NO_SUCH_SEAT: &str =
    "That looks like a code, but no seat has it. Check it, or ask the host.";
const SUPERSEDED: &str = "Your seat has been taken on another device since this page had it.";
/// A person makes one seat, so a connection that makes more waits this long for each.
const SEAT_DELAY: Duration = Duration::from_secs(1);

pub struct JoinRequest {
    /// `None` if the text held nothing of a code's shape.
    pub code: Option<Code>,
    /// Needed with a class's join code.
    pub name: Option<String>,
    /// Whether a person sent it, who can be asked for a name. A program is refused instead.
    pub may_ask: bool,
    /// Present if a page reconnects by itself.
    pub resumed: Option<Occupancy>,
}

impl JoinRequest {
    pub fn typed(text: &str) -> Self {
        Self {
            code: Code::find(text),
            name: None,
            may_ask: true,
            resumed: None,
        }
    }

    pub fn apply(self, state: &mut State) -> Result<Effect> {
        let Some(label) = state.role.student_label().filter(|_| self.may_ask) else {
            return self.join(state);
        };
        if self.code.is_some()
            && self.code == state.role.seat().and_then(|seat| seat.status.join_code)
        {
            let whose = seat::whose(&label);
            let text = format!("That is the class's code, and you have a seat already. {whose}");
            return Ok(state.answer(Message::warning(text)));
        }
        (self.join(state)).map_err(|error| naming_seat(error, state))
    }

    fn join(self, state: &mut State) -> Result<Effect> {
        let Some(code) = self.code else {
            return ErrorCode::UnknownSeat.refuse(format!(
                "A code has {} letters and digits, and no vowel, 0, 1 or L. Type it like: join BCD34-FGH79",
                Code::LEN
            ));
        };
        let ask_name = move |error: ErrorCode, why: String, state: &mut State| {
            if !self.may_ask {
                return error.refuse(why);
            }
            state.log_out();
            let screen = Screen::Welcome(Welcome::StudentName(code));
            Ok(state.show(screen, Message::warning(why)))
        };
        // The delay slows guessing, and limits the refusals that cost a search of the whole class.
        let later = state.now + GUESS_DELAY;
        let ask_name_later = |error: ErrorCode, why: &'static str, state: &mut State| {
            Ok(state.delay(later, move |state| ask_name(error, why.into(), state)))
        };
        let closed = |why: &str| {
            let advice = "Join with your own seat code, or ask the host for a seat.";
            ErrorCode::SeatRefused.refuse(format!("{why} {advice}"))
        };
        let hall = &state.hall;
        let is_code_like = |name: &str| has_code(name, hall) || hall.resembles_code(name);
        if self.name.as_deref().is_some_and(is_code_like) {
            let why = "That looks like a code, and the whole class sees names. If it is your name, \
                       ask the host for a seat.";
            return ask_name_later(ErrorCode::BadName, why, state);
        }
        let name = self.name.as_deref().map(StudentName::from_cell).transpose();
        let valid_name = name.as_ref().ok().and_then(Option::as_ref);
        let (tournaments, connection) = (&hall.tournaments, &state.connection);
        let joined = match hall.classes.with_code(code) {
            Some(class) => match class.join(
                connection,
                code,
                state.mode.is_bot(),
                self.resumed,
                state.now,
            ) {
                Ok(handle) => return Ok(enter_class(handle, state)),
                Err(error) => Err(error),
            },
            None => tournaments.join(connection, code, valid_name, self.resumed, state.now),
        };
        match joined {
            Ok((handle, None)) => Ok(take_seat(handle, false, state)),
            Ok((handle, Some(saved))) => Ok(Effect::wait(saved, |(), state| {
                Ok(take_seat(handle, true, state))
            })),
            Err(JoinError::WrongCode) => {
                info!("a wrong seat code was given");
                ErrorCode::UnknownSeat
                    .refuse_at(later, "No seat has that code. Check it, or ask the host.")
            }
            Err(JoinError::Superseded) => Ok(Effect::Close(SUPERSEDED.into())),
            Err(JoinError::Removed) => {
                ErrorCode::SeatRefused.refuse("The host has removed that seat.")
            }
            Err(JoinError::Archived) => {
                ErrorCode::SeatRefused.refuse("That class is over, and its codes no longer work.")
            }
            Err(JoinError::Started) => {
                closed("The tournament has started, so the class's code is closed.")
            }
            Err(JoinError::Closed) => closed("The host has closed the class's code."),
            Err(JoinError::Full) => {
                ErrorCode::SeatRefused.refuse_at(later, "Every seat of the tournament is taken.")
            }
            Err(JoinError::NeedsName) => match name {
                Err(error) => {
                    let why = format!("That will not do: {error}.");
                    ask_name(ErrorCode::BadName, why, state)
                }
                Ok(_) if self.may_ask => ask_name(ErrorCode::NameRequired, String::new(), state),
                Ok(_) => {
                    ErrorCode::NameRequired.refuse("That is the class's code. Give a name too.")
                }
            },
            Err(JoinError::NameTaken) => {
                let why = "That name has a seat. If it is yours, join with your own seat code, or \
                           ask the host. If not, add an initial.";
                ask_name_later(ErrorCode::NameInUse, why, state)
            }
        }
    }
}

fn take_seat(handle: SeatHandle, is_new: bool, state: &mut State) -> Effect {
    state.log_out();
    state.role = Role::Student(Student::new(Arc::new(handle), state.now));
    preferences::adopt(state);
    enter_lobby(is_new, state)
}

/// A student goes to their class's open round, or else to its room for races, to a tournament that is
/// between its rounds, or to the class's page.
fn enter_class(handle: MemberHandle, state: &mut State) -> Effect {
    state.log_out();
    let mut member = Member::new(handle, state.now);
    let seats = member
        .look_around(state.now)
        .into_iter()
        .filter_map(|offer| match offer.kind {
            OfferKind::Tournament(seat, status) if !state.mode.is_bot() || seat.allows_bots() => {
                Some((seat, status))
            }
            _ => None,
        });
    if let Some((seat, _)) = seats.max_by_key(|(_, it)| (it.run.is_some(), it.attempt.is_some())) {
        member.enter_tournament(seat, state.now);
    }
    let is_in_tournament = member.student.is_some();
    (state.role, state.screen) = (Role::Member(member), Screen::Class);
    preferences::adopt(state);
    if let Ok(effect) = race::enter_class_room(state) {
        return effect;
    }
    match is_in_tournament {
        true => enter_lobby(false, state),
        false => class::open(state).unwrap_or_else(|error| state.refuse(error)),
    }
}

/// A student who was in a run goes straight back to it.
fn enter_lobby(is_new: bool, state: &mut State) -> Effect {
    let Some(student) = state.role.student() else {
        return Effect::Nothing;
    };
    let (run, is_paused) = (student.seat.status.run.clone(), student.seat.is_paused());
    let may_play =
        student.seat.can_play() && (!state.mode.is_bot() || student.handle.allows_bots());
    state.screen = Screen::Lobby;
    let result = match run {
        // The run's screen hides the map, and is there for the countdown after the pause.
        Some(run) if is_paused && state.mode.redraws() => {
            Ok(state.show(Screen::playing(run, true), Message::default()))
        }
        Some(_) if may_play => seat::play(state),
        _ if is_new && std::mem::replace(&mut state.has_made_seat, true) => {
            Ok(state.delay(state.now + SEAT_DELAY, seat::show_code))
        }
        _ if is_new => seat::show_code(state),
        _ => Ok(state.answer(Message::default())),
    };
    state.show_arrival(result)
}

/// Whether a line holds a code that works.
pub fn has_code(typed: &str, hall: &Hall) -> bool {
    Code::find(typed).is_some_and(|code| hall.tournaments.is_code(code))
}

/// Notes a student's key in a real-time run, which has no prompt. The next student at the computer
/// may type their code there, which this gives at Enter.
pub fn code_typed_in_run(key: Key, state: &mut State) -> Option<String> {
    let student = state.role.student_mut()?;
    let typed = &mut student.typed;
    match key {
        Key::Enter => return Some(std::mem::take(typed)).filter(|it| has_code(it, &state.hall)),
        Key::Backspace => _ = typed.pop(),
        Key::Char(c) => typed.extend(
            normalised(&c.to_string())
                .chars()
                .filter(char::is_ascii_alphanumeric),
        ),
        _ => {}
    }
    typed.drain(..typed.len().saturating_sub(Code::LEN));
    None
}

/// Rewords the refusal of a line that was probably meant as a code.
pub fn explain_mistyped_code(mut error: CommandError, typed: &str, state: &State) -> CommandError {
    if error.not_before.is_some() {
        return error;
    }
    // Moves can look like a code, but they have no hyphen.
    let may_be_moves = state.playing().is_some() && !typed.contains('-');
    if !may_be_moves && !state.is_at_welcome() && state.hall.resembles_code(typed) {
        error = naming_seat(ErrorCode::UnknownSeat.error(NO_SUCH_SEAT), state);
    }
    // A guess at a code costs the same at every prompt.
    error.not_before = Code::find(typed).map(|_| state.now + GUESS_DELAY);
    error
}

/// Tells somebody whose own code was refused that they are still in another's seat.
fn naming_seat(mut error: CommandError, state: &State) -> CommandError {
    if let Some(label) = state.role.student_label() {
        error.text = format!("{} {}", error.text, seat::whose(&label));
    }
    error
}
