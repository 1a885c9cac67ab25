//! One position of a finished run as a puzzle for a class, with no name and only the cells that matter.

use serde::{Deserialize, Serialize};

use super::advice::Explanation;
use super::cells::{Cell, Cells};
use super::rules::BoomWorld;
use super::symbols::Marks;
use super::{reasons, view};

/// The most cells that can be read from the back of a room.
const MAX_ROWS: usize = 9;
const MAX_COLS: usize = 13;
/// The cells that are shown around those that matter, where there is room.
const MARGIN: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Puzzle {
    /// The numbers of the first row and column, counted from 1.
    pub first_row: usize,
    pub first_col: usize,
    pub rows: Vec<Vec<PuzzleCell>>,
    pub question: String,
    pub answer: Vec<String>,
    /// How many clues the answer rests on.
    pub clues: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PuzzleCell {
    /// As a terminal draws it, with `?` for the cell that was guessed.
    pub symbol: char,
    /// What a walked cell counts.
    pub count: Option<usize>,
    /// What the answer says of the cell.
    pub role: Option<ProofRole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProofRole {
    Clue,
    Safe,
    Boom,
}

impl Puzzle {
    /// Gives `None` if the proof is spread over too much of the map.
    pub(super) fn of(before: &BoomWorld, explanation: &Explanation) -> Option<Self> {
        let (proof, guess) = (explanation.safe.as_ref()?, explanation.guess.as_ref());
        let mut marks = Marks::of_proof(explanation);
        if let Some(guess) = guess.filter(|it| it.certain_boom.is_some()) {
            marks.clues = marks.clues.or(&guess.clues);
            marks.booms.insert(guess.cell);
        }
        let named = Cells::from_iter([before.at, proof.cell].into_iter().chain(marks.guess));
        let needed = named.or(&marks.clues.with_neighbours());
        let rows = span(
            needed.iter().map(|it| it.row),
            MAX_ROWS,
            before.map.exit.row,
        )?;
        let cols = span(
            needed.iter().map(|it| it.col),
            MAX_COLS,
            before.map.exit.col,
        )?;
        // Where a comma is the answer, the class has to find it from the zeros.
        let (symbols, shows_commas) = (view::rows(before), !before.commas().contains(proof.cell));
        let draw = |cell: Cell| PuzzleCell {
            symbol: match symbols[cell.row].as_bytes()[cell.col] {
                _ if marks.guess == Some(cell) => '?',
                // A flag is the student's own note, and may be wrong.
                b'F' | b',' if shows_commas && before.commas().contains(cell) => ',',
                b'F' | b',' => '*',
                symbol => symbol.into(),
            },
            count: before.shown_clue(cell),
            role: [
                (marks.safe, ProofRole::Safe),
                (marks.booms, ProofRole::Boom),
                (marks.clues, ProofRole::Clue),
            ]
            .into_iter()
            .find_map(|(cells, role)| cells.contains(cell).then_some(role)),
        };
        let position = before.position();
        let verdict = guess.map(|it| {
            format!(
                "That step was a guess: {}.",
                reasons::why_guess(position, it)
            )
        });
        let why = format!(
            "{} is safe. {}",
            proof.cell,
            reasons::why_safe(position, proof)
        );
        Some(Self {
            first_row: rows.start() + 1,
            first_col: cols.start() + 1,
            rows: Vec::from_iter(
                rows.map(|row| cols.clone().map(|col| draw(Cell::new(row, col))).collect()),
            ),
            question: match guess {
                Some(guess) => format!(
                    "Somebody stepped on {}. Was that proven safe? Where would you step?",
                    guess.cell
                ),
                None => "Somebody asked for a hint here. Where would you step, and why?".into(),
            },
            answer: verdict.into_iter().chain([why]).collect(),
            clues: marks.clues.len(),
        })
    }
}

/// The rows or the columns to show, if those that are `needed` span at most `most`.
fn span(
    needed: impl Iterator<Item = usize>,
    most: usize,
    last: usize,
) -> Option<std::ops::RangeInclusive<usize>> {
    let (low, high) = needed.fold((last, 0), |(low, high), it| (it.min(low), it.max(high)));
    let margin = MARGIN.min(most.checked_sub(high - low + 1)? / 2);
    Some(low.saturating_sub(margin)..=last.min(high + margin))
}
