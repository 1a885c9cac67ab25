//! How a command ends: it sets the message, and gives an [`Effect`] for the driver.

use std::sync::Arc;
use std::time::Instant;

use futures::future::{BoxFuture, OptionFuture};

use super::State;
use crate::hall::{RunState, RunStatus};
use crate::screen::Message;
use crate::session::Mode;
use crate::session::error::{CommandError, Result};
use crate::session::page::Page;
use crate::session::screen::{Ended, Screen};

/// What a session asks of its driver.
pub enum Effect {
    Nothing,
    /// Only a screen that is redrawn in place has something new to show.
    Redraw,
    Show(Reply),
    /// Await the hall, and give the session the continuation. Nothing may be shown in between.
    Wait(BoxFuture<'static, Continuation>),
    /// Change the mode, then show the screen.
    Switch(Mode),
    /// The player asked to leave.
    Quit,
    /// Close the connection, and give this reason.
    Close(String),
}

/// The rest of a command that has had to wait.
pub type Continuation = Box<dyn FnOnce(&mut State) -> Result<Effect> + Send>;

impl Effect {
    /// Awaits `future`, and then goes on with its output.
    pub(in crate::session) fn wait<T: Send + 'static>(
        future: impl Future<Output = T> + Send + 'static,
        then: impl FnOnce(T, &mut State) -> Result<Self> + Send + 'static,
    ) -> Self {
        Self::Wait(Box::pin(async {
            let output = future.await;
            Box::new(|state: &mut State| then(output, state)) as Continuation
        }))
    }

    /// Goes on once this effect has done its waiting. Only what `next` gives is shown.
    pub(in crate::session) fn then(self, state: &mut State, next: Continuation) -> Result<Self> {
        match self {
            Self::Wait(future) => Ok(Self::wait(future, |rest, state| {
                rest(state)?.then(state, next)
            })),
            _ => next(state),
        }
    }
}

/// How much of the view a client that prints lines is sent. A terminal always shows all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Screen,
    Message,
    /// A message that answers no input.
    Notice,
    /// A watched game has moved on.
    Frame,
    /// A tournament or a race has moved on, and the screen may be worth showing.
    News {
        with_screen: bool,
    },
}

impl State {
    /// Answers on the present screen. Only a run's picture is worth printing again.
    pub fn answer(&mut self, message: Message) -> Effect {
        (self.message, self.error) = (message, None);
        self.reply(match self.screen {
            Screen::Watching(_) | Screen::Replaying(_) | Screen::Reviewing(_) => Reply::Screen,
            _ => Reply::Message,
        })
    }

    /// Goes to another screen, and answers with all of it.
    pub fn show(&mut self, screen: Screen, message: Message) -> Effect {
        self.go(screen);
        (self.message, self.error) = (message, None);
        self.reply(Reply::Screen)
    }

    pub fn open(&mut self, page: Page) -> Effect {
        self.page = Some(Box::new(page));
        (self.message, self.error) = (Message::default(), None);
        self.reply(Reply::Screen)
    }

    pub fn refuse(&mut self, mut error: CommandError) -> Effect {
        if let Some(time) = error.not_before.take() {
            return self.delay(time, |_| Err(error));
        }
        (self.message, self.error) = (Message::warning(error.text), Some(error.code));
        self.reply(Reply::Message)
    }

    /// Answers with the whole screen whatever the result, for somebody who has just come in.
    pub fn show_arrival(&mut self, result: Result<Effect>) -> Effect {
        self.has_arrived = true;
        match result.unwrap_or_else(|error| self.refuse(error)) {
            Effect::Show(_) => Effect::Show(Reply::Screen),
            effect => effect,
        }
    }

    /// Tells the player something that they did not ask for.
    pub fn notify(&mut self, text: String) -> Effect {
        self.message = Message::warning(text);
        Effect::Show(Reply::Notice)
    }

    /// Gives no answer, and takes no input, until `time`.
    pub fn delay(
        &mut self,
        time: Instant,
        then: impl FnOnce(&mut Self) -> Result<Effect> + Send + 'static,
    ) -> Effect {
        self.delayed = Some((time, Box::new(then)));
        Effect::Nothing
    }

    /// Goes on once the run on the screen no longer waits for a commit.
    pub fn when_visible(
        &self,
        then: impl FnOnce(&mut Self) -> Result<Effect> + Send + 'static,
    ) -> Effect {
        let committed = self.screen.shared_run().map(|run| run.committed());
        Effect::wait(OptionFuture::from(committed), |_, state| then(state))
    }

    /// In a run or a lesson, every reply is the whole screen, so that it has the map.
    fn reply(&mut self, reply: Reply) -> Effect {
        match self.playing() {
            Some(playing) => self.reply_in_run(playing.run.visible(RunState::status)),
            None if matches!(self.screen, Screen::Learning(_))
                || self.screen.run_in_play().is_some() =>
            {
                Effect::Show(Reply::Screen)
            }
            None => Effect::Show(reply),
        }
    }

    /// Shows the run to its player and its watchers, and goes to Ended if it is over. With no
    /// `status` the run waits for a commit, and so does the answer.
    pub fn reply_in_run(&mut self, status: Option<RunStatus>) -> Effect {
        let Some(status) = status else {
            return self.when_visible(|state| Ok(state.reply(Reply::Screen)));
        };
        // A race's room has its own end screen.
        let Some(playing) = self.playing() else {
            return Effect::Show(Reply::Screen);
        };
        if let Some(outcome) = status.outcome {
            let (run, name) = (Arc::clone(&playing.run), self.role.name());
            self.last_kind = Some(run.kind);
            self.last_run = status.receipt.map(|receipt| receipt.run);
            let ended = Ended::new(run, outcome, status.receipt, name, &mut self.message);
            self.screen = Screen::Ended(ended);
            self.role.finish_run();
        } else if status.unsaved {
            self.warn_unsaved();
        }
        self.role.publish();
        Effect::Show(Reply::Screen)
    }

    pub fn warn_unsaved(&mut self) {
        // The warning may need the second row.
        let first_line = self.message.lines().next().unwrap_or_default();
        let text = format!("{first_line} The server cannot save this run; tell the host.");
        self.message.text = text.trim_start().into();
    }
}
