//! The commands that keep a picture up to date: `board` and `watch`.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::{board, order, read, telnet};
use crate::cli::fullscreen::{self, Screen};
use crate::config::Config;
use crate::hall::tournament::Board;
use crate::host::{HostCommand, Query};
use crate::screen::{Grid, Point, Size, Style, TEXT_COLS};

const REFRESH: Duration = Duration::from_millis(200);
/// How long a page of a board stays when the class does not fit on one.
const PAGE_SECONDS: u64 = 8;

pub fn board(name: &str, config: &Config, out: &mut impl Write) -> Result<()> {
    let first: Board = read(name, Query::Board, config)?;
    let mut connect = telnet(&first.listing);
    if !Screen::is_possible() {
        let size = Size {
            cols: TEXT_COLS,
            rows: board::HEAD_ROWS + 2 + first.standings.rows.len(),
        };
        return Ok(fullscreen::print(
            &board::draw(&first, connect.as_deref(), size, 0),
            out,
        )?);
    }
    let (began, mut address) = (Instant::now(), first.listing.address);
    follow(
        "a board",
        first,
        || order(name, Query::Board),
        config,
        |board, window| {
            if std::mem::replace(&mut address, board.listing.address) != address {
                connect = telnet(&board.listing);
            }
            let size = Size {
                cols: window.cols - 1,
                rows: window.rows,
            };
            let page = (began.elapsed().as_secs() / PAGE_SECONDS) as usize;
            board::draw(board, connect.as_deref(), size, page)
        },
    )
}

pub fn watch(name: &str, student: &str, config: &Config, out: &mut impl Write) -> Result<()> {
    let query = || {
        let student = student.into();
        let (window, pixels) = (
            Screen::is_possible().then(fullscreen::window),
            fullscreen::has_pixels(),
        );
        Query::Picture {
            student,
            window,
            pixels,
        }
    };
    let first: Grid = read(name, query(), config)?;
    if !Screen::is_possible() {
        return Ok(fullscreen::print(&first, out)?);
    }
    follow(
        "a run",
        first,
        || order(name, query()),
        config,
        |grid, _| grid.clone(),
    )
}

/// Asks the server again and again. Through a restart, the last picture stays.
/// A picture leaves its last row free for a note.
fn follow<T: DeserializeOwned>(
    what: &str,
    mut latest: T,
    ask: impl Fn() -> HostCommand,
    config: &Config,
    mut draw: impl FnMut(&T, Size) -> Grid,
) -> Result<()> {
    let mut screen = Screen::take(what)?;
    loop {
        let note = match ask().give_to_server(config) {
            Ok(Some(answer)) => {
                latest = answer;
                "To stop, press q.".to_owned()
            }
            Ok(None) => "Not live: no server is running. To stop, press q.".into(),
            Err(error) => format!("Not live: {error}"),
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
