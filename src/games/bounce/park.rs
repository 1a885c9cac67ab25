//! What stands still. A unit is a pixel of the standard window, and the lawn is at height 0.

use serde::Serialize;

use crate::games::plane::{Vec2, vec2};

pub const WIDTH: f64 = 240.0;
pub const HEIGHT: f64 = 80.0;
/// Nothing reaches a player who stays here on the first level.
pub const START: f64 = 102.0;

pub const POND: Pond = Pond {
    x: 140.0,
    half_width: 22.0,
    depth: 8.0,
};
pub const TRAMPOLINE: Trampoline = Trampoline {
    x: 74.0,
    half_width: 7.0,
};
pub const TRAMPOLINE_HEIGHT: f64 = 3.0;
pub const MAGNET: Magnet = Magnet {
    at: vec2(200.0, 20.0),
    reach: 38.0,
};

/// A half ellipse, full to the brim.
#[derive(Serialize)]
pub struct Pond {
    pub x: f64,
    pub half_width: f64,
    pub depth: f64,
}

#[derive(Serialize)]
pub struct Trampoline {
    pub x: f64,
    pub half_width: f64,
}

#[derive(Serialize)]
pub struct Magnet {
    #[serde(flatten)]
    pub at: Vec2,
    /// The pull ends short of the pond, where a player must come to rest.
    pub reach: f64,
}

/// The magnet's acceleration at a place, which fades from `strength` to nothing at its reach.
pub fn pull(at: Vec2, strength: f64) -> Vec2 {
    let way = MAGNET.at - at;
    let distance = way.length();
    way * (strength * (1.0 - distance / MAGNET.reach).max(0.0) / distance.max(1.0))
}

/// The height of the ground: the lawn, or the pond's bed.
pub fn ground(x: f64) -> f64 {
    let across = (x - POND.x) / POND.half_width;
    0.0 - POND.depth * (1.0 - across * across).max(0.0).sqrt()
}

/// The unit vector along the ground, to the right.
pub fn slope(x: f64) -> Vec2 {
    let (across, down) = ((x - POND.x) / POND.half_width, -ground(x) / POND.depth);
    let along = match down > 0.0 {
        true => vec2(POND.half_width * down, POND.depth * across),
        false => vec2(1.0, 0.0),
    };
    along * (1.0 / along.length())
}
