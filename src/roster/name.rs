//! Students' names. Unlike a player's name, a student's is whatever the school's list says.

use std::fmt;

use anyhow::{Result, bail, ensure};
use caseless::Caseless;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::screen::is_invisible;

const MAX_CHARS: usize = 100;
const SUFFIXES: [&str; 5] = ["jr", "sr", "ii", "iii", "iv"];

/// One line of text that the whole class may see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StudentName(String);

impl StudentName {
    pub fn new(typed: &str) -> Result<Self> {
        let is_bidi_control =
            |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let visible = typed
            .chars()
            .filter(|&c| !is_invisible(c) && !is_bidi_control(c));
        let text: String = visible.nfc().collect();
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>();
        let name = name.join(" ");
        ensure!(name.contains(char::is_alphanumeric), "the name is missing");
        let fits = name.chars().count() <= MAX_CHARS;
        ensure!(fits, "the name is longer than {MAX_CHARS} characters");
        if name.split(' ').any(is_email) {
            bail!("the name holds an email address, and the whole class sees names");
        } else if is_id(&name) {
            bail!("the name looks like an ID, and the whole class sees names");
        }
        Ok(Self(name))
    }

    /// Reads a name that stands in one cell, where it may be `Last, First`, or
    /// have an email address after it, as a mail program writes it.
    pub fn from_cell(cell: &str) -> Result<Self> {
        let words = cell.split_whitespace().filter(|word| !is_email(word));
        let rest = words.collect::<Vec<_>>().join(" ");
        let cell = if rest.is_empty() { cell } else { &rest };
        let cell = cell.trim_end_matches([' ', ',']);
        let is_suffix = |part: &str| SUFFIXES.contains(&&*part.to_lowercase().replace('.', ""));
        let is_word = |part: &str| part.starts_with(|c: char| c.is_alphabetic() || c == '\'');
        let parts: Vec<_> = cell.split([',', '\u{ff0c}']).map(str::trim).collect();
        let spoken = match parts[..] {
            _ if !parts.iter().all(|part| is_word(part)) => cell.into(),
            [last, first] if !is_suffix(first) => format!("{first} {last}"),
            [last, suffix, first] | [last, first, suffix] if is_suffix(suffix) => {
                format!("{first} {last} {suffix}")
            }
            _ => cell.to_owned(),
        };
        Self::new(&spoken)
    }

    /// A name that has been checked before it was stored.
    pub fn stored(name: &str) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A name as it is compared.
    pub fn key(name: &str) -> String {
        name.chars().default_case_fold().nfkc().collect()
    }

    /// A name's words in any order, without case or accents: a teacher types in a hurry.
    pub fn words(name: &str) -> Vec<String> {
        let key: String = Self::key(name)
            .nfd()
            .filter(|&c| !is_combining_mark(c))
            .collect();
        let words = key.split([' ', ',']).filter(|word| !word.is_empty());
        let mut words: Vec<_> = words.map(str::to_owned).collect();
        words.sort_unstable();
        words
    }

    /// The indexes of the names that `who` fits: as a seat's number, as the whole name, or else
    /// as some of its words.
    pub fn find(who: &str, names: &[&str]) -> Vec<usize> {
        let typed = Self::words(who);
        let all = |fits: &dyn Fn(&[String]) -> bool| -> Vec<usize> {
            (0..names.len())
                .filter(|&n| fits(&Self::words(names[n])))
                .collect()
        };
        let found = match who.trim().trim_start_matches('#').parse::<usize>() {
            Ok(seat) => (0..names.len()).filter(|n| n + 1 == seat).collect(),
            Err(_) => all(&|name| *name == typed),
        };
        match found.is_empty() && who.contains(char::is_alphabetic) {
            true => all(&|name| typed.iter().all(|word| name.contains(word))),
            false => found,
        }
    }
}

impl fmt::Display for StudentName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn is_email(word: &str) -> bool {
    let parts = word.split_once('@');
    parts.is_some_and(|(user, host)| user.contains(char::is_alphanumeric) && host.contains('.'))
}

/// Whether a text is all digits, or has more in a row than `Team 12` or `Robot 3000` has.
pub(super) fn is_id(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    text.chars().all(|c| c.is_ascii_digit()) || numbers.any(|digits| digits.len() > 4)
}
