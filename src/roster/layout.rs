//! Finds the header, the names and the students among a file's rows.

use anyhow::{Context, Result, bail, ensure};

use super::headers::{self, Meaning, is_called, meaning, plain};
use super::name::{is_email, is_id};
use super::{Hints, Import, Line, MAX_STUDENTS, Roster, Row, RowRole, StudentName};

const ADVICE: &str = "say where the names are with --name-column, by header or number";
/// What gradebooks write in place of a name, normalised by [`plain`].
const MAXIMUM: &str = "pointspossible points maxpoints";
const NO_STUDENT: &str = "date total totals sum count average averages classaverage overallaverage mean median \
     studenttest teststudent";
/// Words that mark a row as a title, in a list that has no header.
const TITLE_WORDS: &str = "class classlist roster list period grade section course export report";

const REMARK_WORDS: &str =
    "total count average students pupils exported generated printed downloaded";

pub(super) fn interpret(mut lines: Vec<Line>, hints: Hints<'_>) -> Result<Import> {
    ensure!(!lines.is_empty(), "it is empty");
    let mut notes = Vec::new();
    let header = find_header(&lines, hints).map(|index| {
        let titles = lines.drain(..index);
        notes.extend(titles.map(|line| format!("Left out {}, above the header.", line.excerpt())));
        lines.remove(0)
    });
    let names = match (&header, hints.name_columns) {
        (Some(header), []) => name_columns(header, &lines)?,
        (None, []) => vec![only_column(&lines)?],
        (_, chosen) => chosen_columns(chosen, header.as_ref(), &lines)?,
    };
    let header = match header {
        Some(header) => {
            let title = |&column: &usize| format!("{:?}", header.cell(column));
            let titles: Vec<_> = names.iter().map(title).collect();
            let (row, titles) = (header.number, titles.join(" and "));
            notes.push(format!(
                "The header is row {row}, and the names are under {titles}."
            ));
            header
        }
        None => made_up_header(&names, &lines),
    };
    let (mut rows, mut after_student) = (Vec::new(), false);
    for line in &lines {
        let role = role(line, &header, &names, after_student).with_context(|| line.excerpt())?;
        if matches!(role, RowRole::Student(_)) {
            after_student = true;
        } else {
            let row = line.excerpt();
            notes.push(format!("No student: {row}. The gradebook keeps it."));
        }
        let cells = line.cells.clone();
        rows.push(Row { role, cells });
    }
    let roster = assemble(&header, names, rows);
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
fn find_header(lines: &[Line], hints: Hints<'_>) -> Option<usize> {
    let is_data = |cell: &str| cell.contains(|c: char| c.is_ascii_digit() || c == '@');
    let stands_out = |(column, cell): (usize, &str)| {
        !is_data(cell) && lines[1..].iter().all(|line| is_data(line.cell(column)))
    };
    let unknown =
        !hints.name_columns.is_empty() && lines.len() > 1 && lines[0].filled().any(stands_out);
    let known = headers::find(lines, hints.name_columns).map(|(index, _)| index);
    known.or(unknown.then_some(0))
}

fn name_columns(header: &Line, lines: &[Line]) -> Result<Vec<usize>> {
    // A column called `Student` may well hold numbers.
    let has_names = |column: usize| {
        let mut cells = lines.iter().map(|line| line.cell(column));
        lines.is_empty() || cells.any(|cell| !is_id(cell) && !is_email(cell))
    };
    let under = |wanted: Meaning| -> Vec<usize> {
        let titled = (header.filled()).filter(|&(_, cell)| meaning(cell) == Some(wanted));
        let columns = titled.map(|(column, _)| column);
        columns.filter(|&column| has_names(column)).collect()
    };
    let [name, full, first, last] =
        [Meaning::Name, Meaning::Full, Meaning::First, Meaning::Last].map(under);
    Ok(match (&name[..], &full[..], &first[..], &last[..]) {
        (_, _, &[first], &[last]) => vec![first, last],
        (&[], &[full], ..) => vec![full],
        (&[name], [], &[first], []) if !repeats(name, first, lines) => vec![first, name],
        (&[name], [], [], &[last]) if !repeats(name, last, lines) => vec![name, last],
        (&[name], [], ..) | ([], [], &[name], []) | ([], [], [], &[name]) => vec![name],
        ([], [], [], []) => bail!("{} has no column of names; {ADVICE}", header.excerpt()),
        _ => bail!(
            "{} has several columns of names; {ADVICE}",
            header.excerpt()
        ),
    })
}

/// Whether one column always holds the other's text too.
fn repeats(whole: usize, part: usize, lines: &[Line]) -> bool {
    lines
        .iter()
        .all(|line| line.cell(whole).contains(line.cell(part)))
}

/// The column of a list that has no header.
fn only_column(lines: &[Line]) -> Result<usize> {
    let column = lines[0].filled().next().map_or(0, |(column, _)| column);
    for line in lines {
        ensure!(
            line.filled().all(|(other, _)| other == column),
            "{} has several columns, and no header above it says which has the name; {ADVICE}",
            line.excerpt()
        );
    }
    let top = lines[0].cell(column);
    ensure!(
        !(top.contains(": ") || top.ends_with(':') || mentions(TITLE_WORDS, top)) || is_remark(top),
        "{} looks like a title; delete it, put a row that says Name above the first student, \
         or give --name-column {} to take it for a student",
        lines[0].excerpt(),
        column + 1
    );
    Ok(column)
}

fn chosen_columns(chosen: &[String], header: Option<&Line>, lines: &[Line]) -> Result<Vec<usize>> {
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
    chosen.iter().map(find).collect()
}

/// The index of a column that is given as `B` or `2`.
fn column_at(label: &str) -> Option<usize> {
    match label.trim().to_ascii_uppercase().as_bytes() {
        &[letter @ b'A'..=b'Z'] => Some(usize::from(letter - b'A')),
        _ => label.trim().parse::<usize>().ok()?.checked_sub(1),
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

fn role(line: &Line, header: &Line, names: &[usize], after_student: bool) -> Result<RowRole> {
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
    let is_header = names
        .iter()
        .all(|&column| meaning(line.cell(column)).is_some());
    if has(MAXIMUM, &label) {
        return Ok(RowRole::Maximum);
    } else if has(NO_STUDENT, &label) || is_preamble || is_remark || is_header {
        return Ok(RowRole::Other);
    }
    Ok(RowRole::Student(match parts[..] {
        [whole] => StudentName::from_cell(whole)?,
        _ => StudentName::new(&name)?,
    }))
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
        let is_student = matches!(row.role, RowRole::Student(_));
        let trim = if is_student { str::trim } else { str::trim_end };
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
