//! Taking a seat.

use std::sync::Arc;
use std::time::Instant;

use tracing::info;

use crate::hall::Hall;
use crate::hall::tournament::{self, JoinError};
use crate::roster::StudentName;
use crate::screen::Message;
use crate::session::Next;
use crate::session::refusal::Code;
use crate::session::welcome::{WRONG_KEY_DELAY, Welcome};

/// `name` is for the class's code. With `may_ask`, a missing one is asked for.
pub(in crate::session) fn join(
    typed: &str,
    name: Option<&str>,
    may_ask: bool,
    hall: &Arc<Hall>,
    now: Instant,
) -> Next {
    let Some(code) = tournament::Code::parse(typed) else {
        let why = format!(
            "A code has {} letters and digits, and no vowel, 0, 1 or L. Type it like: join BCD34-FGH79",
            tournament::Code::LEN
        );
        return Code::UnknownSeat.refuse(why);
    };
    let name = name.map(StudentName::from_cell).transpose();
    let ask = |refusal: Code, why: String| match may_ask {
        true => Next::StartOver(Welcome::Student(code), Message::warning(why)),
        false => refusal.refuse(why),
    };
    // Slows guessing, and the refusals that take a search of the whole class.
    let later = now + WRONG_KEY_DELAY;
    match hall.join(code, name.as_ref().ok().and_then(Option::as_ref), now) {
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
        Err(JoinError::Removed) => Code::SeatRefused.refuse("The host has removed that seat."),
        Err(JoinError::Closed) => Code::SeatRefused.refuse(
            "The tournament has started, so the class's code is closed. Join with your own seat \
             code, or ask the host for a seat.",
        ),
        Err(JoinError::Full) => Code::SeatRefused
            .refuse("Every seat of the tournament is taken.")
            .not_before(later),
        Err(JoinError::NeedsName) => match name {
            Err(error) => ask(Code::BadName, format!("That will not do: {error}.")),
            Ok(_) if may_ask => ask(Code::NameRequired, String::new()),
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

/// Takes the answer to the question for a name. An empty one goes back.
pub(in crate::session) fn student_name(
    typed: &str,
    code: tournament::Code,
    hall: &Arc<Hall>,
    now: Instant,
) -> Next {
    match typed.trim() {
        "" => Next::StartOver(Welcome::Name, Message::default()),
        name => join(&code.to_string(), Some(name), true, hall, now),
    }
}
