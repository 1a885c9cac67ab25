//! The projector's picture. It holds only what the class may see.

use super::position;
use crate::hall::Lane;
use crate::hall::tournament::{Activity, Board, Headline, Placing, Stage};
use crate::screen::{Grid, Point, Size, Style, TEXT_COLS, countdown, display_width};
use crate::session::render::grid::{MIN_LANE_COLS, StandingsTable, draw_lanes};

const HEAD_ROWS: usize = 5;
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

/// A class that does not fit is split into pages, and `page` wraps around them.
pub fn draw(board: &Board, connect: Option<&str>, size: Size, page: usize) -> Grid {
    let (mut grid, listing) = (Grid::new(size), &board.listing);
    let headline = listing.headline;
    grid.text(0, 0, &listing.name, Style::YELLOW.bold());
    let here = listing.seats - board.count(Activity::Absent);
    let (state, detail) = match headline.stage {
        Stage::Waiting => {
            let code = listing.join_code.as_deref().unwrap_or("YOUR-CODE");
            let connect = connect.map_or("Connect, ".into(), |telnet| format!("Run  {telnet}  "));
            let arrivals = format!("In: {here} of {}", listing.seats);
            (format!("{connect}and type  join {code}"), arrivals)
        }
        Stage::Open => {
            let [playing, done] = [Activity::Playing, Activity::Done].map(|it| board.count(it));
            let progress = format!("{playing} playing, {done} done, of {}", listing.seats);
            (format!("{headline}."), progress)
        }
        _ => (format!("{headline}."), String::new()),
    };
    grid.text(0, 2, &state, Style::CYAN.bold());
    grid.text(0, 3, &detail, Style::PLAIN);
    if headline.frozen {
        grid.text(0, 1, "Frozen until the reveal", Style::YELLOW);
    }
    draw_clock(headline, &mut grid);
    match (headline.stage, &board.position) {
        (_, Some(shown)) => position::draw(shown, HEAD_ROWS - 1, &mut grid),
        (Stage::Waiting, _) => draw_names(board, page, &mut grid),
        _ if !board.lanes.is_empty() => draw_round(&board.lanes, HEAD_ROWS, page, &mut grid),
        _ => draw_standings(board, page, &mut grid),
    }
    grid
}

/// The whole board for a file or a pipe: the standings, and under them any lanes or position.
pub fn draw_whole(mut board: Board, connect: Option<&str>) -> Grid {
    let (lanes, shown) = (std::mem::take(&mut board.lanes), board.position.take());
    let size = Size {
        cols: TEXT_COLS,
        rows: HEAD_ROWS + 2 + board.standings.rows.len(),
    };
    let mut grid = draw(&board, connect, size, 0);
    grid.add_rows(shown.as_ref().map_or(lanes.len() + 1, |_| position::ROWS));
    match &shown {
        Some(shown) => position::draw(shown, size.rows, &mut grid),
        None => draw_round(&lanes, size.rows, 0, &mut grid),
    }
    grid
}

fn draw_round(lanes: &[Lane], top: usize, page: usize, grid: &mut Grid) {
    let Size { cols, rows } = grid.size();
    let area = Size {
        cols,
        rows: (rows - top - 1).max(1),
    };
    let shown = columns(lanes, area.rows, (cols / (MIN_LANE_COLS + 1)).max(1), page);
    draw_lanes(
        &Vec::from_iter(shown.into_iter().flatten()),
        false,
        Point { col: 0, row: top },
        area,
        grid,
    );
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
    let shown = page % pages.len().max(1);
    let items = pages.get(shown).copied().unwrap_or_default();
    let needed = items.len().div_ceil(rows).max(1);
    items.chunks(items.len().div_ceil(needed).max(1)).collect()
}

fn draw_names(board: &Board, page: usize, grid: &mut Grid) {
    let Size { cols, rows } = grid.size();
    let students = &board.standings.rows;
    let label = |student: &Placing| student.label(NAME_COLS - 4);
    let widest = students.iter().map(|it| display_width(&label(it))).max();
    let width = widest.unwrap_or(0) + 4;
    let columns = columns(students, rows - HEAD_ROWS - 1, cols / width, page);
    for (index, column) in columns.into_iter().enumerate() {
        for (row, student) in (HEAD_ROWS..).zip(column) {
            let (mark, style) = match board.activities[student.seat - 1] {
                Activity::Absent => (' ', Style::DIM),
                _ => ('+', Style::GREEN.bold()),
            };
            let text = format!("{mark} {}", label(student));
            grid.text(index * width, row, &text, style);
        }
    }
}

fn draw_standings(board: &Board, page: usize, grid: &mut Grid) {
    let Size { cols, rows } = grid.size();
    let most = (cols + GUTTER) / (StandingsTable::MIN_COLS + GUTTER);
    let rows = (rows - HEAD_ROWS - 2).max(1);
    let columns = columns(&board.standings.rows, rows, most, page);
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
