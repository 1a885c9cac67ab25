//! What a teacher can do about one student of a class.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::record::Student;
use crate::roster::StudentName;
use crate::store::Correction;

#[derive(Debug, Serialize, Deserialize)]
pub enum MemberCommand {
    Correct(Correction),
    ResetCode,
    Remove,
    Restore,
}

impl Edit<'_> {
    pub fn admit(&mut self, details: Correction) -> Result<String> {
        let name = StudentName::from_cell(details.name.as_deref().unwrap_or_default())?;
        let is_namesake =
            |it: &Student| StudentName::key(&it.name) == StudentName::key(name.as_str());
        let note = match self.record.students.iter().position(is_namesake) {
            Some(other) if self.record.students[other].has_left() => format!(
                "\nSeat {} had that name too, and can be restored with its marks.",
                other + 1
            ),
            Some(other) => format!("\nSeat {} has that name too.", other + 1),
            None => String::new(),
        };
        let code = self.new_code();
        let number = self
            .record
            .add_student(name.to_string(), code.clone(), true, self.now)?;
        self.record.roster.add(&name);
        self.correct(number, &details)?;
        self.logged(
            Some(number),
            format!("Admitted {}.", self.record.label(number)),
        );
        Ok(format!(
            "{name} has seat {}, and types: join {code}{note}",
            number + 1
        ))
    }

    /// Refuses an ID or an email that another student has, as a school's system would then give
    /// one of them the other's mark.
    fn correct(&mut self, number: usize, details: &Correction) -> Result<()> {
        for (other, known) in self
            .record
            .roster
            .details()
            .enumerate()
            .filter(|(it, _)| *it != number)
        {
            let new =
                [&details.id, &details.email].map(|it| it.as_deref().unwrap_or_default().trim());
            if let Some((taken, _)) = new
                .iter()
                .zip(known)
                .find(|(new, known)| !new.is_empty() && new.eq_ignore_ascii_case(known))
                && !self.record.students[other].has_left()
            {
                bail!("{taken:?} is that of {}", self.record.label(other));
            }
        }
        self.record.roster.correct(number, details)?;
        if let Some(name) = &details.name {
            self.record.students[number].name = StudentName::from_cell(name)?.to_string();
        }
        Ok(())
    }

    pub fn change_student(&mut self, who: &str, command: MemberCommand) -> Result<String> {
        let number = match command {
            MemberCommand::Correct(_) => self.record.find_anybody(who)?,
            _ => self
                .record
                .find_student(who, matches!(command, MemberCommand::Restore))?,
        };
        let label = self.record.label(number);
        let done = match command {
            MemberCommand::Correct(details) => {
                ensure!(
                    details != Correction::default(),
                    "give a name, an ID or an email to correct"
                );
                self.correct(number, &details)?;
                format!(
                    "Corrected the {} of {label}, in the gradebook too.",
                    details.describe()
                )
            }
            MemberCommand::ResetCode => {
                let code = self.new_code();
                self.record.students[number].code = code.clone();
                self.logged(Some(number), format!("Gave {label} a new code."));
                return Ok(format!(
                    "The old code no longer works. {label} types: join {code}"
                ));
            }
            MemberCommand::Remove => {
                self.record.students[number]
                    .not_enrolled
                    .push((self.now, None));
                format!("Removed {label}. Their marks stay, and they can be restored.")
            }
            MemberCommand::Restore => {
                self.record.students[number].not_enrolled.pop();
                format!("{label} is back as if they had never left, with the same code and marks.")
            }
        };
        Ok(self.logged(Some(number), done))
    }
}
