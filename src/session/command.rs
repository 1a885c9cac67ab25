//! The commands that work in more than one state.

use unicode_normalization::UnicodeNormalization;

use super::refusal::Code;
use super::{Mode, Next};
use crate::screen::{Message, quoted};

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Help,
    Scores(&'a str),
    Mode(&'a str),
    Quit,
    Menu,
    Resign,
    Again,
    Protect {
        anew: bool,
    },
    /// With the whole line.
    ProtectSsh(&'a str),
    Me(&'a str),
    Who(&'a str),
    Watch(&'a str),
    Replay(&'a str),
    Join(&'a str),
    Battle(&'a str),
    Play,
    Code,
    Leave,
}

impl<'a> Command<'a> {
    /// Reads a tidied line. At the name prompt only five words are commands: any
    /// other may be a stored name.
    pub fn parse(line: &'a str, greeting: bool) -> Option<Self> {
        Some(match line.split_once(' ').unwrap_or((line, "")) {
            ("help", _) | ("?", "") => Self::Help,
            ("scores", rest) => Self::Scores(rest),
            ("mode", rest) => Self::Mode(rest),
            ("quit", "") => Self::Quit,
            ("join", rest) => Self::Join(rest),
            _ if greeting => return None,
            ("menu", "") => Self::Menu,
            ("resign", "") => Self::Resign,
            ("again", "") => Self::Again,
            ("protect", rest @ ("" | "new")) => Self::Protect {
                anew: rest == "new",
            },
            ("protect", rest) if rest.starts_with("ssh") => Self::ProtectSsh(line),
            ("play", "") => Self::Play,
            ("code", "") => Self::Code,
            ("leave", "") => Self::Leave,
            ("battle", rest) => Self::Battle(rest),
            ("me", rest) => Self::Me(rest),
            ("who", rest) => Self::Who(rest),
            ("watch", rest) => Self::Watch(rest),
            ("replay", rest) => Self::Replay(rest),
            _ => return None,
        })
    }
}

/// Whether a word for turning a page or a frame goes forward.
pub fn turn(line: &str) -> Option<bool> {
    match line {
        "next" | "more" => Some(true),
        "back" | "prev" | "previous" => Some(false),
        _ => None,
    }
}

/// Carries out `mode WHICH`. With no word, it tells the current mode.
pub(super) fn mode(which: &str, current: Mode) -> Next {
    let about = |mode: Mode| {
        Message::plain(match mode {
            Mode::Keys => "Mode keys: colour and arrow keys. For plain text, type: mode lines",
            Mode::Lines => "Mode lines: plain text. For colour and arrow keys, type: mode keys",
            Mode::Json => "Mode json: an object on each line. For plain text, type: mode lines",
        })
    };
    let mode = match which {
        "" => return Next::Stay(about(current)),
        "keys" | "key" => Mode::Keys,
        "lines" | "line" => Mode::Lines,
        "json" => Mode::Json,
        other => {
            let why = format!(
                "{} is not a mode. Try mode lines, or mode keys.",
                quoted(other)
            );
            return Code::BadRequest.refuse(why);
        }
    };
    Next::Switch(mode, about(mode))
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
