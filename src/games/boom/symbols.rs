//! How each cell looks.

use super::Mode;
use super::advice::Explanation;
use super::cells::{Cell, Cells};
use super::map::ENTRANCE;
use super::rules::BoomWorld;
use crate::screen::Style;

pub type Symbol = (u8, Style);

pub const PLAYER: Symbol = (b'@', Style::YELLOW.bold().reverse());
const PLAYER_HURT: Symbol = (b'@', Style::RED.bold().reverse());
pub const START: Symbol = (b'S', Style::GREEN.bold());
pub const GOAL: Symbol = (b'E', Style::GREEN.bold().reverse());
pub const MASKED: Symbol = (b'*', Style::DIM);
pub const CLEARED: Symbol = (b',', Style::CYAN.bold());
pub const WALKED: Symbol = (b'.', Style::GREEN.bold());
pub const FLAG: Symbol = (b'F', Style::RED.bold());
pub const HIT: Symbol = (b'X', Style::RED.bold().reverse());
pub const MISSED: Symbol = (b'o', Style::RED.bold());
pub const PROVEN_SAFE: Symbol = (b'+', Style::CYAN.bold().reverse());
pub const PROVEN_BOOM: Symbol = (b'!', Style::RED.bold());
pub const GUESSED: Symbol = (b'?', Style::MAGENTA.bold().reverse());

/// The colours are Minesweeper's, as far as a terminal's basic ones go.
pub fn clue(near: usize) -> Symbol {
    let colour = match near {
        0 => return WALKED,
        1 => Style::BLUE,
        2 => Style::GREEN,
        3 => Style::RED,
        4 => Style::MAGENTA,
        5 => Style::YELLOW,
        6 => Style::CYAN,
        _ => Style::PLAIN,
    };
    (b'0' + near as u8, colour.bold())
}

/// Gives the symbol of each cell that is not drawn as masked. Later ones cover earlier ones.
pub fn each(run: &BoomWorld, mut put: impl FnMut(Cell, Symbol)) {
    let mut put_all = |cells: Cells, symbol| cells.iter().for_each(|cell| put(cell, symbol));
    put_all(run.commas(), CLEARED);
    put_all(run.flags, FLAG);
    if run.shows_booms() {
        put_all(run.map.booms, MISSED);
    }
    put_all(run.walked, WALKED);
    if run.mode != Mode::Classic {
        for cell in run.walked.and(&run.map.booms.with_neighbours()).iter() {
            put(cell, clue(run.map.booms.around(cell)));
        }
    }
    (run.position().hits().iter()).for_each(|cell| put(cell, HIT));
    put(ENTRANCE, START);
    put(run.map.exit, GOAL);
    let hurt = run.map.booms.contains(run.at);
    put(run.at, if hurt { PLAYER_HURT } else { PLAYER });
}

/// What an explanation adds to a picture.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// The clues that are lit up.
    pub clues: Cells,
    pub safe: Cells,
    pub booms: Cells,
    pub guess: Option<Cell>,
}

impl Marks {
    /// Lights up the clues of the guess if there is one, or else those of the proof.
    pub fn of(explanation: &Explanation) -> Self {
        let proof = Self::of_proof(explanation);
        match &explanation.guess {
            Some(guess) => Self {
                clues: guess.clues,
                booms: Cells::default(),
                ..proof
            },
            None => proof,
        }
    }

    pub fn of_proof(explanation: &Explanation) -> Self {
        let proof = explanation.safe.as_ref();
        Self {
            clues: proof.map(|proof| proof.clues).unwrap_or_default(),
            safe: proof.iter().map(|proof| proof.cell).collect(),
            booms: proof.map(|proof| proof.booms).unwrap_or_default(),
            guess: explanation.guess.as_ref().map(|guess| guess.cell),
        }
    }

    /// Each marked cell, with its symbol.
    pub fn symbols(&self) -> impl Iterator<Item = (Cell, Symbol)> {
        let cells = (self.safe.or(&self.booms)).or(&self.guess.into_iter().collect());
        cells.iter().map(|cell| match cell {
            _ if self.guess == Some(cell) => (cell, GUESSED),
            _ if self.safe.contains(cell) => (cell, PROVEN_SAFE),
            _ => (cell, PROVEN_BOOM),
        })
    }
}
