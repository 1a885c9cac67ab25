//! What stands beside and under a game's picture once it is only looked at.

use super::seat::Seated;
use crate::games::{Kind, Outcome, World};
use crate::screen::{Grid, Message, Point, Style};

/// The room that a game's picture leaves free, filled from the top.
pub struct Panel<'a> {
    grid: &'a mut Grid,
    at: Point,
}

impl<'a> Panel<'a> {
    /// Draws the picture too.
    pub fn beside(world: &dyn World, kind: Kind, grid: &'a mut Grid) -> Self {
        world.draw(grid);
        let at = kind.game.about().panel;
        Self { grid, at }
    }

    pub fn line(&mut self, text: &str, style: Style) {
        self.grid.text(self.at.col, self.at.row, text, style);
        self.at.row += 1;
    }

    pub fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line, Style::PLAIN));
    }

    /// The round and its time, if the run is a tournament's.
    pub fn clock(&mut self, seat: Option<&Seated>) {
        for (text, style) in seat.into_iter().flat_map(Seated::clock_lines) {
            self.line(&text, style);
        }
    }

    pub fn points(&mut self, outcome: Outcome) {
        self.line(&format!("Points: {}", outcome.points), Style::YELLOW.bold());
    }
}

/// The outcome's sentence, after some other words.
pub fn verdict(lead: &str, outcome: Outcome) -> Message {
    let text = format!("{lead} {}", outcome.text);
    match outcome.won {
        true => Message::good(text),
        false => Message::bad(text),
    }
}
