//! The end of a race: the places, and the paths side by side.

use super::seat::COLS;
use crate::hall::rooms::{RaceView, RacerView};
use crate::screen::{Grid, Point, Size, Style, fitted, padded};
use crate::session::render::race_wording as wording;
use crate::session::screen::{PATHS_PER_PAGE, RaceRoom};

const TABLE_ROWS: usize = 2 * PATHS_PER_PAGE;
const NAME_COLS: usize = 24;
/// A character of a small map stands for this many rows and columns.
const SCALE: usize = 3;
const SMALL_MAP: Size = Size { cols: 17, rows: 7 };

/// With `plays_paths`, the paths are drawn as far as they have played, and otherwise whole.
pub fn draw(room: &RaceRoom, race: &RaceView, plays_paths: bool, grid: &mut Grid) {
    grid.text(0, 0, &wording::verdict(race), Style::GREEN.bold());
    let next = format!(
        "{} in the room. Next map: {}",
        room.view.members.len(),
        room.view.kind.difficulty.name()
    );
    grid.text(COLS - next.len(), 0, &next, Style::PLAIN);
    draw_own(room, race, grid);
    let (racers, first) = (
        race.by_place(),
        room.page.min(room.pages() - 1) * PATHS_PER_PAGE,
    );
    let listed = &racers[first - first % TABLE_ROWS..];
    draw_table(&listed[..listed.len().min(TABLE_ROWS)], grid);

    let played = if plays_paths {
        room.paths_played()
    } else {
        1.0
    };
    let time = (race.last_visit_ms() as f64 * played).ceil() as u64;
    let top = grid.rows_used() + usize::from(listed.len() < TABLE_ROWS);
    for (index, racer) in racers[first..].iter().take(PATHS_PER_PAGE).enumerate() {
        draw_path(
            racer,
            time,
            Point {
                col: index * (SMALL_MAP.cols + 3),
                row: top,
            },
            grid,
        );
    }
    let mut legend = String::from(wording::hidden(room).unwrap_or("# walked   ! a guess"));
    if room.pages() > 1 {
        legend += &format!(
            "   Page {} of {}: next, back",
            first / PATHS_PER_PAGE + 1,
            room.pages()
        );
    }
    grid.text(0, grid.rows_used(), &legend, Style::DIM);
    let commands = match room.view.code {
        Some(_) => "For a rematch, type: start   Or: review, review RUN, replay RUN, paths, menu",
        None => "Your teacher starts the next. Type review, review RUN, replay RUN or menu.",
    };
    grid.text(0, grid.rows_used(), commands, Style::CYAN.bold());
}

/// The second row: the player's own result, and the room's code.
pub fn draw_own(room: &RaceRoom, race: &RaceView, grid: &mut Grid) {
    if let Some(result) = room.own_result() {
        let col = grid.text(
            0,
            1,
            &format!("Place: {} of {}", result.place, race.size),
            Style::YELLOW.bold(),
        );
        let col = grid.text(
            col + 3,
            1,
            &format!("Steps: {}   Points: {}", result.tally.steps, result.points),
            Style::PLAIN,
        );
        match result.run {
            Some(run) => grid.text(col + 3, 1, &format!("Run: {run}"), Style::PLAIN),
            None => grid.text(col + 3, 1, "NOT SAVED", Style::RED.bold()),
        };
    }
    if let Some(code) = room.view.code.map(|code| format!("Room: {code}")) {
        grid.text(COLS - code.len(), 1, &code, Style::BOLD);
    }
}

fn draw_table(racers: &[&RacerView], grid: &mut Grid) {
    let line = |place: &str, name: &str, [time, guesses, hints, score, run]: [String; 5]| {
        let name = padded(&fitted(name, NAME_COLS), NAME_COLS);
        format!("{place:>3}  {name}{time:>9}{guesses:>9}{hints:>7}{score:>13}{run:>9}")
    };
    let titles = ["Result", "Guesses", "Hints", "Total score", "Run"].map(String::from);
    grid.text(0, 2, &line("#", "Name", titles), Style::DIM);
    for (row, racer) in (3..).zip(racers) {
        let (lane, result) = (&racer.lane, racer.result.as_ref());
        let figures = [
            Some(wording::outcome(racer)),
            result.map(|it| it.tally.guesses.to_string()),
            result.map(|it| it.tally.hints.to_string()),
            racer.score.map(|it| it.to_string()),
            result.and_then(|it| it.run).map(|it| it.to_string()),
        ];
        let style = if lane.is_own {
            Style::YELLOW.bold()
        } else {
            Style::PLAIN
        };
        grid.text(
            0,
            row,
            &line(
                &lane.place.to_string(),
                &lane.name,
                figures.map(Option::unwrap_or_default),
            ),
            style,
        );
    }
}

/// Draws a racer's name, and under it their path up to a play time.
fn draw_path(racer: &RacerView, time: u64, at: Point, grid: &mut Grid) {
    let Some(result) = &racer.result else { return };
    let colour = if racer.lane.is_own {
        Style::YELLOW
    } else {
        Style::CYAN
    };
    let title = format!("{}. {}", racer.lane.place, racer.lane.name);
    grid.text(
        at.col,
        at.row,
        &fitted(&title, SMALL_MAP.cols),
        colour.bold(),
    );
    for row in 1..=SMALL_MAP.rows {
        grid.fill(at.col, at.row + row, SMALL_MAP.cols, b'.', Style::DIM);
    }
    let mut put = |cell: Point, glyph: u8, style: Style| {
        grid.put(
            at.col + cell.col / SCALE,
            at.row + 1 + cell.row / SCALE,
            glyph,
            style,
        );
    };
    let walked = &result.path[..result.path.partition_point(|it| it.time <= time)];
    walked.iter().for_each(|it| put(it.cell, b'#', colour));
    put(
        walked.last().map_or(Point::default(), |it| it.cell),
        b'@',
        colour.bold().reverse(),
    );
    (walked.iter().filter(|it| it.is_guess)).for_each(|it| put(it.cell, b'!', Style::RED.bold()));
}
