//! Keys as terminals send them, and the mouse.

use super::super::SECOND;
use super::super::body::{JUMP, RUN};
use super::super::world::MOVES_PER_TICK;
use super::*;

const TICK_MS: usize = 40;
const LAWN: f64 = 8.0;

fn on_the_lawn(variant: &str) -> BounceWorld {
    BounceWorld::new(empty(LAWN), kind(Difficulty::Beginner, variant))
}

/// The player after each tick, for moves that come at some milliseconds.
fn steer(moves: &[(usize, Move)], millis: usize) -> Vec<Body> {
    let mut world = on_the_lawn("classic");
    let tick = |tick: usize| {
        for &(_, wanted) in moves.iter().filter(|(time, _)| time / TICK_MS == tick) {
            give(&mut world, wanted);
        }
        world.tick();
        world.sim.body
    };
    (0..millis / TICK_MS).map(tick).collect()
}

fn held(delay: usize, gap: usize, until: usize) -> Vec<(usize, Move)> {
    let times = [0].into_iter().chain((delay..until).step_by(gap));
    times.map(|time| (time, Move::Right)).collect()
}

#[test]
fn a_held_key_runs_without_a_stop_and_stops_soon_after() {
    for (delay, gap) in [(250, 33), (500, 33), (420, 90), (500, 110), (660, 40)] {
        let track = steer(&held(delay, gap, 1200), 2000);
        let slowest = |ticks: &[Body]| ticks.iter().map(|body| body.velocity.x).fold(RUN, f64::min);
        let least = if delay <= 500 { 0.45 } else { 0.2 };
        assert!(slowest(&track[2..30]) > least * RUN, "{delay}");
        assert!(slowest(&track[22..30]) > 0.95 * RUN, "{gap}");
        assert!(track[49].at.x - track[29].at.x < 3.0 * RADIUS && track[49].velocity.x < 0.1);
    }
}

#[test]
fn a_tap_is_a_short_step_and_more_taps_are_never_less() {
    let distance = |times: &[usize]| {
        let taps: Vec<_> = times.iter().map(|&time| (time, Move::Right)).collect();
        steer(&taps, 2000)[49].at.x - LAWN
    };
    assert!((RADIUS..4.5 * RADIUS).contains(&distance(&[0])));
    assert_eq!(distance(&[0, 0, 0]), distance(&[0]));
    assert!(distance(&[0, 120]) > distance(&[0]));
}

#[test]
fn a_jump_carries_the_run_though_the_key_stops_repeating() {
    let mut moves = held(250, 33, 300);
    moves.push((330, Move::Jump));
    let track = steer(&moves, 1400);
    let flight: Vec<_> = track.iter().filter(|body| !body.grounded).collect();
    assert!(flight.len() >= 23 && flight.iter().all(|body| body.velocity.x > 0.85 * RUN));
    assert!(track[34].grounded && track[34].velocity.x > 0.95 * RUN);

    moves.push((600, Move::Stop));
    assert!(steer(&moves, 1400)[24].velocity.x < 0.1 * RUN);
}

#[test]
fn a_jump_just_before_the_landing_counts_and_one_in_flight_does_not() {
    let is_up_again = |time| !steer(&[(0, Move::Jump), (time, Move::Jump)], 1200)[29].grounded;
    assert_eq!([400, 840].map(is_up_again), [false, true]);
}

#[test]
fn no_jump_is_lost_on_the_way_into_the_pond_or_out_of_it() {
    for step in 0..3 * SECOND {
        let mut sim = empty(park::START);
        sim.steering.hold(1.0, 0, 9 * SECOND);
        sim.advance(step);
        sim.steering.jump(step);
        let flight = track(&mut sim, SECOND / 4);
        assert!(flight.iter().any(|body| body.velocity.y > RUN), "{step}");
    }
}

#[test]
fn a_jump_takes_nothing_from_the_trampoline() {
    let mut sim = empty(park::TRAMPOLINE.x);
    sim.advance(2);
    sim.steering.jump(2);
    sim.advance(9);
    assert!(sim.body.velocity.y > JUMP);
}

#[test]
fn the_mouse_is_no_faster_than_the_keys_and_stops_at_its_place() {
    let track = steer(&[(0, Move::reach(vec2(55.0, 3.0)))], 3000);
    let is_running = |body: &Body| body.velocity.x <= RUN && body.grounded;
    assert!(track.iter().all(is_running));
    assert!((track[74].at.x - 55.0).abs() < 1.0 && track[74].velocity.x == 0.0);
    let mut keys = on_the_lawn("step");
    give(&mut keys, Move::Right);
    assert!(track[5].at.x <= keys.sim.body.at.x);

    let track = steer(&[(0, Move::reach(vec2(55.0, 1e9)))], 3000);
    let by_height = |a: &&Body, b: &&Body| a.at.y.total_cmp(&b.at.y);
    let top = track.iter().max_by(by_height).unwrap();
    assert!((top.at - vec2(55.0, 20.8)).length() < RADIUS && track[74].grounded);
}

#[test]
fn a_click_jumps_once_and_a_held_button_again_and_again() {
    let jumps = |millis: usize| {
        let up = Move::reach(vec2(LAWN, 20.0));
        let held: Vec<_> = (0..millis).step_by(TICK_MS).map(|at| (at, up)).collect();
        let track = steer(&held, 3000);
        let spells = track.chunk_by(|a, b| a.grounded == b.grounded);
        spells.filter(|ticks| !ticks[0].grounded).count()
    };
    assert_eq!([200, 2500].map(jumps), [1, 3]);
}

#[test]
fn a_flood_of_moves_is_not_stored() {
    let mut world = on_the_lawn("classic");
    let mut taken = |moves: &[Move]| {
        world.tick();
        let flood = moves.repeat(99).into_iter();
        flood.filter(|&wanted| give(&mut world, wanted)).count()
    };
    assert_eq!(taken(&[Move::reach(vec2(LAWN, 0.0))]), 0);
    assert_eq!(taken(&[Move::Right]), 1);
    let moves = taken(&[Move::Left, Move::Right]);
    assert_eq!(moves, usize::from(MOVES_PER_TICK));
}

#[test]
fn a_key_in_steps_lasts_a_quarter_second_and_a_jump_keeps_the_run() {
    let mut world = on_the_lawn("step");
    for key in "ddj".chars() {
        give(&mut world, Move::from_letter(key).unwrap());
    }
    let view = world.view();
    assert!(view["time_ms"] == 59_250 && view["player"]["vx"].as_f64().unwrap() > 0.99 * RUN);
    assert_eq!(view["player"]["grounded"], false);
    let refusal = world.read_line("dd b").unwrap_err();
    assert!(refusal.starts_with("\"{b}\" is no key"));
    assert!(!give(&mut world, Move::reach(vec2(9.0, 9.0))));
}
