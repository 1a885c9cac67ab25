//! The scripted player. It knows what the picture shows, and how things fly.

use super::super::body::LAUNCH;
use super::super::orders::Order;
use super::super::park::{magnet, trampoline};
use super::super::play::Play;
use super::super::{Steps, seconds};

const WAYS: [(Order, f64); 3] = [(Order::Left, -1.0), (Order::Stop, 0.0), (Order::Right, 1.0)];
/// How often it looks.
pub const GLANCE: Steps = seconds(0.24);
const HORIZON: Steps = seconds(1.3);

/// The keys to press now: a way to go, and maybe a jump. It tries each way with a jump
/// at each of its next looks, and takes the plan that hits a ball first.
pub fn orders(play: &Play) -> Vec<Order> {
    let plans = WAYS
        .into_iter()
        .flat_map(|way| [0, 1, 2, 3, 9].map(|looks| (way, looks * GLANCE)));
    let best = plans.min_by_key(|&((_, effort), jump)| cost(play, effort, jump));
    match best.unwrap() {
        ((order, _), 0) if play.body.grounded => vec![order, Order::Jump],
        ((order, _), _) => vec![order],
    }
}

/// The time until a hit or, without one, more than that by the way that is left.
fn cost(play: &Play, effort: f64, jump: Steps) -> Steps {
    let (mut body, mut porcupines) = (play.body, play.porcupines.clone());
    let mut balls: Vec<_> = play.flying_balls().copied().collect();
    for step in 0..HORIZON {
        if body.is_on_trampoline() {
            body.rise(LAUNCH);
        } else if step == jump && body.grounded {
            body.jump();
        }
        body.step(Some(effort), magnet::pull(body.at, play.level.magnet));
        balls.iter_mut().for_each(|ball| ball.step(play.level));
        if balls.iter().any(|ball| ball.touches(&body)) {
            return step;
        } else if porcupines.iter_mut().any(|it| it.step(&mut body, play.now)) {
            return Steps::MAX - step;
        }
    }
    let low = balls
        .iter()
        .filter(|ball| ball.at.y < 30.0)
        .map(|ball| ball.at.x);
    let way = |x: f64| (x - body.at.x).abs() as Steps;
    HORIZON + low.map(way).min().unwrap_or(way(trampoline::X)) + Steps::from(jump == 0) * 9
}
