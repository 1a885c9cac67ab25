//! Bringing a class in line with a newer list.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Class;
use super::edit::Edit;
use super::record::Record;
use crate::roster::{Answer, Roster};
use crate::screen::count;
use crate::util::hex;

/// What a newer list would change. Each student is a line for the teacher.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ListChanges {
    pub joins: Vec<String>,
    pub returns: Vec<String>,
    pub leaves: Vec<String>,
    pub changes: Vec<String>,
    /// Those who were admitted by hand, and stay although the list lacks them.
    pub stays: Vec<String>,
    pub unchanged: usize,
    /// Nothing is changed until these have answers.
    pub questions: Vec<WhoIs>,
}

/// Asks who a student of the newer list is. Students and seats are counted from 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WhoIs {
    pub student: usize,
    pub label: String,
    /// Each seat that they may have, with its label.
    pub candidates: Vec<(usize, String)>,
}

/// The changes, with what it takes to make them.
struct Update {
    changes: ListChanges,
    merged: Roster,
    /// For each seat, whether the newer list has its student.
    is_listed: Vec<bool>,
}

impl ListChanges {
    /// Each kind of change that has students, under its heading.
    pub fn groups(&self) -> Vec<(&'static str, &[String])> {
        let groups = [
            ("Joins", &self.joins[..]),
            ("Comes back", &self.returns),
            ("Leaves", &self.leaves),
            ("Changes", &self.changes),
            ("Stays, as you admitted them by hand", &self.stays),
        ];
        groups
            .into_iter()
            .filter(|(_, lines)| !lines.is_empty())
            .collect()
    }

    pub fn summary(&self) -> String {
        let (joining, leaving) = (self.joins.len() + self.returns.len(), self.leaves.len());
        format!(
            "{joining} joining, {leaving} leaving, {} changed and {} as before.",
            self.changes.len(),
            self.unchanged
        )
    }

    /// Says so if the list may be another class's.
    pub fn warning(&self) -> Option<&'static str> {
        let kept = self.unchanged + self.changes.len();
        (self.leaves.len() > kept.max(2))
            .then_some("Most of the class would leave. Is this the right list?")
    }

    /// Tells these changes from any others.
    pub fn fingerprint(&self) -> String {
        hex(&Sha256::digest(serde_json::json!(self).to_string())[..16])
    }
}

/// Each student's name, with their ID and email if they have any.
fn descriptions(list: &Roster) -> Vec<String> {
    let describe = |((name, id), [school_id, email]): ((_, &str), [&str; 2])| {
        let mut known = vec![if school_id.is_empty() { id } else { school_id }, email];
        known.dedup();
        known
            .into_iter()
            .filter(|it| !it.is_empty())
            .fold(format!("{name}"), |text, it| format!("{text}, {it}"))
    };
    list.students().zip(list.details()).map(describe).collect()
}

impl Record {
    fn compare(&self, newer: &Roster, answers: &[Answer]) -> Result<Update> {
        let comparison = self.roster.compare(newer, answers)?;
        let merged = self.roster.merged(newer, &comparison.matches);
        let [before, after, listed] = [&self.roster, &merged, newer].map(descriptions);
        let label = |seat: usize| format!("{} (seat {})", before[seat], seat + 1);
        let (mut changes, mut is_listed) =
            (ListChanges::default(), vec![false; self.students.len()]);
        for (student, &matched) in comparison.matches.iter().enumerate() {
            let Some(seat) = matched else {
                let is_asked = comparison.doubts.iter().any(|it| it.student == student);
                changes
                    .joins
                    .extend((!is_asked).then(|| listed[student].clone()));
                continue;
            };
            is_listed[seat] = true;
            match () {
                () if self.students[seat].has_left() => changes.returns.push(label(seat)),
                () if before[seat] != after[seat] => {
                    changes
                        .changes
                        .push(format!("{} becomes {}", label(seat), after[seat]))
                }
                () => changes.unchanged += 1,
            }
        }
        let is_asked = |seat: usize| {
            comparison
                .doubts
                .iter()
                .any(|it| it.candidates.contains(&seat))
        };
        for (seat, student) in self
            .enrolled()
            .filter(|&(seat, _)| !is_listed[seat] && !is_asked(seat))
        {
            (if student.admitted {
                &mut changes.stays
            } else {
                &mut changes.leaves
            })
            .push(label(seat));
        }
        changes
            .questions
            .extend(comparison.doubts.iter().map(|doubt| {
                WhoIs {
                    student: doubt.student,
                    label: listed[doubt.student].clone(),
                    candidates: doubt
                        .candidates
                        .iter()
                        .map(|&seat| (seat, label(seat)))
                        .collect(),
                }
            }));
        Ok(Update {
            changes,
            merged,
            is_listed,
        })
    }
}

impl Class {
    /// What a newer list would change.
    pub fn compare(&self, newer: &Roster, answers: &[Answer]) -> Result<ListChanges> {
        Ok(self.record().compare(newer, answers)?.changes)
    }
}

impl Edit<'_> {
    pub fn update(
        &mut self,
        newer: &Roster,
        answers: &[Answer],
        shown: Option<String>,
    ) -> Result<String> {
        let Update {
            changes,
            merged,
            is_listed,
        } = self.record.compare(newer, answers)?;
        let unclear = count(changes.questions.len(), "student");
        ensure!(
            changes.questions.is_empty(),
            "it cannot tell who {unclear} of the new list may be; answer its questions first"
        );
        let is_as_shown = shown.is_none_or(|shown| shown == changes.fingerprint());
        ensure!(
            is_as_shown,
            "the class has changed since the list was compared; compare it again"
        );
        let old_names = Vec::from_iter(self.record.roster.students().map(|(name, _)| name.clone()));
        let mut codes = self.class.shared.tournaments.codes().unused();
        for (seat, (name, _)) in merged.students().enumerate() {
            let Some(student) = self.record.students.get_mut(seat) else {
                self.record.add_student(
                    name.to_string(),
                    codes.next().unwrap_or_default(),
                    false,
                    self.now,
                )?;
                self.logged(
                    Some(seat),
                    format!("{} joined with a new list.", self.record.label(seat)),
                );
                continue;
            };
            if *name != old_names[seat] {
                student.name = name.to_string();
            }
            student.admitted &= !is_listed[seat];
            let event = match (is_listed[seat], student.not_enrolled.last_mut()) {
                (true, Some((_, until @ None))) => {
                    *until = Some(self.now);
                    "came back"
                }
                (true, _) | (false, Some((_, None))) => continue,
                (false, _) if student.admitted => continue,
                (false, _) => {
                    student.not_enrolled.push((self.now, None));
                    "left"
                }
            };
            self.logged(
                Some(seat),
                format!("{} {event} with a new list.", self.record.label(seat)),
            );
        }
        self.record.roster = merged;
        Ok(self.logged(
            None,
            format!(
                "Updated the list of {}: {}",
                self.record.name,
                changes.summary()
            ),
        ))
    }
}
