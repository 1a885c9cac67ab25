//! The position that a class discusses, on `tournament board`.

use crate::games::{ProofRole, PuzzleCell};
use crate::hall::tournament::ShownPosition;
use crate::screen::{Grid, Message, Style};

/// The rows that the largest position takes with its text.
pub const ROWS: usize = 18;
const CELL_COLS: usize = 3;

pub fn draw(position: &ShownPosition, top: usize, grid: &mut Grid) {
    let puzzle = &position.puzzle;
    for (row, cells) in puzzle.rows.iter().enumerate() {
        grid.text(
            0,
            top + 1 + row,
            &format!("{:>2}", puzzle.first_row + row),
            Style::DIM,
        );
        for (col, cell) in cells.iter().enumerate() {
            let (text, style) = look(cell, position.shows_proof);
            grid.text(
                (col + 1) * CELL_COLS,
                top,
                &format!("{:>2}", puzzle.first_col + col),
                Style::DIM,
            );
            grid.text((col + 1) * CELL_COLS, top + 1 + row, &text, style);
        }
    }
    let mut texts = vec![Message::warning(&puzzle.question)];
    if position.shows_proof {
        texts = Vec::from_iter(puzzle.answer.iter().map(Message::good));
        texts.push(Message::styled("+ proven safe   ! proven boom", Style::DIM));
    }
    texts.push(Message::styled(
        "( ) the player   * hidden   , safe   ? the step that was taken",
        Style::DIM,
    ));
    let cols = grid.size().cols;
    let lines = texts
        .iter()
        .flat_map(|text| text.wrapped(cols).map(|line| (line, text.style)));
    for (row, (line, style)) in (top + puzzle.rows.len() + 2..).zip(lines) {
        grid.text(0, row, line, style);
    }
}

fn look(cell: &PuzzleCell, shows_proof: bool) -> (String, Style) {
    let role = cell.role.filter(|_| shows_proof);
    let count = cell.count.map_or(String::new(), |count| count.to_string());
    let (text, style) = match (cell.symbol, role) {
        ('@', _) => (format!("({count})"), Style::YELLOW.bold()),
        ('X', _) => (format!("X{count} "), Style::RED.bold()),
        ('?', Some(ProofRole::Boom)) => ("?! ".into(), Style::MAGENTA.bold().reverse()),
        ('?', _) => (" ? ".into(), Style::MAGENTA.bold().reverse()),
        (_, Some(ProofRole::Safe)) => (" + ".into(), Style::CYAN.bold().reverse()),
        (_, Some(ProofRole::Boom)) => (" ! ".into(), Style::RED.bold().reverse()),
        ('*', _) => (" * ".into(), Style::DIM),
        ('S' | '.', _) => (format!(" {count} "), Style::BOLD),
        (symbol, _) => (format!(" {symbol} "), Style::BOLD),
    };
    (
        text,
        if role == Some(ProofRole::Clue) {
            style.reverse()
        } else {
            style
        },
    )
}
