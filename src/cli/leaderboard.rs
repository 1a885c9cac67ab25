//! `boomhall leaderboard`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::hall::{BoardId, Leaderboard, Row};
use crate::store;
use crate::text::isolated;

#[derive(Serialize)]
struct JsonRow {
    game: &'static str,
    difficulty: &'static str,
    variant: &'static str,
    bot: bool,
    rank: usize,
    name: String,
    points: i32,
    run: String,
}

pub fn print(data: &Path, json: bool) -> Result<()> {
    let leaderboard = store::read(data, Leaderboard::load)?.unwrap_or_else(|| {
        super::complain(&store::missing(data));
        Leaderboard::default()
    });
    super::buffered(|out| match json {
        true => Ok(write_json(&leaderboard, out)?),
        false => Ok(write_tables(&leaderboard, out)?),
    })
}

fn write_json(leaderboard: &Leaderboard, out: &mut impl Write) -> io::Result<()> {
    let json_row = |BoardId { bot, kind }: BoardId, row: Row| JsonRow {
        game: kind.game.about().id,
        difficulty: kind.difficulty.name(),
        variant: kind.variant.name(),
        bot,
        rank: row.rank,
        name: row.name.to_string(),
        points: row.points,
        run: row.run.to_string(),
    };
    let boards = leaderboard.boards();
    let rows = boards.flat_map(|(id, board)| board.rows(0).map(move |row| json_row(id, row)));
    super::write_json(&rows.collect::<Vec<_>>(), out)
}

fn write_tables(leaderboard: &Leaderboard, out: &mut impl Write) -> io::Result<()> {
    if leaderboard.boards().len() == 0 {
        return writeln!(out, "No results yet.");
    }
    for (index, (id, board)) in leaderboard.boards().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        writeln!(out, "{gap}{id}\n{}", Row::heading())?;
        board
            .rows(0)
            .try_for_each(|row| writeln!(out, "{}", isolated(&row.to_string())))?;
    }
    Ok(())
}
