//! A room for races: before its first race, beside the map, and while the others finish.

use super::lanes::{draw_lanes, draw_shared_lane};
use super::panel::Panel;
use super::race_result;
use super::seat::COLS;
use crate::games::Layout;
use crate::hall::rooms::RaceView;
use crate::hall::{Lane, Motion};
use crate::screen::{
    Grid, PAGE_ROWS, Point, STANDARD, Size, Style, TEXT_COLS, countdown, fitted, whole_seconds,
};
use crate::session::render::race_wording as wording;
use crate::session::screen::{Phase, RaceRoom};
use crate::session::view::{Picture, View};

const NAME_COLUMNS: usize = 4;
const NAME_ROWS: usize = 6;
/// The width of a column of lanes in a window that has room for them right of the standard screen.
const WIDE_LANE_COLS: usize = 27;
/// The lanes that fit under the legend, beside the row that has everybody.
const NEAR_LANES: usize = 5;

/// The size of the grid for a racer whose window has room for every lane.
pub fn wide_size(view: &View<'_>) -> Option<Size> {
    let race = view
        .race_room()?
        .race()
        .filter(|_| view.picture.is_some() && view.page.is_none())?;
    let cols = STANDARD.cols + race.racers.len().div_ceil(PAGE_ROWS) * (WIDE_LANE_COLS + 1);
    (race.racers.len() > NEAR_LANES + 1 && cols < view.window.cols)
        .then_some(Size { cols, ..STANDARD })
}

pub fn draw(room: &RaceRoom, view: &View<'_>, grid: &mut Grid) {
    match (room.race(), view.picture) {
        (None, _) => draw_gathering(room, grid),
        (Some(race), Some(picture)) => draw_racing(room, race, picture, view, grid),
        (Some(race), None) if race.is_over => {
            race_result::draw(room, race, view.mode.redraws(), grid)
        }
        (Some(race), None) => draw_watching(room, race, grid),
    }
}

fn draw_gathering(room: &RaceRoom, grid: &mut Grid) {
    let view = &room.view;
    let title = format!("Race: Find the Way, {}", view.kind.difficulty.name());
    grid.text(0, 0, &title, Style::YELLOW.bold());
    grid.text(0, 1, wording::PITCH, Style::PLAIN);
    grid.text(0, 2, &wording::holds(view.kind), Style::PLAIN);
    if let Some(code) = view.code {
        let col = grid.text(4, 4, "Room: ", Style::BOLD);
        grid.text(col, 4, &code.to_string(), Style::YELLOW.bold());
        let col = grid.text(
            4,
            5,
            "Friends connect, give a name, and type: ",
            Style::PLAIN,
        );
        grid.text(col, 5, &format!("race {code}"), Style::YELLOW.bold());
        if let Some(link) = room.link.as_ref().filter(|link| link.len() <= COLS - 17) {
            grid.text(4, 6, &format!("Or they open {link}"), Style::PLAIN);
        }
    } else {
        grid.text(4, 4, &wording::waiting(room), Style::GREEN.bold());
        grid.text(
            4,
            5,
            "It is a warm-up, and counts for no mark.",
            Style::PLAIN,
        );
    }
    let top = grid.rows_used() + 1;
    grid.text(
        0,
        top,
        &format!("In the room: {}", view.members.len()),
        Style::BOLD,
    );
    let (most, width) = (NAME_ROWS * NAME_COLUMNS, (COLS - 2) / NAME_COLUMNS);
    for (index, member) in view.members.iter().enumerate().take(most) {
        let (text, style) = match view.members.len() - index {
            more @ 2.. if index + 1 == most => (format!("and {more} more"), Style::PLAIN),
            _ if view.own == Some(index) => (
                format!("{} (you)", fitted(&member.name, width - 7)),
                Style::GREEN.bold(),
            ),
            _ if member.away => (
                format!("{} (away)", fitted(&member.name, width - 8)),
                Style::DIM,
            ),
            _ => (fitted(&member.name, width - 1), Style::PLAIN),
        };
        grid.text(
            2 + index % NAME_COLUMNS * width,
            top + 1 + index / NAME_COLUMNS,
            &text,
            style,
        );
    }
    let start = if view.members.len() == 1 {
        "race now, against three computers"
    } else {
        "begin the race"
    };
    let commands = [
        ("start", start),
        ("add, remove", "a computer. Or: add easy, add hard"),
        ("intermediate", "a harder map. Or: beginner, advance"),
        ("help, menu", "read the rules, or leave the room"),
    ];
    let skipped = if view.code.is_some() {
        0
    } else {
        commands.len() - 1
    };
    for (row, (words, meaning)) in (grid.rows_used() + 1..).zip(&commands[skipped..]) {
        grid.text(4, row, words, Style::CYAN.bold());
        grid.text(19, row, meaning, Style::PLAIN);
    }
}

fn draw_racing(
    room: &RaceRoom,
    race: &RaceView,
    picture: Picture<'_>,
    view: &View<'_>,
    grid: &mut Grid,
) {
    picture.world.draw(grid);
    let Layout::Page { panel: at } = picture.kind.about().layout else {
        return;
    };
    match room.hold_left() {
        Some(left) => grid.text(
            at.col,
            at.row,
            &format!(" HELD FOR {} s ", whole_seconds(left)),
            Style::RED.bold().reverse(),
        ),
        None => grid.text(
            at.col,
            at.row,
            &wording::standing(race).unwrap_or_default(),
            Style::YELLOW.bold(),
        ),
    };
    let left = countdown(room.time_left().unwrap_or_default());
    grid.text(TEXT_COLS - left.len(), at.row, &left, Style::GREEN.bold());
    let mut lanes = Vec::from_iter(race.by_place().into_iter().map(|it| &it.lane));
    if let Some(cols) = grid.size().cols.checked_sub(STANDARD.cols + 1) {
        draw_lanes(
            &lanes,
            true,
            Point {
                col: STANDARD.cols + 1,
                row: 0,
            },
            Size {
                cols,
                rows: PAGE_ROWS,
            },
            grid,
        );
    }
    let area = Size {
        cols: TEXT_COLS - at.col,
        rows: NEAR_LANES + 1,
    };
    if lanes.len() > area.rows {
        draw_shared_lane(
            &lanes,
            Point {
                row: PAGE_ROWS - 1,
                ..at
            },
            area.cols,
            grid,
        );
        keep_near(&mut lanes);
    }
    draw_lanes(
        &lanes,
        true,
        Point {
            row: at.row + 1,
            ..at
        },
        area,
        grid,
    );
    // A line client's map stays whole, as a script may read it.
    if let Some(left) = room.until_start().filter(|_| view.mode.redraws()) {
        Panel::on(picture.kind, grid).countdown(Motion::Starting(whole_seconds(left) as u32), None);
    }
}

/// Keeps the two leaders, and the player with their neighbours.
fn keep_near(lanes: &mut Vec<&Lane>) {
    let own = lanes.iter().position(|it| it.is_own).unwrap_or(0);
    lanes.drain(2..own.saturating_sub(1).clamp(2, lanes.len() - 3));
    lanes.truncate(NEAR_LANES);
}

fn draw_watching(room: &RaceRoom, race: &RaceView, grid: &mut Grid) {
    grid.text(0, 0, &wording::waiting(room), Style::GREEN.bold());
    let left = format!(
        "Time left: {}",
        countdown(room.time_left().unwrap_or_default())
    );
    grid.text(COLS - left.len(), 0, &left, Style::GREEN.bold());
    race_result::draw_own(room, race, grid);
    draw_all(race.by_place().into_iter().map(|it| &it.lane), grid);
    let advice = match room.phase() {
        Phase::Watching if room.own().is_some() => {
            "The places and the paths come once the others are done. To leave, type: menu"
        }
        _ => "To read the rules meanwhile, type: help",
    };
    grid.text(
        0,
        grid.rows_used() + 1,
        wording::hidden(room).unwrap_or(advice),
        Style::DIM,
    );
}

/// The page with every lane. Returns a tip for its footer.
pub fn draw_page(lanes: &[Lane], grid: &mut Grid) -> String {
    grid.text(0, 0, "How far everybody has come", Style::YELLOW.bold());
    grid.text(
        0,
        1,
        "E at the exit   ! held   x stopped   ? away",
        Style::DIM,
    );
    draw_all(lanes.iter(), grid);
    String::new()
}

fn draw_all<'a>(lanes: impl Iterator<Item = &'a Lane>, grid: &mut Grid) {
    let area = Size {
        cols: COLS,
        rows: PAGE_ROWS - 6,
    };
    draw_lanes(
        &Vec::from_iter(lanes),
        true,
        Point { col: 0, row: 3 },
        area,
        grid,
    );
}
