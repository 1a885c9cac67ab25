//! Holds, the computers, and the simulation by which the holds are tuned.

use std::collections::VecDeque;
use std::time::Duration;

use super::super::cells::{Cell, Cells};
use super::super::computer::Pace;
use super::super::map::{EXIT, Map};
use super::super::moves::Play;
use super::super::rules::BoomWorld;
use super::super::typing::Request;
use super::super::{ComputerRacer, ProofRole, Review, Strength, planner, time_limit};
use crate::games::{Action, Damage, Difficulty, Direction, Flow, Kind, Playback, Run, Seed, World};

/// The least time between two lines at the default rate limit.
const LINE_GAP_MS: u64 = 5;

/// A person who never guesses: a third of a second for a step, and seconds for each thought.
const CAREFUL: Pace = Pace {
    step_ms: 350,
    clue_ms: 1200,
    deduction_ms: 4000,
    guess_percent: 0,
};

fn race(difficulty: Difficulty, number: u64) -> Run {
    Run::new(Kind::race(difficulty), Seed::from_number(number))
}

fn hold_left(run: &Run) -> Duration {
    let log = run.world().race_log().unwrap();
    log.hold_left(run.play_ms()).unwrap_or_default()
}

fn play_as_computer(mut run: Run, pace: Pace) -> Run {
    let mut computer = ComputerRacer::with_pace(pace, run.kind(), run.seed(), run.seed());
    while let Some((pause, action)) = computer.next_move() {
        run.advance(hold_left(&run) + pause);
        assert_ne!(run.act(action).flow, Flow::Refused);
    }
    assert!(run.world().outcome().unwrap().won);
    run
}

/// The milliseconds that a script takes which reads no number, and moves at the rate limit.
fn time_of_script(run: &Run, choose: fn(&BoomWorld) -> Request) -> u64 {
    let mut world = BoomWorld::new(run.kind(), Map::generate(run.kind(), run.seed()));
    let (mut time, mut plan) = (0, VecDeque::new());
    while !world.is_over() {
        if plan.is_empty() {
            plan = planner::plan(&world, &[choose(&world)]).unwrap().into();
            time += LINE_GAP_MS;
        }
        let Some(Action::Play(code)) = plan.pop_front() else {
            unreachable!()
        };
        time = time.max(world.race_log().unwrap().held_until);
        if world.play_at(Play::from_code(code), time).unwrap().flow() != Flow::Continue {
            plan.clear();
        }
    }
    time
}

fn frontier(world: &BoomWorld) -> Cells {
    world.walked.with_steps().and(&world.position().masked())
}

fn nearest_to_exit(cells: Cells) -> Option<Cell> {
    // Of equally near cells, the one on the diagonal leaves the most ways on.
    cells.iter().min_by_key(|it| {
        (
            it.distance(EXIT),
            (EXIT.col - it.col).abs_diff(2 * (EXIT.row - it.row)),
        )
    })
}

/// Heads straight for the exit.
fn straight(world: &BoomWorld) -> Request {
    Request::Go(nearest_to_exit(frontier(world)).unwrap())
}

/// Goes along the top, and then down.
fn along_the_edge(world: &BoomWorld) -> Request {
    let way = if world.at.col < EXIT.col {
        Direction::Right
    } else {
        Direction::Down
    };
    Request::Go(world.at.step(way))
}

/// Never turns back, and prefers a comma.
fn forward_commas(world: &BoomWorld) -> Request {
    let ahead = [Direction::Right, Direction::Down].map(|way| world.at.step(way));
    let ahead = Cells::from_iter(ahead.into_iter().filter(|&it| world.map.contains(it)));
    Request::Go(
        nearest_to_exit(ahead.and(&world.commas()))
            .or(nearest_to_exit(ahead))
            .unwrap(),
    )
}

/// Walks every comma, and guesses only when none is left.
fn commas_first(world: &BoomWorld) -> Request {
    let comma = nearest_to_exit(frontier(world).and(&world.commas()));
    match frontier(world).contains(EXIT) {
        true => Request::Go(EXIT),
        false => comma.map_or_else(|| straight(world), Request::Go),
    }
}

/// Like [`commas_first`], with a hint in place of each guess.
fn hints(world: &BoomWorld) -> Request {
    match (world.hinted, commas_first(world)) {
        (Some(cell), _) => Request::Go(cell),
        (_, Request::Go(cell)) if world.position().unknown().contains(cell) => Request::Hint,
        (_, free) => free,
    }
}

/// Prints the figures of the manual with `RACES=2000`, `--release` and `--nocapture`.
#[test]
fn a_careful_person_beats_a_blind_script_in_19_of_20_intermediate_races() {
    let races = std::env::var("RACES").map_or(60, |it| it.parse().unwrap());
    let levels = if races > 60 {
        &Difficulty::ALL[..]
    } else {
        &[Difficulty::Intermediate]
    };
    for &difficulty in levels {
        let careful =
            Vec::from_iter((0..races).map(|it| play_as_computer(race(difficulty, it), CAREFUL)));
        let mut times = Vec::from_iter(careful.iter().map(Run::play_ms));
        times.sort_unstable();
        println!(
            "{difficulty:?}: a careful person's median is {} s",
            times[times.len() / 2] / 1000
        );
        for (name, script) in [
            ("the diagonal", straight as fn(&BoomWorld) -> Request),
            ("the edge", along_the_edge),
            ("commas ahead", forward_commas),
            ("hints", hints),
            ("every comma", commas_first),
        ] {
            let wins = careful
                .iter()
                .filter(|run| run.play_ms() < time_of_script(run, script));
            let percent = 100.0 * wins.count() as f64 / races as f64;
            println!("  wins {percent:.1}% against {name}");
            // A script that sweeps the map for commas reads the zeros, and so is not blind.
            let is_blind = !["hints", "every comma"].contains(&name);
            assert!(
                percent >= 95.0 || difficulty != Difficulty::Intermediate || !is_blind,
                "{name}: {percent}%"
            );
        }
    }
}

#[test]
fn a_stronger_computer_is_faster_and_guesses_less_and_every_run_replays() {
    let totals = Strength::ALL.map(|strength| {
        let runs =
            (0..12).map(|it| play_as_computer(race(Difficulty::Intermediate, it), strength.pace()));
        runs.fold((0, 0), |(time, guesses), run| {
            let tally = Playback::new(&run.record()).unwrap().tally().unwrap();
            (time + run.play_ms() / 12, guesses + tally.guesses)
        })
    });
    let [easy, medium, hard] = totals;
    assert!(
        easy.0 > medium.0 && medium.0 > hard.0 && hard.0 > 45_000,
        "{totals:?}"
    );
    assert!(easy.0 < time_limit(Difficulty::Intermediate).as_millis() as u64);
    assert!(
        easy.1 > medium.1 && medium.1 > hard.1 && hard.1 > 0,
        "{totals:?}"
    );
}

/// Walks blindly until the next guess.
fn guess(run: &mut Run) {
    let guesses = run.world().tally().unwrap().guesses;
    while run.world().tally().unwrap().guesses == guesses {
        let line = if run.events().is_multiple_of(3) {
            "down"
        } else {
            "right"
        };
        run.act(run.world().read_line(line).unwrap()[0]);
    }
}

#[test]
fn each_guess_holds_for_longer_and_a_hint_for_less() {
    let mut run = race(Difficulty::Intermediate, 1);
    let act = |run: &mut Run, line: &str| run.act(run.world().read_line(line).unwrap()[0]);
    for seconds in [4, 10, 25] {
        guess(&mut run);
        assert_eq!(hold_left(&run), Duration::from_secs(seconds));
        run.advance(hold_left(&run) - Duration::from_millis(1));
        let turn = act(&mut run, "left");
        assert_eq!(turn.flow, Flow::Refused);
        assert!(
            turn.message
                .text
                .starts_with("You are held still for another 1 second.")
        );
        assert_eq!(act(&mut run, "flag 20 1").flow, Flow::Continue);
        run.advance(Duration::from_millis(1));
    }
    for _ in 0..2 {
        act(&mut run, "hint");
        assert_eq!(
            hold_left(&run),
            Duration::from_secs(3),
            "asking again is free"
        );
    }
}

#[test]
fn a_stored_run_that_moves_during_a_hold_is_damaged() {
    let mut run = race(Difficulty::Intermediate, 1);
    guess(&mut run);
    let mut record = run.record();
    // No time passes, and the racer takes one step left.
    record.inputs.extend([0, (8 + (1 << 2)) << 2]);
    assert_eq!(
        record.resume().err(),
        Some(Damage::Illegal(run.events() + 1))
    );
}

#[test]
fn a_puzzle_shows_the_guess_and_its_proof_and_no_boom_that_is_unproven() {
    let mut puzzles = 0;
    for number in 0..6 {
        let run = play_as_computer(
            race(Difficulty::Intermediate, number),
            Pace {
                guess_percent: 50,
                ..CAREFUL
            },
        );
        let (review, map) = (
            Review::of(&Playback::new(&run.record()).unwrap()),
            Map::generate(run.kind(), run.seed()),
        );
        for puzzle in review.unwrap().moments.iter().filter_map(|it| it.puzzle()) {
            let mut symbols = String::new();
            for (row, cells) in (puzzle.first_row - 1..).zip(&puzzle.rows) {
                for (col, cell) in (puzzle.first_col - 1..).zip(cells) {
                    let has_boom = map.booms.contains(Cell::new(row, col));
                    match cell.role {
                        Some(ProofRole::Boom) => assert!(has_boom),
                        Some(ProofRole::Safe) => assert!(!has_boom),
                        _ => {}
                    }
                    symbols.push(cell.symbol);
                }
            }
            assert!(symbols.contains('?') && symbols.contains('@') && !symbols.contains('o'));
            assert!(puzzle.rows.len() <= 9 && puzzle.rows[0].len() <= 13);
            puzzles += 1;
        }
    }
    assert!(puzzles >= 6, "{puzzles}");
}
