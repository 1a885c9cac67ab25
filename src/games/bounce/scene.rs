//! The park as data, for a page that draws it. It goes out 25 times a second, so what moves is
//! whole numbers, in tenths of a unit, and apart from what seldom changes.

use serde_json::{Value, json};

use super::levels::LEVELS;
use super::park::{self, MAGNET, POND, TRAMPOLINE};
use super::simulation::{Incident, Simulation, Trace};
use super::{SECOND, STEP, Steps, body};
use crate::games::scene::scene;
use crate::games::{Figure, Guide, Scene};
use crate::screen::Message;

/// From this many seconds down, the clock is red.
pub const HURRY: Steps = 10;

pub const GUIDE: Guide = Guide {
    title: "Bounce",
    sprite: "runner",
    goal: "Run and jump at the flying balls. Reach the goal within 60 seconds to open the next level.",
    legend: &[
        ("runner", "You"),
        ("ball", "A ball: 3 points. Land on it to bounce higher."),
        ("slab", "With a slab: 5 points. It reflects you."),
        ("porcupine", "A porcupine: 1 point off"),
    ],
    rules: &[
        "The trampoline throws you high, the pond slows you, and the magnet pulls. The third level runs until its countdown ends.",
        "In steps, each move takes a quarter of a second, and a jump lasts about four.",
    ],
    keys: "The arrow keys or A and D run. Space jumps. Or hold the mouse button on a ball.",
    touch: "Run with your left thumb, and jump with your right.",
};

fn tenths(units: f64) -> Value {
    ((units * 10.0).round() as i32).into()
}

/// A ball or a porcupine that has yet to appear is `null`, so that its place stays unknown.
pub fn of(sim: &Simulation) -> Scene {
    let balls = || {
        sim.balls
            .iter()
            .map(|it| Some(it).filter(|it| it.born <= sim.now))
    };
    let places = balls().flat_map(|ball| match ball {
        Some(ball) => [tenths(ball.at.x), tenths(ball.at.y)],
        None => [Value::Null, Value::Null],
    });
    let looks = balls().map(|ball| {
        json!(ball.map(|it| (
            tenths(it.radius),
            it.colour,
            it.slab.map(|slab| slab.degrees)
        )))
    });
    let porcupines = sim.porcupines.iter().map(|it| match it.returns {
        None => tenths(it.x),
        Some(_) => Value::Null,
    });
    let at = sim.body.at;
    scene([
        ("ms", millis(sim.now)),
        (
            "you",
            json!([tenths(at.x), tenths(at.y), sim.facing as i32]),
        ),
        ("balls", places.collect()),
        ("looks", looks.collect()),
        ("porcupines", porcupines.collect()),
        ("traces", sim.traces.iter().map(trace).collect()),
        ("level", sim.level.number.into()),
        ("park", json!([park::WIDTH, park::HEIGHT, body::RADIUS])),
        ("pond", json!([POND.x, POND.half_width, POND.depth])),
        (
            "trampoline",
            json!([TRAMPOLINE.x, TRAMPOLINE.half_width, park::TRAMPOLINE_HEIGHT]),
        ),
        ("magnet", json!([MAGNET.at.x, MAGNET.at.y, MAGNET.reach])),
    ])
}

fn millis(time: Steps) -> Value {
    ((STEP * time).as_millis() as u64).into()
}

/// What happened, when, where, and for how many points.
fn trace(trace: &Trace) -> Value {
    let (what, at, points) = match trace.of {
        Incident::Hit(ball) => ("hit", ball.at, ball.points()),
        Incident::Prick => ("prick", trace.at, -1),
        Incident::Splash => ("splash", trace.at, 0),
        Incident::Launch => ("launch", trace.at, 0),
    };
    json!([what, millis(trace.time), tenths(at.x), tenths(at.y), points])
}

pub fn figures(sim: &Simulation) -> Vec<Figure> {
    let left = sim.time_left().div_ceil(SECOND);
    let goal = sim.target.map(|target| Figure::new("Goal", target));
    let others = [
        Figure::new("Time", left).alarming_if(left <= HURRY),
        Figure::new("Level", format!("{}/{}", sim.level.number, LEVELS.len())),
    ];
    [Figure::new("Score", sim.score)]
        .into_iter()
        .chain(goal)
        .chain(others)
        .collect()
}

pub fn news(sim: &Simulation) -> Option<Message> {
    let text = || format!("Level {}! {}", sim.level.number, sim.level.motto);
    sim.announces_level().then(text).map(Message::good)
}
