//! Sentences for the player.

use std::time::Duration;

use super::{Style, TEXT_COLS, display_width};

/// The longest piece of a player's input that a message repeats.
const QUOTE_CHARS: usize = 14;

/// A sentence about what happened, shown above the prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub text: String,
    pub style: Style,
}

impl Message {
    pub fn plain(text: impl Into<String>) -> Self {
        Self::styled(text, Style::PLAIN)
    }

    pub fn good(text: impl Into<String>) -> Self {
        Self::styled(text, Style::GREEN.bold())
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self::styled(text, Style::YELLOW.bold())
    }

    pub fn bad(text: impl Into<String>) -> Self {
        Self::styled(text, Style::RED.bold())
    }

    pub fn styled(text: impl Into<String>, style: Style) -> Self {
        let text = text.into();
        Self { text, style }
    }

    pub fn is_bad(&self) -> bool {
        self.style == Self::bad("").style
    }

    /// The text, broken at spaces into lines that fit the standard screen.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.wrapped(TEXT_COLS)
    }

    /// The text, broken at its line ends, and at spaces into lines of at most `cols` columns.
    pub fn wrapped(&self, cols: usize) -> impl Iterator<Item = &str> {
        let mut rest = self.text.as_str();
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let mut end = rest.find('\n').unwrap_or(rest.len());
            // No text has more columns than bytes, so a short line needs no measuring.
            while end > cols && display_width(&rest[..end]) > cols {
                let Some(space) = rest[..end].rfind(' ') else {
                    break;
                };
                end = space;
            }
            let line = &rest[..end];
            rest = rest[end..].trim_start();
            Some(line)
        })
    }
}

/// A number with its noun: `1 step`, `2 steps`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// Gives a capital to a text that begins with an ASCII character.
pub fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

/// A time in minutes, seconds and tenths: `1:01.2`.
pub fn clock(millis: i64) -> String {
    let tenths = millis / 100;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// A time that is running out, in minutes and seconds: `4:59`. It reads `0:00`
/// only once it is up.
pub fn countdown(left: Duration) -> String {
    let seconds = whole_seconds(left);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The seconds of a time that is running out, rounded up.
pub fn whole_seconds(left: Duration) -> usize {
    left.as_millis().div_ceil(1000) as usize
}

/// Like `1st`, `12th` or `23rd`.
pub fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// Any text as a player may be shown it: cut to a width, and unable to pass for
/// a prompt, a map row or a status.
pub fn fitted(text: &str, cols: usize) -> String {
    let mut text = text.replace(['>', '|', ':'], "?");
    if display_width(&text) > cols {
        while display_width(&text) + 2 > cols && text.pop().is_some() {}
        text += "..";
    }
    text
}

/// The text with spaces after it, up to a width on screen.
pub fn padded(text: &str, cols: usize) -> String {
    let pad = cols.saturating_sub(display_width(text));
    format!("{text}{:pad$}", "")
}

/// A player's input made fit to repeat: short, ASCII, and unable to pass for a
/// prompt, a map row or a status.
pub fn quoted(input: &str) -> String {
    let safe = |c: char| (c == ' ' || c.is_ascii_graphic()) && !">|:".contains(c);
    let mut chars = input.chars().map(|c| if safe(c) { c } else { '?' });
    let shown: String = chars.by_ref().take(QUOTE_CHARS).collect();
    let more = if chars.next().is_some() { "..." } else { "" };
    format!("\"{shown}{more}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_spaces_by_display_width() {
        let message = Message::plain("one 李雷 three unbreakable");
        let lines: Vec<_> = message.wrapped(8).collect();
        assert_eq!(lines, ["one 李雷", "three", "unbreakable"]);
        assert_eq!(Message::default().lines().count(), 0);
    }

    #[test]
    fn any_text_is_made_to_fit() {
        assert_eq!(fitted("a> |Lives: 3", 12), "a? ?Lives? 3");
        assert_eq!(fitted("李雷李雷李雷", 7), "李雷..");
    }

    #[test]
    fn quoted_input_cannot_pass_for_output() {
        assert_eq!(quoted("a> é\x1b|b: 1"), r#""a? ???b? 1""#);
        assert_eq!(quoted(&"x".repeat(99)), r#""xxxxxxxxxxxxxx...""#);
    }
}
