//! The simplest reason why a cell is safe, or is a boom.

use super::cells::{Cell, Cells};
use super::position::Position;
use super::prover::{Prover, Verdict};

#[derive(Clone, Debug)]
pub struct Proof {
    pub cell: Cell,
    pub rule: Rule,
    pub clues: Cells,
    /// The masked booms that the proof finds on its way.
    pub booms: Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Exit,
    /// The cell is next to this 0.
    Zero(Cell),
    /// The clues are read one at a time, and this one last. It is used up if the cell is safe,
    /// and needs all its cells if the cell is a boom.
    OneAtATime(Cell),
    /// The cells that two clues share hold enough of the first's booms to use up the second.
    Overlap(Cell, Cell),
    /// Only all the clues together rule out the opposite.
    Together,
}

impl Proof {
    /// Proves that a masked cell is safe, if the budget suffices. `prover` has all open clues.
    pub fn of_safety(prover: &mut Prover<'_>, cell: Cell, budget: &mut usize) -> Option<Self> {
        let position = prover.position();
        if cell == position.exit() {
            return Some(Self::new(cell, Rule::Exit, Cells::default()));
        } else if let Some(zero) = position.zeros().near(cell).next() {
            return Some(Self::new(cell, Rule::Zero(zero), Cells::from_iter([zero])));
        } else if prover.suppose(cell, true, budget) != Verdict::Impossible {
            return None;
        }
        let clues = one_or_two_clues(position, cell)
            .unwrap_or_else(|| reduce(position, prover.used_clues(), cell, true, budget));
        Some(Self::from_clues(position, cell, clues))
    }

    /// Like [`Self::of_safety`], for a boom.
    pub fn of_boom(prover: &mut Prover<'_>, cell: Cell, budget: &mut usize) -> Option<Self> {
        let position = prover.position();
        let is_certain = prover.suppose(cell, false, budget) == Verdict::Impossible;
        is_certain.then(|| {
            let clues = reduce(position, prover.used_clues(), cell, false, budget);
            Self::from_clues(position, cell, clues)
        })
    }

    fn new(cell: Cell, rule: Rule, clues: Cells) -> Self {
        Self {
            cell,
            rule,
            clues,
            booms: Cells::default(),
        }
    }

    fn from_clues(position: Position<'_>, cell: Cell, clues: Cells) -> Self {
        let prover = Prover::with_clues(position, clues);
        let others = |own: Cell| clues.iter().find(|&clue| clue != own);
        let pair = match Vec::from_iter(clues.near(cell))[..] {
            [own] if clues.len() == 2 => others(own).map(|other| Rule::Overlap(other, own)),
            _ => None,
        };
        let rule = prover.settled_by(cell).map(Rule::OneAtATime);
        Self {
            booms: prover.booms().and(&position.masked()),
            ..Self::new(cell, rule.or(pair).unwrap_or(Rule::Together), clues)
        }
    }
}

/// The clue, or else the two, that prove a cell safe by themselves. A pair that can be read one
/// at a time comes first.
fn one_or_two_clues(position: Position<'_>, cell: Cell) -> Option<Cells> {
    let (unknown, hits, open) = (position.unknown(), position.hits(), position.open_clues());
    let missing = |clue: Cell| position.count(clue) - hits.around(clue);
    if let Some(used_up) = open.near(cell).find(|&clue| missing(clue) == 0) {
        return Some(Cells::from_iter([used_up]));
    }
    let pairs = open.near(cell).flat_map(|own| {
        let counted = Cells::from_iter(unknown.near(own));
        let others = counted.with_neighbours().and(&open).iter();
        others.filter_map(move |other| {
            let is_apart = unknown.near(other).all(|it| it != cell);
            let room_elsewhere = unknown.around(other) - counted.around(other);
            (is_apart && missing(other) >= room_elsewhere + missing(own)).then_some([own, other])
        })
    });
    let simplest = pairs.min_by_key(|&[_, other]| unknown.around(other) - missing(other));
    simplest.map(Cells::from_iter)
}

/// Drops every clue that is not needed to rule out `is_boom`, the furthest first. A proof that
/// reads one clue at a time stays one.
fn reduce(
    position: Position<'_>,
    mut clues: Cells,
    cell: Cell,
    is_boom: bool,
    budget: &mut usize,
) -> Cells {
    let is_chain = Prover::with_clues(position, clues)
        .settled_by(cell)
        .is_some();
    let mut order: Vec<_> = clues.iter().collect();
    order.sort_by_key(|clue| std::cmp::Reverse(clue.distance(cell)));
    for clue in order {
        // A new prover reads each clue several times before its own count of work begins.
        *budget = budget.saturating_sub(8 * clues.len());
        if *budget > 0 && clues.remove(clue) {
            let mut prover = Prover::with_clues(position, clues);
            let still_proves = match is_chain {
                true => prover.settled_by(cell).is_some(),
                false => prover.suppose(cell, is_boom, budget) == Verdict::Impossible,
            };
            if !still_proves {
                clues.insert(clue);
            }
        }
    }
    clues
}
