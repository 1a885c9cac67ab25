//! One connection's state machine, which does no I/O: Welcome → ChooseDifficulty → Playing →
//! Ended, with Learning, Reviewing, Room, Race, Watching, Replaying, a tournament's Lobby and a Class
//! beside them.
//!
//! An [`Input`] is parsed into a command, which is applied and gives an [`Effect`]. A renderer
//! then turns the session's [`View`] into what the client is sent.

mod address;
mod class_news;
mod command;
mod editor;
mod error;
mod held_key;
mod idle_timer;
mod keyboard;
mod location;
mod mode;
mod news;
mod page;
mod race_news;
mod real_time;
mod reconnect;
pub mod render;
mod role;
mod screen;
mod state;
mod view;

use std::sync::Arc;
use std::time::Instant;

pub use address::Address;
pub use command::{Arrival, Gesture};
pub use mode::{Client, Mode, SPEECH_TIP};
pub use reconnect::ReconnectInfo;
pub use screen::{ReplayControl, ReplayPlayer};
pub use state::{Continuation, Effect, Reply};
pub use view::View;

use self::command::Command;
use self::error::Result;
use self::idle_timer::Timeout;
use self::screen::Screen;
use self::state::State;
use crate::config::Limits;
use crate::hall::{ConnectionHandle, ControlMessage, Hall, PlayerHandle};
use crate::screen::{Key, Size};

pub enum Input {
    /// Says who has come, before any other input.
    Arrive(Box<Arrival>),
    Line(String),
    /// A line that a page gives on connecting. It is dropped if the page is asked for a name or a key.
    OpeningLine(String),
    /// A line went past the length limit.
    LongLine,
    Key(Key),
    /// A key by its place, which is named as on QWERTY, with what it types if that is known.
    Place(char, Option<char>),
    /// Picks the choice with this id, of those that the view offers.
    Choice(String),
    /// Something that the player has done in the web game.
    Gesture(Gesture),
    Resize(Size),
    /// Whether the terminal can show pixels. Until this comes, it gets none.
    Pixels(bool),
    /// Something to tell the player that they did not ask for.
    Notice(String),
    /// What is sent no longer reaches the client.
    Stall,
    /// The player has turned to another window.
    Away,
    /// The time from [`Session::deadline`] may have come.
    Timer,
    Mail(ControlMessage),
    /// What an [`Effect::Wait`] gave.
    Continue(Continuation),
    /// Asks again for a reply that [`Session::render`] could not give.
    Retry(Reply),
}

pub struct Session {
    state: Box<State>,
}

impl Session {
    pub fn new(hall: &Arc<Hall>, connection: ConnectionHandle, now: Instant) -> Self {
        let state = Box::new(State::new(hall, connection, now));
        Self { state }
    }

    pub fn handle(&mut self, input: Input, now: Instant) -> Effect {
        let state = &mut *self.state;
        state.now = now;
        if let Input::Line(_)
        | Input::LongLine
        | Input::Key(_)
        | Input::Place(..)
        | Input::Choice(_)
        | Input::Gesture(_) = input
        {
            state.has_typed = matches!(input, Input::Line(_) | Input::LongLine);
            state.note_typing();
        }
        state.role.refresh(now);
        if let Screen::Race(room) = &mut state.screen {
            room.as_of = now;
        }
        let effect = dispatch(input, state).unwrap_or_else(|error| state.refuse(error));
        let has_answered = matches!(effect, Effect::Show(_));
        let has_news = news::from_room(state);
        let effect = race_news::follow(effect, state);
        real_time::sync_real_time(state, has_answered || has_news);
        let Effect::Show(reply) = effect else {
            return effect;
        };
        if state.mode.is_spoken() && reply != Reply::Notice {
            state.last_answer = Some(Box::new((reply, state.message.clone())));
        }
        state.next_mode.take().map_or(effect, Effect::Switch)
    }

    /// Lends the view to a renderer. There is none while the run on the screen waits for a commit.
    pub fn render<T>(&self, renderer: impl FnOnce(&View<'_>) -> T) -> Option<T> {
        view::lend(&self.state, renderer)
    }

    pub fn prompt(&self) -> &'static str {
        view::prompt(&self.state)
    }

    pub fn reconnect_info(&self) -> ReconnectInfo {
        ReconnectInfo::of(&self.state)
    }

    pub fn address(&self) -> Address {
        location::of(&self.state)
    }

    pub fn connection(&self) -> &ConnectionHandle {
        &self.state.connection
    }

    /// Tells the gate that a client without a name has sent something, which may keep its place.
    pub fn heard(&self) {
        if self.state.is_at_welcome() {
            self.connection().place().inspect(|place| place.heard());
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.state.limits
    }

    pub fn mode(&self) -> Mode {
        self.state.mode
    }

    pub fn set_mode(&mut self, mode: Mode, now: Instant) {
        self.state.now = now;
        self.state.set_mode(mode);
        self.state.last_answer = None;
        real_time::sync_real_time(&mut self.state, false);
    }

    /// Sets the one mode that a web page has.
    pub fn set_page_mode(&mut self, client: Client, now: Instant) {
        self.state.client = client;
        self.set_mode(Mode::Keys, now);
    }

    /// Whether the driver may send the client's input. It may not while an answer is delayed.
    pub fn takes_input(&self) -> bool {
        self.state.delayed.is_none()
    }

    pub fn is_steering(&self) -> bool {
        self.state.is_steering()
    }

    pub fn window_fits(&self) -> bool {
        self.state.window_fits()
    }

    /// When the session next needs an [`Input::Timer`].
    pub fn deadline(&self) -> Instant {
        let state = &self.state;
        let next_frame = match (&state.delayed, &state.screen) {
            (Some((time, _)), _) => Some(*time),
            (None, Screen::Watching(watching)) => watching.due,
            (None, Screen::Replaying(replay)) if state.shows_run() => replay.deadline(),
            // The web game plays the paths by itself.
            (None, Screen::Race(room)) => {
                room.deadline(state.mode, state.client != Client::WebGame)
            }
            (None, _) => None,
        };
        let seat = (state.role.student()).and_then(|student| student.deadline(state.mode));
        let key = state.held_key.as_ref().and_then(|held| held.due());
        let key = key.filter(|_| state.delayed.is_none());
        let calendar = (state.role.member())
            .and_then(|member| member.next_look)
            .filter(|_| state.delayed.is_none());
        let resume = (state.controls.resumes_at).filter(|_| state.controls.paused_by_key);
        let others = [
            next_frame,
            seat,
            calendar,
            key,
            resume,
            state.controls.next_tick,
        ];
        let idle = state.idle.deadline(state.is_at_welcome());
        others.into_iter().flatten().fold(idle, Instant::min)
    }

    /// Hands over the handle of a guest who has a run, a room or lessons to come back to, as a
    /// guest has no name to find them by.
    pub fn take_guest(&mut self, now: Instant) -> Option<PlayerHandle> {
        let guest = self.state.role.take_guest()?;
        guest.suspend(now);
        let has_begun = guest.suspended_count() > 0 || guest.profile().lessons.finished() > 0;
        (has_begun || self.state.room().is_some()).then_some(guest)
    }

    /// Gives up the name or the seat, and tells whether a run now waits for the player.
    pub fn leave(&mut self, now: Instant) -> bool {
        self.state.now = now;
        self.state.log_out()
    }
}

fn dispatch(input: Input, state: &mut State) -> Result<Effect> {
    match input {
        Input::Arrive(arrival) => arrival.apply(state),
        Input::OpeningLine(_) if state.is_at_welcome() => Ok(Effect::Nothing),
        Input::OpeningLine(line) if line.len() > state.limits.max_line_bytes => {
            command::on_long_line(state)
        }
        Input::OpeningLine(line) => command::on_opening_line(&line, state),
        Input::Line(line) => command::on_line(&line, state),
        Input::LongLine => command::on_long_line(state),
        Input::Key(key) => command::on_key(key, state),
        Input::Place(place, typed) => command::on_placed_key(place, typed, state),
        Input::Choice(id) => {
            let choice = view::choices(state).into_iter().find(|it| it.id() == id);
            choose(choice.map(|choice| choice.command), state)
        }
        Input::Gesture(Gesture::Answer(id, text)) => {
            let command = view::lend(state, |view| render::html::command(view, &id, &text));
            choose(command.flatten(), state)
        }
        Input::Gesture(gesture) => gesture.apply(state),
        Input::Resize(size) => {
            state.set_window(size);
            Ok(Effect::Redraw)
        }
        Input::Pixels(pixels) => {
            state.viewport.pixels = pixels;
            Ok(Effect::Redraw)
        }
        Input::Notice(text) => Ok(state.notify(text)),
        Input::Stall => Ok(real_time::on_stall(state)),
        Input::Away => {
            state.set_running(false);
            Ok(Effect::Redraw)
        }
        Input::Timer => on_timer(state),
        Input::Mail(ControlMessage::Changed) if state.role.member().is_some() => {
            Ok(class_news::on_change(state))
        }
        Input::Mail(message) => Ok(news::on_mail(message, state)),
        Input::Continue(continuation) => continuation(state),
        Input::Retry(reply) => Ok(state.when_visible(move |_| Ok(Effect::Show(reply)))),
    }
}

/// A button that the screen no longer has, as after a double click, does nothing.
fn choose(command: Option<Command>, state: &mut State) -> Result<Effect> {
    let Some(command) = command else {
        return Ok(Effect::Redraw);
    };
    state.editor.take();
    (state.held_key, state.has_arrived) = (None, false);
    let page = state.page.take();
    state
        .question
        .take_if(|_| !matches!(command, Command::Confirm(_)));
    // A refusal leaves a page open, with what was typed into it.
    command.apply(state).inspect_err(|_| state.page = page)
}

fn on_timer(state: &mut State) -> Result<Effect> {
    let now = state.now;
    if let Some((_, continuation)) = state.delayed.take_if(|(time, _)| *time <= now) {
        return continuation(state);
    }
    if let Some(result) = command::on_key_timer(state) {
        return result;
    }
    if let Some(resumed) = command::on_pause_timer(state) {
        return Ok(resumed);
    }
    if (state.role.member()).is_some_and(|member| member.next_look.is_some_and(|due| due <= now)) {
        return Ok(class_news::on_change(state));
    }
    // Somebody who waits for the host, or for the end of a race, is not idle.
    let awaits_race =
        (state.screen.race_room()).is_some_and(|it| it.is_under_way() || it.view.code.is_none());
    if state.role.awaits_host() || awaits_race {
        state.idle.heard(now);
    }
    match state.idle.check(state.is_at_welcome(), now) {
        Some(Timeout::Warning(text)) => return Ok(state.notify(text)),
        Some(Timeout::Expired(text)) => return Ok(Effect::Close(text)),
        None => {}
    }
    if state.controls.next_tick.is_some_and(|due| due <= now) {
        return Ok(real_time::tick(state));
    }
    let is_animated = state.shows_run();
    let has_frame = match &mut state.screen {
        Screen::Watching(watching) => watching.on_timer(state.mode, now),
        Screen::Replaying(replay) => is_animated && replay.on_timer(now),
        Screen::Race(_) => return Ok(Effect::Redraw),
        _ => false,
    };
    Ok(match news::from_tournament(state) {
        Effect::Nothing if has_frame => Effect::Show(Reply::Frame),
        effect => effect,
    })
}
