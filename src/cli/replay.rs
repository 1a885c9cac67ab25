//! `boomhall replay`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

use super::fullscreen::{self, Screen};
use crate::games::{Foot, Viewport};
use crate::hall::Replay;
use crate::screen::{Grid, PAGE_ROWS, Point, STANDARD, Style, Terminal};
use crate::session::render::grid::draw_replay;
use crate::session::{ReplayControl, ReplayPlayer};
use crate::store::{self, RunId};

/// How soon a resize is noticed while the replay stands still.
const RESIZE_CHECK: Duration = Duration::from_millis(250);
/// A recording that loops would otherwise not show its last frame.
const LAST_FRAME: Duration = Duration::from_secs(3);

pub fn run(data: &Path, run: &str, cast: Option<&Path>) -> Result<()> {
    let id = RunId::parse(run).with_context(|| {
        format!("there is no run {run:?}; `boomhall leaderboard` shows run numbers")
    })?;
    let replay = store::read(data, |database| Replay::load(database, id))?;
    let replay = replay.with_context(|| store::missing(data))??;
    let player = ReplayPlayer::new(replay, Instant::now());
    match cast {
        Some(file) => write_cast(player, file),
        None if Screen::is_possible() => show(player),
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
    let row = Foot::Prompt.first_row(grid);
    grid.text(0, row, &caption.text, caption.style);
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

/// Plays the replay on the terminal that the command runs in.
fn show(mut player: ReplayPlayer) -> Result<()> {
    let mut screen = Screen::take("a replay")?;
    let mut viewport = Viewport::terminal(STANDARD, fullscreen::has_pixels());
    loop {
        let mut wait = RESIZE_CHECK;
        viewport.window = screen.size();
        if viewport.window.is_some() {
            player.on_timer(Instant::now());
            let (grid, cursor) = frame_with_keys(&player, &viewport);
            screen.show(grid, cursor)?;
            wait = (player.deadline())
                .map_or(RESIZE_CHECK, |due| (due - Instant::now()).min(RESIZE_CHECK));
        }
        let Some(keys) = screen.keys(wait)? else {
            return Ok(());
        };
        for control in keys.into_iter().filter_map(ReplayControl::of_key) {
            player.control(control, Instant::now());
        }
    }
}

fn frame_with_keys(player: &ReplayPlayer, viewport: &Viewport) -> (Grid, Point) {
    let mut grid = Grid::new(STANDARD);
    let mut panel = draw_replay(player, viewport, &mut grid);
    panel.line(&player.progress(), Style::BOLD);
    panel.line("To stop, press q.", Style::PLAIN);
    draw_caption(player, &mut grid);
    let row = Foot::Prompt.first_row(&grid) + 1;
    let col = grid.text(0, row, ReplayPlayer::KEYS, Style::DIM);
    (grid, Point { col, row })
}

/// Writes an asciinema recording, in version 2 of its format: a header, and then
/// `[seconds, "o", text]` on each line.
fn write_cast(player: ReplayPlayer, path: &Path) -> Result<()> {
    let written = File::create(path).and_then(|file| record(player, BufWriter::new(file)));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn record(mut player: ReplayPlayer, mut out: impl Write) -> io::Result<()> {
    let replay = &player.replay;
    let header = json!({
        "version": 2,
        "width": STANDARD.cols,
        "height": STANDARD.rows,
        "title": format!("Boomhall run {}: {}", replay.id, replay.playback.kind()),
    });
    writeln!(out, "{header}")?;
    let mut event = |time: Duration, bytes: &[u8]| {
        let seconds = time.as_millis() as f64 / 1000.0;
        let event = json!([seconds, "o", String::from_utf8_lossy(bytes)]);
        writeln!(out, "{event}")
    };
    let (mut terminal, mut time) = (Terminal::default(), Duration::ZERO);
    let viewport = Viewport::terminal(STANDARD, true);
    loop {
        let (mut bytes, row) = (Vec::new(), PAGE_ROWS + 1);
        let grid = frame(&player, &viewport);
        terminal.show(grid, Point { col: 0, row }, &mut bytes);
        event(time, &bytes)?;
        let Some(gap) = player.gap() else { break };
        time += gap;
        player.advance();
    }
    event(time + LAST_FRAME, b"\r")?;
    out.flush()
}
