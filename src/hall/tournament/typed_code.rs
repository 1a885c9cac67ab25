//! Recognises a code in a line, also a mistyped one.
//!
//! A mistyped code is told by its shape alone. Comparing it with the real codes would tell
//! somebody who guesses when they are close.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::Code;
use super::code::SYMBOLS;

/// A longer line is moves or a paste. The link on a seat's slip is shorter.
const MAX_LINE_BYTES: usize = 200;
/// With more symbols missing than this, a code cannot be guessed from the rest.
const MAX_MISSING: usize = 2;
/// Names have fewer consonants in a row than this.
const CONSONANT_RUN: usize = 5;
/// A code has at least this many different letters.
const MIN_LETTERS: usize = 3;

impl Code {
    /// The code in a line, whatever stands before it: `joinCODE`, `jion CODE` or a link.
    pub fn find(line: &str) -> Option<Self> {
        let words = words(line)?;
        let mut candidates = candidates(&words).chain([words.concat()]);
        candidates.find_map(|candidate| Self::parse(tail(&candidate, Self::LEN)?))
    }

    /// Whether a line holds a code or most of one, and is unlike a person's name.
    pub fn resembles(line: &str) -> bool {
        let Some(mut words) = words(line) else {
            return false;
        };
        if let Some(first) = words.first_mut()
            && let Some(rest) = first.strip_prefix("JOIN")
        {
            *first = rest.into();
        }
        // With a vowel, two words of other lengths than a code's halves are a name: `Mr Schmidt`.
        let is_half = |word: &String| word.len().abs_diff(Self::LEN / 2) <= 1;
        let halves = words.windows(2).filter(|pair| pair.iter().all(is_half));
        let mut whole = words.iter().cloned().chain(halves.map(<[String]>::concat));
        let mut any = candidates(&words).chain([words.concat()]);
        whole.any(|word| has_one_typo(&word)) || any.any(|word| has_no_typo(&word))
    }
}

/// A line's words in capitals, with `?` for each letter that is not ASCII.
fn words(line: &str) -> Option<Vec<String>> {
    if !(Code::LEN - MAX_MISSING..=MAX_LINE_BYTES).contains(&line.len()) {
        return None;
    }
    let plain = |c: char| match c {
        _ if c.is_ascii_alphanumeric() => c.to_ascii_uppercase(),
        _ if c.is_alphanumeric() => '?',
        _ => ' ',
    };
    let line: String = line.nfkc().map(plain).collect();
    Some(line.split_whitespace().map(String::from).collect())
}

/// Each word, and each two words in a row, as a code is printed in halves.
fn candidates(words: &[String]) -> impl Iterator<Item = String> {
    (words.iter().cloned()).chain(words.windows(2).map(<[String]>::concat))
}

fn tail(word: &str, len: usize) -> Option<&str> {
    word.get(word.len().checked_sub(len)?..)
}

/// Whether a word is a code but for its length, or ends in one after some other word.
fn has_no_typo(word: &str) -> bool {
    let word = tail(word, Code::LEN - 1).unwrap_or(word);
    word.len() >= Code::LEN - MAX_MISSING && foreign_symbols(word) == 0 && is_unlike_a_name(word)
}

/// Whether a word is a code with one symbol that no code has, like O for Q.
fn has_one_typo(word: &str) -> bool {
    word.len().abs_diff(Code::LEN) <= 1 && foreign_symbols(word) <= 1 && is_unlike_a_name(word)
}

fn foreign_symbols(word: &str) -> usize {
    word.bytes().filter(|byte| !SYMBOLS.contains(byte)).count()
}

/// Names have vowels, which in `Hrytsyshyn` are Ys, and any digits at their end.
/// A number or a held key is no code either.
fn is_unlike_a_name(word: &str) -> bool {
    let letters: HashSet<u8> = word.bytes().filter(u8::is_ascii_uppercase).collect();
    let is_consonant = |c: char| c.is_ascii_uppercase() && !"AEIOUY".contains(c);
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut runs = stem.split(|c: char| !is_consonant(c));
    let has_inner_digit = stem.contains(|c: char| c.is_ascii_digit());
    letters.len() >= MIN_LETTERS && (has_inner_digit || runs.any(|run| run.len() >= CONSONANT_RUN))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop, prop_assert, proptest};
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_code_is_found_whatever_stands_around_it() {
        for line in [
            "BCD34-FGH79",
            "bcd 34f gh 79",
            "joinBCD34-FGH79",
            "joinbcd34fgh79",
            "join-BCD34-FGH79",
            "join: BCD34-FGH79",
            "jion BCD34-FGH79",
            "Ada Lind BCD34 FGH79",
            "BCD34-FGH79 Ada",
            "http://192.168.1.20:4080/#join=BCD34-FGH79",
        ] {
            assert_eq!(Code::find(line).expect(line).to_string(), "BCD34-FGH79");
            assert!(Code::resembles(line), "{line}");
        }
    }

    #[test]
    fn most_codes_can_be_given_out() {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let mut code = || {
            let symbols = [(); Code::LEN].map(|()| SYMBOLS[dice.random_range(..SYMBOLS.len())]);
            Code::parse(str::from_utf8(&symbols).unwrap()).unwrap()
        };
        let usable = (0..1000).filter(|_| code().is_recognisable()).count();
        assert!(usable > 500, "{usable} of 1000: more than a bit is lost");
    }

    #[test]
    fn names_do_not_resemble_codes() {
        for name in [
            "Krzysztof",
            "Ruth Smith",
            "Kurt Sturtz",
            "Ernst Schmidt",
            "JR Schwartz",
            "Mr Schmidt",
            "Brandt-Schmidt",
            "Hrytsyshyn",
            "Grzegorz Brzęczyszczykiewicz",
            "Cyd Smyth",
            "Lynn Flynn",
            "Joining",
            "Jonathan Smyth",
            "bot23456789",
            "s2024337",
            "3479347934",
            "player4797",
            "xxxxxxxxxx",
            "李雷李雷李雷李雷李雷",
        ] {
            assert!(!Code::resembles(name), "{name}");
        }
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn a_new_code_with_any_one_slip_still_resembles_a_code(
            symbols in prop::array::uniform10(prop::sample::select(&SYMBOLS[..])),
            lead in prop::sample::select(&["", "join", "join-", "jion ", "Ada "][..]),
            hyphen in prop::sample::select(&["", "-", " "][..]),
            (at, slip) in (0..Code::LEN, "[A-Z0-9]?"),
        ) {
            let mut code = String::from_utf8(symbols.into()).unwrap();
            if Code::parse(&code).unwrap().is_recognisable() {
                code.replace_range(at..=at, &slip);
                let line = format!("{lead}{}{hyphen}{}", &code[..5], &code[5..]);
                prop_assert!(Code::resembles(&line), "{line}");
            }
        }
    }
}
