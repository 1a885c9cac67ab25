//! Chooses the cell for a hint, and works out what a guess overlooked.

use serde::{Deserialize, Serialize};

use super::cells::{Cell, Cells};
use super::map::ENTRANCE;
use super::position::Position;
use super::proof::{Proof, Rule};
use super::prover::{MAX_WORK, Prover, Verdict};

/// A cell that is one nearer to the exit is worth a detour of this many steps.
pub const GREED: usize = 3;
/// A proof with one clue fewer is worth a detour of this many steps.
const STEPS_PER_CLUE: usize = 4;
/// A comma behind the player tells them little, so it counts as this many steps further away.
const COMMA_BEHIND: usize = 12;
/// A player who has nothing proven within this many steps has to go round.
const NEARBY: usize = 4;
/// Each explanation comes on top of a verdict, so it gets less work.
const BUDGET: usize = MAX_WORK / 2;

/// Why a hint's cell is safe, or why a step was a guess.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The hint's cell, or the best one that the player could have taken in place of a guess.
    pub safe: Option<Proof>,
    pub guess: Option<Guess>,
}

#[derive(Clone, Debug)]
pub struct Guess {
    pub cell: Cell,
    /// The clues that prove a boom there, or else those that count the cell and leave it open.
    pub clues: Cells,
    /// Present if the clues prove a boom there.
    pub certain_boom: Option<Rule>,
}

/// A kind of deduction, as the course teaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Skill {
    Zero,
    UsedUp,
    NeedsAll,
    Together,
    GoingRound,
}

impl Explanation {
    pub fn of_hint(position: Position<'_>, cell: Cell) -> Self {
        let mut prover = Prover::new(position);
        Self {
            safe: Proof::of_safety(&mut prover, cell, &mut { MAX_WORK }),
            guess: None,
        }
    }

    /// `position` is the one before the step.
    pub fn of_guess(position: Position<'_>, from: Cell, cell: Cell) -> Self {
        let (mut prover, mut budget) = (Prover::new(position), BUDGET);
        let safe = best_step(&mut prover, from, &position.masked(), &mut budget);
        let boom = Proof::of_boom(&mut prover, cell, &mut budget);
        let guess = Guess {
            cell,
            certain_boom: boom.as_ref().map(|proof| proof.rule),
            clues: boom.map_or_else(
                || position.open_clues().near(cell).collect(),
                |proof| proof.clues,
            ),
        };
        Self {
            safe,
            guess: Some(guess),
        }
    }

    /// The deduction that a player at `from` did not make.
    pub fn skill(&self, from: Cell) -> Skill {
        let certain_boom = self.guess.as_ref().and_then(|guess| guess.certain_boom);
        match (certain_boom, &self.safe) {
            (Some(Rule::OneAtATime(_)), _) => Skill::NeedsAll,
            (Some(_), _) => Skill::Together,
            (None, Some(safe)) if safe.cell.distance(from) <= NEARBY => match safe.rule {
                _ if is_comma_behind(safe, from) => Skill::GoingRound,
                Rule::Exit | Rule::Zero(_) => Skill::Zero,
                Rule::OneAtATime(_) => Skill::UsedUp,
                Rule::Overlap(..) | Rule::Together => Skill::Together,
            },
            (None, _) => Skill::GoingRound,
        }
    }
}

/// The cell that a hint names, out of some masked ones.
pub fn hint(position: Position<'_>, from: Cell, among: &Cells) -> Option<Cell> {
    let mut prover = Prover::new(position);
    best_step(&mut prover, from, among, &mut { BUDGET }).map(|proof| proof.cell)
}

/// The cells one step from walked ground that it takes reasoning to prove safe.
pub fn deducible(position: Position<'_>) -> Cells {
    let (mut prover, mut budget) = (Prover::new(position), BUDGET);
    let frontier = position.walked().with_steps().and(&position.unknown());
    let is_safe = |&cell: &Cell| prover.suppose(cell, true, &mut budget) == Verdict::Impossible;
    frontier.iter().filter(is_safe).collect()
}

fn is_comma_behind(proof: &Proof, from: Cell) -> bool {
    matches!(proof.rule, Rule::Zero(_)) && proof.cell.distance(ENTRANCE) <= from.distance(ENTRANCE)
}

/// The clues that a proof needs beyond one. Reading clues together is as hard as two more.
pub fn difficulty(proof: &Proof) -> usize {
    let is_combined = matches!(proof.rule, Rule::Overlap(..) | Rule::Together);
    proof.clues.len().saturating_sub(1) + 2 * usize::from(is_combined)
}

/// The proven cell next to walked ground that best weighs the way to it, its distance from the
/// exit and the length of its proof. A fair map always has one that needs no search, so a spent
/// budget never leaves a player without.
fn best_step(
    prover: &mut Prover<'_>,
    from: Cell,
    among: &Cells,
    budget: &mut usize,
) -> Option<Proof> {
    let position = prover.position();
    let mut candidates = Vec::new();
    let mut seen = Cells::from_iter([from]);
    let (mut edge, mut way) = (seen, 0);
    while !edge.is_empty() {
        let next = edge.with_steps().without(&seen);
        (seen, edge, way) = (seen.or(&next), next.and(position.walked()), way + 1);
        let cost = |cell: Cell| (way + GREED * cell.distance(position.exit()), cell);
        candidates.extend(next.and(among).iter().map(cost));
    }
    candidates.sort_by_key(|&(cost, _)| cost);
    let mut best: Option<(usize, Proof)> = None;
    for (cost, cell) in candidates {
        if best.as_ref().is_some_and(|(least, _)| *least <= cost) {
            break;
        }
        if let Some(proof) = Proof::of_safety(prover, cell, budget) {
            let cost = cost
                + STEPS_PER_CLUE * difficulty(&proof)
                + COMMA_BEHIND * usize::from(is_comma_behind(&proof, from));
            if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                best = Some((cost, proof));
            }
        }
    }
    best.map(|(_, proof)| proof)
}
