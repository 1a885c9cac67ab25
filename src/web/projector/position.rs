//! The position that a class discusses. The console shows its proof, and so does a click on this page.

use maud::{Markup, html};

use crate::games::{ProofRole, PuzzleCell};
use crate::hall::tournament::ShownPosition;

pub fn section(position: &ShownPosition) -> Markup {
    let ShownPosition {
        round,
        number,
        puzzle,
        shows_proof,
        ..
    } = position;
    let cols = puzzle.rows.first().map_or(0, Vec::len);
    html! {
        // A refresh leaves the checkbox as it is, unless this id has changed.
        section.position id={ "position-" (round) "-" (number) "-" (shows_proof) } {
            table {
                tr { td {} @for col in 0..cols { th scope="col" { (puzzle.first_col + col) } } }
                @for (row, cells) in (puzzle.first_row..).zip(&puzzle.rows) {
                    tr { th scope="row" { (row) } @for cell in cells { (tile(cell)) } }
                }
            }
            div.talk {
                p.question { (puzzle.question) }
                p.key {
                    "The gold ring is the player. "
                    @if puzzle.rows.iter().flatten().any(|cell| cell.symbol == ',') { "A green cell is next to a 0. " }
                    "The row comes first."
                }
                label.button.primary { input type="checkbox" checked[*shows_proof]; " Show the proof" }
                div.answer { @for sentence in &puzzle.answer { p { (sentence) } } }
            }
        }
    }
}

fn tile(cell: &PuzzleCell) -> Markup {
    let look = match cell.symbol {
        '*' => "masked",
        ',' => "cleared",
        '?' => "masked guessed",
        'E' => "cleared",
        'X' => "hit",
        '@' => "player",
        _ => "walked",
    };
    let role = cell.role.map(|role| match role {
        ProofRole::Clue => "clue",
        ProofRole::Safe => "safe",
        ProofRole::Boom => "boom",
    });
    html! {
        td class=(look) data-role=[role] {
            @match (cell.symbol, cell.count) {
                ('?' | 'E', _) => (cell.symbol),
                (_, Some(count)) => (count),
                _ => {}
            }
        }
    }
}
