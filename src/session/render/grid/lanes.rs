//! Lanes as bars, for a racer's screen and for `tournament board`.

use crate::hall::{Lane, LaneState};
use crate::screen::{Grid, Point, Size, Style, display_width, fitted};

/// The least width in which a lane has a place, a name and a bar.
pub const MIN_LANE_COLS: usize = 18;
const GUTTER: usize = 1;
/// From this width on, a lane has its percentage and its state in words.
const WORDY_COLS: usize = 48;
const WORDS_COLS: usize = 13;
const TOTAL_COLS: usize = 8;
const PLACE_COLS: usize = 3;

/// Fills an area with as few columns of lanes as will hold them all.
pub fn draw_lanes(lanes: &[&Lane], has_places: bool, at: Point, area: Size, grid: &mut Grid) {
    let columns = lanes.len().div_ceil(area.rows).max(1);
    let (rows, cols) = (
        lanes.len().div_ceil(columns),
        (area.cols + GUTTER) / columns - GUTTER,
    );
    let gap = if 2 * rows <= area.rows + 1 && cols >= WORDY_COLS {
        2
    } else {
        1
    };
    let widest = lanes
        .iter()
        .map(|it| display_width(&it.name))
        .max()
        .unwrap_or(0);
    let has_totals =
        cols >= MIN_LANE_COLS + 2 * TOTAL_COLS && lanes.iter().any(|it| it.total.is_some());
    let name_cols = widest.min(cols * if has_places { 45 } else { 60 } / 100);
    for (index, lane) in lanes.iter().enumerate() {
        let mut col = at.col + index / rows * (cols + GUTTER);
        let row = at.row + index % rows * gap;
        let end = col + cols - TOTAL_COLS * usize::from(has_totals);
        if let Some(total) = lane.total.filter(|_| has_totals) {
            grid.text(end, row, &format!("{total:>TOTAL_COLS$.2}"), Style::BOLD);
        }
        let (colour, mark) = look(lane);
        let style = if lane.is_own {
            Style::YELLOW.bold()
        } else {
            Style::PLAIN
        };
        if has_places {
            grid.text(col, row, &format!("{:>2}", lane.place), style);
            col += PLACE_COLS;
        }
        grid.text(col, row, &fitted(&lane.name, name_cols), style);
        col += name_cols + 1;
        let words_cols = if cols >= WORDY_COLS { WORDS_COLS } else { 1 };
        let bar = end.saturating_sub(col + words_cols);
        grid.fill(col, row, bar, b'.', Style::DIM);
        grid.fill(
            col,
            row,
            covered(bar, lane.progress),
            b'=',
            colour.reverse(),
        );
        if words_cols == WORDS_COLS {
            let state = Some(lane.state)
                .filter(|&it| it != LaneState::Moving)
                .map_or("", LaneState::name);
            grid.text(
                col + bar,
                row,
                &format!(" {:>3}% {state}", lane.progress),
                colour,
            );
        } else {
            grid.put(col + bar, row, mark, colour.bold());
        }
    }
}

/// How much of a bar is filled. The first step shows, and only an arrival fills it.
fn covered(bar: usize, progress: u8) -> usize {
    (bar * usize::from(progress) / 100).max(usize::from(progress > 0).min(bar))
}

/// A lane's colour, and the sign for its state where there is no room for a word.
fn look(lane: &Lane) -> (Style, u8) {
    match lane.state {
        LaneState::Arrived => (Style::GREEN, b'E'),
        LaneState::Held => (Style::RED, b'!'),
        LaneState::Stopped => (Style::DIM, b'x'),
        LaneState::Away => (Style::DIM, b'?'),
        LaneState::Waiting | LaneState::Moving if lane.is_own => (Style::YELLOW, b' '),
        LaneState::Waiting | LaneState::Moving => (Style::CYAN, b' '),
    }
}

/// Everybody on one row: each column counts the racers who have come that far.
pub fn draw_shared_lane(lanes: &[&Lane], at: Point, cols: usize, grid: &mut Grid) {
    let col_of = |lane: &Lane| (cols - 1) * usize::from(lane.progress) / 100;
    for col in 0..cols {
        let here = lanes.iter().filter(|it| col_of(it) == col);
        let (glyph, style) = match here.clone().count() {
            _ if here.clone().any(|it| it.is_own) => (b'@', Style::YELLOW.bold().reverse()),
            0 => (b'.', Style::DIM),
            racers @ 1..=9 => (b'0' + racers as u8, Style::CYAN.bold()),
            _ => (b'+', Style::CYAN.bold()),
        };
        grid.put(at.col + col, at.row, glyph, style);
    }
}
