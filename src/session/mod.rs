//! One player's visit, as a state machine that does no I/O:
//! Welcome → ChooseDifficulty → Playing → Ended.
//!
//! Events go in, and each gives an [`Effect`] for the driver to carry out.

mod choose_difficulty;
mod command;
mod editor;
mod ended;
mod pages;
mod patience;
mod playing;
mod view;
mod welcome;

use std::sync::Arc;
use std::time::Instant;

use self::choose_difficulty::ChooseDifficulty;
use self::command::Command;
use self::editor::Editor;
use self::ended::Ended;
use self::patience::{Lapse, Patience};
use self::playing::Playing;
use crate::games::{Action, GameId, Kind, Run};
use crate::hall::{Finished, Hall, Name, Receipt};
use crate::screen::{Grid, Key, Message, STANDARD, Size};

/// How a client sends and shows things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Whole lines in, plain text out.
    Lines,
    /// Single keys in, a screen redrawn in place out.
    Keys,
}

#[derive(Debug)]
pub enum Event {
    Line(String),
    /// A line went past the length limit.
    LongLine,
    Key(Key),
    Resize(Size),
    /// Something to tell the player that they did not ask for.
    Notice(String),
    /// The time from [`Session::deadline`] may have come.
    Timer,
    /// The answer to [`Effect::Save`].
    Saved(Option<Receipt>),
}

/// What the driver has to do next.
#[derive(Debug)]
pub enum Effect {
    Nothing,
    /// Only a terminal has something new to show.
    Redraw,
    Show(Reply),
    /// Have the hall commit this, then send [`Event::Saved`]. Nothing may be
    /// shown in between.
    Save(Finished),
    /// Change the mode, then show the screen.
    Switch(Mode),
    /// The player asked to leave.
    Quit,
    /// Close the connection, and say why.
    Dismiss(String),
}

/// How much a line client gets. A terminal always shows everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Screen,
    Message,
    Notice,
}

enum State {
    Welcome,
    ChooseDifficulty(ChooseDifficulty),
    Playing(Playing),
    Ended(Ended),
}

/// What a state makes of a line.
enum Next {
    Stay(Message),
    Go(State, Message),
}

/// Who is here, and what they carry from state to state.
struct Visitor {
    hall: Arc<Hall>,
    /// `None` for a guest.
    name: Option<Name>,
    /// Unfinished runs that are not being played, at most one per game.
    waiting: Vec<Run>,
}

impl Visitor {
    fn take_waiting(&mut self, game: GameId) -> Option<Run> {
        let index = self.waiting.iter().position(|r| r.kind().game == game)?;
        Some(self.waiting.remove(index))
    }
}

pub struct Session {
    visitor: Visitor,
    state: State,
    message: Message,
    /// Help or scores, shown over the state until the next input.
    page: Option<Box<Grid>>,
    mode: Mode,
    window: Size,
    editor: Editor,
    patience: Patience,
}

impl Session {
    pub fn new(hall: Arc<Hall>, now: Instant) -> Self {
        Self {
            editor: Editor::new(hall.limits.max_line_bytes),
            patience: Patience::new(&hall.limits, now),
            visitor: Visitor {
                hall,
                name: None,
                waiting: Vec::new(),
            },
            state: State::Welcome,
            message: Message::default(),
            page: None,
            mode: Mode::Lines,
            window: STANDARD,
        }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
    }

    /// When the session next needs an [`Event::Timer`].
    pub fn deadline(&self) -> Instant {
        self.patience.deadline(self.is_greeting())
    }

    pub fn handle(&mut self, event: Event, now: Instant) -> Effect {
        if matches!(event, Event::Line(_) | Event::LongLine | Event::Key(_))
            && self.patience.heard(now)
        {
            self.message = Message::default();
        }
        match event {
            Event::Line(line) => self.on_line(&line, now),
            Event::LongLine => self.refuse_long_line(),
            Event::Key(key) => self.on_key(key, now),
            Event::Resize(size) => {
                self.window = size;
                Effect::Redraw
            }
            Event::Notice(text) => self.notify(text),
            Event::Timer => match self.patience.check(self.is_greeting(), now) {
                Some(Lapse::Warning(text)) => self.notify(text),
                Some(Lapse::Over(text)) => Effect::Dismiss(text),
                None => Effect::Nothing,
            },
            Event::Saved(receipt) => {
                if let State::Ended(ended) = &mut self.state {
                    self.message = ended.saved(receipt, self.visitor.name.as_ref());
                }
                Effect::Show(Reply::Screen)
            }
        }
    }

    /// Ends the visit, and tells whether a run now waits for the player.
    pub fn leave(&mut self, now: Instant) -> bool {
        self.go(State::Welcome, now);
        let runs = std::mem::take(&mut self.visitor.waiting);
        let Some(name) = self.visitor.name.take() else {
            return false;
        };
        let any = !runs.is_empty();
        self.visitor.hall.keep_runs(name, runs, now);
        any
    }

    fn is_greeting(&self) -> bool {
        matches!(self.state, State::Welcome)
    }

    fn on_key(&mut self, key: Key, now: Instant) -> Effect {
        match key {
            Key::Ctrl('c') => Effect::Quit,
            Key::Ctrl('d') if self.editor.is_empty() => Effect::Quit,
            Key::Enter => match self.editor.take() {
                None => self.refuse_long_line(),
                Some(line) if line.trim().is_empty() => self.on_bare_enter(now),
                Some(line) => self.on_line(&line, now),
            },
            Key::Up | Key::Down | Key::Left | Key::Right if self.editor.is_empty() => {
                self.on_arrow(key, now)
            }
            _ => {
                self.editor.press(key);
                Effect::Redraw
            }
        }
    }

    fn on_bare_enter(&mut self, now: Instant) -> Effect {
        if self.page.take().is_some() {
            return Effect::Redraw;
        }
        let line = match &self.state {
            State::ChooseDifficulty(menu) => menu.highlighted(),
            _ => String::new(),
        };
        self.on_line(&line, now)
    }

    fn on_arrow(&mut self, key: Key, now: Instant) -> Effect {
        // Nobody should walk into a boom while the map is hidden.
        if self.page.take().is_some() || !self.window_fits() {
            return Effect::Redraw;
        }
        match &mut self.state {
            State::ChooseDifficulty(menu) => menu.move_highlight(key),
            State::Playing(playing) => {
                if let Some(message) = playing.on_key(key, &self.visitor, now) {
                    return self.follow(Next::Stay(message), now);
                }
            }
            State::Welcome | State::Ended(_) => {}
        }
        Effect::Redraw
    }

    fn on_line(&mut self, typed: &str, now: Instant) -> Effect {
        if typed.contains(char::REPLACEMENT_CHARACTER) {
            return self.refuse("That was not UTF-8 text.");
        }
        self.page = None;
        let line = command::tidy(typed);
        if let Some(command) = Command::parse(&line, self.is_greeting()) {
            return self.on_command(command, now);
        }
        let visitor = &mut self.visitor;
        let next = match &mut self.state {
            State::Welcome => welcome::on_line(typed, visitor, now),
            State::ChooseDifficulty(menu) => menu.on_line(&line, visitor, now),
            State::Playing(playing) => Next::Stay(playing.on_line(&line, visitor, now)),
            State::Ended(ended) => ended.on_line(&line, visitor, now),
        };
        self.follow(next, now)
    }

    fn on_command(&mut self, command: Command<'_>, now: Instant) -> Effect {
        let playing = matches!(self.state, State::Playing(_));
        let next = match command {
            Command::Quit => return Effect::Quit,
            Command::Help => {
                let game = self.kind().filter(|_| playing).map(|kind| kind.game);
                return self.open(pages::help(game));
            }
            Command::Scores(which) => match pages::scores(which, self.kind(), &self.visitor) {
                Ok(page) => return self.open(page),
                Err(message) => Next::Stay(message),
            },
            Command::Mode(which) => match command::mode(which, self.mode) {
                Ok((mode, message)) => {
                    self.message = message;
                    return Effect::Switch(mode);
                }
                Err(message) => Next::Stay(message),
            },
            Command::Menu => Next::Go(ChooseDifficulty::enter(), Message::default()),
            Command::Resign => self.resign(now),
        };
        self.follow(next, now)
    }

    /// Gives up the run being played or, at the menu, the one that was left last.
    fn resign(&mut self, now: Instant) -> Next {
        if let State::Playing(playing) = &mut self.state {
            return Next::Stay(playing.act(&[Action::Resign], &self.visitor, now));
        }
        let Some(run) = self.visitor.waiting.pop() else {
            return Next::Stay(Message::warning("You have no run to give up."));
        };
        let mut playing = Playing::new(run, now);
        let message = playing.act(&[Action::Resign], &self.visitor, now);
        Next::Go(State::Playing(playing), message)
    }

    /// Takes the step that a state asked for, and moves on if the run is over.
    fn follow(&mut self, next: Next, now: Instant) -> Effect {
        let moved = matches!(next, Next::Go(..));
        self.message = match next {
            Next::Stay(message) => message,
            Next::Go(state, message) => {
                self.go(state, now);
                message
            }
        };
        let State::Playing(playing) = &self.state else {
            return self.answer(moved);
        };
        let Some(outcome) = playing.run().world().outcome() else {
            return self.answer(moved);
        };
        let finished = Finished::new(self.visitor.name.as_ref(), playing.run(), outcome);
        if let State::Playing(playing) = std::mem::replace(&mut self.state, State::Welcome) {
            let last = std::mem::take(&mut self.message);
            self.state = State::Ended(Ended::new(playing.pause(now), outcome, last));
        }
        Effect::Save(finished)
    }

    /// Changes state. A run that was being played is set aside.
    fn go(&mut self, state: State, now: Instant) {
        if let State::Playing(playing) = std::mem::replace(&mut self.state, state) {
            self.visitor.waiting.push(playing.pause(now));
        }
    }

    /// In a run every answer has the map; elsewhere a mistake gets only its message.
    fn answer(&self, moved: bool) -> Effect {
        match moved || matches!(self.state, State::Playing(_)) {
            true => Effect::Show(Reply::Screen),
            false => Effect::Show(Reply::Message),
        }
    }

    fn open(&mut self, page: Grid) -> Effect {
        self.page = Some(Box::new(page));
        self.message = Message::default();
        Effect::Show(Reply::Screen)
    }

    fn notify(&mut self, text: String) -> Effect {
        self.message = Message::warning(text);
        Effect::Show(Reply::Notice)
    }

    fn refuse_long_line(&mut self) -> Effect {
        let limit = self.visitor.hall.limits.max_line_bytes;
        self.refuse(&format!(
            "That line is too long: the limit is {limit} bytes."
        ))
    }

    /// Refuses a line that no state could read.
    fn refuse(&mut self, why: &str) -> Effect {
        let example = match &self.state {
            State::Welcome => "Ada".into(),
            State::ChooseDifficulty(menu) => menu.highlighted(),
            State::Playing(playing) => playing.run().kind().game.about().example.into(),
            State::Ended(_) => "again".into(),
        };
        self.page = None;
        self.message = Message::warning(format!("{why} Try: {example}"));
        self.answer(false)
    }

    /// The kind of run on screen.
    fn kind(&self) -> Option<Kind> {
        match &self.state {
            State::Playing(playing) => Some(playing.run().kind()),
            State::Ended(ended) => Some(ended.kind()),
            State::Welcome | State::ChooseDifficulty(_) => None,
        }
    }
}
