//! What a bot is told: the picture, as numbers.

use serde::Serialize;

use super::park::{self, Magnet, Pond, Trampoline};
use super::simulation::Simulation;
use super::{STEP, body};
use crate::games::plane::Vec2;

#[derive(Serialize)]
pub struct View {
    score: i32,
    level: usize,
    target: Option<i32>,
    time_ms: u64,
    player: Player,
    balls: Vec<Ball>,
    porcupines: Vec<Porcupine>,
    pond: Pond,
    trampoline: Trampoline,
    magnet: Magnet,
    width: f64,
    height: f64,
}

#[derive(Serialize)]
struct Disc {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
    radius: f64,
}

#[derive(Serialize)]
struct Player {
    #[serde(flatten)]
    disc: Disc,
    grounded: bool,
    wet: bool,
}

#[derive(Serialize)]
struct Ball {
    #[serde(flatten)]
    disc: Disc,
    slab: Option<u32>,
}

#[derive(Serialize)]
struct Porcupine {
    x: f64,
    vx: f64,
}

pub fn of(sim: &Simulation) -> View {
    let balls = sim.flying_balls().map(|ball| Ball {
        disc: disc(ball.at, ball.velocity, ball.radius),
        slab: ball.slab.map(|slab| slab.degrees),
    });
    let porcupines = sim.walking_porcupines().map(|porcupine| Porcupine {
        x: rounded(porcupine.x),
        vx: porcupine.speed,
    });
    View {
        score: sim.score,
        level: sim.level.number,
        target: sim.target,
        time_ms: (STEP * sim.time_left()).as_millis() as u64,
        player: Player {
            disc: disc(sim.body.at, sim.body.velocity, body::RADIUS),
            grounded: sim.body.grounded,
            wet: sim.body.is_wet(),
        },
        balls: balls.collect(),
        porcupines: porcupines.collect(),
        pond: park::POND,
        trampoline: park::TRAMPOLINE,
        magnet: park::MAGNET,
        width: park::WIDTH,
        height: park::HEIGHT,
    }
}

fn disc(at: Vec2, velocity: Vec2, radius: f64) -> Disc {
    Disc {
        x: rounded(at.x),
        y: rounded(at.y),
        vx: rounded(velocity.x),
        vy: rounded(velocity.y),
        radius: rounded(radius),
    }
}

/// Adding 0 takes the sign off a negative zero.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}
