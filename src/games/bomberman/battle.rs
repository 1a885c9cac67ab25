//! The game for two to four: the last one alive wins.

use super::arena::{Arena, Fate};
use super::computer::{self, Skill};
use super::moves::Move;
use super::{floors, pages, scene, speech, view};
use crate::games::{Action, Event, Figure, Kind, Outcome, SLOTS, Scene, Seed, Topic, Turn, World};
use crate::screen::{Grid, Key};

const WINS: [&str; SLOTS] = [
    "Player A wins the battle.",
    "Player B wins the battle.",
    "Player C wins the battle.",
    "Player D wins the battle.",
];

/// A battle starts with a player in every corner, and the empty slots resign before the
/// first tick. So the events alone tell who played.
#[derive(Clone)]
pub struct Battle {
    pub arena: Arena,
    pub names: [String; SLOTS],
    absent: [bool; SLOTS],
    skill: Skill,
    stopped: bool,
}

impl Battle {
    pub fn new(kind: Kind, seed: Seed) -> Self {
        Self {
            arena: floors::battlefield(seed),
            names: Default::default(),
            absent: [false; SLOTS],
            skill: Skill::at(kind.difficulty),
            stopped: false,
        }
    }

    /// The slots of those who were there at the start.
    pub fn entrants(&self) -> impl Iterator<Item = usize> {
        (0..SLOTS).filter(|&slot| !self.absent[slot])
    }

    pub fn alive(&self) -> impl Iterator<Item = usize> {
        (0..SLOTS).filter(|&slot| self.arena.bombers[slot].is_alive())
    }

    pub fn winner(&self) -> Option<usize> {
        self.alive().next().filter(|_| self.alive().count() == 1)
    }
}

impl World for Battle {
    fn read_line(&self, _line: &str) -> Result<Vec<Action>, String> {
        Err("A battle is played with single keys.".into())
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        Move::from_key(key).map(Action::from)
    }

    fn apply(&mut self, event: Event) -> Turn {
        let slot = usize::from(event.slot);
        let changed = match event.action {
            Action::Deadline => !std::mem::replace(&mut self.stopped, true),
            _ if !self.arena.bombers[slot].is_alive() => false,
            Action::Resign => {
                self.arena.bombers[slot].fate = Some(Fate::Left);
                self.absent[slot] = self.arena.now == 0;
                true
            }
            Action::Play(code) => {
                Move::from_code(code).is_some_and(|wanted| self.arena.make_move(slot, wanted))
            }
        };
        Turn::silent(changed)
    }

    fn tick(&mut self) {
        self.arena.tick();
    }

    fn advise(&self, slot: u8) -> Option<Action> {
        computer::advise(&self.arena, slot.into(), self.skill).map(Action::from)
    }

    fn stands(&self, slot: u8) -> bool {
        let alive = self.arena.bombers[usize::from(slot)].is_alive();
        alive && self.outcome().is_none_or(|outcome| outcome.won)
    }

    fn name_players(&mut self, names: &[String; SLOTS]) {
        self.names.clone_from(names);
    }

    fn points(&self) -> i32 {
        0
    }

    fn outcome(&self) -> Option<Outcome> {
        let over = self.stopped || self.alive().count() < 2 || self.arena.time_left() == 0;
        over.then(|| Outcome {
            won: self.winner().is_some(),
            points: self.points(),
            text: (self.winner()).map_or("The battle is a draw.", |slot| WINS[slot]),
        })
    }

    fn draw(&self, grid: &mut Grid) {
        pages::battle(self, grid);
    }

    fn scene(&self) -> Scene {
        let mut scene = scene::of(&self.arena);
        scene.insert("names".into(), serde_json::json!(self.names));
        scene
    }

    fn figures(&self) -> Vec<Figure> {
        scene::battle_figures(self)
    }

    fn speak(&self, topic: Topic) -> Option<String> {
        speech::battle(self, topic)
    }

    fn view(&self) -> serde_json::Value {
        serde_json::json!(view::battle(self))
    }
}
