//! Puts a name together from its parts, which stand in one cell or in several.

use unicode_script::{Script, UnicodeScript};

use super::NameOrder;
use super::name::is_email;

const SUFFIXES: [&str; 6] = ["jr", "jnr", "sr", "ii", "iii", "iv"];
/// What systems that insist on two names have in place of the one that somebody lacks.
const PLACEHOLDERS: [&str; 6] = ["FNU", "LNU", "NFN", "NLN", "N/A", "n/a"];

#[derive(Default)]
pub(super) struct NameParts {
    /// The whole name, if its parts cannot be told.
    pub given: String,
    pub family: String,
    pub suffix: String,
}

pub(super) fn is_suffix(word: &str) -> bool {
    SUFFIXES.contains(&&*word.to_lowercase().replace('.', ""))
}

/// Whether a part of a name is empty, a dot, a dash or the like.
pub(super) fn is_missing(part: &str) -> bool {
    !part.contains(char::is_alphanumeric) || PLACEHOLDERS.contains(&part)
}

/// The parts that are not missing, with spaces between them.
pub(super) fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !is_missing(part))).join(" ")
}

impl NameParts {
    pub fn new(given: &str, family: &str) -> Self {
        let (given, suffix) = match given.rsplit_once(' ') {
            Some((given, suffix)) if is_suffix(suffix) && !is_missing(family) => (given, suffix),
            _ => (given, ""),
        };
        Self {
            given: joined([given.trim_end_matches([' ', ','])]),
            family: joined([family]),
            suffix: suffix.into(),
        }
    }

    /// Reads a name that stands in one cell, where it may be `Last, First`, or
    /// have an email address after it, as a mail program writes it.
    pub fn from_cell(cell: &str) -> Self {
        let words = cell.split_whitespace().filter(|word| !is_email(word));
        let rest = words.collect::<Vec<_>>().join(" ");
        let cell = if rest.is_empty() { cell } else { &rest };
        let cell = cell.trim_end_matches([' ', ',']);
        let is_word = |part: &str| {
            is_missing(part) || part.starts_with(|c: char| c.is_alphabetic() || "'’‘".contains(c))
        };
        let parts: Vec<_> = cell
            .split([',', '\u{ff0c}', '\u{60c}'])
            .map(str::trim)
            .collect();
        let whole = || Self {
            given: cell.trim_start_matches(". ").trim_end_matches(" .").into(),
            ..Self::default()
        };
        match parts[..] {
            _ if !parts.iter().all(|part| is_word(part)) => whole(),
            [last, first] if !is_suffix(first) => Self::new(first, last),
            [last, suffix, first] | [last, first, suffix] if is_suffix(suffix) => Self {
                suffix: suffix.into(),
                ..Self::new(first, last)
            },
            _ => whole(),
        }
    }

    /// Puts the name that a student goes by, if they have one, in place of their given name.
    pub fn prefer(&mut self, preferred: &str) {
        let is_answer = ["none", "same", "no", "yes"].contains(&&*preferred.to_lowercase());
        let (given, family) = match (&*self.family, self.given.split_once(' ')) {
            _ if is_missing(preferred) || is_answer => return,
            ("", Some((_, rest))) if rest.contains(' ') => return,
            // Only of a whole name with two words can the given name be told.
            ("", Some((given, family))) => (given, family),
            (family, _) => (&*self.given, family),
        };
        let is_family = |word: &str| family.split([' ', '-']).any(|it| it == word);
        (self.given, self.family) = match preferred.rsplit_once(' ') {
            None if is_family(preferred) => (given.into(), family.into()),
            // Some lists have the whole preferred name in the column.
            Some((_, last)) if is_family(last) => {
                match preferred.strip_suffix(&format!(" {family}")) {
                    Some(given) => (given.into(), family.into()),
                    None => (preferred.into(), String::new()),
                }
            }
            // As in `Li Lei` and `Leo Li`, the first word was the family name.
            Some((_, last)) if last == given && self.family.is_empty() => {
                (preferred.into(), String::new())
            }
            _ => (preferred.into(), family.into()),
        };
    }

    /// With no `order`, a Chinese, Japanese or Korean family name comes first.
    pub fn full_name(&self, order: Option<NameOrder>) -> String {
        let is_east_asian =
            |c: char| [Script::Han, Script::Hangul, Script::Hiragana].contains(&c.script());
        let is_family_first = match order {
            Some(order) => order == NameOrder::FamilyFirst,
            None => self.family.starts_with(is_east_asian) && !self.given.is_ascii(),
        };
        let parts = match is_family_first {
            true => [&self.family, &self.given, &self.suffix],
            false => [&self.given, &self.family, &self.suffix],
        };
        Vec::from_iter(
            parts
                .into_iter()
                .filter(|it| !it.is_empty())
                .map(String::as_str),
        )
        .join(" ")
    }
}
