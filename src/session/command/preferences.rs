//! `mode` and `layout`, and remembering them for a name or a seat.

use super::{Effect, ErrorCode, Result, State, seat};
use crate::screen::{Keyboard, Message, quoted};
use crate::session::Mode;
use crate::session::role::Role;

/// With no word, tells the present mode.
pub fn set_mode(which: &str, state: &mut State) -> Result<Effect> {
    let about = |mode: Mode| {
        Message::plain(match mode {
            Mode::Keys => "Mode keys: colour and arrow keys. For plain text, type: mode lines",
            Mode::Lines => "Mode lines: plain text. For colour and arrow keys, type: mode keys",
            Mode::Json => "Mode json: an object on each line. For plain text, type: mode lines",
            Mode::Speech => {
                "Mode speech is on. To see the maps instead, type mode keys, or mode lines."
            }
        })
    };
    let mode = match which {
        "" => return Ok(state.answer(about(state.mode))),
        "keys" | "key" => Mode::Keys,
        "lines" | "line" => Mode::Lines,
        "json" => Mode::Json,
        "speech" | "speak" => Mode::Speech,
        other => {
            let other = quoted(other);
            let why = format!("{other} is not a mode. Try mode lines, mode keys, or mode speech.");
            return ErrorCode::BadRequest.refuse(why);
        }
    };
    if mode.is_bot() && !state.mode.is_bot() {
        seat::check_bots_allowed(state)?;
    }
    match &mut state.role {
        // Scripts begin with `mode lines`, only to stop the probing of their terminal.
        Role::Anonymous => state.has_switched_mode |= mode != Mode::Lines || state.mode != mode,
        _ if state.client.is_page() || mode.is_bot() => {}
        role => role.change_profile(state.now, |it| it.speech = mode.is_spoken()),
    }
    (state.message, state.error) = (about(mode), None);
    Ok(Effect::Switch(mode))
}

/// With no word, or one that is no layout's name, lists the layouts.
pub fn set_layout(which: &str, state: &mut State) -> Result<Effect> {
    let Some(keyboard) = Keyboard::named(which) else {
        let names = Vec::from_iter(Keyboard::all().map(Keyboard::name)).join(" ");
        let text = format!("Type layout and one of: {names}");
        return match which {
            "" => Ok(state.answer(Message::plain(text))),
            _ => ErrorCode::BadRequest.refuse(text),
        };
    };
    choose_layout(keyboard, state);
    let text = format!(
        "Layout {}: Bomberman's moves are {{w a s d}}, and Bounce's {{a d}}.",
        keyboard.name()
    );
    Ok(state.answer(Message::good(keyboard.name_keys(&text))))
}

pub fn choose_layout(keyboard: Keyboard, state: &mut State) {
    state.keys.choose(keyboard);
    (state.role).change_profile(state.now, |it| it.keyboard = keyboard);
}

/// Takes up the profile of somebody who has just come in. A mode that they switched to at the name
/// prompt overrules it. Speech is never turned off unasked, as its user could not see why.
pub fn adopt(state: &mut State) {
    let (profile, has_switched) = (
        state.role.profile(),
        std::mem::take(&mut state.has_switched_mode),
    );
    state.keys.choose(profile.keyboard);
    let is_spoken = state.mode.is_spoken();
    if state.client.is_page() || state.mode.is_bot() {
        return;
    }
    if has_switched || is_spoken {
        (state.role).change_profile(state.now, |it| it.speech = is_spoken);
    } else if profile.speech {
        state.next_mode = Some(Mode::Speech);
    }
}
