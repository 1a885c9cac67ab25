//! What the host can do about one student.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Code;
use super::desk::TournamentGuard;
use crate::roster::StudentName;
use crate::screen::countdown;
use crate::store::{AttemptKey, Phase};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    pub fn see_to(&mut self, who: &str, deed: StudentCommand, code: Code) -> Result<String> {
        let number = self.find(who, matches!(deed, StudentCommand::Restore))?;
        let label = self.label(number);
        let seat = self.seat_mut(number);
        Ok(match deed {
            StudentCommand::AddTime {
                more,
                every_round: true,
            } => {
                seat.row.allowance += more;
                format!(
                    "{label} has {} more in every round.",
                    countdown(seat.row.allowance)
                )
            }
            StudentCommand::AddTime { more, .. } => self.add_time(number, more)?,
            StudentCommand::ResetCode => {
                seat.row.code = code.to_string();
                seat.dismiss("The host has given this seat a new code. Ask the host for it.");
                format!("The old code no longer works. {label} types: join {code}")
            }
            StudentCommand::Rename(name) => {
                seat.row.name = StudentName::from_cell(&name)?.to_string();
                format!("{label} is now called {}.", seat.row.name)
            }
            StudentCommand::Remove => {
                seat.row.removed = true;
                seat.dismiss("The host has removed you from this tournament.");
                format!("Removed {label}. `restore` undoes that, with their results.")
            }
            StudentCommand::Restore => {
                (seat.row.removed, seat.row.cleared) = (false, false);
                let note = self.namesake_note(number);
                format!("{label} is back, with the same code and results.{note}")
            }
            StudentCommand::MakeUp(round) => self.grant_make_up(number, round)?,
        })
    }

    fn add_time(&mut self, number: usize, more: Duration) -> Result<String> {
        let (label, time, course) = (self.label(number), self.time, self.state.course.clone());
        let seat = self.seat_mut(number);
        let running = seat.running().map(|(key, _)| key);
        let make_up = running.and_then(|key| seat.attempt_mut(key)?.row.deadline.as_mut());
        let deadline = if let Some(deadline) = make_up {
            *deadline += more;
            *deadline
        } else if matches!(course.phase, Phase::Open { .. }) {
            seat.row.extra += more;
            let Some(deadline) = seat.window(&course, time) else {
                seat.row.extra -= more;
                bail!("{label} is done with this round; `make-up` grants another attempt");
            };
            deadline
        } else {
            let state = self.wrong_state("give more time");
            bail!("{state} With --every-round, the time is added to the rounds to come.");
        };
        Ok(format!(
            "{label} has {} left.",
            countdown(deadline.saturating_sub(time))
        ))
    }

    fn grant_make_up(&mut self, number: usize, round: Option<usize>) -> Result<String> {
        let (label, opened) = (self.label(number), self.state.course.opened);
        if opened == 0 {
            return Err(self.wrong_state("grant a make-up"));
        }
        let shown = round.unwrap_or(opened);
        ensure!(
            (1..=opened).contains(&shown),
            "round {shown} has not been opened; the last was round {opened}"
        );
        let (round, seat) = (shown - 1, &self.state.seats[number]);
        let earlier = || {
            seat.attempts
                .iter()
                .filter(|attempt| attempt.row.key.round == round)
        };
        ensure!(
            !earlier().any(|attempt| attempt.is_granted(self.time)),
            "{label} has a make-up for round {shown} already, and has not begun it"
        );
        let make_up = 1 + earlier()
            .map(|attempt| attempt.row.key.make_up)
            .max()
            .unwrap_or(0);
        for table in earlier().filter_map(|attempt| attempt.table.as_ref()) {
            self.cut_short(table);
        }
        let seat = number;
        self.seat_mut(number).ensure_attempt(AttemptKey {
            seat,
            round,
            make_up,
        });
        Ok(format!(
            "{label} has a make-up for round {shown}, on a new map. Its clock starts when they \
             type play, and its result replaces any earlier one."
        ))
    }

    /// Finds a seat by its number, its whole name, or some words of that.
    pub fn find(&self, who: &str, removed: bool) -> Result<usize> {
        let (seats, typed) = (&self.state.seats, words(who));
        let all = |fits: &dyn Fn(&[String]) -> bool| -> Vec<usize> {
            (0..seats.len())
                .filter(|&n| fits(&words(&seats[n].row.name)))
                .collect()
        };
        let mut found = match who.trim().trim_start_matches('#').parse::<usize>() {
            Ok(shown) => (0..seats.len()).filter(|n| n + 1 == shown).collect(),
            Err(_) => all(&|name| *name == typed),
        };
        if found.is_empty() && who.contains(char::is_alphabetic) {
            found = all(&|name| typed.iter().all(|word| name.contains(word)));
        }
        let (fitting, others): (Vec<_>, Vec<_>) = found
            .iter()
            .partition(|&&n| seats[n].row.removed == removed);
        match (&fitting[..], others.first()) {
            (&[number], _) => Ok(number),
            ([], None) => bail!("there is no student {who:?}; `status` lists them all"),
            ([], Some(&other)) if removed => bail!("{} has not been removed", self.label(other)),
            ([], Some(&other)) => bail!(
                "{} has been removed; `restore` undoes that",
                self.label(other)
            ),
            _ => {
                let labels: Vec<_> = fitting.iter().take(10).map(|&n| self.label(n)).collect();
                bail!(
                    "{who:?} could be {}; give the seat's number",
                    labels.join(" or ")
                )
            }
        }
    }

    pub fn label(&self, number: usize) -> String {
        format!(
            "{} (seat {})",
            self.state.seats[number].row.name,
            number + 1
        )
    }
}

/// A name's words in any order, without case or accents: a host types in a hurry.
fn words(name: &str) -> Vec<String> {
    let key: String = StudentName::key(name)
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect();
    let words = key.split([' ', ',']).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    words.sort_unstable();
    words
}
