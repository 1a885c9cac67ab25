//! Changing the rounds of a tournament that has been made.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::draft::parse_round;
use super::{MAX_ROUNDS, TournamentGuard, parse_minutes};
use crate::screen::countdown;
use crate::store::Phase;

/// Taking time back leaves the class at least this long, so that no run ends unannounced.
const GRACE: Duration = Duration::from_secs(30);

/// Rounds are counted from 1, and written as `GAME:DIFFICULTY[:VARIANT]:MINUTES`.
#[derive(Debug, Serialize, Deserialize)]
pub enum RoundEdit {
    /// Minutes alone change only the length.
    Replace(usize, String),
    /// At this place, or else at the end.
    Add(Option<usize>, String),
    Remove(usize),
    Move {
        from: usize,
        to: usize,
    },
}

impl TournamentGuard<'_> {
    pub fn edit_rounds(&mut self, edit: RoundEdit) -> Result<String> {
        let (bots, all) = (self.tournament.plan.bots, self.state.rounds.len());
        let done = match edit {
            RoundEdit::Replace(number, typed) => {
                let index = self.unopened(number, all)?;
                let round = &mut self.state.rounds[index];
                match typed.contains(':') {
                    true => *round = parse_round(&typed, bots)?,
                    false => round.length = parse_minutes(&typed)?,
                }
                format!(
                    "Round {number} is now {}, for {}.",
                    round.kind,
                    countdown(round.length)
                )
            }
            RoundEdit::Add(place, typed) => {
                ensure!(
                    all < MAX_ROUNDS,
                    "a tournament has at most {MAX_ROUNDS} rounds"
                );
                let (number, round) = (place.unwrap_or(all + 1), parse_round(&typed, bots)?);
                let index = self.unopened(number, all + 1)?;
                self.state.rounds.insert(index, round);
                format!(
                    "Added round {number}: {}, for {}.",
                    round.kind,
                    countdown(round.length)
                )
            }
            RoundEdit::Remove(number) => {
                let index = self.unopened(number, all)?;
                ensure!(
                    all > 1,
                    "a tournament needs a round; change this one, or add another first"
                );
                let kind = self.state.rounds.remove(index).kind;
                format!("Removed round {number}, which was {kind}.")
            }
            RoundEdit::Move { from, to } => {
                let (old, new) = (self.unopened(from, all)?, self.unopened(to, all)?);
                let round = self.state.rounds.remove(old);
                self.state.rounds.insert(new, round);
                format!("Round {from} is now round {to}.")
            }
        };
        self.state.rounds_are_dirty = true;
        if matches!(self.state.progress.phase, Phase::Between { .. }) {
            self.take_break();
        }
        Ok(done)
    }

    /// The index of a round that may still be changed.
    fn unopened(&self, number: usize, last: usize) -> Result<usize> {
        let (opened, phase) = (self.state.progress.opened, self.state.progress.phase);
        ensure!(
            (1..=last).contains(&number),
            "there is no round {number}; the last is round {}",
            self.state.rounds.len()
        );
        if number == opened && matches!(phase, Phase::Open { .. }) {
            bail!("round {number} is open, so it can only be shortened or given more time");
        }
        ensure!(
            number > opened,
            "round {number} has been played, so it stays as it is"
        );
        Ok(number - 1)
    }

    /// Leaves the open round only this much time. Its make-ups get shorter too.
    pub fn shorten(&mut self, left: Duration) -> Result<String> {
        let had = self.time_left();
        ensure!(
            left < had,
            "the round has only {} left, so that would not shorten it",
            countdown(had)
        );
        let (cut, state) = (had - left, &mut *self.state);
        let round = &mut state.rounds[state.progress.opened - 1];
        round.length = (round
            .length
            .saturating_sub(cut.saturating_sub(state.progress.added)))
        .max(left);
        state.progress.added = state.progress.added.saturating_sub(cut);
        state.progress.phase = Phase::Open {
            closes: self.time + left,
        };
        state.rounds_are_dirty = true;
        Ok(format!("{}.", self.headline()))
    }

    /// Takes back the time that everybody has been given in the open round.
    pub fn take_time(&mut self) -> Result<String> {
        let (added, had) = (self.state.progress.added, self.time_left());
        ensure!(
            !added.is_zero(),
            "the class has been given no time in this round"
        );
        let cut = added.min(had.saturating_sub(GRACE));
        ensure!(
            !cut.is_zero(),
            "the round has only {} left, so no time is taken",
            countdown(had)
        );
        self.state.progress.added -= cut;
        self.state.progress.phase = Phase::Open {
            closes: self.time + had - cut,
        };
        Ok(format!(
            "Took back {}. {}.",
            countdown(cut),
            self.headline()
        ))
    }

    fn time_left(&self) -> Duration {
        match self.state.progress.phase {
            Phase::Open { closes } => closes.saturating_sub(self.time),
            _ => Duration::ZERO,
        }
    }
}
