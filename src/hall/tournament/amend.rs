//! Putting a student's time, make-up, mark or details right.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Attempt, TournamentGuard};
use crate::hall::teachers::Actor;
use crate::roster::{Roster, StudentName};
use crate::screen::countdown;
use crate::store::{Correction, ManualMark};
use crate::text::visible;

const MAX_REASON_CHARS: usize = 200;
/// The changes that a seat remembers. One more takes the place of the oldest.
const MAX_LOG_ENTRIES: usize = 200;

/// Checks a mark out of 100 that is set by hand, and its reason.
pub fn manual_mark(score: f64, reason: &str, by: &Actor) -> Result<ManualMark> {
    ensure!(
        (0.0..=100.0).contains(&score),
        "a mark is a number from 0 to 100, like 85 or 72.5"
    );
    let visible = visible(reason).replace(char::is_control, " ");
    let reason = Vec::from_iter(visible.split_whitespace()).join(" ");
    ensure!(
        !reason.is_empty(),
        "a mark that is set by hand needs a reason, which the student sees"
    );
    let fits = reason.chars().count() <= MAX_REASON_CHARS;
    ensure!(fits, "a reason has at most {MAX_REASON_CHARS} characters");
    // Adding 0 turns a negative zero into a plain one.
    Ok(ManualMark {
        score: score + 0.0,
        reason,
        by: by.name().into(),
    })
}

impl TournamentGuard<'_> {
    /// Notes a change that can affect a student's mark.
    pub fn log(&mut self, number: usize, by: &Actor, text: &str) {
        let log = &mut self.seat_mut(number).row.amendments.log;
        log.push(by.log_entry(text.into()));
        log.drain(..log.len().saturating_sub(MAX_LOG_ENTRIES));
    }

    /// Takes back the time that one student was given: for every round, or else for the present
    /// round or make-up.
    pub fn take_student_time(&mut self, number: usize, every_round: bool) -> Result<String> {
        let label = self.label(number);
        let is_open = self.headline().stage == super::Stage::Open;
        let seat = self.seat_mut(number);
        let make_up = seat
            .running()
            .map(|(key, _)| key)
            .filter(|key| key.make_up > 0);
        let taken = match make_up {
            _ if every_round => std::mem::take(&mut seat.row.allowance),
            Some(key) => {
                let added = Duration::from_millis(std::mem::take(
                    &mut seat.row.amendments.make_up_added_ms,
                ));
                let deadline = &mut seat.ensure_attempt(key).row.deadline;
                *deadline = deadline.map(|it| it.saturating_sub(added));
                added
            }
            None if is_open => std::mem::take(&mut seat.row.extra),
            None => Duration::ZERO,
        };
        let scope = if every_round {
            "for every round"
        } else {
            "for this round alone"
        };
        ensure!(!taken.is_zero(), "{label} has been given no time {scope}");
        Ok(format!(
            "Took back the {} that {label} was given {scope}.",
            countdown(taken)
        ))
    }

    /// Withdraws the latest make-up, of one round or of any.
    pub fn withdraw_make_up(&mut self, number: usize, round: Option<usize>) -> Result<String> {
        let (label, time) = (self.label(number), self.time);
        let is_meant = |it: &&Attempt| {
            it.can_be_withdrawn(time) && round.is_none_or(|round| round == it.row.key.round + 1)
        };
        let make_ups: Vec<_> = self.state.seats[number]
            .attempts
            .iter()
            .filter(is_meant)
            .collect();
        let which = round.map_or(String::new(), |round| format!(" for round {round}"));
        let latest = make_ups.iter().max_by_key(|it| it.row.key.make_up);
        let latest = latest.with_context(|| format!("{label} has no make-up{which}"))?;
        let key = latest.row.key;
        if make_ups
            .iter()
            .any(|other| other.row.key.round != key.round)
        {
            bail!("{label} has make-ups for several rounds; say which round");
        }
        latest.run.as_ref().map(|run| self.cut_short(run));
        let seat = self.seat_mut(number);
        seat.ensure_attempt(key).row.withdrawn = true;
        let now = match seat.mark(key.round, |_| true) {
            Some(mark) => format!(
                "Their earlier result of {} points counts again.",
                mark.points
            ),
            None => "They have no other result for it.".into(),
        };
        Ok(format!(
            "Withdrew the make-up of {label} for round {}. {now}",
            key.round + 1
        ))
    }

    /// Sets the mark of one round or of every opened one, or with `None` lets the runs count again.
    pub fn set_mark(
        &mut self,
        number: usize,
        round: Option<usize>,
        mark: Option<ManualMark>,
    ) -> Result<String> {
        let (label, opened) = (self.label(number), self.state.progress.opened);
        ensure!(
            opened > 0,
            "no round has been opened, so there is no mark yet"
        );
        let (rounds, which) = match round {
            Some(round) if (1..=opened).contains(&round) => {
                (round - 1..round, format!("round {round}"))
            }
            Some(round) => bail!("round {round} has not been opened; the last was round {opened}"),
            None => (0..opened, "every round so far".into()),
        };
        let marks = &mut self.seat_mut(number).row.amendments.marks;
        let Some(mark) = mark else {
            let undone = rounds.filter_map(|round| marks.remove(&round)).count();
            ensure!(
                undone > 0,
                "no mark of {label} was set by hand for {}",
                round.map_or("any round", |_| &which)
            );
            return Ok(format!("The runs of {label} count again for {which}."));
        };
        marks.extend(rounds.map(|round| (round, mark.clone())));
        Ok(format!(
            "{label} has {:.2} for {which}: {}",
            mark.score, mark.reason
        ))
    }

    /// Unlike a new name alone, a correction reaches the gradebook too.
    pub fn correct(&mut self, number: usize, new: Correction) -> Result<String> {
        ensure!(
            new != Correction::default(),
            "give a name, an ID or an email to correct"
        );
        let name = new
            .name
            .as_deref()
            .map(StudentName::from_cell)
            .transpose()?;
        let mut trial = Roster::blank();
        trial.add(&StudentName::new("Trial")?);
        trial.correct(0, &new)?;
        let label = self.label(number);
        let row = &mut self.seat_mut(number).row;
        row.name = name.map_or(std::mem::take(&mut row.name), |name| name.to_string());
        let (done, old) = (
            new.describe(),
            std::mem::take(&mut row.amendments.correction),
        );
        row.amendments.correction = Correction {
            name: new.name.or(old.name),
            id: new.id.or(old.id),
            email: new.email.or(old.email),
        };
        Ok(format!(
            "Corrected the {done} of {label}, in the gradebook too."
        ))
    }
}
