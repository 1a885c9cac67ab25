//! The first screen.

use crate::screen::{Grid, Point, Style};
use crate::session::screen::Welcome;

const LOGO: &str = "\
####    ###    ###   #   #  #   #   ###   #      #
#   #  #   #  #   #  ## ##  #   #  #   #  #      #
####   # * #  # * #  # # #  #####  #####  #      #
#   #  #   #  #   #  #   #  #   #  #   #  #      #
####    ###    ###   #   #  #   #  #   #  #####  #####";
/// Where HALL starts in the logo.
const HALL_COL: usize = 28;

const OTHER_WAYS: &str = "\
Press Enter alone to play as a guest, with no place on the leaderboard.
If your teacher gave you a code, type join and that code instead.
You can always type help, scores or quit.";
const NO_KEY: &str = "\
Press Enter alone to choose another name.
If you have lost the key, the host can give you a new one.";

pub fn draw(welcome: &Welcome, grid: &mut Grid) {
    for (row, line) in LOGO.lines().enumerate() {
        let (boom, hall) = line.split_at(HALL_COL);
        let col = grid.text(2, row + 1, boom, Style::RED.bold());
        grid.text(col, row + 1, hall, Style::YELLOW.bold());
    }
    let (greeting, request, other_ways) = match welcome {
        Welcome::Name => (
            "Welcome to Boomhall. Watch your step.",
            "Type your name and press Enter.",
            OTHER_WAYS,
        ),
        Welcome::Key(name) => (
            &*format!("The name {name} is protected."),
            "Type its key and press Enter.",
            NO_KEY,
        ),
        Welcome::StudentName(_) => (
            "You are joining a tournament.",
            "Type your full name, as your teacher knows it, and press Enter.",
            "Press Enter alone to go back.",
        ),
    };
    grid.text(2, 7, greeting, Style::PLAIN);
    grid.text(2, 9, request, Style::BOLD);
    grid.paragraph(Point { col: 2, row: 11 }, other_ways, Style::PLAIN);
}
