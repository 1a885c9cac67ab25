//! The panel of text beside a game's picture.

use crate::games::{Foot, Kind, Layout, Outcome, Viewport};
use crate::hall::Motion;
use crate::screen::{Grid, Point, Style};
use crate::session::view::Picture;

const COUNTDOWN_ROW: usize = 9;
/// The width of a panel that covers a part of the picture, with a margin on each side.
const CARD_COLS: usize = 25;

/// The room that a game's picture gives to other text, filled from the top.
pub struct Panel<'a> {
    grid: &'a mut Grid,
    at: Point,
    pub kind: Kind,
}

impl<'a> Panel<'a> {
    /// Draws the picture, and gives the panel beside it.
    pub fn beside(picture: Picture<'_>, viewport: &Viewport, grid: &'a mut Grid) -> Self {
        viewport.draw(picture.world, picture.kind, Foot::Prompt, grid);
        Self::on(picture.kind, grid)
    }

    /// The panel of a grid that has the picture already.
    pub fn on(kind: Kind, grid: &'a mut Grid) -> Self {
        let at = match kind.game.about().layout {
            Layout::Page { panel } => panel,
            Layout::Window => Point {
                col: grid.size().cols - CARD_COLS + 1,
                row: 1,
            },
        };
        Self { grid, at, kind }
    }

    pub fn line(&mut self, text: &str, style: Style) {
        if self.kind.fills_window() {
            self.grid.shade(self.at.col - 1, self.at.row, CARD_COLS);
        }
        self.grid.text(self.at.col, self.at.row, text, style);
        self.at.row += 1;
    }

    /// A line that begins with the badge of a battle's player.
    pub fn badged(&mut self, (badge, look): (&str, Style), text: &str, style: Style) {
        let col = self.grid.text(self.at.col, self.at.row, badge, look);
        self.grid.text(col + 1, self.at.row, text, style);
        self.at.row += 1;
    }

    /// Before a run moves, puts the seconds that are left on its picture, with the
    /// player's own badge in a battle.
    pub fn countdown(&mut self, motion: Motion, own: Option<(&str, Style)>) {
        let Motion::Starting(seconds) = motion else {
            return;
        };
        let middle = match self.kind.fills_window() {
            true => self.grid.size().cols / 2,
            false => self.at.col / 2 - 3,
        };
        let style = Style::YELLOW.bold().reverse();
        let last = COUNTDOWN_ROW + 1 + usize::from(own.is_some());
        for row in COUNTDOWN_ROW - 1..=last {
            self.grid.fill(middle - 9, row, 18, b' ', style);
        }
        let text = format!("GET READY: {seconds}");
        self.grid.centred(middle, COUNTDOWN_ROW, &text, style);
        if let Some((badge, look)) = own {
            let row = COUNTDOWN_ROW + 1;
            let col = self.grid.text(middle - 5, row, "You are ", style);
            self.grid.text(col, row, badge, look);
        }
    }

    pub fn lines(&mut self, lines: &[&str]) {
        lines.iter().for_each(|line| self.line(line, Style::PLAIN));
    }

    /// A battle has no points, so it gets no line.
    pub fn points(&mut self, outcome: Outcome) {
        if !self.kind.is_battle() {
            self.line(&format!("Points: {}", outcome.points), Style::YELLOW.bold());
        }
    }
}
