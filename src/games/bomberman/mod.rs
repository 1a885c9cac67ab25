//! Bomberman: a climb of fifty floors for one player, and battles for up to four.

mod arena;
mod battle;
mod board;
mod cells;
mod climb;
mod computer;
mod enemies;
mod floors;
mod moves;
mod pages;
mod picture;
mod scene;
mod speech;
mod splash;
#[cfg(test)]
mod tests;
mod view;

use std::time::Duration;

use self::battle::Battle;
use self::climb::Climb;
use super::{
    About, Battles, Difficulty, Game, Kind, Layout, Pad, Ranking, RealTime, Seed, Variant, World,
    step,
};
use crate::screen::{Grid, Keyboard};

/// A time in the game, or a length of it.
type Ticks = u32;

const SECOND: Ticks = 20;
const TICK: Duration = Duration::from_millis(1000 / SECOND as u64);

const fn seconds(seconds: f64) -> Ticks {
    (seconds * SECOND as f64 + 0.5) as Ticks
}

pub struct Bomberman;

const ABOUT: About = About {
    id: "bomberman",
    title: "Bomberman",
    pitch: "Blast your way up 50 floors, or battle your friends.",
    rules_version: 1,
    variants: step::VARIANTS,
    round_variant: Variant::CLASSIC,
    perfect: None,
    ranking: Ranking::BestRun,
    has_hints: false,
    opening: "You are the @@. Bomb every enemy. Type some keys, like: {bdds}......",
    spoken_opening: "Bomb every enemy. Type keys and Enter: {w} up, {a} left, {s} down, {d} right, {b} bomb, and a full stop to wait. For more, type look, or help.",
    spoken_help: include_str!("spoken_help.txt"),
    example: "{dd}",
    help: include_str!("help.txt"),
    line_tips: &[
        "Type keys, each a quarter second:",
        "  {w} up   {a} left   {s} down   {d} right",
        "  {b} bomb   . wait   like: {bdds}......",
    ],
    key_tips: "The arrow keys take one step at a time.",
    guide: &scene::GUIDE,
    pad: Pad {
        action: Some("Bomb"),
        ..Pad::ARROWS
    },
    layout: Layout::Page {
        panel: pages::FREE_PANEL,
    },
    real_time: Some(RealTime {
        tick: TICK,
        shows_at_once: true,
        key_tips: "{w a s d} or arrows: move   {b} or Space: bomb",
    }),
    battles: Some(Battles {
        pitch: "2 to 4 players or computers. The last one alive wins.",
        badges: picture::BADGES,
    }),
};

impl Game for Bomberman {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, difficulty: Difficulty) -> String {
        match difficulty {
            Difficulty::Beginner => "slow enemies ",
            Difficulty::Intermediate => "brisk enemies",
            Difficulty::Advance => "fast enemies ",
        }
        .into()
    }

    fn start(&self, kind: Kind, seed: Seed, _rules_version: u32) -> Box<dyn World> {
        match kind.is_battle() {
            true => Box::new(Battle::new(kind, seed)),
            false => Box::new(Climb::new(kind, seed)),
        }
    }

    fn draw_title(&self, kind: Kind, keyboard: Keyboard, grid: &mut Grid) {
        splash::title(kind, keyboard, grid);
    }
}
