//! A program that plays as `examples/solver.py` does: one clue at a time, one new cell a request.

use std::collections::VecDeque;

const ROWS: usize = 20;
const COLS: usize = 50;
const EXIT: usize = ROWS * COLS - 1;
const WAYS: [(char, isize, isize); 4] = [('r', 0, 1), ('d', 1, 0), ('l', 0, -1), ('u', -1, 0)];
/// A longer line could pass the server's limit.
const MAX_MOVES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    Safe,
    Boom,
    Clue(usize),
}

pub struct Solver([Known; ROWS * COLS]);

fn shifted(cell: usize, down: isize, right: isize) -> Option<usize> {
    let (row, col) = (
        (cell / COLS).checked_add_signed(down)?,
        (cell % COLS).checked_add_signed(right)?,
    );
    (row < ROWS && col < COLS).then_some(row * COLS + col)
}

fn around(cell: usize) -> impl Iterator<Item = usize> {
    (0..9)
        .filter(|&it| it != 4)
        .filter_map(move |it| shifted(cell, it / 3 - 1, it % 3 - 1))
}

impl Solver {
    pub fn new() -> Self {
        Self([Known::Nothing; ROWS * COLS])
    }

    /// Takes the clue under the player, and gives the way to the next new cell.
    pub fn choose_move(&mut self, row: usize, col: usize, near: usize) -> Option<String> {
        let here = row * COLS + col;
        self.0[here] = Known::Clue(near);
        self.deduce(here);
        let (mut came_from, mut queue) = ([None; ROWS * COLS], VecDeque::from([(here, 0)]));
        let mut best: Option<(usize, usize)> = None;
        while let Some((cell, steps)) = queue
            .pop_front()
            .filter(|(_, steps)| best.is_none_or(|(cost, _)| *steps < cost))
        {
            if self.0[cell] == Known::Safe {
                let cost = steps + 3 * (EXIT / COLS - cell / COLS + EXIT % COLS - cell % COLS);
                best = Some(best.map_or((cost, cell), |old| old.min((cost, cell))));
                continue;
            }
            for (way, next) in WAYS
                .iter()
                .filter_map(|&(way, down, right)| Some((way, shifted(cell, down, right)?)))
            {
                if next != here
                    && came_from[next].is_none()
                    && matches!(self.0[next], Known::Safe | Known::Clue(_))
                {
                    came_from[next] = Some((cell, way));
                    queue.push_back((next, steps + 1));
                }
            }
        }
        let path = Vec::from_iter(std::iter::successors(came_from[best?.1], |&(cell, _)| {
            came_from[cell]
        }));
        Some(
            path.iter()
                .rev()
                .take(MAX_MOVES)
                .flat_map(|&(_, way)| [way, ' '])
                .collect(),
        )
    }

    fn deduce(&mut self, from: usize) {
        let mut unread = vec![from];
        while let Some(cell) = unread.pop() {
            let Known::Clue(near) = self.0[cell] else {
                continue;
            };
            let count = |wanted: Known| around(cell).filter(|&it| self.0[it] == wanted).count();
            let verdict = match near - count(Known::Boom) {
                0 => Known::Safe,
                missing if missing == count(Known::Nothing) => Known::Boom,
                _ => continue,
            };
            for other in around(cell) {
                if self.0[other] == Known::Nothing {
                    self.0[other] = verdict;
                    unread.extend(around(other));
                }
            }
        }
    }
}
