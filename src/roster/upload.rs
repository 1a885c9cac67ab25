//! The files that school systems import. `docs/teachers/exports.md` has each system's rules.
//!
//! An upload holds only what tells the students apart, and our marks. Any other column of the
//! list is an old copy, which would overwrite what has been entered in the system since.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::headers::{Meaning, plain};
use super::layout::PREVIEW_USER;
use super::sheet::is_formula;
use super::{Cell, Export, Marks, Roster, Sheet};

const END_OF_LINE: &str = "End-of-Line Indicator";
/// Moodle refuses a higher mark, unless its administrator has raised the limit.
const MOODLE_MAXIMUM: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    Canvas,
    Moodle,
    Brightspace,
    Blackboard,
}

impl System {
    pub const ALL: [Self; 4] = [
        Self::Canvas,
        Self::Moodle,
        Self::Brightspace,
        Self::Blackboard,
    ];

    pub fn title(self) -> &'static str {
        ["Canvas", "Moodle", "Brightspace", "Blackboard"][self as usize]
    }

    /// As it is typed.
    pub fn name(self) -> String {
        self.title().to_lowercase()
    }

    pub fn named(name: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|it| it.title().eq_ignore_ascii_case(name.trim()))
    }
}

/// A column that stands before the marks.
struct Lead {
    title: String,
    /// One for each student.
    cells: Vec<String>,
    /// The system can find a student by it.
    is_key: bool,
}

impl Roster {
    /// The system that the list was exported from, if its header tells.
    pub fn system(&self) -> Option<System> {
        let has = |title: &str| self.column(title).is_some();
        let has_one = |titles: &[&str]| titles.iter().any(|title| has(title));
        let moodle = [
            "ID number",
            "ID-Nummer",
            "Numéro d’identification",
            "Institution",
        ];
        Some(match () {
            () if self.canvas_columns().is_some() => System::Canvas,
            () if has_one(&[END_OF_LINE, "OrgDefinedId"]) => System::Brightspace,
            () if has("Username") && has_one(&["Last Access", "Availability"]) => {
                System::Blackboard
            }
            () if self.names.len() == 2
                && has_one(&moodle)
                && !self.columns(Meaning::Email).is_empty() =>
            {
                System::Moodle
            }
            () => return None,
        })
    }

    /// How many columns say who a student is, if the header is one that Canvas takes.
    fn canvas_columns(&self) -> Option<usize> {
        let starts = |titles: &[&str]| self.header.iter().take(titles.len()).eq(titles);
        let is_canvas = starts(&["Student", "ID"]) || starts(&["LastName", "FirstName", "ID"]);
        let section = self.column("Section").filter(|&it| is_canvas && it < 8);
        section.map(|column| column + 1)
    }

    /// With `is_named`, the one title is the teacher's, and may mean a column of the list.
    pub(super) fn upload(&self, system: System, marks: &Marks, is_named: bool) -> Result<Export> {
        let (mut leads, title) = (self.leads(system), system.title());
        let mut notes = Vec::new();
        let kept = self.students_for(system, marks, &mut leads, &mut notes)?;
        let mut header: Vec<_> = leads.iter().map(|it| Cell::text(&it.title)).collect();
        for name in &marks.titles {
            let is_text = name.contains(char::is_alphanumeric) && !is_formula(name);
            ensure!(is_text, "a column's name starts with a letter or a digit");
            let existing = self.existing_column(name).filter(|_| is_named);
            let is_lead = |lead: &Lead| plain(&lead.title) == plain(existing.unwrap_or(name));
            ensure!(
                !leads.iter().any(is_lead),
                "the column {name:?} says who a student is; choose another for the marks"
            );
            notes.extend(advice(system, name, existing.is_some(), marks.out_of));
            header.push(Cell::Text(match (existing, system) {
                (Some(existing), _) => existing.into(),
                (None, System::Brightspace) => {
                    let name = name
                        .strip_suffix(" score")
                        .filter(|_| !is_named)
                        .unwrap_or(name);
                    format!("{name} Points Grade <Numeric MaxPoints:{}>", marks.out_of)
                }
                (None, _) => name.clone(),
            }));
        }
        let mut rows = vec![header];
        if system == System::Canvas {
            let mut row = vec![Cell::text(""); leads.len()];
            row[0] = Cell::text("    Points Possible");
            row.extend(marks.titles.iter().map(|_| Cell::Score(marks.out_of)));
            rows.push(row);
        }
        // Moodle takes only a dash for "no grade" in a new column.
        let blank = Cell::text(if system == System::Moodle { "-" } else { "" });
        for student in kept {
            let cells = leads.iter().map(|lead| Cell::text(&lead.cells[student]));
            let scores = marks.rows[student].marks.iter();
            rows.push(
                cells
                    .chain(scores.map(|it| it.map_or(blank.clone(), Cell::Score)))
                    .collect(),
            );
        }
        if system == System::Brightspace {
            rows.iter_mut()
                .skip(1)
                .for_each(|row| row.push(Cell::text("#")));
            rows[0].push(Cell::text(END_OF_LINE));
        }
        if let Some(source) = self.system().filter(|&source| source != system) {
            notes.push(format!(
                "The list is from {}, so {title} may not know its IDs.",
                source.title()
            ));
        }
        if system == System::Moodle && marks.out_of > MOODLE_MAXIMUM {
            notes.push("Moodle aborts at a mark above 100, unless its administrator has raised that limit.".into());
        }
        notes.dedup();
        Ok(Export {
            notes,
            ..self.export(Sheet(rows))
        })
    }

    fn leads(&self, system: System) -> Vec<Lead> {
        let lead = |title: &str, column: Option<usize>, is_key: bool| {
            // An apostrophe before a formula would be imported with it, so such a cell stays empty.
            let safe = |cell: &&String| !is_formula(cell);
            let cell =
                |(_, cells): (_, &[String])| column.map(|it| &cells[it]).filter(safe).cloned();
            Lead {
                title: title.into(),
                cells: self
                    .student_rows()
                    .map(|row| cell(row).unwrap_or_default())
                    .collect(),
                is_key: is_key && column.is_some(),
            }
        };
        let copy = |column: usize, is_key: bool| lead(&self.header[column], Some(column), is_key);
        let names = self.names.iter().map(|&column| copy(column, false));
        let (ids, emails) = (self.columns(Meaning::Id), self.columns(Meaning::Email));
        let username = self.column("Username");
        match (system, self.canvas_columns()) {
            (System::Canvas, Some(width)) => {
                (0..width).map(|it| copy(it, ids.contains(&it))).collect()
            }
            (System::Canvas, None) => {
                let name = |(name, _): (&super::StudentName, _)| name.to_string();
                let names = self.student_rows().map(name);
                let cells = names
                    .map(|it| if is_formula(&it) { String::new() } else { it })
                    .collect();
                vec![
                    Lead {
                        cells,
                        ..lead("Student", None, false)
                    },
                    lead("ID", None, false),
                    lead("SIS User ID", self.school_id(), true),
                    lead("SIS Login ID", username.or(emails.first().copied()), true),
                    lead("Section", None, false),
                ]
            }
            (System::Moodle, _) => {
                let keys = ids.iter().chain(&emails).map(|&column| copy(column, true));
                names.chain(keys).collect()
            }
            (System::Brightspace, _) => {
                let id = self
                    .column("OrgDefinedId")
                    .or(self.school_id().filter(|&it| Some(it) != username));
                let leads = [
                    lead("OrgDefinedId", id, true),
                    lead("Username", username, true),
                ];
                leads.into_iter().filter(|lead| lead.is_key).collect()
            }
            (System::Blackboard, _) => {
                let mut names: Vec<_> = self.names.clone();
                names.sort_unstable();
                let names = names.into_iter().filter(|_| self.names.len() == 2);
                let username = lead("Username", username.or(self.school_id()), true);
                names
                    .map(|column| copy(column, false))
                    .chain([username])
                    .collect()
            }
        }
    }

    /// The students whom the system can find. The others are named in `notes`.
    fn students_for(
        &self,
        system: System,
        marks: &Marks,
        leads: &mut Vec<Lead>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<usize>> {
        let is_preview_user = |student: usize| {
            leads
                .iter()
                .any(|lead| lead.cells[student].ends_with(PREVIEW_USER))
        };
        let (all, title) = (0..marks.rows.len(), system.title());
        let wanted: Vec<_> = all
            .clone()
            .filter(|&it| !marks.rows[it].has_left && !is_preview_user(it))
            .collect();
        let found: Vec<_> = leads.iter().map(|lead| lead.finds(&wanted)).collect();
        let kept = match system {
            // Moodle goes by one column, and one row that it cannot find aborts the import.
            System::Moodle => {
                let best = found
                    .iter()
                    .rev()
                    .max_by_key(|it| it.len())
                    .cloned()
                    .unwrap_or_default();
                let mut finds_all = found
                    .iter()
                    .map(|it| best.iter().all(|one| it.contains(one)));
                leads.retain(|lead| finds_all.next() == Some(true) || !lead.is_key);
                best
            }
            _ => (wanted.iter().copied())
                .filter(|one| found.iter().any(|it| it.contains(one)))
                .collect(),
        };
        let keys: Vec<_> = leads
            .iter()
            .filter(|it| it.is_key)
            .map(|it| &*it.title)
            .collect();
        if kept.is_empty() {
            bail!(
                "{title} finds a student by an ID, a user name or an email, and no student of \
                 this list has one that it takes; use a list that {title} has exported"
            );
        }
        let is_missed = |&(it, _): &(usize, _)| !kept.contains(&it) && !marks.rows[it].is_omitted;
        for (student, (name, _)) in all.zip(self.students()).filter(is_missed) {
            let why = match (marks.rows[student].has_left, wanted.contains(&student)) {
                (true, _) => "who has left".into(),
                (_, false) => "who is a preview user".into(),
                (_, true) => format!(
                    "who has no {} of their own. Correct seat {} to give them one",
                    keys.join(" or "),
                    student + 1
                ),
            };
            notes.push(format!("Left out {name}, {why}."));
        }
        if system == System::Moodle {
            notes.push(format!(
                "In Moodle's import, identify users by {}.",
                keys.join(" or ")
            ));
        }
        Ok(kept)
    }

    /// The header of the list's column for an assignment, such as `Essay (7)` for `essay`.
    fn existing_column(&self, name: &str) -> Option<&str> {
        let is_meant = |title: &&String| {
            let ends = [" (", " [", " Points Grade"]
                .into_iter()
                .filter_map(|it| title.rfind(it));
            ends.chain([title.len()])
                .any(|end| plain(&title[..end]) == plain(name))
        };
        self.header.iter().find(is_meant).map(String::as_str)
    }
}

impl Lead {
    /// Those of some students whose cell is a key that no other of them has.
    fn finds(&self, students: &[usize]) -> Vec<usize> {
        let key = |student: usize| self.cells[student].trim_start_matches('#').to_lowercase();
        let mut bearers: HashMap<String, usize> = HashMap::new();
        (students.iter()).for_each(|&it| *bearers.entry(key(it)).or_default() += 1);
        let is_found = |&it: &usize| self.is_key && !key(it).is_empty() && bearers[&key(it)] == 1;
        students.iter().copied().filter(is_found).collect()
    }
}

fn advice(system: System, name: &str, exists: bool, out_of: f64) -> Option<String> {
    match (system, exists) {
        (System::Canvas, true) => Some(format!(
            "These marks replace those of {name}, and its full marks become {out_of}."
        )),
        (_, true) => Some(format!(
            "These marks replace those of {name}. They are out of {out_of}, so check that it is too."
        )),
        (System::Blackboard, false) => Some(
            "Blackboard makes a new column one of text, worth 0 points. Make the column there \
             first, and name it with --column."
                .into(),
        ),
        _ => None,
    }
}
