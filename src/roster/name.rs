//! Students' names. Unlike a player's name, a student's is whatever the school's list says.

use std::fmt;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::name_parts::NameParts;
use crate::text::visible;

const MAX_CHARS: usize = 100;

/// One line of text that the whole class may see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StudentName(String);

impl StudentName {
    pub fn new(typed: &str) -> Result<Self> {
        let is_bidi_control =
            |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let text: String = visible(&typed.replace(is_bidi_control, "")).nfc().collect();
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

    /// Reads a name that stands in one cell, where it may be `Last, First`.
    pub fn from_cell(cell: &str) -> Result<Self> {
        Self::new(&NameParts::from_cell(cell).full_name(None))
    }

    /// A name that has been checked before it was stored.
    pub fn stored(name: &str) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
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
