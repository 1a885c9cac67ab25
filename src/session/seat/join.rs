//! Taking a seat.

use std::time::Instant;

use tracing::info;

use super::Seated;
use crate::hall::tournament::{self, JoinError, Occupancy};
use crate::hall::{Hall, Name};
use crate::roster::StudentName;
use crate::screen::{Key, Message};
use crate::session::refusal::Code;
use crate::session::welcome::{WRONG_KEY_DELAY, Welcome};
use crate::session::{Link, Next, Session, State};

const NO_SUCH_SEAT: &str = "That looks like a code, but no seat has it. Check it, or ask the host.";
const SUPERSEDED: &str = "Your seat has been taken on another device since this page had it.";

/// A request for a seat.
#[derive(Default)]
pub struct Join<'a> {
    /// For a class's join code.
    pub name: Option<&'a str>,
    /// Whether a missing name is asked for. If not, that is a refusal.
    pub may_ask: bool,
    /// Present if a page reconnects by itself.
    pub resumed: Option<Occupancy>,
}

impl Join<'_> {
    /// A person's request, as opposed to a program's.
    pub fn typed() -> Self {
        Self {
            may_ask: true,
            ..Self::default()
        }
    }

    pub(in crate::session) fn with_text(self, typed: &str, link: &Link, now: Instant) -> Next {
        match tournament::Code::find(typed) {
            Some(code) => self.with_code(code, link, now),
            None => Code::UnknownSeat.refuse(format!(
                "A code has {} letters and digits, and no vowel, 0, 1 or L. Type it like: join BCD34-FGH79",
                tournament::Code::LEN
            )),
        }
    }

    pub(in crate::session) fn with_code(
        self,
        code: tournament::Code,
        link: &Link,
        now: Instant,
    ) -> Next {
        let ask = |refusal: Code, why: String| match self.may_ask {
            true => Next::StartOver(Welcome::Student(code), Message::warning(why)),
            false => refusal.refuse(why),
        };
        // Slows guessing, and the refusals that take a search of the whole class.
        let later = now + WRONG_KEY_DELAY;
        if self
            .name
            .is_some_and(|name| is_code_like(name, link.hall()))
        {
            let why = "That looks like a code, and the whole class sees names. If it is your name, \
                       ask the host for a seat.";
            return ask(Code::BadName, why.into()).not_before(later);
        }
        let name = self.name.map(StudentName::from_cell).transpose();
        let valid_name = name.as_ref().ok().and_then(Option::as_ref);
        let closed = |why: &str| {
            let advice = "Join with your own seat code, or ask the host for a seat.";
            Code::SeatRefused.refuse(format!("{why} {advice}"))
        };
        let joined = (link.hall().tournaments).join(link, code, valid_name, self.resumed, now);
        match joined.map(|(seat, saved)| (link.with(seat), saved)) {
            Ok((pass, None)) => Next::Seat(pass, false),
            Ok((pass, Some(saved))) => Next::wait(async {
                saved.await;
                Next::Seat(pass, true)
            }),
            Err(JoinError::WrongCode) => {
                info!("a wrong seat code was given");
                let why = "No seat has that code. Check it, or ask the host.";
                Code::UnknownSeat.refuse(why).not_before(later)
            }
            Err(JoinError::Superseded) => Next::Dismiss(SUPERSEDED),
            Err(JoinError::Removed) => Code::SeatRefused.refuse("The host has removed that seat."),
            Err(JoinError::Started) => {
                closed("The tournament has started, so the class's code is closed.")
            }
            Err(JoinError::Closed) => closed("The host has closed the class's code."),
            Err(JoinError::Full) => Code::SeatRefused
                .refuse("Every seat of the tournament is taken.")
                .not_before(later),
            Err(JoinError::NeedsName) => match name {
                Err(error) => ask(Code::BadName, format!("That will not do: {error}.")),
                Ok(_) if self.may_ask => ask(Code::NameRequired, String::new()),
                Ok(_) => Code::NameRequired.refuse("That is the class's code. Give a name too."),
            },
            Err(JoinError::NameTaken) => ask(
                Code::NameInUse,
                "That name has a seat. If it is yours, join with your own seat code, or ask the \
                 host. If not, add an initial."
                    .into(),
            )
            .not_before(later),
        }
    }
}

impl Session {
    /// Takes a code that a person has typed, with or without `join`.
    pub(in crate::session) fn join(&self, typed: &str, now: Instant) -> Next {
        let code = tournament::Code::find(typed);
        match self.seat.as_deref() {
            Some(seat) if code.is_some() && code == seat.pass.join_code() => {
                Next::Stay(Message::warning(format!(
                    "That is the class's code, and you have a seat already. {}",
                    seat.whose()
                )))
            }
            Some(seat) => seat.naming_owner(Join::typed().with_text(typed, &self.link, now)),
            None => Join::typed().with_text(typed, &self.link, now),
        }
    }

    /// Takes a line that is no command. A code in it means its own seat at every prompt,
    /// and `otherwise` gets any other line.
    pub(in crate::session) fn unless_code(
        &mut self,
        typed: &str,
        now: Instant,
        otherwise: impl FnOnce(&mut Self) -> Next,
    ) -> Next {
        let code = tournament::Code::find(typed);
        if code.is_some_and(|code| self.hall.tournaments.is_code(code)) {
            return self.join(typed, now);
        }
        // Moves can look like a code, but they have no hyphen.
        let may_be_moves = matches!(self.state, State::Playing(_)) && !typed.contains('-');
        let next = match otherwise(self) {
            Next::Refuse(..)
                if !may_be_moves && !self.is_greeting() && self.hall.resembles_code(typed) =>
            {
                let refusal = Code::UnknownSeat.refuse(NO_SUCH_SEAT);
                match &self.seat {
                    Some(seat) => seat.naming_owner(refusal),
                    None => refusal,
                }
            }
            next => next,
        };
        match next {
            // A guess at a code costs the same at every prompt.
            Next::Refuse(..) if code.is_some() => next.not_before(now + WRONG_KEY_DELAY),
            next => next,
        }
    }
}

impl Seated {
    /// Notes a key of a real-time run, which has no prompt. At Enter, gives what was typed.
    pub(in crate::session) fn note_key(&mut self, key: Key) -> Option<String> {
        match key {
            Key::Enter => return Some(std::mem::take(&mut self.typed)),
            Key::Backspace => _ = self.typed.pop(),
            Key::Char(c) if c.is_ascii_alphanumeric() => self.typed.push(c),
            _ => {}
        }
        let excess = self.typed.len().saturating_sub(tournament::Code::LEN);
        self.typed.drain(..excess);
        None
    }

    /// Tells somebody whose own code was refused that they are still in this seat.
    fn naming_owner(&self, next: Next) -> Next {
        let whose = self.whose();
        let add = move |next: Next| match next {
            Next::Refuse(code, why) => code.refuse(format!("{why} {whose}")),
            next => next,
        };
        match next {
            Next::Later(time, later) => Next::Later(time, Box::new(move |now| add(later(now)))),
            next => add(next),
        }
    }
}

/// Takes the answer to the question for a name. An empty one goes back.
pub(in crate::session) fn student_name(
    typed: &str,
    code: tournament::Code,
    link: &Link,
    now: Instant,
) -> Next {
    let name = match typed.trim() {
        "" => return Next::StartOver(Welcome::Name, Message::default()),
        name => Some(name),
    };
    Join {
        name,
        ..Join::typed()
    }
    .with_code(code, link, now)
}

/// Whether a line holds a code that works.
pub fn has_code(typed: &str, hall: &Hall) -> bool {
    tournament::Code::find(typed).is_some_and(|code| hall.tournaments.is_code(code))
}

/// Whether a name would show a working code to others, or enough of one to guess it.
fn is_code_like(name: &str, hall: &Hall) -> bool {
    has_code(name, hall) || hall.resembles_code(name)
}

/// Refuses a player's name that would give a code away. A name that is in use already
/// stays its player's, unless it holds a code that works.
pub(in crate::session) fn refuse_as_name(typed: &str, hall: &Hall) -> Option<Next> {
    let is_known = || Name::parse(typed).is_ok_and(|name| hall.players.knows(&name));
    if has_code(typed, hall) {
        Some(Code::BadName.refuse("That is a code. Join with it."))
    } else if hall.resembles_code(typed) && !is_known() {
        Some(Code::BadName.refuse(format!(
            "{NO_SUCH_SEAT} If it is a name, please choose another."
        )))
    } else {
        None
    }
}
