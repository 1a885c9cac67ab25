//! The commands that work in more than one state.

use unicode_normalization::UnicodeNormalization;

use super::Mode;
use crate::screen::{Message, quoted};

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Help,
    Scores(&'a str),
    Mode(&'a str),
    Quit,
    Menu,
    Resign,
}

impl<'a> Command<'a> {
    /// Reads a tidied line. At the name prompt, words that could do nothing
    /// there are left to be names.
    pub fn parse(line: &'a str, greeting: bool) -> Option<Self> {
        Some(match line.split_once(' ').unwrap_or((line, "")) {
            ("help", _) | ("?", "") => Self::Help,
            ("scores", rest) => Self::Scores(rest),
            ("mode", rest) => Self::Mode(rest),
            ("quit", "") => Self::Quit,
            ("menu", "") if !greeting => Self::Menu,
            ("resign", "") if !greeting => Self::Resign,
            _ => return None,
        })
    }
}

/// The mode that `mode WHICH` asks for, with the message that confirms it.
pub fn mode(which: &str, current: Mode) -> Result<(Mode, Message), Message> {
    const KEYS: &str = "Mode keys: colour and arrow keys. For plain text, type: mode lines";
    const LINES: &str = "Mode lines: plain text. For colour and arrow keys, type: mode keys";
    match (which, current) {
        ("keys" | "key", _) => Ok((Mode::Keys, Message::plain(KEYS))),
        ("lines" | "line", _) => Ok((Mode::Lines, Message::plain(LINES))),
        ("", Mode::Keys) => Err(Message::plain(KEYS)),
        ("", Mode::Lines) => Err(Message::plain(LINES)),
        (other, _) => Err(Message::warning(format!(
            "{} is not a mode. Try mode lines, or mode keys.",
            quoted(other)
        ))),
    }
}

/// A line in lower case with single spaces. The wide letters that East Asian
/// keyboards type become plain ones, and a file's byte-order mark is dropped.
pub fn tidy(typed: &str) -> String {
    let lower = match typed.is_ascii() {
        true => typed.to_ascii_lowercase(),
        false => {
            let chars = typed.chars().filter(|&c| c != '\u{feff}').nfkc();
            chars.flat_map(char::to_lowercase).collect()
        }
    };
    let mut line = String::with_capacity(lower.len());
    for word in lower.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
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
        ] {
            assert_eq!(tidy(typed), "right 5,d");
        }
    }
}
