//! The `who` page: the live games.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Content, List, Paging, Place};
use crate::hall::{Hall, LiveGame, Name};
use crate::screen::{Grid, Style, clock, count, padded};
use crate::session::Next;
use crate::session::json::board;

const ROWS_PER_PAGE: usize = 16;

pub struct Who {
    total: usize,
    games: Vec<LiveGame>,
}

pub(super) fn open(place: Place, hall: &Hall, now: Instant) -> Next {
    let total = hall.players.live.count();
    let paging = Paging::new(List::Who, place, total, ROWS_PER_PAGE);
    let games = hall.players.live.list(paging.skip(), ROWS_PER_PAGE, now);
    paging.open(Content::Who(Who { total, games }))
}

impl Who {
    /// Returns a tip for the footer.
    pub fn draw(&self, grid: &mut Grid) -> String {
        if self.games.is_empty() {
            grid.text(0, 0, "Nobody is in a run just now.", Style::BOLD);
            return String::new();
        }
        let line = |player: &str, time: &str, game: &str| {
            format!("{} {time:>7}  {game}", padded(player, Name::MAX_COLS))
        };
        grid.text(0, 0, &count(self.total, "live game"), Style::YELLOW.bold());
        grid.text(0, 2, &line("Name", "Time", "Game"), Style::DIM);
        for (row, game) in (3..).zip(&self.games) {
            let time = clock(game.played.as_millis() as i64);
            let text = line(&game.player, &time, &game.board.to_string());
            grid.text(0, row, &text, Style::PLAIN);
        }
        "To see one, type: watch NAME".into()
    }

    pub fn to_json(&self) -> Value {
        let games = self.games.iter().map(|game| {
            let mut value = board(game.board);
            value["name"] = game.player.as_str().into();
            value["play_ms"] = (game.played.as_millis() as u64).into();
            value
        });
        json!({ "total": self.total, "games": games.collect::<Value>() })
    }
}
