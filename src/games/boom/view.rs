//! What the screen shows, for a program.

use serde_json::{Value, json};

use super::draw;
use super::map::boom_count;
use super::rules::Expedition;

/// The map comes from the same symbols as the picture, so it can tell no more.
pub fn view(run: &Expedition) -> Value {
    json!({
        "map": draw::rows(run),
        "row": run.at.row,
        "col": run.at.col,
        "booms": boom_count(run.kind.difficulty),
        "lives": run.lives,
        "steps": run.steps,
        "near": run.clue(run.at),
        "rating": run.is_over().then(|| run.rating()),
    })
}
