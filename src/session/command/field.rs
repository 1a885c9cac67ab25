//! Pointing at a map's cells: with the mouse, with a cursor, and with `look`.

use super::{Command, Effect, ErrorCode, Result, State, moves};
use crate::games::{Aim, World};
use crate::hall::tournament::InputMethod;
use crate::screen::{Key, Message, Mouse, Point};

/// Takes a click on the map, and the cursor's keys. `None` leaves the key to others.
pub fn on_key(key: Key, state: &mut State) -> Option<Result<Effect>> {
    if !state.shows_run() {
        return None;
    }
    let cursor = state.cursor.filter(|_| state.editor.is_empty());
    let (aim, cell) = match (key, cursor) {
        (Key::Mouse(Mouse::Press, at), _) => (Aim::Go, state.with_field(|it| it.cell_at(at))??),
        (Key::Mouse(Mouse::RightPress, at), _) => {
            (Aim::Flag, state.with_field(|it| it.cell_at(at))??)
        }
        (Key::Mouse(..), _) => return None,
        (Key::Char(' '), None) if state.editor.is_empty() => {
            return Some(Ok(point_at(state.with_field(|it| it.player())?, state)));
        }
        (Key::Char(' '), Some(cell)) => (Aim::Flag, cell),
        (Key::Enter, Some(cell)) => (Aim::Go, cell),
        (_, Some(cell)) if key.is_arrow() => {
            return Some(Ok(point_at(
                state.with_field(|it| it.beside(cell, key))?,
                state,
            )));
        }
        _ => {
            state.cursor = None;
            return None;
        }
    };
    state.cursor = cursor.filter(|_| aim == Aim::Flag);
    // The second click of a double click must not replace the answer to the first.
    if cell == state.with_field(|it| it.player())? {
        return Some(Ok(Effect::Redraw));
    }
    Some(Command::Aim(aim, cell).apply(state))
}

fn point_at(cell: Point, state: &mut State) -> Effect {
    state.cursor = Some(cell);
    state.message = Message::plain(state.with_field(|it| it.describe(cell)).unwrap_or_default());
    Effect::Redraw
}

pub fn aim(aim: Aim, cell: Point, state: &mut State) -> Result<Effect> {
    let read = |world: &dyn World| {
        world
            .field()
            .map_or(Ok(Vec::new()), |it| it.read_aim(aim, cell))
    };
    moves::play(read, InputMethod::Key, state)
}

/// Says what is known of the cell that `words` name, or else of the one that the player is on.
pub fn look(words: &str, state: &mut State) -> Result<Effect> {
    let described = state.with_field(|field| match words {
        "" => Ok(field.describe(field.player())),
        _ => field.read_cell(words).map(|cell| field.describe(cell)),
    });
    match described {
        Some(Ok(text)) => Ok(state.answer(Message::plain(text))),
        Some(Err(why)) => ErrorCode::BadMove.refuse(why),
        None => ErrorCode::WrongState.refuse("There is no map to look at just now."),
    }
}
