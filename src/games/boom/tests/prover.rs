//! The prover against a plain exhaustive search, and the proofs that hints give.

use super::*;
use crate::games::boom::advice::{self, Explanation};
use crate::games::boom::position::Position;
use crate::games::boom::prover::{MAX_WORK, Prover, Verdict, is_guess};
use crate::games::boom::reasons;
use crate::games::seed::Dice;

/// The cells that hold a boom in some placing that fits `clues`, and those that are free in some.
/// It tries every placing of the cells that are counted, and shares no code with the prover.
fn exhaust(map: &Map, walked: &Cells, clues: &Cells) -> (Cells, Cells) {
    let touches =
        |a: Cell, b: Cell| a != b && a.row.abs_diff(b.row).max(a.col.abs_diff(b.col)) == 1;
    let all = || Cells::up_to(map.exit).iter();
    let is_open = |cell: Cell| !walked.contains(cell) && cell != map.exit;
    let counted = |&cell: &Cell| is_open(cell) && clues.iter().any(|clue| touches(clue, cell));
    let cells: Vec<_> = all().filter(counted).collect();
    let sum = |clue: Cell| {
        let hidden = all().filter(|&it| is_open(it) && map.booms.contains(it) && touches(clue, it));
        let members = (0..cells.len()).filter(|&index| touches(clue, cells[index]));
        (members.map(|index| 1 << index).sum(), hidden.count() as u32)
    };
    let sums: Vec<(u64, u32)> = clues.iter().map(sum).collect();
    let mut placings = vec![0_u64];
    for index in 0..cells.len() {
        let both = placings.iter().flat_map(|it| [*it, it | 1 << index]);
        let complete: Vec<_> = sums.iter().filter(|it| it.0 >> index == 1).collect();
        let fits = |placing: &u64| {
            complete
                .iter()
                .all(|it| (placing & it.0).count_ones() == it.1)
        };
        placings = both.filter(fits).collect();
    }
    let can_be = |boom: u64| {
        let fits = |index: usize| placings.iter().any(|it| it >> index & 1 == boom);
        Cells::from_iter((0..cells.len()).filter(|&it| fits(it)).map(|it| cells[it]))
    };
    (can_be(1), can_be(0))
}

fn dense_map(dice: &mut Dice, exit: Cell, percent: u32) -> Map {
    let cells = Cells::up_to(exit)
        .iter()
        .filter(|&it| it != exit && it != ENTRANCE);
    let booms = cells.filter(|_| dice.below(100) < percent).collect();
    Map { booms, exit }
}

/// Stripes and combs leave many clues that overlap, and few cells that one clue settles.
fn awkward_walk(dice: &mut Dice, map: &Map, pattern: u32) -> Cells {
    let is_walked = |cell: &Cell| match pattern % 4 {
        0 => cell.row % 3 == 1 || cell.col == 0,
        1 => cell.row.is_multiple_of(2) || cell.col == 0,
        2 => cell.col % 3 == 1 || cell.row == 0,
        _ => dice.below(5) < 2,
    };
    let cells = Cells::up_to(map.exit).iter().filter(is_walked);
    cells
        .chain([ENTRANCE])
        .filter(|&it| it != map.exit)
        .collect()
}

#[test]
fn verdicts_and_proofs_agree_with_an_exhaustive_search() {
    let (mut searched, mut longest) = (0, 0);
    for seed in 0..240 {
        let mut dice = Seed::from_number(seed).dice();
        let map = dense_map(&mut dice, Cell::new(4, 6), [15, 25, 35][seed as usize % 3]);
        let walked = awkward_walk(&mut dice, &map, seed as u32);
        let position = Position::new(&map, &walked);
        let (may_be_boom, may_be_free) = exhaust(&map, &walked, &walked);
        let mut prover = Prover::new(position);
        for cell in walked.with_neighbours().and(&position.masked()).iter() {
            let is_open = may_be_boom.contains(cell);
            assert_eq!(is_guess(position, cell), is_open, "seed {seed}, {cell}");
            let is_boom = prover.suppose(cell, false, &mut { MAX_WORK }) == Verdict::Impossible;
            assert_eq!(is_boom, is_open && !may_be_free.contains(cell));
            let proof = Explanation::of_hint(position, cell).safe;
            assert_eq!(proof.is_none(), is_open);
            let Some(proof) = proof.filter(|_| position.unknown().contains(cell)) else {
                continue;
            };
            let clues = proof.clues.or(&position.zeros());
            assert!(
                !exhaust(&map, &walked, &clues).0.contains(cell),
                "{proof:?}"
            );
            assert!(reasons::why_safe(position, &proof).len() <= 120);
            searched += usize::from(prover.settled_by(cell).is_none());
            longest = longest.max(proof.clues.len());
        }
    }
    assert!(searched > 200 && longest >= 6, "{searched} {longest}");
}

#[test]
fn no_awkward_position_on_a_real_map_uses_up_the_work() {
    for seed in 0..8 {
        let map = fair_map(kind("advance", LOGIC), Seed::from_number(seed).0);
        let walked = awkward_walk(&mut Seed::from_number(seed).dice(), &map, seed as u32);
        let position = Position::new(&map, &walked);
        let mut prover = Prover::new(position);
        for cell in position.unknown().iter() {
            let verdict = prover.suppose(cell, true, &mut { MAX_WORK / 10 });
            assert_ne!(verdict, Verdict::Undecided);
            assert!(verdict == Verdict::Possible || !map.booms.contains(cell));
        }
    }
}

#[test]
fn past_its_work_the_prover_gives_no_verdict() {
    let (map, walked) = (map_of(&[(2, 1)]), Cells::up_to(Cell::new(1, 0)));
    let position = Position::new(&map, &walked);
    let mut prover = Prover::new(position);
    let mut suppose = |mut work| prover.suppose(Cell::new(2, 0), true, &mut work);
    assert_eq!(
        [suppose(0), suppose(9)],
        [Verdict::Undecided, Verdict::Possible]
    );
}

#[test]
fn a_hint_takes_the_simpler_proof_of_two_that_lead_on_alike() {
    let (mut compared, mut longer) = (0, 0);
    for seed in 0..200 {
        let mut dice = Seed::from_number(seed).dice();
        let map = dense_map(&mut dice, Cell::new(4, 6), 20);
        let walked = Cells::up_to(Cell::new(2, 3));
        let (position, from) = (Position::new(&map, &walked), Cell::new(2, 3));
        let length = |cell| {
            Some(advice::difficulty(
                &Explanation::of_hint(position, cell).safe?,
            ))
        };
        let ways = [Cell::new(2, 4), Cell::new(3, 3)].map(length);
        if let [Some(right), Some(down)] = ways {
            let chosen = advice::hint(position, from, &position.masked()).and_then(length);
            compared += usize::from(right != down);
            longer += usize::from(chosen > Some(right.min(down)));
        }
    }
    assert!(compared > 5 && longer == 0, "{longer} of {compared}");
}
