//! `boomhall replay`.

mod cast;
mod screen;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use super::fullscreen::{self, Screen};
use crate::games::{Foot, Viewport};
use crate::hall::Replay;
use crate::screen::{Grid, STANDARD};
use crate::session::render::grid::draw_replay;
use crate::session::{ReplayControl, ReplayPlayer};
use crate::store::{self, RunId};

pub fn run(data: &Path, run: &str, cast: Option<&Path>) -> Result<()> {
    let id = RunId::parse(run).with_context(|| {
        format!("there is no run {run:?}; `boomhall leaderboard` shows run numbers")
    })?;
    let replay = store::read(data, |database| Replay::load(database, id))?;
    let replay = replay.with_context(|| store::missing(data))??;
    let player = ReplayPlayer::new(replay, Instant::now());
    match cast {
        Some(file) => cast::write(player, file),
        None if Screen::is_possible() => screen::show(player),
        None => print_frames(player),
    }
}

/// The picture with its caption, for somebody who has no keys to press.
fn frame(player: &ReplayPlayer, viewport: &Viewport) -> Grid {
    let mut grid = Grid::new(STANDARD);
    draw_replay(player, viewport, &mut grid);
    draw_caption(player, &mut grid);
    grid
}

fn draw_caption(player: &ReplayPlayer, grid: &mut Grid) {
    let caption = player.caption();
    grid.text(
        0,
        Foot::Prompt.first_row(grid),
        &caption.text,
        caption.style,
    );
}

fn print_frames(mut player: ReplayPlayer) -> Result<()> {
    let (mut out, viewport) = (BufWriter::new(io::stdout().lock()), Viewport::default());
    loop {
        fullscreen::print(&frame(&player, &viewport), &mut out)?;
        if player.gap().is_none() {
            return Ok(out.flush()?);
        }
        writeln!(out)?;
        player.control(ReplayControl::Step(true), Instant::now());
    }
}
