//! The `scores` page: part of one board, or the top of each.

use serde_json::{Value, json};

use super::{Content, List, Paging, Place, place};
use crate::games::GameId;
use crate::hall::{Board, BoardId, Hall, Name, Row};
use crate::screen::{Grid, PAGE_ROWS, Style, TEXT_COLS, count};
use crate::session::choose_difficulty::parse_kind;
use crate::session::json::board;
use crate::session::refusal::Code;
use crate::session::{Mode, Next};

const ROWS_PER_PAGE: usize = 15;
const BOARDS_PER_PAGE: usize = 6;

pub struct Scores {
    only: Option<BoardId>,
    named: bool,
    excerpts: Vec<Excerpt>,
}

/// Part of a board, copied so that drawing needs no lock.
struct Excerpt {
    id: BoardId,
    players: usize,
    rows: Vec<Row>,
    own: Option<Row>,
}

/// Reads the words after `scores`. Those that name no board mean the one that is
/// `open`, or else that of the `current` run, or else all.
pub(in crate::session) fn parse_scores(
    words: &str,
    current: Option<BoardId>,
    open: Option<List>,
    mode: Mode,
) -> Result<(List, Place), Next> {
    let (words, mut wanted) = match words.find("page") {
        Some(at) => (&words[..at], Some(place(&words[at..])?)),
        None => (words, None),
    };
    let (mut game, mut bot, mut all, mut rest) = (None, false, false, Vec::new());
    for word in words.split_whitespace() {
        match (word, GameId::named(word)) {
            ("me", _) => wanted = Some(Place::Own),
            ("bot" | "bots" | "(bots)", _) => bot = true,
            ("all", _) => all = true,
            (_, Some(named)) => game = Some(named),
            (_, None) => rest.push(word),
        }
    }
    let at_hand = match open {
        Some(List::Scores(only)) if wanted.is_some() || bot => only,
        _ => current,
    };
    let only = if !rest.is_empty() {
        let game = game.or(current.map(|id| id.kind.game));
        let kind =
            parse_kind(game.unwrap_or(GameId::MAIN), &rest.join(" "), mode).map_err(|_| {
                Code::UnknownGame
                    .refuse("There is no such board. Try scores all, or scores beginner.")
            })?;
        Some(BoardId { bot, kind })
    } else if all || game.is_some() {
        None
    } else {
        at_hand.map(|id| BoardId {
            bot: bot || id.bot,
            ..id
        })
    };
    Ok((List::Scores(only), wanted.unwrap_or(Place::Page(1))))
}

pub(super) fn open(only: Option<BoardId>, place: Place, hall: &Hall, name: Option<&Name>) -> Next {
    let (list, leaderboard) = (List::Scores(only), hall.results.leaderboard());
    let excerpt = |id: BoardId, board: &Board, skip: usize, rows: usize| Excerpt {
        id,
        players: board.players(),
        rows: board.rows(skip).take(rows).collect(),
        own: name.and_then(|name| board.row_of(name)),
    };
    let (paging, excerpts) = if let Some(id) = only {
        let board = leaderboard.board(id);
        let own = name
            .filter(|_| place == Place::Own)
            .and_then(|name| board?.row_of(name));
        let place = own.map_or(place, |own| Place::Page(own.rank.div_ceil(ROWS_PER_PAGE)));
        let paging = Paging::new(list, place, board.map_or(0, Board::players), ROWS_PER_PAGE);
        let found = board.map(|board| excerpt(id, board, paging.skip(), ROWS_PER_PAGE));
        (paging, found.into_iter().collect())
    } else {
        let paging = Paging::new(list, place, leaderboard.boards().len(), BOARDS_PER_PAGE);
        let boards = leaderboard
            .boards()
            .skip(paging.skip())
            .take(BOARDS_PER_PAGE);
        // The heading and the footer take a row each, and so does each board's title.
        let rows = ((PAGE_ROWS - 2) / boards.len().max(1) - 1).min(ROWS_PER_PAGE);
        let excerpts = boards.map(|(id, board)| excerpt(id, board, 0, rows));
        (paging, excerpts.collect())
    };
    paging.open(Content::Scores(Scores {
        only,
        named: name.is_some(),
        excerpts,
    }))
}

impl Scores {
    /// Returns a tip for the footer.
    pub fn draw(&self, grid: &mut Grid) -> String {
        let Some(first) = self.excerpts.first() else {
            let board = self
                .only
                .map_or("the leaderboards".into(), |id| id.to_string());
            let text = format!("Nobody is on {board} yet. Be the first!");
            grid.text(0, 0, &text, Style::BOLD);
            return String::new();
        };
        grid.text(0, 0, &Row::heading(), Style::DIM);
        let mut row = 1;
        for excerpt in &self.excerpts {
            row = excerpt.draw(row, grid);
        }
        match (self.only, &first.own) {
            (None, _) => return format!("Try: scores {}", first.id).replace(['(', ')'], ""),
            (Some(_), Some(own)) if !first.rows.contains(own) => {
                grid.text(0, row, "  ...", Style::DIM);
                grid.text(0, row + 1, &own.to_string(), Style::GREEN.bold());
                return "Try: scores me, scores all, replay RUN".into();
            }
            (Some(_), None) if self.named => {
                grid.text(
                    0,
                    row + 1,
                    "You have no result on this board yet.",
                    Style::PLAIN,
                );
            }
            _ => {}
        }
        "Try: scores all, replay RUN".into()
    }

    pub fn to_json(&self) -> Value {
        let line = |row: &Row| {
            json!({
                "rank": row.rank,
                "name": row.name.as_str(),
                "points": row.points,
                "play_ms": row.play_ms,
                "run": row.run.to_string(),
            })
        };
        let boards = self.excerpts.iter().map(|excerpt| {
            let mut value = board(excerpt.id);
            value["players"] = excerpt.players.into();
            value["rows"] = excerpt.rows.iter().map(line).collect();
            value["own"] = excerpt.own.as_ref().map(line).into();
            value
        });
        json!({ "boards": boards.collect::<Value>() })
    }
}

impl Excerpt {
    /// Returns the row after the last one drawn.
    fn draw(&self, mut row: usize, grid: &mut Grid) -> usize {
        let col = grid.text(0, row, &self.id.to_string(), Style::YELLOW.bold());
        let players = format!(", {}", count(self.players, "player"));
        let col = grid.text(col, row, &players, Style::PLAIN);
        if let Some(Row { rank, points, .. }) = &self.own {
            let col = grid.text(col, row, ". ", Style::PLAIN);
            let mut text = format!("Your rank is {rank}, with {points}.");
            if col + text.len() > TEXT_COLS {
                text = format!("Your rank is {rank}.");
            }
            grid.text(col, row, &text, Style::GREEN.bold());
        }
        for entry in &self.rows {
            row += 1;
            let style = match self.own.as_ref() == Some(entry) {
                true => Style::GREEN.bold(),
                false => Style::PLAIN,
            };
            grid.text(0, row, &entry.to_string(), style);
        }
        row + 1
    }
}
