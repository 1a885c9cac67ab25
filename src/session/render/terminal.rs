//! `mode keys` and the page: the view as one grid, with its messages and the line being typed.

use super::grid;
use crate::games::Foot;
use crate::screen::{
    Grid, MIN_WINDOW, Message, PAGE_ROWS, Point, STANDARD, Size, Style, TEXT_COLS, display_width,
};
use crate::session::view::View;

/// The whole window, and where its cursor goes.
pub fn frame(view: &View<'_>) -> (Grid, Point) {
    if !view.window.holds(MIN_WINDOW) {
        return too_small(view);
    }
    let mut grid = Grid::new(grid::size_for(view));
    grid::draw(view, &mut grid);
    let first = if view.fills_window {
        Foot::Prompt.first_row(&grid)
    } else if view.motion.is_some() && view.page.is_none() {
        PAGE_ROWS
    } else {
        (grid.rows_used() + 1).min(PAGE_ROWS)
    };
    let last = (first + 2).min(view.window.rows - 1);
    let (room, hint) = (last - first, view.hint());
    let mut lines = lines_with_notice(view, room);
    if view.is_steering {
        // A picture that fills the window gives up no more of its last rows than are needed.
        let spare = room.saturating_sub(lines.len()) * usize::from(view.fills_window);
        for (row, (line, style)) in (first + spare..last).zip(lines) {
            grid.clear_row(row);
            grid.text(0, row, line, style);
        }
        grid.text(0, last, &hint, Style::DIM);
        return (grid, Point { col: 0, row: last });
    }
    lines.drain(..lines.len().saturating_sub(room));
    lines.resize(lines.len().max(room - 1), ("", Style::PLAIN));
    lines.push((&hint, Style::DIM));
    for (row, (line, style)) in (first..last).zip(lines) {
        grid.text(0, row, line, style);
    }
    let cursor = draw_input(view, view.prompt(), last, &mut grid);
    if let Some(Point { col, row }) = view.cursor {
        grid.restyle(col, row, Style::MAGENTA.bold().reverse());
    }
    (grid, view.cursor.unwrap_or(cursor))
}

/// The messages, and then the host's notice. If both do not fit in `room` rows, the notice
/// replaces a plain message, and gives way to any other.
fn lines_with_notice<'a>(view: &'a View<'_>, room: usize) -> Vec<(&'a str, Style)> {
    let mut lines = grid::message_lines(view);
    let Some(notice) = view.notice else {
        return lines;
    };
    if lines.len() + notice.lines().count() > room {
        if !view.message.text.is_empty() && view.message.style != Style::PLAIN {
            return lines;
        }
        lines.clear();
    }
    lines.extend(notice.lines().map(|line| (line, notice.style)));
    lines
}

fn draw_input(view: &View<'_>, prompt: &str, row: usize, grid: &mut Grid) -> Point {
    let cols = grid.size().cols.min(TEXT_COLS);
    let start = grid.text(0, row, prompt, Style::BOLD);
    let (text, offset) = view.editor.view(cols.saturating_sub(start));
    match view.is_input_secret() {
        true => grid.fill(start, row, display_width(text), b'*', Style::PLAIN),
        false => _ = grid.text(start, row, text, Style::PLAIN),
    }
    let col = (start + offset).min(cols);
    Point { col, row }
}

fn too_small(view: &View<'_>) -> (Grid, Point) {
    let Size { cols, rows } = view.window;
    let size = Size {
        cols: cols.min(STANDARD.cols) - 1,
        rows: rows.min(STANDARD.rows),
    };
    let message = Message::warning(format!(
        "This window is too small: {cols} by {rows}. Make it at least {} by {} \
         and press a key, or type: mode lines",
        STANDARD.cols, STANDARD.rows
    ));
    let mut grid = Grid::new(size);
    let mut row = 0;
    for line in message.wrapped(size.cols).take(size.rows - 1) {
        grid.text(0, row, line, message.style);
        row += 1;
    }
    let cursor = draw_input(view, "> ", row, &mut grid);
    (grid, cursor)
}
