//! Pages that cover the screen for a moment: help and scores.

use super::Visitor;
use super::choose_difficulty::parse_kind;
use crate::games::{GameId, Kind};
use crate::hall::{Board, BoardId, Leaderboard, Name, Row};
use crate::screen::{Grid, Message, PAGE_ROWS, STANDARD, Style, count};

/// The rules of a game, or the general help.
pub fn help(game: Option<GameId>) -> Grid {
    let text = game.map_or(include_str!("help.txt"), |game| game.about().help);
    let mut grid = Grid::new(STANDARD);
    for (row, line) in text.lines().enumerate() {
        let heading = !line.contains(char::is_lowercase);
        grid.text(
            0,
            row,
            line,
            if heading {
                Style::YELLOW.bold()
            } else {
                Style::PLAIN
            },
        );
    }
    grid
}

/// The board that `which` names, or else that of the run on screen, or else the
/// top of every board.
pub fn scores(which: &str, current: Option<Kind>, visitor: &Visitor) -> Result<Grid, Message> {
    let (first, rest) = which.split_once(' ').unwrap_or((which, ""));
    let (game, words) = match GameId::named(first) {
        Some(game) => (game, rest),
        None => (current.map_or(GameId::MAIN, |kind| kind.game), which),
    };
    let kind = match (which, words) {
        ("", _) => current,
        (_, "" | "all") => None,
        _ => Some(parse_kind(game, words).map_err(|_| {
            Message::warning("There is no such board. Try scores all, or scores beginner.")
        })?),
    };
    let excerpts = excerpts(&visitor.hall.leaderboard(), kind, visitor.name.as_ref());
    let mut grid = Grid::new(STANDARD);
    let Some(first) = excerpts.first() else {
        let board = kind.map_or("the leaderboards".into(), |kind| kind.to_string());
        let text = format!("Nobody is on {board} yet. Be the first!");
        grid.text(0, 0, &text, Style::BOLD);
        return Ok(grid);
    };
    let footer = match kind {
        Some(_) => "For every board, type: scores all",
        None => &format!("For more of one board, type: scores {}", first.id.kind),
    };
    grid.text(0, 0, &Row::heading(), Style::DIM);
    let mut row = 1;
    for excerpt in &excerpts {
        row = excerpt.draw(row, &mut grid);
    }
    grid.text(0, (row + 1).min(PAGE_ROWS - 1), footer, Style::PLAIN);
    Ok(grid)
}

/// The top of a board, copied so that drawing needs no lock.
struct Excerpt {
    id: BoardId,
    players: usize,
    top: Vec<Row>,
    own: Option<Row>,
}

fn excerpts(leaderboard: &Leaderboard, only: Option<Kind>, name: Option<&Name>) -> Vec<Excerpt> {
    let wanted = |(id, _): &(BoardId, &Board)| only.is_none_or(|kind| *id == BoardId::people(kind));
    // The heading and the footer take a row each, and so does each board's title.
    let boards = leaderboard.boards().filter(wanted).count().max(1);
    let rows = ((PAGE_ROWS - 2) / boards).clamp(2, 16) - 1;
    let excerpt = |(id, board): (BoardId, &Board)| Excerpt {
        id,
        players: board.players(),
        top: board.rows().take(rows).collect(),
        own: name.and_then(|name| board.row_of(name)),
    };
    leaderboard.boards().filter(wanted).map(excerpt).collect()
}

impl Excerpt {
    /// Returns the row after the last one drawn.
    fn draw(&self, mut row: usize, grid: &mut Grid) -> usize {
        let col = grid.text(0, row, &self.id.to_string(), Style::YELLOW.bold());
        let col = grid.text(
            col,
            row,
            &format!(", {}", count(self.players, "player")),
            Style::PLAIN,
        );
        if let Some(own) = &self.own {
            let text = format!("Your rank is {}, with {}.", own.rank, own.points);
            let col = grid.text(col, row, ". ", Style::PLAIN);
            grid.text(col, row, &text, Style::GREEN.bold());
        }
        for entry in &self.top {
            row += 1;
            let is_own = self.own.as_ref() == Some(entry);
            let style = if is_own {
                Style::GREEN.bold()
            } else {
                Style::PLAIN
            };
            grid.text(0, row, &entry.to_string(), style);
        }
        row + 1
    }
}
