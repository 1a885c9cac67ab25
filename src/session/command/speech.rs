//! The questions about the picture that `mode speech` takes, and `repeat`.

use super::words::tidy;
use super::{Effect, ErrorCode, Result, State};
use crate::games::{Topic, World};
use crate::screen::Message;
use crate::session::Client;
use crate::session::screen::Screen;
use crate::session::state::Reply;

/// Gives the last answer again, if the line asks for that. Only a notice can have come since, so
/// the view makes the same words.
pub fn repeat(typed: &str, state: &mut State) -> Option<Effect> {
    if !state.mode.is_spoken() || state.is_at_welcome() || tidy(typed) != "repeat" {
        return None;
    }
    let last = state.last_answer.as_deref().cloned();
    let (reply, message) = last.unwrap_or((Reply::Screen, Message::default()));
    state.message = message;
    Some(Effect::Show(match reply {
        Reply::Screen | Reply::Frame => Reply::Screen,
        _ => Reply::Message,
    }))
}

/// Reads a question, if the line is one and the player may have a screen reader.
pub fn parse(line: &str, state: &State) -> Option<Result<Topic>> {
    if !(state.mode.is_spoken() || state.client == Client::WebGame) || state.is_at_welcome() {
        return None;
    }
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let number = rest.parse::<usize>().ok();
    let topic = match (word, rest, number) {
        ("status", "", _) => Topic::Status,
        ("", ..) if state.with_world(|_| ()).is_some() => Topic::Place,
        ("where", "" | "am i", _) => Topic::Place,
        ("look", "" | "around", _) => Topic::Around(None),
        ("look", ..) => {
            let read = |world: &dyn World| world.field().map(|field| field.read_cell(rest));
            match state.with_picture(read).flatten() {
                Some(Ok(cell)) => Topic::Around(Some(cell)),
                Some(Err(why)) => return Some(ErrorCode::BadMove.refuse(why)),
                None => Topic::Around(None),
            }
        }
        ("clues", "", _) => Topic::Clues { page: 1 },
        ("clues", _, Some(page)) => Topic::Clues { page },
        ("safe", "", _) => Topic::Safe,
        // A review's screen already gives the reason, so `why` repeats that screen.
        ("why", "", _) if matches!(state.screen, Screen::Reviewing(_)) => Topic::Status,
        ("why", "", _) => Topic::Reason,
        // `row 3 column 5` is a move.
        ("row", "", _) | ("row", _, Some(_)) => Topic::Row(number),
        ("column" | "col", "", _) | ("column" | "col", _, Some(_)) => Topic::Column(number),
        _ => return None,
    };
    // At the menu, `clues` is a variant.
    let is_at_menu = matches!(state.screen, Screen::ChooseDifficulty(_));
    (!is_at_menu || word != "clues").then_some(Ok(topic))
}

/// `status` gets the whole screen again, and so does any question on a screen with no picture.
pub fn answer(topic: Topic, state: &mut State) -> Result<Effect> {
    if topic == Topic::Status {
        return super::Command::ShowScreen.apply(state);
    }
    match state.with_picture(|world| world.speak(topic)) {
        Some(Some(text)) => Ok(state.answer(Message::plain(text))),
        Some(None) => {
            ErrorCode::BadMove.refuse("This game has no answer to that. Try look, status, or help.")
        }
        None => super::Command::ShowScreen.apply(state),
    }
}
