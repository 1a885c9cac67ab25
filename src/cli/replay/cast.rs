//! Writes a replay as an asciinema recording, in version 2 of its format: a
//! header, and then `[seconds, "o", text]` on each line.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use crate::games::Viewport;
use crate::screen::{PAGE_ROWS, Point, STANDARD, Terminal};
use crate::session::ReplayPlayer;

/// A recording that loops would otherwise not show its last frame.
const LAST_FRAME: Duration = Duration::from_secs(3);

pub fn write(player: ReplayPlayer, path: &Path) -> Result<()> {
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
        writeln!(
            out,
            "{}",
            json!([seconds, "o", String::from_utf8_lossy(bytes)])
        )
    };
    let (mut terminal, mut time) = (Terminal::default(), Duration::ZERO);
    let viewport = Viewport::terminal(STANDARD, true);
    loop {
        let (mut bytes, row) = (Vec::new(), PAGE_ROWS + 1);
        let grid = super::frame(&player, &viewport);
        terminal.show(grid, Point { col: 0, row }, &mut bytes);
        event(time, &bytes)?;
        let Some(gap) = player.gap() else { break };
        time += gap;
        player.advance();
    }
    event(time + LAST_FRAME, b"\r")?;
    out.flush()
}
