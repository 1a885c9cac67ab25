//! Shows a replay on the terminal that the command runs in.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::fullscreen::Screen;
use crate::screen::{Grid, PAGE_ROWS, Point, STANDARD, Style};
use crate::session::Projector;

/// How soon a resize is noticed while the replay stands still.
const GLANCE: Duration = Duration::from_millis(250);

pub fn show(mut projector: Projector) -> Result<()> {
    let mut screen = Screen::take("a replay")?;
    loop {
        let mut wait = GLANCE;
        if screen.size().is_some() {
            projector.on_timer(Instant::now());
            let (grid, cursor) = frame(&projector);
            screen.show(grid, cursor)?;
            wait = (projector.deadline()).map_or(GLANCE, |due| (due - Instant::now()).min(GLANCE));
        }
        let Some(keys) = screen.keys(wait)? else {
            return Ok(());
        };
        for key in keys {
            projector.press(key, Instant::now());
        }
    }
}

fn frame(projector: &Projector) -> (Grid, Point) {
    let (mut grid, row) = (Grid::new(STANDARD), PAGE_ROWS + 1);
    let mut panel = projector.draw_with_controls(&mut grid);
    panel.line("To stop, press q.", Style::PLAIN);
    super::draw_caption(projector, &mut grid);
    let col = grid.text(0, row, Projector::KEYS, Style::DIM);
    (grid, Point { col, row })
}
