//! What the headers of class lists mean. `headers.txt` has the known ones.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::Line;

/// How far down a header is looked for.
const SEARCHED_ROWS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The whole name, or beside a first or last name the other part.
    Name,
    Full,
    First,
    PreferredFirst,
    /// The start of a family name, like `van der`.
    Particle,
    Last,
    PreferredLast,
    SecondLast,
    Suffix,
    Id,
    Email,
    Assignment,
}

const SECTIONS: [(&str, Meaning); 12] = [
    ("[name]", Meaning::Name),
    ("[full]", Meaning::Full),
    ("[first]", Meaning::First),
    ("[preferred first]", Meaning::PreferredFirst),
    ("[particle]", Meaning::Particle),
    ("[last]", Meaning::Last),
    ("[preferred last]", Meaning::PreferredLast),
    ("[second last]", Meaning::SecondLast),
    ("[suffix]", Meaning::Suffix),
    ("[id]", Meaning::Id),
    ("[email]", Meaning::Email),
    ("[assignment]", Meaning::Assignment),
];

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub meaning: Meaning,
    /// Its language puts the family name first.
    pub is_family_first: bool,
    /// Somebody may be called so.
    pub is_a_name: bool,
}

/// The known headers, by their [`plain`] text.
static KNOWN: LazyLock<HashMap<String, Header>> = LazyLock::new(|| {
    let (mut known, mut meaning) = (HashMap::new(), Meaning::Name);
    for line in include_str!("headers.txt").lines() {
        if let Some(section) = SECTIONS.iter().find(|(title, _)| *title == line) {
            meaning = section.1;
        } else if !line.is_empty() && !line.starts_with('#') {
            for word in line.split(',') {
                let header = Header {
                    meaning,
                    is_family_first: word.contains('!'),
                    is_a_name: word.contains('?'),
                };
                known.entry(plain(word)).or_insert(header);
            }
        }
    }
    known
});

/// Letters and digits alone, in lower case and without accents.
pub(super) fn plain(text: &str) -> String {
    let letters = text.nfkd().filter(|c| c.is_alphanumeric());
    let usual = |c: char| match c {
        // Arabic's vowel signs and hamza are often left out, and Persian has other forms of two letters.
        '\u{64b}'..='\u{65f}' => None,
        'ی' | 'ى' => Some('ي'),
        'ک' => Some('ك'),
        'ı' => Some('i'),
        'ς' => Some('σ'),
        _ => Some(c),
    };
    letters
        .flat_map(char::to_lowercase)
        .filter_map(usual)
        .collect()
}

pub(super) fn known(header: &str) -> Option<Header> {
    KNOWN.get(&plain(header)).copied()
}

pub(super) fn meaning(header: &str) -> Option<Meaning> {
    known(header).map(|header| header.meaning)
}

/// The header's index, and how many of its cells are known. A title may hold a
/// word like `Students` too, so the row that has the most wins.
pub(super) fn find(lines: &[Line], chosen: &[String]) -> Option<(usize, usize)> {
    let is_chosen = |cell: &str| {
        !cell.starts_with(|c: char| c.is_ascii_digit())
            && chosen.iter().any(|name| is_called(cell, name))
    };
    let known_cells = |(index, line): (usize, &Line)| {
        let (mut sure, mut all) = (0, 0);
        for (column, cell) in line.filled() {
            let header = known(cell).filter(|it| it.meaning != Meaning::Assignment);
            let is_sure =
                |it: Header| !it.is_a_name || index == 0 && heads_full_names(lines, column);
            sure += usize::from(is_chosen(cell) || header.is_some_and(is_sure));
            all += usize::from(is_chosen(cell) || header.is_some());
        }
        if sure > 0 || all > 1 { all } else { 0 }
    };
    let rows = lines
        .iter()
        .take(SEARCHED_ROWS)
        .enumerate()
        .map(known_cells)
        .enumerate();
    rows.rev()
        .max_by_key(|&(_, known)| known)
        .filter(|&(_, known)| known > 0)
}

/// Whether most of a column's cells under the first row have several words.
fn heads_full_names(lines: &[Line], column: usize) -> bool {
    let full = lines[1..]
        .iter()
        .filter(|line| line.cell(column).contains(' '));
    2 * full.count() >= lines.len()
}

pub(super) fn is_called(header: &str, name: &str) -> bool {
    !plain(name).is_empty() && plain(header) == plain(name)
}
