//! The Welcome state: asks for a name.

use std::time::Instant;

use tracing::info;

use super::choose_difficulty::ChooseDifficulty;
use super::command::{Command, tidy};
use super::playing::Playing;
use super::{Next, Visitor};
use crate::hall::Name;
use crate::screen::{Grid, Message, Point, Style};

pub const PROMPT: &str = "Your name> ";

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
You can always type help, scores or quit.";

pub fn on_line(typed: &str, visitor: &mut Visitor, now: Instant) -> Next {
    if tidy(typed).is_empty() {
        info!("a guest came in");
        return Next::Go(ChooseDifficulty::enter(), Message::default());
    }
    let name = match Name::parse(typed) {
        Ok(name) => name,
        Err(error) => return Next::Stay(Message::warning(error.to_string())),
    };
    // A command gets here if invisible characters hid it.
    if Command::parse(&tidy(name.as_str()), true).is_some() {
        return Next::Stay(Message::warning(
            "That is a command. Type a name, like: Ada",
        ));
    }
    info!(name = name.as_str(), "a player came in");
    visitor.waiting = visitor.hall.claim_runs(&name, now);
    visitor.name = Some(name);
    match visitor.waiting.pop() {
        Some(run) => Playing::resume(run, now),
        None => Next::Go(ChooseDifficulty::enter(), Message::default()),
    }
}

pub fn draw(grid: &mut Grid) {
    for (row, line) in LOGO.lines().enumerate() {
        let (boom, hall) = line.split_at(HALL_COL);
        let col = grid.text(2, row + 1, boom, Style::RED.bold());
        grid.text(col, row + 1, hall, Style::YELLOW.bold());
    }
    grid.text(2, 7, "Welcome to Boomhall. Watch your step.", Style::PLAIN);
    grid.text(2, 9, "Type your name and press Enter.", Style::BOLD);
    grid.paragraph(Point { col: 2, row: 11 }, OTHER_WAYS, Style::PLAIN);
}
