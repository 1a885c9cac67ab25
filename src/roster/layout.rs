//! Finds the header, the names and the students among a file's rows.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::headers::{self, Meaning, is_called, known, meaning, plain};
use super::name_columns::NameColumns;
use super::name_parts::is_missing;
use super::{
    FirstRow, Hints, Import, Line, MAX_STUDENTS, Roster, Row, RowRole, Table, pasted, quote,
};
use crate::screen::count;

/// What gradebooks write in place of a name, normalised by [`plain`].
const MAXIMUM: &str = "pointspossible points maxpoints";
const NO_STUDENT: &str = "date total totals sum count average averages classaverage overallaverage mean median \
     studenttest teststudent durchschnitt mittelwert gesamt summe moyenne promedio gemiddelde итого 合计 合計 平均";
/// Words that mark a row as a title, in a list that has no header.
const TITLE_WORDS: &str = "class classlist roster list period grade section course export report";

const REMARK_WORDS: &str =
    "total count average students pupils exported generated printed downloaded";

/// Ends the user name of the made-up student with whom a teacher previews a course in Blackboard.
pub(super) const PREVIEW_USER: &str = "_previewuser";

pub(super) fn interpret(table: Table, hints: &Hints) -> Result<Import> {
    let (mut lines, mut notes) = (table.lines, table.notes);
    ensure!(!lines.is_empty(), "it is empty");
    let header = find_header(&lines, hints).map(|index| {
        let titles = lines.drain(..index);
        notes.extend(titles.map(|line| format!("Left out {}, above the header.", line.excerpt())));
        lines.remove(0)
    });
    let is_plain_list = header.as_ref().is_none_or(|it| it.filled().count() == 1);
    if is_plain_list && hints.name_columns.is_empty() {
        pasted::strip_markers(&mut lines);
        if header.as_ref().is_none_or(|it| it.cells.len() == 1) {
            lines = pasted::split_lines(lines, header.is_some(), &mut notes);
        }
    }
    let names = name_columns(header.as_ref(), &lines, hints)?;
    notes.push(header_note(header.as_ref(), &names, &lines, hints));
    let header = header.unwrap_or_else(|| made_up_header(&names.in_order(), &lines));
    let mut rows = read_rows(&header, &names, &lines, &mut notes)?;
    for row in rows.iter_mut().filter(|_| hints.name_order.is_some()) {
        if let RowRole::Student(name) = &row.role {
            row.listed = Some(name.clone());
        }
    }
    let roster = Roster {
        semicolons: table.has_semicolons,
        ..assemble(&header, names.in_order(), rows)
    };
    match roster.students().count() {
        0 => bail!(
            "it has no student under its header in row {}",
            header.number
        ),
        1..=MAX_STUDENTS => Ok(Import { roster, notes }),
        _ => bail!("it has more than {MAX_STUDENTS} students"),
    }
}

/// With the names' column given by number, the first row is a header if it has
/// words where all the others have IDs or addresses.
fn find_header(lines: &[Line], hints: &Hints) -> Option<usize> {
    let is_data = |cell: &str| cell.contains(|c: char| c.is_ascii_digit() || c == '@');
    let stands_out = |(column, cell): (usize, &str)| {
        !is_data(cell) && lines[1..].iter().all(|line| is_data(line.cell(column)))
    };
    let unknown =
        !hints.name_columns.is_empty() && lines.len() > 1 && lines[0].filled().any(stands_out);
    let known = headers::find(lines, &hints.name_columns).map(|(index, _)| index);
    match hints.first_row {
        Some(FirstRow::Header) => known.or(Some(0)),
        Some(FirstRow::Student) => None,
        None => known.or(unknown.then_some(0)),
    }
}

fn name_columns(header: Option<&Line>, lines: &[Line], hints: &Hints) -> Result<NameColumns> {
    let order = hints.name_order;
    let is_known = |header: &&Line| header.filled().any(|(_, cell)| meaning(cell).is_some());
    if !hints.name_columns.is_empty() {
        return NameColumns::chosen(&hints.name_columns, header, lines, order);
    } else if let Some(header) = header.filter(is_known) {
        return NameColumns::under(header, lines, order);
    }
    let names = NameColumns::only(lines, order)?;
    if let (None, None, [top, ..]) = (header, hints.first_row, lines) {
        let text = top.cell(names.in_order()[0]);
        let is_title = text.contains(": ") || text.ends_with(':') || mentions(TITLE_WORDS, text);
        ensure!(
            !is_title || is_remark(text),
            "{} looks like a title; say whether it is a header or a student with --first-row",
            top.excerpt()
        );
    }
    Ok(names)
}

/// Says where the names are, and how to overrule a guess about the first row.
fn header_note(
    header: Option<&Line>,
    names: &NameColumns,
    lines: &[Line],
    hints: &Hints,
) -> String {
    let advice = |other: &str| match hints.first_row {
        Some(_) => String::new(),
        None => format!(" If it is a {other}, say so with --first-row."),
    };
    let Some(header) = header else {
        let row = lines[0].excerpt();
        return format!(
            "It has no known header, so {row} counts as a student.{}",
            advice("header")
        );
    };
    let titles = Vec::from_iter(names.all().into_iter().map(|it| quote(header.cell(it))));
    let is_sure = (header.filled()).any(|(_, cell)| known(cell).is_some_and(|it| !it.is_a_name));
    let beside = names.in_order()[0] + 1;
    let has_words = |line: &Line| line.cell(beside).starts_with(char::is_alphabetic);
    let advice = match names.in_order().len() == 1 && header.cell(beside).is_empty() {
        // A header that is merged over two columns stands in the first.
        true if hints.name_columns.is_empty() && lines.iter().any(has_words) => format!(
            " Column {} has no header. If it has a part of the names, give both columns with --name-column.",
            beside + 1
        ),
        _ if is_sure && (header.number == 1 || header.filled().count() > 1) => String::new(),
        _ => advice("student"),
    };
    let (row, titles) = (header.number, titles.join(" and "));
    format!("The header is row {row}, and the names are under {titles}.{advice}")
}

fn read_rows(
    header: &Line,
    names: &NameColumns,
    lines: &[Line],
    notes: &mut Vec<String>,
) -> Result<Vec<Row>> {
    let (mut rows, mut repeats) = (Vec::new(), Repeats::new(header));
    let (mut after_student, mut repeated) = (false, 0);
    for (index, line) in lines.iter().enumerate() {
        // A second table has its own title, and a plain list may have a line like `Girls:`.
        let is_title = line.filled().count() == 1
            && (line.filled().all(|(_, cell)| cell.ends_with(':'))
                || header.filled().count() > 1
                    && lines
                        .get(index + 1)
                        .is_some_and(|next| next.filled().eq(header.filled())));
        let role = match is_title && (after_student || header.number > 0) {
            true => RowRole::Other,
            false => role(line, header, names, after_student).with_context(|| line.excerpt())?,
        };
        match &role {
            RowRole::Student(name) if repeats.has(name.as_str(), line) => {
                repeated += 1;
                continue;
            }
            RowRole::Student(_) => after_student = true,
            _ => notes.push(format!(
                "No student: {}. The gradebook keeps it.",
                line.excerpt()
            )),
        }
        let cells = line.cells.clone();
        rows.push(Row::new(role, cells));
    }
    if repeated > 0 {
        let rows = count(repeated, "row");
        notes.push(format!(
            "Left out {rows} of students who are further up in the list already."
        ));
    }
    Ok(rows)
}

/// Tells a student's further rows, as in a list with one for each assignment, from a namesake.
struct Repeats {
    /// The columns of the IDs and the emails.
    keys: Vec<usize>,
    assignment: Option<usize>,
    /// The seats so far of each name with its keys.
    seats: HashMap<Vec<String>, usize>,
    /// The rows so far of each of those, for each assignment.
    rows: HashMap<(Vec<String>, String), usize>,
}

impl Repeats {
    fn new(header: &Line) -> Self {
        let under = |wanted: &[Meaning]| {
            let is_wanted = |cell: &str| meaning(cell).is_some_and(|it| wanted.contains(&it));
            Vec::from_iter(header.filled().filter(|it| is_wanted(it.1)).map(|it| it.0))
        };
        Self {
            keys: under(&[Meaning::Id, Meaning::Email]),
            assignment: under(&[Meaning::Assignment]).first().copied(),
            seats: HashMap::new(),
            rows: HashMap::new(),
        }
    }

    /// Takes note of a row, and tells whether its student had one before.
    fn has(&mut self, name: &str, line: &Line) -> bool {
        let keys = self.keys.iter().map(|&it| line.cell(it));
        let is_identified = keys.clone().any(|key| !is_missing(key));
        let student = Vec::from_iter(keys.chain([name]).map(str::to_lowercase));
        let assignment = self.assignment.map_or("", |it| line.cell(it));
        let rows = self
            .rows
            .entry((student.clone(), assignment.into()))
            .or_default();
        // Without an ID, a second row for one assignment is a namesake's.
        *rows = if is_identified { 1 } else { *rows + 1 };
        let seats = self.seats.entry(student).or_default();
        std::mem::replace(seats, (*seats).max(*rows)) >= *rows
    }
}

fn made_up_header(names: &[usize], lines: &[Line]) -> Line {
    let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let mut cells = vec![String::new(); width];
    names
        .iter()
        .for_each(|&column| cells[column] = "Name".into());
    Line { number: 0, cells }
}

fn role(line: &Line, header: &Line, columns: &NameColumns, after_student: bool) -> Result<RowRole> {
    let names = columns.in_order();
    let stray = line
        .filled()
        .any(|(_, cell)| cell.matches('"').count() % 2 == 1);
    let runs_on = |(column, cell): (usize, &str)| {
        cell.contains('\n') && (stray || names.contains(&column) && cell.lines().count() > 2)
    };
    let why = "a cell runs on over several rows; a quote may be missing";
    ensure!(!line.filled().any(runs_on), why);
    let width = header.cells.len();
    ensure!(
        line.filled().all(|(column, _)| column < width),
        "it has more columns than the header; a cell with a separator in it needs quotes"
    );
    let parts: Vec<_> = names.iter().map(|&column| line.cell(column)).collect();
    let name = parts.join(" ");
    let lead = line.filled().next().map_or("", |(_, cell)| cell);
    let nameless = name.trim().is_empty();
    let label = plain(if nameless { lead } else { &name });
    let mut meanings = (line.filled()).filter_map(|(column, _)| meaning(header.cell(column)));
    let identified = meanings.any(|it| matches!(it, Meaning::Id | Meaning::Email));
    // Canvas puts a nameless row above the students, for the assignments' posting policies.
    let is_preamble = nameless && !after_student && !identified;
    let is_remark = line.filled().count() == 1 && is_remark(lead);
    let repeats_header = |&column: &usize| {
        let cell = line.cell(column);
        known(cell).is_some_and(|it| !it.is_a_name) || is_called(cell, header.cell(column))
    };
    let is_header = header.number > 0 && names.iter().all(repeats_header);
    let is_preview_user = (line.filled()).any(|(_, it)| it.to_lowercase().ends_with(PREVIEW_USER));
    if has(MAXIMUM, &label) {
        return Ok(RowRole::Maximum);
    } else if has(NO_STUDENT, &label) || is_preamble || is_remark || is_header || is_preview_user {
        return Ok(RowRole::Other);
    }
    columns.read(line).map(RowRole::Student)
}

/// Builds the roster, without the columns that are empty from top to bottom.
fn assemble(header: &Line, names: Vec<usize>, mut rows: Vec<Row>) -> Roster {
    let is_filled = |cells: &[String], column: usize| {
        (cells.get(column)).is_some_and(|cell| !cell.trim().is_empty())
    };
    let has_data = |column: usize| rows.iter().any(|row| is_filled(&row.cells, column));
    let kept: Vec<usize> = (0..header.cells.len())
        .filter(|&column| is_filled(&header.cells, column) || has_data(column))
        .collect();
    let under = |wanted: Meaning| {
        (kept.iter())
            .position(|&column| meaning(header.cell(column)) == Some(wanted) && has_data(column))
    };
    let id = under(Meaning::Id).or_else(|| under(Meaning::Email));
    let pick = |cells: &[String], trim: fn(&str) -> &str| -> Vec<String> {
        let cell = |&column: &usize| cells.get(column).map_or("", |cell| trim(cell)).into();
        kept.iter().map(cell).collect()
    };
    for row in &mut rows {
        // Canvas indents its own rows.
        let trim = if row.is_student() {
            str::trim
        } else {
            str::trim_end
        };
        row.cells = pick(&row.cells, trim);
    }
    let names = names
        .iter()
        .filter_map(|name| kept.binary_search(name).ok());
    Roster {
        header: pick(&header.cells, str::trim),
        names: names.collect(),
        id,
        rows,
        semicolons: false,
    }
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn mentions(words: &str, text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric())
        .any(|word| has(words, &plain(word)))
}

/// Whether a text is a remark, like `Total: 30 students` or `Exported on 2026-01-31`.
fn is_remark(text: &str) -> bool {
    let has_figure = text.contains(|c: char| c.is_ascii_digit() || c == ':');
    text.starts_with("# ") || has_figure && mentions(REMARK_WORDS, text)
}
