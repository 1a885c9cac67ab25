//! The flying balls, and what they do to a player who hits one.

use std::f64::consts::PI;

use super::body::{self, Body};
use super::levels::Level;
use super::{DT, Steps, park};
use crate::games::plane::{Vec2, vec2};
use crate::games::seed::Dice;

pub const COLOURS: usize = 6;
/// How far a slab sticks out of its ball on each side.
const OVERHANG: f64 = 4.0;
/// No part of a ball comes lower, so none hits a player who only stands.
const LOWEST: f64 = 2.0 * body::RADIUS + 2.0;
/// The width of a ball's stretch of sky. If they flew everywhere, waiting on the
/// trampoline would score as much as hunting them.
const RANGE: f64 = 100.0;
/// A new ball appears at least this far to a side of the player.
const CLEARANCE: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub at: Vec2,
    pub velocity: Vec2,
    pub radius: f64,
    pub colour: usize,
    pub slab: Option<Slab>,
    /// The left end of its stretch of sky.
    pub home: f64,
    /// The time at which the ball appears.
    pub born: Steps,
}

/// A thin plate through a ball's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slab {
    /// Anticlockwise from level, under 180.
    pub degrees: u32,
    /// The unit vector at that angle.
    pub along: Vec2,
}

impl Slab {
    pub fn at(degrees: u32) -> Self {
        let along = Vec2::towards(f64::from(degrees) * PI / 180.0);
        Self { degrees, along }
    }
}

impl Ball {
    /// Makes a ball that appears clear of the player.
    pub fn random(
        level: &Level,
        has_slab: bool,
        born: Steps,
        player_x: f64,
        dice: &mut Dice,
    ) -> Self {
        // The flight is never level, or a high ball would stay out of reach, and never straight up.
        let degrees = 90.0 * f64::from(dice.below(4)) + dice.between(20.0, 70.0);
        let speed = dice.between(level.speed.0, level.speed.1);
        let mut ball = Self {
            at: Vec2::default(),
            velocity: Vec2::towards(degrees * PI / 180.0) * speed,
            radius: dice.between(level.radius.0, level.radius.1),
            colour: dice.below(COLOURS as u32) as usize,
            slab: has_slab.then(|| Slab::at(dice.below(180))),
            home: dice.between(-RANGE / 4.0, park::WIDTH - 0.75 * RANGE),
            born,
        };
        let (low, high) = ball.bounds(level);
        loop {
            ball.at = vec2(dice.between(low.x, high.x), dice.between(low.y, high.y));
            if (ball.at.x - player_x).abs() >= CLEARANCE {
                return ball;
            }
        }
    }

    pub fn points(&self) -> i32 {
        if self.slab.is_some() { 5 } else { 3 }
    }

    /// The distance from the ball's centre to its farthest part.
    pub fn reach(&self) -> f64 {
        self.radius + if self.slab.is_some() { OVERHANG } else { 0.0 }
    }

    /// The corners of where its centre can be.
    fn bounds(&self, level: &Level) -> (Vec2, Vec2) {
        let reach = self.reach();
        (
            vec2(self.home.max(reach), LOWEST + reach),
            vec2((self.home + RANGE).min(park::WIDTH - reach), level.sky),
        )
    }

    /// A ball has no weight, and turns back at the edges of its sky.
    pub fn step(&mut self, level: &Level) {
        let (low, high) = self.bounds(level);
        let next = self.at + self.velocity * DT;
        if !(low.x..=high.x).contains(&next.x) {
            self.velocity.x = -self.velocity.x;
        }
        if !(low.y..=high.y).contains(&next.y) {
            self.velocity.y = -self.velocity.y;
        }
        self.at += self.velocity * DT;
    }

    pub fn touches(&self, body: &Body) -> bool {
        let (way, reach) = (body.at - self.at, self.reach());
        let is_within = |way: Vec2, distance: f64| way.dot(way) <= distance * distance;
        let touches_slab = |Slab { along, .. }| {
            let nearest = along * way.dot(along).clamp(-reach, reach);
            is_within(way - nearest, body::RADIUS)
        };
        is_within(way, self.radius + body::RADIUS) || self.slab.is_some_and(touches_slab)
    }

    /// Sends a player who touches it on, and tells whether a slab reflected them.
    pub fn strike(&self, body: &mut Body) -> bool {
        let Some(slab) = self.slab else {
            if body.velocity.y < 0.0 && body.at.y > self.at.y {
                body.rise(body::REBOUND);
            }
            return false;
        };
        let normal = slab.along.turned();
        let (side, speed) = ((body.at - self.at).dot(normal), body.velocity.dot(normal));
        // A slab that caught up with the player from behind would pull them through itself.
        let approaches = side * speed <= 0.0;
        if approaches {
            body.velocity += normal * (-2.0 * speed);
        }
        approaches
    }
}
