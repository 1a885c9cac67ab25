mod controls;
mod physics;
mod picture;
mod runs;
mod script;

use super::balls::{Ball, Slab};
use super::body::{Body, RADIUS};
use super::moves::Move;
use super::simulation::Simulation;
use super::world::BounceWorld;
use super::{Steps, park};
use crate::games::plane::{Vec2, vec2};
use crate::games::{Difficulty, Flow, Kind, Seed, World};
use crate::testing::act;

fn kind(difficulty: Difficulty, variant: &str) -> Kind {
    Kind::named("bounce", difficulty.name(), variant).unwrap()
}

fn world(difficulty: Difficulty, variant: &str, seed: u64) -> BounceWorld {
    let sim = Simulation::new(difficulty, Seed::from_number(seed));
    BounceWorld::new(sim, kind(difficulty, variant))
}

/// The first level with no ball or porcupine, and the player standing at a place.
fn empty(x: f64) -> Simulation {
    let mut sim = Simulation::new(Difficulty::Beginner, Seed::from_number(0));
    (sim.balls, sim.porcupines) = (Vec::new(), Vec::new());
    sim.body = Body::standing(x);
    sim
}

/// An empty first level with the player in flight.
fn flying(at: Vec2, velocity: Vec2) -> Simulation {
    let mut sim = empty(park::START);
    (sim.body.at, sim.body.velocity, sim.body.grounded) = (at, velocity, false);
    sim
}

/// A ball that stands still.
fn ball(at: Vec2, slab: Option<u32>) -> Ball {
    Ball {
        at,
        velocity: vec2(0.0, 0.0),
        radius: 3.0,
        colour: 0,
        slab: slab.map(Slab::at),
        home: at.x - 20.0,
        born: 0,
    }
}

/// The player after each step.
fn track(sim: &mut Simulation, steps: Steps) -> Vec<Body> {
    let step = |_| {
        sim.advance(1);
        sim.body
    };
    (0..steps).map(step).collect()
}

/// Makes a move, and tells whether it was accepted.
fn give(world: &mut BounceWorld, wanted: Move) -> bool {
    act(world, wanted.into()).flow != Flow::Refused
}

/// A position or a velocity that is not a number is not in the park.
fn is_in_the_park(body: &Body) -> bool {
    (RADIUS..=park::WIDTH - RADIUS).contains(&body.at.x)
        && (park::ground(body.at.x) + RADIUS..=park::HEIGHT - RADIUS).contains(&body.at.y)
        && body.velocity.length().is_finite()
}
