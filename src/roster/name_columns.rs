//! Finds the columns that hold the names, and reads a row's name from them.

use anyhow::{Context, Result, bail, ensure};

use super::headers::{Meaning, is_called, known, meaning, plain};
use super::name::{is_email, is_id};
use super::name_parts::{NameParts, is_missing, joined};
use super::{Line, NameOrder, StudentName};
use crate::text::parse_index;

const ADVICE: &str = "say where the names are with --name-column, by header or number";
/// What some lists have beside the given and the family name.
pub(super) const EXTRA_PARTS: [Meaning; 5] = [
    Meaning::PreferredFirst,
    Meaning::Particle,
    Meaning::PreferredLast,
    Meaning::SecondLast,
    Meaning::Suffix,
];

pub(super) struct NameColumns {
    /// One with the whole name, or the given name's and then the family name's.
    main: Vec<usize>,
    /// The column of each of [`EXTRA_PARTS`], if the list has it.
    extra: [Option<usize>; 5],
    order: Option<NameOrder>,
}

impl NameColumns {
    /// Columns that are read as they are, one after the other.
    pub fn plain(main: Vec<usize>, order: Option<NameOrder>) -> Self {
        let order = order.or((main.len() > 1).then_some(NameOrder::GivenFirst));
        Self {
            main,
            extra: [None; 5],
            order,
        }
    }

    pub fn chosen(
        chosen: &[String],
        header: Option<&Line>,
        lines: &[Line],
        order: Option<NameOrder>,
    ) -> Result<Self> {
        let rows = header.into_iter().chain(lines);
        let width = rows.map(|line| line.cells.len()).max();
        let find = |name: &String| {
            let titled =
                header.and_then(|header| header.filled().find(|(_, cell)| is_called(cell, name)));
            let column = titled.map(|(column, _)| column).or(column_at(name));
            let column = column.filter(|&column| Some(column) < width);
            column.with_context(|| {
                let top = header.unwrap_or_else(|| &lines[0]);
                let cells: Vec<_> = top.filled().take(20).map(|(_, cell)| cell).collect();
                let row = top.number;
                format!("it has no column {name:?}; row {row} has {cells:?}")
            })
        };
        Ok(Self::plain(
            chosen.iter().map(find).collect::<Result<_>>()?,
            order,
        ))
    }

    /// The column of a list that has only one.
    pub fn only(lines: &[Line], order: Option<NameOrder>) -> Result<Self> {
        let first = lines.iter().find_map(|line| line.filled().next());
        let column = first.map_or(0, |(column, _)| column);
        for line in lines {
            ensure!(
                line.filled().all(|(other, _)| other == column),
                "{} has several columns, and no header above it says which has the name; {ADVICE}",
                line.excerpt()
            );
        }
        Ok(Self::plain(vec![column], order))
    }

    pub fn under(header: &Line, lines: &[Line], order: Option<NameOrder>) -> Result<Self> {
        // A column called `Student` may well hold numbers.
        let has_names = |column: usize| {
            let mut cells = lines.iter().map(|line| line.cell(column));
            lines.is_empty() || cells.any(|cell| !is_id(cell) && !is_email(cell))
        };
        let under = |wanted: Meaning| -> Vec<usize> {
            let titled = (header.filled()).filter(|&(_, cell)| meaning(cell) == Some(wanted));
            let mut columns =
                Vec::from_iter(titled.map(|(column, _)| column).filter(|&it| has_names(it)));
            if columns.len() > 1 {
                columns.retain(|&it| !plain(header.cell(it)).starts_with("legal"));
            }
            columns
        };
        let [name, full, mut first, mut last] =
            [Meaning::Name, Meaning::Full, Meaning::First, Meaning::Last].map(under);
        let extra = EXTRA_PARTS.map(|meaning| under(meaning).first().copied());
        if name.is_empty() && full.is_empty() {
            // A list may have only the names that its students go by.
            let [preferred_first, _, preferred_last, ..] = extra;
            first.extend(preferred_first.filter(|_| first.is_empty()));
            last.extend(preferred_last.filter(|_| last.is_empty()));
        }
        let main = match (&name[..], &full[..], &first[..], &last[..]) {
            // The header 名字 means a whole name in Chinese, but the family name in Japanese.
            (&[last, first], [], [], []) if header.cell(last) == "名字" => vec![first, last],
            (_, _, &[first], &[last]) => vec![first, last],
            (&[], &[full], ..) => vec![full],
            (&[name], [], &[first], []) if !repeats(name, first, lines) => vec![first, name],
            (&[name], [], [], &[last]) if !repeats(name, last, lines) => vec![name, last],
            (&[_], &[full], [], &[_]) | (&[_], &[full], &[_], []) => vec![full],
            (&[name], [], ..) | ([], [], &[name], []) | ([], [], [], &[name]) => vec![name],
            ([], [], [], []) => bail!("{} has no column of names; {ADVICE}", header.excerpt()),
            _ => bail!(
                "{} has several columns of names; {ADVICE}",
                header.excerpt()
            ),
        };
        let is_family_first =
            |&it: &usize| known(header.cell(it)).is_some_and(|it| it.is_family_first);
        let usual = main
            .iter()
            .any(is_family_first)
            .then_some(NameOrder::FamilyFirst);
        // A whole name has its particle and its second family name in it already.
        let [preferred, ..] = extra;
        let extra = if main.len() == 1 {
            [preferred, None, None, None, None]
        } else {
            extra
        };
        Ok(Self {
            main,
            extra,
            order: order.or(usual),
        })
    }

    /// The main columns, in the order in which a name is shown.
    pub fn in_order(&self) -> Vec<usize> {
        let mut columns = self.main.clone();
        if self.order == Some(NameOrder::FamilyFirst) {
            columns.rotate_left(1);
        }
        columns
    }

    /// Every column that a name is read from.
    pub fn all(&self) -> Vec<usize> {
        let extra = self
            .extra
            .into_iter()
            .flatten()
            .filter(|it| !self.main.contains(it));
        self.in_order().into_iter().chain(extra).collect()
    }

    pub fn read(&self, line: &Line) -> Result<StudentName> {
        let [preferred, particle, preferred_last, second_last, suffix] = self
            .extra
            .map(|column| column.map_or("", |it| line.cell(it)));
        let mut parts = match &self.main[..] {
            &[whole] => NameParts::from_cell(line.cell(whole)),
            columns => {
                let last = joined(columns[1..].iter().map(|&it| line.cell(it)));
                let particle = Some(particle).filter(|it| !last.starts_with(&format!("{it} ")));
                let family = match is_missing(preferred_last) {
                    true => joined([particle.unwrap_or(""), &last, second_last]),
                    false => preferred_last.into(),
                };
                NameParts::new(line.cell(columns[0]), &family)
            }
        };
        parts.prefer(preferred);
        if !is_missing(suffix) {
            parts.suffix = suffix.into();
        }
        StudentName::new(&parts.full_name(self.order))
    }
}

/// Whether one column always holds the other's text too.
fn repeats(whole: usize, part: usize, lines: &[Line]) -> bool {
    (lines.iter()).all(|line| line.cell(whole).contains(line.cell(part)))
}

/// The index of a column that is given as `B` or `2`.
fn column_at(label: &str) -> Option<usize> {
    match label.trim().to_ascii_uppercase().as_bytes() {
        &[letter @ b'A'..=b'Z'] => Some(usize::from(letter - b'A')),
        _ => parse_index(label),
    }
}
