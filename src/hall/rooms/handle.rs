//! What a session may do in a room.

use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use super::battles::BattleRoomView;
use super::members::Person;
use super::races::{RaceRoomView, Viewer};
use super::room::{Contest, Room, RoomState};
use super::{RoomCode, RoomError};
use crate::games::{Action, Difficulty, Run, Strength};
use crate::hall::runs::RunStatus;
use crate::util::now;

/// Dropping this keeps the person's slot for a while, in case they come back.
pub struct RoomHandle {
    room: Arc<Room>,
    person: Person,
    slot: usize,
}

pub enum RoomView {
    Battles(BattleRoomView),
    Races(RaceRoomView),
}

impl RoomHandle {
    pub(super) fn enter(room: &Arc<Room>, person: Person) -> Result<Self, RoomError> {
        let (slot, room) = (room.admit(&person)?, Arc::clone(room));
        Ok(Self { room, person, slot })
    }

    /// `None` for a class's room.
    pub fn code(&self) -> Option<RoomCode> {
        (!self.room.state().is_for_class()).then_some(self.room.code)
    }

    /// With `wants_frames`, the connection is woken for the racers' moves from now on.
    pub fn view(&self, wants_frames: bool, now: Instant) -> RoomView {
        let state = &mut *self.room.state();
        let is_member = self.is_member(state);
        if let Some(member) = state.members.0[self.slot].as_mut().filter(|_| is_member) {
            member.drawn_at = wants_frames.then_some(now);
        }
        let code = (!state.is_for_class()).then_some(self.room.code);
        match &mut state.contest {
            Contest::Battles(battles) => RoomView::Battles(battles.view(
                self.room.code,
                state.kind,
                &state.members,
                self.slot,
            )),
            Contest::Races(races) => {
                // The slot may be somebody else's by now, whose map this connection must not see.
                let viewer = if is_member {
                    Viewer::Member(self.slot)
                } else {
                    Viewer::Projector
                };
                RoomView::Races(RaceRoomView {
                    code,
                    is_closed: state.closed,
                    ..races.view(state.kind, &mut state.members, viewer, now)
                })
            }
        }
    }

    /// Makes a move in a battle, unless the player is out or their connection is closed.
    pub fn act(&self, action: Action, now: Instant) {
        if let Some(RoomState {
            members,
            contest: Contest::Battles(battles),
            ..
        }) = self.lock_to_act().as_deref_mut()
            && members.0[self.slot].as_ref().is_some_and(|it| it.fighting)
            && battles.act(members, self.slot, action, now)
        {
            members.wake();
        }
    }

    /// Makes moves in a race, unless the racer's run is over or their connection is closed.
    pub fn play<T>(
        &self,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, Option<RunStatus>)> {
        let state = &mut *self.lock_to_act()?;
        let Contest::Races(races) = &mut state.contest else {
            return None;
        };
        let played = races.play(state.members.0[self.slot].as_ref()?.racer?, bot, now, moves);
        if races.mark_stale() || races.uncommitted().is_some() {
            self.room.changed.notify_one();
        }
        played
    }

    /// Starts a battle or a race, unless people are still in the last one.
    pub fn start(&self, now: Instant) {
        self.change(|state| state.start(now));
    }

    pub fn add_computer(&self, strength: Strength) -> Result<(), RoomError> {
        self.change(|state| state.add_computer(strength))
            .unwrap_or(Ok(()))
    }

    /// Tells whether there was one. A computer that is playing goes on to the end.
    pub fn remove_computer(&self) -> bool {
        let remove = |state: &mut RoomState| {
            let slot = state.members.computer_slot()?;
            state.members.0[slot].take()
        };
        self.change(remove).flatten().is_some()
    }

    pub fn set_difficulty(&self, difficulty: Difficulty) {
        self.change(|state| state.kind.difficulty = difficulty);
    }

    /// Gives the slot up at once.
    pub fn leave(&self, now: Instant) {
        self.change_even_if_disconnected(|state| state.vacate(self.slot, now));
    }

    fn change<T>(&self, change: impl FnOnce(&mut RoomState) -> T) -> Option<T> {
        (!self.person.mailbox().is_closed()).then(|| self.change_even_if_disconnected(change))?
    }

    fn change_even_if_disconnected<T>(
        &self,
        change: impl FnOnce(&mut RoomState) -> T,
    ) -> Option<T> {
        self.room
            .change(|state| self.is_member(state).then(|| change(state)))
    }

    /// Locks the room, if this connection may still move in it.
    fn lock_to_act(&self) -> Option<MutexGuard<'_, RoomState>> {
        let state = self.room.state();
        (self.is_member(&state) && !self.person.mailbox().is_closed()).then_some(state)
    }

    /// `false` once the slot has been left, or a newer connection has it.
    fn is_member(&self, state: &RoomState) -> bool {
        let member = state.members.0[self.slot].as_ref();
        (member.and_then(|it| it.person.as_ref()))
            .is_some_and(|it| it.is_same_connection(&self.person))
    }
}

impl Drop for RoomHandle {
    fn drop(&mut self) {
        self.change_even_if_disconnected(|state| {
            let until = now() + state.grace();
            if let Some(member) = &mut state.members.0[self.slot] {
                member.kept_until = Some(until);
            }
        });
    }
}
