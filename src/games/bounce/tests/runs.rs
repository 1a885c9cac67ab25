//! Whole runs.

use std::time::Duration;

use proptest::prelude::*;

use super::super::levels::{COUNTDOWN, LEVELS};
use super::super::{SECOND, TICK};
use super::*;
use crate::games::{Foot, Playback, Record, Run, Viewport};
use crate::screen::{Grid, Key, STANDARD, Size};
use crate::testing::seeded;

/// The script plays to the end, and looks about four times a second.
fn scripted(difficulty: Difficulty, variant: &str, seed: u64) -> BounceWorld {
    let mut world = world(difficulty, variant, seed);
    while world.outcome().is_none() {
        let moves = script::moves(&world.sim);
        if variant == "step" {
            give(&mut world, moves[moves.len() - 1]);
        } else {
            for wanted in moves {
                give(&mut world, wanted);
            }
            (0..script::LOOK_EVERY / TICK).for_each(|_| world.tick());
        }
    }
    world
}

#[test]
fn a_scripted_player_reaches_the_last_level_at_each_difficulty() {
    for difficulty in Difficulty::ALL {
        for (variant, seed) in [("classic", 1), ("classic", 2), ("step", 3)] {
            let world = scripted(difficulty, variant, seed);
            let outcome = world.outcome().unwrap();
            assert_eq!((world.sim.level.number, outcome.won), (3, true));
            assert!(outcome.points > 60, "{outcome:?}");
        }
    }
}

/// The score on the last level of a player who gives these moves on every tick.
fn blind(seed: u64, mut moves: impl FnMut(&Simulation) -> Vec<Move>) -> i32 {
    let mut world = world(Difficulty::Advance, "classic", seed);
    while world.outcome().is_none() {
        for wanted in moves(&world.sim) {
            give(&mut world, wanted);
        }
        world.tick();
    }
    world.points()
}

#[test]
fn aiming_beats_hopping_blind_and_waiting_on_the_trampoline() {
    let total = |score: fn(u64) -> i32| (0..3).map(score).sum::<i32>();
    let aiming = total(|seed| scripted(Difficulty::Advance, "classic", seed).points());
    let hopping = total(|seed| {
        let mut way = Move::Right;
        blind(seed, |sim| {
            way = match sim.body.at.x {
                ..10.0 => Move::Right,
                230.0.. => Move::Left,
                _ => way,
            };
            [way, Move::Jump][..1 + usize::from(sim.now / TICK % 8 == 7)].into()
        })
    });
    let waiting = total(|seed| blind(seed, |_| vec![Move::reach(vec2(park::TRAMPOLINE.x, 0.0))]));
    let aiming_is_best = 4 * aiming > 5 * hopping && aiming > 2 * waiting;
    assert!(aiming_is_best, "{aiming} {hopping} {waiting}");
}

#[test]
fn one_who_does_nothing_does_not_clear_the_first_level() {
    for seed in 0..30 {
        let mut world = world(Difficulty::Beginner, "classic", seed);
        world.sim.advance(COUNTDOWN - 1);
        assert_eq!(world.outcome(), None);
        world.tick();
        let outcome = world.outcome().unwrap();
        assert_eq!(world.sim.level.number, 1);
        assert_eq!((outcome.won, outcome.points), (false, 0));
    }
}

#[test]
fn the_goal_opens_the_next_level_with_a_new_countdown() {
    let mut sim = Simulation::new(Difficulty::Beginner, Seed::from_number(1));
    sim.score = 39;
    sim.advance(9 * SECOND);
    assert_eq!((sim.level.number, sim.target), (1, Some(40)));
    sim.balls[0] = ball(sim.body.at, None);
    sim.advance(1);
    assert_eq!((sim.level.number, sim.target), (2, Some(102)));
    assert_eq!(sim.time_left(), COUNTDOWN);
    for (difficulty, level) in Difficulty::ALL.into_iter().zip(1..) {
        assert_eq!(world(difficulty, "step", 1).view()["level"], level);
    }
}

#[test]
fn each_level_is_harder() {
    for pair in LEVELS.windows(2) {
        let (easy, hard) = (&pair[0], &pair[1]);
        assert!(easy.balls > hard.balls && easy.radius > hard.radius && easy.speed < hard.speed);
        assert!(easy.sky < hard.sky && easy.porcupines < hard.porcupines);
    }
}

/// A line has the difficulty, the variant, the seed, the milliseconds, the points and the
/// inputs. These runs were played under version 1 of the rules, and must never change.
#[test]
fn recorded_runs_replay_to_their_points() {
    let lines: Vec<_> = include_str!("recorded.txt").lines().collect();
    assert_eq!(lines.len(), 6);
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        let byte = |at| u8::from_str_radix(&words[5][at..at + 2], 16).unwrap();
        let record = Record {
            kind: Kind::named("bounce", words[0], words[1]).unwrap(),
            rules: 1,
            seed: Seed::from_number(words[2].parse().unwrap()),
            play_ms: words[3].parse().unwrap(),
            inputs: (0..words[5].len()).step_by(2).map(byte).collect(),
        };
        let outcome = Playback::new(&record).unwrap().outcome();
        assert_eq!(outcome.points.to_string(), words[4], "{}", record.kind);
    }
}

fn moves() -> impl Strategy<Value = Vec<(Move, Steps)>> {
    let keys = prop::sample::select(vec![Move::Left, Move::Right, Move::Jump, Move::Stop]);
    let mouse = (-50.0..300.0, -20.0..60.0).prop_map(|(x, y)| Move::reach(vec2(x, y)));
    prop::collection::vec((prop_oneof![keys, mouse], 0..30_u32), 0..80)
}

fn difficulties() -> impl Strategy<Value = Difficulty> {
    prop::sample::select(Difficulty::ALL.to_vec())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_moves_keep_everything_a_number_and_in_the_park(
        difficulty in difficulties(), seed: u64, moves in moves(),
    ) {
        let mut world = world(difficulty, "classic", seed);
        for (wanted, ticks) in moves {
            give(&mut world, wanted);
            world.tick();
            prop_assert!(track(&mut world.sim, ticks * TICK).iter().all(is_in_the_park));
            for ball in &world.sim.balls {
                prop_assert!((ball.reach()..park::WIDTH).contains(&ball.at.x));
                prop_assert!((2.0 * RADIUS..park::HEIGHT).contains(&(ball.at.y - ball.reach())));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_view_changes_a_run(
        difficulty in difficulties(),
        moves in moves(),
        (cols, rows) in (prop_oneof![0..300_usize, Just(65_535)], prop_oneof![0..90_usize, Just(65_535)]),
        keys in prop::collection::vec(prop::sample::select(vec![
            Key::Left, Key::Right, Key::Up, Key::Down, Key::WheelUp, Key::WheelDown, Key::Char('v'),
        ]), 80),
    ) {
        let kind = kind(difficulty, "classic");
        let [mut seen, mut unseen] = [(); 2].map(|()| Run::new(kind, Seed::from_number(1)));
        let mut viewport = Viewport::terminal(Size { cols, rows }, true);
        for ((wanted, ticks), key) in moves.into_iter().zip(keys) {
            viewport.press(key);
            viewport.draw(seen.world(), kind, Foot::Keys, &mut Grid::new(STANDARD));
            for run in [&mut seen, &mut unseen] {
                run.act(wanted.into());
                run.advance(Duration::from_millis(40) * ticks);
            }
        }
        prop_assert_eq!(seen.world().points(), unseen.world().points());
        prop_assert_eq!((seen.world().view(), seen.record()), (unseen.world().view(), unseen.record()));
    }
}
