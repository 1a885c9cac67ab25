//! Tells whether a map is fair.

use super::cells::{Cell, Cells, ROWS, neighbours};
use super::map::{ENTRANCE, EXIT, Map};
use crate::games::Difficulty;

/// Without reasoning, a `logic` map lets nobody cover more of the distance than this.
const MAX_FREE_PERCENT: usize = 40;

/// Whether a boom-free path joins the entrance and the exit.
pub fn has_path(map: &Map) -> bool {
    let free = map.booms.complement();
    let mut reached = Cells::from_iter([ENTRANCE]);
    while !reached.contains(EXIT) {
        if !spread(&mut reached, &free) {
            return false;
        }
    }
    true
}

/// Whether a player who reads one clue at a time, and steps only on cells that
/// are proven safe, reaches the exit.
///
/// This is the weakest careful player, who does not even use that the exit is
/// safe, so any better one gets across too.
pub fn needs_no_guess(map: &Map) -> bool {
    let mut known = Knowledge::default();
    let mut walked = Cells::from_iter([ENTRANCE]);
    // Most cells have no boom around them, and are settled a row at a time.
    let mut unread = map.booms.with_neighbours();
    let quiet = unread.complement();
    known.safe.insert(ENTRANCE);
    while !walked.contains(EXIT) {
        let mut clearing = walked.and(&quiet);
        while spread(&mut clearing, &quiet) {}
        walked = walked.or(&clearing);
        known.safe = known.safe.or(&clearing.with_neighbours());
        let mut progress = false;
        for cell in walked.and(&unread).iter() {
            if known.learn(cell, map.booms.around(cell)) {
                unread.0[cell.row] ^= 1 << cell.col;
                progress = true;
            }
        }
        if !(spread(&mut walked, &known.safe) || progress) {
            return walked.contains(EXIT);
        }
    }
    true
}

/// Whether a map is hard enough for `logic`: even somebody who sees it whole must often step on
/// a cell that is next to no walked 0, and gets little of the way before the first such step.
pub fn needs_reasoning(map: &Map, difficulty: Difficulty) -> bool {
    let least_steps = [2, 8, 12][difficulty as usize];
    let (free, zeros) = (
        map.booms.complement(),
        map.booms.with_neighbours().complement(),
    );
    let (distance, mut reached) = (ENTRANCE.distance(EXIT), Cells::from_iter([ENTRANCE]));
    // Each round takes every such step at once, so no real walk needs fewer.
    for round in 0..least_steps {
        loop {
            let mut clearing = reached.and(&zeros);
            while spread(&mut clearing, &zeros) {}
            let cleared = reached.or(&clearing.with_neighbours());
            if std::mem::replace(&mut reached, cleared) == cleared {
                break;
            }
        }
        let is_far = |cell: Cell| 100 * cell.distance(ENTRANCE) > MAX_FREE_PERCENT * distance;
        if round == 0 && reached.rightmost().any(is_far) {
            return false;
        }
        reached = reached.with_steps().and(&free);
        if reached.contains(EXIT) {
            return false;
        }
    }
    true
}

/// What the clues have proven so far.
#[derive(Default)]
pub struct Knowledge {
    pub safe: Cells,
    pub booms: Cells,
}

impl Knowledge {
    /// Settles all of a clue's neighbours if that clue alone can.
    pub fn learn(&mut self, cell: Cell, clue: usize) -> bool {
        let unknown = |known: &Self, row: usize| !(known.safe.0[row] | known.booms.0[row]);
        let count = |(row, mask): (usize, u64)| (mask & unknown(self, row)).count_ones() as usize;
        let missing = clue - self.booms.around(cell);
        if missing > 0 && missing < neighbours(cell).map(count).sum() {
            return false;
        }
        for (row, mask) in neighbours(cell) {
            let settled = mask & unknown(self, row);
            match missing {
                0 => self.safe.0[row] |= settled,
                _ => self.booms.0[row] |= settled,
            }
        }
        true
    }
}

/// Adds allowed cells that can be walked to from reached ones, at least the nearest, and tells
/// whether there were any.
fn spread(reached: &mut Cells, allowed: &Cells) -> bool {
    let mut grew = false;
    for row in 0..ROWS {
        let here = reached.0[row];
        let above = reached.0[row.saturating_sub(1)];
        let below = reached.0[(row + 1).min(ROWS - 1)];
        let (open, near) = (allowed.0[row], here | here >> 1 | above | below);
        // The carry of the addition runs right along each stretch of open cells.
        reached.0[row] |= (near | (open + (near & open)) ^ open) & open;
        grew |= reached.0[row] != here;
    }
    grew
}
