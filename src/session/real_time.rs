//! Keeps a session in step with a run that moves by itself.

use super::news;
use super::screen::Controls;
use super::state::{Effect, State};
use crate::games::{Action, Flow, Run};
use crate::hall::tournament::InputMethod;
use crate::hall::{Motion, RunState};
use crate::screen::Message;

/// Brings the controls up to date after an input, and pauses a run that is out of view.
pub fn sync_real_time(state: &mut State, has_new_message: bool) {
    let Some(run) = state.screen.real_time_run() else {
        state.controls = Controls {
            last_move: state.controls.last_move.take(),
            ..Controls::default()
        };
        return;
    };
    if !state.shows_run() {
        state.set_running(false);
    }
    let seen = run.visible(|run| (run.motion(state.now), run.is_at_title(), run.status()));
    // A run that is over, or waits for a commit, needs another look at once.
    let ((motion, next_tick), is_at_title, unsaved, is_going) = match seen {
        Some((motion, is_at_title, status)) if status.outcome.is_none() => {
            (motion, is_at_title, status.unsaved, true)
        }
        _ => ((Motion::Still, Some(state.now)), false, false, false),
    };
    let controls = &mut state.controls;
    let starts_moving = match (std::mem::replace(&mut controls.motion, motion), motion) {
        (_, Motion::Still) => false,
        (Motion::Still, _) | (Motion::Running, Motion::Starting(_)) => true,
        _ => false,
    };
    controls.is_at_title = is_at_title;
    if has_new_message {
        controls.message_since = Some(state.now);
    }
    if starts_moving {
        (controls.paused_by_key, controls.pointer) = (false, None);
        state.page.take_if(|page| !page.is_secret());
        state.editor.take();
        state.question = None;
    }
    if state.controls.asks_to_give_up && (!is_going || !state.is_steering()) {
        (state.controls.asks_to_give_up, state.message) = (false, Message::default());
    }
    // A room runs its own ticks, and wakes its players.
    let is_solo = state.playing().is_some();
    state.controls.next_tick = next_tick.filter(|_| is_solo);
    if is_solo && unsaved && state.message.text.is_empty() {
        state.warn_unsaved();
    }
}

/// Runs the ticks that are due.
pub fn tick(state: &mut State) -> Effect {
    if let Some(playing) = state.playing() {
        playing.run.tick(state.now);
    }
    follow_pointer(state);
    show_run(state)
}

/// Shows the run after a tick or a move, which may have ended it.
pub fn show_run(state: &mut State) -> Effect {
    let Some(playing) = state.playing() else {
        return Effect::Redraw;
    };
    let Some(status) = playing.run.visible(RunState::status) else {
        return state.when_visible(|state| Ok(show_run(state)));
    };
    // A student gets the result as news if the host ended the run, or if no screen animates it.
    if state.role.student().is_some() && (status.was_cut_short || !state.mode.redraws()) {
        return news::from_tournament(state);
    } else if status.outcome.is_some() {
        return state.answer(Message::default());
    }
    state.role.publish();
    Effect::Redraw
}

/// Makes a move in a solo run, and tells whether there may be more to see before the next tick.
pub fn steer(action: Action, state: &State) -> bool {
    let Some(playing) = state.playing() else {
        return false;
    };
    let act = |run: &mut Run| run.act(action);
    let played = (state.role).play(&playing.run, InputMethod::Key, state.now, act);
    let real_time = playing.run.kind.game.about().real_time.as_ref();
    let shows_at_once = real_time.is_some_and(|real_time| real_time.shows_at_once);
    played.map_or(true, |(turn, _)| {
        turn.flow != Flow::Refused && shows_at_once
    })
}

/// Steers towards the mouse, also when it is held still, as the picture pans under it.
pub fn follow_pointer(state: &State) {
    if let (Some(playing), Some(at)) = (state.playing(), state.controls.pointer)
        && state.controls.motion == Motion::Running
        && let Some(Some(action)) =
            (playing.run).visible(|run| state.viewport.point(run.run.world(), at))
    {
        steer(action, state);
    }
}

/// Pauses a practice run whose connection has stopped taking what is sent.
pub fn on_stall(state: &mut State) -> Effect {
    if let Some(player) = state.role.player() {
        player.fall_silent();
    }
    if state.controls.next_tick.is_some() && state.role.may_pause() {
        state.set_running(false);
        state.message = Message::warning("Your connection stalled, so the run is paused.");
    }
    Effect::Redraw
}
