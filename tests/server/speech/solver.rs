//! A player who knows the map only by what speech says.

use std::collections::HashMap;
use std::sync::Arc;

use super::Listener;
use crate::support::{Server, boomhall};

/// A row and a column, from 1.
type Cell = (i32, i32);

const EXIT: Cell = (20, 50);
/// How many hidden cells around a candidate are tried in every combination.
const WINDOW: usize = 24;

#[derive(Default)]
struct Notes {
    clues: HashMap<Cell, usize>,
    /// Whether a cell has a boom, where that is known.
    booms: HashMap<Cell, bool>,
}

fn around((row, col): Cell) -> impl Iterator<Item = Cell> {
    let block = (-1..=1).flat_map(move |down| (-1..=1).map(move |right| (row + down, col + right)));
    block.filter(move |&it| {
        it != (row, col) && (1..=EXIT.0).contains(&it.0) && (1..=EXIT.1).contains(&it.1)
    })
}

fn distance(one: Cell, other: Cell) -> i32 {
    (one.0 - other.0).abs() + (one.1 - other.1).abs()
}

fn numbers(text: &str) -> Vec<i32> {
    (text
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|it| it.parse().ok()))
    .collect()
}

impl Notes {
    /// Listens to a row, like `Row 2: 1 to 5, safe; at 6, you on clue 2; 7 to 50, hidden.`
    fn read_row(&mut self, row: i32, player: &mut Listener) {
        let answer = player.say(&format!("row {row}"));
        for run in answer.split_once(": ").unwrap().1.split("; ") {
            let (cols, what) = run.split_once(", ").unwrap();
            let cols = numbers(cols);
            for cell in (cols[0]..=cols[cols.len() - 1]).map(|col| (row, col)) {
                self.clues
                    .extend(numbers(what).first().map(|&clue| (cell, clue as usize)));
                if !what.starts_with("hidden") {
                    self.booms.insert(cell, false);
                }
            }
        }
    }

    /// Whether some cells can be filled in so that every clue beside them can still be right.
    fn is_possible(&mut self, cells: &[Cell], only: Option<bool>) -> bool {
        let Some((&cell, rest)) = cells.split_first() else {
            return true;
        };
        let found = [false, true]
            .into_iter()
            .filter(|&it| only.is_none_or(|only| only == it))
            .any(|boom| {
                self.booms.insert(cell, boom);
                let holds = |clue: Cell| {
                    let with = |known: Option<&bool>| {
                        around(clue)
                            .filter(|it| self.booms.get(it) == known)
                            .count()
                    };
                    (self.clues.get(&clue)).is_none_or(|count| {
                        (with(Some(&true))..=with(Some(&true)) + with(None)).contains(count)
                    })
                };
                around(cell).all(holds) && self.is_possible(rest, None)
            });
        self.booms.remove(&cell);
        found
    }

    /// Settles a hidden cell, if the clues near it allow only one answer.
    fn deduce(&mut self, cell: Cell) -> bool {
        let (mut window, mut next) = (vec![cell], 0);
        while next < window.len() && window.len() < WINDOW {
            let clues = around(window[next]).filter(|it| self.clues.contains_key(it));
            for other in clues
                .flat_map(around)
                .filter(|it| !self.booms.contains_key(it))
            {
                if !window.contains(&other) {
                    window.push(other);
                }
            }
            next += 1;
        }
        let ruled_out = [true, false]
            .into_iter()
            .find(|&boom| !self.is_possible(&window, Some(boom)));
        ruled_out.is_some_and(|boom| self.booms.insert(cell, !boom).is_none())
    }

    /// A safe cell beside the walked ones, as near to the exit as there is one.
    fn next_step(&mut self) -> Option<Cell> {
        let mut edge = Vec::from_iter(
            self.clues
                .keys()
                .flat_map(|&it| around(it))
                .filter(|it| !self.clues.contains_key(it)),
        );
        edge.sort_by_key(|&it| (distance(it, EXIT), it));
        edge.dedup();
        loop {
            let mut has_learnt = false;
            for &cell in &edge {
                has_learnt |= !self.booms.contains_key(&cell) && self.deduce(cell);
                let is_beside =
                    around(cell).any(|it| distance(it, cell) == 1 && self.clues.contains_key(&it));
                if is_beside && self.booms.get(&cell) == Some(&false) {
                    return Some(cell);
                }
            }
            if !has_learnt {
                return None;
            }
        }
    }
}

/// Returns the end's answer, and the characters of all the answers to moves.
fn cross(player: &mut Listener) -> (String, usize) {
    let (mut notes, mut heard) = (Notes::default(), 0);
    (1..=EXIT.0).for_each(|row| notes.read_row(row, player));
    loop {
        let step = notes.next_step().or_else(|| {
            // `go` may have walked over cells that its answer did not name.
            (1..=EXIT.0).for_each(|row| notes.read_row(row, player));
            notes.next_step()
        });
        let (row, col) = step.expect("a map needs no guess");
        let answer = player.play(&format!("go {row} {col}"));
        heard += answer.len();
        if answer.contains("Points: ") {
            return (answer, heard);
        }
        let [row, col, clue, ..] = numbers(&answer)[..] else {
            panic!("no place in {answer}");
        };
        assert!(answer.starts_with(&format!("\r\nAt row {row}, column {col}, clue {clue}")));
        notes.clues.insert((row, col), clue as usize);
        notes.booms.insert((row, col), false);
    }
}

#[test]
fn advance_logic_maps_are_crossed_with_no_guess_from_speech_alone() {
    for seed in 1..=5 {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        let mut command = boomhall(folder.path(), &["serve", "--listen", "127.0.0.1:0"]);
        let server = Server::spawn(folder, command.args(["--seed", &seed.to_string()]));
        let mut ada = Listener::new(&server, &["mode speech", "ada", "advance logic"]);
        let (ending, heard) = cross(&mut ada);
        println!("seed {seed}: {heard} characters");
        assert!(
            ending.contains("You make it! Brilliant! Points: 1000."),
            "{ending}"
        );
        ada.expect("status", "Guesses: 0. Hints: 0.");
    }
}
