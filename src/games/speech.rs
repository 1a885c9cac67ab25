//! What the games share in telling their pictures in words.

use crate::screen::{Point, capitalised};

/// The most that a move's answer has, so that it fits 200 characters with its prompt.
pub const MOVE_CHARS: usize = 185;

/// What a player can ask about a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Where the player is, and what matters there.
    Place,
    /// The figures beside the picture.
    Status,
    /// What lies around a cell, or around the player.
    Around(Option<Point>),
    /// The clues that still have a hidden cell beside them. Pages count from 1.
    Clues {
        page: usize,
    },
    /// The hidden cells that the picture marks as safe.
    Safe,
    /// Why the last step was a guess, or the last hint's cell is safe.
    Reason,
    /// Counted from 1. `None` is the player's own.
    Row(Option<usize>),
    Column(Option<usize>),
}

/// A line of cells that are counted from 1, like `1 to 4, hidden; at 5, clue 2`.
fn runs(cells: &[String]) -> String {
    let mut last = 0;
    let run = |cells: &[String]| {
        let first = last + 1;
        last += cells.len();
        match cells.len() {
            1 => format!("at {first}, {}", cells[0]),
            _ => format!("{first} to {last}, {}", cells[0]),
        }
    };
    Vec::from_iter(cells.chunk_by(String::eq).map(run)).join("; ")
}

/// Reads a row or a column. `cell` gives the words for a place along it, from 1 to `len`.
pub fn line(
    noun: &str,
    number: usize,
    lines: usize,
    len: usize,
    cell: impl Fn(usize) -> String,
) -> String {
    match (1..=lines).contains(&number) {
        true => format!(
            "{} {number}: {}.",
            capitalised(noun),
            runs(&Vec::from_iter((1..=len).map(cell)))
        ),
        false => format!("The {noun}s are 1 to {lines}."),
    }
}

/// How to get somewhere, like `3 right and 2 down`.
pub fn offset(right: i32, down: i32) -> String {
    let part = |by: i32, ways: [&str; 2]| {
        (by != 0).then(|| format!("{} {}", by.abs(), ways[usize::from(by > 0)]))
    };
    let parts = [part(right, ["left", "right"]), part(down, ["up", "down"])];
    let text = Vec::from_iter(parts.into_iter().flatten()).join(" and ");
    if text.is_empty() { "here".into() } else { text }
}

/// The news as one sentence, and then the sentence on the place. A text that would be too long
/// loses its last clauses, which matter least.
pub fn after_news(news: &str, place: &str) -> String {
    let mut text = String::new();
    for sentence in news
        .split_inclusive(['.', '!', '\n'])
        .map(str::trim)
        .filter(|it| !it.is_empty())
    {
        match text.pop() {
            None => text += sentence,
            Some(_) => {
                let mut letters = sentence.chars();
                text += "; ";
                text.extend(
                    letters
                        .next()
                        .map(|c| c.to_ascii_lowercase())
                        .into_iter()
                        .chain(letters),
                );
            }
        }
    }
    let mut text = format!("{text} {place}").trim().to_owned();
    while let Some(cut) = text.rfind(';').filter(|_| text.len() > MOVE_CHARS) {
        text.replace_range(cut.., ".");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn news_is_one_sentence_and_a_long_text_loses_its_last_clauses() {
        assert_eq!(
            after_news("Got one! Two to go.", "At 3."),
            "Got one; two to go. At 3."
        );
        let place = format!("At 3; near; {}.", "far ".repeat(50));
        assert_eq!(after_news("", &place), "At 3; near.");
    }
}
