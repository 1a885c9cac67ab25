//! The game for one: floor after floor, up to the surface.

use super::arena::{Arena, Bomber, Fate, Kit};
use super::floors::{self, FLOORS, START};
use super::moves::Move;
use super::{TICK, Ticks, computer, pages, scene, seconds, speech, view};
use crate::games::seed::Dice;
use crate::games::{
    Action, Direction, Event, Figure, Flow, Kind, Outcome, Scene, Seed, Topic, Turn, World, step,
};
use crate::screen::{Grid, Key, Message};

const LIVES: usize = 3;
pub const BRICK_POINTS: usize = 10;
pub const ENEMY_POINTS: usize = 100;
pub const SHIELD: Ticks = seconds(3.0);
/// The wait after a death, so that a key which is still held does not move the next life.
const DAZE: Ticks = seconds(0.5);
/// How long a cleared floor is shown.
pub const REST: Ticks = seconds(3.0);
/// How long news is shown.
const NEWS: Ticks = seconds(3.0);
const KEY: Ticks = step::ticks(TICK);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Fighting,
    /// The floor is clear, and the next begins in this many ticks.
    Cleared(Ticks),
    Surfaced,
    /// The run is lost, for this reason.
    Lost(&'static str),
}

#[derive(Clone)]
pub struct Climb {
    pub kind: Kind,
    pub floor: usize,
    pub lives: usize,
    pub score: usize,
    pub arena: Arena,
    pub phase: Phase,
    /// The last thing worth telling, and for how many more ticks.
    pub news: Option<(Message, Ticks)>,
    /// The way in which the last key of the step variant could not go.
    pub blocked: Option<Direction>,
    /// Gives each floor its seed, so that no move changes a later floor.
    dice: Dice,
    kit: Kit,
}

impl Climb {
    pub fn new(kind: Kind, seed: Seed) -> Self {
        let mut dice = seed.dice();
        Self {
            kind,
            floor: 1,
            lives: LIVES,
            score: 0,
            arena: floors::floor(1, kind.difficulty, Kit::FIRST, dice.seed()),
            phase: Phase::Fighting,
            news: None,
            blocked: None,
            dice,
            kit: Kit::FIRST,
        }
    }

    pub fn bomber(&self) -> &Bomber {
        &self.arena.bombers[0]
    }

    pub fn enter_floor(&mut self, floor: usize) {
        self.arena = floors::floor(floor, self.kind.difficulty, self.kit, self.dice.seed());
        (self.floor, self.phase) = (floor, Phase::Fighting);
    }

    fn make_move(&mut self, wanted: Move) -> bool {
        let changed = self.phase == Phase::Fighting && self.arena.make_move(0, wanted);
        if changed {
            self.update_after_arena();
        }
        changed
    }

    /// Scores what has happened in the arena, and handles a death or the floor's end.
    fn update_after_arena(&mut self) {
        let tally = std::mem::take(&mut self.arena.tally);
        self.score += BRICK_POINTS * tally.bricks + ENEMY_POINTS * tally.kills;
        let (left, Bomber { kit, fate, .. }) = (self.arena.horde.enemies.len(), *self.bomber());
        let old = std::mem::replace(&mut self.kit, kit);
        let good_news = match tally.kills {
            _ if kit.bombs > old.bombs => {
                Some(format!("You can lay {} bombs at once now.", kit.bombs))
            }
            _ if kit.reach > old.reach => {
                Some(format!("Your blasts reach {} cells now.", kit.reach))
            }
            0 => None,
            1 => Some(format!("Got one! {left} to go.")),
            kills => Some(format!("Got {kills}! {left} to go.")),
        };
        if let Some(text) = good_news {
            self.tell(Message::good(text));
        }
        if let Some(fate) = fate {
            self.die(fate);
        }
        if self.phase != Phase::Fighting {
            return;
        }
        if left == 0 && self.floor == FLOORS {
            (self.phase, self.news) = (Phase::Surfaced, None);
        } else if left == 0 {
            self.phase = Phase::Cleared(if self.kind.is_real_time() { REST } else { KEY });
            self.tell(Message::good(format!("Floor {} is clear!", self.floor)));
        } else if self.arena.time_left() == 0 {
            self.lose("The floor's time is up.");
        }
    }

    fn die(&mut self, fate: Fate) {
        let cause = match fate {
            Fate::Caught => "An enemy caught you.",
            _ => "Your own bomb got you.",
        };
        self.lives -= 1;
        if self.lives == 0 {
            return self.lose(cause);
        }
        let (mut bomber, now) = (Bomber::new(START, self.kit), self.arena.now);
        bomber.shield = now + SHIELD;
        bomber.ready = now + if self.kind.is_real_time() { DAZE } else { 0 };
        self.arena.bombers[0] = bomber;
        let lives = match self.lives {
            1 => "one life",
            _ => "two lives",
        };
        let text = format!("{cause} Back to the corner, with {lives} left.");
        self.tell(Message::bad(text));
    }

    fn lose(&mut self, cause: &'static str) {
        (self.phase, self.news) = (Phase::Lost(cause), None);
    }

    fn tell(&mut self, message: Message) {
        self.news = Some((message, NEWS));
    }

    /// One key of the step variant. Its news goes to the answer, not the picture.
    fn step(&mut self, wanted: Move) -> Turn {
        let has_failed = !self.make_move(wanted) && self.phase == Phase::Fighting;
        self.blocked = match wanted {
            Move::Go(way) if has_failed => Some(way),
            _ => None,
        };
        for _ in 0..KEY {
            if self.outcome().is_none() {
                self.tick();
            }
        }
        let message = match (self.phase, self.news.take()) {
            (Phase::Lost(cause), _) => Message::bad(cause),
            (_, news) => news.map(|(message, _)| message).unwrap_or_default(),
        };
        Turn::new(Flow::Continue, message)
    }
}

impl World for Climb {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        let keys = "{w a s d} to move, {b} to bomb, . to wait";
        step::read_line(line, keys, |key| Move::from_letter(key).map(Action::from))
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        Move::from_key(key).map(Action::from)
    }

    fn apply(&mut self, event: Event) -> Turn {
        let wanted = match event.action {
            Action::Play(code) => Move::from_code(code),
            end => {
                self.lose(end.cause());
                return Turn::new(Flow::Stop, Message::bad(end.cause()));
            }
        };
        match wanted {
            Some(wanted) if !self.kind.is_real_time() => self.step(wanted),
            wanted => Turn::silent(wanted.is_some_and(|wanted| self.make_move(wanted))),
        }
    }

    fn tick(&mut self) {
        self.news.take_if(|(_, ticks)| {
            *ticks -= 1;
            *ticks == 0
        });
        match self.phase {
            Phase::Cleared(1) => self.enter_floor(self.floor + 1),
            Phase::Cleared(rest) => self.phase = Phase::Cleared(rest - 1),
            _ => {
                self.arena.tick();
                self.update_after_arena();
            }
        }
    }

    fn ticks_until_change(&self) -> Ticks {
        let board = match self.phase {
            Phase::Cleared(rest) => rest,
            _ => self.arena.next_change() - self.arena.now,
        };
        (self.news.as_ref()).map_or(board, |(_, news)| board.min(*news))
    }

    fn advise(&self, _slot: u8) -> Option<Action> {
        let fighting = self.phase == Phase::Fighting;
        let wanted = fighting.then(|| computer::advise(&self.arena, 0, computer::Skill::BEST));
        wanted.flatten().map(Action::from)
    }

    fn points(&self) -> i32 {
        self.score as i32
    }

    fn outcome(&self) -> Option<Outcome> {
        let (won, text) = match self.phase {
            Phase::Fighting | Phase::Cleared(_) => return None,
            Phase::Surfaced => (true, "You reach the surface. Daylight at last!"),
            Phase::Lost(_) => (false, "GAME OVER"),
        };
        let points = self.points();
        Some(Outcome { won, points, text })
    }

    fn draw(&self, grid: &mut Grid) {
        pages::climb(self, grid);
    }

    fn scene(&self) -> Scene {
        scene::of(&self.arena)
    }

    fn figures(&self) -> Vec<Figure> {
        scene::climb_figures(self)
    }

    fn news(&self) -> Option<Message> {
        scene::news(self)
    }

    fn speak(&self, topic: Topic) -> Option<String> {
        speech::climb(self, topic)
    }

    fn speak_move(&self, news: &str, _dropped: usize) -> String {
        speech::after_move(self, news)
    }

    fn view(&self) -> serde_json::Value {
        serde_json::json!(view::climb(self))
    }
}
