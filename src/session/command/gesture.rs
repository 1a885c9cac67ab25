//! What a player does in the web game, other than typing a line.

use super::{Command, Effect, Result, State, keys, moves};
use crate::games::{Action, Aim, World, vec2};
use crate::hall::tournament::InputMethod;
use crate::screen::{Key, Point};
use crate::session::address::Address;

pub enum Gesture {
    /// A button or a form, by its id, with the text of a form's field.
    Answer(String, String),
    /// A key of the game on the screen. A letter is a place, named as on QWERTY.
    Key(Key),
    /// Points at a cell of the map.
    Aim(Aim, Point),
    /// Holds the mouse on a place of the world.
    Point(f64, f64),
    Open(Address),
}

impl Gesture {
    /// A gesture that the screen has no use for, as when a run has just ended, does nothing.
    pub(in crate::session) fn apply(self, state: &mut State) -> Result<Effect> {
        let player = |state: &State| state.with_field(|field| field.player());
        state.has_arrived = false;
        match self {
            Self::Open(address) => Command::Open(address).apply(state),
            _ if state.is_asking() || state.page.is_some() => Ok(Effect::Nothing),
            Self::Key(key) if state.is_steering() => steer(|world| world.read_key(key), state),
            Self::Point(x, y) if state.is_steering() => {
                steer(|world| world.read_pointer(vec2(x, y)), state)
            }
            Self::Key(key) if player(state).is_some() => on_map_key(key, state),
            Self::Key(Key::Char(key))
                if state
                    .playing()
                    .is_some_and(|it| !it.run.kind.is_real_time()) =>
            {
                // Any other key waits, which is a move that only a typed line has.
                let step = |world: &dyn World| match world.read_key(Key::Char(key)) {
                    Some(action) => Ok(vec![action]),
                    None => world.read_line("."),
                };
                moves::play(step, InputMethod::Key, state)
            }
            Self::Aim(aim, cell) if player(state).is_some_and(|at| at != cell) => {
                (state.cursor, state.held_key) = (None, None);
                Command::Aim(aim, cell).apply(state)
            }
            _ => Ok(Effect::Nothing),
        }
    }
}

fn steer(read: impl FnOnce(&dyn World) -> Option<Action>, state: &mut State) -> Result<Effect> {
    let action = state.with_picture(read).flatten();
    action.map_or(Ok(Effect::Nothing), |it| Command::Steer(it).apply(state))
}

/// The arrows and the cursor work as in a terminal.
fn on_map_key(key: Key, state: &mut State) -> Result<Effect> {
    match key {
        Key::Enter if state.cursor.is_some() => keys::on_key(key, state),
        Key::Backspace | Key::Char(' ') => keys::on_key(key, state),
        _ if key.is_arrow() => keys::on_key(key, state),
        _ => Ok(Effect::Nothing),
    }
}
