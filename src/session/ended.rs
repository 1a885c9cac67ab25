//! The Ended state: shows the result, and offers another run.

use std::time::Instant;

use tracing::{debug, warn};

use super::playing::Playing;
use super::{Next, Visitor};
use crate::games::{Kind, Outcome, Run};
use crate::hall::{Name, Receipt};
use crate::screen::{Grid, Message, Style};

pub const PROMPT: &str = "Type again, menu, scores or quit> ";

pub struct Ended {
    run: Run,
    outcome: Outcome,
    /// The last move's sentence, then the outcome.
    verdict: Message,
    /// `None` if the result is not in the database.
    receipt: Option<Receipt>,
}

impl Ended {
    pub fn new(run: Run, outcome: Outcome, last: Message) -> Self {
        let text = format!("{} {}", last.text, outcome.text);
        let verdict = match outcome.won {
            true => Message::good(text),
            false => Message::bad(text),
        };
        Self {
            run,
            outcome,
            verdict,
            receipt: None,
        }
    }

    /// Takes the hall's answer, and returns what the player must know of it.
    pub fn saved(&mut self, receipt: Option<Receipt>, name: Option<&Name>) -> Message {
        self.receipt = receipt;
        let (name, kind, points) = (name.map(Name::as_str), self.kind(), self.outcome.points);
        let Some(Receipt { run, .. }) = receipt else {
            warn!(name, %kind, points, "a run ended and was not saved");
            let text = "This result was not saved: the server cannot store it. Tell the host.";
            return Message::warning(text);
        };
        debug!(name, %kind, points, %run, "a run ended");
        Message::default()
    }

    pub fn kind(&self) -> Kind {
        self.run.kind()
    }

    pub fn verdict(&self) -> &Message {
        &self.verdict
    }

    pub fn on_line(&self, line: &str, visitor: &Visitor, now: Instant) -> Next {
        match line {
            "again" | "a" => Playing::start(self.kind(), visitor, now),
            _ => Next::Stay(Message::warning(
                "This run is over. For another one, type: again",
            )),
        }
    }

    pub fn draw(&self, grid: &mut Grid) {
        self.run.world().draw(grid);
        let panel = self.kind().game.about().panel;
        let mut row = panel.row;
        let mut line = |text: &str, style: Style| {
            grid.text(panel.col, row, text, style);
            row += 1;
        };
        line(
            &format!("Points: {}", self.outcome.points),
            Style::YELLOW.bold(),
        );
        let Some(receipt) = self.receipt else {
            return line("NOT SAVED", Style::RED.bold());
        };
        match receipt.standing {
            None => line("Guests are not ranked.", Style::PLAIN),
            Some(standing) => {
                line(
                    &format!("Rank: {} of {}", standing.rank, standing.players),
                    Style::BOLD,
                );
                line(&format!("Personal best: {}", standing.best), Style::PLAIN);
                if standing.improved && standing.best > 0 {
                    line("That is a new best!", Style::GREEN.bold());
                }
            }
        }
        line(&format!("Run: {}", receipt.run), Style::PLAIN);
    }
}
