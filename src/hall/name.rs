//! Players' names.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anyhow::Context;
use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup as Group, UnicodeGeneralCategory};
use unicode_security::skeleton;
use unicode_segmentation::UnicodeSegmentation;

use crate::screen::display_width;
use crate::store::Player;
use crate::text::{is_joiner, visible};

/// Marks on one letter. Tibetan and Burmese need about five; more spill over other rows.
const MAX_MARKS: usize = 6;
/// Spaces and the signs that names really have. `>`, `|` and `:` would let a
/// name pass for a prompt, a map row or a status.
const SIGNS: &str = " '-_.\u{b7}\u{30fb}\u{f0b}";

/// A name that is safe on any screen and in the log. Names that differ only in
/// case, in their joiners or in how they are encoded are equal.
#[derive(Clone, Debug)]
pub struct Name(Arc<Player>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("A name needs a letter or a digit, like: Ada")]
    Empty,
    #[error(
        "That name is too long: the limit is {} columns. Try one like: Ada",
        Name::MAX_COLS
    )]
    TooLong,
    #[error("A name cannot hold {}. Use letters, digits and ' - _ . like: Ada", shown(*.0))]
    Character(char),
    #[error("That name has a stray accent. Type it again, like: Ada")]
    Marks,
    #[error("That is a command. Type a name, like: Ada")]
    Command,
}

impl Name {
    pub const MAX_COLS: usize = 32;

    pub fn parse(typed: &str) -> Result<Self, NameError> {
        let normal = |text: &str| -> String {
            let text = visible(text);
            text.chars()
                .map(plain_sign)
                .nfkc()
                .map(plain_sign)
                .collect()
        };
        // Twice, as the first pass can change the letters beside a joiner.
        let text = normal(&normal(typed));
        let words: Vec<&str> = text.split([' ', '\t']).filter(|w| !w.is_empty()).collect();
        let name = words.join(" ");
        check(&name)?;
        // Unicode's compatibility caseless match, recomposed.
        let letters = name.replace(is_joiner, "");
        let folded = letters.nfd().default_case_fold().nfkd().default_case_fold();
        let key: String = folded.nfkc().collect();
        if key == "quit" || matches!(key.split(' ').next(), Some("help" | "scores" | "mode")) {
            return Err(NameError::Command);
        }
        Ok(Self(Arc::new(Player { key, name })))
    }

    /// Parses a name in a host's command. The error repeats what was typed.
    pub fn from_host(typed: &str) -> anyhow::Result<Self> {
        Self::parse(typed).with_context(|| format!("{typed:?} is no name"))
    }

    pub(super) fn from_player(player: Player) -> Self {
        Self(Arc::new(player))
    }

    pub(super) fn player(&self) -> &Player {
        &self.0
    }

    /// How the name looks, as it is spelt and in small letters. Names that share
    /// a shape can be taken for each other (Unicode's UTS 39).
    pub(super) fn shapes(&self) -> Vec<String> {
        let shape = |text: &String| -> String {
            skeleton(&text.replace(is_joiner, ""))
                .default_case_fold()
                .collect()
        };
        let mut shapes = vec![shape(&self.0.name), shape(&self.0.key)];
        shapes.dedup();
        shapes
    }

    /// The name with a number after it, and shortened if that does not fit.
    pub(super) fn numbered(&self, number: u32) -> Option<Self> {
        let text = self.as_str();
        let graphemes = text.grapheme_indices(true).rev();
        let cuts = graphemes.map(|(at, last)| at + last.len());
        let mut tries = cuts.map(|end| Self::parse(&format!("{}{number}", &text[..end])));
        tries.find_map(Result::ok)
    }

    pub fn as_str(&self) -> &str {
        &self.0.name
    }
}

fn check(name: &str) -> Result<(), NameError> {
    // `None` until there is a letter to carry a mark.
    let mut marks: Option<usize> = None;
    for (at, c) in name.char_indices().filter(|&(_, c)| !is_joiner(c)) {
        marks = match (c.general_category_group(), marks) {
            (Group::Letter | Group::Number, _) => Some(0),
            (Group::Mark, Some(count)) if count < MAX_MARKS => Some(count + 1),
            (Group::Mark, _) => return Err(NameError::Marks),
            _ if SIGNS.contains(c) => None,
            // A slash stands inside a word, as in `s/o`. So `/help` is no name.
            (_, Some(_)) if c == '/' && name[at + 1..].starts_with(char::is_alphabetic) => None,
            _ => return Err(NameError::Character(c)),
        };
    }
    if !name.chars().any(char::is_alphanumeric) {
        Err(NameError::Empty)
    } else if display_width(name) > Name::MAX_COLS || name.len() > 12 * Name::MAX_COLS {
        Err(NameError::TooLong)
    } else {
        Ok(())
    }
}

/// Phones and word processors type these for an apostrophe or a hyphen.
fn plain_sign(c: char) -> char {
    match c {
        '`' | '\u{b4}' | '\u{2bc}' | '\u{2018}' | '\u{2019}' => '\'',
        '\u{2010}'..='\u{2014}' => '-',
        _ => c,
    }
}

fn shown(c: char) -> String {
    match c.general_category_group() {
        _ if c.is_ascii_graphic() => format!("\"{c}\""),
        Group::Symbol => "emoji or symbols".into(),
        Group::Punctuation => "that punctuation mark".into(),
        _ => format!("the hidden U+{:04X}", u32::from(c)),
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.key.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn any_script_is_fine() {
        for name in [
            "José",
            "李雷",
            "Siti Nur 2",
            "O'Brien",
            "محمد",
            "प्रिया",
            "สมศักดิ์",
            "김민준",
            "7",
            "Arun s/o Mani",
            "حسن\u{200c}زاده",
            "ප්\u{200d}රියා",
        ] {
            assert_eq!(Name::parse(name).unwrap().as_str(), name);
        }
    }

    #[test]
    fn names_are_tidied() {
        for (typed, expected) in [
            ("  Siti \t Nur\u{a0}2 ", "Siti Nur 2"),
            ("Jose\u{301}", "José"),
            ("O\u{2019}Brien", "O'Brien"),
            ("O\u{b4}Brien", "O'Brien"),
            ("\u{feff}Ａｄａ\u{200e}", "Ada"),
        ] {
            assert_eq!(Name::parse(typed).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn case_does_not_matter_and_accents_do() {
        for (a, b) in [
            ("JOSÉ", "jose\u{301}"),
            ("Straße", "STRASSE"),
            ("ΟΔΟΣ", "οδος"),
            ("حسن\u{200c}زاده", "حسنزاده"),
        ] {
            assert_eq!(Name::parse(a), Name::parse(b));
            let [a, b] = [a, b].map(|it| Name::parse(it).unwrap().shapes());
            assert!(a.iter().any(|shape| b.contains(shape)));
        }
        assert_ne!(Name::parse("José"), Name::parse("Jose"));
    }

    #[test]
    fn a_bad_name_is_refused_with_its_cause() {
        for (typed, error) in [
            ("a\u{202e}b", NameError::Character('\u{202e}')),
            ("a\u{2066}b", NameError::Character('\u{2066}')),
            ("a\x1b[2J", NameError::Character('\x1b')),
            ("a\u{85}b", NameError::Character('\u{85}')),
            ("a> b", NameError::Character('>')),
            ("/help", NameError::Character('/')),
            ("Ada \u{1f600}", NameError::Character('\u{1f600}')),
            ("...", NameError::Empty),
            ("QU\u{200b}IT", NameError::Command),
            ("scores all", NameError::Command),
            ("\u{3164}", NameError::Empty),
            ("\u{301}a", NameError::Marks),
            (&format!("x{}", "\u{300}".repeat(7)), NameError::Marks),
            (&"a".repeat(33), NameError::TooLong),
            (&"李".repeat(17), NameError::TooLong),
        ] {
            let text = error.to_string();
            let is_plain = text.is_ascii() && !text.contains("> ");
            assert!(is_plain && text.len() < 80, "{text}");
            assert_eq!(Name::parse(typed), Err(error));
        }
        assert!(Name::parse(&"李".repeat(16)).is_ok());
    }

    #[test]
    fn a_numbered_name_still_fits() {
        let numbered = |name: &str| Name::parse(name).unwrap().numbered(12).unwrap().to_string();
        assert_eq!(numbered("Ada"), "Ada12");
        assert_eq!(numbered(&"李".repeat(16)), format!("{}12", "李".repeat(15)));
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn an_accepted_name_is_harmless_and_stable(typed in "[\\pL\\pM\\p{Cf}\\p{Cc}\\pZ'a-z]{1,4}") {
            if let Ok(name) = Name::parse(&typed) {
                let letters = name.as_str().chars().filter(|&c| !is_joiner(c));
                let mut groups = letters.map(|c| c.general_category_group());
                prop_assert!(groups.all(|group| group != Group::Other));
                let again = Name::parse(name.as_str()).unwrap();
                prop_assert_eq!(again.player(), name.player());
            }
        }
    }
}
