//! Measures how hard a map with clues is, by walking it.

use std::ops::RangeInclusive;

use super::map::{Cell, Cells, ENTRANCE, EXIT, Map, ROWS};
use super::solver::Knowledge;
use crate::games::Difficulty;

/// A cell nearer to the exit is worth a detour of this many steps.
const GREED: usize = 3;

/// The steps of the maps that a tournament uses: close to the median of all.
pub fn band(difficulty: Difficulty) -> RangeInclusive<usize> {
    match difficulty {
        Difficulty::Beginner => 70..=72,
        Difficulty::Intermediate => 102..=110,
        Difficulty::Advance => 215..=240,
    }
}

/// The steps of a player who reads one clue at a time and always heads for the
/// most promising cell that is proven safe. `None` means that this player would
/// have to guess, or would need more than `limit`.
pub fn steps(map: &Map, limit: usize) -> Option<usize> {
    let mut known = Knowledge::default();
    let (mut walked, mut unread) = (Cells::default(), Cells::default());
    let (mut at, mut steps) = (ENTRANCE, 0);
    known.safe.insert(ENTRANCE);
    while at != EXIT {
        walked.insert(at);
        // Only clues next to a newly settled cell can tell more than before.
        let mut fresh = Cells::from_iter([at]);
        unread.insert(at);
        while fresh != Cells::default() {
            let mut read = Cells::default();
            for cell in fresh.iter() {
                if known.learn(cell, map.booms.around(cell)) {
                    unread.0[cell.row] ^= 1 << cell.col;
                    read.insert(cell);
                }
            }
            fresh = read.with_neighbours().with_neighbours().and(&unread);
        }
        let (next, way) = most_promising(at, &walked, &known.safe)?;
        (at, steps) = (next, steps + way);
        if steps + at.distance_to_exit() > limit {
            return None;
        }
    }
    Some(steps)
}

/// The safe new cell to go to, and the steps to it over walked cells.
fn most_promising(from: Cell, walked: &Cells, safe: &Cells) -> Option<(Cell, usize)> {
    let new = safe.and(&walked.complement());
    let nearest = rightmost(&new).map(Cell::distance_to_exit).min()?;
    let (mut reached, mut best) = (Cells::from_iter([from]), None);
    for way in 1.. {
        if best.is_some_and(|(cost, _, _)| cost <= way + GREED * nearest) {
            break;
        }
        let around = beside(&reached);
        for cell in rightmost(&around.and(&new)) {
            let cost = way + GREED * cell.distance_to_exit();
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

/// Each row's cell that is nearest to the exit.
fn rightmost(cells: &Cells) -> impl Iterator<Item = Cell> {
    let rows = cells.0.iter().enumerate();
    rows.filter_map(|(row, bits)| Some(Cell::new(row, bits.checked_ilog2()? as usize)))
}

/// The set, grown by a step.
fn beside(cells: &Cells) -> Cells {
    Cells(std::array::from_fn(|row| {
        let here = cells.0[row];
        let (above, below) = (row.saturating_sub(1), (row + 1).min(ROWS - 1));
        here << 1 | here | here >> 1 | cells.0[above] | cells.0[below]
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::boom::{Boom, solver};
    use crate::games::{Game, Kind, Seed};

    fn clues(difficulty: Difficulty) -> Kind {
        Kind::named("boom", difficulty.name(), "clues").unwrap()
    }

    #[test]
    fn an_empty_map_takes_the_shortest_way() {
        let booms = Cells::default();
        let map = Map { booms };
        assert_eq!((steps(&map, 68), steps(&map, 67)), (Some(68), None));
    }

    #[test]
    fn the_walker_crosses_just_the_fair_maps_and_each_band_holds_their_median() {
        for difficulty in Difficulty::ALL {
            let maps = (0..300).map(|n| Map::generate(clues(difficulty), Seed::from_number(n)));
            let walk = |map: Map| {
                let steps = steps(&map, usize::MAX);
                assert_eq!(steps.is_some(), solver::needs_no_guess(&map));
                steps
            };
            let mut all: Vec<_> = maps.filter_map(walk).collect();
            all.sort_unstable();
            let median = all[all.len() / 2];
            assert!(band(difficulty).contains(&median), "{median}");
        }
    }

    #[test]
    fn matched_maps_differ_and_lie_in_the_band() {
        for difficulty in Difficulty::ALL {
            let kind = clues(difficulty);
            let matched = |n| Map::generate(kind, Boom.matched_seed(kind, Seed::from_number(n)));
            let maps = [1, 2, 3].map(matched);
            assert!(maps[0].booms != maps[1].booms);
            for map in maps {
                assert!(band(difficulty).contains(&steps(&map, usize::MAX).unwrap()));
            }
        }
    }
}
