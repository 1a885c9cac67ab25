//! What a session may do in a room.

use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use super::RoomCode;
use super::room::{Corner, GRACE, Room, State};
use crate::games::{Action, Difficulty, Kind, SLOTS};
use crate::hall::visit::OnlinePlayer;
use crate::hall::{Hall, SharedRun};
use crate::util::now;

/// A session's hold on a corner. Dropping it keeps the corner for a moment, in
/// case the player comes back.
pub struct RoomHandle {
    pub(super) hall: Arc<Hall>,
    pub(super) room: Arc<Room>,
    pub(super) visit: Arc<OnlinePlayer>,
    pub(super) slot: usize,
}

/// A room as one player has it.
pub struct RoomView {
    pub code: RoomCode,
    pub kind: Kind,
    pub slot: usize,
    pub corners: [Option<Entrant>; SLOTS],
    /// The battle that is under way, or else the last one.
    pub table: Option<Arc<SharedRun>>,
    /// No battle is under way.
    pub settled: bool,
    /// The player is alive in that battle.
    pub fighting: bool,
    pub may_start: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Entrant {
    pub title: String,
    pub person: bool,
    /// Their connection has dropped.
    pub away: bool,
    pub wins: usize,
}

impl RoomHandle {
    pub fn look(&self) -> RoomView {
        let state = self.room.state();
        let entrant = |corner: &Corner| Entrant {
            title: corner.title(),
            person: corner.visit.is_some(),
            away: corner.kept_until.is_some(),
            wins: corner.wins,
        };
        RoomView {
            code: self.room.code,
            kind: state.kind,
            slot: self.slot,
            corners: (state.corners.each_ref()).map(|corner| corner.as_ref().map(entrant)),
            table: state.table.clone(),
            settled: state.settled,
            fighting: state.is_fighting(self.slot),
            may_start: state.may_start(),
        }
    }

    pub fn act(&self, action: Action, now: Instant) {
        if let Some(state) = self.own().filter(|state| state.is_fighting(self.slot))
            && state.act(self.slot, action, &self.hall, now)
        {
            state.ring();
        }
    }

    /// Starts a battle, unless people are still in the last one.
    pub fn start(&self, now: Instant) {
        self.change(|state| {
            if state.may_start() {
                state.start(&self.hall, now);
            }
        });
    }

    pub fn add_computer(&self) {
        self.change(|state| {
            if let Some(slot) = state.empty_slot() {
                state.corners[slot] = Some(Corner::default());
            }
        });
    }

    /// One that is in a battle plays it to the end.
    pub fn remove_computer(&self) {
        self.change(|state| {
            if let Some(slot) = state.computer_slot() {
                state.corners[slot] = None;
            }
        });
    }

    pub fn set_difficulty(&self, difficulty: Difficulty) {
        self.change(|state| state.kind.difficulty = difficulty);
    }

    /// Gives the corner up at once.
    pub fn leave(&self, now: Instant) {
        self.change(|state| state.vacate(self.slot, &self.hall, now));
    }

    /// The room's task tells the players.
    fn change(&self, change: impl FnOnce(&mut State)) {
        if let Some(mut state) = self.own() {
            change(&mut state);
            self.room.alarm.notify_one();
        }
    }

    /// Locks the room, unless the corner has been left or a newer connection has it.
    fn own(&self) -> Option<MutexGuard<'_, State>> {
        Some(self.room.state()).filter(|state| {
            let holder = state.corners[self.slot]
                .as_ref()
                .and_then(|corner| corner.visit.as_ref());
            holder.is_some_and(|holder| Arc::ptr_eq(holder, &self.visit))
        })
    }
}

impl Drop for RoomHandle {
    fn drop(&mut self) {
        self.change(|state| {
            if let Some(corner) = &mut state.corners[self.slot] {
                corner.kept_until = Some(now() + GRACE);
            }
        });
    }
}
