//! The porcupines, which pace the lawn.

use super::body::{self, Body};
use super::levels::Level;
use super::{DT, Steps, seconds};
use crate::games::plane::{Vec2, vec2};
use crate::games::seed::Dice;

pub const HALF_WIDTH: f64 = 4.0;
pub const HEIGHT: f64 = 4.0;
pub const AWAY: Steps = seconds(5.0);
/// The velocity of a pricked player. The time lost makes running blind a poor plan.
const FLINCH: Vec2 = vec2(26.0, 40.0);
/// A porcupine never comes out closer to the player than this.
const CLEARANCE: f64 = 14.0;
/// Where each walks, from left to right. A level has the first few.
const PATROLS: [(f64, f64); 5] = [
    (10.0, 58.0),
    (170.0, 230.0),
    (88.0, 112.0),
    (10.0, 58.0),
    (170.0, 230.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Porcupine {
    pub x: f64,
    pub speed: f64,
    patrol: (f64, f64),
    /// When a porcupine that is hiding may come out again.
    pub returns: Option<Steps>,
}

pub fn for_level(level: &Level, now: Steps, body: &Body, dice: &mut Dice) -> Vec<Porcupine> {
    let place = |&patrol: &(f64, f64)| {
        let x = dice.between(patrol.0, patrol.1);
        Porcupine {
            x,
            speed: level.porcupine_speed * if dice.below(2) == 0 { -1.0 } else { 1.0 },
            patrol,
            returns: ((x - body.at.x).abs() < CLEARANCE).then_some(now),
        }
    };
    PATROLS[..level.porcupines].iter().map(place).collect()
}

impl Porcupine {
    /// Tells whether it has pricked the player, who then flinches back.
    pub fn step(&mut self, body: &mut Body, now: Steps) -> bool {
        if !(self.patrol.0..=self.patrol.1).contains(&(self.x + self.speed * DT)) {
            self.speed = -self.speed;
        }
        self.x += self.speed * DT;
        let distance = (self.x - body.at.x).abs();
        self.returns
            .take_if(|at| *at <= now && distance >= CLEARANCE);
        let beside = (distance - HALF_WIDTH).max(0.0);
        let above = (body.at.y - HEIGHT).max(0.0);
        let pricks =
            self.returns.is_none() && beside * beside + above * above < body::RADIUS * body::RADIUS;
        if pricks {
            self.returns = Some(now + AWAY);
            body.velocity.x = FLINCH.x.copysign(body.at.x - self.x);
            body.rise(FLINCH.y);
        }
        pricks
    }
}
