//! The words: the top line, the title bar and the banners.

use crate::games::Outcome;
use crate::games::bounce::SECOND;
use crate::games::bounce::levels::LEVELS;
use crate::games::bounce::simulation::Simulation;
use crate::screen::{Grid, Style, count};

/// A banner fits between the clock and the panel in the standard window.
const BANNER_COLS: usize = 36;

pub fn draw(sim: &Simulation, outcome: Option<Outcome>, grid: &mut Grid) {
    let level = sim.level.number;
    let goal = match sim.target {
        Some(target) => {
            let missing = count((target - sim.score) as usize, "more point");
            format!("{missing} for level {}", level + 1)
        }
        None => "last level, score all you can".into(),
    };
    let score = format!("Score: {}", sim.score);
    grid.text(0, 0, &score, Style::YELLOW.bold());
    let col = grid.figure(13, 0, "Level: ", level, Style::BOLD);
    grid.figure(col, 0, " of ", LEVELS.len(), Style::PLAIN);
    let time = sim.time_left().div_ceil(SECOND) as usize;
    grid.figure(29, 0, "Time: ", time, Style::BOLD);
    let col = grid.text(40, 0, "Goal: ", Style::BOLD);
    grid.text(col, 0, &goal, Style::GREEN.bold());
    grid.set_title(&format!("Bounce: {goal}"));

    match outcome {
        Some(Outcome { won: true, .. }) => banner(&["THE END"], Style::GREEN, grid),
        Some(_) => banner(&["GAME OVER"], Style::RED, grid),
        None if sim.announces_level() => {
            let heading = format!("LEVEL {level}");
            banner(&[&heading, sim.level.motto], Style::GREEN, grid);
        }
        None => {}
    }
}

fn banner(lines: &[&str], colour: Style, grid: &mut Grid) {
    let (middle, style) = (grid.size().cols / 2 - 5, colour.bold().reverse());
    for (row, line) in (2..).zip(lines) {
        grid.fill(middle - BANNER_COLS / 2, row, BANNER_COLS, b' ', style);
        grid.centred(middle, row, line, style);
    }
}
