//! One room: its corners, its battle, and the task that keeps it going.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio::time::timeout_at;

use super::{RoomCode, RoomError};
use crate::games::{Action, Flow, Kind, Run, SLOTS};
use crate::hall::table::{Enrol, Owner};
use crate::hall::visit::OnlinePlayer;
use crate::hall::{Hall, Name, SharedRun};
use crate::store::Battler;
use crate::util::{lock, now};

/// How long a corner is kept for a player whose connection has dropped.
pub const GRACE: Duration = Duration::from_secs(10);
/// The longest sleep between battles.
const REST: Duration = Duration::from_secs(3600);

pub(in crate::hall) struct Room {
    pub code: RoomCode,
    /// Wakes the room's task.
    pub(super) alarm: Notify,
    state: Mutex<State>,
}

pub(super) struct State {
    /// Of the next battle.
    pub kind: Kind,
    pub corners: [Option<Corner>; SLOTS],
    /// The battle that is under way, or else the last one.
    pub table: Option<Arc<SharedRun>>,
    /// That battle is over and stored, and its winner is counted.
    pub settled: bool,
    closed: bool,
}

#[derive(Default)]
pub(super) struct Corner {
    /// `None` for the computer.
    pub visit: Option<Arc<OnlinePlayer>>,
    /// When it is given up, if its player's connection has dropped.
    pub kept_until: Option<Instant>,
    /// Its player was there at the start of the battle.
    pub entered: bool,
    pub wins: usize,
}

impl Room {
    pub(super) fn new(code: RoomCode, kind: Kind) -> Arc<Self> {
        Arc::new(Self {
            code,
            alarm: Notify::new(),
            state: Mutex::new(State {
                kind,
                corners: Default::default(),
                table: None,
                settled: true,
                closed: false,
            }),
        })
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Runs until the last person has gone.
    pub(super) async fn keep(self: Arc<Self>, hall: Arc<Hall>) {
        loop {
            let (wake, hold) = {
                let mut state = self.state();
                let wake = state.tend(&hall, now());
                (wake, state.table.as_ref().and_then(|table| table.hold()))
            };
            match (wake, hold) {
                (None, _) => break,
                (_, Some(release)) => _ = release.await,
                (Some(wake), None) => _ = timeout_at(wake.into(), self.alarm.notified()).await,
            }
        }
        let mut rooms = lock(&hall.rooms);
        // The code of a room that was closed early may be another's by now.
        if rooms
            .get(&self.code)
            .is_some_and(|room| Arc::ptr_eq(room, &self))
        {
            rooms.remove(&self.code);
        }
    }

    /// Stops keeping the corners of a deserted room, so that its task ends.
    pub(super) fn close(&self, now: Instant) {
        let mut state = self.state();
        state.closed = true;
        for corner in state.corners.iter_mut().flatten() {
            corner.kept_until = corner.kept_until.map(|_| now);
        }
        self.alarm.notify_one();
    }
}

impl Corner {
    fn name(&self) -> Option<&Name> {
        self.visit.as_ref()?.name.as_ref()
    }

    pub fn title(&self) -> String {
        (self.visit.as_ref()).map_or("computer".into(), |visit| visit.title())
    }

    fn battler(&self) -> Battler {
        match (&self.visit, self.name()) {
            (None, _) => Battler::Computer,
            (_, None) => Battler::Guest,
            (_, Some(name)) => Battler::Player(name.player().clone()),
        }
    }
}

impl State {
    /// The corners that are taken, with their slots.
    pub fn taken(&self) -> impl DoubleEndedIterator<Item = (usize, &Corner)> {
        let corners = self.corners.iter().enumerate();
        corners.filter_map(|(slot, corner)| Some((slot, corner.as_ref()?)))
    }

    pub fn empty_slot(&self) -> Option<usize> {
        self.corners.iter().position(Option::is_none)
    }

    pub fn computer_slot(&self) -> Option<usize> {
        let last = self.taken().rfind(|(_, corner)| corner.visit.is_none());
        last.map(|(slot, _)| slot)
    }

    /// If nobody in the room is connected: how many people it is kept for, and until when.
    pub fn deserted(&self) -> Option<(usize, Option<Instant>)> {
        let mut people = self.taken().filter(|(_, corner)| corner.visit.is_some());
        people.try_fold((0, None), |(count, until), (_, corner)| {
            Some((count + 1, until.max(Some(corner.kept_until?))))
        })
    }

    pub fn awaits(&self, name: &Name) -> bool {
        self.taken().any(|(_, corner)| corner.name() == Some(name))
    }

    /// Gives a player their own corner back, or else an empty one or a computer's.
    /// Nothing tells one guest from another, so any may take a dropped guest's.
    pub fn admit(&mut self, visit: &Arc<OnlinePlayer>) -> Result<usize, RoomError> {
        if self.closed {
            return Err(RoomError::Unknown);
        }
        let is_own = |corner: &Corner| match &visit.name {
            Some(name) => corner.name() == Some(name),
            None => corner.name().is_none() && corner.kept_until.is_some(),
        };
        let own = self.taken().find(|(_, corner)| is_own(corner));
        let own = own.map(|(slot, _)| slot);
        let slot = (own.or(self.empty_slot()).or(self.computer_slot())).ok_or(RoomError::Full)?;
        let before = self.corners[slot].take().filter(|_| own.is_some());
        self.corners[slot] = Some(Corner {
            visit: Some(Arc::clone(visit)),
            kept_until: None,
            ..before.unwrap_or_default()
        });
        self.ring();
        Ok(slot)
    }

    pub fn vacate(&mut self, slot: usize, hall: &Hall, now: Instant) {
        if self.corners[slot]
            .take()
            .is_some_and(|corner| corner.entered)
        {
            self.act(slot, Action::Resign, hall, now);
        }
    }

    /// Tells whether the action changed anything.
    pub fn act(&self, slot: usize, action: Action, hall: &Hall, now: Instant) -> bool {
        let act = |run: &mut Run| run.act_as(slot as u8, action).flow;
        let flow = (self.table.as_ref()).and_then(|table| table.play(hall, false, now, act));
        flow.is_some_and(|flow| flow != Flow::Refused)
    }

    /// Whether a slot's present player is alive in a battle that is not over.
    pub fn is_fighting(&self, slot: usize) -> bool {
        let entered = self.corners[slot]
            .as_ref()
            .is_some_and(|corner| corner.entered);
        let state = self
            .table
            .as_ref()
            .filter(|_| entered)
            .map(|table| table.state());
        state.is_some_and(|state| !state.is_over() && state.run.world().stands(slot as u8))
    }

    /// Nobody has to wait while only computers are left.
    pub fn may_start(&self) -> bool {
        let over = self
            .table
            .as_ref()
            .is_some_and(|table| table.state().is_over());
        let mut people = self.taken().filter(|(_, corner)| corner.visit.is_some());
        self.settled || !over && !people.any(|(slot, _)| self.is_fighting(slot))
    }

    /// Somebody who is alone gets computers in the other corners.
    pub fn start(&mut self, hall: &Hall, now: Instant) {
        self.act(0, Action::Deadline, hall, now);
        if self.taken().count() == 1 {
            (self.corners.iter_mut()).for_each(|corner| _ = corner.get_or_insert_default());
        }
        let mut run = hall.practice_run(self.kind);
        let (mut names, mut battlers) = (<[String; SLOTS]>::default(), Vec::new());
        for ((slot, corner), name) in (0..).zip(&mut self.corners).zip(&mut names) {
            let Some(corner) = corner else {
                run.act_as(slot, Action::Resign);
                continue;
            };
            if corner.visit.is_none() {
                run.give_to_computer(slot);
            }
            (corner.entered, *name) = (true, corner.title());
            battlers.push((slot, corner.battler()));
        }
        run.name_players(&names);
        let (table, battlers) = (SharedRun::new(hall, run, false), Arc::from(battlers));
        hall.store
            .writer
            .now(Box::new(Enrol(Arc::clone(&battlers))));
        table.give_to(Owner::Room(battlers));
        table.go_on_with_warning(hall, now);
        (self.table, self.settled) = (Some(table), false);
    }

    /// Tells the players to look.
    pub fn ring(&self) {
        let visits = self.taken().filter_map(|(_, corner)| corner.visit.as_ref());
        visits.for_each(|visit| visit.bell.ring());
    }

    /// Does what is due, and returns when to do so again, unless the room has closed.
    fn tend(&mut self, hall: &Hall, now: Instant) -> Option<Instant> {
        let mut wake = now + REST;
        for slot in 0..SLOTS {
            match self.corners[slot]
                .as_ref()
                .and_then(|corner| corner.kept_until)
            {
                Some(until) if until <= now => self.vacate(slot, hall, now),
                until => wake = until.map_or(wake, |until| wake.min(until)),
            }
        }
        if self.taken().all(|(_, corner)| corner.visit.is_none()) {
            self.act(0, Action::Deadline, hall, now);
            self.closed = true;
            return None;
        }
        if let Some(table) = self.table.as_ref().filter(|_| !self.settled) {
            table.tick(hall, now);
            let state = table.state();
            self.settled = state.is_over() && !state.is_held();
            // The result may be released before the task gets to wait for that.
            wake = wake.min(state.motion(now).1.unwrap_or(now));
            for (slot, corner) in (0..).zip(&mut self.corners).filter(|_| self.settled) {
                if let Some(corner) = corner.as_mut().filter(|corner| corner.entered) {
                    corner.wins += usize::from(state.run.world().stands(slot));
                }
            }
        }
        self.ring();
        Some(wake)
    }
}
