//! The host's own words, made fit for every player's screen.

use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::grid::is_control;
use super::{Message, count, display_width};
use crate::text::visible;

/// Leaves room for a margin, or for the `! ` before a line client's notice.
const COLS: usize = 76;
/// A column can hold a letter with several accents.
const BYTES_PER_LINE: usize = 12 * COLS;

/// Tidies a text, and breaks it into at most `max_lines` lines.
pub fn bulletin(typed: &str, max_lines: usize) -> Result<String> {
    let too_long = || {
        let lines = count(max_lines, "line");
        format!("it is too long: the limit is {lines} of {COLS} columns")
    };
    ensure!(typed.len() <= max_lines * BYTES_PER_LINE, too_long());
    let visible: String = visible(typed).nfc().collect();
    let tidy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = visible.split(['\r', '\n']).map(tidy).collect();
    // Scripts take "> " for a prompt.
    let text = lines.join("\n").trim().replace("> ", ">");

    if let Some(c) = text.chars().find(|&c| c != '\n' && is_control(c)) {
        bail!("it holds the control character U+{:04X}", u32::from(c));
    }
    let message = Message::plain(text);
    let lines: Vec<_> = message.wrapped(COLS).collect();
    ensure!(lines.len() <= max_lines, too_long());
    ensure!(
        lines.iter().all(|line| display_width(line) <= COLS),
        "it has more than {COLS} columns with no space to break the line at"
    );
    Ok(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_tidied_and_cannot_pass_for_a_prompt() {
        let typed = "\u{feff}\r\n Cafe\u{301}\u{a0}at\t14:00 \r\n\r\nmenu ->\u{200b}  scores\n";
        let tidy = bulletin(typed, 2).unwrap();
        assert_eq!(tidy, "Café at 14:00\nmenu ->scores");
        assert_eq!(bulletin(&tidy, 2).unwrap(), tidy);
    }

    #[test]
    fn a_text_that_would_harm_a_screen_is_refused() {
        for (typed, cause) in [
            ("a\x1b[2J", "U+001B"),
            ("a\u{202e}b", "U+202E"),
            ("a\u{9b}b", "U+009B"),
            ("a\nb\nc", "2 lines of 76 columns"),
            (&"word ".repeat(31), "too long"),
            (&"李".repeat(39), "no space"),
        ] {
            let error = bulletin(typed, 2).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
