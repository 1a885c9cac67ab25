//! The kinds of run that a client is offered, and how they are typed.

use crate::games::{Difficulty, GameId, Kind, Variant};
use crate::screen::quoted;
use crate::session::Mode;

/// Reads a difficulty or its number, and a variant if any, in either order.
pub fn parse_kind(game: GameId, words: &str, mode: Mode) -> Result<Kind, String> {
    let (mut difficulty, mut variant) = (None, None);
    let example = example(game, mode);
    for word in words.split([' ', ',']).filter(|word| !word.is_empty()) {
        let numbered = || {
            Difficulty::ALL
                .get(word.parse::<usize>().ok()?.checked_sub(1)?)
                .copied()
        };
        let repeated = if let Some(named) = Difficulty::named(word).or_else(numbered) {
            difficulty.replace(named).is_some()
        } else if let Some(named) = game.variant_named(word) {
            variant.replace(named).is_some()
        } else {
            let word = quoted(word);
            return Err(format!(
                "{word} is not on the list. Try 1, beginner, or {example}."
            ));
        };
        if repeated {
            return Err(format!("Choose just one, like: {example}"));
        }
    }
    let missing = || format!("Type a difficulty or its number, like 1, beginner, or {example}.");
    Ok(Kind {
        game,
        difficulty: difficulty.ok_or_else(missing)?,
        variant: variant.unwrap_or(usual_variant(game, mode)),
    })
}

/// The variant that is meant when none is named.
fn usual_variant(game: GameId, mode: Mode) -> Variant {
    match mode {
        Mode::Keys => game.default_variant(),
        Mode::Lines | Mode::Json => game.line_variant(),
    }
}

/// The kinds that a client can play.
pub fn offered(game: GameId, mode: Mode) -> impl Iterator<Item = Kind> {
    game.kinds()
        .filter(move |kind| mode == Mode::Keys || !kind.is_real_time())
}

/// What to say of the game's battles, if it has any and the client can play them.
pub fn battles(game: GameId, mode: Mode) -> Option<&'static str> {
    let battles = game.about().battles.as_ref().filter(|_| mode == Mode::Keys);
    battles.map(|battles| battles.pitch)
}

pub fn example(game: GameId, mode: Mode) -> String {
    let last = offered(game, mode).last();
    last.map(|kind| typed_form(kind, mode)).unwrap_or_default()
}

pub fn typed_form(kind: Kind, mode: Mode) -> String {
    format!("{}{}", kind.difficulty.name(), variant_suffix(kind, mode))
}

pub fn variant_suffix(kind: Kind, mode: Mode) -> String {
    match kind.variant == usual_variant(kind.game, mode) {
        true => String::new(),
        false => format!(" {}", kind.variant.name()),
    }
}
