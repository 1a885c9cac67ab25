//! Bounce: run and jump through a park, and hit flying balls against a countdown.
//!
//! The simulation uses only arithmetic, square roots and `libm`, which give the same
//! bits on every machine.

mod balls;
mod body;
mod draw;
mod levels;
mod moves;
mod park;
mod porcupines;
mod scene;
mod simulation;
mod speech;
mod steering;
#[cfg(test)]
mod tests;
mod view;
mod world;

use std::time::Duration;

use self::simulation::Simulation;
use super::{
    About, Difficulty, Game, Kind, Layout, Pad, Ranking, RealTime, Seed, Variant, World, step,
};
use crate::screen::{Grid, Keyboard};

/// A time in steps of the physics, or a length of it.
type Steps = u32;

const SECOND: Steps = 100;
const STEP: Duration = Duration::from_millis(1000 / SECOND as u64);
/// A step, in seconds.
const DT: f64 = 1.0 / SECOND as f64;
/// The steps between two frames.
const TICK: Steps = 4;

const fn seconds(seconds: f64) -> Steps {
    (seconds * SECOND as f64 + 0.5) as Steps
}

pub struct Bounce;

const ABOUT: About = About {
    id: "bounce",
    title: "Bounce",
    pitch: "Run, jump and hit flying balls, against the clock.",
    rules_version: 1,
    variants: step::VARIANTS,
    round_variant: Variant::CLASSIC,
    perfect: None,
    ranking: Ranking::BestRun,
    has_hints: false,
    opening: "You stand in the middle. Jump at the flying balls, with keys like: {ddj}...",
    spoken_opening: "Jump at the flying balls. Type keys and Enter: {a} left, {d} right, {j} jump, and a full stop to wait. For more, type look, or help.",
    spoken_help: include_str!("spoken_help.txt"),
    example: "{ddj}...",
    help: include_str!("help.txt"),
    line_tips: &[
        "A key is 1/4 second:",
        "  {a} left   {d} right",
        "  {j} jump   . wait",
    ],
    key_tips: "+ and - zoom, the arrows pan, and v switches between colours and letters.",
    guide: &scene::GUIDE,
    pad: Pad {
        left: "a",
        right: "d",
        up: None,
        down: None,
        stop: Some("s"),
        action: Some("Jump"),
    },
    layout: Layout::Window,
    real_time: Some(RealTime {
        tick: STEP.saturating_mul(TICK),
        shows_at_once: false,
        key_tips: "{a d}: run   Space: jump   {s}: stop   + - arrows: view",
    }),
    battles: None,
};

impl Game for Bounce {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, difficulty: Difficulty) -> String {
        format!("from level {}", levels::first(difficulty).number)
    }

    fn start(&self, kind: Kind, seed: Seed, _rules_version: u32) -> Box<dyn World> {
        let sim = Simulation::new(kind.difficulty, seed);
        Box::new(world::BounceWorld::new(sim, kind))
    }

    fn draw_title(&self, kind: Kind, keyboard: Keyboard, grid: &mut Grid) {
        draw::title(levels::first(kind.difficulty), keyboard, grid);
    }
}
