//! A run of Bounce: orders go into the simulation, and a result comes out.

use super::orders::Order;
use super::play::{Happening, Play};
use super::{STEP, Steps, TICK, draw, view};
use crate::games::plane::Vec2;
use crate::games::{Action, Camera, Event, Flow, Kind, Outcome, Turn, World, step};
use crate::screen::{Grid, Key, Message};

const KEY: Steps = step::ticks(STEP);
/// More than fingers and a mouse can give. It bounds what a run stores.
pub const ORDERS_PER_TICK: u8 = 4;

pub struct Outing {
    pub play: Play,
    real_time: bool,
    /// Those taken since the last tick.
    orders: u8,
    /// The effort of the last key in steps, which a jump keeps up.
    stride: Option<f64>,
    stopped: bool,
}

impl Outing {
    pub fn new(play: Play, kind: Kind) -> Self {
        Self {
            play,
            real_time: kind.is_real_time(),
            orders: 0,
            stride: None,
            stopped: false,
        }
    }

    /// Tells whether the order changed anything.
    fn obey(&mut self, order: Order) -> bool {
        let (mut legs, now) = (self.play.legs, self.play.now);
        match order {
            Order::Left => legs.push(-1.0, now),
            Order::Right => legs.push(1.0, now),
            Order::Jump => legs.jump(now),
            Order::Stop => legs.brake(now),
            Order::Wait => {}
            Order::Reach { x, high } => legs.reach(x.into(), high, &self.play.body),
        }
        let is_taken = legs != self.play.legs && self.orders < ORDERS_PER_TICK;
        if is_taken {
            (self.play.legs, self.orders) = (legs, self.orders + 1);
        }
        is_taken
    }

    /// One key of the step variant.
    fn step(&mut self, order: Order) -> Turn {
        let play = &mut self.play;
        let (then, level) = (play.now, play.level.number);
        self.stride = match order {
            Order::Left => Some(-1.0),
            Order::Right => Some(1.0),
            Order::Stop => Some(0.0),
            Order::Jump => self.stride,
            Order::Wait => None,
            Order::Reach { .. } => return Turn::silent(Flow::Refused),
        };
        if order == Order::Jump {
            play.legs.jump(then);
        }
        match self.stride {
            Some(effort) => play.legs.hold(effort, then, KEY),
            None => play.legs.hold(0.0, then, 0),
        }
        play.pass(KEY);
        let news = play.traces.iter().filter(|trace| trace.time > then);
        let message = match play.level.number {
            _ if play.time_left() == 0 => None,
            new if new > level => Some(Message::good(format!("Level {new}! {}", play.level.motto))),
            _ => news.rev().find_map(|trace| tell(trace.of)),
        };
        let (flow, message) = (Flow::Continue, message.unwrap_or_default());
        Turn { flow, message }
    }
}

fn tell(happening: Happening) -> Option<Message> {
    match happening {
        Happening::Hit(ball) if ball.slab.is_some() => Some(Message::good("You hit a slab: +5.")),
        Happening::Hit(_) => Some(Message::good("You hit a ball: +3.")),
        Happening::Prick => Some(Message::warning("Ouch, a porcupine: -1.")),
        Happening::Splash | Happening::Launch => None,
    }
}

impl World for Outing {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        let keys = "a or d to run, j to jump, s to stop, . to wait";
        step::read_line(line, keys, |key| Order::from_letter(key).map(Action::from))
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        Order::from_key(key).map(Action::from)
    }

    fn read_pointer(&self, place: Vec2) -> Option<Action> {
        Some(Order::reach(place).into())
    }

    fn apply(&mut self, event: Event) -> Turn {
        let Action::Play(code) = event.action else {
            self.stopped = true;
            let (flow, message) = (Flow::Stop, Message::bad(event.action.cause()));
            return Turn { flow, message };
        };
        match Order::from_code(code) {
            Some(order) if !self.real_time => self.step(order),
            Some(order) if self.obey(order) => Turn::silent(Flow::Continue),
            _ => Turn::silent(Flow::Refused),
        }
    }

    fn tick(&mut self) {
        self.orders = 0;
        self.play.pass(TICK);
    }

    fn points(&self) -> i32 {
        self.play.score
    }

    fn outcome(&self) -> Option<Outcome> {
        let (won, text) = match (self.play.time_left(), self.play.target) {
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
        draw::run(&self.play, self.outcome(), camera, grid);
    }

    fn view(&self) -> serde_json::Value {
        view::of(&self.play)
    }
}
