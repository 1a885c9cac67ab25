//! A session whose run moves by itself: it wakes for the ticks that change the
//! picture, and takes each key as a move and not as typing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::playing::Hand;
use super::{Effect, Mode, Next, Session, State, hand, seat};
use crate::games::Action;
use crate::hall::{Motion, SharedRun};
use crate::screen::{Key, Message, Point};

/// One line, for a client that cannot play in real time.
pub const TIP: &str = "For real time, use telnet and mode keys, or run stty raw -echo before nc.";
/// Fingers are still busy when a run ends. Game keys with no longer gap than this
/// are not typed into the prompt.
const AFTERSHOCK: Duration = Duration::from_millis(600);
/// A message outlasts the keys that follow it for this long.
const READING: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Controls {
    /// As of the last event.
    pub motion: Motion,
    /// When the picture may next change.
    pub due: Option<Instant>,
    /// The player has been asked whether to give up.
    pub quitting: bool,
    /// Where the mouse is, while its button is down.
    pub pointer: Option<Point>,
    /// The player pressed `p`, so that `p` is no start of a command.
    paused: bool,
    /// With the run that it was for, which may have left the screen since.
    last_move: Option<(Instant, Arc<SharedRun>)>,
    message_since: Option<Instant>,
}

impl Session {
    /// The real-time run on the screen.
    pub(super) fn live_table(&self) -> Option<&Arc<SharedRun>> {
        match &self.state {
            State::Playing(playing) => {
                Some(&playing.table).filter(|table| table.kind.is_real_time())
            }
            State::Battling(battling) => battling.view.battle.as_ref(),
            _ => None,
        }
    }

    /// Whether keys are moves. There is no prompt then.
    pub fn is_steering(&self) -> bool {
        let has_a_figure = match &self.state {
            State::Battling(battling) => battling.view.fighting,
            _ => true,
        };
        let moving = self.controls.motion != Motion::Still || self.controls.quitting;
        moving && has_a_figure && self.shows_run()
    }

    /// Whether a tick has just ended the run, which nobody may see until it is stored.
    pub(super) fn is_held(&self) -> bool {
        match &self.state {
            State::Playing(playing) => !playing.table.is_visible(),
            _ => self.live_table().is_some_and(|table| !table.is_visible()),
        }
    }

    /// Follows every event. A solo run never goes on unseen.
    pub(super) fn feel_pulse(&mut self, spoke: bool, now: Instant) {
        let Some(table) = self.live_table() else {
            self.controls = Controls {
                last_move: self.controls.last_move.take(),
                ..Controls::default()
            };
            return;
        };
        if !self.shows_run() {
            self.set_running(false, now);
        }
        let seen = table.visible(|it| (it.motion(now), it.run.is_over(), it.unsaved));
        let ((motion, due), over, unsaved) = seen.unwrap_or(((Motion::Still, None), true, false));
        let sets_off = match (std::mem::replace(&mut self.controls.motion, motion), motion) {
            (_, Motion::Still) => false,
            (Motion::Still, _) | (Motion::Running, Motion::Starting(_)) => true,
            _ => false,
        };
        if sets_off {
            self.page.take_if(|page| !page.is_secret());
            self.editor.take();
            (self.controls.paused, self.controls.pointer) = (false, None);
        }
        if self.controls.quitting && (over || !self.is_steering()) {
            (self.controls.quitting, self.message) = (false, Message::default());
        }
        self.controls.due = match &self.state {
            State::Playing(_) if over => Some(now),
            State::Playing(playing) => {
                if unsaved && self.message.text.is_empty() {
                    playing.warn_if_unsaved(&mut self.message);
                }
                due
            }
            // A room rings for its ticks.
            _ => None,
        };
        if spoke {
            self.controls.message_since = Some(now);
        }
    }

    /// Only a practice run can be paused.
    pub(super) fn set_running(&self, running: bool, now: Instant) {
        if let (State::Playing(_), Some(pass)) = (&self.state, &self.pass) {
            pass.set_running(running, now);
        }
    }

    /// Runs the ticks that are due, if any are.
    pub(super) fn on_tick(&mut self, now: Instant) -> Option<Effect> {
        self.controls.due.filter(|&due| due <= now)?;
        self.live_table()?.tick(now);
        self.chase_pointer(now);
        Some(self.show_run(now))
    }

    /// The link has stopped taking what is sent.
    pub(super) fn on_stall(&mut self, now: Instant) -> Effect {
        self.pass.as_ref().inspect(|pass| pass.fall_silent());
        if self.controls.due.is_some() && self.pass.is_some() {
            self.set_running(false, now);
            self.message = Message::warning("Your connection stalled, so the run is paused.");
        }
        Effect::Redraw
    }

    pub(super) fn show_run(&mut self, now: Instant) -> Effect {
        let State::Playing(playing) = &self.state else {
            return Effect::Redraw;
        };
        let seen = (playing.table).visible(|it| (it.run.is_over(), it.run.was_cut_short()));
        let Some((over, cut_short)) = seen else {
            return Effect::wait_for(playing.table.committed(), Next::ShowRun);
        };
        // A line client at a seat has not asked, so it gets the result as news.
        if cut_short || self.seat.is_some() && self.mode != Mode::Keys {
            return self.catch_up();
        } else if over {
            return self.follow(Next::Stay(Message::default()), now);
        }
        self.pass.as_ref().inspect(|pass| pass.publish());
        Effect::Redraw
    }

    /// `None` leaves the key to the prompt.
    pub(super) fn on_live_key(&mut self, key: Key, now: Instant) -> Option<Effect> {
        let letter = match key {
            Key::Ctrl('c' | 'd' | 'l') => return None,
            Key::Char(letter) => Some(letter.to_ascii_lowercase()),
            _ => None,
        };
        if !self.is_steering() {
            if letter == Some('p')
                && self.controls.paused
                && self.editor.is_empty()
                && self.shows_run()
            {
                self.set_running(true, now);
                return Some(Effect::Redraw);
            }
            let (last, table) = self.controls.last_move.take()?;
            action_of(key, &table).filter(|_| now < last + AFTERSHOCK)?;
            self.controls.last_move = Some((now, table));
            return Some(Effect::Nothing);
        }
        // The next student at the computer types their code over a run that was left going.
        let typed = self.seat.as_mut().and_then(|seat| seat.note_key(key));
        if let Some(code) = typed.filter(|typed| seat::has_code(typed, &self.hall)) {
            let next = self.join(&code, now);
            return Some(self.follow(next, now));
        }
        if std::mem::take(&mut self.controls.quitting) {
            self.message = Message::default();
            if matches!(letter, Some('y' | 'q')) {
                return Some(self.give_up(now));
            }
            self.set_running(true, now);
            return Some(Effect::Redraw);
        }
        let table = Arc::clone(self.live_table()?);
        Some(match (letter, action_of(key, &table)) {
            (_, Some(action)) => {
                (self.controls.last_move, self.controls.pointer) = (Some((now, table)), None);
                self.make_move(action, now)
            }
            (Some('p'), _) => self.pause(now),
            (Some('q'), _) => self.ask_to_give_up(now),
            (Some(_), _) => {
                let whose = self
                    .seat
                    .as_ref()
                    .map(|seat| seat.whose_run())
                    .unwrap_or_default();
                self.tell(
                    format!("That key does nothing here.\n{whose}").trim_end(),
                    now,
                )
            }
            (None, _) => Effect::Nothing,
        })
    }

    fn make_move(&mut self, action: Action, now: Instant) -> Effect {
        let is_read = (self.controls.message_since).is_none_or(|since| since + READING <= now);
        let cleared = is_read && !std::mem::take(&mut self.message).text.is_empty();
        let moved = match (&self.state, hand(&self.pass, &self.seat)) {
            _ if self.controls.motion != Motion::Running => false,
            (State::Playing(playing), Some(hand)) => playing.steer(action, hand, now),
            // The room rings if that changed anything.
            (State::Battling(battling), _) => {
                battling.pass.act(action, now);
                false
            }
            _ => false,
        };
        match moved || cleared || self.controls.due.is_some_and(|due| due <= now) {
            true => self.show_run(now),
            false => Effect::Nothing,
        }
    }

    fn pause(&mut self, now: Instant) -> Effect {
        match (&self.state, &self.seat) {
            (State::Battling(_), _) => self.tell("A battle has no pause.", now),
            (_, Some(_)) => self.tell("In a tournament, only the host can pause.", now),
            (_, None) => {
                self.set_running(false, now);
                (self.controls.paused, self.controls.last_move) = (true, None);
                self.message = Message::default();
                Effect::Redraw
            }
        }
    }

    /// `q` is next to the keys that move, so it asks whenever there is something to lose.
    fn ask_to_give_up(&mut self, now: Instant) -> Effect {
        let what = match (&self.state, hand(&self.pass, &self.seat)) {
            (State::Playing(playing), Some(Hand::Practice(_)))
                if playing.table.visible(|it| it.run.world().points()) == Some(0) =>
            {
                return self.give_up(now);
            }
            (State::Battling(_), _) => "Leave the room",
            _ => "Give up this run",
        };
        self.set_running(false, now);
        self.controls.quitting = true;
        self.tell(
            &format!("{what}? Press y for yes, or any other key to go on."),
            now,
        )
    }

    fn give_up(&mut self, now: Instant) -> Effect {
        self.controls.last_move = None;
        let next = match (&self.state, hand(&self.pass, &self.seat)) {
            (State::Playing(playing), Some(hand)) => playing.resign(hand, now),
            _ => Self::to_menu(),
        };
        self.follow(next, now)
    }

    fn tell(&mut self, text: &str, now: Instant) -> Effect {
        (self.message, self.controls.message_since) = (Message::warning(text), Some(now));
        Effect::Redraw
    }
}

fn action_of(key: Key, table: &SharedRun) -> Option<Action> {
    table.visible(|it| it.run.world().read_key(key))?
}
