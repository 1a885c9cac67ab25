//! The rules of Find the Way, and the properties of its maps.

mod aids;
mod course;
mod logic;
mod prover;
mod races;

use std::collections::HashSet;

use proptest::prelude::*;

use super::cells::{COLS, Cell, Cells, ROWS};
use super::map::{ENTRANCE, EXIT};
use super::*;
use crate::games::{Action, Flow, GameId, Outcome, Turn};
use crate::testing::{act, picture, seeded};

const CLASSIC: Variant = Variant::CLASSIC;

fn kind(difficulty: &str, variant: Variant) -> Kind {
    Kind::named("boom", difficulty, variant.name()).unwrap()
}

fn map_of(booms: &[(usize, usize)]) -> Map {
    let cells = booms.iter().map(|&(row, col)| Cell::new(row, col));
    let booms = Cells::from_iter(cells);
    Map { booms, exit: EXIT }
}

fn start(variant: Variant, booms: &[(usize, usize)]) -> BoomWorld {
    BoomWorld::new(kind("beginner", variant), map_of(booms))
}

/// Makes every move on the line, whatever happens, and returns the last turn.
fn play(run: &mut BoomWorld, line: &str) -> Turn {
    let actions = run.read_line(line).unwrap();
    actions.into_iter().map(|a| act(run, a)).last().unwrap()
}

/// The top left of the map.
fn corner(run: &BoomWorld, rows: usize) -> Vec<String> {
    let screen = picture(run);
    let lines = screen.lines().skip(1).take(rows);
    lines.map(|line| line[1..8].to_owned()).collect()
}

#[test]
fn every_cell_entered_is_a_step_and_is_unmasked() {
    let mut run = start(CLASSIC, &[]);
    let turn = play(&mut run, "r4, l2, d1");
    assert_eq!(turn.message.text, "You walk 1 step down, safely. 65 to go.");
    assert_eq!(corner(&run, 2), ["S....**", "**@****"]);
    assert_eq!((run.steps, run.lives), (7, 3));
}

#[test]
fn a_move_off_the_map_is_refused_with_the_most_steps_possible() {
    let mut run = start(CLASSIC, &[(0, 9)]);
    play(&mut run, "r2");
    for (line, expected) in [
        ("r48", "Off the map: at most 47 steps right. Try: right 47"),
        ("l3", "Off the map: at most 2 steps left. Try: left 2"),
        ("d20", "Off the map: at most 19 steps down. Try: down 19"),
        ("u", "Off the map: at most 0 steps up. Try: down 1"),
    ] {
        let turn = play(&mut run, line);
        assert_eq!((turn.flow, &*turn.message.text), (Flow::Refused, expected));
        assert_eq!((run.steps, run.lives, run.at.col), (2, 3, 2));
    }
}

#[test]
fn a_boom_stops_the_move_costs_a_life_and_is_then_harmless() {
    let mut run = start(CLASSIC, &[(0, 3)]);
    let turn = play(&mut run, "r6");
    assert_eq!(turn.flow, Flow::Setback);
    let expected = "BOOM! You hit one after 3 steps right. 2 lives left.";
    assert_eq!(turn.message.text, expected);
    assert_eq!(corner(&run, 1), ["S..@***"]);
    assert_eq!(play(&mut run, "l2, r4").flow, Flow::Continue);
    assert_eq!(corner(&run, 1), ["S..X.@*"]);
    assert_eq!((run.steps, run.lives), (9, 2));
}

#[test]
fn the_third_boom_ends_the_run_and_shows_the_others() {
    let mut run = start(CLASSIC, &[(0, 1), (0, 2), (0, 4), (1, 1)]);
    play(&mut run, "r6, r6");
    assert_eq!(run.outcome(), None);
    assert_eq!(corner(&run, 2), ["SX@****", "*******"]);
    play(&mut run, "r6");
    assert_eq!(corner(&run, 2), ["SXX.@**", "*o*****"]);
    let text = "You do not make it to the finish line";
    let (won, points) = (false, 40);
    assert_eq!(run.outcome(), Some(Outcome { won, points, text }));
}

#[test]
fn the_exit_pays_for_lives_and_few_steps() {
    let text = "You make it! Brilliant!";
    for (booms, line, points) in [
        (&[][..], "r49, d19".to_owned(), 3932),
        (&[(0, 49)], "r49, d19".to_owned(), 2932),
        (&[(0, 49), (1, 49)], "r49, d1, d18".to_owned(), 1932),
        (&[], "r1, l1, r49, d19".to_owned(), 3930),
        (&[], "r5, l5,".repeat(93) + "r49, d19", 3002),
        (&[], "r5, l5,".repeat(94) + "r49, d19", 3000),
    ] {
        let mut run = start(CLASSIC, booms);
        play(&mut run, &line);
        let won = true;
        assert_eq!(run.outcome(), Some(Outcome { won, points, text }));
    }
}

#[test]
fn a_loss_pays_for_the_closest_approach_and_not_for_pacing() {
    for (line, points) in [
        ("u", 0),
        ("r7, d3", 100),
        ("r7, d3, l7, r7, l7", 100),
        ("r49, d18", 670),
    ] {
        let mut run = start(CLASSIC, &[]);
        play(&mut run, line);
        act(&mut run, Action::Resign);
        let outcome = run.outcome().unwrap();
        assert_eq!((outcome.won, outcome.points), (false, points), "{line}");
    }
}

#[test]
fn the_rating_changes_at_20_51_and_81_steps() {
    for (steps, rating) in [
        (0, "You need to try harder!"),
        (19, "You need to try harder!"),
        (20, "You need a better luck"),
        (50, "You need a better luck"),
        (51, "Not too bad"),
        (80, "Not too bad"),
        (81, "You have the talent"),
    ] {
        let mut run = start(CLASSIC, &[]);
        for step in 0..steps {
            play(&mut run, ["r", "l"][step % 2]);
        }
        assert!(!picture(&run).contains(rating));
        act(&mut run, Action::Resign);
        assert!(picture(&run).contains(rating), "{steps}");
    }
}

#[test]
fn a_new_clue_stops_the_move_and_an_old_one_does_not() {
    let mut run = start(CLUES, &[(1, 4), (1, 5)]);
    let turn = play(&mut run, "r6");
    assert_eq!(turn.flow, Flow::Stop);
    let expected = "You stop after 3 steps right: 1 boom next to you.";
    assert_eq!(turn.message.text, expected);
    let turn = play(&mut run, "r1");
    assert_eq!(turn.flow, Flow::Stop, "also on its last cell");
    assert!(picture(&run).contains("Near: 2"));
    assert_eq!(play(&mut run, "l3").flow, Flow::Continue);
    assert_eq!(corner(&run, 1), ["S@.12**"]);
    assert!(picture(&run).contains("Near: 0"));
}

#[test]
fn a_clue_counts_all_eight_neighbours_and_none_beyond_the_edge() {
    let block: Vec<_> = (0..25).map(|i| (i / 5, 45 + i % 5)).collect();
    let booms = map_of(&block).booms;
    let around = |row, col| booms.around(Cell::new(row, col));
    let clues = [around(2, 47), around(0, 49), around(5, 44), around(1, 0)];
    assert_eq!(clues, [8, 3, 1, 0]);
}

#[test]
fn the_classic_game_gives_no_clues() {
    let mut run = start(CLASSIC, &[(1, 4)]);
    assert_eq!(play(&mut run, "r6").flow, Flow::Continue);
    assert_eq!(corner(&run, 1), ["S.....@"]);
    assert!(!picture(&run).contains("Near"));
}

#[test]
fn a_wall_of_booms_has_no_path_even_if_it_is_diagonal() {
    let wall: Vec<_> = (0..ROWS).map(|row| (row, 10 + row)).collect();
    assert!(!solver::has_path(&map_of(&wall)));
    assert!(solver::has_path(&map_of(&wall[1..])));
}

#[test]
fn a_gap_that_no_clue_reveals_needs_a_guess() {
    let rows = (0..ROWS).filter(|row| row % 3 != 0);
    let dense: Vec<_> = rows.map(|row| (row, 10)).collect();
    assert!(solver::has_path(&map_of(&dense)));
    assert!(!solver::needs_no_guess(&map_of(&dense)));
    assert!(solver::needs_no_guess(&map_of(&dense[..2])));
}

#[test]
fn the_maps_of_rules_version_1_are_pinned() {
    let mut maps = String::new();
    for kind in [kind("beginner", CLASSIC), kind("advance", CLUES)] {
        let mut run = BoomWorld::new(kind, Map::generate(kind, Seed::from_number(1)));
        act(&mut run, Action::Resign);
        let screen = picture(&run);
        maps.extend(screen.lines().map(|line| format!("{}\n", &line[..52])));
    }
    insta::assert_snapshot!(maps);
}

fn fair_map(kind: Kind, entropy: [u8; 32]) -> Map {
    Map::generate(kind, Boom.choose_seed(kind, Seed(entropy)))
}

fn all_cells() -> impl Iterator<Item = (usize, usize)> {
    (0..ROWS * COLS).map(|index| (index / COLS, index % COLS))
}

fn near((row, col): (usize, usize), diagonal: bool) -> Vec<(usize, usize)> {
    let block = (0..9).map(|i| ((row + i / 3).wrapping_sub(1), (col + i % 3).wrapping_sub(1)));
    block
        .filter(|&(r, c)| r < ROWS && c < COLS && (r, c) != (row, col))
        .filter(|&(r, c)| diagonal || r == row || c == col)
        .collect()
}

/// A slow second opinion on the solver, which shares none of its code.
fn crosses(map: &Map, by_deduction: bool) -> bool {
    let is_boom = |&(row, col): &(usize, usize)| map.booms.contains(Cell::new(row, col));
    let mut safe: HashSet<_> = all_cells()
        .filter(|c| !by_deduction && !is_boom(c))
        .collect();
    let (mut marked, mut walked) = (HashSet::new(), HashSet::from([(0, 0)]));
    let mut open = vec![(0, 0)];
    safe.insert((0, 0));
    loop {
        let before = (safe.len(), marked.len(), walked.len());
        for cell in std::mem::take(&mut open) {
            let around = near(cell, true);
            let clue = around.iter().filter(|c| is_boom(c)).count();
            let unsafe_cells: Vec<_> = around.into_iter().filter(|c| !safe.contains(c)).collect();
            if unsafe_cells.iter().filter(|c| marked.contains(*c)).count() == clue {
                safe.extend(unsafe_cells.into_iter().filter(|c| !marked.contains(c)));
            } else if unsafe_cells.len() == clue {
                marked.extend(unsafe_cells);
            } else {
                open.push(cell);
            }
            let steps = near(cell, false).into_iter();
            open.extend(steps.filter(|c| safe.contains(c) && walked.insert(*c)));
        }
        if before == (safe.len(), marked.len(), walked.len()) {
            return walked.contains(&(ROWS - 1, COLS - 1));
        }
    }
}

fn kinds() -> impl Strategy<Value = Kind> {
    prop::sample::select(GameId::MAIN.kinds().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_map_has_its_booms_and_can_be_crossed(kind in kinds(), entropy: [u8; 32]) {
        let map = fair_map(kind, entropy);
        prop_assert_eq!(map.booms.iter().count(), [10, 50, 100][kind.difficulty as usize]);
        prop_assert!(!map.booms.contains(ENTRANCE) && !map.booms.contains(EXIT));
        prop_assert!(crosses(&map, kind.variant != CLASSIC));
    }

    #[test]
    fn the_solver_agrees_with_a_second_opinion(seed: [u8; 32]) {
        let map = Map::generate(kind("advance", CLUES), Seed(seed));
        prop_assert_eq!(solver::needs_no_guess(&map), crosses(&map, true));
    }

    #[test]
    fn booms_that_were_not_found_change_nothing_on_picture(
        kind in kinds(),
        entropy: [u8; 32],
        moves in prop::collection::vec("[rrddlu][1-4]", 1..20),
    ) {
        let mut run = BoomWorld::new(kind, fair_map(kind, entropy));
        let mut seen = Vec::new();
        for line in &moves {
            let turn = play(&mut run, line);
            if run.is_over() {
                break;
            }
            seen.push((line, turn.message, picture(&run)));
        }
        let found = |cell: &Cell| {
            run.walked.contains(*cell) || kind.variant != CLASSIC && run.walked.around(*cell) > 0
        };
        let found: Vec<_> = run.map.booms.iter().filter(found).map(|c| (c.row, c.col)).collect();
        let mut twin = BoomWorld::new(kind, map_of(&found));
        for (line, message, drawn) in seen {
            prop_assert_eq!(play(&mut twin, line).message, message);
            prop_assert_eq!(picture(&twin), drawn);
        }
    }
}
