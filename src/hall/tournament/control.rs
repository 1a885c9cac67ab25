//! How the host runs a tournament.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use tracing::info;

use super::desk::TournamentGuard;
use super::seat::Seat;
use super::{Code, Stage, StudentCommand, Tournament};
use crate::hall::Hall;
use crate::hall::players::NOT_SAVED;
use crate::screen::{count, countdown};
use crate::store::{Phase, RunId};
use crate::util::now;

/// A change that the host makes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentCommand {
    Start,
    Pause,
    Resume,
    Next,
    /// The same, if this is still the round that was opened last. A second click, or a
    /// page that is behind, must not cost the class a round.
    NextAfter(usize),
    End,
    AddTime(Duration),
    /// The break after which a round opens by itself.
    Auto(Option<Duration>),
    Freeze,
    Reveal,
    ResetJoinCode,
    CloseJoinCode,
    /// Removes every unused seat that was made with the join code, and closes that code.
    ClearSeats,
    /// Clears from the seat with this number on, also where the student is connected.
    ClearSeatsFrom(usize),
    Admit(String),
    /// The student is a name, a word of one, or a seat's number.
    Student(String, StudentCommand),
}

impl TournamentCommand {
    /// What the log may know: no name and no code.
    fn word(&self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Next | Self::NextAfter(_) => "next",
            Self::End => "end",
            Self::AddTime(_) | Self::Student(_, StudentCommand::AddTime { .. }) => "add-time",
            Self::Auto(_) => "auto",
            Self::Freeze => "freeze",
            Self::Reveal => "reveal",
            Self::ResetJoinCode | Self::Student(_, StudentCommand::ResetCode) => "reset-code",
            Self::CloseJoinCode => "close-code",
            Self::ClearSeats | Self::ClearSeatsFrom(_) => "clear-seats",
            Self::Admit(_) => "admit",
            Self::Student(_, StudentCommand::Rename(_)) => "rename",
            Self::Student(_, StudentCommand::Remove) => "remove",
            Self::Student(_, StudentCommand::Restore) => "restore",
            Self::Student(_, StudentCommand::MakeUp(_)) => "make-up",
        }
    }
}

impl Tournament {
    /// Makes a change, commits it with the results that it brings, and says
    /// what was done.
    pub async fn carry_out(
        self: &Arc<Self>,
        hall: &Hall,
        deed: TournamentCommand,
    ) -> Result<String> {
        let (command, serving) = (deed.word(), hall.addresses.get().is_some());
        ensure!(
            serving
                || !matches!(
                    deed,
                    TournamentCommand::Start
                        | TournamentCommand::Pause
                        | TournamentCommand::Resume
                        | TournamentCommand::Next
                ),
            "`{command}` needs a server, and none runs on this data folder; \
             start one with `boomhall serve`"
        );
        let (code, brings_results) = (
            hall.tournaments.unused_code(),
            matches!(
                deed,
                TournamentCommand::Next | TournamentCommand::NextAfter(_) | TournamentCommand::End
            ),
        );
        let (said, saved, issued) = {
            let mut desk = self.desk(hall, now());
            ensure!(!desk.state.deleted, "that tournament is being deleted");
            let said = desk.perform(deed, code)?;
            desk.state.public = None;
            desk.settle();
            (said, desk.announce(), desk.door(code).is_some())
        };
        if issued {
            self.index_code(hall, code);
        }
        info!(tournament = self.name(), command, "the host gave a command");
        let lacks_results = || {
            self.desk(hall, now())
                .state
                .seats
                .iter()
                .any(Seat::is_unsaved)
        };
        if saved.await.is_err() || brings_results && lacks_results() {
            // A lesson must go on without the disk.
            ensure!(serving, NOT_SAVED);
            return Err(anyhow!(
                "{said}\nThat is in force, but it could not be saved, and a restart could undo it. \
                 The server keeps trying; its log says why."
            ));
        }
        Ok(said)
    }
}

impl TournamentGuard<'_> {
    /// `code` is a new one, for a deed that needs it.
    fn perform(&mut self, deed: TournamentCommand, code: Code) -> Result<String> {
        let (phase, paused) = (self.state.course.phase, self.state.paused);
        let under_way = matches!(phase, Phase::Open { .. } | Phase::Between { .. });
        let mut attempts = self.state.seats.iter().flat_map(|seat| &seat.attempts);
        let make_ups = attempts.any(|attempt| attempt.is_open_make_up(self.time));
        let is_restarted =
            under_way && !self.state.clock.is_running() || !self.state.interrupted.is_empty();
        match (deed, phase) {
            (TournamentCommand::Start, Phase::Waiting) => Ok(self.next_round()),
            (TournamentCommand::Start, _) => Err(self.wrong_state("be started")),
            (TournamentCommand::Pause, _) if !paused && (under_way || make_ups) => {
                self.set_paused(true);
                Ok("Paused. The clock stands still, and the maps are hidden.".into())
            }
            (TournamentCommand::Pause, _) => Err(self.wrong_state("be paused")),
            (TournamentCommand::Resume, _) if paused || is_restarted => {
                self.set_paused(false);
                self.continue_interrupted(None);
                Ok(format!("Resumed. {}.", self.headline()))
            }
            (TournamentCommand::Resume, _) => Err(self.wrong_state("be resumed")),
            (TournamentCommand::NextAfter(round), _) if round == self.state.course.opened => {
                self.perform(TournamentCommand::Next, code)
            }
            (TournamentCommand::NextAfter(_), _) => Err(anyhow!(
                "Nothing was done, as the tournament has moved on. {}.",
                self.headline()
            )),
            (TournamentCommand::Next, _) if under_way && self.has_next_round() => {
                Ok(self.next_round())
            }
            (TournamentCommand::Next, Phase::Open { .. }) => {
                self.close_round();
                self.set_paused(false);
                Ok(
                    "Closed the last round. Grant any make-ups, and then `end` the tournament."
                        .into(),
                )
            }
            (TournamentCommand::Next, _) => Err(self.wrong_state("go to a next round")),
            (TournamentCommand::End, _) if under_way || make_ups => Ok(self.end()),
            (TournamentCommand::End, _) => Err(self.wrong_state("be ended")),
            (TournamentCommand::AddTime(more), Phase::Open { closes }) => {
                let closes = closes + more;
                self.state.course.phase = Phase::Open { closes };
                Ok(format!("Added {}. {}.", countdown(more), self.headline()))
            }
            (TournamentCommand::AddTime(_), _) => Err(self.wrong_state("get more time")),
            (TournamentCommand::Auto(_), Phase::Ended) => Err(self.wrong_state("go on by itself")),
            (TournamentCommand::Auto(rest), _) => Ok(self.set_auto(rest)),
            (TournamentCommand::Freeze, _) => self.freeze(),
            (TournamentCommand::Reveal, _) => {
                let frozen = self.state.course.frozen_at.take().is_some();
                ensure!(
                    frozen,
                    "the standings are not frozen, so the class sees them already"
                );
                Ok("The class sees the true standings again.".into())
            }
            (TournamentCommand::ResetJoinCode, _) => self.reset_join_code(code),
            (TournamentCommand::CloseJoinCode, _) => self.close_join_code(),
            (TournamentCommand::ClearSeats, _) => self.clear_seats(None),
            (TournamentCommand::ClearSeatsFrom(first), _) => self.clear_seats(Some(first)),
            (TournamentCommand::Admit(name), _) => self.admit(&name, code),
            (TournamentCommand::Student(who, deed), _) => self.see_to(&who, deed, code),
        }
    }

    fn next_round(&mut self) -> String {
        self.open_round();
        self.set_paused(false);
        format!("{}. Students type: play", self.headline())
    }

    fn end(&mut self) -> String {
        let (time, mut unplayed) = (self.time, 0);
        self.state.course.phase = Phase::Ended;
        for number in 0..self.state.seats.len() {
            for attempt in &mut self.seat_mut(number).attempts {
                unplayed += usize::from(attempt.is_granted(time));
                if attempt.row.key.make_up > 0 && attempt.mark.is_none() {
                    attempt.row.deadline = Some(Duration::ZERO);
                }
            }
        }
        self.set_paused(false);
        let mut said = "The tournament has ended, and `gradebook` has the marks.".to_owned();
        if unplayed > 0 {
            said += &format!(
                " Withdrew {} that nobody had begun.",
                count(unplayed, "make-up")
            );
        }
        if self.state.course.frozen_at.is_some() {
            said += " The class sees frozen standings until you `reveal` them.";
        }
        said
    }

    fn set_auto(&mut self, rest: Option<Duration>) -> String {
        self.state.course.auto = rest;
        if matches!(self.state.course.phase, Phase::Between { .. }) {
            self.take_break();
        }
        match rest.map(countdown) {
            Some(rest) => format!("Rounds follow by themselves, with a break of {rest}."),
            None => "Each round waits for `next`.".into(),
        }
    }

    /// Later runs have higher numbers, so one number marks the moment.
    fn freeze(&mut self) -> Result<String> {
        let frozen = self.state.course.frozen_at.is_some();
        ensure!(
            !frozen,
            "the standings are frozen already; `reveal` shows the true ones"
        );
        let attempts = self.state.seats.iter().flat_map(|seat| &seat.attempts);
        let last = attempts.filter_map(|attempt| attempt.mark?.run).max();
        self.state.course.frozen_at = last.or(Some(RunId(0)));
        Ok("The class sees the standings as they are now, until you `reveal` them.".into())
    }

    /// Says what the state is, and what can be done in it.
    pub fn wrong_state(&self, what: &str) -> Error {
        let headline = self.headline();
        let can = match (headline.stage, headline.paused) {
            (Stage::Waiting, _) => "`start` it, `admit` a student, or `delete` it",
            (Stage::Open, false) => "`pause`, `add-time`, go to the `next` round, or `end` it",
            (Stage::Open, true) => "`resume`, `add-time`, go to the `next` round, or `end` it",
            (Stage::Between, false) => "open the `next` round, grant a `make-up`, or `end` it",
            (Stage::Between, true) => "`resume`, open the `next` round, or `end` it",
            (Stage::Played, false) => "grant a `make-up`, or `end` it",
            (Stage::Played | Stage::Ended, true) => "`resume` the make-ups, or `end` it",
            (Stage::Ended, false) => {
                "print the `standings` or the `gradebook`, grant a `make-up`, or `delete` it"
            }
        };
        let name = self.tournament.name();
        anyhow!("{name} cannot {what} now. {headline}. You can {can}.")
    }
}
