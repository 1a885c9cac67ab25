//! The page of a player who has finished today's daily map.

use super::BoardExcerpt;
use crate::games::Tally;
use crate::screen::{clock, count};

pub struct DailyResult {
    pub date: String,
    pub streak: usize,
    pub tally: Tally,
    /// The top of the board that has the player's line.
    pub board: Option<BoardExcerpt>,
}

impl DailyResult {
    pub const ROWS: usize = 10;

    /// A line that says how the player did, and nothing about the map.
    pub fn text_to_share(&self) -> String {
        let own = self.board.as_ref().and_then(|board| board.own.as_ref());
        let (points, play_ms) = own.map_or((0, 0), |own| (own.points, own.play_ms));
        let guesses = match self.tally.guesses {
            1 => "1 guess".into(),
            guesses => format!("{guesses} guesses"),
        };
        let (date, hints, time) = (&self.date, count(self.tally.hints, "hint"), clock(play_ms));
        format!(
            "Boomhall {date}: {points}/1000, {guesses}, {hints}, {time}, streak {}",
            self.streak
        )
    }
}
