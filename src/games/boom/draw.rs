//! The map with its rulers, and the status and legend beside it.

use std::sync::LazyLock;

use super::Mode;
use super::cells::{COLS, Cell, ROWS};
use super::close_up::CloseUp;
use super::map::boom_count;
use super::rules::BoomWorld;
use super::symbols::{
    self, CLEARED, FLAG, GOAL, GUESSED, HIT, MASKED, MISSED, Marks, PLAYER, PROVEN_BOOM,
    PROVEN_SAFE, START, Symbol, WALKED, clue,
};
use crate::games::lives_style;
use crate::screen::{Grid, Point, STANDARD, Size, Style};

const TITLE: &str = "FIND THE WAY";
const PANEL_COL: usize = 56;
const HITS_ROW: usize = 6;
const LEGEND_ROW: usize = 8;
/// While there is something to explain, a close-up with so many cells a side covers the legend.
const CLOSE_UP_SIDE: usize = 5;
pub const FREE_PANEL: Point = Point {
    col: PANEL_COL,
    row: 14,
};

/// Each number ends above its column.
const RULER: &str = "+1---5---10---15---20---25---30---35---40---45---50+";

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
        draw_legend(&pair, 10, row, &mut grid);
    }
    grid
});

pub fn point_of(cell: Cell) -> Point {
    Point {
        col: cell.col + 1,
        row: cell.row + 1,
    }
}

pub fn cell_at(point: Point) -> Option<Cell> {
    let cell = Cell::new(point.row.checked_sub(1)?, point.col.checked_sub(1)?);
    (cell.row < ROWS && cell.col < COLS).then_some(cell)
}

pub fn draw(run: &BoomWorld, grid: &mut Grid) {
    draw_plain(run, grid);
    let Some(explanation) = run.explanation() else {
        return;
    };
    let marks = Marks::of(explanation);
    let centre = marks.guess.or(run.hinted).unwrap_or(run.at);
    explain(run, &marks, centre, grid);
    // The map keeps its symbols, which scripts read.
    for Point { col, row } in marks.safe.iter().map(point_of) {
        grid.restyle(col, row, PROVEN_SAFE.1);
    }
}

/// Draws a run with nothing explained.
pub fn draw_plain(run: &BoomWorld, grid: &mut Grid) {
    grid.stamp(&BACKDROP);
    let (col, marked) = (run.at.col + 1, Style::YELLOW.bold());
    grid.put(col, 0, RULER.as_bytes()[col], marked.reverse());
    draw_row_number(run.at.row + 1, marked, grid);
    symbols::each(run, |cell, (glyph, style)| {
        grid.put(cell.col + 1, cell.row + 1, glyph, style);
    });
    draw_status(run, grid);
    finish_legend(run, grid);
}

/// Lights up the marked clues on the map, and puts a close-up in the legend's place.
pub fn explain(run: &BoomWorld, marks: &Marks, centre: Cell, grid: &mut Grid) {
    for cell in marks.clues.iter().filter(|&cell| cell != run.at) {
        let Point { col, row } = point_of(cell);
        grid.restyle(col, row, Style::BOLD.reverse());
    }
    let at = Point {
        col: PANEL_COL,
        row: LEGEND_ROW - 1,
    };
    for row in at.row..FREE_PANEL.row {
        grid.fill(at.col, row, STANDARD.cols, b' ', Style::PLAIN);
    }
    let wanted = marks.clues.or(&marks.booms);
    CloseUp::around(centre, &wanted, CLOSE_UP_SIDE, run.map.exit, at).draw(run, marks, grid);
    let legend = [
        (PROVEN_SAFE, "safe"),
        (PROVEN_BOOM, "boom"),
        (GUESSED, "guess"),
    ];
    let used = [
        !marks.safe.is_empty(),
        !marks.booms.is_empty(),
        marks.guess.is_some(),
    ];
    let legend = Vec::from_iter(
        legend
            .into_iter()
            .zip(used)
            .filter_map(|(it, used)| used.then_some(it)),
    );
    draw_legend(&legend, 8, FREE_PANEL.row - 1, grid);
}

/// The number is on the right, so that a map row starts its line.
fn draw_row_number(row: usize, style: Style, grid: &mut Grid) {
    grid.figure(COLS + 2 + usize::from(row < 10), row, "", row, style);
}

fn draw_status(run: &BoomWorld, grid: &mut Grid) {
    let kind = run.kind;
    let booms = boom_count(kind.difficulty);
    let col = grid.figure(PANEL_COL + TITLE.len() + 2, 0, "", booms, Style::PLAIN);
    grid.text(col + 1, 0, "booms", Style::PLAIN);
    let col = grid.text(PANEL_COL, 1, kind.difficulty.name(), Style::PLAIN);
    grid.text(col + 1, 1, kind.variant.name(), Style::PLAIN);
    let col = grid.figure(PANEL_COL, 2, "Row: ", run.at.row + 1, Style::PLAIN);
    grid.figure(col + 2, 2, "Column: ", run.at.col + 1, Style::PLAIN);
    if run.mode == Mode::Logic {
        let colour = if run.guesses == 0 {
            Style::GREEN
        } else {
            Style::RED
        };
        let col = grid.figure(PANEL_COL, 3, "Guesses: ", run.guesses, colour.bold());
        grid.figure(col + 1, 3, "Hints: ", run.hints, Style::BOLD);
        draw_hits(run, grid);
    } else {
        grid.figure(PANEL_COL, 3, "Lives: ", run.lives, lives_style(run.lives));
    }
    grid.figure(PANEL_COL, 4, "Steps: ", run.steps, Style::BOLD);
    let near = run.clue(run.at);
    if let Some(near) = near {
        let style = if near == 0 { Style::BOLD } else { clue(near).1 };
        grid.figure(PANEL_COL, 5, "Near: ", near, style);
    }
    if let Some(rating) = run.rating() {
        let row = 5 + usize::from(near.is_some());
        grid.text(PANEL_COL, row, rating, Style::CYAN.bold());
    }
}

/// Gives the counts under the nearest booms that were hit. `look` gives the others.
fn draw_hits(run: &BoomWorld, grid: &mut Grid) {
    let mut hits: Vec<_> = run.position().hits().iter().collect();
    hits.sort_by_key(|hit| hit.distance(run.at));
    for (row, hit) in (HITS_ROW..LEGEND_ROW).zip(&hits) {
        let label = format!("X at {hit} covers a ");
        grid.figure(
            PANEL_COL,
            row,
            &label,
            run.map.booms.around(*hit),
            Style::PLAIN,
        );
    }
    if let Some(next) = hits.get(LEGEND_ROW - HITS_ROW).filter(|_| !run.is_over()) {
        let text = format!("Another X: look {next}");
        grid.text(PANEL_COL, FREE_PANEL.row - 1, &text, Style::PLAIN);
    }
}

fn draw_legend(entries: &[(Symbol, &str)], width: usize, row: usize, grid: &mut Grid) {
    for (col, &((glyph, style), meaning)) in (PANEL_COL..).step_by(width).zip(entries) {
        grid.put(col, row, glyph, style);
        grid.text(col + 2, row, meaning, Style::PLAIN);
    }
}

fn finish_legend(run: &BoomWorld, grid: &mut Grid) {
    let mut row = LEGEND_ROW + LEGEND.len();
    if run.mode == Mode::Logic {
        draw_legend(&[(FLAG, "flag"), (CLEARED, "safe")], 10, row, grid);
        row += 1;
    } else if !run.flags.is_empty() {
        draw_legend(&[(FLAG, "flag")], 10, row, grid);
        row += 1;
    }
    if run.mode != Mode::Classic {
        let col = grid.text(PANEL_COL, row, "1-8", clue(1).1);
        grid.text(col + 1, row, "booms around it", Style::PLAIN);
        row += 1;
    }
    if run.shows_booms() {
        draw_legend(&[(MISSED, "a boom you missed")], 10, row, grid);
    }
}
