//! Gives a key to the camera, to a real-time run, to the screen or to the line that is being typed.

use super::battle::RoomControl;
use super::race::RaceControl;
use super::{Command, Effect, Result, State, field, line, steering};
use crate::hall::Motion;
use crate::screen::{Key, Mouse, Point};
use crate::session::held_key::HeldKey;
use crate::session::real_time::follow_pointer;
use crate::session::screen::{ReplayControl, Screen};

pub fn on_key(key: Key, state: &mut State) -> Result<Effect> {
    let place = match key {
        Key::Char(typed) if state.is_steering() => Key::Char(state.keys.place(typed)),
        // A game's key also goes by its place just after steering, and when it ends a pause.
        // A Latin letter does so only after a move, as it may otherwise begin a command.
        Key::Char(typed) if !typed.is_ascii_alphabetic() || state.controls.last_move.is_some() => {
            Key::Char(state.keyboard().place_of(typed).unwrap_or(typed))
        }
        _ => key,
    };
    press(key, place, state)
}

pub fn on_placed_key(place: char, typed: Option<char>, state: &mut State) -> Result<Effect> {
    typed.inspect(|&typed| state.keys.observe(place, typed));
    press(Key::Char(typed.unwrap_or(place)), Key::Char(place), state)
}

/// `place` is the key as a game sees it, and `key` what it types.
fn press(key: Key, place: Key, state: &mut State) -> Result<Effect> {
    if (state.held_key.as_mut()).is_some_and(|held| held.holds_back(key, state.now)) {
        return Ok(Effect::Nothing);
    } else if let Some(held) = state.held_key.take().filter(|held| held.due().is_some()) {
        let effect = press_late(held, state).unwrap_or_else(|error| state.refuse(error));
        let next = move |state: &mut State| match press(key, place, state)? {
            Effect::Nothing => Ok(Effect::Redraw),
            effect => Ok(effect),
        };
        return effect.then(state, Box::new(next));
    }
    if let Some(result) = field::on_key(key, state) {
        return result;
    }
    if let Some(effect) = on_camera_key(if state.is_steering() { place } else { key }, state) {
        return Ok(effect);
    }
    if let Some(result) = steering::on_key(key, place, state) {
        return result;
    }
    let is_control = match &state.screen {
        Screen::Race(room) => key.is_arrow() || RaceControl::of_key(key, room).is_some(),
        Screen::Replaying(_) | Screen::Reviewing(_) => ReplayControl::of_key(key).is_some(),
        Screen::Room(_) => RoomControl::of_key(key).is_some(),
        _ => key.is_arrow(),
    };
    let command = match (key, state.editor.is_empty()) {
        (Key::Ctrl('c'), _) | (Key::Ctrl('d'), true) => Some(Command::Quit),
        (Key::Enter, _) => return on_enter(state),
        (_, true) if is_control => parse_control(key, state),
        _ => {
            state.editor.press(key);
            None
        }
    };
    command.map_or(Ok(Effect::Redraw), |command| command.apply(state))
}

/// Makes the move of a key that has waited long enough to be no repeat.
pub fn on_key_timer(state: &mut State) -> Option<Result<Effect>> {
    let is_due = |held: &mut HeldKey| held.due().is_some_and(|due| due <= state.now);
    Some(press_late(state.held_key.take_if(is_due)?, state))
}

/// If this move is stopped too, the next gap counts from the press, and not from now.
fn press_late(held: HeldKey, state: &mut State) -> Result<Effect> {
    let result = on_key(held.key, state);
    if state.held_key.is_some() {
        state.held_key = Some(HeldKey::new(held.key, held.last_seen));
    }
    result
}

fn on_enter(state: &mut State) -> Result<Effect> {
    let Some(typed) = state.editor.take() else {
        return line::on_long_line(state);
    };
    let is_blank = typed.trim().is_empty();
    match &state.screen {
        _ if is_blank && state.page.is_some() => Command::ClosePage.apply(state),
        Screen::ChooseDifficulty(menu) if is_blank => {
            Command::Choose(menu.highlighted(state.mode)).apply(state)
        }
        _ => line::on_line(&typed, state),
    }
}

/// Reads a key that works the page or the screen while nothing is typed.
fn parse_control(key: Key, state: &mut State) -> Option<Command> {
    // Nobody should walk into a boom while the map is hidden.
    if let Some(page) = &state.page {
        return match page.turned(matches!(key, Key::Right | Key::Down)) {
            Some((list, request)) => Some(Command::List(list, request)),
            None => (!page.is_secret()).then_some(Command::ClosePage),
        };
    } else if !state.window_fits() {
        return None;
    }
    match &mut state.screen {
        Screen::ChooseDifficulty(menu) if matches!(key, Key::Up | Key::Down) => {
            menu.move_highlight(key == Key::Down, state.mode);
            None
        }
        Screen::Playing(playing) if !playing.run.kind.is_real_time() => {
            let action = (playing.run).visible(|state| state.run.world().read_key(key))?;
            action.map(|action| Command::Step(key, action))
        }
        Screen::Race(room) if room.run().is_none() => {
            RaceControl::of_key(key, room).map(Command::RaceControl)
        }
        Screen::Learning(_) | Screen::Race(_) => {
            let action = state.with_world(|world| world.read_key(key))?;
            action.map(|action| Command::Step(key, action))
        }
        Screen::Room(_) => RoomControl::of_key(key).map(Command::Room),
        Screen::Replaying(_) | Screen::Reviewing(_) => {
            ReplayControl::of_key(key).map(Command::ControlReplay)
        }
        _ => None,
    }
}

/// Takes the mouse, and the keys that change the view of a picture which fills the window.
fn on_camera_key(key: Key, state: &mut State) -> Option<Effect> {
    let is_wheel = matches!(key, Key::WheelUp | Key::WheelDown);
    let is_free = match (key, &state.screen) {
        (Key::Mouse(Mouse::RightPress, _), _) => return Some(Effect::Nothing),
        (Key::Mouse(mouse, at), _) => return Some(on_mouse(mouse, at, state)),
        _ if is_wheel => true,
        (_, Screen::Replaying(_)) if ReplayControl::of_key(key).is_some() => false,
        _ => state.editor.is_empty() && !state.controls.asks_to_give_up,
    };
    if !(is_free && state.shows_scenery() && state.viewport.press(key)) {
        return is_wheel.then_some(Effect::Nothing);
    }
    Some(match state.controls.motion {
        // The next tick shows the change.
        Motion::Running => Effect::Nothing,
        _ => Effect::Redraw,
    })
}

/// A drag waits for the next tick, as a mouse reports far more often.
fn on_mouse(mouse: Mouse, at: Point, state: &mut State) -> Effect {
    if mouse == Mouse::Press || state.controls.pointer.is_some() {
        state.controls.pointer = Some(at).filter(|_| state.is_steering());
    }
    if mouse != Mouse::Drag {
        follow_pointer(state);
    }
    if mouse == Mouse::Release {
        state.controls.pointer = None;
    }
    Effect::Nothing
}
