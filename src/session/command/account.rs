//! `name` and `logout`: going on as somebody else, on the same connection.

use super::join::{self, JoinRequest};
use super::login::{self, LoginRequest};
use super::words::tidy;
use super::{Effect, ErrorCode, Result, State, seat};
use crate::hall::Name;
use crate::screen::Message;
use crate::session::screen::{Screen, Welcome};

/// A guest's runs go along only to a new name. If any name could take them, a player could try
/// maps as a guest, and have only the good ones count.
pub fn rename(typed: &str, state: &mut State) -> Result<Effect> {
    if join::has_code(typed, &state.hall) {
        return JoinRequest::typed(typed).apply(state);
    }
    let player = state.role.require_player()?;
    let has_runs =
        player.suspended_count() > 0 || (state.playing()).is_some_and(|it| !it.run.is_unmoved());
    if tidy(typed).is_empty() {
        return ErrorCode::BadName.refuse("Give the name too, like: name Ada");
    } else if state.room().is_some() {
        return ErrorCode::WrongState.refuse("Leave the room before you change your name.");
    } else if Name::parse(typed).is_ok_and(|name| player.name() == Some(&name)) {
        return Ok(state.answer(Message::plain("That is your name already.")));
    } else if player.name().is_none() && has_runs && login::is_known(typed, &state.hall) {
        return ErrorCode::NameInUse.refuse(
            "Somebody has used that name, and a guest's run can only go to a new one.\n\
             If the name is yours, sign out first. That leaves your run behind.",
        );
    }
    LoginRequest::typed(typed, None).log_in(state)
}

pub fn sign_out(state: &mut State) -> Result<Effect> {
    if state.role.player().is_none() {
        return seat::leave(state);
    }
    state.room().inspect(|room| room.leave(state.now));
    let text = match state.log_out() {
        true => "You have signed out. Give the same name to go on with your run.",
        false => "You have signed out.",
    };
    Ok(state.show(Screen::Welcome(Welcome::Name), Message::plain(text)))
}
