//! A student's lobby.

use super::seat::{COLS, NAME_STYLE, draw_clock};
use super::standings::StandingsTable;
use crate::hall::tournament::Placing;
use crate::screen::{Grid, Point, Style, fitted};
use crate::session::Mode;
use crate::session::view::LobbyView;

const TOP: usize = 5;
/// With two lines of news and a prompt, the lobby just fits a screen.
const LIST_ROWS: usize = 12;
const NAME_COLUMNS: usize = 3;

pub fn draw(lobby: &LobbyView<'_>, mode: Mode, grid: &mut Grid) {
    let seat = lobby.seat;
    let (standings, activities) = lobby.class();
    let own_seat = seat.status.student.seat;
    let own = standings.rows.iter().find(|row| row.seat == own_seat);
    let col = grid.text(0, 0, &fitted(&seat.tournament, 24), Style::YELLOW.bold());
    let name = own.map(|own| own.label(32)).unwrap_or_default();
    grid.text(col + 2, 0, &name, NAME_STYLE);
    draw_clock(seat, grid);
    grid.text(0, 1, "Not you? Type leave, or your own code.", Style::DIM);
    let (state, advice) = lobby.state_and_advice(|kind| kind.to_string());
    let colour = match seat.can_play() {
        true => Style::GREEN,
        false => Style::CYAN,
    };
    grid.text(0, 2, &state, colour.bold());
    grid.text(0, 3, &advice, Style::PLAIN);
    let headline = seat.status.headline;
    if lobby.needs_keys {
        grid.text(0, 4, mode.real_time_tip(), Style::YELLOW.bold());
    } else if let Some(suggestion) = lobby.suggestion() {
        grid.text(0, 4, &suggestion, Style::GREEN);
    }
    if let Some(here) = lobby.arrivals(&standings, &activities) {
        draw_arrivals(here, standings.rows.len(), grid);
    } else {
        let table = StandingsTable {
            headline,
            activities: &activities,
            own: Some(own_seat),
            cols: COLS,
        };
        // The student's own line takes the last place if it is further down.
        let mut rows: Vec<_> = standings.rows.iter().take(LIST_ROWS).collect();
        if let Some(own) = own.filter(|own| rows.iter().all(|row| row.seat != own.seat)) {
            rows[LIST_ROWS - 1] = own;
        }
        table.draw(rows, Point { col: 0, row: TOP }, grid);
    }
    let commands = match seat.status.is_of_class {
        true => "Commands: play, rules, learn, scores, review, class, help, leave, quit",
        false => "Commands: play, rules, learn, scores, replay, review, code, help, leave, quit",
    };
    grid.text(0, grid.rows_used() + 1, commands, Style::DIM);
}

fn draw_arrivals(mut here: Vec<&Placing>, seats: usize, grid: &mut Grid) {
    here.sort_by_key(|row| row.seat);
    let title = format!("In: {} of {seats}", here.len());
    grid.text(0, TOP, &title, Style::BOLD);
    let (room, width) = (LIST_ROWS * NAME_COLUMNS, COLS / NAME_COLUMNS);
    for (index, row) in here.iter().enumerate().take(room) {
        let text = match here.len() - index {
            more @ 2.. if index + 1 == room => format!("and {more} more"),
            _ => row.label(width - 2),
        };
        let col = 2 + index % NAME_COLUMNS * width;
        let row = TOP + 1 + index / NAME_COLUMNS;
        grid.text(col, row, &text, Style::GREEN);
    }
}
