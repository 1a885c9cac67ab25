//! What the screen shows, for a program.

use serde::Serialize;

use super::Mode;
use super::advice::Explanation;
use super::cells::{Cell, Cells};
use super::rules::BoomWorld;
use super::symbols::{self, MASKED};

#[derive(Serialize)]
pub struct View {
    /// Made from the picture's own symbols, so it can tell no more than the picture.
    map: Vec<String>,
    row: usize,
    col: usize,
    booms: usize,
    lives: Option<usize>,
    steps: usize,
    near: Option<usize>,
    rating: Option<&'static str>,
    #[serde(flatten)]
    logic: Option<LogicView>,
}

#[derive(Serialize)]
struct LogicView {
    guesses: usize,
    hints: usize,
    hits: Vec<Hit>,
    #[serde(flatten)]
    explanation: ExplanationView,
}

#[derive(Serialize)]
struct Hit {
    #[serde(flatten)]
    cell: Cell,
    near: usize,
}

#[derive(Default, Serialize)]
pub struct ExplanationView {
    safe: Option<Reasoned>,
    guess: Option<Reasoned>,
}

/// A cell with the clues that prove it, or that left it open.
#[derive(Serialize)]
struct Reasoned {
    #[serde(flatten)]
    cell: Cell,
    clues: Vec<Cell>,
}

impl ExplanationView {
    pub fn of(explanation: &Explanation) -> Self {
        let reasoned = |cell: Cell, clues: &Cells| Reasoned {
            cell,
            clues: clues.iter().collect(),
        };
        Self {
            safe: (explanation.safe.as_ref()).map(|it| reasoned(it.cell, &it.clues)),
            guess: (explanation.guess.as_ref()).map(|it| reasoned(it.cell, &it.clues)),
        }
    }
}

pub fn of(run: &BoomWorld) -> View {
    let is_logic = run.mode == Mode::Logic;
    let hit = |cell: Cell| Hit {
        cell,
        near: run.position().count(cell),
    };
    View {
        map: rows(run),
        row: run.at.row,
        col: run.at.col,
        booms: run.map.booms.len(),
        lives: (!is_logic).then_some(run.lives),
        steps: run.steps,
        near: run.clue(run.at),
        rating: run.rating(),
        logic: is_logic.then(|| LogicView {
            guesses: run.guesses,
            hints: run.hints,
            hits: run.position().hits().iter().map(hit).collect(),
            explanation: run
                .explanation()
                .map(ExplanationView::of)
                .unwrap_or_default(),
        }),
    }
}

pub fn rows(run: &BoomWorld) -> Vec<String> {
    let mut rows = vec![vec![MASKED.0; run.map.exit.col + 1]; run.map.exit.row + 1];
    symbols::each(run, |cell, (glyph, _)| rows[cell.row][cell.col] = glyph);
    Vec::from_iter(rows.iter().map(|row| String::from_utf8_lossy(row).into()))
}
