//! What the host can do about one student.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{HostAction, TournamentError, TournamentGuard, TournamentReply};
use crate::hall::Reason;
use crate::roster::StudentName;
use crate::screen::countdown;
use crate::store::{AttemptKey, Phase};

#[derive(Debug, Serialize, Deserialize)]
pub enum StudentCommand {
    AddTime {
        more: Duration,
        every_round: bool,
    },
    ResetCode,
    Rename(String),
    Remove,
    Restore,
    /// The round's number, or else the one opened last.
    MakeUp(Option<usize>),
}

impl TournamentGuard<'_> {
    pub fn change_student(
        &mut self,
        who: &str,
        command: StudentCommand,
    ) -> Result<TournamentReply> {
        let number = self.find(who, matches!(command, StudentCommand::Restore))?;
        let label = self.label(number);
        let tournament = self.tournament;
        let seat = self.seat_mut(number);
        let text = match command {
            StudentCommand::AddTime { more, every_round } if every_round => {
                seat.row.allowance += more;
                let allowance = countdown(seat.row.allowance);
                format!("{label} has {allowance} more in every round.")
            }
            StudentCommand::AddTime { more, .. } => self.add_time(number, more)?,
            StudentCommand::ResetCode => {
                seat.row.code = tournament.issue_code();
                seat.disconnect(Reason::SeatCodeReset);
                let code = &seat.row.code;
                format!("The old code no longer works. {label} types: join {code}")
            }
            StudentCommand::Rename(name) => {
                seat.row.name = StudentName::from_cell(&name)?.to_string();
                format!("{label} is now called {}.", seat.row.name)
            }
            StudentCommand::Remove => {
                seat.row.removed = true;
                seat.disconnect(Reason::SeatRemoved);
                return Ok(TournamentReply::StudentRemoved { label });
            }
            StudentCommand::Restore => {
                (seat.row.removed, seat.row.cleared) = (false, false);
                let namesake = self.namesake_note(number);
                format!("{label} is back, with the same code and results.{namesake}")
            }
            StudentCommand::MakeUp(round) => self.grant_make_up(number, round)?,
        };
        Ok(TournamentReply::Text(text))
    }

    fn add_time(&mut self, number: usize, more: Duration) -> Result<String> {
        let (label, time, progress) = (self.label(number), self.time, self.state.progress.clone());
        let seat = self.seat_mut(number);
        let running = seat.running().map(|(key, _)| key);
        let make_up = running.and_then(|key| seat.attempt_mut(key)?.row.deadline.as_mut());
        let deadline = if let Some(deadline) = make_up {
            *deadline += more;
            *deadline
        } else if matches!(progress.phase, Phase::Open { .. }) {
            seat.row.extra += more;
            let Some(deadline) = seat.open_until(&progress, time) else {
                seat.row.extra -= more;
                bail!(TournamentError::StudentDone { label });
            };
            deadline
        } else {
            bail!(self.not_allowed(HostAction::AddStudentTime));
        };
        let left = countdown(deadline.saturating_sub(time));
        Ok(format!("{label} has {left} left."))
    }

    fn grant_make_up(&mut self, seat: usize, round: Option<usize>) -> Result<String> {
        self.ensure_allowed(HostAction::MakeUp)?;
        let (label, opened) = (self.label(seat), self.state.progress.opened);
        let shown = round.unwrap_or(opened);
        if !(1..=opened).contains(&shown) {
            bail!("round {shown} has not been opened; the last was round {opened}");
        }
        let (round, attempts) = (shown - 1, &self.state.seats[seat].attempts);
        let earlier = || attempts.iter().filter(|it| it.row.key.round == round);
        if earlier().any(|attempt| attempt.is_granted(self.time)) {
            bail!("{label} has a make-up for round {shown} already, and has not begun it");
        }
        let make_up = 1 + earlier().map(|it| it.row.key.make_up).max().unwrap_or(0);
        for run in earlier().filter_map(|attempt| attempt.run.as_ref()) {
            self.cut_short(run);
        }
        self.seat_mut(seat).ensure_attempt(AttemptKey {
            seat,
            round,
            make_up,
        });
        Ok(format!(
            "{label} has a make-up for round {shown}, on a new map. Its clock starts when they \
             type play, and its result replaces any earlier one."
        ))
    }

    /// Finds a seat by its number, its whole name, or some words of its name.
    pub fn find(&self, who: &str, removed: bool) -> Result<usize> {
        let (seats, typed) = (&self.state.seats, words(who));
        let all = |fits: &dyn Fn(&[String]) -> bool| -> Vec<usize> {
            let is_fitting = |&n: &usize| fits(&words(&seats[n].row.name));
            (0..seats.len()).filter(is_fitting).collect()
        };
        let mut found = match who.trim().trim_start_matches('#').parse::<usize>() {
            Ok(shown) => (0..seats.len()).filter(|n| n + 1 == shown).collect(),
            Err(_) => all(&|name| *name == typed),
        };
        if found.is_empty() && who.contains(char::is_alphabetic) {
            found = all(&|name| typed.iter().all(|word| name.contains(word)));
        }
        let is_wanted = |&&n: &&usize| seats[n].row.removed == removed;
        let (fitting, others): (Vec<_>, Vec<_>) = found.iter().partition(is_wanted);
        match (&fitting[..], others.first()) {
            (&[number], _) => Ok(number),
            ([], None) => bail!(TournamentError::NoSuchStudent { typed: who.into() }),
            ([], Some(&other)) if removed => bail!("{} has not been removed", self.label(other)),
            ([], Some(&other)) => bail!(TournamentError::StudentRemoved {
                label: self.label(other)
            }),
            _ => {
                let labels: Vec<_> = fitting.iter().take(10).map(|&n| self.label(n)).collect();
                let labels = labels.join(" or ");
                bail!("{who:?} could be {labels}; give the seat's number")
            }
        }
    }

    pub fn label(&self, number: usize) -> String {
        seat_label(&self.state.seats[number].row.name, number + 1)
    }
}

/// How the host is told which student is meant. `seat` is counted from 1.
pub fn seat_label(name: &str, seat: usize) -> String {
    format!("{name} (seat {seat})")
}

/// A name's words in any order, without case or accents: a host types in a hurry.
fn words(name: &str) -> Vec<String> {
    let key = StudentName::key(name);
    let key: String = key.nfd().filter(|&c| !is_combining_mark(c)).collect();
    let words = key.split([' ', ',']).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    words.sort_unstable();
    words
}
