//! Entering and leaving a room, whether it is for battles or for races.

use super::{Command, Effect, State};
use crate::hall::rooms::{MAX_COMPUTERS, MAX_ROOMS, RoomCode, RoomError, RoomHandle};
use crate::screen::Message;
use crate::session::Mode;
use crate::session::address::Address;
use crate::session::error::{CommandError, ErrorCode, GUESS_DELAY, Result};

/// A code leads to its room, whether that is for battles or for races.
pub fn join(code: RoomCode, state: &mut State) -> Result<Effect> {
    if state.is_at_welcome() && !state.mode.is_bot() {
        return invite(code, state);
    } else if state.room().and_then(RoomHandle::code) == Some(code) {
        return match state.room_behind {
            Some(_) => Command::Menu.apply(state),
            None => Ok(state.answer(Message::plain("You are in that room."))),
        };
    }
    check_not_racing(state)?;
    let player = state.role.require_player()?;
    show(
        state.hall.rooms.join(player, code, state.mode.has_keys()),
        state,
    )
}

/// A race cannot wait as a run does, so a racer must resign before leaving.
pub fn check_not_racing(state: &State) -> Result<()> {
    match state.is_racing() {
        true => ErrorCode::WrongState
            .refuse("Finish the race first, or give it up. To give it up, type: resign"),
        false => Ok(()),
    }
}

/// Goes to the room that has been entered, or says why none was.
pub fn show(
    entered: std::result::Result<RoomHandle, RoomError>,
    state: &mut State,
) -> Result<Effect> {
    match entered {
        Ok(handle) => {
            let screen = state.screen_of_room(handle);
            let is_guest = state.role.player().is_some_and(|it| it.name().is_none());
            let warns = is_guest && screen.race_room().is_some() && !state.client.is_page();
            let warning = "A guest whose connection drops cannot come back to the race.";
            Ok(state.show(
                screen,
                if warns {
                    Message::plain(warning)
                } else {
                    Message::default()
                },
            ))
        }
        Err(RoomError::Unknown) => unknown_room(state),
        Err(error) => Err(refusal(error, state.mode)),
    }
}

pub fn refusal(error: RoomError, mode: Mode) -> CommandError {
    match error {
        RoomError::Unknown => ErrorCode::UnknownRoom.error(
            "No room has that code. Check it. To open a room of your own, type: race, or battle",
        ),
        RoomError::Full(slots) => {
            ErrorCode::NotAllowed.error(format!("That room is full: it has {slots} players."))
        }
        RoomError::TooManyComputers => {
            ErrorCode::NotAllowed.error(format!("A room holds at most {MAX_COMPUTERS} computers."))
        }
        RoomError::TooMany => ErrorCode::NotAllowed.error(format!(
            "All {MAX_ROOMS} rooms are taken. Try again in a minute."
        )),
        RoomError::NoKeys => ErrorCode::RealTime.error(format!(
            "A battle is played in real time.\n{}",
            mode.real_time_tip()
        )),
    }
}

/// Whether there is a room with this code that the client can play in.
pub fn is_open(code: RoomCode, state: &State) -> bool {
    (state.hall.rooms.kind_of(code))
        .is_some_and(|kind| state.mode.has_keys() || !kind.is_real_time())
}

/// Keeps a room's code for somebody who has yet to give a name.
fn invite(code: RoomCode, state: &mut State) -> Result<Effect> {
    if state.hall.rooms.kind_of(code).is_none() {
        return unknown_room(state);
    } else if !is_open(code, state) {
        return Err(refusal(RoomError::NoKeys, state.mode));
    }
    state.destination = Some(Address::of_room(code));
    let text = format!("Give your name, and you are in room {code}.");
    Ok(state.answer(Message::good(text)))
}

fn unknown_room(state: &State) -> Result<Effect> {
    let not_before = Some(state.now + GUESS_DELAY);
    Err(CommandError {
        not_before,
        ..refusal(RoomError::Unknown, state.mode)
    })
}

/// Takes a player who has come back to the room that kept their place, if one did.
pub fn rejoin(state: &mut State) -> Option<Effect> {
    let handle = state
        .hall
        .rooms
        .rejoin(state.role.player()?, state.mode.has_keys())?;
    let screen = state.screen_of_room(handle);
    let place = if screen.race_room().is_some() {
        "lane"
    } else {
        "corner"
    };
    Some(state.show(
        screen,
        Message::good(format!("Resumed. Your {place} was kept for you.")),
    ))
}

/// A room keeps a place only for a player whose connection drops, not for one who quits.
pub fn quit(state: &State) -> Effect {
    state.room().inspect(|room| room.leave(state.now));
    Effect::Quit
}
