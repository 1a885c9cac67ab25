//! The projector's picture. It holds only what the class may see.

use crate::hall::tournament::{Activity, Board, Headline, Stage};
use crate::screen::{Grid, Point, Size, Style, countdown, display_width};
use crate::session::StandingsTable;

pub const HEAD_ROWS: usize = 5;
const GUTTER: usize = 3;
const NAME_COLS: usize = 26;
/// A table gets no wider than this, however wide the window.
const MAX_TABLE_COLS: usize = 128;

/// The digits and the colon, three columns by three rows each.
const DIGITS: [&str; 3] = [
    " _     _  _     _  _  _  _  _    ",
    "| |  | _| _||_||_ |_   ||_||_| . ",
    "|_|  ||_  _|  | _||_|  ||_| _| . ",
];

/// Where the class does not fit, `page` counts on through its parts.
pub fn draw(board: &Board, connect: Option<&str>, size: Size, page: usize) -> Grid {
    let (mut grid, listing) = (Grid::new(size), &board.listing);
    let headline = listing.headline;
    grid.text(0, 0, &listing.name, Style::YELLOW.bold());
    let tally = |state: Activity| {
        board
            .activities
            .iter()
            .filter(|&&other| other == state)
            .count()
    };
    let here = listing.seats - tally(Activity::Absent);
    let (state, detail) = match headline.stage {
        Stage::Waiting => {
            let code = listing.join_code.as_deref().unwrap_or("YOUR-CODE");
            let connect = connect.map_or("Connect, ".into(), |telnet| format!("Run  {telnet}  "));
            (
                format!("{connect}and type  join {code}"),
                format!("In: {here} of {}", listing.seats),
            )
        }
        Stage::Open => {
            let (playing, done) = (tally(Activity::Playing), tally(Activity::Done));
            (
                format!("{headline}."),
                format!("{playing} playing, {done} done, of {}", listing.seats),
            )
        }
        _ => (format!("{headline}."), String::new()),
    };
    grid.text(0, 2, &state, Style::CYAN.bold());
    grid.text(0, 3, &detail, Style::PLAIN);
    draw_clock(headline, &mut grid);
    match headline.stage {
        Stage::Waiting => draw_names(board, page, &mut grid),
        _ => draw_standings(board, page, &mut grid),
    }
    grid
}

fn draw_clock(headline: Headline, grid: &mut Grid) {
    let Some(left) = headline.left() else {
        return;
    };
    let colour = match left.as_secs() {
        _ if headline.paused => Style::YELLOW,
        0..60 if headline.stage == Stage::Open => Style::RED,
        _ => Style::GREEN,
    };
    let text = countdown(left);
    for (row, strokes) in DIGITS.iter().enumerate() {
        let symbol = |byte: u8| &strokes[usize::from(byte - b'0') * 3..][..3];
        let line: String = text.bytes().map(symbol).collect();
        grid.text(grid.size().cols - line.len(), row, &line, colour.bold());
    }
}

/// One page of a list, as columns.
fn columns<T>(items: &[T], rows: usize, most: usize, page: usize) -> Vec<&[T]> {
    let pages: Vec<_> = items.chunks(rows * most).collect();
    let items = pages
        .get(page % pages.len().max(1))
        .copied()
        .unwrap_or_default();
    let needed = items.len().div_ceil(rows).max(1);
    items.chunks(items.len().div_ceil(needed).max(1)).collect()
}

fn draw_names(board: &Board, page: usize, grid: &mut Grid) {
    let Size { cols, rows } = grid.size();
    let students = &board.standings.rows;
    let widest = students
        .iter()
        .map(|row| display_width(&row.label(NAME_COLS - 4)))
        .max();
    let width = widest.unwrap_or(0) + 4;
    for (index, column) in columns(students, rows - HEAD_ROWS - 1, cols / width, page)
        .iter()
        .enumerate()
    {
        for (row, student) in (HEAD_ROWS..).zip(*column) {
            let (mark, style) = match board.activities[student.seat - 1] {
                Activity::Absent => (' ', Style::DIM),
                _ => ('+', Style::GREEN.bold()),
            };
            grid.text(
                index * width,
                row,
                &format!("{mark} {}", student.label(NAME_COLS - 4)),
                style,
            );
        }
    }
}

fn draw_standings(board: &Board, page: usize, grid: &mut Grid) {
    let Size { cols, rows } = grid.size();
    let most = (cols + GUTTER) / (StandingsTable::MIN_COLS + GUTTER);
    let columns = columns(
        &board.standings.rows,
        (rows - HEAD_ROWS - 2).max(1),
        most,
        page,
    );
    let width = ((cols + GUTTER) / columns.len().max(1)).min(MAX_TABLE_COLS);
    let table = StandingsTable {
        headline: board.listing.headline,
        activities: &board.activities,
        own: None,
        cols: width - GUTTER,
    };
    for (index, column) in columns.into_iter().enumerate() {
        let (col, row) = (index * width, HEAD_ROWS);
        table.draw(column, Point { col, row }, grid);
    }
}
