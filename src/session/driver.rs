//! What passes between a session and its driver.

use futures::future::BoxFuture;

use super::{Arrival, Next};
use crate::screen::{Key, Size};

/// How a client sends and shows things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Whole lines in, plain text out.
    Lines,
    /// Single keys in, a screen redrawn in place out.
    Keys,
    /// A JSON object on each line, both ways.
    Json,
}

pub enum Event {
    /// Says who has come, before any other input.
    Arrive(Box<Arrival>),
    Line(String),
    /// A line went past the length limit.
    LongLine,
    Key(Key),
    Resize(Size),
    /// Whether the terminal can show pixels. Until this comes, it gets none.
    Pixels(bool),
    /// Something to tell the player that they did not ask for.
    Notice(String),
    /// What is sent no longer reaches the client.
    Stall,
    /// The player has turned to another window.
    Away,
    /// The time from `Session::deadline` may have come.
    Timer,
    /// `Session::poll_news` was ready.
    News,
    /// What an [`Effect::Wait`] gave.
    Answer(Answer),
}

/// What the driver has to do next.
pub enum Effect {
    Nothing,
    /// Only a terminal has something new to show.
    Redraw,
    Show(Reply),
    /// Await the hall, then send [`Event::Answer`]. Nothing may be shown in between.
    Wait(Pending),
    /// Change the mode, then show the screen.
    Switch(Mode),
    /// Take up the hall's new limits.
    Retune,
    /// The player asked to leave.
    Quit,
    /// Close the connection, and say why.
    Dismiss(String),
}

impl Effect {
    /// Waits until a run is no longer held.
    pub(super) fn wait_for(release: impl Future<Output = ()> + Send + 'static, then: Next) -> Self {
        Self::Wait(Box::pin(async {
            release.await;
            Answer(then)
        }))
    }
}

pub type Pending = BoxFuture<'static, Answer>;
pub struct Answer(pub(super) Next);

/// How much a line client gets. A terminal always shows everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Screen,
    Message,
    Notice,
    /// A watched game has moved on.
    Frame,
    /// A tournament has moved on, and its lobby may be worth showing.
    News {
        lobby: bool,
    },
}
