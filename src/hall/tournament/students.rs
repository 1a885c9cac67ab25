//! What the host can do about one student.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::class_link::HANDING_OVER;
use super::{HostAction, TournamentError, TournamentGuard, TournamentReply, manual_mark};
use crate::hall::Reason;
use crate::hall::teachers::Actor;
use crate::roster::StudentName;
use crate::screen::countdown;
use crate::store::{AttemptKey, Correction, Phase};

#[derive(Debug, Serialize, Deserialize)]
pub enum StudentCommand {
    AddTime {
        more: Duration,
        every_round: bool,
    },
    TakeTime {
        every_round: bool,
    },
    ResetCode,
    Rename(String),
    Correct(Correction),
    Remove,
    Restore,
    /// The round's number, or else the one opened last.
    MakeUp(Option<usize>),
    WithdrawMakeUp(Option<usize>),
    /// With no round, for every one that has been opened.
    SetMark {
        round: Option<usize>,
        score: f64,
        reason: String,
    },
    UnsetMark(Option<usize>),
}

impl StudentCommand {
    /// Whether it changes who is in the seat, which in a class's tournament the class decides.
    pub fn is_about_identity(&self) -> bool {
        matches!(
            self,
            Self::ResetCode | Self::Rename(_) | Self::Correct(_) | Self::Remove | Self::Restore
        )
    }
}

impl TournamentGuard<'_> {
    pub fn change_student(
        &mut self,
        who: &str,
        command: StudentCommand,
        by: &Actor,
    ) -> Result<TournamentReply> {
        if command.is_about_identity() {
            self.ensure_own_seats()?;
        }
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
                let text = format!("The old code no longer works. {label} types: join {code}");
                // The seat's log is shown to others, so it gets no code.
                return Ok(TournamentReply::Text(text));
            }
            StudentCommand::Rename(name) => {
                seat.row.name = StudentName::from_cell(&name)?.to_string();
                format!("{label} is now called {}.", seat.row.name)
            }
            StudentCommand::Remove => {
                seat.row.removed = true;
                seat.disconnect(Reason::SeatRemoved);
                self.log(number, by, &format!("Removed {label}."));
                return Ok(TournamentReply::StudentRemoved { label });
            }
            StudentCommand::Restore => {
                (seat.row.removed, seat.row.cleared) = (false, false);
                let namesake = self.namesake_note(number);
                format!("{label} is back, with the same code and results.{namesake}")
            }
            StudentCommand::MakeUp(round) => self.grant_make_up(number, round)?,
            StudentCommand::TakeTime { every_round } => {
                self.take_student_time(number, every_round)?
            }
            StudentCommand::Correct(correction) => self.correct(number, correction)?,
            StudentCommand::WithdrawMakeUp(round) => self.withdraw_make_up(number, round)?,
            StudentCommand::SetMark {
                round,
                score,
                reason,
            } => self.set_mark(number, round, Some(manual_mark(score, &reason, by)?))?,
            StudentCommand::UnsetMark(round) => self.set_mark(number, round, None)?,
        };
        self.log(number, by, &text);
        Ok(TournamentReply::Text(text))
    }

    fn add_time(&mut self, number: usize, more: Duration) -> Result<String> {
        let (label, time, progress) = (self.label(number), self.time, self.state.progress.clone());
        let seat = self.seat_mut(number);
        let running = seat.running().map(|(key, _)| key);
        let make_up = running.and_then(|key| seat.attempt_mut(key)?.row.deadline.as_mut());
        let deadline = if let Some(deadline) = make_up {
            *deadline += more;
            let deadline = *deadline;
            seat.row.amendments.make_up_added_ms += more.as_millis() as u64;
            deadline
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
        Ok(format!(
            "Added {}. {label} has {left} left.",
            countdown(more)
        ))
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
        if self.state.seats[seat]
            .row
            .amendments
            .marks
            .contains_key(&round)
        {
            bail!(
                "the mark of {label} for round {shown} was set by hand, so a make-up would not count; undo that first"
            );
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
        let seats = self.state.seats.iter();
        find_seat(
            who,
            &Vec::from_iter(seats.map(|it| (&*it.row.name, it.row.removed))),
            removed,
        )
    }

    pub fn ensure_own_seats(&self) -> Result<()> {
        ensure!(!self.state.is_handing_over, HANDING_OVER);
        match &self.state.class {
            Some(class) => bail!(TournamentError::SeatsOfClass {
                class: class.name.clone()
            }),
            None => Ok(()),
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

/// The index of the seat that `who` means. Each seat has its name, and whether it is removed.
pub(in crate::hall) fn find_seat(
    who: &str,
    seats: &[(&str, bool)],
    removed: bool,
) -> Result<usize> {
    let label = |number: usize| seat_label(seats[number].0, number + 1);
    let found = StudentName::find(who, &Vec::from_iter(seats.iter().map(|(name, _)| *name)));
    let (fitting, others): (Vec<_>, Vec<_>) = found.iter().partition(|&&it| seats[it].1 == removed);
    match (&fitting[..], others.first()) {
        (&[number], _) => Ok(number),
        ([], None) => bail!(TournamentError::NoSuchStudent { typed: who.into() }),
        ([], Some(&other)) if removed => bail!("{} has not been removed", label(other)),
        ([], Some(&other)) => bail!(TournamentError::StudentRemoved {
            label: label(other)
        }),
        _ => {
            let labels: Vec<_> = fitting.into_iter().take(10).map(label).collect();
            bail!(
                "{who:?} could be {}; give the seat's number",
                labels.join(" or ")
            )
        }
    }
}
