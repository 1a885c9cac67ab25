//! What a bot is told: the picture, as numbers.

use serde_json::{Value, json};

use super::balls::Ball;
use super::park::{self, magnet, pond, trampoline};
use super::play::Play;
use super::{STEP, body};
use crate::games::plane::Vec2;

pub fn of(play: &Play) -> Value {
    let porcupines = (play.walking_porcupines())
        .map(|porcupine| json!({ "x": rounded(porcupine.x), "vx": porcupine.speed }));
    let mut player = disc(play.body.at, play.body.velocity, body::RADIUS);
    player["grounded"] = play.body.grounded.into();
    player["wet"] = play.body.is_wet().into();
    json!({
        "score": play.score,
        "level": play.level.number,
        "target": play.target,
        "time_ms": (STEP * play.time_left()).as_millis() as u64,
        "player": player,
        "balls": play.flying_balls().map(ball).collect::<Value>(),
        "porcupines": porcupines.collect::<Value>(),
        "pond": { "x": pond::X, "half_width": pond::HALF_WIDTH, "depth": pond::DEPTH },
        "trampoline": { "x": trampoline::X, "half_width": trampoline::HALF_WIDTH },
        "magnet": { "x": magnet::AT.x, "y": magnet::AT.y, "reach": magnet::REACH },
        "width": park::WIDTH,
        "height": park::HEIGHT,
    })
}

fn ball(ball: &Ball) -> Value {
    let mut value = disc(ball.at, ball.velocity, ball.radius);
    value["slab"] = ball.slab.map(|slab| slab.degrees).into();
    value
}

fn disc(at: Vec2, velocity: Vec2, radius: f64) -> Value {
    let [x, y, vx, vy, radius] = [at.x, at.y, velocity.x, velocity.y, radius].map(rounded);
    json!({ "x": x, "y": y, "vx": vx, "vy": vy, "radius": radius })
}

/// Adding 0 takes the sign off a negative zero.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}
