//! The Ended state: shows the result, and offers another run.

use std::sync::Arc;

use tracing::{debug, warn};

use super::panel::{Panel, verdict};
use super::seat::Seated;
use crate::games::{Outcome, Viewport};
use crate::hall::{Name, Receipt, RunState, SharedRun};
use crate::screen::{Grid, Message, Style};

pub const PROMPT: &str = "Type again, menu, scores or quit> ";

pub struct Ended {
    pub table: Arc<SharedRun>,
    pub outcome: Outcome,
    /// The last move's sentence, then the outcome.
    pub verdict: Message,
}

impl Ended {
    /// If the run is over, takes the last move's message for the verdict, and
    /// leaves in its place what the player must know about saving.
    pub fn of(table: &Arc<SharedRun>, name: Option<&Name>, message: &mut Message) -> Option<Self> {
        let (outcome, receipt) =
            table.visible(|it| Some((it.run.world().outcome()?, it.receipt)))??;
        let last = std::mem::take(message);
        let (name, kind, points) = (name.map(Name::as_str), table.kind, outcome.points);
        if let Some(Receipt { run, .. }) = receipt {
            debug!(name, %kind, points, %run, "a run ended");
        } else {
            warn!(name, %kind, points, "a run ended and is not saved yet");
            let text = "This result was not saved. The server keeps trying; tell the host.";
            *message = Message::warning(text);
        }
        Some(Self {
            table: Arc::clone(table),
            outcome,
            verdict: verdict(&last.text, outcome),
        })
    }

    pub fn draw(&self, seat: Option<&Seated>, viewport: &Viewport, grid: &mut Grid) {
        (self.table).visible(|state| self.draw_state(state, seat, viewport, grid));
    }

    fn draw_state(
        &self,
        state: &RunState,
        seat: Option<&Seated>,
        viewport: &Viewport,
        grid: &mut Grid,
    ) {
        let mut panel = Panel::beside(state.run.world(), self.table.kind, viewport, grid);
        panel.points(self.outcome);
        let Some(receipt) = state.receipt else {
            return panel.line("NOT SAVED", Style::RED.bold());
        };
        if seat.is_some() {
            panel.line(&format!("Run: {}", receipt.run), Style::PLAIN);
            panel.line("", Style::PLAIN);
            return panel.clock(seat);
        }
        match receipt.standing {
            None => panel.line("Guests are not ranked.", Style::PLAIN),
            Some(standing) => {
                let rank = format!("Rank: {} of {}", standing.rank, standing.players);
                panel.line(&rank, Style::BOLD);
                panel.line(&format!("Personal best: {}", standing.best), Style::PLAIN);
                if standing.improved && standing.best > 0 {
                    panel.line("That is a new best!", Style::GREEN.bold());
                }
            }
        }
        panel.line(&format!("Run: {}", receipt.run), Style::PLAIN);
        if state.bot {
            panel.line("Played by a bot.", Style::PLAIN);
        }
        panel.line("See it again: replay", Style::PLAIN);
    }
}
