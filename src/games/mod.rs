//! The games. Each is a pure function of a seed and its events, with no
//! socket, clock or thread.

mod bomberman;
mod boom;
mod bounce;
mod camera;
mod direction;
mod event;
mod field;
#[cfg(test)]
mod guess;
mod kind;
mod plane;
mod playback;
mod record;
mod run;
mod scene;
mod seed;
mod speech;
mod step;
mod view;
mod viewport;

use std::time::Duration;

use serde::Serialize;

pub use boom::{
    Analysis, ComputerRacer, CourseProgress, Lesson, ProofRole, Puzzle, PuzzleCell, RaceLog,
    Review, Skill, Strength, Visit, guess_hold, time_limit,
};
pub use camera::Camera;
pub use event::{Action, Event};
pub use field::{Aim, Field};
pub use kind::{Difficulty, GameId, Kind, Variant};
pub use plane::vec2;
pub use playback::Playback;
pub use record::{Damage, Record};
pub use run::Run;
pub use scene::{Figure, Guide, Scene};
pub use seed::{Day, Seed};
pub use speech::Topic;
pub use view::GameView;
pub use viewport::{Foot, Viewport};

use self::direction::Direction;
use self::plane::Vec2;
use crate::screen::{Grid, Key, Keyboard, Message, Point, Style};

/// Every game, in the menu's order. The first is the main one.
const GAMES: &[&dyn Game] = &[&boom::Boom, &bomberman::Bomberman, &bounce::Bounce];

/// Games that can be stored and replayed, but are on no menu.
const UNLISTED: &[&dyn Game] = &[
    #[cfg(test)]
    &guess::Guess,
];

/// The most players in one run.
pub const SLOTS: usize = 4;

/// What the rest of the server knows about a game. Its texts have letter keys in braces, for
/// [`Keyboard::name_keys`].
#[derive(Debug)]
pub struct About {
    /// What players type, and what the database stores.
    pub id: &'static str,
    pub title: &'static str,
    /// One sentence for the menu.
    pub pitch: &'static str,
    /// The version of the rules for new runs, from 1. It goes up whenever the same seed and
    /// events could give other points.
    pub rules_version: u32,
    /// Each variant with a sentence for the menu, in the menu's order. `classic` is the default.
    pub variants: &'static [(Variant, &'static str)],
    /// The variant of a tournament's round that names none.
    pub round_variant: Variant,
    /// The points of a perfect run, if the game has one. A round is scored
    /// against them, or else against its best run.
    pub perfect: Option<i32>,
    pub ranking: Ranking,
    /// Whether `hint` is one of its moves.
    pub has_hints: bool,
    /// The sentence that opens a run that is played in turns.
    pub opening: &'static str,
    /// A line that a player could type during a run.
    pub example: &'static str,
    /// The rules, which `help` shows during a run above the commands. At most 16 lines.
    pub help: &'static str,
    /// `opening` and `help` for a player who hears them.
    pub spoken_opening: &'static str,
    pub spoken_help: &'static str,
    /// How to play by typing, in up to four lines of the side panel.
    pub line_tips: &'static [&'static str],
    /// How to play by keys, for the line under the picture.
    pub key_tips: &'static str,
    pub guide: &'static Guide,
    /// The buttons that a page shows for the keys, unless the run is in steps.
    pub pad: Pad,
    pub layout: Layout,
    /// Present if time passes by itself in every variant but `step`.
    pub real_time: Option<RealTime>,
    pub battles: Option<Battles>,
}

/// How players are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    BestRun,
    /// A board has each player's best five runs in a row, so a run that expires counts too.
    /// Many get full marks, so in a tournament fewer steps break a tie.
    Consistency,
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
    /// The key that is sent when a direction is let go.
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

    /// [`Self::about`], with the texts and the scoring of a variant that has its own.
    fn about_kind(&self, _kind: Kind) -> &'static About {
        self.about()
    }

    /// A few words on what a difficulty means.
    fn describe(&self, difficulty: Difficulty) -> String;

    /// Derives from `entropy` a seed whose world is fair. Only that seed is
    /// stored, so a replay never repeats the search. By default every seed is fair.
    fn choose_seed(&self, _kind: Kind, entropy: Seed) -> Seed {
        entropy
    }

    /// Like [`Self::choose_seed`], but the worlds of one kind are also about equally hard.
    fn matched_seed(&self, kind: Kind, entropy: Seed) -> Seed {
        self.choose_seed(kind, entropy)
    }

    /// The steps in which a good program crosses a fair world, if the kind has a par.
    fn par(&self, _kind: Kind, _seed: Seed) -> Option<u32> {
        None
    }

    /// Starts a world under any version of the rules up to [`About::rules_version`].
    /// Stored runs depend on the old versions, so a game keeps them all.
    fn start(&self, kind: Kind, seed: Seed, rules_version: u32) -> Box<dyn World>;

    /// Draws the page that stands before a real-time run.
    fn draw_title(&self, _kind: Kind, _keyboard: Keyboard, _grid: &mut Grid) {}
}

/// The state of one run.
pub trait World: Send + Snapshot {
    /// The actions that a typed line stands for, or why it stands for none.
    /// The line is in lower case, with single spaces.
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String>;

    fn is_hint(&self, _action: Action) -> bool {
        false
    }

    /// The action of a key that was pressed on an empty line.
    fn read_key(&self, _key: Key) -> Option<Action> {
        None
    }

    /// The action of holding the mouse on a place of the world.
    fn read_pointer(&self, _place: Vec2) -> Option<Action> {
        None
    }

    /// The world's cells, if a player can point at them.
    fn field(&self) -> Option<&dyn Field> {
        None
    }

    /// Applies an event. The run is not over yet.
    fn apply(&mut self, event: Event) -> Turn;

    /// Like [`Self::apply`], for an event whose message nobody will read.
    fn replay(&mut self, event: Event) -> Flow {
        self.apply(event).flow
    }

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

    /// Present in a game that is played in steps across a map.
    fn tally(&self) -> Option<Tally> {
        None
    }

    /// In a game with an exit, the percentage of the way that the closest approach has covered.
    fn progress(&self) -> Option<u8> {
        None
    }

    fn race_log(&self) -> Option<&RaceLog> {
        None
    }

    /// How the run ended, once it has.
    fn outcome(&self) -> Option<Outcome>;

    /// Makes the end give nothing away that the player has not found.
    fn keep_secrets(&mut self) {}

    /// Draws the picture and the status: all that an onlooker may see.
    fn draw(&self, grid: &mut Grid);

    /// Draws the picture through a viewer's camera, for [`Layout::Window`].
    fn film(&self, _camera: &mut Camera, grid: &mut Grid) {
        self.draw(grid);
    }

    /// What [`Self::draw`] shows, for a page that draws it by itself.
    fn scene(&self) -> Scene {
        Scene::new()
    }

    /// The status that goes with the scene.
    fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }

    /// What a real-time game has to tell just now.
    fn news(&self) -> Option<Message> {
        None
    }

    /// A part of the picture in words: what that shows and no more. `None` if the game has no
    /// such thing. Every game has a [`Topic::Place`] and a [`Topic::Status`].
    fn speak(&self, topic: Topic) -> Option<String>;

    /// What the last moves came to, in at most two sentences and [`speech::MOVE_CHARS`] characters.
    /// `news` is their message, and `dropped` counts the moves that were not made.
    fn speak_move(&self, news: &str, _dropped: usize) -> String {
        let place = self
            .speak(Topic::Place)
            .filter(|_| self.outcome().is_none());
        speech::after_news(news, &place.unwrap_or_default())
    }

    /// The game's own view struct, serialised: what the picture shows and no more.
    /// Renderers get it as part of a [`GameView`].
    fn view(&self) -> serde_json::Value;
}

/// Copies a world, which then stays as it is while its run goes on.
pub trait Snapshot {
    fn snapshot(&self) -> Box<dyn World>;
}

impl<T: World + Clone + 'static> Snapshot for T {
    fn snapshot(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }
}

/// What came of one action.
#[derive(Debug)]
pub struct Turn {
    pub flow: Flow,
    pub message: Message,
    /// A line of advice that is worth giving to a player once.
    pub tip: Option<&'static str>,
}

impl Turn {
    fn new(flow: Flow, message: Message) -> Self {
        let tip = None;
        Self { flow, message, tip }
    }

    /// A turn with no message, which is refused unless the action changed the world.
    pub fn silent(changed: bool) -> Self {
        match changed {
            true => Self::new(Flow::Continue, Message::default()),
            false => Self::new(Flow::Refused, Message::default()),
        }
    }
}

/// Whether the actions typed after this one still make sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// Something happened that the player has to see first.
    Stop,
    /// The player lost something, has to see that first, and no crash may undo it.
    Setback,
    /// Nothing changed, so the action is no part of the run.
    Refused,
}

/// The counts of a run across a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub steps: usize,
    pub guesses: usize,
    pub hints: usize,
}

/// The end of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub won: bool,
    pub points: i32,
    pub text: &'static str,
}

/// The colour in which a status shows the lives that are left.
fn lives_style(lives: usize) -> Style {
    match lives {
        3.. => Style::GREEN.bold(),
        2 => Style::YELLOW.bold(),
        _ => Style::RED.bold(),
    }
}
