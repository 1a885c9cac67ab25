//! A room's battles, for up to four players and computers.

use std::sync::Arc;
use std::time::Instant;

use super::RoomCode;
use super::members::{Member, MemberView, Members};
use crate::games::{Action, Flow, Kind, Run, SLOTS, Strength};
use crate::hall::runs::{Owner, Runs, SharedRun};

#[derive(Default)]
pub(super) struct Battles {
    /// The battle that is under way, or else the last one.
    battle: Option<Arc<SharedRun>>,
    /// A battle has begun, and its result is not yet committed and counted.
    under_way: bool,
}

/// A room for battles, as one player sees it.
pub struct BattleRoomView {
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

pub(super) fn computer() -> Member {
    Member::computer("computer".into(), Strength::default())
}

impl Battles {
    pub fn view(
        &self,
        code: RoomCode,
        kind: Kind,
        members: &Members,
        slot: usize,
    ) -> BattleRoomView {
        BattleRoomView {
            code,
            kind,
            slot,
            members: std::array::from_fn(|slot| members.0[slot].as_ref().map(Member::view)),
            battle: self.battle.clone(),
            under_way: self.under_way,
            fighting: members.0[slot].as_ref().is_some_and(|it| it.fighting),
            may_start: self.may_start(members),
        }
    }

    /// Tells whether the action changed anything.
    pub fn act(
        &mut self,
        members: &mut Members,
        slot: usize,
        action: Action,
        now: Instant,
    ) -> bool {
        let act = |run: &mut Run| run.act_as(slot as u8, action).flow;
        let flow = (self.battle.as_ref()).and_then(|battle| battle.play(false, now, act));
        self.follow(members);
        flow.is_some_and(|(flow, _)| flow != Flow::Refused)
    }

    /// The battle, if its result waits for the commit.
    pub fn uncommitted(&self) -> Option<&Arc<SharedRun>> {
        self.battle.as_ref().filter(|it| !it.is_visible())
    }

    /// Nobody has to wait while only computers are left, except for the commit of their result.
    pub fn may_start(&self, members: &Members) -> bool {
        self.uncommitted().is_none() && !members.people().any(|member| member.fighting)
    }

    /// Somebody who is alone gets computers in the other slots.
    pub fn start(&mut self, kind: Kind, members: &mut Members, runs: &Arc<Runs>, now: Instant) {
        self.act(members, 0, Action::Deadline, now);
        if members.iter().count() == 1 {
            (members.0.iter_mut()).for_each(|slot| _ = slot.get_or_insert_with(computer));
        }
        let mut run = runs.practice(kind);
        let (mut names, mut lineup) = (<[String; SLOTS]>::default(), Vec::new());
        for ((slot, member), name) in (0..).zip(&mut members.0).zip(&mut names) {
            let Some(member) = member else {
                run.act_as(slot, Action::Resign);
                continue;
            };
            if member.person.is_none() {
                run.give_to_computer(slot);
            }
            member.fighting = true;
            name.clone_from(&member.name);
            lineup.push((slot, member.battler()));
        }
        run.name_players(&names);
        let battle = runs.share(run, false, Owner::Battle(lineup.into()));
        battle.start_clock_with_countdown(now);
        self.battle = Some(battle);
        self.under_way = true;
    }

    /// Runs the ticks that are due, wakes the players, and returns when the next tick is.
    pub fn update(&mut self, members: &mut Members, now: Instant) -> Option<Instant> {
        let next_tick = self
            .battle
            .as_ref()
            .filter(|_| self.under_way)
            .map(|battle| {
                battle.tick(now);
                // With no tick to come, the result may be committed before the task can wait for that.
                battle
                    .visible(|state| state.motion(now).1)
                    .flatten()
                    .unwrap_or(now)
            });
        self.follow(members);
        members.wake();
        next_tick
    }

    /// Notes who is out and who has won. While the result waits for its commit, nothing changes.
    fn follow(&mut self, members: &mut Members) {
        let Some(battle) = self.battle.as_ref().filter(|_| self.under_way) else {
            return;
        };
        battle.visible(|state| {
            self.under_way = !state.run.is_over();
            for (slot, member) in (0..).zip(&mut members.0) {
                if let Some(member) = member.as_mut().filter(|member| member.fighting) {
                    let is_alive = state.run.world().stands(slot);
                    member.fighting = is_alive && self.under_way;
                    member.score += usize::from(is_alive && !self.under_way);
                }
            }
        });
    }
}
