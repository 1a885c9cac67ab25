//! The park in words, with distances in its own units.

use super::SECOND;
use super::body::RADIUS;
use super::levels::LEVELS;
use super::park::{MAGNET, POND, TRAMPOLINE, WIDTH};
use super::simulation::Simulation;
use crate::games::speech::{self, Topic};
use crate::screen::count;

const BALLS_TOLD: usize = 5;
/// A porcupine that is further away is no news.
const PORCUPINE_RANGE: f64 = 40.0;
/// Anything slower is not said to move.
const SLOW: f64 = 2.0;

pub fn speak(sim: &Simulation, topic: Topic) -> Option<String> {
    let (balls, porcupines) = (balls(sim), porcupines(sim));
    Some(match topic {
        Topic::Place => {
            let near = porcupines
                .into_iter()
                .take(1)
                .filter(|it| it.0 <= PORCUPINE_RANGE);
            let things = balls.into_iter().take(2).chain(near);
            format!(
                "{}{}.",
                player(sim),
                String::from_iter(things.map(|it| format!("; {}", it.1)))
            )
        }
        Topic::Around(_) => {
            let things = balls
                .into_iter()
                .take(BALLS_TOLD)
                .chain(porcupines)
                .map(|it| format!("; {}", it.1));
            format!(
                "{}{}. Trampoline {}; pond {}; magnet {}.",
                player(sim),
                String::from_iter(things),
                sideways(sim, TRAMPOLINE.x),
                sideways(sim, POND.x),
                sideways(sim, MAGNET.at.x)
            )
        }
        Topic::Status => {
            let goal = sim.target.map(|target| {
                format!(
                    " {} to the next.",
                    count((target - sim.score) as usize, "more point")
                )
            });
            format!(
                "Score: {}. Level {} of {}, with {} left.{}",
                sim.score,
                sim.level.number,
                LEVELS.len(),
                count(sim.time_left().div_ceil(SECOND) as usize, "second"),
                goal.unwrap_or_default()
            )
        }
        _ => return None,
    })
}

fn player(sim: &Simulation) -> String {
    let body = &sim.body;
    let height = match (body.is_wet(), body.grounded) {
        (true, _) => "in the pond".into(),
        (_, true) => "on the ground".into(),
        _ => {
            let way = if body.velocity.y > 0.0 {
                "rising"
            } else {
                "falling"
            };
            format!("{:.0} high and {way}", (body.at.y - RADIUS).max(0.0))
        }
    };
    format!("At {:.0} of {WIDTH}, {height}", body.at.x)
}

fn sideways(sim: &Simulation, x: f64) -> String {
    speech::offset((x - sim.body.at.x).round() as i32, 0)
}

/// Whether a thing at `x` comes towards the player.
fn heading(sim: &Simulation, x: f64, speed: f64) -> &'static str {
    match (x - sim.body.at.x) * speed < 0.0 {
        _ if speed.abs() < SLOW => "",
        true => ", coming",
        false => ", leaving",
    }
}

/// Each with its distance, the nearest first.
fn balls(sim: &Simulation) -> Vec<(f64, String)> {
    nearest_first(sim.flying_balls().map(|ball| {
        let (way, kind) = (ball.at - sim.body.at, ball.slab.map_or("ball", |_| "slab"));
        let place = speech::offset(way.x.round() as i32, -way.y.round() as i32);
        (
            way.length(),
            format!("{kind} {place}{}", heading(sim, ball.at.x, ball.velocity.x)),
        )
    }))
}

fn porcupines(sim: &Simulation) -> Vec<(f64, String)> {
    nearest_first(sim.walking_porcupines().map(|it| {
        let text = format!(
            "porcupine {}{}",
            sideways(sim, it.x),
            heading(sim, it.x, it.speed)
        );
        ((it.x - sim.body.at.x).abs(), text)
    }))
}

fn nearest_first(things: impl Iterator<Item = (f64, String)>) -> Vec<(f64, String)> {
    let mut things = Vec::from_iter(things);
    things.sort_by(|one, other| one.0.total_cmp(&other.0));
    things
}
