//! The `scores` page of a tournament.

use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::{Content, List, Paging, Place};
use crate::hall::tournament::{self, Activity, Headline, Placing};
use crate::screen::{Grid, Point, Style, TEXT_COLS, count};
use crate::session::link::SeatPass;
use crate::session::{Next, StandingsTable};

const ROWS_PER_PAGE: usize = 16;

pub struct Standings {
    all: Arc<tournament::Standings>,
    skip: usize,
    headline: Headline,
    activities: Vec<Activity>,
    own: usize,
}

pub(in crate::session) fn open(place: Place, seat: &SeatPass, now: Instant) -> Next {
    let (headline, (all, activities)) = (seat.situation(now).headline, seat.class(now));
    let paging = Paging::new(List::Standings, place, all.rows.len(), ROWS_PER_PAGE);
    paging.open(Content::Standings(Standings {
        all,
        skip: paging.skip(),
        headline,
        activities,
        own: seat.seat(),
    }))
}

impl Standings {
    fn rows(&self) -> impl Iterator<Item = &Placing> {
        self.all.rows.iter().skip(self.skip).take(ROWS_PER_PAGE)
    }

    /// Returns a tip for the footer.
    pub fn draw(&self, grid: &mut Grid) -> String {
        let title = format!("Standings of {}", count(self.all.rows.len(), "student"));
        grid.text(0, 0, &title, Style::YELLOW.bold());
        let table = StandingsTable {
            headline: self.headline,
            activities: &self.activities,
            own: Some(self.own),
            cols: TEXT_COLS,
        };
        table.draw(self.rows(), Point { col: 0, row: 2 }, grid);
        let own = self.all.rows.iter().find(|row| row.seat == self.own);
        own.map_or(String::new(), |own| format!("Your rank is {}.", own.rank))
    }

    pub fn to_json(&self) -> Value {
        json!({ "rows": self.rows().map(Placing::to_json).collect::<Value>() })
    }
}
