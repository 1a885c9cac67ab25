//! The games. Each is a pure function of a seed and its events, with no
//! socket, clock or thread.

mod bomberman;
mod boom;
mod bounce;
mod camera;
mod event;
#[cfg(test)]
mod guess;
mod kind;
mod plane;
mod playback;
mod record;
mod run;
mod seed;
mod step;
mod viewport;

use std::time::Duration;

use serde::Serialize;

pub use camera::Camera;
pub use event::{Action, Event};
pub use kind::{Difficulty, GameId, Kind, Variant};
pub use playback::Playback;
pub use record::{Damage, Record};
pub use run::Run;
pub use seed::Seed;
pub use viewport::{Foot, Viewport};

use self::plane::Vec2;
use crate::screen::{Grid, Key, Message, Point, Style};

/// Every game, in the menu's order. The first is the main one.
const GAMES: &[&dyn Game] = &[&boom::Boom, &bomberman::Bomberman, &bounce::Bounce];

/// The most players in one run.
pub const SLOTS: usize = 4;

/// What the rest of the server knows about a game.
#[derive(Debug)]
pub struct About {
    /// What players type, and what the database stores.
    pub id: &'static str,
    pub title: &'static str,
    /// One sentence for the menu.
    pub pitch: &'static str,
    /// Goes up whenever the same seed and events could give other points.
    pub rules_version: u32,
    /// Each variant with a sentence for the menu. The first is the default.
    pub variants: &'static [(Variant, &'static str)],
    /// The variant of a tournament's round that names none.
    pub round_variant: Variant,
    /// The points of a perfect run, if the game has one. A round is scored
    /// against them, or else against its best run.
    pub perfect: Option<i32>,
    /// The sentence that opens a run that is played in turns.
    pub opening: &'static str,
    /// A line that a player could type during a run.
    pub example: &'static str,
    /// The rules, which `help` shows during a run above the commands. At most 16 lines.
    pub help: &'static str,
    /// How to play by typing, in up to four lines of the side panel.
    pub line_tips: &'static [&'static str],
    /// How to play by keys, for the line under the picture.
    pub key_tips: &'static str,
    /// The buttons that a page shows for the keys, unless the run is in steps.
    pub pad: Pad,
    pub layout: Layout,
    /// Present if time passes by itself in every variant but `step`.
    pub real_time: Option<RealTime>,
    pub battles: Option<Battles>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The picture fits a standard page. From `panel` down and right, it leaves
    /// room for tips or the result.
    Page { panel: Point },
    /// The picture fills any grid, and is seen through a [`Camera`]. Tips or the
    /// result cover its top right corner.
    Window,
}

/// Keys, by the names that a browser has for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Pad {
    pub left: &'static str,
    pub right: &'static str,
    pub up: Option<&'static str>,
    pub down: Option<&'static str>,
    /// Is sent when a direction is let go.
    pub stop: Option<&'static str>,
    /// The label of a button for Space.
    pub action: Option<&'static str>,
}

impl Pad {
    const ARROWS: Self = Self {
        left: "ArrowLeft",
        right: "ArrowRight",
        up: Some("ArrowUp"),
        down: Some("ArrowDown"),
        stop: None,
        action: None,
    };
}

#[derive(Debug)]
pub struct RealTime {
    /// A whole number of milliseconds.
    pub tick: Duration,
    /// Whether an action may change the picture before the next tick.
    pub shows_at_once: bool,
    /// The game's own keys, for the line under the picture.
    pub key_tips: &'static str,
}

/// How several players meet in one real-time run.
#[derive(Debug)]
pub struct Battles {
    /// One sentence for the menu.
    pub pitch: &'static str,
    /// How each slot's player looks.
    pub badges: [(&'static str, Style); SLOTS],
}

/// A game's rules, before any run of it.
pub trait Game: Sync {
    fn about(&self) -> &'static About;

    /// A few words on what a difficulty means.
    fn describe(&self, difficulty: Difficulty) -> String;

    /// Derives from `entropy` a seed whose world is fair. Only that seed is
    /// stored, so a replay never repeats the search.
    fn choose_seed(&self, kind: Kind, entropy: Seed) -> Seed;

    /// The same, but the worlds of one kind are also about equally hard.
    fn matched_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        self.choose_seed(kind, entropy)
    }

    fn start(&self, kind: Kind, seed: Seed) -> Box<dyn World>;

    /// Draws the page that stands before a real-time run.
    fn draw_title(&self, _kind: Kind, _grid: &mut Grid) {}
}

/// The state of one run.
pub trait World: Send {
    /// The actions that a typed line stands for, or why it stands for none.
    /// The line is in lower case, with single spaces.
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String>;

    /// The action of a key that was pressed on an empty line.
    fn read_key(&self, key: Key) -> Option<Action>;

    /// The action of holding the mouse on a place of the world.
    fn read_pointer(&self, _place: Vec2) -> Option<Action> {
        None
    }

    /// Applies an event. The run is not over yet.
    fn apply(&mut self, event: Event) -> Turn;

    /// Lets one tick of real time pass. The run is not over yet.
    fn tick(&mut self) {}

    /// In how many ticks the picture may next change, if no event comes first.
    /// Nobody has to look before then.
    fn ticks_until_change(&self) -> u32 {
        1
    }

    /// What the computer would do now in a player's place.
    fn advise(&self, _slot: u8) -> Option<Action> {
        None
    }

    /// Whether a player is still in the run. Once it is over, whether they won.
    fn stands(&self, _slot: u8) -> bool {
        self.outcome().is_none_or(|outcome| outcome.won)
    }

    /// Gives the players of a battle their names, which change only its picture.
    fn name_players(&mut self, _names: &[String; SLOTS]) {}

    /// What the run would get if it ended now.
    fn points(&self) -> i32;

    /// How the run ended, once it has.
    fn outcome(&self) -> Option<Outcome>;

    /// Makes the end give nothing away that the player has not found.
    fn keep_secrets(&mut self) {}

    /// Draws the picture and the status: all that an onlooker may see.
    fn draw(&self, grid: &mut Grid);

    /// The same through a viewer's camera, for [`Layout::Window`].
    fn film(&self, _camera: &mut Camera, grid: &mut Grid) {
        self.draw(grid);
    }

    /// What the picture can show and no more, as a JSON object.
    fn view(&self) -> serde_json::Value;
}

/// What came of one action.
#[derive(Debug)]
pub struct Turn {
    pub flow: Flow,
    pub message: Message,
}

impl Turn {
    /// One that needs no words.
    fn silent(flow: Flow) -> Self {
        let message = Message::default();
        Self { flow, message }
    }
}

/// Whether the actions typed after this one still make sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// Something happened that the player has to see first.
    Stop,
    /// The same, and it is a loss that a crash must not undo.
    Setback,
    /// Nothing changed, so the action is no part of the run.
    Refused,
}

/// The end of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub won: bool,
    pub points: i32,
    pub text: &'static str,
}
