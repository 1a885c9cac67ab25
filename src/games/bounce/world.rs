//! A run of Bounce: moves go into the simulation, and a result comes out.

use super::moves::Move;
use super::simulation::{Incident, Simulation};
use super::{STEP, Steps, TICK, draw, scene, speech, view};
use crate::games::plane::Vec2;
use crate::games::{
    Action, Camera, Event, Figure, Flow, Kind, Outcome, Scene, Topic, Turn, World, step,
};
use crate::screen::{Grid, Key, Message};

const KEY: Steps = step::ticks(STEP);
/// Bounds what a run stores. Fingers and a mouse cannot make this many moves in a tick.
pub const MOVES_PER_TICK: u8 = 4;

#[derive(Clone)]
pub struct BounceWorld {
    pub sim: Simulation,
    real_time: bool,
    /// The moves made since the last tick.
    moves: u8,
    /// The effort of the last key in steps, which a jump keeps up.
    stride: Option<f64>,
    stopped: bool,
}

impl BounceWorld {
    pub fn new(sim: Simulation, kind: Kind) -> Self {
        Self {
            sim,
            real_time: kind.is_real_time(),
            moves: 0,
            stride: None,
            stopped: false,
        }
    }

    /// Tells whether the move changed anything.
    fn make_move(&mut self, wanted: Move) -> bool {
        let (mut steering, now) = (self.sim.steering, self.sim.now);
        match wanted {
            Move::Left => steering.push(-1.0, now),
            Move::Right => steering.push(1.0, now),
            Move::Jump => steering.jump(now),
            Move::Stop => steering.brake(now),
            Move::Wait => {}
            Move::Reach { x, high } => steering.reach(x.into(), high, &self.sim.body),
        }
        let is_taken = steering != self.sim.steering && self.moves < MOVES_PER_TICK;
        if is_taken {
            self.sim.steering = steering;
            self.moves += 1;
        }
        is_taken
    }

    /// One key of the step variant.
    fn step(&mut self, wanted: Move) -> Turn {
        let sim = &mut self.sim;
        let (then, level) = (sim.now, sim.level.number);
        self.stride = match wanted {
            Move::Left => Some(-1.0),
            Move::Right => Some(1.0),
            Move::Stop => Some(0.0),
            Move::Jump => self.stride,
            Move::Wait => None,
            Move::Reach { .. } => return Turn::silent(false),
        };
        if wanted == Move::Jump {
            sim.steering.jump(then);
        }
        match self.stride {
            Some(effort) => sim.steering.hold(effort, then, KEY),
            None => sim.steering.hold(0.0, then, 0),
        }
        sim.advance(KEY);
        let news = sim.traces.iter().filter(|trace| trace.time > then);
        let message = match sim.level.number {
            _ if sim.time_left() == 0 => None,
            new if new > level => Some(Message::good(format!("Level {new}! {}", sim.level.motto))),
            _ => news.rev().find_map(|trace| tell(trace.of)),
        };
        Turn::new(Flow::Continue, message.unwrap_or_default())
    }
}

fn tell(incident: Incident) -> Option<Message> {
    match incident {
        Incident::Hit(ball) if ball.slab.is_some() => Some(Message::good("You hit a slab: +5.")),
        Incident::Hit(_) => Some(Message::good("You hit a ball: +3.")),
        Incident::Prick => Some(Message::warning("Ouch, a porcupine: -1.")),
        Incident::Splash | Incident::Launch => None,
    }
}

impl World for BounceWorld {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        let keys = "{a} or {d} to run, {j} to jump, {s} to stop, . to wait";
        step::read_line(line, keys, |key| Move::from_letter(key).map(Action::from))
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        Move::from_key(key).map(Action::from)
    }

    fn read_pointer(&self, place: Vec2) -> Option<Action> {
        Some(Move::reach(place).into())
    }

    fn apply(&mut self, event: Event) -> Turn {
        let Action::Play(code) = event.action else {
            self.stopped = true;
            return Turn::new(Flow::Stop, Message::bad(event.action.cause()));
        };
        match Move::from_code(code) {
            Some(wanted) if !self.real_time => self.step(wanted),
            wanted => Turn::silent(wanted.is_some_and(|wanted| self.make_move(wanted))),
        }
    }

    fn tick(&mut self) {
        self.moves = 0;
        self.sim.advance(TICK);
    }

    fn points(&self) -> i32 {
        self.sim.score
    }

    fn outcome(&self) -> Option<Outcome> {
        let (won, text) = match (self.sim.time_left(), self.sim.target) {
            _ if self.stopped => (false, "GAME OVER"),
            (0, Some(_)) => (false, "The countdown ends before the goal. GAME OVER"),
            (0, None) => (true, "The countdown ends, and that was the last level!"),
            _ => return None,
        };
        let points = self.points();
        Some(Outcome { won, points, text })
    }

    fn draw(&self, grid: &mut Grid) {
        self.film(&mut Camera::default(), grid);
    }

    fn film(&self, camera: &mut Camera, grid: &mut Grid) {
        draw::run(&self.sim, self.outcome(), camera, grid);
    }

    fn scene(&self) -> Scene {
        scene::of(&self.sim)
    }

    fn figures(&self) -> Vec<Figure> {
        scene::figures(&self.sim)
    }

    fn news(&self) -> Option<Message> {
        scene::news(&self.sim)
    }

    fn speak(&self, topic: Topic) -> Option<String> {
        speech::speak(&self.sim, topic)
    }

    fn view(&self) -> serde_json::Value {
        serde_json::json!(view::of(&self.sim))
    }
}
