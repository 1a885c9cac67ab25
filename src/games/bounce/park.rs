//! What stands still. A unit is a pixel of the standard window, and the lawn is at height 0.

use crate::games::plane::{Vec2, vec2};

pub const WIDTH: f64 = 240.0;
pub const HEIGHT: f64 = 80.0;
/// Nothing reaches a player who stays here on the first level.
pub const START: f64 = 102.0;

/// A half ellipse, full to the brim.
pub mod pond {
    pub const X: f64 = 140.0;
    pub const HALF_WIDTH: f64 = 22.0;
    pub const DEPTH: f64 = 8.0;
}

pub mod trampoline {
    pub const X: f64 = 74.0;
    pub const HALF_WIDTH: f64 = 7.0;
    pub const HEIGHT: f64 = 3.0;
}

pub mod magnet {
    use super::*;

    pub const AT: Vec2 = vec2(200.0, 20.0);
    /// It ends short of the pond, where a player must come to rest.
    pub const REACH: f64 = 38.0;

    /// The acceleration at a place, which fades from `strength` to nothing at its reach.
    pub fn pull(at: Vec2, strength: f64) -> Vec2 {
        let way = AT - at;
        let distance = way.length();
        way * (strength * (1.0 - distance / REACH).max(0.0) / distance.max(1.0))
    }
}

/// The height of the ground: the lawn, or the pond's bed.
pub fn ground(x: f64) -> f64 {
    let across = (x - pond::X) / pond::HALF_WIDTH;
    0.0 - pond::DEPTH * (1.0 - across * across).max(0.0).sqrt()
}

/// The unit vector along the ground, to the right.
pub fn slope(x: f64) -> Vec2 {
    let (across, down) = ((x - pond::X) / pond::HALF_WIDTH, -ground(x) / pond::DEPTH);
    let along = match down > 0.0 {
        true => vec2(pond::HALF_WIDTH * down, pond::DEPTH * across),
        false => vec2(1.0, 0.0),
    };
    along * (1.0 / along.length())
}
