//! Changing a list after it was read. Students are counted from 0, and keep their order.

use anyhow::{Context, Result, ensure};

use super::headers::{Meaning, meaning};
use super::name::is_email;
use super::name_columns::EXTRA_PARTS;
use super::{Roster, Row, RowRole, StudentName, System, clean};
use crate::store::Correction;

const MAX_DETAIL_CHARS: usize = 254;

impl Roster {
    /// Adds a row for a student at the end.
    pub fn add(&mut self, name: &StudentName) {
        let mut cells = vec![String::new(); self.header.len()];
        self.write_name(name.as_str(), &mut cells);
        let role = RowRole::Student(name.clone());
        self.rows.push(Row::new(role, cells));
    }

    /// A list that has no column for an ID or an email gets one.
    pub fn correct(&mut self, student: usize, correction: &Correction) -> Result<()> {
        let mut rows = (0..self.rows.len()).filter(|&row| self.rows[row].is_student());
        let Some(row) = rows.nth(student) else {
            return Ok(());
        };
        if let Some(typed) = &correction.name {
            self.rows[row].choose_name(StudentName::from_cell(typed)?);
            let mut cells = std::mem::take(&mut self.rows[row].cells);
            self.write_name(clean(typed).trim(), &mut cells);
            self.rows[row].cells = cells;
        }
        if let Some(id) = &correction.id {
            let (id, column) = (detail(id)?, self.column_for_id());
            self.rows[row].cells[column] = id;
        }
        if let Some(email) = &correction.email {
            let email = detail(email)?;
            let is_valid = email.is_empty() || is_email(&email) && !email.contains(' ');
            ensure!(is_valid, "{email:?} is no email address");
            let known = self.columns(Meaning::Email).first().copied();
            let column = known.unwrap_or_else(|| self.add_column("Email"));
            self.id.get_or_insert(column);
            self.rows[row].cells[column] = email;
        }
        Ok(())
    }

    /// Each student's ID and email as [`Self::correct`] would change them. Either may be empty.
    pub fn details(&self) -> impl Iterator<Item = [&str; 2]> {
        let columns = [
            self.school_id(),
            self.columns(Meaning::Email).first().copied(),
        ];
        let rows = self.student_rows();
        rows.map(move |(_, cells)| columns.map(|it| it.map_or("", |column| &*cells[column])))
    }

    /// Like [`Self::students`], but with the school's own ID where the student has one.
    pub fn students_with_school_ids(&self) -> impl Iterator<Item = (&StudentName, &str)> {
        let both = self.students().zip(self.details());
        both.map(|((name, other), [id, _])| (name, if id.is_empty() { other } else { id }))
    }

    /// The column of the ID that a teacher knows. Canvas's first one is its own number for the
    /// user, where a school's ID could mean another student. Blackboard goes by the user name.
    pub(super) fn school_id(&self) -> Option<usize> {
        let first = self.columns(Meaning::Id).first().copied();
        let usual = self
            .id
            .filter(|&it| meaning(&self.header[it]) == Some(Meaning::Id));
        match self.system() {
            Some(System::Canvas) => self.column("SIS User ID").or(first),
            Some(System::Blackboard) => self.column("Username"),
            _ => usual.or(first),
        }
    }

    fn column_for_id(&mut self) -> usize {
        self.school_id().unwrap_or_else(|| {
            let column = self.add_column("ID");
            *self.id.insert(column)
        })
    }

    fn add_column(&mut self, title: &str) -> usize {
        self.header.push(title.into());
        (self.rows.iter_mut()).for_each(|row| row.cells.push(String::new()));
        self.header.len() - 1
    }

    /// Of two columns, the second gets the last word, unless a comma sets the family name apart.
    /// The columns for other parts of a name are emptied.
    fn write_name(&self, name: &str, cells: &mut [String]) {
        let is_family = |&column: &usize| meaning(&self.header[column]) == Some(Meaning::Last);
        let mut parts: Vec<_> = match (name.split_once(','), &self.names[..]) {
            (Some((last, first)), [lead, _]) if is_family(lead) => vec![first.trim(), last.trim()],
            (Some((last, first)), [_, _]) => vec![last.trim(), first.trim()],
            _ => name.rsplitn(self.names.len(), ' ').collect(),
        };
        for &column in &self.names {
            cells[column] = parts.pop().unwrap_or_default().into();
        }
        for column in EXTRA_PARTS.into_iter().flat_map(|part| self.columns(part)) {
            cells[column].clear();
        }
    }

    /// Gives a student another name than the list has. The list's cells stay as they are.
    pub fn rename(&mut self, student: usize, typed: &str) -> Result<()> {
        let seat = student + 1;
        let row = self
            .rows_of_students_mut()
            .nth(student)
            .with_context(|| format!("the list has no seat {seat}"))?;
        let name = StudentName::new(typed).with_context(|| format!("seat {seat}"))?;
        if row.role != RowRole::Student(name.clone()) {
            row.choose_name(name);
        }
        Ok(())
    }

    /// This list brought in line with a newer one. `matches` has for each of the newer list's
    /// students their number in this one, if any. The others are added at the end.
    pub fn merged(&self, newer: &Self, matches: &[Option<usize>]) -> Self {
        let newer = &newer.with_names_chosen_in(self, matches);
        if newer.columns(Meaning::Id).is_empty() && !self.columns(Meaning::Id).is_empty() {
            return self.with_names_of(newer, matches);
        }
        let sources = newer.sources_in(self);
        let chosen = self.rows_of_students().map(|row| row.listed.clone());
        let converted = self
            .student_rows()
            .zip(chosen)
            .map(|((name, old), listed)| {
                let cell =
                    |source: &Option<usize>| source.map_or(String::new(), |it| old[it].clone());
                let mut cells: Vec<_> = sources.iter().map(cell).collect();
                if newer.names.iter().any(|&column| sources[column].is_none()) {
                    newer.write_name(name.as_str(), &mut cells);
                }
                let role = RowRole::Student(name.clone());
                Row {
                    role,
                    cells,
                    listed,
                }
            });
        let mut students: Vec<_> = converted.collect();
        let mut details: Vec<_> = self.details().map(|it| it.map(String::from)).collect();
        for (row, matched) in newer.rows_of_students().zip(matches) {
            match *matched {
                Some(student) => students[student] = row.clone(),
                None => students.push(row.clone()),
            }
        }
        let preamble = newer.rows.iter().take_while(|row| !row.is_student());
        let mut merged = Self {
            rows: preamble.cloned().chain(students).collect(),
            ..newer.clone()
        };
        // An empty cell in the newer list must not cost a student their ID or email.
        for (known, [id, email]) in details.iter_mut().zip(merged.details()) {
            for (known, _) in known
                .iter_mut()
                .zip([id, email])
                .filter(|it| !it.1.is_empty())
            {
                known.clear();
            }
        }
        let has_same_ids = newer
            .school_id()
            .is_none_or(|it| sources[it] == self.school_id());
        for (student, details) in details.into_iter().enumerate() {
            let [id, email] = details.map(|it| Some(it).filter(|it| !it.is_empty()));
            let (name, id) = (None, id.filter(|_| has_same_ids));
            // An old cell that is no valid email is not worth refusing the list for.
            let _ = merged.correct(student, &Correction { name, id, email });
        }
        merged
    }

    /// This list with the names that the teacher chose in an older one, where the school's are unchanged.
    fn with_names_chosen_in(&self, older: &Self, matches: &[Option<usize>]) -> Self {
        let (mut list, old) = (self.clone(), Vec::from_iter(older.rows_of_students()));
        for (row, matched) in list.rows_of_students_mut().zip(matches) {
            if let Some(old) = matched.map(|it| old[it]).filter(|old| old.listed.is_some())
                && row.listed.is_none()
                && row.listed_words() == old.listed_words()
            {
                (row.role, row.listed) = (old.role.clone(), old.listed.clone());
            }
        }
        list
    }

    /// Takes the names and emails of a newer list without IDs. This list's columns stay, as
    /// uploads need its IDs.
    fn with_names_of(&self, newer: &Self, matches: &[Option<usize>]) -> Self {
        let (mut merged, old) = (self.clone(), Vec::from_iter(self.students()));
        let mut students = old.len();
        let entries = newer.students().zip(newer.details());
        let entries = entries.zip(newer.rows_of_students());
        for ((((name, _), [_, email]), newer_row), matched) in entries.zip(matches) {
            let student = matched.unwrap_or(students);
            if matched.is_none() {
                students += 1;
                merged.add(name);
            }
            let is_renamed = matched.is_some_and(|it| old[it].0 != name);
            let correction = Correction {
                name: is_renamed.then(|| name.to_string()),
                id: None,
                email: is_email(email).then(|| email.into()),
            };
            // The name and the email have passed these checks in their own list.
            let _ = merged.correct(student, &correction);
            if let Some(row) = merged.rows_of_students_mut().nth(student) {
                row.listed.clone_from(&newer_row.listed);
            }
        }
        merged
    }

    /// For each column, the one of another list that has the same header.
    fn sources_in(&self, other: &Self) -> Vec<Option<usize>> {
        self.header
            .iter()
            .map(|title| other.column(title))
            .collect()
    }
}

fn detail(typed: &str) -> Result<String> {
    let text = clean(typed).replace('\n', " ").trim().to_owned();
    let fits = text.chars().count() <= MAX_DETAIL_CHARS;
    ensure!(
        fits,
        "an ID or an email has at most {MAX_DETAIL_CHARS} characters"
    );
    Ok(text)
}
