//! What a session may do in a room.

use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use super::RoomCode;
use super::RoomError;
use super::room::{GRACE, Member, Room, RoomState};
use crate::games::{Action, Difficulty, Kind, SLOTS};
use crate::hall::players::{OnlinePlayer, PlayerHandle};
use crate::hall::runs::SharedRun;
use crate::util::now;

/// Dropping this keeps the player's slot for a moment, in case they come back.
pub struct RoomHandle {
    room: Arc<Room>,
    player: Arc<OnlinePlayer>,
    slot: usize,
}

/// A room as one player sees it.
pub struct RoomView {
    pub code: RoomCode,
    pub kind: Kind,
    /// The player's own slot.
    pub slot: usize,
    pub members: [Option<MemberView>; SLOTS],
    /// The battle that is under way, or else the last one.
    pub battle: Option<Arc<SharedRun>>,
    /// A battle has begun, and its result is not yet committed.
    pub under_way: bool,
    /// The player is alive in the battle under way.
    pub fighting: bool,
    pub may_start: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct MemberView {
    pub name: String,
    pub person: bool,
    /// The member's connection has dropped.
    pub away: bool,
    pub wins: usize,
}

impl RoomHandle {
    pub(super) fn enter(room: &Arc<Room>, handle: &PlayerHandle) -> Result<Self, RoomError> {
        // A connection that was replaced must not take the slot back from its successor.
        if handle.player.mailbox().is_closed() {
            return Err(RoomError::Unknown);
        }
        Ok(Self {
            slot: room.state().admit(&handle.player)?,
            room: Arc::clone(room),
            player: Arc::clone(&handle.player),
        })
    }

    pub fn view(&self) -> RoomView {
        let state = self.room.state();
        let view = |member: &Member| MemberView {
            name: member.display_name(),
            person: member.player.is_some(),
            away: member.kept_until.is_some(),
            wins: member.wins,
        };
        RoomView {
            code: self.room.code,
            kind: state.kind,
            slot: self.slot,
            members: state.slots.each_ref().map(|slot| slot.as_ref().map(view)),
            battle: state.battle.clone(),
            under_way: state.under_way,
            fighting: state.is_fighting(self.slot),
            may_start: state.may_start(),
        }
    }

    /// Makes a move, unless the player is out or their connection is closed.
    pub fn act(&self, action: Action, now: Instant) {
        if let Some(mut state) = self.lock_if_member()
            && !self.player.mailbox().is_closed()
            && state.is_fighting(self.slot)
            && state.act(self.slot, action, now)
        {
            state.wake_players();
        }
    }

    /// Starts a battle, unless people are still in the last one.
    pub fn start(&self, now: Instant) {
        self.change(|state| {
            if state.may_start() {
                state.start(now);
            }
        });
    }

    pub fn add_computer(&self) {
        self.change(|state| {
            if let Some(slot) = state.empty_slot() {
                state.slots[slot] = Some(Member::default());
            }
        });
    }

    /// A computer that is in a battle plays it to the end.
    pub fn remove_computer(&self) {
        self.change(|state| {
            if let Some(slot) = state.computer_slot() {
                state.slots[slot] = None;
            }
        });
    }

    pub fn set_difficulty(&self, difficulty: Difficulty) {
        self.change(|state| state.kind.difficulty = difficulty);
    }

    /// Gives the slot up at once.
    pub fn leave(&self, now: Instant) {
        self.change_even_if_closed(|state| state.vacate(self.slot, now));
    }

    fn change(&self, change: impl FnOnce(&mut RoomState)) {
        if !self.player.mailbox().is_closed() {
            self.change_even_if_closed(change);
        }
    }

    /// Changes the room, whose task then tells the players.
    fn change_even_if_closed(&self, change: impl FnOnce(&mut RoomState)) {
        if let Some(mut state) = self.lock_if_member() {
            change(&mut state);
            self.room.changed.notify_one();
        }
    }

    /// Locks the room, unless the slot has been left or a newer connection has it.
    fn lock_if_member(&self) -> Option<MutexGuard<'_, RoomState>> {
        let state = self.room.state();
        let player = state.slots[self.slot].as_ref()?.player.as_ref()?;
        Arc::ptr_eq(player, &self.player).then_some(state)
    }
}

impl Drop for RoomHandle {
    fn drop(&mut self) {
        self.change_even_if_closed(|state| {
            if let Some(member) = &mut state.slots[self.slot] {
                member.kept_until = Some(now() + GRACE);
            }
        });
    }
}
