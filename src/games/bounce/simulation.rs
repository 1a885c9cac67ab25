//! The simulation: all that moves, the score and the countdown.

use super::balls::Ball;
use super::body::{self, Body};
use super::levels::{self, COUNTDOWN, LEVELS, Level};
use super::park;
use super::porcupines::{self, Porcupine};
use super::steering::Steering;
use super::{Steps, seconds};
use crate::games::plane::Vec2;
use crate::games::seed::Dice;
use crate::games::{Difficulty, Seed};

/// How long the start of a level is announced.
const BANNER: Steps = seconds(2.0);

/// One ball in this many has a slab, whatever the seed.
const SLAB_EVERY: usize = 3;
/// From a hit until another ball takes that one's place.
const RESPAWN: Steps = seconds(1.0);
/// How long keys do nothing after a slab and after a prick, so that their effect is seen.
const REFLECTION: Steps = seconds(0.3);
const FLINCH: Steps = seconds(0.5);
pub const TRACE: Steps = seconds(0.7);

#[derive(Clone)]
pub struct Simulation {
    pub now: Steps,
    pub level: &'static Level,
    /// When the level began.
    pub began: Steps,
    pub score: i32,
    /// The score that opens the next level.
    pub target: Option<i32>,
    pub body: Body,
    pub steering: Steering,
    /// -1 for left, and 1 for right.
    pub facing: f64,
    pub balls: Vec<Ball>,
    pub porcupines: Vec<Porcupine>,
    /// What has just happened, the latest last. Only the picture and the messages use it.
    pub traces: Vec<Trace>,
    dice: Dice,
}

#[derive(Clone, Copy, Debug)]
pub struct Trace {
    pub of: Incident,
    /// Where the player was.
    pub at: Vec2,
    pub time: Steps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Incident {
    Hit(Ball),
    Prick,
    Splash,
    Launch,
}

impl Simulation {
    pub fn new(difficulty: Difficulty, seed: Seed) -> Self {
        let mut sim = Self {
            now: 0,
            level: levels::first(difficulty),
            began: 0,
            score: 0,
            target: None,
            body: Body::standing(park::START),
            steering: Steering::default(),
            facing: 1.0,
            balls: Vec::new(),
            porcupines: Vec::new(),
            traces: Vec::new(),
            dice: seed.dice(),
        };
        sim.enter(sim.level);
        sim
    }

    fn enter(&mut self, level: &'static Level) {
        (self.level, self.began) = (level, self.now);
        self.target = level.goal.map(|goal| self.score + goal);
        let (now, x) = (self.now, self.body.at.x);
        let ball = |index| Ball::random(level, index % SLAB_EVERY == 0, now, x, &mut self.dice);
        self.balls = (0..level.balls).map(ball).collect();
        self.porcupines = porcupines::for_level(level, now, &self.body, &mut self.dice);
    }

    pub fn time_left(&self) -> Steps {
        self.began + COUNTDOWN - self.now
    }

    /// Every level but the first is announced as it begins.
    pub fn announces_level(&self) -> bool {
        self.began > 0 && self.now < self.began + BANNER
    }

    pub fn flying_balls(&self) -> impl Iterator<Item = &Ball> {
        self.balls.iter().filter(|ball| ball.born <= self.now)
    }

    pub fn walking_porcupines(&self) -> impl Iterator<Item = &Porcupine> {
        self.porcupines.iter().filter(|it| it.returns.is_none())
    }

    pub fn pull(&self) -> Vec2 {
        park::pull(self.body.at, self.level.magnet)
    }

    /// Lets time pass, up to the end of the countdown.
    pub fn advance(&mut self, steps: Steps) {
        for _ in 0..steps {
            if self.time_left() > 0 {
                self.step();
            }
        }
    }

    fn step(&mut self) {
        let effort = self.steering.work(&mut self.body, self.now);
        let was_wet = self.body.is_wet();
        self.now += 1;
        self.traces.retain(|trace| self.now < trace.time + TRACE);
        if let Some(effort) = effort.filter(|effort| effort.abs() > 0.1) {
            self.facing = effort.signum();
        }
        self.body.step(effort, self.pull());
        if self.body.is_on_trampoline() {
            self.body.rise(body::LAUNCH);
            self.note(Incident::Launch);
        } else if self.body.is_wet() && !was_wet {
            self.note(Incident::Splash);
        }
        for index in 0..self.balls.len() {
            self.fly(index);
        }
        for index in 0..self.porcupines.len() {
            if self.porcupines[index].step(&mut self.body, self.now) {
                self.steering.daze(self.now + FLINCH);
                self.score -= 1;
                self.note(Incident::Prick);
            }
        }
        if self.target.is_some_and(|target| self.score >= target) {
            self.enter(&LEVELS[self.level.number]);
        }
    }

    fn fly(&mut self, index: usize) {
        let ball = &mut self.balls[index];
        if self.now < ball.born {
            return;
        }
        ball.step(self.level);
        if !ball.touches(&self.body) {
            return;
        }
        let (born, x) = (self.now + RESPAWN, self.body.at.x);
        let next = Ball::random(self.level, ball.slab.is_some(), born, x, &mut self.dice);
        let hit = std::mem::replace(ball, next);
        if hit.strike(&mut self.body) {
            self.steering.daze(self.now + REFLECTION);
        }
        self.score += hit.points();
        self.note(Incident::Hit(hit));
    }

    fn note(&mut self, of: Incident) {
        let (at, time) = (self.body.at, self.now);
        self.traces.push(Trace { of, at, time });
    }
}
