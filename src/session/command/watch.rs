//! `watch`.

use super::{Effect, ErrorCode, Result, State};
use crate::hall::{Name, WatchError, WatchTarget};
use crate::screen::Message;
use crate::session::screen::{Screen, Watching};

pub fn start(whom: &str, state: &mut State) -> Result<Effect> {
    if state.role.student().is_some() {
        return ErrorCode::NotAllowed.refuse("In a tournament, only the host may watch.");
    }
    let player = state.role.require_player()?;
    let target = match whom.split_once('#') {
        Some(("" | "guest" | "guest ", number)) => {
            number.trim().parse().ok().map(WatchTarget::Guest)
        }
        _ => Name::parse(whom).ok().map(WatchTarget::Named),
    };
    let why = match target.map_or(Err(WatchError::Absent), |target| player.watch(&target)) {
        Ok(watch) => {
            let watching = Watching::new(watch, state.mode, state.now);
            return Ok(state.show(Screen::Watching(watching), Message::default()));
        }
        Err(_) if whom.is_empty() => "Name a player, like: watch ada.",
        Err(WatchError::Absent) => "Nobody of that name is here.",
        Err(WatchError::NotPlaying) => "That player is not in a run.",
        Err(WatchError::Oneself) => "That is you.",
    };
    ErrorCode::NotPlaying.refuse(format!("{why} For the live games, type: who"))
}
