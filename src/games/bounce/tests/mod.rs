mod controls;
mod physics;
mod picture;
mod runs;
mod script;

use super::balls::{Ball, Slab};
use super::body::{Body, RADIUS};
use super::orders::Order;
use super::play::Play;
use super::world::Outing;
use super::{Steps, park};
use crate::games::plane::{Vec2, vec2};
use crate::games::{Action, Difficulty, Event, Flow, Kind, Seed, World};

fn kind(difficulty: Difficulty, variant: &str) -> Kind {
    Kind::named("bounce", difficulty.name(), variant).unwrap()
}

fn outing(difficulty: Difficulty, variant: &str, seed: u64) -> Outing {
    let play = Play::new(difficulty, Seed::from_number(seed));
    Outing::new(play, kind(difficulty, variant))
}

/// The first level with no ball or porcupine, and the player standing at a place.
fn empty(x: f64) -> Play {
    let mut play = Play::new(Difficulty::Beginner, Seed::from_number(0));
    (play.balls, play.porcupines) = (Vec::new(), Vec::new());
    play.body = Body::standing(x);
    play
}

/// The same with the player in flight.
fn flying(at: Vec2, velocity: Vec2) -> Play {
    let mut play = empty(park::START);
    (play.body.at, play.body.velocity, play.body.grounded) = (at, velocity, false);
    play
}

/// One that stands still.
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
fn track(play: &mut Play, steps: Steps) -> Vec<Body> {
    let step = |_| {
        play.pass(1);
        play.body
    };
    (0..steps).map(step).collect()
}

/// Tells whether it was taken.
fn give(outing: &mut Outing, order: Order) -> bool {
    let (time, slot, action) = (0, 0, Action::from(order));
    outing.apply(Event { time, slot, action }).flow != Flow::Refused
}

/// It is false for anything that is not a number.
fn is_in_the_park(body: &Body) -> bool {
    (RADIUS..=park::WIDTH - RADIUS).contains(&body.at.x)
        && (park::ground(body.at.x) + RADIUS..=park::HEIGHT - RADIUS).contains(&body.at.y)
        && body.velocity.length().is_finite()
}
