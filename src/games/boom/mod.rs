//! Find the Way and Avoid the Boom: cross a masked map without stepping on a boom.

mod draw;
mod map;
mod moves;
mod narrate;
mod rules;
mod solver;
#[cfg(test)]
mod tests;
mod view;
mod walker;

use self::map::{Map, boom_count};
use self::moves::{Direction, Move};
use self::rules::{Expedition, Halt};
use super::{
    About, Action, Difficulty, Event, Flow, Game, Kind, Layout, Outcome, Pad, Seed, Turn, Variant,
    World,
};
use crate::screen::{Grid, Key, Message};

pub struct Boom;

const ABOUT: About = About {
    id: "boom",
    title: "Find the Way and Avoid the Boom",
    pitch: "Cross a field of hidden booms. You have three lives.",
    rules_version: 1,
    variants: &[
        (Variant::Classic, "Classic: walk blind and trust your luck."),
        (
            Variant::Clues,
            "Clues: numbers warn of booms nearby. You never have to guess.",
        ),
    ],
    round_variant: Variant::Clues,
    // Three lives left, and the 68 steps that no way can beat.
    perfect: Some(3932),
    opening: "You are the @ at the top left. Get to E. Type a move, like: right 5",
    example: "right 5",
    help: include_str!("help.txt"),
    line_tips: &[
        "Type a move:",
        "  right 5    down 3",
        "  left 2     up 1",
        "or several: r5, d3",
    ],
    key_tips: "The arrow keys take one step at a time.",
    pad: Pad::ARROWS,
    layout: Layout::Page {
        panel: draw::FREE_PANEL,
    },
    real_time: None,
    battles: None,
};

impl Game for Boom {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, difficulty: Difficulty) -> String {
        format!("{:>3} booms", boom_count(difficulty))
    }

    fn choose_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        let mut dice = entropy.dice();
        // Most maps pass, even the densest, so this ends within a few draws.
        loop {
            let seed = dice.seed();
            let map = Map::generate(kind, seed);
            let fair = match kind.variant {
                Variant::Clues => solver::needs_no_guess(&map),
                _ => solver::has_path(&map),
            };
            if fair {
                return seed;
            }
        }
    }

    /// A blind walk is all luck, so only maps with clues can be matched.
    fn matched_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        if kind.variant != Variant::Clues {
            return self.choose_seed(kind, entropy);
        }
        let (mut dice, band) = (entropy.dice(), walker::band(kind.difficulty));
        // Even of the densest maps, about one in twelve passes.
        loop {
            let seed = dice.seed();
            let steps = walker::steps(&Map::generate(kind, seed), *band.end());
            if steps.is_some_and(|steps| band.contains(&steps)) {
                return seed;
            }
        }
    }

    fn start(&self, kind: Kind, seed: Seed) -> Box<dyn World> {
        Box::new(Expedition::new(kind, Map::generate(kind, seed)))
    }
}

impl World for Expedition {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        moves::parse_line(line)
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        let direction = match key {
            Key::Left => Direction::Left,
            Key::Right => Direction::Right,
            Key::Up => Direction::Top,
            Key::Down => Direction::Bottom,
            _ => return None,
        };
        Some(Move::new(direction, 1).into())
    }

    fn apply(&mut self, event: Event) -> Turn {
        let Action::Play(code) = event.action else {
            self.stopped = true;
            let message = Message::plain(event.action.cause());
            let flow = Flow::Stop;
            return Turn { flow, message };
        };
        let wanted = Move::from_code(code);
        let (taken, halt) = self.walk(wanted);
        let flow = match halt {
            Halt::Arrived => Flow::Continue,
            Halt::OffMap { .. } => Flow::Refused,
            Halt::Clue | Halt::Exit => Flow::Stop,
            Halt::Boom => Flow::Setback,
        };
        let message = narrate::sentence(self, wanted.direction, taken, halt);
        Turn { flow, message }
    }

    fn points(&self) -> i32 {
        Expedition::points(self)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| Outcome {
            won: self.has_won(),
            points: self.points(),
            text: match self.has_won() {
                true => "You make it! Brilliant!",
                false => "You do not make it to the finish line",
            },
        })
    }

    fn keep_secrets(&mut self) {
        self.secretive = true;
    }

    fn draw(&self, grid: &mut Grid) {
        draw::draw(self, grid);
    }

    fn view(&self) -> serde_json::Value {
        view::view(self)
    }
}
