//! What kind of run it is: game, difficulty and variant.

use std::fmt;
use std::time::Duration;

use super::{About, GAMES, Game, Layout, Pad, SLOTS};

/// A game, by its place in the list. Stored data uses `About::id` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameId(u8);

impl GameId {
    /// The game that is meant when a player names only a difficulty.
    pub const MAIN: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..GAMES.len() as u8).map(Self)
    }

    pub fn named(id: &str) -> Option<Self> {
        Self::all().find(|game| game.about().id == id)
    }

    pub fn rules(self) -> &'static dyn Game {
        GAMES[usize::from(self.0)]
    }

    pub fn about(self) -> &'static About {
        self.rules().about()
    }

    /// The game's variants, the default first.
    pub fn variants(self) -> impl Iterator<Item = Variant> {
        self.about().variants.iter().map(|&(variant, _)| variant)
    }

    pub fn variant_named(self, name: &str) -> Option<Variant> {
        self.variants().find(|variant| variant.name() == name)
    }

    pub fn default_variant(self) -> Variant {
        self.about().variants[0].0
    }

    /// The variant for a client that sends whole lines.
    pub fn line_variant(self) -> Variant {
        match self.about().real_time {
            Some(_) => Variant::Step,
            None => self.default_variant(),
        }
    }

    /// The difficulty is that of its computer players.
    pub fn battle(self, difficulty: Difficulty) -> Option<Kind> {
        self.about().battles.as_ref().map(|_| Kind {
            game: self,
            variant: Variant::Battle,
            difficulty,
        })
    }

    /// Every way to play the game alone, in the menu's order.
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        self.variants().flat_map(move |variant| {
            Difficulty::ALL.map(|difficulty| Kind {
                game: self,
                variant,
                difficulty,
            })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    Beginner,
    Intermediate,
    Advance,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Beginner, Self::Intermediate, Self::Advance];

    pub fn name(self) -> &'static str {
        match self {
            Self::Beginner => "beginner",
            Self::Intermediate => "intermediate",
            Self::Advance => "advance",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = if name == "advanced" { "advance" } else { name };
        Self::ALL.into_iter().find(|level| level.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    Classic,
    Clues,
    /// A real-time game in turns.
    Step,
    /// It is on no game's list, so no board or round has it.
    Battle,
}

impl Variant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Clues => "clues",
            Self::Step => "step",
            Self::Battle => "battle",
        }
    }
}

/// Runs of one kind can be compared. Kinds sort in the menu's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub game: GameId,
    pub variant: Variant,
    pub difficulty: Difficulty,
}

impl Kind {
    /// The kind with these stored names, if this version has it.
    pub fn named(game: &str, difficulty: &str, variant: &str) -> Option<Self> {
        let (game, difficulty) = (GameId::named(game)?, Difficulty::named(difficulty)?);
        if variant == Variant::Battle.name() {
            return game.battle(difficulty);
        }
        let variant = game.variant_named(variant)?;
        Some(Self {
            game,
            variant,
            difficulty,
        })
    }

    /// The length of a tick, if time passes by itself.
    pub fn tick(self) -> Option<Duration> {
        let real_time = self.game.about().real_time.as_ref();
        (real_time.filter(|_| self.variant != Variant::Step)).map(|real_time| real_time.tick)
    }

    pub fn is_real_time(self) -> bool {
        self.tick().is_some()
    }

    pub fn fills_window(self) -> bool {
        self.game.about().layout == Layout::Window
    }

    /// A real-time game's step variant is typed.
    pub fn pad(self) -> Option<Pad> {
        let about = self.game.about();
        (self.is_real_time() || about.real_time.is_none()).then_some(about.pad)
    }

    pub fn is_battle(self) -> bool {
        self.variant == Variant::Battle
    }

    pub(super) fn slots(self) -> usize {
        if self.is_battle() { SLOTS } else { 1 }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game.about().id;
        write!(
            f,
            "{game} {} {}",
            self.difficulty.name(),
            self.variant.name()
        )
    }
}
