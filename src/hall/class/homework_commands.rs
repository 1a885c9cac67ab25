//! What a teacher can do about a homework that has been set.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::homework::{Exception, MAX_MAPS};
use super::settings::{HomeworkSettings, MAX_SUBMISSIONS};
use super::when::Edge;
use crate::hall::tournament::manual_mark;
use crate::screen::count;
use crate::util::lock;

#[derive(Debug, Serialize, Deserialize)]
pub enum HomeworkCommand {
    Edit(HomeworkSettings),
    /// Deletes its runs too.
    Delete,
    /// The student is a name, a word of one, or a seat's number.
    Student(String, Relief),
}

/// An exception for one student, or its undoing.
#[derive(Debug, Serialize, Deserialize)]
pub enum Relief {
    /// A span counts from their due time, or from now if that has passed.
    Extend(String),
    Unextend,
    /// With how many maps. Without, they get as many as make the mark, or one submission.
    Retry(Option<usize>),
    /// Takes back the further tries that have not been begun.
    Unretry,
    Excuse(bool),
    SetMark {
        score: f64,
        reason: String,
    },
    UnsetMark,
}

impl Edit<'_> {
    pub fn change_homework(&mut self, name: &str, command: HomeworkCommand) -> Result<String> {
        let index = self.record.homework_index(name)?;
        match command {
            HomeworkCommand::Edit(settings) => self.edit_homework(index, &settings),
            HomeworkCommand::Delete => {
                let name = self.record.homework.remove(index).name;
                Ok(self.logged(
                    None,
                    format!("Deleted {name}, with its runs and its marks."),
                ))
            }
            HomeworkCommand::Student(who, relief) => {
                let student = self.record.find_anybody(&who)?;
                let mut exception = self.record.homework[index].exception(student).clone();
                let done = self.relieve(index, student, relief, &mut exception)?;
                self.record.homework[index]
                    .exceptions
                    .insert(student, exception);
                let note = self.obstacle(index, student).unwrap_or_default();
                Ok(self.logged(Some(student), done) + &note)
            }
        }
    }

    fn relieve(
        &self,
        index: usize,
        student: usize,
        relief: Relief,
        exception: &mut Exception,
    ) -> Result<String> {
        let (homework, label, zone) = (
            &self.record.homework[index],
            self.record.label(student),
            self.record.zone(),
        );
        let (name, noun) = (&homework.name, homework.try_noun());
        Ok(match relief {
            Relief::Extend(typed) => {
                let due = zone.parse(
                    &typed,
                    Edge::End,
                    homework.due_for(student).max(self.now),
                    self.now,
                )?;
                let (own, usual) = (zone.show(due), zone.show(homework.due));
                ensure!(
                    due > homework.due,
                    "{own} is no later than the class's due time, {usual}"
                );
                exception.due = Some(due);
                format!("For {label}, {name} is now due {own}.")
            }
            Relief::Unextend => {
                ensure!(
                    exception.due.take().is_some(),
                    "{label} has been given no more time for {name}"
                );
                format!(
                    "For {label}, {name} is due {} again.",
                    zone.show(homework.due)
                )
            }
            Relief::Retry(maps) => {
                let (more, most) = match (homework.solver, maps) {
                    (Some(_), Some(_)) => {
                        bail!("a program gets a whole submission, and no single maps")
                    }
                    (Some(_), None) => (1, MAX_SUBMISSIONS),
                    (None, maps) => (maps.unwrap_or(homework.maps), MAX_MAPS),
                };
                exception.retries = exception.retries.saturating_add(more);
                ensure!(
                    more > 0 && exception.retries <= most,
                    "a student can be given from 1 to {most} more {noun}s"
                );
                format!(
                    "{label} has {} more for {name}. Their best work counts, so the mark cannot fall.",
                    count(more, noun)
                )
            }
            Relief::Unretry => {
                let begun = lock(&self.class.state).work(homework, student, 1).begun;
                let unused = exception
                    .retries
                    .min(homework.tries_for(student).saturating_sub(begun));
                ensure!(
                    unused > 0,
                    "{label} has been given no {noun} for {name} that they have not begun"
                );
                exception.retries -= unused;
                format!(
                    "Took back {} that {label} had not begun for {name}.",
                    count(unused, noun)
                )
            }
            Relief::Excuse(excused) => {
                match (std::mem::replace(&mut exception.excused, excused), excused) {
                    (true, true) => bail!("{label} is excused from {name} already"),
                    (false, false) => bail!("{label} is not excused from {name}"),
                    (false, true) => format!(
                        "Excused {label} from {name}. Their mark is blank, and no part of their total."
                    ),
                    (true, false) => format!("{label} is no longer excused from {name}."),
                }
            }
            Relief::SetMark { score, reason } => {
                ensure!(
                    !exception.excused,
                    "{label} is excused from {name}, so a mark would not count; undo that first"
                );
                let mark = exception.mark.insert(manual_mark(score, &reason, self.by)?);
                format!("{label} has {:.2} for {name}: {}", mark.score, mark.reason)
            }
            Relief::UnsetMark => {
                ensure!(
                    exception.mark.take().is_some(),
                    "the mark of {label} for {name} was not set by hand"
                );
                format!("The maps of {label} count again for {name}.")
            }
        })
    }

    /// A line on why the time or the tries that a student was given are of no use to them yet.
    fn obstacle(&self, index: usize, student: usize) -> Option<String> {
        let homework = &self.record.homework[index];
        let exception = homework.exception(student);
        let is_exhausted = lock(&self.class.state)
            .work(homework, student, 1)
            .is_exhausted(homework, student);
        let is_closed = homework.is_closed_for(student, self.now);
        Some(match () {
            () if exception.mark.is_some()
                && (exception.retries > 0 || exception.due.is_some()) =>
            {
                "\nTheir mark is set by hand, so what they play counts only once that is undone."
                    .into()
            }
            () if exception.excused || exception.mark.is_some() => return None,
            () if exception.retries > 0 && !is_exhausted && is_closed => {
                "\nIt has closed for them, so give them more time too.".into()
            }
            () if exception.due.is_some() && is_exhausted && !is_closed => {
                format!(
                    "\nThey have no {} left, so give them another try too.",
                    homework.try_noun()
                )
            }
            () => return None,
        })
    }
}
