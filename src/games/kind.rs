//! What kind of run it is: game, difficulty and variant.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::{About, GAMES, Game, Layout, Pad, Ranking, SLOTS, UNLISTED};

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
        let mut games = GAMES.iter().chain(UNLISTED);
        Some(Self(games.position(|game| game.about().id == id)? as u8))
    }

    pub fn rules(self) -> &'static dyn Game {
        let index = usize::from(self.0);
        *(GAMES.get(index)).unwrap_or_else(|| &UNLISTED[index - GAMES.len()])
    }

    pub fn about(self) -> &'static About {
        self.rules().about()
    }

    /// The game's variants, in the menu's order.
    pub fn variants(self) -> impl Iterator<Item = Variant> {
        self.about().variants.iter().map(|&(variant, _)| variant)
    }

    pub fn variant_named(self, name: &str) -> Option<Variant> {
        self.variants().find(|variant| variant.name() == name)
    }

    pub fn default_variant(self) -> Variant {
        Variant::CLASSIC
    }

    /// The variant for a client that sends whole lines.
    pub fn line_variant(self) -> Variant {
        match self.about().real_time {
            Some(_) => Variant::STEP,
            None => self.default_variant(),
        }
    }

    /// The game's battle, if it has any. `difficulty` is that of the computer players.
    pub fn battle(self, difficulty: Difficulty) -> Option<Kind> {
        let battles = self.about().battles.as_ref();
        battles.map(|_| self.kind(Variant::BATTLE, difficulty))
    }

    /// Every way to play the game alone, in the menu's order.
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        let kinds_of = move |variant| Difficulty::ALL.map(|level| self.kind(variant, level));
        self.variants().flat_map(kinds_of)
    }

    fn kind(self, variant: Variant, difficulty: Difficulty) -> Kind {
        Kind {
            game: self,
            variant,
            difficulty,
        }
    }
}

impl Serialize for GameId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.about().id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

/// A way to play a game. A game declares its own, and lists them in [`About::variants`].
///
/// It refers to its order and its name, which keeps a [`Kind`] cheap to copy. The order sorts a
/// game's boards. Players type the name and the database stores it, so that never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant(pub(super) &'static (u8, &'static str));

impl Variant {
    pub(super) const CLASSIC: Self = Self(&(0, "classic"));
    /// A real-time game in turns.
    pub(super) const STEP: Self = Self(&(1, "step"));
    /// No game lists this variant, so no board or round has it.
    const BATTLE: Self = Self(&(u8::MAX, "battle"));
    /// The main game's map of the day. It is not listed either, and has a board of its own.
    pub(super) const DAILY: Self = Self(&(u8::MAX - 1, "daily"));
    /// One racer's run in the main game. It is not listed, and has no board.
    pub(super) const RACE: Self = Self(&(u8::MAX - 2, "race"));

    pub fn name(self) -> &'static str {
        let (_order, name) = self.0;
        name
    }
}

impl Serialize for Variant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Runs of one kind can be compared. Kinds sort in the order of their boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "KindNames")]
pub struct Kind {
    pub game: GameId,
    pub variant: Variant,
    pub difficulty: Difficulty,
}

#[derive(Deserialize)]
struct KindNames {
    game: String,
    difficulty: String,
    variant: String,
}

impl TryFrom<KindNames> for Kind {
    type Error = &'static str;

    fn try_from(names: KindNames) -> Result<Self, Self::Error> {
        Self::named(&names.game, &names.difficulty, &names.variant).ok_or("an unknown kind of run")
    }
}

impl Kind {
    pub const DAILY: Self = Self {
        game: GameId::MAIN,
        variant: Variant::DAILY,
        difficulty: Difficulty::Intermediate,
    };

    pub fn race(difficulty: Difficulty) -> Self {
        GameId::MAIN.kind(Variant::RACE, difficulty)
    }

    /// The kind with these stored names, if this version has it.
    pub fn named(game: &str, difficulty: &str, variant: &str) -> Option<Self> {
        let (game, difficulty) = (GameId::named(game)?, Difficulty::named(difficulty)?);
        if variant == Variant::BATTLE.name() {
            return game.battle(difficulty);
        } else if variant == Variant::DAILY.name() {
            return Some(game.kind(Variant::DAILY, difficulty)).filter(|kind| kind.is_daily());
        } else if variant == Variant::RACE.name() {
            return (game == GameId::MAIN).then(|| Self::race(difficulty));
        }
        Some(game.kind(game.variant_named(variant)?, difficulty))
    }

    pub fn about(self) -> &'static About {
        self.game.rules().about_kind(self)
    }

    /// The stored names of the game, the difficulty and the variant.
    pub fn names(self) -> [&'static str; 3] {
        let game = self.game.about().id;
        [game, self.difficulty.name(), self.variant.name()]
    }

    /// The difficulty and the variant, like `beginner, clues`. The default variant is left out.
    pub fn level(self) -> String {
        match self.variant {
            Variant::DAILY => "daily map".into(),
            variant if variant == self.game.default_variant() => self.difficulty.name().into(),
            variant => format!("{}, {}", self.difficulty.name(), variant.name()),
        }
    }

    /// Like `Find the Way (beginner, clues)`.
    pub fn title(self) -> String {
        format!("{} ({})", self.about().guide.title, self.level())
    }

    /// The length of a tick, if time passes by itself.
    pub fn tick(self) -> Option<Duration> {
        let real_time = self.game.about().real_time.as_ref();
        (real_time.filter(|_| self.variant != Variant::STEP)).map(|real_time| real_time.tick)
    }

    pub fn is_real_time(self) -> bool {
        self.tick().is_some()
    }

    pub fn fills_window(self) -> bool {
        self.game.about().layout == Layout::Window
    }

    /// The buttons for a page. A real-time game's step variant is typed, and has none.
    pub fn pad(self) -> Option<Pad> {
        let about = self.game.about();
        (self.is_real_time() || about.real_time.is_none()).then_some(about.pad)
    }

    /// Whether fewer steps are better although they earn no points, so that a program's can be marked.
    pub fn has_par(self) -> bool {
        self.about().ranking == Ranking::Consistency
    }

    pub fn is_battle(self) -> bool {
        self.variant == Variant::BATTLE
    }

    pub fn is_race(self) -> bool {
        self.variant == Variant::RACE
    }

    /// Whether runs of the kind are played in a room, and so belong to no one player.
    pub fn is_of_room(self) -> bool {
        self.is_battle() || self.is_race()
    }

    pub fn is_daily(self) -> bool {
        self == Self::DAILY
    }

    pub(super) fn slots(self) -> usize {
        if self.is_battle() { SLOTS } else { 1 }
    }
}

const _: () = assert!(size_of::<Kind>() <= 16, "a kind is copied on every move");

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [game, difficulty, variant] = self.names();
        write!(f, "{game} {difficulty} {variant}")
    }
}
