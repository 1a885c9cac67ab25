//! One room: its members, its battles or races, and the loop that keeps it going.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use futures::future::OptionFuture;
use tokio::sync::Notify;
use tokio::time::sleep_until;

use super::battles::{self, Battles};
use super::members::{Member, Members, Person};
use super::races::{self, MAX_RACERS, Races};
use super::{RoomCode, RoomError};
use crate::games::{Action, Kind, SLOTS, Strength};
use crate::hall::runs::Runs;
use crate::store::Store;
use crate::util::{lock, now};

/// How long a slot is kept for a battler whose connection has dropped.
pub const GRACE: Duration = Duration::from_secs(10);
/// The same for a racer. While others are in their race, the slot is kept until that is over.
const RACE_GRACE: Duration = Duration::from_secs(60);
/// The longest sleep between battles or races.
const MAX_SLEEP: Duration = Duration::from_secs(3600);

pub(super) struct Room {
    pub code: RoomCode,
    /// Wakes the room's task.
    pub changed: Notify,
    state: Mutex<RoomState>,
    /// The store is dropped after the state, so it stays open while the room can still end a run.
    _store: Arc<Store>,
}

pub(super) struct RoomState {
    runs: Arc<Runs>,
    /// The kind of the next battle or race.
    pub kind: Kind,
    pub members: Members,
    pub contest: Contest,
    /// A class's room stays open until this time, whether or not anybody is in it.
    pub reserved_until: Option<Instant>,
    /// By seat, the running scores of a class's students who have left the room.
    kept_scores: HashMap<usize, usize>,
    pub closed: bool,
}

pub(super) enum Contest {
    Battles(Battles),
    Races(Box<Races>),
}

impl Room {
    pub fn new(code: RoomCode, kind: Kind, store: &Arc<Store>, runs: &Arc<Runs>) -> Arc<Self> {
        let (slots, contest) = match kind.is_race() {
            true => (MAX_RACERS, Contest::Races(Box::default())),
            false => (SLOTS, Contest::Battles(Battles::default())),
        };
        Arc::new(Self {
            code,
            changed: Notify::new(),
            _store: Arc::clone(store),
            state: Mutex::new(RoomState {
                runs: Arc::clone(runs),
                kind,
                members: Members::new(slots),
                contest,
                reserved_until: None,
                kept_scores: HashMap::new(),
                closed: false,
            }),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, RoomState> {
        lock(&self.state)
    }

    /// Runs the room until it closes.
    pub async fn run(&self) {
        loop {
            let (wake, commit) = {
                let mut state = self.state();
                let Some(wake) = state.update(now()) else {
                    return;
                };
                match &state.contest {
                    // A battle's ticks are over once it has a result.
                    Contest::Battles(battles) => match battles.uncommitted() {
                        Some(battle) => (wake + MAX_SLEEP, Some(battle.committed())),
                        None => (wake, None),
                    },
                    Contest::Races(races) => (wake, races.uncommitted().map(|run| run.committed())),
                }
            };
            tokio::select! {
                Some(()) = OptionFuture::from(commit) => {}
                () = self.changed.notified() => {}
                () = sleep_until(wake.into()) => {}
            }
        }
    }

    /// Lets a person in, and returns their slot.
    pub fn admit(&self, person: &Person) -> Result<usize, RoomError> {
        // A connection that was replaced must not take the slot back from its successor.
        if person.mailbox().is_closed() {
            return Err(RoomError::Unknown);
        }
        self.change(|state| state.admit(person))
    }

    /// Changes the room, whose task then tells the members.
    pub fn change<T>(&self, change: impl FnOnce(&mut RoomState) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        if let Contest::Races(races) = &mut state.contest {
            races.mark_stale();
        }
        self.changed.notify_one();
        result
    }
}

impl RoomState {
    pub fn is_for_class(&self) -> bool {
        self.reserved_until.is_some()
    }

    pub fn grace(&self) -> Duration {
        if self.kind.is_race() {
            RACE_GRACE
        } else {
            GRACE
        }
    }

    /// Gives a person their own slot back, or else an empty one or a computer's.
    fn admit(&mut self, person: &Person) -> Result<usize, RoomError> {
        if self.closed {
            return Err(RoomError::Unknown);
        }
        // Nothing tells one terminal's guest from another, so any may take a dropped guest's slot
        // in a battle. In a race, that would show them somebody else's clues.
        let is_guest = |it: &Person| it.name().is_none() && self.kind.is_battle();
        let members = &mut self.members;
        let dropped =
            members.find(|it| it.person.as_ref().is_some_and(is_guest) && it.kept_until.is_some());
        let own = members
            .slot_of(person)
            .or(dropped.filter(|_| is_guest(person)));
        let slot = own.or(members.empty_slot()).or(members.computer_slot());
        let slot = slot.ok_or(RoomError::Full(members.0.len()))?;
        let before = members.0[slot].take().filter(|_| own.is_some());
        let kept_score = person
            .seat()
            .and_then(|seat| self.kept_scores.remove(&seat));
        let before = before.unwrap_or_else(|| Member {
            score: kept_score.unwrap_or(0),
            ..Member::default()
        });
        members.0[slot] = Some(Member {
            person: Some(person.clone()),
            name: person.display_name(),
            kept_until: None,
            ..before
        });
        Ok(slot)
    }

    /// Frees a slot. Its member gives up the battle or the race that they are in.
    pub fn vacate(&mut self, slot: usize, now: Instant) {
        let member = self.members.0[slot].take();
        let seated = member
            .as_ref()
            .and_then(|it| Some((it.person.as_ref()?.seat()?, it.score)));
        self.kept_scores.extend(seated);
        match (member, &mut self.contest) {
            (Some(Member { fighting: true, .. }), Contest::Battles(battles)) => {
                battles.act(&mut self.members, slot, Action::Resign, now);
            }
            (
                Some(Member {
                    racer: Some(racer), ..
                }),
                Contest::Races(races),
            ) => {
                races.play(racer, false, now, |run| run.act(Action::Resign));
            }
            _ => {}
        }
    }

    /// Starts a battle or a race, unless people are still in the last one.
    pub fn start(&mut self, now: Instant) {
        let (kind, members, runs) = (self.kind, &mut self.members, &self.runs);
        match &mut self.contest {
            _ if self.closed => {}
            Contest::Battles(it) if it.may_start(members) => it.start(kind, members, runs, now),
            Contest::Races(it) if !it.is_under_way() => it.start(kind, members, runs, now),
            _ => {}
        }
    }

    /// A battle's computers all have the room's difficulty, whatever `strength` is.
    pub fn add_computer(&mut self, strength: Strength) -> Result<(), RoomError> {
        if self.kind.is_race() {
            return races::add_computer(&mut self.members, strength);
        }
        let slot = self.members.empty_slot().ok_or(RoomError::Full(SLOTS))?;
        self.members.0[slot] = Some(battles::computer());
        Ok(())
    }

    /// Ends what is being played where it stands, and lets nobody in again.
    pub fn close(&mut self, now: Instant) {
        match &mut self.contest {
            Contest::Battles(it) => _ = it.act(&mut self.members, 0, Action::Deadline, now),
            Contest::Races(it) => it.stop(now),
        }
        self.closed = true;
        self.members.wake();
    }

    /// Does what is due, and returns when to do so again, unless the room has closed.
    fn update(&mut self, now: Instant) -> Option<Instant> {
        let is_racing = matches!(&self.contest, Contest::Races(it) if it.is_under_way());
        let is_due = |member: &Member| member.kept_until.is_some_and(|until| until <= now);
        let is_over = match self.reserved_until {
            Some(until) => until <= now,
            None => is_racing && self.members.people().all(is_due),
        };
        while let Some(slot) = self
            .members
            .find(|it| is_due(it) && !(is_racing && it.racer.is_some()))
        {
            self.vacate(slot, now);
            if let Contest::Races(races) = &mut self.contest {
                races.mark_stale();
            }
        }
        if self.closed || is_over || !self.is_for_class() && self.members.people().next().is_none()
        {
            self.close(now);
            return None;
        }
        let next = match &mut self.contest {
            Contest::Battles(battles) => battles.update(&mut self.members, now),
            Contest::Races(races) => races.update(&mut self.members, now),
        };
        let is_racing = matches!(&self.contest, Contest::Races(it) if it.is_under_way());
        let expiries = self.members.iter().filter_map(|it| it.kept_until);
        let expiries = expiries.filter(|&until| now < until || !is_racing);
        Some(
            expiries
                .chain(next)
                .chain(self.reserved_until)
                .fold(now + MAX_SLEEP, Instant::min),
        )
    }
}
