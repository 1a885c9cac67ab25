//! Shows a replay on the terminal that the command runs in.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::fullscreen::{self, Screen};
use crate::games::{Foot, Viewport};
use crate::screen::{Grid, Point, STANDARD, Style};
use crate::session::render::grid::draw_replay;
use crate::session::{ReplayControl, ReplayPlayer};

/// How soon a resize is noticed while the replay stands still.
const RESIZE_CHECK: Duration = Duration::from_millis(250);

pub fn show(mut player: ReplayPlayer) -> Result<()> {
    let mut screen = Screen::take("a replay")?;
    let mut viewport = Viewport::terminal(STANDARD, fullscreen::has_pixels());
    loop {
        let mut wait = RESIZE_CHECK;
        viewport.window = screen.size();
        if viewport.window.is_some() {
            player.on_timer(Instant::now());
            let (grid, cursor) = frame(&player, &viewport);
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

fn frame(player: &ReplayPlayer, viewport: &Viewport) -> (Grid, Point) {
    let mut grid = Grid::new(STANDARD);
    let mut panel = draw_replay(player, viewport, &mut grid);
    panel.line(&player.progress(), Style::BOLD);
    panel.line("To stop, press q.", Style::PLAIN);
    super::draw_caption(player, &mut grid);
    let row = Foot::Prompt.first_row(&grid) + 1;
    let col = grid.text(0, row, ReplayPlayer::KEYS, Style::DIM);
    (grid, Point { col, row })
}
