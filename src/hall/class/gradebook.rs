//! A class's list with its marks.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::grades::{Activity, FULL_MARKS, Source, find_activity};
use super::record::Student;
use super::{Class, Moment, State};
use crate::roster::{Export, GradebookOptions, MarkRow, Marks};
use crate::screen::count;

/// How many students a note names.
const NAMED: usize = 8;

/// Which marks a gradebook has. With neither field set, it has every activity and the total.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Columns {
    pub activities: Vec<String>,
    pub total: bool,
}

impl Class {
    pub async fn gradebook(&self, columns: &Columns, options: &GradebookOptions) -> Result<Export> {
        let out_of = options.full_marks(FULL_MARKS)?;
        self.wait_for_results().await;
        let (record, marks, mut notes) = self.with_activities(|state, all, now| {
            let has_all = columns.activities.is_empty() && !columns.total;
            let is_named = |activity: &&Activity| {
                let mut named = columns.activities.iter().filter_map(|name| find_activity(all, name).ok());
                has_all || named.any(|it| it.name == activity.name)
            };
            columns.activities.iter().try_for_each(|name| find_activity(all, name).map(drop))?;
            let (chosen, has_total) = (Vec::from_iter(all.iter().filter(is_named)), has_all || columns.total);
            let is_upload = options.system.is_some();
            ensure!(!(is_upload && all.is_empty()), "the class has no homework and no tournament yet, so there is nothing to upload");
            let mut titles = Vec::from_iter(chosen.iter().map(|it| format!("{} score", it.name)));
            titles.extend(has_total.then(|| format!("{} total", self.name)));
            let rows = state.record.students.iter().enumerate().map(|(number, student)| {
                // A school's system would count a mark that is only the student's so far.
                let grades = chosen.iter().map(|it| state.grade(it, number, now));
                let scores = grades.map(|it| it.score.filter(|_| it.counts || !is_upload));
                let scores = scores.chain(has_total.then(|| state.total(all, number, now)));
                let marks = Vec::from_iter(scores.map(|it| Some(it? / FULL_MARKS * out_of)));
                let is_omitted = student.admitted && student.has_left() && marks.iter().all(Option::is_none);
                MarkRow { marks, has_left: student.has_left(), is_omitted }
            });
            let relevant = if has_total { all.iter().collect() } else { chosen.clone() };
            let mut notes = Vec::from_iter(relevant.iter().flat_map(|it| state.notes_on(it, now)));
            if is_upload && has_total && !chosen.is_empty() {
                notes.push("This file has activities and their total, so that work would count twice. Choose --total, or --activity.".into());
            }
            anyhow::Ok((state.record.clone(), Marks { titles, out_of, rows: rows.collect() }, notes))
        })?;
        let mut export = record.roster.gradebook(marks, options)?;
        export.notes.append(&mut notes);
        Ok(export)
    }
}

impl State {
    /// What a teacher should know about an activity's marks.
    fn notes_on(&self, activity: &Activity, now: Moment) -> Vec<String> {
        let (name, record) = (&activity.name, &self.record);
        match &activity.source {
            &Source::Homework(index, full_points) => {
                let homework = &record.homework[index];
                let can_change = |&(student, _): &(usize, _)| {
                    let is_exhausted = self
                        .work(homework, student, full_points)
                        .is_exhausted(homework, student);
                    let exception = homework.exception(student);
                    !(is_exhausted
                        || exception.excused
                        || exception.mark.is_some()
                        || homework.is_closed_for(student, now.unix))
                };
                Vec::from_iter(match record.enrolled().filter(can_change).count() {
                    0 => None,
                    _ if now.unix < homework.opens => None,
                    _ if now.unix < homework.due => Some(format!(
                        "{name} is not final: it is due {}, and until then counts only for those with nothing left to play.",
                        record.zone().show(homework.due)
                    )),
                    open => Some(format!(
                        "{name} is not final: {} can still work on it.",
                        count(open, "student")
                    )),
                })
            }
            Source::Tournament(tournament, listing, seats) => {
                let not_final = listing
                    .why_not_final()
                    .map(|why| format!("{name} is not final. {why}."));
                let was_absent = |&(number, student): &(usize, &Student)| {
                    seats.get(number).is_some_and(|it| !it.present)
                        && student.was_enrolled(tournament.plan().created_at)
                };
                let absent = Vec::from_iter(
                    record
                        .enrolled()
                        .filter(was_absent)
                        .map(|(_, it)| &*it.name),
                );
                let more = absent
                    .len()
                    .checked_sub(NAMED + 1)
                    .map_or(String::new(), |it| format!(" and {} more", it + 1));
                let absences = absent
                    .chunks(NAMED)
                    .next()
                    .filter(|_| listing.headline.is_final())
                    .map(|named| {
                        format!(
                            "Absent from {name}, which does not count against them: {}{more}.",
                            named.join(", ")
                        )
                    });
                not_final.into_iter().chain(absences).collect()
            }
        }
    }
}
