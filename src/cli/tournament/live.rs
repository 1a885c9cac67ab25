//! The commands that keep a picture up to date: `board` and `watch`.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{board, telnet};
use crate::cli::explain;
use crate::cli::fullscreen::{self, Screen};
use crate::config::Config;
use crate::host::commands::{Board, Picture};
use crate::host::{HostCommand, NoServer};
use crate::screen::{Grid, Point, Size, Style, TEXT_COLS};

const REFRESH: Duration = Duration::from_millis(200);
/// How long a page of a board stays when the class does not fit on one.
const PAGE_SECONDS: u64 = 8;

pub fn board(name: &str, config: &Config, out: &mut impl Write) -> Result<()> {
    let command = || Board { name: name.into() };
    let first = command().run(config)?;
    let mut connect = telnet(&first.listing);
    if !Screen::is_possible() {
        let grid = board::draw_whole(first, connect.as_deref());
        return Ok(fullscreen::print(&grid, out)?);
    }
    let (began, mut address) = (Instant::now(), first.listing.address);
    follow("a board", first, command, config, |board, mut size| {
        if std::mem::replace(&mut address, board.listing.address) != address {
            connect = telnet(&board.listing);
        }
        size.cols -= 1;
        let page = (began.elapsed().as_secs() / PAGE_SECONDS) as usize;
        board::draw(board, connect.as_deref(), size, page)
    })
}

pub fn watch(name: &str, student: &str, config: &Config, out: &mut impl Write) -> Result<()> {
    let command = || Picture {
        name: name.into(),
        student: student.into(),
        window: Screen::is_possible().then(fullscreen::window),
        pixels: fullscreen::has_pixels(),
    };
    let first = command().run(config)?;
    if !Screen::is_possible() {
        return Ok(fullscreen::print(&first, out)?);
    }
    follow("a run", first, command, config, |grid, _| grid.clone())
}

/// Polls the server and draws its replies. While the server is away, the last picture stays.
/// A picture leaves its last row free for a note.
fn follow<C: HostCommand>(
    what: &str,
    mut latest: C::Reply,
    command: impl Fn() -> C,
    config: &Config,
    mut draw: impl FnMut(&C::Reply, Size) -> Grid,
) -> Result<()> {
    let mut screen = Screen::take(what)?;
    loop {
        let note = match command().run_on_server(config) {
            Ok(reply) => {
                latest = reply;
                "To stop, press q.".to_owned()
            }
            Err(error) if error.is::<NoServer>() => {
                "Not live: no server is running. To stop, press q.".into()
            }
            Err(error) => format!("Not live: {}", explain(&error)),
        };
        if let Some(window) = screen.size() {
            let mut grid = draw(&latest, window);
            let row = grid.size().rows.min(window.rows) - 1;
            let note: String = note.chars().take(TEXT_COLS - 1).collect();
            let col = grid.text(0, row, &note, Style::DIM);
            screen.show(grid, Point { col, row })?;
        }
        if screen.keys(REFRESH)?.is_none() {
            return Ok(());
        }
    }
}
