//! Recognises a code in a line, also a mistyped one.
//!
//! A mistyped code is told by its shape alone. Comparing it with the real codes would tell
//! somebody who guesses when they are close.

use std::collections::HashSet;

use crate::text::normalised;

use super::code::{Code, SYMBOLS};

/// A longer line is moves or a paste. The link on a seat's slip is shorter.
const MAX_LINE_BYTES: usize = 200;
/// With more symbols missing than this, a code cannot be guessed from the rest.
const MAX_MISSING: usize = 2;
/// A word with no vowel but Y is no name with this many consonants in a row.
const RUN_WITHOUT_VOWEL: usize = 5;
/// A word with a vowel needs this many consonants in a row, as `Mkrtchyan` is a name.
const RUN_WITH_VOWEL: usize = 7;
const VOWELS: [char; 6] = ['A', 'E', 'I', 'O', 'U', 'Y'];
/// A code has at least this many different letters.
const MIN_LETTERS: usize = 3;

impl Code {
    /// The code in a line, whatever stands before or after it: `joinCODE`, `jion CODE` or a link.
    pub fn find(line: &str) -> Option<Self> {
        let words = words(line)?;
        let pairs = words.windows(2).map(<[String]>::concat);
        let mut candidates = words.iter().cloned().chain(pairs).chain([words.concat()]);
        candidates.find_map(|text| {
            let tail = text.get(text.len().checked_sub(Self::LEN)?..)?;
            Self::parse(tail).or_else(|| Self::parse(&text[..Self::LEN]))
        })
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
        let is_code = |word: &String| has_most_of_a_code(word) || has_one_typo(word);
        let are_halves = |pair: &[String]| {
            let is_half = |word: &String| word.len().abs_diff(Self::LEN / 2) <= 1;
            let joined = pair.concat();
            // `Rhys Schmid` is two words, and `JR Schwartz` has other lengths than a code's halves.
            !pair.iter().all(|word| can_be_spoken(word))
                && (has_most_of_a_code(&joined)
                    || pair.iter().all(is_half) && has_one_typo(&joined))
        };
        words.iter().any(is_code) || words.windows(2).any(are_halves)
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
    let line: String = normalised(line).chars().map(plain).collect();
    Some(line.split_whitespace().map(String::from).collect())
}

fn can_be_spoken(word: &str) -> bool {
    word.contains(VOWELS) && !word.contains(|c: char| c.is_ascii_digit())
}

/// Whether a word is a code with some symbols missing, or has one inside it.
fn has_most_of_a_code(word: &str) -> bool {
    let len = word.len().clamp(Code::LEN - MAX_MISSING, Code::LEN - 1);
    let mut parts = (0..word.len()).filter_map(|start| word.get(start..start + len));
    parts.any(|part| foreign_symbols(part) == 0 && is_unlike_a_name(part, RUN_WITHOUT_VOWEL))
}

/// Whether a word is a code with one symbol that no code has, like O for Q.
fn has_one_typo(word: &str) -> bool {
    word.len().abs_diff(Code::LEN) <= 1
        && foreign_symbols(word) <= 1
        && is_unlike_a_name(word, RUN_WITH_VOWEL)
}

fn foreign_symbols(word: &str) -> usize {
    word.bytes().filter(|byte| !SYMBOLS.contains(byte)).count()
}

/// Names have vowels, which in `Hrytsyshyn` are Ys, and any digits at their end, as in `Ada7B`.
/// A number or a held key is no code either.
fn is_unlike_a_name(word: &str, consonants: usize) -> bool {
    let letters: HashSet<u8> = word.bytes().filter(u8::is_ascii_uppercase).collect();
    let is_consonant = |c: char| c.is_ascii_uppercase() && !VOWELS.contains(&c);
    let stem = word[..word.len() - 1].trim_end_matches(|c: char| c.is_ascii_digit());
    let mut runs = word.split(|c: char| !is_consonant(c));
    let has_inner_digit = stem.contains(|c: char| c.is_ascii_digit());
    letters.len() >= MIN_LETTERS && (has_inner_digit || runs.any(|run| run.len() >= consonants))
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
            "bcd34 fgh79",
            "joinBCD34-FGH79",
            "joinbcd34fgh79",
            "join-BCD34-FGH79",
            "join: BCD34-FGH79",
            "jion BCD34-FGH79",
            "Ada Lind BCD34 FGH79",
            "BCD34-FGH79 Ada",
            "BCD34-FGH79Ada",
            "bcd34fgh79join",
            "http://192.168.1.20:4080/#join=BCD34-FGH79",
        ] {
            assert_eq!(Code::find(line).expect(line).to_string(), "BCD34-FGH79");
            assert!(Code::resembles(line), "{line}");
        }
        assert!(Code::find("bcd 34f gh 79") == Code::parse("BCD34-FGH79"));
    }

    #[test]
    fn enough_codes_can_be_given_out() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut code = || {
            let symbols = [(); Code::LEN].map(|()| SYMBOLS[rng.random_range(..SYMBOLS.len())]);
            Code::parse(str::from_utf8(&symbols).unwrap()).unwrap()
        };
        let usable = (0..1000).map(|_| code()).filter(Code::is_usable).count();
        assert!(usable > 140, "{usable} of 1000 leaves a code under 43 bits");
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
            "Rhys Schmid",
            "Mark Grzyb",
            "Ani Mkrtchyan",
            "Schmidt7B",
            "Szymczyk7B",
            "Rhys Wynn 7B",
            "mcts-dqn-v3",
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
        #![proptest_config(seeded(20_000))]

        #[test]
        fn a_new_code_with_any_one_typo_still_resembles_a_code(
            symbols in prop::array::uniform10(prop::sample::select(&SYMBOLS[..])),
            lead in prop::sample::select(&["", "join", "join-", "jion ", "Ada "][..]),
            hyphen in prop::sample::select(&["", "-", " "][..]),
            (at, typo) in (0..Code::LEN, "[A-Z0-9]?"),
        ) {
            let mut code = String::from_utf8(symbols.into()).unwrap();
            if Code::parse(&code).unwrap().is_recognisable() {
                code.replace_range(at..=at, &typo);
                let line = format!("{lead}{}{hyphen}{}", &code[..5], &code[5..]);
                prop_assert!(Code::resembles(&line), "{line}");
            }
        }
    }
}
