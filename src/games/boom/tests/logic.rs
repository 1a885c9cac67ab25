//! The rules and the maps of the `logic` variant, and the review of a run.

use super::*;
use crate::games::{Playback, Run, Tally};
use crate::screen::MESSAGE_ROWS;

/// From 1,4 on, the 1s along the top leave 1,5 and 2,5 open.
const OPEN: &[(usize, usize)] = &[(1, 4)];

#[test]
fn only_cells_next_to_a_zero_are_given_away() {
    let mut run = start(LOGIC, OPEN);
    assert_eq!(corner(&run, 3), ["@,*****", ",,*****", "*******"]);
    play(&mut run, "r6");
    assert_eq!(corner(&run, 3), ["S..@***", ",,,,***", "*******"]);
    let screen = picture(&run);
    assert!(screen.contains("Guesses: 0") && screen.contains("Row: 1  Column: 4"));
    assert!(!screen.contains("Lives"));
}

#[test]
fn a_guess_stops_the_move_says_why_and_costs_the_same_with_or_without_a_boom() {
    for (boom, lead) in [((1, 4), "No boom, but that"), ((0, 4), "BOOM! That")] {
        let mut run = start(LOGIC, &[boom]);
        play(&mut run, "r6");
        let turn = play(&mut run, "r6");
        let rest = "was a guess: the 1 at 1,4 left 1,5 in doubt. The clues proved 2,4 safe.";
        assert_eq!(turn.message.text, format!("{lead} {rest}"));
        assert_eq!((turn.flow, run.at.col, run.guesses), (Flow::Setback, 4, 1));
        assert_eq!(run.points(), 800 * 4 * 85 / 6800);
    }
}

#[test]
fn a_step_that_two_clues_prove_is_no_guess() {
    let mut run = start(LOGIC, OPEN);
    play(&mut run, "r3, d1, d1, r1");
    assert_eq!((run.at, run.guesses), (Cell::new(2, 4), 0));
}

#[test]
fn there_are_no_lives_and_the_count_under_a_boom_can_be_read() {
    let mut run = start(LOGIC, &[(0, 3), (0, 4), (0, 5), (0, 6), (1, 6)]);
    play(&mut run, "r2, r, r, r, r, l");
    assert_eq!((run.outcome(), run.guesses), (None, 4));
    let screen = picture(&run);
    assert!(screen.contains("X at 1,6 covers a 3") && screen.contains("X at 1,5 covers a 2"));
    let hit = "1,4 is a boom that you hit, with 1 boom around it.";
    assert_eq!(narrate::describe(&run, Cell::new(0, 3)), hit);
    act(&mut run, Action::Resign);
    assert_eq!(run.rating(), None);
}

#[test]
fn points_follow_the_approach_the_guesses_and_the_hints() {
    for (difficulty, line, guesses, hints, points) in [
        ("beginner", "r49, d19", 0, 0, 1000),
        ("beginner", "r49, d18", 0, 0, 788),
        ("beginner", "r49, d19", 1, 0, 850),
        ("intermediate", "r49, d19", 2, 3, 619),
        ("intermediate", "r17, l17", 0, 1, 190),
        ("advance", "r49, d19", 1, 1, 873),
        ("advance", "r49, d19", 900, 900, 0),
    ] {
        let mut run = BoomWorld::new(kind(difficulty, LOGIC), map_of(&[]));
        play(&mut run, line);
        (run.guesses, run.hints) = (guesses, hints);
        assert_eq!(run.points(), points, "{line} {guesses} {hints}");
    }
}

#[test]
fn a_hint_is_paid_for_once_until_its_cell_is_walked() {
    let mut run = start(LOGIC, &[(1, 4), (3, 4)]);
    play(&mut run, "r3, d1, d1, go 2 3, d, go 3 4");
    let first = play(&mut run, "hint");
    let cell = run.hinted.unwrap();
    assert!(
        first
            .message
            .text
            .starts_with(&format!("Hint: {} is safe. ", cell.in_words()))
    );
    play(&mut run, "l1");
    let again = play(&mut run, "hint");
    assert_eq!((first.flow, again.flow), (Flow::Setback, Flow::Stop));
    assert_eq!((again.message, run.hints), (first.message, 1));
    play(&mut run, &format!("go {cell}"));
    play(&mut run, "hint");
    assert_eq!((run.hints, run.guesses), (2, 0));
    assert!(start(CLUES, &[]).read_line("hint").is_err());
}

#[test]
fn a_hint_that_is_left_behind_goes_dark_and_a_new_one_can_be_bought() {
    let mut run = start(LOGIC, &[]);
    play(&mut run, "hint");
    assert_eq!(run.hinted, Some(Cell::new(0, 1)));
    play(&mut run, "d9");
    assert!(run.explanation().is_none());
    assert!(play(&mut run, "hint").message.text.ends_with("new hint") && run.hints == 1);
    play(&mut run, "new hint");
    assert_eq!((run.hinted, run.hints), (Some(Cell::new(9, 1)), 2));
}

#[test]
fn a_stored_hint_for_a_cell_that_is_not_proven_is_refused() {
    let mut run = start(LOGIC, OPEN);
    for cell in [ENTRANCE, Cell::new(5, 5)] {
        assert_eq!(
            act(&mut run, moves::Play::Hint(cell).into()).flow,
            Flow::Refused
        );
    }
}

/// The fewest steps onto a cell next to no walked 0 is at least this. It is a second opinion.
fn reasoned_steps(map: &Map) -> (usize, usize) {
    let is_boom = |(row, col): (usize, usize)| map.booms.contains(Cell::new(row, col));
    let (mut reached, mut edge) = (HashSet::from([(0, 0)]), vec![(0, 0)]);
    let mut free_distance = None;
    for steps in 0.. {
        while let Some(cell) = edge.pop() {
            if !near(cell, true).into_iter().any(is_boom) {
                edge.extend(
                    near(cell, true)
                        .into_iter()
                        .filter(|it| reached.insert(*it)),
                );
            }
        }
        let furthest = reached.iter().map(|(row, col)| row + col).max().unwrap();
        let free_distance = *free_distance.get_or_insert(furthest);
        if furthest >= 67 {
            return (steps, free_distance);
        }
        edge = reached.iter().flat_map(|&it| near(it, false)).collect();
        edge.retain(|&it| !is_boom(it) && reached.insert(it));
    }
    unreachable!()
}

#[test]
fn every_map_needs_reasoning_and_hints_alone_cross_it() {
    for (difficulty, least) in [("beginner", 2), ("intermediate", 8), ("advance", 12)] {
        for seed in 0..6 {
            let kind = kind(difficulty, LOGIC);
            let mut run = BoomWorld::new(kind, fair_map(kind, Seed::from_number(seed).0));
            let (steps, free_distance) = reasoned_steps(&run.map);
            assert!(
                steps >= least && free_distance <= 27,
                "{steps} {free_distance}"
            );
            while !run.is_over() {
                assert!(play(&mut run, "hint").message.lines().count() <= MESSAGE_ROWS);
                let line = format!("go {}", run.hinted.unwrap());
                play(&mut run, &line);
            }
            assert!(
                run.has_won() && run.guesses == 0 && run.hints < 700,
                "{}",
                run.hints
            );
        }
    }
}

#[test]
fn the_logic_maps_of_rules_version_1_are_pinned() {
    let mut maps = String::new();
    for difficulty in ["beginner", "intermediate", "advance"] {
        let kind = kind(difficulty, LOGIC);
        let mut run = BoomWorld::new(kind, fair_map(kind, Seed::from_number(1).0));
        act(&mut run, Action::Resign);
        maps.extend(
            picture(&run)
                .lines()
                .map(|line| format!("{}\n", &line[..52])),
        );
    }
    insta::assert_snapshot!(maps);
}

#[test]
fn a_review_has_each_guess_and_hint_also_of_a_clues_run() {
    for (variant, lines) in [(LOGIC, ["hint", "hint"]), (CLUES, ["r", "l"])] {
        let kind = kind("advance", variant);
        let mut run = Run::new(kind, Seed::from_number(1));
        let mut twin = BoomWorld::new(Lesson::KIND, Map::generate(kind, run.seed()));
        for line in lines.into_iter().chain(["r"; 30]) {
            if !run.is_over() {
                let action = run.world().read_line(line).unwrap()[0];
                assert!(run.act(action).message.lines().count() <= MESSAGE_ROWS);
                act(&mut twin, action);
            }
        }
        if !run.is_over() {
            run.act(Action::Resign);
        }
        let review = Review::of(&Playback::new(&run.record()).unwrap()).unwrap();
        let Tally { guesses, hints, .. } = review.tally;
        assert_eq!(
            (Some(review.tally), hints),
            (twin.tally(), usize::from(variant == LOGIC))
        );
        assert!(guesses > 0 && review.moments.len() == guesses + hints);
        let guess = review.moments[hints].analyse();
        assert!(
            guess.event().starts_with("A guess: the ")
                && guess.advice().starts_with("Proven safe: row")
        );
        let screen = crate::testing::plain(|grid| guess.draw(grid));
        let map: String = screen.lines().skip(1).map(|line| &line[..52]).collect();
        assert!(
            map.contains('?') && map.contains('+') && !map.contains('o'),
            "{screen}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// A twin map with only the booms that the clues count, moved where the clues allow.
    #[test]
    fn verdicts_and_hints_depend_only_on_what_is_known(
        entropy: [u8; 32],
        moves in prop::collection::vec("[rrddlu][1-4]", 10..60),
    ) {
        let kind = kind("advance", LOGIC);
        let mut run = BoomWorld::new(kind, fair_map(kind, entropy));
        for line in &moves {
            prop_assert!(play(&mut run, line).message.lines().count() <= MESSAGE_ROWS);
        }
        let counts = |map: &Map| Vec::from_iter(run.walked.iter().map(|it| map.booms.around(it)));
        let mut twin = run.clone();
        twin.map.booms = run.map.booms.and(&run.walked.with_neighbours());
        let unknown = run.position().unknown();
        for from in twin.map.booms.and(&unknown).iter() {
            let moved = |to: Cell| {
                let mut map = twin.map.clone();
                (map.booms.remove(from) && map.booms.insert(to)).then_some(map)
            };
            let fitting = unknown.near(from).filter_map(moved).find(|it| counts(it) == counts(&run.map));
            twin.map = fitting.unwrap_or(twin.map);
        }
        for cell in run.walked.with_steps().and(&unknown).iter() {
            let is_guess = |it: &BoomWorld| super::super::prover::is_guess(it.position(), cell);
            prop_assert_eq!(is_guess(&run), is_guess(&twin));
        }
        prop_assert_eq!(play(&mut run, "hint").message, play(&mut twin, "hint").message);
        prop_assert_eq!(picture(&run), picture(&twin));
    }
}
