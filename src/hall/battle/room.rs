//! One room: its members, its battle, and the loop that keeps it going.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio::time::timeout_at;

use super::RoomCode;
use super::RoomError;
use crate::games::{Action, Flow, Kind, Run, SLOTS};
use crate::hall::name::Name;
use crate::hall::players::OnlinePlayer;
use crate::hall::runs::{Owner, Runs, SharedRun};
use crate::store::Battler;
use crate::util::{lock, now};

/// How long a slot is kept for a player whose connection has dropped.
pub const GRACE: Duration = Duration::from_secs(10);
/// The longest sleep between battles.
const MAX_SLEEP: Duration = Duration::from_secs(3600);

pub(super) struct Room {
    pub code: RoomCode,
    /// Wakes the room's task.
    pub changed: Notify,
    state: Mutex<RoomState>,
}

pub(super) struct RoomState {
    runs: Arc<Runs>,
    /// The kind of the next battle.
    pub kind: Kind,
    pub slots: [Option<Member>; SLOTS],
    /// The battle that is under way, or else the last one.
    pub battle: Option<Arc<SharedRun>>,
    /// A battle has begun, and its result is not yet committed and counted.
    pub under_way: bool,
    closed: bool,
}

#[derive(Default)]
pub(super) struct Member {
    /// `None` for the computer.
    pub player: Option<Arc<OnlinePlayer>>,
    /// When the slot is given up, if its player's connection has dropped.
    pub kept_until: Option<Instant>,
    /// The member was alive in the battle under way when that was last visible.
    pub fighting: bool,
    pub wins: usize,
}

impl Room {
    pub fn new(code: RoomCode, kind: Kind, runs: &Arc<Runs>) -> Arc<Self> {
        Arc::new(Self {
            code,
            changed: Notify::new(),
            state: Mutex::new(RoomState {
                runs: Arc::clone(runs),
                kind,
                slots: Default::default(),
                battle: None,
                under_way: false,
                closed: false,
            }),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, RoomState> {
        lock(&self.state)
    }

    /// Runs the room until the last person has gone.
    pub async fn run(&self) {
        loop {
            let Some(wake) = self.state().update(now()) else {
                return;
            };
            let battle = self.state().battle.clone();
            match battle.filter(|battle| !battle.is_visible()) {
                Some(battle) => battle.committed().await,
                None => _ = timeout_at(wake.into(), self.changed.notified()).await,
            }
        }
    }

    /// Stops keeping the slots of a deserted room, so that its task ends.
    pub fn close(&self, now: Instant) {
        let mut state = self.state();
        state.closed = true;
        for member in state.slots.iter_mut().flatten() {
            member.kept_until = member.kept_until.map(|_| now);
        }
        self.changed.notify_one();
    }
}

impl Member {
    fn name(&self) -> Option<&Name> {
        self.player.as_ref()?.name.as_ref()
    }

    pub fn display_name(&self) -> String {
        (self.player.as_ref()).map_or("computer".into(), |player| player.display_name())
    }

    fn battler(&self) -> Battler {
        match (&self.player, self.name()) {
            (None, _) => Battler::Computer,
            (_, None) => Battler::Guest,
            (_, Some(name)) => Battler::Player(name.player().clone()),
        }
    }
}

impl RoomState {
    fn people(&self) -> impl Iterator<Item = &Member> {
        let members = self.slots.iter().flatten();
        members.filter(|member| member.player.is_some())
    }

    pub fn empty_slot(&self) -> Option<usize> {
        self.slots.iter().position(Option::is_none)
    }

    pub fn computer_slot(&self) -> Option<usize> {
        (self.slots.iter()).rposition(|slot| slot.as_ref().is_some_and(|it| it.player.is_none()))
    }

    /// If nobody in the room is connected: how many people it is kept for, and until when.
    pub fn deserted(&self) -> Option<(usize, Option<Instant>)> {
        self.people().try_fold((0, None), |(count, until), member| {
            Some((count + 1, until.max(Some(member.kept_until?))))
        })
    }

    /// The slot of a player, or of an earlier connection under their name.
    pub fn slot_of(&self, player: &Arc<OnlinePlayer>) -> Option<usize> {
        let is_same = |other: &Arc<OnlinePlayer>| {
            Arc::ptr_eq(other, player) || player.name.is_some() && other.name == player.name
        };
        let mut players = self.slots.iter().map(|it| it.as_ref()?.player.as_ref());
        players.position(|other| other.is_some_and(is_same))
    }

    /// Gives a player their own slot back, or else an empty one or a computer's.
    /// Nothing tells one terminal's guest from another, so any may take a dropped guest's.
    pub fn admit(&mut self, player: &Arc<OnlinePlayer>) -> Result<usize, RoomError> {
        if self.closed {
            return Err(RoomError::Unknown);
        }
        let is_dropped_guest = |it: &Member| it.name().is_none() && it.kept_until.is_some();
        let dropped = (self.slots.iter()).position(|it| it.as_ref().is_some_and(is_dropped_guest));
        let own = (self.slot_of(player)).or(dropped.filter(|_| player.name.is_none()));
        let slot = (own.or(self.empty_slot()).or(self.computer_slot())).ok_or(RoomError::Full)?;
        let before = self.slots[slot].take().filter(|_| own.is_some());
        self.slots[slot] = Some(Member {
            player: Some(Arc::clone(player)),
            kept_until: None,
            ..before.unwrap_or_default()
        });
        self.wake_players();
        Ok(slot)
    }

    pub fn vacate(&mut self, slot: usize, now: Instant) {
        if self.slots[slot].take().is_some_and(|it| it.fighting) {
            self.act(slot, Action::Resign, now);
        }
    }

    /// Tells whether the action changed anything.
    pub fn act(&mut self, slot: usize, action: Action, now: Instant) -> bool {
        let act = |run: &mut Run| run.act_as(slot as u8, action).flow;
        let flow = (self.battle.as_ref()).and_then(|battle| battle.play(false, now, act));
        self.follow_battle();
        flow.is_some_and(|(flow, _)| flow != Flow::Refused)
    }

    pub fn is_fighting(&self, slot: usize) -> bool {
        self.slots[slot].as_ref().is_some_and(|it| it.fighting)
    }

    /// Nobody has to wait while only computers are left, except for the commit of their result.
    pub fn may_start(&self) -> bool {
        let is_visible = self.battle.as_ref().is_none_or(|it| it.is_visible());
        is_visible && !self.people().any(|member| member.fighting)
    }

    /// Somebody who is alone gets computers in the other slots.
    pub fn start(&mut self, now: Instant) {
        self.act(0, Action::Deadline, now);
        if self.slots.iter().flatten().count() == 1 {
            (self.slots.iter_mut()).for_each(|slot| _ = slot.get_or_insert_default());
        }
        let mut run = self.runs.practice(self.kind);
        let (mut names, mut lineup) = (<[String; SLOTS]>::default(), Vec::new());
        for ((slot, member), name) in (0..).zip(&mut self.slots).zip(&mut names) {
            let Some(member) = member else {
                run.act_as(slot, Action::Resign);
                continue;
            };
            if member.player.is_none() {
                run.give_to_computer(slot);
            }
            member.fighting = true;
            *name = member.display_name();
            lineup.push((slot, member.battler()));
        }
        run.name_players(&names);
        let battle = self.runs.share(run, false, Owner::Battle(lineup.into()));
        battle.start_clock_with_countdown(now);
        self.battle = Some(battle);
        self.under_way = true;
    }

    pub fn wake_players(&self) {
        let players = self.people().filter_map(|member| member.player.as_ref());
        players.for_each(|player| player.mailbox().mark_changed());
    }

    /// Notes who is out and who has won. While the result waits for its commit, nothing changes.
    fn follow_battle(&mut self) {
        let Some(battle) = self.battle.as_ref().filter(|_| self.under_way) else {
            return;
        };
        battle.visible(|state| {
            self.under_way = !state.run.is_over();
            for (slot, member) in (0..).zip(&mut self.slots) {
                if let Some(member) = member.as_mut().filter(|member| member.fighting) {
                    let is_alive = state.run.world().stands(slot);
                    member.fighting = is_alive && self.under_way;
                    member.wins += usize::from(is_alive && !self.under_way);
                }
            }
        });
    }

    /// Does what is due, and returns when to do so again, unless the room has closed.
    fn update(&mut self, now: Instant) -> Option<Instant> {
        let mut wake = now + MAX_SLEEP;
        for slot in 0..SLOTS {
            match self.slots[slot].as_ref().and_then(|it| it.kept_until) {
                Some(until) if until <= now => self.vacate(slot, now),
                until => wake = until.map_or(wake, |until| wake.min(until)),
            }
        }
        if self.people().next().is_none() {
            self.act(0, Action::Deadline, now);
            self.closed = true;
            return None;
        }
        if let Some(battle) = self.battle.as_ref().filter(|_| self.under_way) {
            battle.tick(now);
            // With no tick to come, the result may be committed before the task can wait for that.
            let next_tick = battle.visible(|state| state.motion(now).1).flatten();
            wake = wake.min(next_tick.unwrap_or(now));
            self.follow_battle();
        }
        self.wake_players();
        Some(wake)
    }
}
