//! Makes text that was written for the eye fit for the ear.

use std::time::Duration;

use crate::screen::{capitalised, count, fitted};

/// More than any name has.
const NAME_COLS: usize = 200;

/// The parts of a line between gaps of two or more spaces.
fn columns(line: &str) -> impl Iterator<Item = &str> {
    line.split("  ").map(str::trim).filter(|it| !it.is_empty())
}

/// A line with single spaces. A wider gap, which stands between two statements, ends the first.
pub fn tidy(line: &str) -> String {
    let mut parts = columns(line).peekable();
    let mut text = String::new();
    while let Some(part) = parts.next() {
        text += part;
        if parts.peek().is_some() {
            text += if part.ends_with(char::is_alphanumeric) {
                ". "
            } else {
                " "
            };
        }
    }
    text
}

/// A name in full, unable to pass for a prompt.
pub fn name(name: &str) -> String {
    fitted(name, NAME_COLS)
}

/// A screen reader would try to say a code as a word, so it is spelt too.
pub fn code(label: &str, code: &str) -> String {
    let group = |group: &str| Vec::from_iter(group.chars().map(String::from)).join(" ");
    format!(
        "{label}: {code}. That is {}.",
        Vec::from_iter(code.split('-').map(group)).join(", ")
    )
}

/// Like `2 minutes 5 seconds`.
pub fn time(time: Duration) -> String {
    let seconds = time.as_secs() as usize;
    match (seconds / 60, seconds % 60) {
        (0, seconds) => count(seconds, "second"),
        (minutes, 0) => count(minutes, "minute"),
        (minutes, seconds) => format!("{} {}", count(minutes, "minute"), count(seconds, "second")),
    }
}

/// Writes out each cell like `3,5`, which a screen reader would take for one number.
pub fn spell_cells(text: &str) -> String {
    let spell = |word: &str| {
        let end = word.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
        let (row, col) = word[..end].split_once(',').filter(|it| it.1.len() <= 2)?;
        let (row, col) = (row.parse::<u8>().ok()?, col.parse::<u8>().ok()?);
        Some(format!("row {row} column {col}{}", &word[end..]))
    };
    let words = text.split_inclusive([' ', '\n']);
    words
        .map(|word| spell(word).unwrap_or_else(|| word.into()))
        .collect()
}

/// A help page as paragraphs, with a sentence for each command of its tables.
pub fn help(text: &str) -> Vec<String> {
    let (mut lines, mut is_in_paragraph) = (Vec::<String>::new(), false);
    for line in text.lines() {
        let cells = Vec::from_iter(columns(line));
        let is_heading = !line.contains(char::is_lowercase);
        let goes_on = std::mem::replace(&mut is_in_paragraph, cells.len() == 1 && !is_heading);
        match (&cells[..], lines.last_mut()) {
            ([], _) => {}
            ([heading], _) if is_heading => lines.push(capitalised(&heading.to_lowercase()) + "."),
            ([more], Some(paragraph)) if goes_on => *paragraph += &format!(" {more}"),
            ([start], _) => lines.push((*start).into()),
            _ => lines.extend(
                cells
                    .chunks(2)
                    .map(|pair| pair.join(": ").trim_end_matches('.').to_owned() + "."),
            ),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_become_sentences_and_cells_words() {
        let page = "THE GAME\nWalk to\nthe exit.\n\n  me    your runs     who   live games\n";
        assert_eq!(
            help(page),
            [
                "The game.",
                "Walk to the exit.",
                "me: your runs.",
                "who: live games."
            ]
        );
        assert_eq!(tidy(" Points: 5  Run: 7.  Done"), "Points: 5. Run: 7. Done");
        let spelt = spell_cells("At 3,5, or 12,40. Not 1,000 or 3, 5");
        assert_eq!(
            spelt,
            "At row 3 column 5, or row 12 column 40. Not 1,000 or 3, 5"
        );
    }
}
