//! Lists that were typed or pasted from a text: numbers and bullets before the names, and several
//! names on one line.

use super::Line;
use super::name::{is_email, is_id};
use super::name_parts::is_suffix;
use crate::text::parse_whole;

const BULLETS: &str = "-*+•◦▪●○‣⁃·–—・☐\u{f0b7}\u{f0a7}";
const SEPARATORS: [char; 6] = [',', ';', '，', '、', '；', '،'];

/// Takes the numbers and the bullets off a list that has nothing else beside its names.
pub(super) fn strip_markers(lines: &mut [Line]) {
    let is_marker = |cell: &str| without_marker(cell, false).is_empty();
    let has_one_text = |line: &Line| line.filled().filter(|(_, it)| !is_marker(it)).count() <= 1;
    if !lines.iter().all(has_one_text) {
        return;
    }
    // A bare number may be part of a name, unless the numbers count the lines.
    let counts = |(number, line): (usize, &Line)| {
        let first = line
            .filled()
            .next()
            .and_then(|(_, it)| it.split_whitespace().next());
        let has_more = line
            .filled()
            .flat_map(|(_, it)| it.split_whitespace())
            .count()
            > 1;
        has_more
            && first.and_then(|it| parse_whole(it.trim_end_matches(['.', ')']))) == Some(number)
    };
    let is_counted = lines.len() > 1 && (1..).zip(&*lines).all(counts);
    for cell in lines.iter_mut().flat_map(|line| &mut line.cells) {
        *cell = without_marker(cell, is_counted).into();
    }
}

/// A text without the `1.`, `(2)` or `-` before it.
fn without_marker(text: &str, is_counted: bool) -> &str {
    let text = text.trim();
    let number = text.trim_start_matches(['(', '（', '#']);
    let after = number.trim_start_matches(char::is_numeric);
    let digits = number.chars().count() - after.chars().count();
    let rest = match digits {
        // Word's second level has the letter o for a bullet, or counts with letters.
        0 if text.starts_with("o ") || text.starts_with("o\t") => Some(&text[1..]),
        0 if text.get(1..3) == Some(") ") => Some(&text[2..]),
        0 => text.strip_prefix(|c: char| BULLETS.contains(c)),
        1..=4 => (after
            .trim_start()
            .strip_prefix(|c: char| ".):-–）．、".contains(c)))
        .or(Some(after).filter(|_| is_counted)),
        _ => None,
    };
    let rest = rest.map(|rest| rest.trim_start_matches([' ', '\u{a0}', '\t', '-']));
    rest.filter(|rest| !rest.starts_with(char::is_numeric))
        .unwrap_or(text)
}

/// Gives each name of a plain list its own line.
pub(super) fn split_lines(
    lines: Vec<Line>,
    has_header: bool,
    notes: &mut Vec<String>,
) -> Vec<Line> {
    let is_full = |name: &str| {
        let words = name.split_whitespace().filter(|word| !is_email(word));
        words.count() > 1 || name.chars().all(|c| c >= '\u{2e80}')
    };
    let is_alone = lines.len() == 1;
    let has_several = |names: &[&str], least: usize| {
        names.len() >= least && (is_alone || names.iter().all(|name| is_full(name)))
    };
    // Under a header, two parts are always `Last, First`.
    let is_prose = !has_header
        && lines
            .iter()
            .any(|line| has_several(&names_in(line, is_alone), 3));
    let (mut split, mut has_warned) = (Vec::new(), false);
    for line in &lines {
        let names = names_in(line, is_alone);
        if has_several(&names, if is_prose { 2 } else { 3 }) {
            notes.push(format!(
                "Read row {} as {} students.",
                line.number,
                names.len()
            ));
            split.extend(names.into_iter().map(|name| Line {
                number: line.number,
                cells: vec![without_marker(name, false).into()],
            }));
            continue;
        }
        let is_doubtful = names.len() > 2 || names.len() == 2 && names.iter().all(|it| is_full(it));
        if is_doubtful && line.filled().count() == 1 && !std::mem::replace(&mut has_warned, true) {
            let row = line.excerpt();
            notes.push(format!(
                "Read {row} and any row like it as one student. If it is several, give each a line."
            ));
        }
        split.push(line.clone());
    }
    split
}

/// The names of a line like `Ada 2. Bo 3. Cy`, whose first number has been taken off.
fn numbered_parts(mut line: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    loop {
        let number = parts.len() + 2;
        let split = |sign: char| line.split_once(&format!(" {number}{sign} "));
        let Some((part, rest)) = split('.').or_else(|| split(')')) else {
            return [parts, vec![line]].concat();
        };
        parts.push(part.trim_end_matches([',', ';']));
        line = rest;
    }
}

/// The parts of a line, if all of them could be names. Of a table's row, there are none.
fn names_in(line: &Line, is_alone: bool) -> Vec<&str> {
    let is_prose = (line.filled().skip(1)).all(|(column, _)| line.cells[column].starts_with(' '));
    let cells: Vec<_> = line.filled().map(|(_, cell)| cell).collect();
    let mut parts = match cells[..] {
        [cell] => match numbered_parts(cell) {
            parts if parts.len() > 2 => parts,
            // `Lind, Ada; Berg, Bo; Ek, Cy` has commas inside its names.
            _ if cell.contains(';') => cell.split(';').collect(),
            _ => cell.split(SEPARATORS).collect(),
        },
        _ => cells,
    };
    if parts.len() > 1
        && let Some(last) = parts.pop()
    {
        parts.extend(last.split(" and ").flat_map(|it| it.split(" & ")));
    }
    let parts = parts
        .into_iter()
        .map(|part| part.trim().trim_start_matches("and "));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let is_name = |part: &&str| {
        let name = without_marker(part, false);
        let mut words = name
            .split_whitespace()
            .filter(|word| !is_email(word))
            .peekable();
        words.peek().is_some()
            && !is_suffix(name)
            && !words.any(|word| is_id(word) || word.starts_with(char::is_numeric))
    };
    // In `Berg, Tim, van den`, the last part is a particle.
    let capitals = |part: &&str| part.contains(char::is_uppercase);
    let has_particle = parts.iter().any(capitals)
        && !parts.iter().all(capitals)
        && parts.iter().all(|it| it.is_ascii());
    match (is_alone || is_prose) && !has_particle && parts.iter().all(is_name) {
        true => parts,
        false => Vec::new(),
    }
}
