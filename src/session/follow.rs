//! Takes a session from one state to the next.

use std::time::Instant;

use super::choose_difficulty::ChooseDifficulty;
use super::ended::Ended;
use super::welcome::Welcome;
use super::{Effect, Next, Reply, Session, State, welcome};
use crate::screen::Message;

impl Session {
    /// Takes the step that an input led to.
    pub(super) fn follow(&mut self, next: Next, now: Instant) -> Effect {
        // In a run every answer has the map; elsewhere a mistake gets only its message.
        let reply = match (&self.state, &next) {
            (State::Playing(_), _) => Reply::Screen,
            (State::Watching(_) | State::Replaying(_), Next::Stay(_)) => Reply::Screen,
            (_, Next::Stay(_) | Next::Refuse(..)) => Reply::Message,
            _ => Reply::Screen,
        };
        (self.message, self.refused) = match next {
            Next::Stay(message) => (message, None),
            Next::Refuse(code, text) => (Message::warning(text), Some(code)),
            Next::Go(state, message) => {
                self.go(state, now);
                (message, None)
            }
            Next::Open(page) => {
                self.page = Some(page);
                (Message::default(), None)
            }
            Next::Admit(pass) => {
                self.state = ChooseDifficulty::enter();
                let next = welcome::greet(self.pass.insert(pass), self.mode, now);
                return self.arrive(next, now);
            }
            Next::Seat(pass, new) => {
                let next = self.take_seat(pass, new, now);
                return self.arrive(next, now);
            }
            Next::StartOver(welcome, message) => {
                self.start_over(welcome, now);
                (message, None)
            }
            Next::LeaveSeat(page) => {
                self.start_over(Welcome::Name, now);
                return self.follow(Next::Open(page), now);
            }
            Next::Dismiss(why) => return Effect::Dismiss(why.into()),
            Next::CatchUp => return self.catch_up(),
            Next::ShowRun => return self.show_run(now),
            Next::Wait(pending) => return Effect::Wait(pending),
            Next::Released => (std::mem::take(&mut self.message), self.refused),
            Next::Later(time, later) => {
                self.later = Some((time, later));
                return Effect::Nothing;
            }
            Next::Switch(mode, message) => {
                (self.message, self.refused) = (message, None);
                return Effect::Switch(mode);
            }
            Next::Quit => {
                if let State::Battling(battling) = &self.state {
                    battling.pass.leave(now);
                }
                return Effect::Quit;
            }
        };
        self.settle().unwrap_or(Effect::Show(reply))
    }

    /// The same for somebody who has just come in, and has seen nothing yet.
    fn arrive(&mut self, next: Next, now: Instant) -> Effect {
        match self.follow(next, now) {
            Effect::Show(_) => Effect::Show(Reply::Screen),
            effect => effect,
        }
    }

    pub(super) fn go(&mut self, state: State, now: Instant) {
        let in_run = |state: &State| matches!(state, State::Playing(_) | State::Ended(_));
        let mut had_table = in_run(&self.state);
        if let State::Battling(battling) = &self.state {
            battling.pass.leave(now);
            had_table = true;
        }
        if let Some(pass) = self.pass.as_ref().filter(|_| had_table && !in_run(&state)) {
            pass.suspend(now);
        }
        if let (Some(seat), State::Playing(playing)) = (&mut self.seat, &state) {
            seat.sit(&playing.table, now);
        }
        self.viewport.camera().reset();
        self.state = state;
    }

    /// Waits while the run is held. Once it is not, shows it to the watchers, and
    /// moves on if it is over.
    fn settle(&mut self) -> Option<Effect> {
        let State::Playing(playing) = &self.state else {
            return None;
        };
        if !playing.table.is_visible() {
            return Some(Effect::wait_for(playing.table.committed(), Next::Released));
        }
        self.pass.as_ref().inspect(|pass| pass.publish());
        playing.warn_if_unsaved(&mut self.message);
        let name = self.pass.as_ref().and_then(|pass| pass.name());
        let ended = Ended::of(&playing.table, name, &mut self.message)?;
        self.pass.as_ref().inspect(|pass| pass.unlist());
        if let Some(seat) = &mut self.seat {
            seat.run = None;
        }
        self.last_kind = Some(ended.table.kind);
        self.state = State::Ended(ended);
        None
    }
}
