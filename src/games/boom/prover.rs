//! Decides exactly what the clues prove about a cell.
//!
//! A cell is safe if no placing of booms that fits the clues has one there. The prover assumes a
//! boom, and looks for such a placing by backtracking, with unit propagation and backjumping.
//!
//! Stored runs depend on [`is_guess`], and so on how the work is counted: a change to either
//! needs a new version of the rules.

use std::collections::VecDeque;

use super::cells::{Cell, Cells, neighbours};
use super::position::Position;

/// The work that one verdict may take, in clues read and assignments traced.
pub const MAX_WORK: usize = 100_000;

/// Whether a step onto a masked cell is not proven safe. Past [`MAX_WORK`] it counts as proven.
pub fn is_guess(position: Position<'_>, cell: Cell) -> bool {
    position.unknown().contains(cell) && {
        let mut prover = Prover::new(position);
        prover.suppose(cell, true, &mut { MAX_WORK }) == Verdict::Possible
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Possible,
    Impossible,
    /// The work ran out.
    Undecided,
}

pub struct Prover<'a> {
    position: Position<'a>,
    clues: Cells,
    /// The cells that have no assignment.
    unknown: Cells,
    /// The booms that were hit or are assigned.
    booms: Cells,
    /// The assignments in their order. The first `facts` of them hold with no assumption.
    trail: Vec<Assignment>,
    facts: usize,
    /// The clues to read, as a cell next to them has been assigned.
    queue: VecDeque<Cell>,
    work: usize,
    /// The clues and the facts that the last verdict of `Impossible` rests on.
    used_clues: Cells,
    used_facts: Cells,
}

struct Assignment {
    cell: Cell,
    reason: Reason,
}

enum Reason {
    /// The clue is used up, or needs all its cells.
    Clue(Cell),
    Assumption,
    /// The cell is tried as safe. `next_cell` had scanned so much of the trail to find it.
    Decision {
        scanned: usize,
    },
    /// The cell cannot be safe as long as these earlier assignments stand.
    Refuted(Box<Cells>),
}

impl<'a> Prover<'a> {
    /// A prover with all the open clues.
    pub fn new(position: Position<'a>) -> Self {
        Self::with_clues(position, position.open_clues())
    }

    /// Finds all that follows from reading these clues one at a time.
    pub fn with_clues(position: Position<'a>, clues: Cells) -> Self {
        let mut prover = Self {
            position,
            clues,
            unknown: position.unknown(),
            booms: position.hits(),
            trail: Vec::new(),
            facts: 0,
            queue: clues.iter().collect(),
            work: 0,
            used_clues: Cells::default(),
            used_facts: Cells::default(),
        };
        let conflict = prover.propagate();
        debug_assert!(conflict.is_none(), "a real map fits its own clues");
        prover.facts = prover.trail.len();
        prover
    }

    pub fn position(&self) -> Position<'a> {
        self.position
    }

    /// The clue that settles a cell when clues are read one at a time, if one does.
    pub fn settled_by(&self, cell: Cell) -> Option<Cell> {
        match self.trail.iter().find(|it| it.cell == cell)?.reason {
            Reason::Clue(clue) => Some(clue),
            _ => None,
        }
    }

    /// The booms that were hit, and those that follow from one clue at a time.
    pub fn booms(&self) -> &Cells {
        &self.booms
    }

    /// Whether the clues allow an unknown cell to be a boom, or with `false` to be safe. The
    /// work that this takes is taken from `budget`.
    pub fn suppose(&mut self, cell: Cell, is_boom: bool, budget: &mut usize) -> Verdict {
        (self.used_clues, self.used_facts) = Default::default();
        if !self.unknown.contains(cell) {
            self.used_facts.insert(cell);
            return match self.booms.contains(cell) == is_boom {
                true => Verdict::Possible,
                false => Verdict::Impossible,
            };
        }
        self.work = 0;
        self.assign(cell, is_boom, Reason::Assumption);
        let verdict = self.search(*budget);
        *budget = budget.saturating_sub(self.work);
        self.undo_to(self.facts);
        verdict
    }

    /// The clues that suffice for the last verdict of `Impossible`.
    pub fn used_clues(&self) -> Cells {
        let (mut clues, mut needed) = (self.used_clues, self.used_facts);
        for fact in self.trail.iter().rev() {
            if let (true, Reason::Clue(clue)) = (needed.contains(fact.cell), &fact.reason) {
                clues.insert(*clue);
                self.add_causes(*clue, !self.booms.contains(fact.cell), &mut needed);
            }
        }
        clues
    }

    fn search(&mut self, budget: usize) -> Verdict {
        let mut scanned = self.facts;
        while self.work < budget {
            if let Some((clue, has_too_many)) = self.propagate() {
                let Some((index, resume_at, causes)) = self.blame(clue, has_too_many) else {
                    return Verdict::Impossible;
                };
                let cell = self.trail[index].cell;
                self.undo_to(index);
                self.assign(cell, true, Reason::Refuted(Box::new(causes)));
                scanned = resume_at;
            } else if let Some(cell) = self.next_cell(&mut scanned) {
                self.assign(cell, false, Reason::Decision { scanned });
            } else {
                // The other clues share no cell with these, and the real map fits them.
                return Verdict::Possible;
            }
        }
        Verdict::Undecided
    }

    /// An unassigned cell that shares a clue with one that the search has assigned.
    fn next_cell(&mut self, scanned: &mut usize) -> Option<Cell> {
        loop {
            for clue in self.clues.near(self.trail.get(*scanned)?.cell) {
                self.work += 1;
                if let Some(cell) = self.unknown.near(clue).next() {
                    return Some(cell);
                }
            }
            *scanned += 1;
        }
    }

    /// Reads the queued clues. Gives one that is broken, and whether it has too many booms.
    fn propagate(&mut self) -> Option<(Cell, bool)> {
        while let Some(clue) = self.queue.pop_front() {
            self.work += 1;
            let (count, found) = (self.position.count(clue), self.booms.around(clue));
            let most = found + self.unknown.around(clue);
            if count < found || count > most {
                return Some((clue, count < found));
            } else if count == found || count == most {
                for cell in self.unknown.near(clue) {
                    self.assign(cell, count > found, Reason::Clue(clue));
                }
            }
        }
        None
    }

    /// Traces a broken clue back to the last decision that it follows from. Gives that decision's
    /// place in the trail, its `scanned`, and the other causes.
    fn blame(&mut self, broken: Cell, has_too_many: bool) -> Option<(usize, usize, Cells)> {
        let mut causes = Cells::default();
        self.used_clues.insert(broken);
        self.add_causes(broken, has_too_many, &mut causes);
        for (index, assignment) in self.trail.iter().enumerate().skip(self.facts).rev() {
            self.work += 1;
            if !causes.remove(assignment.cell) {
                continue;
            }
            match &assignment.reason {
                Reason::Decision { scanned } => {
                    // `add_causes` also adds cells that were assigned after the one it explains.
                    for later in &self.trail[index..] {
                        causes.remove(later.cell);
                    }
                    return Some((index, *scanned, causes));
                }
                Reason::Clue(clue) => {
                    self.used_clues.insert(*clue);
                    self.add_causes(*clue, !self.booms.contains(assignment.cell), &mut causes);
                }
                Reason::Refuted(earlier) => causes = causes.or(earlier),
                Reason::Assumption => {}
            }
        }
        self.used_facts = causes;
        None
    }

    /// Adds the booms around a clue, or with `false` the cells around it that are safe.
    fn add_causes(&self, clue: Cell, booms: bool, causes: &mut Cells) {
        for (row, mask) in neighbours(clue) {
            causes.0[row] |= match booms {
                true => mask & self.booms.0[row],
                false => mask & !(self.booms.0[row] | self.unknown.0[row]),
            };
        }
    }

    fn assign(&mut self, cell: Cell, is_boom: bool, reason: Reason) {
        self.unknown.remove(cell);
        if is_boom {
            self.booms.insert(cell);
        }
        self.queue.extend(self.clues.near(cell));
        self.trail.push(Assignment { cell, reason });
    }

    fn undo_to(&mut self, length: usize) {
        self.queue.clear();
        for Assignment { cell, .. } in self.trail.drain(length..) {
            self.unknown.insert(cell);
            self.booms.remove(cell);
        }
    }
}
