//! Measures how hard a map with clues is, by walking it.

use std::ops::RangeInclusive;

use super::Mode;
use super::advice::GREED;
use super::cells::{Cell, Cells};
use super::map::{ENTRANCE, EXIT, Map};
use super::solver::Knowledge;
use crate::games::{Difficulty, Direction, Kind};

/// What it takes to cross a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    pub steps: usize,
    /// The steps onto a new cell that is next to no walked 0.
    pub deductions: usize,
}

/// The efforts of the maps that a tournament uses: close to the median of all.
pub struct Band {
    pub steps: RangeInclusive<usize>,
    pub deductions: RangeInclusive<usize>,
}

impl Band {
    pub fn of(kind: Kind) -> Self {
        let (steps, deductions) = match (Mode::of(kind), kind.difficulty) {
            (Mode::Logic, Difficulty::Beginner) => (84..=94, 4..=5),
            (Mode::Logic, Difficulty::Intermediate) => (145..=180, 19..=24),
            (Mode::Logic, Difficulty::Advance) => (280..=355, 55..=69),
            (_, Difficulty::Beginner) => (70..=72, 0..=usize::MAX),
            (_, Difficulty::Intermediate) => (102..=110, 0..=usize::MAX),
            (_, Difficulty::Advance) => (215..=240, 0..=usize::MAX),
        };
        Self { steps, deductions }
    }

    pub fn holds(&self, map: &Map) -> bool {
        effort(map, *self.steps.end()).is_some_and(|effort| {
            self.steps.contains(&effort.steps) && self.deductions.contains(&effort.deductions)
        })
    }
}

/// The effort of a player who reads one clue at a time and always heads for the
/// most promising cell that is proven safe. `None` means that this player would
/// have to guess, or would need more steps than `limit`.
pub fn effort(map: &Map, limit: usize) -> Option<Effort> {
    let mut known = Knowledge::default();
    let (mut walked, mut unread, mut zeros) = <(Cells, Cells, Cells)>::default();
    let (mut at, mut steps, mut deductions) = (ENTRANCE, 0, 0);
    let mut fresh = Vec::new();
    known.safe.insert(ENTRANCE);
    while at != EXIT {
        walked.insert(at);
        if map.booms.around(at) == 0 {
            zeros.insert(at);
        }
        unread.insert(at);
        fresh.push(at);
        while let Some(cell) = fresh.pop() {
            if unread.contains(cell) && known.learn(cell, map.booms.around(cell)) {
                unread.remove(cell);
                // Only clues next to a newly settled cell can tell more than before.
                fresh.extend(unread.within_two(cell));
            }
        }
        let (next, way) = most_promising(at, &walked, &known.safe)?;
        (at, steps) = (next, steps + way);
        deductions += usize::from(zeros.around(at) == 0 && at != EXIT);
        if steps + at.distance(EXIT) > limit {
            return None;
        }
    }
    Some(Effort { steps, deductions })
}

/// Halfway between the steps of [`effort`] and the straight way from the entrance to the exit.
pub fn par(map: &Map) -> Option<u32> {
    Some(
        effort(map, usize::MAX)?
            .steps
            .midpoint(ENTRANCE.distance(EXIT)) as u32,
    )
}

/// The safe new cell to go to, and the steps to it over walked cells.
pub fn most_promising(from: Cell, walked: &Cells, safe: &Cells) -> Option<(Cell, usize)> {
    let new = safe.without(walked);
    let nearest = new.rightmost().map(|cell| cell.distance(EXIT)).min()?;
    // Most steps go straight on, and need no search.
    if nearest + 1 == from.distance(EXIT) {
        let onward = [from.step(Direction::Right), from.step(Direction::Down)];
        if let Some(cell) = onward
            .into_iter()
            .find(|&it| it.row <= EXIT.row && new.contains(it))
        {
            return Some((cell, 1));
        }
    }
    let (mut reached, mut best) = (Cells::from_iter([from]), None);
    for way in 1.. {
        if best.is_some_and(|(cost, _, _)| cost <= way + GREED * nearest) {
            break;
        }
        let around = reached.with_steps();
        for cell in around.and(&new).rightmost() {
            let cost = way + GREED * cell.distance(EXIT);
            if best.is_none_or(|(least, _, _)| cost < least) {
                best = Some((cost, cell, way));
            }
        }
        if std::mem::replace(&mut reached, around.and(walked)) == reached {
            break;
        }
    }
    best.map(|(_, cell, way)| (cell, way))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::boom::{Boom, solver};
    use crate::games::{Game, GameId, Seed};

    fn kinds() -> impl Iterator<Item = Kind> {
        (GameId::MAIN.kinds()).filter(|&kind| Mode::of(kind) != Mode::Classic)
    }

    #[test]
    fn an_empty_map_takes_the_shortest_way() {
        let (booms, exit) = (Cells::default(), EXIT);
        let (map, steps, deductions) = (Map { booms, exit }, 68, 0);
        assert_eq!(effort(&map, 68), Some(Effort { steps, deductions }));
        assert_eq!(effort(&map, 67), None);
    }

    #[test]
    fn the_walker_crosses_just_the_fair_maps_and_each_band_holds_their_median() {
        for kind in kinds() {
            let maps = (0..).map(|n| Map::generate(kind, Seed::from_number(n)));
            let is_hard = |map: &Map| {
                Mode::of(kind) == Mode::Clues || solver::needs_reasoning(map, kind.difficulty)
            };
            let walk = |map: Map| {
                let effort = effort(&map, usize::MAX);
                assert_eq!(effort.is_some(), solver::needs_no_guess(&map));
                effort
            };
            let all: Vec<_> = maps.filter(is_hard).filter_map(walk).take(300).collect();
            let median = |part: fn(&Effort) -> usize| {
                let mut parts: Vec<_> = all.iter().map(part).collect();
                *parts.select_nth_unstable(all.len() / 2).1
            };
            let (steps, deductions) = (median(|it| it.steps), median(|it| it.deductions));
            let band = Band::of(kind);
            assert!(band.steps.contains(&steps), "{kind}: {steps}");
            assert!(
                band.deductions.contains(&deductions),
                "{kind}: {deductions}"
            );
        }
    }

    #[test]
    fn matched_maps_differ_and_lie_in_the_band() {
        for kind in kinds() {
            let matched = |n| Map::generate(kind, Boom.matched_seed(kind, Seed::from_number(n)));
            let maps = [1, 2, 3].map(matched);
            assert!(maps[0].booms != maps[1].booms);
            assert!(maps.iter().all(|map| Band::of(kind).holds(map)));
        }
    }
}
