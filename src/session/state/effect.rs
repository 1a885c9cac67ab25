//! What a session asks of its driver.

use futures::future::BoxFuture;

use super::State;
use crate::session::Mode;
use crate::session::error::Result;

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
    /// A tournament has moved on, and its lobby may be worth showing.
    News {
        lobby: bool,
    },
}
