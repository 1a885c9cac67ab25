//! The map with its rulers, and the status and legend beside it.

use std::sync::LazyLock;

use super::CLUES;
use super::map::{COLS, Cell, ENTRANCE, EXIT, ROWS, boom_count};
use super::rules::BoomWorld;
use crate::games::lives_style;
use crate::screen::{Grid, Point, STANDARD, Size, Style};

const TITLE: &str = "FIND THE WAY";
const PANEL_COL: usize = 56;
const LEGEND_ROW: usize = 8;
pub const FREE_PANEL: Point = Point {
    col: PANEL_COL,
    row: 14,
};

/// Each number ends above its column.
const RULER: &str = "+1---5---10---15---20---25---30---35---40---45---50+";

type Symbol = (u8, Style);

const PLAYER: Symbol = (b'@', Style::YELLOW.bold().reverse());
const PLAYER_HURT: Symbol = (b'@', Style::RED.bold().reverse());
const START: Symbol = (b'S', Style::GREEN.bold());
const GOAL: Symbol = (b'E', Style::GREEN.bold().reverse());
const MASKED: Symbol = (b'*', Style::DIM);
const WALKED: Symbol = (b'.', Style::GREEN.bold());
const HIT: Symbol = (b'X', Style::RED.bold().reverse());
const MISSED: Symbol = (b'o', Style::RED.bold());

const LEGEND: [[(Symbol, &str); 2]; 3] = [
    [(PLAYER, "you"), (MASKED, "unknown")],
    [(START, "start"), (WALKED, "walked")],
    [(GOAL, "exit"), (HIT, "boom hit")],
];

/// All that is the same in every run.
static BACKDROP: LazyLock<Grid> = LazyLock::new(|| {
    let mut grid = Grid::new(Size {
        rows: ROWS + 1,
        ..STANDARD
    });
    grid.text(0, 0, RULER, Style::DIM);
    for row in 1..=ROWS {
        grid.put(0, row, b'|', Style::DIM);
        grid.fill(1, row, COLS, MASKED.0, MASKED.1);
        grid.put(COLS + 1, row, b'|', Style::DIM);
        draw_row_number(row, Style::DIM, &mut grid);
    }
    grid.text(PANEL_COL, 0, TITLE, Style::YELLOW.bold());
    for (row, pair) in (LEGEND_ROW..).zip(LEGEND) {
        for (col, ((glyph, style), meaning)) in [PANEL_COL, PANEL_COL + 10].into_iter().zip(pair) {
            grid.put(col, row, glyph, style);
            grid.text(col + 2, row, meaning, Style::PLAIN);
        }
    }
    grid
});

pub fn draw(run: &BoomWorld, grid: &mut Grid) {
    grid.stamp(&BACKDROP);
    let (col, marked) = (run.at.col + 1, Style::YELLOW.bold());
    grid.put(col, 0, RULER.as_bytes()[col], marked.reverse());
    draw_row_number(run.at.row + 1, marked, grid);
    symbols(run, |cell, (glyph, style)| {
        grid.put(cell.col + 1, cell.row + 1, glyph, style);
    });
    draw_status(run, grid);
    finish_legend(run, grid);
}

/// The number is on the right, so that a map row starts its line.
fn draw_row_number(row: usize, style: Style, grid: &mut Grid) {
    grid.figure(COLS + 2 + usize::from(row < 10), row, "", row, style);
}

/// The map's rows as they are drawn, without the frame.
pub fn rows(run: &BoomWorld) -> [String; ROWS] {
    let mut rows = [[MASKED.0; COLS]; ROWS];
    symbols(run, |cell, (glyph, _)| rows[cell.row][cell.col] = glyph);
    rows.map(|row| String::from_utf8_lossy(&row).into())
}

/// Gives the symbol of each cell that is not masked. Later ones cover earlier ones.
fn symbols(run: &BoomWorld, mut put: impl FnMut(Cell, Symbol)) {
    if run.shows_booms() {
        run.map.booms.iter().for_each(|cell| put(cell, MISSED));
    }
    run.walked.iter().for_each(|cell| put(cell, WALKED));
    if run.kind.variant == CLUES {
        for cell in run.walked.and(&run.map.booms.with_neighbours()).iter() {
            put(cell, clue(run.map.booms.around(cell)));
        }
    }
    let hit = run.walked.and(&run.map.booms);
    hit.iter().for_each(|cell| put(cell, HIT));
    put(ENTRANCE, START);
    put(EXIT, GOAL);
    let hurt = run.map.booms.contains(run.at);
    put(run.at, if hurt { PLAYER_HURT } else { PLAYER });
}

fn draw_status(run: &BoomWorld, grid: &mut Grid) {
    let kind = run.kind;
    let booms = boom_count(kind.difficulty);
    let col = grid.figure(PANEL_COL + TITLE.len() + 2, 0, "", booms, Style::PLAIN);
    grid.text(col + 1, 0, "booms", Style::PLAIN);
    let col = grid.text(PANEL_COL, 1, kind.difficulty.name(), Style::PLAIN);
    grid.text(col + 1, 1, kind.variant.name(), Style::PLAIN);

    grid.figure(PANEL_COL, 3, "Lives: ", run.lives, lives_style(run.lives));
    grid.figure(PANEL_COL, 4, "Steps: ", run.steps, Style::BOLD);
    let near = run.clue(run.at);
    if let Some(near) = near {
        let style = if near == 0 { Style::BOLD } else { clue(near).1 };
        grid.figure(PANEL_COL, 5, "Near: ", near, style);
    }
    if run.is_over() {
        let row = 5 + usize::from(near.is_some());
        grid.text(PANEL_COL, row, run.rating(), Style::CYAN.bold());
    }
}

fn finish_legend(run: &BoomWorld, grid: &mut Grid) {
    let mut row = LEGEND_ROW + LEGEND.len();
    if run.kind.variant == CLUES {
        let col = grid.text(PANEL_COL, row, "1-8", clue(1).1);
        grid.text(col + 1, row, "booms around it", Style::PLAIN);
        row += 1;
    }
    if run.shows_booms() {
        grid.put(PANEL_COL, row, MISSED.0, MISSED.1);
        grid.text(PANEL_COL + 2, row, "a boom you missed", Style::PLAIN);
    }
}

fn clue(near: usize) -> Symbol {
    let colour = match near {
        1 => Style::CYAN,
        2 => Style::YELLOW,
        _ => Style::MAGENTA,
    };
    (b'0' + near as u8, colour.bold())
}
