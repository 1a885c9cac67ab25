//! The screen that shows a run's result.

use std::sync::Arc;

use tracing::{debug, warn};

use crate::games::{Kind, Outcome};
use crate::hall::{Name, Receipt, SharedRun};
use crate::screen::Message;

pub struct Ended {
    pub run: Arc<SharedRun>,
    /// The last move's sentence, then the outcome.
    pub verdict: Message,
}

impl Ended {
    /// Takes the last move's `message` for the verdict, and leaves a warning in its place if the
    /// result is not saved.
    pub fn new(
        run: Arc<SharedRun>,
        outcome: Outcome,
        receipt: Option<Receipt>,
        name: Option<&Name>,
        message: &mut Message,
    ) -> Self {
        let verdict = verdict(&std::mem::take(message).text, outcome);
        let (name, kind, points) = (name.map(Name::as_str), run.kind, outcome.points);
        if let Some(Receipt { run, .. }) = receipt {
            debug!(name, %kind, points, %run, "a run ended");
        } else {
            warn!(name, %kind, points, "a run ended and is not saved yet");
            let text = "This result was not saved. The server keeps trying; tell the host.";
            *message = Message::warning(text);
        }
        Self { run, verdict }
    }
}

/// The outcome's sentence for an onlooker. A battle's sentence names its winner already.
pub fn verdict_on(player: &str, kind: Kind, outcome: Outcome) -> Message {
    match kind.is_battle() {
        true => verdict("", outcome),
        false => verdict(&format!("{player}:"), outcome),
    }
}

fn verdict(lead: &str, outcome: Outcome) -> Message {
    let text = format!("{lead} {}", outcome.text);
    match outcome.won {
        true => Message::good(text.trim_start()),
        false => Message::bad(text.trim_start()),
    }
}
