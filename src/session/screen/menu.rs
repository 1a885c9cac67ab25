//! The menu, which asks for a game and then for its difficulty.

use crate::games::{GameId, Kind, Variant};
use crate::session::Mode;

pub const BATTLE: &str = "battle";

pub struct Menu {
    /// `None` while it asks for the game.
    pub game: Option<GameId>,
    /// The entry that Enter picks in a terminal.
    pub highlight: usize,
}

#[derive(Clone, Copy)]
pub enum Entry {
    Game(GameId),
    Kind(Kind),
    /// Opens a room for the game's battles.
    Battle(GameId),
}

impl Menu {
    /// The highlight begins on the game's default variant, which programs that press Enter rely on.
    pub fn new(game: Option<GameId>) -> Self {
        let is_default = |kind: Kind| kind.variant == kind.game.default_variant();
        let highlight = game.and_then(|game| game.kinds().position(is_default));
        Self {
            game,
            highlight: highlight.unwrap_or(0),
        }
    }

    pub fn entries(&self, mode: Mode) -> Vec<Entry> {
        let Some(game) = self.game else {
            return GameId::all().map(Entry::Game).collect();
        };
        let has_battles = game.about().battles.is_some() && mode.has_keys();
        let battle = has_battles.then_some(Entry::Battle(game));
        let kinds = playable(game, mode).map(Entry::Kind);
        kinds.chain(battle).collect()
    }

    pub fn highlighted(&self, mode: Mode) -> Entry {
        self.entries(mode)[self.highlight]
    }

    pub fn move_highlight(&mut self, down: bool, mode: Mode) {
        let entries = self.entries(mode).len();
        self.highlight = (self.highlight + if down { 1 } else { entries - 1 }) % entries;
    }
}

impl Entry {
    /// What a player would type for it.
    pub fn typed(self, mode: Mode) -> String {
        match self {
            Self::Game(game) => game.about().id.into(),
            Self::Kind(kind) => format!("{}{}", kind.difficulty.name(), variant_suffix(kind, mode)),
            Self::Battle(_) => BATTLE.into(),
        }
    }
}

fn playable(game: GameId, mode: Mode) -> impl Iterator<Item = Kind> {
    (game.kinds()).filter(move |kind| mode.has_keys() || !kind.is_real_time())
}

/// The variant that is meant when none is named.
pub fn usual_variant(game: GameId, mode: Mode) -> Variant {
    match mode.has_keys() {
        true => game.default_variant(),
        false => game.line_variant(),
    }
}

/// What must be typed after a difficulty to get the kind's variant.
pub fn variant_suffix(kind: Kind, mode: Mode) -> String {
    match kind.variant == usual_variant(kind.game, mode) {
        true => String::new(),
        false => format!(" {}", kind.variant.name()),
    }
}

/// A difficulty, with a variant if the game has several, as it is typed.
pub fn example(game: GameId, mode: Mode) -> String {
    let last = playable(game, mode).last().map(Entry::Kind);
    last.map(|entry| entry.typed(mode)).unwrap_or_default()
}
