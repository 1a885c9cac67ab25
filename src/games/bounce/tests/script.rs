//! The scripted player. It knows what the picture shows, and how things fly.

use super::super::body::LAUNCH;
use super::super::moves::Move;
use super::super::park::{self, TRAMPOLINE};
use super::super::simulation::Simulation;
use super::super::{Steps, seconds};

const WAYS: [(Move, f64); 3] = [(Move::Left, -1.0), (Move::Stop, 0.0), (Move::Right, 1.0)];
/// How often the script looks at the park.
pub const LOOK_EVERY: Steps = seconds(0.24);
const HORIZON: Steps = seconds(1.3);

/// The keys to press now: a way to go, and maybe a jump. It tries each way with a jump
/// at each of its next looks, and takes the plan that hits a ball first.
pub fn moves(sim: &Simulation) -> Vec<Move> {
    let plans = WAYS
        .into_iter()
        .flat_map(|way| [0, 1, 2, 3, 9].map(|looks| (way, looks * LOOK_EVERY)));
    let best = plans.min_by_key(|&((_, effort), jump)| cost(sim, effort, jump));
    match best.unwrap() {
        ((wanted, _), 0) if sim.body.grounded => vec![wanted, Move::Jump],
        ((wanted, _), _) => vec![wanted],
    }
}

/// The time until a plan hits a ball. With no hit, the horizon plus the distance to a ball.
fn cost(sim: &Simulation, effort: f64, jump: Steps) -> Steps {
    let (mut body, mut porcupines) = (sim.body, sim.porcupines.clone());
    let mut balls: Vec<_> = sim.flying_balls().copied().collect();
    for step in 0..HORIZON {
        if body.is_on_trampoline() {
            body.rise(LAUNCH);
        } else if step == jump && body.grounded {
            body.jump();
        }
        body.step(Some(effort), park::pull(body.at, sim.level.magnet));
        balls.iter_mut().for_each(|ball| ball.step(sim.level));
        if balls.iter().any(|ball| ball.touches(&body)) {
            return step;
        } else if porcupines.iter_mut().any(|it| it.step(&mut body, sim.now)) {
            return Steps::MAX - step;
        }
    }
    let low = balls.iter().filter(|ball| ball.at.y < 30.0);
    let low = low.map(|ball| ball.at.x);
    let way = |x: f64| (x - body.at.x).abs() as Steps;
    HORIZON + low.map(way).min().unwrap_or(way(TRAMPOLINE.x)) + Steps::from(jump == 0) * 9
}
