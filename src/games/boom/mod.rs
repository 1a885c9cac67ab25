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

use self::map::{ENTRANCE, Map, boom_count};
use self::moves::Move;
use self::rules::{BoomWorld, Halt};
use super::{
    About, Action, Difficulty, Direction, Event, Flow, Game, Kind, Layout, Outcome, Pad, Seed,
    Turn, Variant, World,
};
use crate::screen::{Grid, Key, Message};

pub struct Boom;

const CLUES: Variant = Variant(&(1, "clues"));

const ABOUT: About = About {
    id: "boom",
    title: "Find the Way and Avoid the Boom",
    pitch: "Cross a field of hidden booms. You have three lives.",
    rules_version: 1,
    variants: &[
        (Variant::CLASSIC, "Classic: walk blind and trust your luck."),
        (
            CLUES,
            "Clues: numbers warn of booms nearby. You never have to guess.",
        ),
    ],
    round_variant: CLUES,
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
                CLUES => solver::needs_no_guess(&map),
                _ => solver::has_path(&map),
            };
            if fair {
                return seed;
            }
        }
    }

    /// A blind walk is all luck, so only maps with clues can be matched.
    fn matched_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        if kind.variant != CLUES {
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

    fn start(&self, kind: Kind, seed: Seed, _rules_version: u32) -> Box<dyn World> {
        Box::new(BoomWorld::new(kind, Map::generate(kind, seed)))
    }
}

impl World for BoomWorld {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        moves::parse_line(line)
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        Some(Move::new(Direction::of_arrow(key)?, 1).into())
    }

    fn apply(&mut self, event: Event) -> Turn {
        let Action::Play(code) = event.action else {
            self.stopped = true;
            return Turn::new(Flow::Stop, Message::plain(event.action.cause()));
        };
        let wanted = Move::from_code(code);
        let (taken, halt) = self.walk(wanted);
        let flow = match halt {
            Halt::Arrived => Flow::Continue,
            Halt::OffMap { .. } => Flow::Refused,
            Halt::Clue | Halt::Exit => Flow::Stop,
            Halt::Boom => Flow::Setback,
        };
        Turn::new(flow, narrate::sentence(self, wanted.direction, taken, halt))
    }

    fn points(&self) -> i32 {
        let points = match self.has_won() {
            true => 1000 * self.lives + 1000_usize.saturating_sub(self.steps),
            false => 10 * (ENTRANCE.distance_to_exit() - self.closest),
        };
        points as i32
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
        self.hides_booms = true;
    }

    fn draw(&self, grid: &mut Grid) {
        draw::draw(self, grid);
    }

    fn view(&self) -> serde_json::Value {
        serde_json::json!(view::of(self))
    }
}
