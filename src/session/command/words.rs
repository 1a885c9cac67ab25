//! Typed words that more than one command reads.

use crate::games::{Difficulty, GameId, Kind};
use crate::screen::quoted;
use crate::session::Mode;
use crate::session::error::{ErrorCode, Result};
use crate::session::screen::menu::{example, usual_variant};
use crate::text::normalised;

/// Whether a word for turning a page or a frame goes forward.
pub fn turns_forward(line: &str) -> Option<bool> {
    match line {
        "next" | "more" => Some(true),
        "back" | "prev" | "previous" => Some(false),
        _ => None,
    }
}

/// Reads a difficulty or its number, and a variant if any, in either order.
pub fn parse_kind(game: GameId, fields: &[&str], mode: Mode) -> Result<Kind> {
    let (mut difficulty, mut variant) = (None, None);
    let example = example(game, mode);
    let words = fields.iter().flat_map(|field| field.split([' ', ',']));
    for word in words.filter(|word| !word.is_empty()) {
        let index = word.parse::<usize>().ok().and_then(|it| it.checked_sub(1));
        let numbered = index.and_then(|index| Difficulty::ALL.get(index).copied());
        let repeated = if let Some(named) = Difficulty::named(word).or(numbered) {
            difficulty.replace(named).is_some()
        } else if let Some(named) = game.variant_named(word) {
            variant.replace(named).is_some()
        } else {
            let word = quoted(word);
            let why = format!("{word} is not on the list. Try 1, beginner, or {example}.");
            return ErrorCode::UnknownGame.refuse(why);
        };
        if repeated {
            return ErrorCode::UnknownGame.refuse(format!("Choose just one, like: {example}"));
        }
    }
    let Some(difficulty) = difficulty else {
        let why = format!("Type a difficulty or its number, like 1, beginner, or {example}.");
        return ErrorCode::UnknownGame.refuse(why);
    };
    Ok(Kind {
        game,
        difficulty,
        variant: variant.unwrap_or(usual_variant(game, mode)),
    })
}

/// A line in lower case with single spaces, and with any keyboard's digits and wide letters as
/// plain ones.
pub fn tidy(typed: &str) -> String {
    let lower = match typed.is_ascii() {
        true => typed.to_ascii_lowercase(),
        false => normalised(typed).to_lowercase(),
    };
    let is_word = |word: &str| !word.is_empty() && !word.contains(char::is_whitespace);
    match lower.split(' ').all(is_word) {
        true => lower,
        false => Vec::from_iter(lower.split_whitespace()).join(" "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_and_wide_letters_do_not_matter() {
        for typed in [
            "  RIGHT \t 5,d ",
            "\u{feff}Right\u{a0}5,D",
            "ｒｉｇｈｔ　５，ｄ",
            "right ٥،d",
        ] {
            assert_eq!(tidy(typed), "right 5,d");
        }
    }
}
