//! What gets harder from level to level.

use super::{Steps, seconds};
use crate::games::Difficulty;

pub const COUNTDOWN: Steps = seconds(60.0);

pub struct Level {
    pub number: usize,
    /// The points to gain on it. The last has no goal.
    pub goal: Option<i32>,
    pub motto: &'static str,
    pub balls: usize,
    /// The least and the greatest radius and speed of the balls.
    pub radius: (f64, f64),
    pub speed: (f64, f64),
    /// No ball's centre flies higher.
    pub sky: f64,
    pub porcupines: usize,
    pub porcupine_speed: f64,
    /// The magnet's strength. It is less than gravity, so that it holds nobody.
    pub magnet: f64,
}

pub static LEVELS: [Level; 3] = [
    Level {
        number: 1,
        goal: Some(40),
        motto: "Jump at the balls!",
        balls: 12,
        radius: (2.4, 4.2),
        speed: (4.0, 10.0),
        sky: 32.0,
        porcupines: 2,
        porcupine_speed: 4.0,
        magnet: 110.0,
    },
    Level {
        number: 2,
        goal: Some(60),
        motto: "Faster balls, and more porcupines.",
        balls: 11,
        radius: (2.3, 3.7),
        speed: (7.0, 15.0),
        sky: 40.0,
        porcupines: 4,
        porcupine_speed: 7.0,
        magnet: 125.0,
    },
    Level {
        number: 3,
        goal: None,
        motto: "The last one. Score all you can!",
        balls: 10,
        radius: (1.9, 3.2),
        speed: (10.0, 22.0),
        sky: 48.0,
        porcupines: 5,
        porcupine_speed: 11.0,
        magnet: 140.0,
    },
];

pub fn first(difficulty: Difficulty) -> &'static Level {
    &LEVELS[difficulty as usize]
}
