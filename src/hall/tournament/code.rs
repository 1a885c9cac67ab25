//! The codes that take a seat.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Mutex;

use crate::hall::alphabet::Alphabet;
use crate::store::{ClassId, TournamentId};
use crate::util::lock;

/// No two of these symbols look alike, and without vowels they spell no word.
pub(super) const SYMBOLS: &[u8; 24] = b"3479BCDFGHJKMNPQRSTVWXYZ";
const ALPHABET: Alphabet = Alphabet {
    symbols: SYMBOLS,
    misread: &[
        (b'8', b'B'),
        (b'6', b'G'),
        (b'5', b'S'),
        (b'2', b'Z'),
        (b'U', b'V'),
    ],
};

/// At least 43 random bits. It has no `Debug`, so that it cannot end up in the log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Code([u8; Self::LEN]);

impl Code {
    pub const LEN: usize = 10;

    fn random() -> Self {
        let mut codes = std::iter::repeat_with(|| Self(ALPHABET.random()));
        codes.find(Self::is_usable).expect("the codes never end")
    }

    /// Whether the code may be given out. Typed over another student's real-time run, it must not
    /// give that run up.
    pub(super) fn is_usable(&self) -> bool {
        let could_resign = self.0.windows(2).any(|keys| matches!(keys, b"QY" | b"QQ"));
        self.is_recognisable() && !could_resign
    }

    /// Whether the code is unlike a name with any one symbol dropped or changed: it then still has
    /// a digit with letters after it, and several different letters.
    pub(super) fn is_recognisable(&self) -> bool {
        let digits = self.0[..7].iter().filter(|symbol| symbol.is_ascii_digit());
        let is_used = |letter: &&u8| letter.is_ascii_uppercase() && self.0[1..9].contains(letter);
        digits.count() >= 2
            && self.0[7..9].iter().all(u8::is_ascii_uppercase)
            && SYMBOLS.iter().filter(is_used).count() >= 4
    }

    pub fn parse(typed: &str) -> Option<Self> {
        ALPHABET.parse(typed).map(Self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::hall) enum CodeOwner {
    Tournament(TournamentId),
    Class(ClassId),
}

/// What each code belongs to. A code that was reset stays here, and its owner refuses it.
#[derive(Default)]
pub(in crate::hall) struct CodeIndex(Mutex<HashMap<Code, CodeOwner>>);

impl CodeIndex {
    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }

    pub fn find(&self, code: Code) -> Option<CodeOwner> {
        lock(&self.0).get(&code).copied()
    }

    /// Codes that differ from each other and from all that are in use, in their stored form.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        let mut given = HashSet::new();
        let codes = std::iter::repeat_with(Code::random);
        let unused = codes.filter(move |&code| self.find(code).is_none() && given.insert(code));
        unused.map(|code| code.to_string())
    }

    pub fn one_unused(&self) -> String {
        self.unused().next().expect("the codes never end")
    }

    pub fn insert(&self, stored: &str, owner: CodeOwner) {
        lock(&self.0).extend(Code::parse(stored).map(|code| (code, owner)));
    }

    pub fn remove(&self, stored: &str) {
        Code::parse(stored).and_then(|code| lock(&self.0).remove(&code));
    }

    pub fn remove_all(&self, of: CodeOwner) {
        lock(&self.0).retain(|_, owner| *owner != of);
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = String::from_utf8_lossy(&self.0);
        let (first, second) = text.split_at(Self::LEN / 2);
        write!(f, "{first}-{second}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_copy_it() {
        for typed in [
            "BGSZV-3479X",
            " bgszv3479x ",
            "8652u 3479x",
            "\"ＢＧＳＺＶ\u{2013}3479X\".",
        ] {
            assert_eq!(Code::parse(typed).expect(typed).to_string(), "BGSZV-3479X");
        }
        for typed in ["", "BGSZV-3479", "BGSZV-3479XX", "BGSZV-3479O"] {
            assert!(Code::parse(typed).is_none(), "{typed}");
        }
    }

    #[test]
    fn every_place_takes_every_symbol_that_it_may_and_no_look_alike() {
        let codes = (0..2000).map(|_| Code::random());
        let placed = codes.flat_map(|code| code.0.into_iter().enumerate());
        let seen: HashSet<_> = placed.collect();
        assert_eq!(seen.len(), 8 * 24 + 2 * 20);
        let look_alikes = b"0O1IL8652U";
        assert!(!seen.iter().any(|(_, symbol)| look_alikes.contains(symbol)));
    }
}
