//! The `me` page: a player's bests, and then their runs from the latest back.

use serde_json::{Value, json};

use super::{Content, List, Paging, Place};
use crate::hall::{BoardId, Name, Row};
use crate::screen::{Grid, Style, clock, count};
use crate::session::Next;
use crate::session::json::board;
use crate::session::link::Pass;
use crate::session::refusal::{self, Code};
use crate::store::{History, Past, RunId};

const ROWS_PER_PAGE: usize = 16;

pub struct Me {
    name: Name,
    protected: bool,
    bests: Vec<(BoardId, Row)>,
    history: History,
}

pub(super) fn open(place: Place, pass: &Pass) -> Next {
    let Some(name) = pass.name().cloned() else {
        return Code::NameRequired
            .refuse("A guest has no history. Connect again, and give a name.");
    };
    let bests: Vec<_> = pass.hall().results.leaderboard().rows_of(&name).collect();
    let (ahead, protected) = (bests.len(), pass.is_protected());
    let paging = move |runs: usize| Paging::new(List::Me, place, ahead + runs, ROWS_PER_PAGE);
    let history = pass.hall().archive.history(&name, move |runs| {
        let skip = paging(runs).skip();
        skip.saturating_sub(ahead)..(skip + ROWS_PER_PAGE).saturating_sub(ahead)
    });
    Next::wait(async move {
        let Some(history) = history.await else {
            return refusal::unreadable();
        };
        let paging = paging(history.total);
        let bests = bests.into_iter().skip(paging.skip()).take(ROWS_PER_PAGE);
        paging.open(Content::Me(Me {
            name,
            protected,
            bests: bests.collect(),
            history,
        }))
    })
}

fn board_of(run: &Past) -> Option<BoardId> {
    run.kind.map(|kind| BoardId { bot: run.bot, kind })
}

fn columns(what: &str, points: &str, time: &str, run: &str, last: &str) -> String {
    format!("{what:32} {points:>6} {time:>8} {run:>7}  {last}")
}

fn line(board: Option<BoardId>, points: i64, play_ms: i64, run: RunId, last: &str) -> String {
    let board = board.map_or("damaged".into(), |board| board.to_string());
    columns(
        &board,
        &points.to_string(),
        &clock(play_ms),
        &run.to_string(),
        last,
    )
}

impl Me {
    /// Returns a tip for the footer.
    pub fn draw(&self, grid: &mut Grid) -> String {
        let kind = if self.protected {
            "a protected"
        } else {
            "an open"
        };
        let runs = count(self.history.total, "run");
        let col = grid.text(0, 0, self.name.as_str(), Style::YELLOW.bold());
        grid.text(
            col,
            0,
            &format!(", {kind} name, has finished {runs}."),
            Style::PLAIN,
        );
        let bests = self.bests.iter().map(|(id, best)| {
            let text = line(
                Some(*id),
                best.points.into(),
                best.play_ms,
                best.run,
                &best.rank.to_string(),
            );
            (text, Style::BOLD)
        });
        let runs = self.history.runs.iter().map(|run| {
            let (word, style) = match run.won {
                true => ("won ", Style::GREEN),
                false => ("lost", Style::PLAIN),
            };
            let last = format!("{word} {}", run.date);
            (
                line(board_of(run), run.points, run.play_ms, run.id, &last),
                style,
            )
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
        match self.history.total {
            0 => String::new(),
            _ => "To see one again, type: replay RUN".into(),
        }
    }

    pub fn to_json(&self) -> Value {
        let entry = |id: Option<BoardId>, points: i64, play_ms: i64, run: RunId| {
            let mut value = id.map_or(json!({}), board);
            value["points"] = points.into();
            value["play_ms"] = play_ms.into();
            value["run"] = run.to_string().into();
            value
        };
        let bests = self.bests.iter().map(|(id, best)| {
            let mut value = entry(Some(*id), best.points.into(), best.play_ms, best.run);
            value["rank"] = best.rank.into();
            value
        });
        let runs = self.history.runs.iter().map(|run| {
            let mut value = entry(board_of(run), run.points, run.play_ms, run.id);
            value["won"] = run.won.into();
            value["date"] = run.date.as_str().into();
            value
        });
        json!({
            "total": self.history.total,
            "bests": bests.collect::<Value>(),
            "runs": runs.collect::<Value>(),
        })
    }
}
