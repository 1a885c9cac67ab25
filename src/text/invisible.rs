//! Characters that take no room.

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_script::{Script, UnicodeScript};

/// The combining class of the sign that takes the vowel from an Indic consonant.
const VIRAMA: u8 = 9;

/// The zero-width non-joiner and joiner.
pub fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}')
}

/// A text without the characters that come along unseen with a paste, and would make two names
/// look alike. A joiner stays where it is part of the spelling: between the letters of a cursive
/// script, as in Persian, or beside a virama, as in Sinhala.
pub fn visible(text: &str) -> String {
    let is_virama = |c: char| canonical_combining_class(c) == VIRAMA;
    let is_cursive = |c: char| {
        c.is_alphabetic() && [Script::Arabic, Script::Syriac, Script::Nko].contains(&c.script())
    };
    let mut kept = String::with_capacity(text.len());
    let (mut last, mut letter, mut joiner) = (' ', ' ', None);
    for c in text.chars().filter(|&c| !is_invisible(c)) {
        if is_joiner(c) {
            joiner = joiner.or(Some(c));
            continue;
        }
        let is_spelling = || {
            is_virama(last)
                || is_virama(c) && last.is_alphabetic()
                || is_cursive(letter) && is_cursive(c)
        };
        kept.extend(joiner.take().filter(|_| is_spelling()));
        kept.push(c);
        (last, letter) = (c, if is_combining_mark(c) { letter } else { c });
    }
    kept.extend(joiner.filter(|_| is_virama(last)));
    kept
}

/// Soft hyphens, direction marks, fillers and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
        | '\u{180b}'..='\u{180f}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joiner_stays_only_where_it_spells() {
        for name in [
            "حسن\u{200c}زاده",
            "ප්\u{200d}රියා",
            "র\u{200d}্যাব",
            "രാമന്\u{200d}",
        ] {
            assert_eq!(visible(name), name);
        }
        for (typed, expected) in [
            ("A\u{200d}d\u{200c}a\u{200d}", "Ada"),
            ("\u{200c}حسن\u{200c} زاده\u{200c}", "حسن زاده"),
            ("حسن\u{200c}\u{200c}\u{200f}زاده", "حسن\u{200c}زاده"),
        ] {
            assert_eq!(visible(typed), expected);
        }
    }
}
