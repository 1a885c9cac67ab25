//! `battle`, and what a player can do in a room between its battles.

use super::{Command, Effect, State};
use crate::games::{Difficulty, GameId};
use crate::hall::battle::{MAX_ROOMS, RoomCode, RoomError};
use crate::screen::{Key, Message, quoted};
use crate::session::address::Address;
use crate::session::error::{ErrorCode, GUESS_DELAY, Result};
use crate::session::screen::{Room, Screen};

#[derive(Clone, Copy)]
pub enum RoomControl {
    Start,
    AddComputer,
    RemoveComputer,
    Harder,
    Easier,
}

/// `words` are a room's code, or the difficulty of a new room, or empty.
pub fn enter(words: &str, game: Option<GameId>, state: &mut State) -> Result<Effect> {
    let (code, has_keys) = (RoomCode::parse(words), state.mode.has_keys());
    if let Some(code) = code.filter(|_| has_keys && state.is_at_welcome()) {
        return invite(code, state);
    } else if (state.room_behind.as_ref()).is_some_and(|room| Some(room.view.code) == code) {
        return Command::Menu.apply(state);
    }
    let (player, rooms) = (state.role.require_player()?, &state.hall.rooms);
    let room = match (code, Difficulty::named(words), &state.screen) {
        (Some(code), _, Screen::Room(room)) if code == room.view.code => {
            return Ok(state.answer(Message::plain("You are in that room.")));
        }
        (Some(code), ..) => rooms.join(player, code, has_keys),
        (None, None, _) if !words.is_empty() => {
            return ErrorCode::BadRequest.refuse(format!(
                "{} is no room's code, which has {} letters and no vowel. Type it like: battle BCDF",
                quoted(words),
                RoomCode::LEN
            ));
        }
        _ if !has_keys => Err(RoomError::NoKeys),
        (None, difficulty, _) => {
            let mut games = game.into_iter().chain(GameId::all());
            let difficulty = difficulty.unwrap_or(Difficulty::Beginner);
            let kind = games.find_map(|game| game.battle(difficulty));
            kind.map_or(Err(RoomError::Unknown), |kind| rooms.open(player, kind))
        }
    };
    match room {
        Ok(handle) => Ok(state.show(Screen::Room(Room::new(handle)), Message::default())),
        Err(RoomError::Unknown) => unknown_room(state),
        Err(RoomError::Full) => ErrorCode::NotAllowed
            .refuse("That room is full: it has four players. To open another, type: battle"),
        Err(RoomError::TooMany) => ErrorCode::NotAllowed.refuse(format!(
            "All {MAX_ROOMS} rooms are taken. Try again in a minute."
        )),
        Err(RoomError::NoKeys) => ErrorCode::RealTime.refuse(format!(
            "A battle is played in real time.\n{}",
            state.mode.real_time_tip()
        )),
    }
}

/// Keeps a room's code for somebody who has yet to give a name.
fn invite(code: RoomCode, state: &mut State) -> Result<Effect> {
    if !state.hall.rooms.is_open(code) {
        return unknown_room(state);
    }
    state.destination = Some(Address::of_room(code));
    let text = format!("Give your name, and you are in room {code}.");
    Ok(state.answer(Message::good(text)))
}

fn unknown_room(state: &State) -> Result<Effect> {
    let why = "No room has that code. Check it. To open a room of your own, type: battle";
    ErrorCode::BadRequest.refuse_at(state.now + GUESS_DELAY, why)
}

/// Takes a player who has come back to the room that kept their place, if one did.
pub fn rejoin(state: &mut State) -> Option<Effect> {
    let player = state.role.player().filter(|_| state.mode.has_keys())?;
    let room = Screen::Room(Room::new(state.hall.rooms.rejoin(player)?));
    let message = Message::good("Resumed. Your corner was kept for you.");
    Some(state.show(room, message))
}

/// A room keeps a place only for a player whose connection drops, not for one who quits.
pub fn quit(state: &State) -> Effect {
    state.room().inspect(|room| room.handle.leave(state.now));
    Effect::Quit
}

impl RoomControl {
    pub fn of_key(key: Key) -> Option<Self> {
        Some(match key {
            Key::Char('+' | '=') | Key::Right => Self::AddComputer,
            Key::Char('-') | Key::Left => Self::RemoveComputer,
            Key::Up => Self::Harder,
            Key::Down => Self::Easier,
            _ => return None,
        })
    }

    pub fn apply(self, state: &mut State) -> Result<Effect> {
        let Screen::Room(room) = &state.screen else {
            return Ok(Effect::Nothing);
        };
        let (handle, view) = (&room.handle, &room.view);
        let (level, hardest) = (view.kind.difficulty as usize, Difficulty::ALL.len() - 1);
        match self {
            Self::Start if view.may_start => {
                handle.start(state.now);
                return Ok(state.answer(Message::default()));
            }
            Self::Start => {
                let why = "The others are still at it. You are in the next one.";
                return ErrorCode::WrongState.refuse(why);
            }
            _ if view.under_way => {}
            Self::AddComputer => handle.add_computer(),
            Self::RemoveComputer => handle.remove_computer(),
            Self::Harder => handle.set_difficulty(Difficulty::ALL[hardest.min(level + 1)]),
            Self::Easier => handle.set_difficulty(Difficulty::ALL[level.saturating_sub(1)]),
        }
        Ok(Effect::Redraw)
    }
}
