//! The keys of a real-time run: moves, the pause and giving up.

use std::sync::Arc;
use std::time::Duration;

use super::join::{self, JoinRequest};
use super::{Command, Effect, Result, State, preferences};
use crate::games::Action;
use crate::hall::{Motion, SharedRun};
use crate::screen::{Key, Keyboard, Message};
use crate::session::real_time;
use crate::session::screen::Screen;

/// A player may still be pressing keys when a run ends. Game keys that follow each other within
/// this time are not typed into the prompt.
const LATE_KEY_GAP: Duration = Duration::from_millis(600);
/// The letters of a command follow each other within this time.
const COMMAND_GAP: Duration = Duration::from_millis(800);
/// A slow typist needs this much longer.
const SLOW_COMMAND_GAP: Duration = Duration::from_secs(2);
/// A message outlasts the keys that follow it for this long.
const MESSAGE_TIME: Duration = Duration::from_secs(3);

/// On AZERTY the key for going left types `q`, which asks whether to give up. This answer to that
/// question chooses AZERTY. It is AZERTY's key for going up, and steers no game on QWERTY.
const AZERTY_KEY: char = 'z';

/// `place` is what the pressed key would type on QWERTY. `None` leaves the key to the prompt.
pub fn on_key(typed: Key, place: Key, state: &mut State) -> Option<Result<Effect>> {
    let letter = match place {
        Key::Ctrl('c' | 'd' | 'l') => return None,
        Key::Char(letter) => Some(letter.to_ascii_lowercase()),
        _ => None,
    };
    if let Some(effect) = on_key_around_pause(typed, place, state) {
        return Some(Ok(effect));
    } else if !state.is_steering() {
        let (last, run) = state.controls.last_move.take()?;
        // Only a key that is known to be no move is typed.
        if last + LATE_KEY_GAP <= state.now || read_key(place, &run) == Some(None) {
            return None;
        }
        state.controls.last_move = Some((state.now, run));
        return Some(Ok(Effect::Nothing));
    }
    let run = Arc::clone(state.screen.real_time_run()?);
    let code = join::code_typed_in_run(typed, state);
    let command = match (code, read_key(place, &run), letter) {
        (Some(code), ..) => Command::Join(JoinRequest::typed(&code)),
        // A held key must neither answer its own question nor take it back.
        (.., Some('q')) if state.controls.asks_to_give_up => return Some(Ok(Effect::Nothing)),
        _ if state.controls.asks_to_give_up => {
            if letter == Some(AZERTY_KEY) && may_be_azerty(state) {
                preferences::choose_layout(Keyboard::AZERTY, state);
            }
            let is_enter_for_yes = typed == Key::Enter && !state.keyboard().is_latin();
            Command::Confirm(is_enter_for_yes || matches!(typed, Key::Char('y' | 'Y')))
        }
        (_, Some(Some(action)), _) => {
            (state.controls.last_move, state.controls.pointer) = (Some((state.now, run)), None);
            Command::Steer(action)
        }
        (.., Some('p')) => Command::Pause,
        (.., Some('q')) => Command::AskToGiveUp,
        (_, Some(None), Some(_)) => {
            let mut text = "That key does nothing here.".to_owned();
            if state.role.may_pause() && !state.client.is_page() && state.playing().is_some() {
                text += &state
                    .keyboard()
                    .name_keys(" For another keyboard, press {p} and type: layout");
            }
            if let Some(label) = state.role.seat().map(|seat| seat.label()) {
                text +=
                    &format!("\nThis is the run of {label}. Not you? Type your code and Enter.");
            }
            return Some(Ok(warn(text, state)));
        }
        _ => return Some(Ok(Effect::Nothing)),
    };
    Some(command.apply(state))
}

/// `p` ends a pause, but also begins `protect`, `play` and `practice`. So it is typed, and ends the
/// pause once a move follows or [`COMMAND_GAP`] has passed. A slower `r` or `l` pauses again.
fn on_key_around_pause(typed: Key, place: Key, state: &mut State) -> Option<Effect> {
    let is_p = |key: Key| matches!(key, Key::Char('p' | 'P'));
    let follows_p =
        (state.controls.resumes_at.take()).is_some_and(|due| state.now < due + SLOW_COMMAND_GAP);
    let is_paused = state.controls.paused_by_key && state.shows_run();
    if follows_p && !is_paused && matches!(typed, Key::Char('r' | 'l')) && state.is_steering() {
        let effect = pause(state);
        [Key::Char('p'), typed]
            .into_iter()
            .for_each(|key| state.editor.press(key));
        return Some(effect);
    } else if !is_paused {
        return None;
    }
    let is_move = read_key(place, state.screen.real_time_run()?)
        .flatten()
        .is_some();
    let is_typing = matches!(typed, Key::Char('a'..='z' | 'A'..='Z') | Key::Backspace | Key::Enter);
    match (follows_p, is_p(place) && state.editor.is_empty()) {
        (true, _) if is_p(place) => _ = state.editor.take(),
        (true, _) if is_move || !is_typing => {
            resume(state);
            return None;
        }
        (false, true) if is_p(typed) => {
            state.editor.press(typed);
            state.controls.resumes_at = Some(state.now + COMMAND_GAP);
        }
        (false, true) => resume(state),
        _ => return None,
    }
    Some(Effect::Redraw)
}

pub fn on_pause_timer(state: &mut State) -> Option<Effect> {
    let is_due = (state.controls.resumes_at).is_some_and(|due| due <= state.now);
    (is_due && state.controls.paused_by_key).then(|| {
        state.controls.paused_by_key = false;
        resume(state);
        Effect::Redraw
    })
}

fn resume(state: &mut State) {
    state.set_running(true);
    real_time::sync_real_time(state, false);
}

/// The outer `None` means that the run waits for a commit.
fn read_key(key: Key, run: &SharedRun) -> Option<Option<Action>> {
    run.visible(|state| state.run.world().read_key(key))
}

pub fn steer(action: Action, state: &mut State) -> Effect {
    let is_read =
        (state.controls.message_since).is_none_or(|since| since + MESSAGE_TIME <= state.now);
    let cleared = is_read && !std::mem::take(&mut state.message).text.is_empty();
    let moved = match &state.screen {
        _ if state.controls.motion != Motion::Running => false,
        // The room wakes its players if the move changed anything.
        Screen::Room(room) => {
            room.handle.act(action, state.now);
            false
        }
        _ => real_time::steer(action, state),
    };
    match moved || cleared || state.controls.next_tick.is_some_and(|due| due <= state.now) {
        true => real_time::show_run(state),
        false => Effect::Nothing,
    }
}

pub fn pause(state: &mut State) -> Effect {
    if matches!(state.screen, Screen::Room(_)) {
        return warn("A battle has no pause.", state);
    } else if !state.role.may_pause() {
        return warn("In a tournament, only the host can pause.", state);
    }
    state.set_running(false);
    (state.controls.paused_by_key, state.controls.last_move) = (true, None);
    state.controls.resumes_at = None;
    state.message = Message::default();
    Effect::Redraw
}

pub fn unpause(state: &mut State) -> Effect {
    state.set_running(true);
    state.answer(Message::default())
}

/// `q` is next to the keys that move, and on AZERTY in the place of one, so it always asks.
pub fn ask_to_give_up(state: &mut State) -> Result<Effect> {
    let what = match &state.screen {
        Screen::Room(_) => "Leave the room",
        _ => "Give up this run",
    };
    state.set_running(false);
    state.controls.asks_to_give_up = true;
    // In another script, the letter in the place of `y` may well stand for no.
    let yes = if state.keyboard().is_latin() {
        "y"
    } else {
        "Enter"
    };
    let mut question = format!("{what}? Press {yes} for yes, or any other key to go on.");
    if may_be_azerty(state) {
        question += &format!("\nIf your keyboard is AZERTY, press {AZERTY_KEY}: then q goes left.");
    }
    Ok(warn(question, state))
}

fn may_be_azerty(state: &State) -> bool {
    state.keyboard() == Keyboard::QWERTY && !state.client.is_page()
}

pub fn confirm(gives_up: bool, state: &mut State) -> Result<Effect> {
    (state.controls.asks_to_give_up, state.message) = (false, Message::default());
    if gives_up {
        state.controls.last_move = None;
        return Command::Resign.apply(state);
    }
    state.set_running(true);
    Ok(Effect::Redraw)
}

fn warn(text: impl Into<String>, state: &mut State) -> Effect {
    (state.message, state.controls.message_since) = (Message::warning(text), Some(state.now));
    Effect::Redraw
}
