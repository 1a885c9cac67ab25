//! The pages of the lists. Each function returns a tip for the page's footer.

use std::fmt::Display;

use super::standings::StandingsTable;
use crate::hall::{BoardId, Name, Row, SERIES};
use crate::screen::{Grid, Point, Style, TEXT_COLS, clock, count, padded};
use crate::session::page::{BoardExcerpt, DailyResult, Me, Scores, Standings, Who, board_of};
use crate::store::{RunId, Visibility};

pub fn scores(scores: &Scores, grid: &mut Grid) -> String {
    let Some(first) = scores.boards.first() else {
        let board = scores.only.map(|id| id.to_string());
        let board = board.as_deref().unwrap_or("the leaderboards");
        let text = format!("Nobody is on {board} yet. Be the first!");
        grid.text(0, 0, &text, Style::BOLD);
        return String::new();
    };
    grid.text(0, 0, &Row::heading(), Style::DIM);
    let mut row = 1;
    for board in &scores.boards {
        row = draw_board(board, row, grid);
    }
    match (scores.only, &first.own) {
        (None, _) => return format!("Try: scores {}", first.id).replace(['(', ')'], ""),
        (Some(_), Some(own)) if !first.rows.contains(own) => {
            grid.text(0, row, "  ...", Style::DIM);
            grid.text(0, row + 1, &own.to_string(), Style::GREEN.bold());
            return "Try: scores me, scores all, replay RUN".into();
        }
        (Some(_), None) if scores.named => {
            let text = "You have no result on this board yet.";
            grid.text(0, row + 1, text, Style::PLAIN);
        }
        _ => {}
    }
    match first.id.ranks_series() {
        true => format!("Points are the mean of {SERIES} runs in a row."),
        false => "Try: scores all, replay RUN".into(),
    }
}

pub fn daily(daily: &DailyResult, grid: &mut Grid) -> String {
    let title = format!("You have played the daily map of {}.", daily.date);
    grid.text(0, 0, &title, Style::YELLOW.bold());
    let streak = format!(
        "Streak: {}. The next map comes at midnight.",
        count(daily.streak, "day")
    );
    grid.text(0, 1, &streak, Style::PLAIN);
    grid.text(0, 3, "To share, with nothing given away:", Style::PLAIN);
    grid.text(2, 4, &daily.text_to_share(), Style::CYAN.bold());
    if let Some(board) = &daily.board {
        grid.text(0, 6, &Row::heading(), Style::DIM);
        draw_board(board, 7, grid);
    }
    "For the whole board, type: scores daily".into()
}

/// Returns the row after the last one drawn.
fn draw_board(board: &BoardExcerpt, mut row: usize, grid: &mut Grid) -> usize {
    let col = grid.text(0, row, &board.id.to_string(), Style::YELLOW.bold());
    let players = format!(", {}", count(board.players, "player"));
    let col = grid.text(col, row, &players, Style::PLAIN);
    if let Some(Row { rank, points, .. }) = &board.own {
        let col = grid.text(col, row, ". ", Style::PLAIN);
        let mut text = format!("Your rank is {rank}, with {points}.");
        if col + text.len() > TEXT_COLS {
            text = format!("Your rank is {rank}.");
        }
        grid.text(col, row, &text, Style::GREEN.bold());
    }
    for entry in &board.rows {
        row += 1;
        let style = match board.own.as_ref() == Some(entry) {
            true => Style::GREEN.bold(),
            false => Style::PLAIN,
        };
        grid.text(0, row, &entry.to_string(), style);
    }
    row + 1
}

pub fn who(who: &Who, grid: &mut Grid) -> String {
    if who.games.is_empty() {
        grid.text(0, 0, "Nobody is in a run just now.", Style::BOLD);
        return String::new();
    }
    let line = |player: &str, time: &str, game: &str| {
        format!("{} {time:>7}  {game}", padded(player, Name::MAX_COLS))
    };
    grid.text(0, 0, &count(who.total, "live game"), Style::YELLOW.bold());
    grid.text(0, 2, &line("Name", "Time", "Game"), Style::DIM);
    for (row, game) in (3..).zip(&who.games) {
        let time = clock(game.played.as_millis() as i64);
        let text = line(&game.player, &time, &game.board.to_string());
        grid.text(0, row, &text, Style::PLAIN);
    }
    "To see one, type: watch NAME".into()
}

pub fn standings(standings: &Standings, grid: &mut Grid) -> String {
    let all = &standings.all.rows;
    let title = match standings.all.visibility {
        Visibility::All => format!("Standings of {}", count(all.len(), "student")),
        Visibility::Leaders => "The leaders, and you".into(),
        Visibility::None => "Your scores. The standings are not shown.".into(),
    };
    grid.text(0, 0, &title, Style::YELLOW.bold());
    let table = StandingsTable {
        headline: standings.headline,
        activities: &standings.activities,
        own: Some(standings.own_seat),
        cols: TEXT_COLS,
    };
    table.draw(standings.rows(), Point { col: 0, row: 2 }, grid);
    let own = all
        .iter()
        .find(|row| row.seat == standings.own_seat && row.rank > 0);
    own.map_or(String::new(), |own| format!("Your rank is {}.", own.rank))
}

pub fn me(me: &Me, grid: &mut Grid) -> String {
    let kind = match me.protected {
        Some(true) => ", a protected name,",
        Some(false) => ", an open name,",
        None => "",
    };
    let runs = count(me.history.total, "run");
    let col = grid.text(0, 0, &me.name, Style::YELLOW.bold());
    let text = format!("{kind} has finished {runs}.");
    grid.text(col, 0, &text, Style::PLAIN);
    let bests = me.bests.iter().map(|(id, best)| {
        let rank = best.rank.to_string();
        let text = run_line(Some(*id), best.points.into(), best.play_ms, best.run, &rank);
        (text, Style::BOLD)
    });
    let runs = me.history.runs.iter().map(|run| {
        let (word, style) = match run.won {
            true => ("won ", Style::GREEN),
            false => ("lost", Style::PLAIN),
        };
        let last = format!("{word} {}", run.date);
        let text = run_line(board_of(run), run.points, run.play_ms, run.id, &last);
        (text, style)
    });
    let sections = [
        ("Your bests", "Rank", bests.collect::<Vec<_>>()),
        ("Your runs, the latest first", "Ended (UTC)", runs.collect()),
    ];
    let mut row = 1;
    for (title, last, lines) in sections.into_iter().filter(|section| !section.2.is_empty()) {
        let heading = (columns(title, "Points", "Time", "Run", last), Style::DIM);
        for (text, style) in [heading].into_iter().chain(lines) {
            grid.text(0, row, &text, style);
            row += 1;
        }
        row += 1;
    }
    match me.history.total {
        0 => String::new(),
        _ => "To see one again, type: replay RUN".into(),
    }
}

fn columns(what: &str, points: impl Display, time: &str, run: &str, last: &str) -> String {
    format!("{what:32} {points:>6} {time:>8} {run:>7}  {last}")
}

fn run_line(board: Option<BoardId>, points: i64, play_ms: i64, run: RunId, last: &str) -> String {
    let board = board.map_or("damaged".into(), |board| board.to_string());
    columns(&board, points, &clock(play_ms), &run.to_string(), last)
}
