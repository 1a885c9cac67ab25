//! Find the Way and Avoid the Boom: cross a masked map without stepping on a boom.

mod advice;
mod cells;
mod close_up;
mod computer;
mod course;
mod draw;
mod guide;
mod lessons;
mod map;
mod moves;
mod narrate;
mod planner;
mod points;
mod position;
mod proof;
mod prover;
mod puzzle;
mod race;
mod reasons;
mod review;
mod rules;
mod scene;
mod solver;
mod speech;
mod symbols;
#[cfg(test)]
mod tests;
mod typing;
mod view;
mod walker;
mod world;

pub use advice::Skill;
pub use computer::{ComputerRacer, Strength};
pub use course::{CourseProgress, Lesson};
pub use puzzle::{ProofRole, Puzzle, PuzzleCell};
pub use race::{RaceLog, Visit, guess_hold, time_limit};
pub use review::{Analysis, Review};

use self::map::{Map, boom_count};
use self::rules::BoomWorld;
use self::walker::Band;
use super::{About, Difficulty, Game, Kind, Layout, Pad, Ranking, Seed, Variant, World};

pub struct Boom;

const CLUES: Variant = Variant(&(1, "clues"));
const LOGIC: Variant = Variant(&(2, "logic"));

/// The rules that a variant plays by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Classic,
    Clues,
    Logic,
}

impl Mode {
    fn of(kind: Kind) -> Self {
        match kind.variant {
            CLUES => Self::Clues,
            LOGIC | Variant::DAILY | Variant::RACE => Self::Logic,
            _ => Self::Classic,
        }
    }
}

const ABOUT: About = About {
    id: "boom",
    title: "Find the Way and Avoid the Boom",
    pitch: "Cross a field of hidden booms, by reasoning or by luck.",
    rules_version: 1,
    variants: &[
        (
            LOGIC,
            "Logic (recommended): prove every step. Reasoning scores, and luck does not.",
        ),
        (Variant::CLASSIC, "Classic: walk blind and trust your luck."),
        (
            CLUES,
            "Clues: numbers warn of booms nearby. You never have to guess.",
        ),
    ],
    round_variant: CLUES,
    // Three lives left, and the 68 steps that no way can beat.
    perfect: Some(3932),
    ranking: Ranking::BestRun,
    has_hints: false,
    opening: "You are the @ at the top left. Get to E. Type a move, like: right 5",
    spoken_opening: "Get to the exit at the bottom right. Type a move, like right 5. For more, type look, or help.",
    spoken_help: include_str!("spoken_help.txt"),
    example: "right 5",
    help: include_str!("help.txt"),
    line_tips: &[
        "Type a move:",
        "  right 5    down 3",
        "  left 2     up 1",
        "or several: r5, d3",
    ],
    key_tips: "The arrow keys take one step at a time. Click to go. Space gives a cursor.",
    guide: &guide::WITH_LIVES,
    pad: Pad::ARROWS,
    layout: Layout::Page {
        panel: draw::FREE_PANEL,
    },
    real_time: None,
    battles: None,
};

const ABOUT_LOGIC: About = About {
    perfect: Some(1000),
    ranking: Ranking::Consistency,
    has_hints: true,
    opening: "You are the @. Get to E, and step only where you are sure: a comma is safe.\n\
              Type a move, like: right 5",
    help: include_str!("logic_help.txt"),
    spoken_opening: "Get to the exit, and step only where you are sure. Around a clue of 0, all is safe. Type a move, like right 5. For more, type look, or help.",
    spoken_help: include_str!("spoken_logic_help.txt"),
    line_tips: &[
        "Type: right 5  down 3",
        "go 3 5    flag 3 5",
        "hint      back",
    ],
    key_tips: "Arrow keys step. Click to go, right-click to flag. Space gives a cursor.",
    guide: &guide::LOGIC,
    ..ABOUT
};

const ABOUT_RACE: About = About {
    opening: "Go! Be the first at E, and step only where you are sure. Type: right 5",
    help: include_str!("race_help.txt"),
    spoken_opening: "Go! Be the first at the exit. Step only where you are sure, as a guess holds you still. Type a move, like right 5.",
    spoken_help: include_str!("spoken_race_help.txt"),
    guide: &guide::RACE,
    ..ABOUT_LOGIC
};

impl Game for Boom {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn about_kind(&self, kind: Kind) -> &'static About {
        match Mode::of(kind) {
            _ if kind.is_race() => &ABOUT_RACE,
            Mode::Logic => &ABOUT_LOGIC,
            _ => &ABOUT,
        }
    }

    fn describe(&self, difficulty: Difficulty) -> String {
        format!("{:>3} booms", boom_count(difficulty))
    }

    fn choose_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        first_seed(kind, entropy, |map| is_fair(kind, map))
    }

    /// A blind walk is all luck, so only maps with clues can be matched.
    fn matched_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        let band = Band::of(kind);
        // The band's walker never guesses, so a map in the band is fair.
        first_seed(kind, entropy, |map| match Mode::of(kind) {
            Mode::Classic => is_fair(kind, map),
            Mode::Clues => band.holds(map),
            Mode::Logic => solver::needs_reasoning(map, kind.difficulty) && band.holds(map),
        })
    }

    fn par(&self, kind: Kind, seed: Seed) -> Option<u32> {
        kind.has_par()
            .then(|| walker::par(&Map::generate(kind, seed)))?
    }

    fn start(&self, kind: Kind, seed: Seed, _rules_version: u32) -> Box<dyn World> {
        Box::new(BoomWorld::new(kind, Map::generate(kind, seed)))
    }
}

fn is_fair(kind: Kind, map: &Map) -> bool {
    match Mode::of(kind) {
        Mode::Classic => solver::has_path(map),
        Mode::Clues => solver::needs_no_guess(map),
        Mode::Logic => solver::needs_reasoning(map, kind.difficulty) && solver::needs_no_guess(map),
    }
}

/// Draws seeds until one's map is good. Even of the densest maps, one in some dozens is.
fn first_seed(kind: Kind, entropy: Seed, is_good: impl Fn(&Map) -> bool) -> Seed {
    let mut dice = entropy.dice();
    loop {
        let seed = match kind.is_daily() {
            true => dice.seed().with_day(entropy.day()),
            false => dice.seed(),
        };
        if is_good(&Map::generate(kind, seed)) {
            return seed;
        }
    }
}
