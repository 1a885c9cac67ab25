//! What the screen shows, for a program.

use serde::Serialize;

use super::draw;
use super::map::{ROWS, boom_count};
use super::rules::BoomWorld;

#[derive(Serialize)]
pub struct View {
    /// Made from the picture's own symbols, so it can tell no more than the picture.
    map: [String; ROWS],
    row: usize,
    col: usize,
    booms: usize,
    lives: usize,
    steps: usize,
    near: Option<usize>,
    rating: Option<&'static str>,
}

pub fn of(run: &BoomWorld) -> View {
    View {
        map: draw::rows(run),
        row: run.at.row,
        col: run.at.col,
        booms: boom_count(run.kind.difficulty),
        lives: run.lives,
        steps: run.steps,
        near: run.clue(run.at),
        rating: run.is_over().then(|| run.rating()),
    }
}
