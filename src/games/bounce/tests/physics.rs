//! The physics, against closed forms.

use proptest::prelude::*;

use super::super::body::{GRAVITY, JUMP, LAUNCH, MAX_SPEED, RADIUS, REBOUND, RUN};
use super::super::levels::LEVELS;
use super::super::park::{MAGNET, POND, TRAMPOLINE};
use super::super::{DT, SECOND, porcupines};
use super::*;
use crate::testing::seeded;

/// How far above its first place the player gets.
fn rise(sim: &mut Simulation, steps: Steps) -> f64 {
    let start = sim.body.at.y;
    let heights = track(sim, steps).into_iter().map(|body| body.at.y - start);
    heights.fold(0.0, f64::max)
}

fn jump_height(x: f64) -> f64 {
    let mut sim = empty(x);
    sim.steering.jump(0);
    rise(&mut sim, SECOND)
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 0.01, "{value} is not {expected}");
}

#[test]
fn a_jump_is_a_parabola() {
    assert_near(jump_height(park::START), JUMP * JUMP / (2.0 * GRAVITY));
    let mut sim = empty(park::START);
    sim.steering.jump(0);
    let flight = track(&mut sim, 2 * SECOND);
    let time = flight.iter().take_while(|body| !body.grounded).count() as f64 * DT;
    assert!((time - 2.0 * JUMP / GRAVITY).abs() < 1.1 * DT, "{time}");
    assert_eq!(sim.body, Body::standing(park::START));
}

#[test]
fn the_trampoline_launches_higher_than_a_jump() {
    let mut sim = empty(TRAMPOLINE.x);
    sim.advance(1);
    assert_eq!(sim.body.velocity.y, LAUNCH);
    let height = rise(&mut sim, SECOND);
    assert_near(height, LAUNCH * LAUNCH / (2.0 * GRAVITY));
    assert!(height > 2.0 * jump_height(park::START));
    let bounces = track(&mut sim, 5 * SECOND);
    assert!(bounces.iter().all(|body| !body.grounded));
}

#[test]
fn the_pond_slows_a_run_and_lowers_a_jump() {
    let top_speed = |x: f64| {
        let mut sim = empty(x);
        sim.steering.hold(1.0, 0, SECOND);
        track(&mut sim, SECOND).last().unwrap().velocity.length()
    };
    assert_near(top_speed(10.0), RUN);
    assert!((0.3 * RUN..0.6 * RUN).contains(&top_speed(POND.x - 18.0)));
    let (wet, dry) = (jump_height(POND.x), jump_height(park::START));
    assert!((0.4 * dry..0.6 * dry).contains(&wet), "{wet}");
}

#[test]
fn left_alone_the_player_slides_along_the_ellipse_to_its_lowest_point() {
    for level in &LEVELS {
        for across in [-0.999, -0.6, 0.01, 0.3, 0.999] {
            let mut sim = empty(POND.x + across * POND.half_width);
            sim.level = level;
            for body in track(&mut sim, 10 * SECOND) {
                let x = (body.at.x - POND.x) / POND.half_width;
                let y = (body.at.y - RADIUS) / POND.depth;
                assert_near(x * x + y * y, 1.0);
            }
            let rest = (vec2(POND.x, RADIUS - POND.depth), vec2(0.0, 0.0));
            assert_eq!((sim.body.at, sim.body.velocity), rest);
        }
    }
}

#[test]
fn a_walk_gets_out_of_the_pond_on_either_side() {
    for way in [-1.0, 1.0] {
        let mut sim = empty(POND.x);
        sim.steering.hold(way, 0, 2 * SECOND);
        sim.advance(2 * SECOND);
        assert!(way * (sim.body.at.x - POND.x) > POND.half_width + RADIUS);
    }
}

#[test]
fn the_magnet_pulls_towards_itself_and_holds_nobody() {
    for degrees in (-20..200).step_by(20) {
        let way = Slab::at((degrees + 360) as u32).along;
        let mut sim = flying(MAGNET.at + way * (MAGNET.reach / 4.0), vec2(0.0, 0.0));
        sim.advance(1);
        let pull = sim.body.velocity * (1.0 / DT) + vec2(0.0, GRAVITY);
        assert_near((pull + way * (0.75 * sim.level.magnet)).length(), 0.0);
    }
    for (level, side) in LEVELS.iter().zip([-1.0, 1.0, -1.0]) {
        let mut sim = flying(MAGNET.at + vec2(side * 25.0, 0.0), vec2(0.0, 0.0));
        sim.level = level;
        sim.advance(30 * SECOND);
        assert!((sim.body.at.x - MAGNET.at.x).abs() < 1.0 && sim.body.grounded);
    }
}

#[test]
fn any_hit_scores_and_only_a_landing_bounces() {
    let middle = vec2(30.0, 25.0);
    for (from, velocity, bounces) in [
        (vec2(1.0, 7.0), vec2(0.0, -60.0), true),
        (vec2(0.0, -7.0), vec2(0.0, 60.0), false),
        (vec2(-7.0, -1.0), vec2(60.0, -5.0), false),
    ] {
        let mut sim = flying(middle + from, velocity);
        sim.balls.push(ball(middle, None));
        let flight = track(&mut sim, 9);
        let rebounds = flight.iter().any(|body| body.velocity.y == REBOUND);
        assert_eq!((sim.score, rebounds), (3, bounces));
        assert_eq!(sim.flying_balls().count(), 0);
        sim.advance(SECOND);
        assert_eq!(sim.flying_balls().count(), 1);
    }
}

#[test]
fn a_porcupine_costs_a_point_throws_the_player_back_and_is_gone_for_a_while() {
    let mut sim = Simulation::new(Difficulty::Beginner, Seed::from_number(1));
    sim.balls.clear();
    let x = sim.porcupines[0].x - 6.0;
    sim.body = Body::standing(x);
    sim.steering.hold(1.0, 0, SECOND);
    sim.advance(SECOND);
    assert!(sim.body.at.x < x - 2.0 * RADIUS);
    assert_eq!((sim.score, sim.walking_porcupines().count()), (-1, 1));
    sim.body = Body::standing(park::START);
    sim.advance(porcupines::AWAY - SECOND);
    assert_eq!(sim.walking_porcupines().count(), 1);
    sim.advance(1);
    assert_eq!((sim.score, sim.walking_porcupines().count()), (-1, 2));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_slab_reflects_at_an_equal_angle_and_no_speed_gets_through(
        degrees in 0..180_u32,
        incidence in -1.0..1.0_f64,
        side in prop::sample::select(vec![-1.0, 1.0]),
        speed in prop_oneof![100.0..MAX_SPEED, MAX_SPEED..1e9],
        (offset, distance) in (-4.0..4.0, 12.0..14.0),
    ) {
        let slab = ball(vec2(40.0, 40.0), Some(degrees));
        let along = Slab::at(degrees).along;
        let normal = along.turned() * side;
        let way = along * incidence.sin() - normal * incidence.cos();
        let mut sim = flying(slab.at + along * offset - way * distance, way * speed);
        sim.balls.push(slab);
        let mut unhindered = sim.body;
        while sim.score == 0 {
            prop_assert!(sim.now < 20);
            unhindered.step(None, vec2(0.0, 0.0));
            sim.advance(1);
        }
        let (before, after) = (unhindered.velocity, sim.body.velocity);
        prop_assert_eq!(sim.score, 5);
        prop_assert!((after.dot(along) - before.dot(along)).abs() < 1e-9);
        prop_assert!((after.dot(normal) + before.dot(normal)).abs() < 1e-9);
        prop_assert!((sim.body.at - slab.at).dot(normal) > 0.0 && after.dot(normal) > 0.0);
    }

    #[test]
    fn no_speed_gets_through_the_ground_or_out_of_the_park(
        (x, y) in (4.0..236.0, 4.0..76.0),
        (angle, speed) in (0.0..6.3, prop_oneof![0.0..MAX_SPEED, MAX_SPEED..1e12]),
    ) {
        let mut sim = flying(vec2(x, y), Vec2::towards(angle) * speed);
        prop_assert!(track(&mut sim, SECOND).iter().all(is_in_the_park));
    }
}
