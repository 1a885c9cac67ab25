//! The first screen.

use crate::screen::{Grid, Point, Style};
use crate::session::render::wording;
use crate::session::screen::Welcome;

const LOGO: &str = "\
####    ###    ###   #   #  #   #   ###   #      #
#   #  #   #  #   #  ## ##  #   #  #   #  #      #
####   # * #  # * #  # # #  #####  #####  #      #
#   #  #   #  #   #  #   #  #   #  #   #  #      #
####    ###    ###   #   #  #   #  #   #  #####  #####";
/// Where HALL starts in the logo.
const HALL_COL: usize = 28;

pub fn draw(welcome: &Welcome, grid: &mut Grid) {
    for (row, line) in LOGO.lines().enumerate() {
        let (boom, hall) = line.split_at(HALL_COL);
        let col = grid.text(2, row + 1, boom, Style::RED.bold());
        grid.text(col, row + 1, hall, Style::YELLOW.bold());
    }
    let (greeting, request, other_ways) = wording::welcome(welcome);
    grid.text(2, 7, &greeting, Style::PLAIN);
    grid.text(2, 9, request, Style::BOLD);
    grid.paragraph(Point { col: 2, row: 11 }, other_ways, Style::PLAIN);
}
