//! The student's name and clock, wherever they are drawn.

use super::panel::Panel;
use crate::screen::{Grid, Style, TEXT_COLS, countdown, display_width};
use crate::session::render::wording;
use crate::session::role::{LAST_MINUTE, SeatView};

/// Leaves room for the mark that a line client gets before unasked output.
pub const COLS: usize = TEXT_COLS - 2;
pub const NAME_STYLE: Style = Style::CYAN.bold();

/// Adds the student, the round's number and its clock to the panel beside a run.
pub fn add_to_panel(seat: &SeatView, panel: &mut Panel<'_>) {
    panel.line(&seat.label(), NAME_STYLE);
    panel.line(&wording::round(seat), Style::BOLD);
    if let Some((text, style)) = clock(seat) {
        panel.line(&text, style);
    }
}

/// Stands in for the picture of a run that a pause hides.
pub fn draw_pause(seat: Option<&SeatView>, grid: &mut Grid) {
    let text = "Your run is hidden until the host lets the round go on.";
    grid.text(30, 8, "      PAUSED      ", Style::YELLOW.bold().reverse());
    grid.text(14, 10, text, Style::PLAIN);
    seat.inspect(|seat| draw_corner(seat, grid));
}

/// Puts the student's name and the clock in the top right corner.
pub fn draw_corner(seat: &SeatView, grid: &mut Grid) {
    let label = seat.label();
    let col = draw_clock(seat, grid) - display_width(&label);
    grid.text(col, 0, &label, NAME_STYLE);
}

/// Returns the column at which text before the clock must end.
pub fn draw_clock(seat: &SeatView, grid: &mut Grid) -> usize {
    let Some((text, style)) = clock(seat) else {
        return COLS;
    };
    grid.text(COLS - text.len(), 0, &text, style);
    COLS - text.len() - 2
}

fn clock(seat: &SeatView) -> Option<(String, Style)> {
    let left = seat.time_left()?;
    let colour = match left <= LAST_MINUTE {
        true => Style::RED,
        false => Style::GREEN,
    };
    Some((format!("Time left: {}", countdown(left)), colour.bold()))
}
