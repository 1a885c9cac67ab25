//! The commands with which the host runs a tournament.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tracing::info;

use super::class_link::ensure_not_archived;
use super::reply::CODE_CLOSED;
use super::{
    HostAction, RoundEdit, Seat, Standings, Status, StudentCommand, Tournament, TournamentError,
    TournamentGuard, TournamentReply,
};
use crate::hall::teachers::Actor;
use crate::screen::countdown;
use crate::store::{NOT_SAVED, Phase, RunId, Visibility};
use crate::util::now;

/// A change that the host makes.
#[derive(Debug, Serialize, Deserialize)]
pub enum TournamentCommand {
    Start,
    Pause,
    Resume,
    Next,
    End,
    AddTime(Duration),
    /// Takes back the time that was added to the open round.
    TakeTime,
    /// With the time that the open round is to have left.
    Shorten(Duration),
    EditRounds(RoundEdit),
    Show(Visibility),
    /// Sets the break after which a round opens by itself.
    Auto(Option<Duration>),
    Freeze,
    Reveal,
    ResetJoinCode,
    CloseJoinCode,
    /// Closes the join code, and removes the unused seats that were made with it. With a seat's
    /// number, it removes that seat and all later ones, also where the student is connected.
    ClearSeats(Option<usize>),
    Admit(String),
    /// The student is a name, a word of one, or a seat's number.
    Student(String, StudentCommand),
}

impl TournamentCommand {
    /// The command's name, which is all that the log may know of it, and the action that must be
    /// allowed. A student's command is checked once the student is found.
    pub fn name_and_action(&self) -> (&'static str, Option<HostAction>) {
        match self {
            Self::Start => ("start", Some(HostAction::Start)),
            Self::Pause => ("pause", Some(HostAction::Pause)),
            Self::Resume => ("resume", Some(HostAction::Resume)),
            Self::Next => ("next", Some(HostAction::Next)),
            Self::End => ("end", Some(HostAction::End)),
            Self::AddTime(_) => ("add-time", Some(HostAction::AddTime)),
            Self::TakeTime => ("take-time", Some(HostAction::Shorten)),
            Self::Shorten(_) => ("shorten", Some(HostAction::Shorten)),
            Self::EditRounds(_) => ("edit-round", Some(HostAction::EditRounds)),
            Self::Show(_) => ("show", None),
            Self::Auto(_) => ("auto", Some(HostAction::Auto)),
            Self::Freeze => ("freeze", Some(HostAction::Freeze)),
            Self::Reveal => ("reveal", Some(HostAction::Reveal)),
            Self::ResetJoinCode => ("reset-code", Some(HostAction::ResetJoinCode)),
            Self::CloseJoinCode => ("close-code", Some(HostAction::CloseJoinCode)),
            Self::ClearSeats(_) => ("clear-seats", Some(HostAction::CloseJoinCode)),
            Self::Admit(_) => ("admit", None),
            Self::Student(_, StudentCommand::AddTime { .. }) => ("add-time", None),
            Self::Student(_, StudentCommand::ResetCode) => ("reset-code", None),
            Self::Student(_, StudentCommand::Rename(_)) => ("rename", None),
            Self::Student(_, StudentCommand::Remove) => ("remove", None),
            Self::Student(_, StudentCommand::Restore) => ("restore", None),
            Self::Student(_, StudentCommand::MakeUp(_)) => ("make-up", None),
            Self::Student(_, StudentCommand::TakeTime { .. }) => ("take-time", None),
            Self::Student(_, StudentCommand::Correct(_)) => ("correct", None),
            Self::Student(_, StudentCommand::WithdrawMakeUp(_)) => ("withdraw", None),
            Self::Student(_, StudentCommand::SetMark { .. } | StudentCommand::UnsetMark(_)) => {
                ("set-mark", None)
            }
        }
    }
}

/// Keeps the tournament locked, so that a command acts on the state that the host has read.
pub struct HostGuard<'a>(TournamentGuard<'a>);

impl Tournament {
    pub fn lock_for_host<'a>(self: &'a Arc<Self>) -> HostGuard<'a> {
        HostGuard(self.lock(now()))
    }
}

impl<'a> HostGuard<'a> {
    /// The status and the true standings, from memory.
    pub fn overview(&self) -> (Status, Standings) {
        (self.0.status(), self.0.standings(None))
    }

    /// Puts a command in force at once. The future tells whether it was committed, together with
    /// the results that it brought. Dropping the future undoes nothing.
    pub fn apply(
        self,
        command: TournamentCommand,
        by: &Actor,
    ) -> Result<(TournamentReply, impl Future<Output = Result<()>> + use<'a>)> {
        let mut guard = self.0;
        let tournament = guard.tournament;
        let (name, action) = command.name_and_action();
        ensure!(!guard.state.deleted, "that tournament is being deleted");
        if let Some(class) = &guard.state.class {
            ensure_not_archived(&class.name, class.archived)?;
        }
        action.map_or(Ok(()), |action| guard.ensure_allowed(action))?;
        let reply = guard.apply(command, by)?;
        guard.clear_caches();
        guard.apply_due();
        // A pause shows no result, and a restart pauses anyway, so the class need not wait for the commit.
        if matches!(action, Some(HostAction::Pause | HostAction::Resume)) {
            guard.state.wake_students();
        }
        let commit = guard.save_and_announce();
        drop(guard);
        info!(
            tournament = tournament.name(),
            command = name,
            by = by.name(),
            "the host gave a command"
        );
        let not_saved = TournamentError::NotSaved(reply.clone());
        Ok((reply, async move {
            let mut is_saved = commit.await.is_ok();
            if matches!(action, Some(HostAction::Next | HostAction::End)) {
                let guard = tournament.lock(now());
                is_saved &= !guard.state.seats.iter().any(Seat::is_unsaved);
            }
            // Only a server keeps the change in memory, so that a lesson goes on without the disk.
            let is_serving = tournament.shared.settings.addresses.get().is_some();
            ensure!(is_saved || is_serving, NOT_SAVED);
            ensure!(is_saved, not_saved);
            Ok(())
        }))
    }
}

impl TournamentGuard<'_> {
    fn apply(&mut self, command: TournamentCommand, by: &Actor) -> Result<TournamentReply> {
        use TournamentReply::Text;
        Ok(match command {
            TournamentCommand::Start | TournamentCommand::Next => self.next_round(),
            TournamentCommand::Pause => {
                self.set_paused(true);
                Text("Paused. The clock stands still, and the maps are hidden.".into())
            }
            TournamentCommand::Resume => {
                self.set_paused(false);
                self.continue_interrupted(None);
                Text(format!("Resumed. {}.", self.headline()))
            }
            TournamentCommand::End => self.end(),
            TournamentCommand::AddTime(more) => {
                if let Phase::Open { closes } = &mut self.state.progress.phase {
                    *closes += more;
                }
                self.state.progress.added += more;
                Text(format!("Added {}. {}.", countdown(more), self.headline()))
            }
            TournamentCommand::TakeTime => Text(self.take_time()?),
            TournamentCommand::Shorten(left) => Text(self.shorten(left)?),
            TournamentCommand::EditRounds(edit) => Text(self.edit_rounds(edit)?),
            TournamentCommand::Show(visibility) => {
                self.state.progress.visibility = visibility;
                Text(format!("{}.", visibility.sentence()))
            }
            TournamentCommand::Auto(length) => {
                self.state.progress.auto = length;
                if matches!(self.state.progress.phase, Phase::Between { .. }) {
                    self.take_break();
                }
                TournamentReply::BreakSet(length)
            }
            TournamentCommand::Freeze => {
                // Later runs have higher numbers, so the latest run's number marks the moment.
                let attempts = self.state.seats.iter().flat_map(|seat| &seat.attempts);
                let last = attempts.filter_map(|attempt| attempt.mark?.run).max();
                self.state.progress.frozen_at = last.or(Some(RunId(0)));
                self.state.frozen_lanes = self.lane_positions();
                TournamentReply::Frozen
            }
            TournamentCommand::Reveal => {
                self.state.progress.frozen_at = None;
                Text("The class sees the true standings again.".into())
            }
            TournamentCommand::ResetJoinCode => {
                let code = self.tournament.issue_code();
                self.state.progress.join_code = Some(code.clone());
                self.state.progress.join_closed = false;
                Text(format!(
                    "The class's new join code is {code}. The old one no longer works."
                ))
            }
            TournamentCommand::CloseJoinCode => {
                self.state.progress.join_closed = true;
                Text(format!(
                    "{CODE_CLOSED} Students keep their seats and their own codes."
                ))
            }
            TournamentCommand::ClearSeats(from) => self.clear_seats(from)?,
            TournamentCommand::Admit(name) => Text(self.admit(&name)?),
            TournamentCommand::Student(who, command) => self.change_student(&who, command, by)?,
        })
    }

    fn next_round(&mut self) -> TournamentReply {
        self.set_paused(false);
        if self.has_next_round() {
            self.open_round();
            TournamentReply::Text(format!("{}. Students type: play", self.headline()))
        } else {
            self.close_round();
            TournamentReply::LastRoundClosed
        }
    }

    fn end(&mut self) -> TournamentReply {
        let (time, mut withdrawn) = (self.time, 0);
        self.state.progress.phase = Phase::Ended;
        for number in 0..self.state.seats.len() {
            for attempt in &mut self.seat_mut(number).attempts {
                withdrawn += usize::from(attempt.is_granted(time));
                if attempt.row.key.make_up > 0 && attempt.mark.is_none() {
                    attempt.row.deadline = Some(Duration::ZERO);
                }
            }
        }
        self.set_paused(false);
        let frozen = self.state.progress.frozen_at.is_some();
        TournamentReply::Ended { withdrawn, frozen }
    }
}
