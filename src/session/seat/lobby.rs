//! What a student sees outside a run.

use super::{NAME_STYLE, Seated, StandingsTable};
use crate::hall::tournament::{Activity, Placing, Stage, Standings};
use crate::screen::{Grid, Point, Style, TEXT_COLS, count, countdown, fitted};
use crate::session::link::SeatStatus;
use crate::session::{Mode, real_time};

/// Leaves room for the mark that a line client gets before unasked output.
pub const COLS: usize = TEXT_COLS - 2;
const TOP: usize = 5;
/// With two lines of news and a prompt, the lobby just fits a screen.
const LIST_ROWS: usize = 12;
const NAME_COLUMNS: usize = 3;

impl Seated {
    pub fn draw_lobby(&self, mode: Mode, grid: &mut Grid) {
        let (standings, activities) = self.pass.class(self.seen.1);
        let own = standings
            .rows
            .iter()
            .find(|row| row.seat == self.pass.seat());
        let col = grid.text(
            0,
            0,
            &fitted(self.pass.tournament(), 24),
            Style::YELLOW.bold(),
        );
        let name = own.map(|own| own.label(32)).unwrap_or_default();
        grid.text(col + 2, 0, &name, NAME_STYLE);
        self.draw_clock(grid);
        grid.text(0, 1, "Not you? Type leave, or your own code.", Style::DIM);
        let (state, advice) = self.state_and_advice();
        let colour = if self.can_play() {
            Style::GREEN
        } else {
            Style::CYAN
        };
        grid.text(0, 2, &state, colour.bold());
        grid.text(0, 3, &advice, Style::PLAIN);
        let headline = self.situation().headline;
        let is_to_come = self.can_play() || headline.round < headline.rounds && self.is_waiting();
        if mode != Mode::Keys
            && is_to_come
            && self.coming_kind().is_some_and(|kind| kind.is_real_time())
        {
            grid.text(0, 4, real_time::TIP, Style::YELLOW.bold());
        }
        let scored = |row: &Placing| row.scores.iter().any(Option::is_some);
        if matches!(headline.stage, Stage::Waiting | Stage::Open)
            && !standings.rows.iter().any(scored)
        {
            draw_arrivals(&standings, &activities, grid);
        } else {
            let table = StandingsTable {
                headline,
                activities: &activities,
                own: Some(self.pass.seat()),
                cols: COLS,
            };
            // The student's own line takes the last place if it is further down.
            let mut rows: Vec<_> = standings.rows.iter().take(LIST_ROWS).collect();
            if let Some(own) = own.filter(|own| rows.iter().all(|row| row.seat != own.seat)) {
                rows[LIST_ROWS - 1] = own;
            }
            table.draw(rows, Point { col: 0, row: TOP }, grid);
        }
        let commands = "Commands: play, rules, scores, replay, code, help, leave, quit";
        grid.text(0, grid.rows_used() + 1, commands, Style::DIM);
    }

    /// Stands in for a run's picture, which nobody may study while the clock stands still.
    pub fn draw_pause(&self, grid: &mut Grid) {
        grid.text(30, 8, "      PAUSED      ", Style::YELLOW.bold().reverse());
        grid.text(
            14,
            10,
            "Your run is hidden until the host lets the round go on.",
            Style::PLAIN,
        );
        self.draw_corner(grid);
    }

    fn state_and_advice(&self) -> (String, String) {
        let SeatStatus { headline, chance } = *self.situation();
        let coming = |round: usize| match self.pass.round(round) {
            Some((kind, length)) => {
                format!(
                    "Next: {kind}, for {}. To prepare, type: rules",
                    countdown(length)
                )
            }
            None => String::new(),
        };
        let (round, rounds) = (headline.round, headline.rounds);
        let open = format!("Round {round} of {rounds} is open.");
        match (chance, headline.stage) {
            _ if headline.paused => (
                "The tournament is paused.".into(),
                "Wait for the host.".into(),
            ),
            (Some(chance), _) if chance.begun => (
                "Your run goes on, and so does its clock.".into(),
                "To go back to it, type: play".into(),
            ),
            (Some(chance), _) => (
                match chance.make_up {
                    0 => format!("{open} Type play to begin."),
                    _ => format!(
                        "You have a make-up for round {}. Type play to start its clock.",
                        chance.round
                    ),
                },
                format!("You have one attempt at {}.", chance.kind),
            ),
            (None, Stage::Waiting) => (
                format!(
                    "You are in. The host will start the first of {}.",
                    count(rounds, "round")
                ),
                coming(1),
            ),
            (None, Stage::Open) => (open, "You are done. Wait for the others.".into()),
            (None, Stage::Between) => (format!("{headline}."), coming(round + 1)),
            (None, Stage::Played | Stage::Ended) => {
                (format!("{headline}."), "Thank you for playing!".into())
            }
        }
    }
}

fn draw_arrivals(standings: &Standings, activities: &[Activity], grid: &mut Grid) {
    let is_in = |row: &&Placing| activities[row.seat - 1] != Activity::Absent;
    let mut here: Vec<_> = standings.rows.iter().filter(is_in).collect();
    here.sort_by_key(|row| row.seat);
    let title = format!("In: {} of {}", here.len(), standings.rows.len());
    grid.text(0, TOP, &title, Style::BOLD);
    let (room, width) = (LIST_ROWS * NAME_COLUMNS, COLS / NAME_COLUMNS);
    for (index, row) in here.iter().enumerate().take(room) {
        let text = match here.len() - index {
            more @ 2.. if index + 1 == room => format!("and {more} more"),
            _ => row.label(width - 2),
        };
        let (col, row) = (
            2 + index % NAME_COLUMNS * width,
            TOP + 1 + index / NAME_COLUMNS,
        );
        grid.text(col, row, &text, Style::GREEN);
    }
}
