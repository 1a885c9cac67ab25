//! A picture that fills the window: the keys that change the view of it, and the
//! mouse that steers in it.

use std::time::Instant;

use super::{Effect, Mode, Session, State, hand, replaying};
use crate::games::Kind;
use crate::hall::Motion;
use crate::screen::{Key, Mouse, Point};

impl Session {
    /// The kind of the run that the state draws.
    pub(super) fn kind_in_view(&self) -> Option<Kind> {
        match &self.state {
            State::Playing(_) | State::Ended(_) if self.is_paused() => None,
            State::Playing(playing) => Some(playing.table.kind),
            State::Ended(ended) => Some(ended.table.kind),
            State::Battling(battling) => battling.view.battle.as_ref().map(|table| table.kind),
            State::Watching(watching) => watching.kind(),
            State::Replaying(projector) => Some(projector.replay.playback.kind()),
            _ => None,
        }
    }

    pub(super) fn shows_scenery(&self) -> bool {
        self.kind_in_view().is_some_and(Kind::fills_window) && self.shows_run()
    }

    /// At the end, the mouse is left to select the result.
    pub fn wants_mouse(&self) -> bool {
        self.shows_scenery() && !matches!(self.state, State::Ended(_))
    }

    /// Follows a change to the window, the mode or the view.
    pub(super) fn refit(&mut self) -> Effect {
        self.viewport.window = Some(self.window).filter(|_| self.mode == Mode::Keys);
        if let State::Watching(watching) = &mut self.state {
            watching.outdate();
        }
        Effect::Redraw
    }

    /// `None` leaves the key to the run or the prompt.
    pub(super) fn on_view_key(&mut self, key: Key, now: Instant) -> Option<Effect> {
        let is_wheel = matches!(key, Key::WheelUp | Key::WheelDown);
        let is_free = match (key, &self.state) {
            (Key::Mouse(mouse, at), _) => return Some(self.on_mouse(mouse, at, now)),
            _ if is_wheel => true,
            (_, State::Replaying(_)) if key.is_arrow() || replaying::is_control(key) => false,
            _ => self.editor.is_empty() && !self.controls.quitting,
        };
        if !(is_free && self.shows_scenery() && self.viewport.press(key)) {
            return is_wheel.then_some(Effect::Nothing);
        }
        Some(match self.controls.motion {
            // The next tick shows it.
            Motion::Running => Effect::Nothing,
            _ => self.refit(),
        })
    }

    /// A drag waits for the next tick, as a mouse reports far more often.
    fn on_mouse(&mut self, mouse: Mouse, at: Point, now: Instant) -> Effect {
        if mouse == Mouse::Press || self.controls.pointer.is_some() {
            self.controls.pointer = Some(at).filter(|_| self.is_steering());
        }
        if mouse != Mouse::Drag {
            self.chase_pointer(now);
        }
        if mouse == Mouse::Release {
            self.controls.pointer = None;
        }
        Effect::Nothing
    }

    /// Also when the mouse is held still, as the picture pans under it.
    pub(super) fn chase_pointer(&mut self, now: Instant) {
        if let (State::Playing(playing), Some(hand)) = (&self.state, hand(&self.pass, &self.seat))
            && let Some(at) = self.controls.pointer
            && self.controls.motion == Motion::Running
        {
            let action = playing
                .table
                .visible(|it| self.viewport.point(it.run.world(), at));
            if let Some(Some(action)) = action {
                playing.steer(action, hand, now);
            }
        }
    }
}
