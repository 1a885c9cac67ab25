//! `battle`, and what a player can do in a room between its battles.

use super::room::{join, show};
use super::{Effect, ErrorCode, Result, State};
use crate::games::{Difficulty, GameId, Strength};
use crate::hall::rooms::{RoomCode, RoomError};
use crate::screen::{Key, Message, quoted};
use crate::session::screen::Screen;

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
    if let Some(code) = RoomCode::parse(words) {
        return join(code, state);
    }
    let (player, rooms) = (state.role.require_player()?, &state.hall.rooms);
    let room = match Difficulty::named(words) {
        None if !words.is_empty() => {
            return ErrorCode::BadRequest.refuse(format!(
                "{} is no room's code, which has {} letters and no vowel. Type it like: battle BCDF",
                quoted(words),
                RoomCode::LEN
            ));
        }
        _ if !state.mode.has_keys() => Err(RoomError::NoKeys),
        difficulty => {
            let mut games = game.into_iter().chain(GameId::all());
            let difficulty = difficulty.unwrap_or(Difficulty::Beginner);
            let kind = games.find_map(|game| game.battle(difficulty));
            kind.map_or(Err(RoomError::Unknown), |kind| rooms.open(player, kind))
        }
    };
    show(room, state)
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
            Self::AddComputer => _ = handle.add_computer(Strength::default()),
            Self::RemoveComputer => _ = handle.remove_computer(),
            Self::Harder => handle.set_difficulty(Difficulty::ALL[hardest.min(level + 1)]),
            Self::Easier => handle.set_difficulty(Difficulty::ALL[level.saturating_sub(1)]),
        }
        Ok(Effect::Redraw)
    }
}
