//! The player as a physical thing.

use super::DT;
use super::park::{self, POND, TRAMPOLINE};
use crate::games::plane::{Vec2, vec2};

pub const RADIUS: f64 = 3.5;
pub const GRAVITY: f64 = 150.0;
pub const RUN: f64 = 42.0;
/// The upward speeds of a jump, off a ball, and off the trampoline.
pub const JUMP: f64 = 72.0;
pub const REBOUND: f64 = 78.0;
pub const LAUNCH: f64 = 112.0;
/// A step at this speed is shorter than the player's radius, so nothing can be passed
/// through. A fall from the top is slower.
pub const MAX_SPEED: f64 = 200.0;
/// The parts of a run and of a jump that are left in the pond.
const WADE: f64 = 0.55;
const WET_JUMP: f64 = 0.8;
/// How fast, per second, a difference from the wanted speed dies away.
const GRIP: f64 = 14.0;
const AIR_GRIP: f64 = 7.0;
/// How fast, per second, speed dies away while the player does not steer. The air
/// slows only sideways flight.
const FRICTION: f64 = 10.0;
const AIR_DRAG: f64 = 1.0;
const WATER_DRAG: f64 = 2.0;
/// A player comes to rest at the pond's lowest point if distance and speed are below this.
const STILL: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Its centre.
    pub at: Vec2,
    pub velocity: Vec2,
    pub grounded: bool,
}

impl Body {
    pub fn standing(x: f64) -> Self {
        Self {
            at: vec2(x, park::ground(x) + RADIUS),
            velocity: Vec2::default(),
            grounded: true,
        }
    }

    pub fn is_wet(&self) -> bool {
        self.at.y < RADIUS
    }

    pub fn jump(&mut self) {
        self.rise(JUMP * if self.is_wet() { WET_JUMP } else { 1.0 });
    }

    pub fn rise(&mut self, speed: f64) {
        (self.velocity.y, self.grounded) = (speed, false);
    }

    /// Lets a step pass. `effort` is the wanted speed, from -1 to 1, and `pull` an acceleration.
    pub fn step(&mut self, effort: Option<f64>, pull: Vec2) {
        self.steer(effort);
        let speed = self.velocity.length();
        if speed > MAX_SPEED {
            self.velocity = self.velocity * (MAX_SPEED / speed);
        }
        // Exact for a constant force, so a flight is a true parabola.
        let gain = (pull - vec2(0.0, GRAVITY)) * DT;
        self.at += (self.velocity + gain * 0.5) * DT;
        self.velocity += gain;
        self.keep_inside();
        let is_still = (self.at.x - POND.x).abs() < STILL && self.velocity.length() < STILL;
        if is_still && self.grounded && effort.is_none() {
            *self = Self::standing(POND.x);
        }
    }

    fn steer(&mut self, effort: Option<f64>) {
        let (along, wet) = (self.heading(), self.is_wet());
        let rate = match (effort, self.grounded) {
            (Some(_), true) => GRIP,
            (Some(_), false) => AIR_GRIP,
            (None, _) if wet => 0.0,
            (None, true) => FRICTION,
            (None, false) => AIR_DRAG,
        };
        let wanted = effort.unwrap_or(0.0) * RUN * if wet { WADE } else { 1.0 };
        self.velocity += along * ((wanted - self.velocity.dot(along)) * rate * DT);
        if wet {
            self.velocity = self.velocity * (1.0 - WATER_DRAG * DT);
        } else if effort.is_none() && self.velocity.x.abs() < 1e-3 {
            self.velocity.x = 0.0;
        }
    }

    fn heading(&self) -> Vec2 {
        match self.grounded {
            true => park::slope(self.at.x),
            false => vec2(1.0, 0.0),
        }
    }

    fn keep_inside(&mut self) {
        let x = self.at.x.clamp(RADIUS, park::WIDTH - RADIUS);
        if x != self.at.x {
            (self.at.x, self.velocity.x) = (x, -0.5 * self.velocity.x);
        }
        if self.at.y > park::HEIGHT - RADIUS {
            (self.at.y, self.velocity.y) = (park::HEIGHT - RADIUS, self.velocity.y.min(0.0));
        }
        let lowest = park::ground(x) + RADIUS;
        self.grounded = self.at.y <= lowest;
        if self.grounded {
            // What is left of the velocity runs along the ground.
            let up = park::slope(x).turned();
            self.velocity += up * -self.velocity.dot(up).min(0.0);
            self.at.y = lowest;
        }
    }

    /// Whether the player has come down on the trampoline, or walked into it.
    pub fn is_on_trampoline(&self) -> bool {
        (self.at.x - TRAMPOLINE.x).abs() <= TRAMPOLINE.half_width
            && self.at.y - RADIUS <= park::TRAMPOLINE_HEIGHT
            && self.velocity.y <= 0.0
    }
}
