//! A room's races: starting one, the running score, and who is shown what and when.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::members::{Member, MemberView, Members};
use super::race::{Race, RacerResult};
use super::{RoomCode, RoomError};
use crate::games::{Kind, Run, Strength};
use crate::hall::lanes::{Lane, keep_leaders};
use crate::hall::runs::{RunStatus, Runs, SharedRun};
use crate::store::RaceId;

pub const MAX_RACERS: usize = 60;
/// Computers cost the server time and disk, and their room only one connection.
pub const MAX_COMPUTERS: usize = 7;
/// A screen is woken for the others' moves only if it has not been drawn for this long, so that
/// what a racer is sent does not grow with the number of moves in the room.
const FRAME_GAP: Duration = Duration::from_millis(250);
/// How often the room looks for such screens.
const FRAME_CHECK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Races {
    /// The race that is under way, or else the last one.
    race: Option<Race>,
    /// The running scores of the last race's racers, once that is over.
    scores: Option<Vec<usize>>,
    /// The room has been told of the race's first arrival.
    has_winner: bool,
    /// Something has changed since the screens were last checked.
    is_stale: bool,
    next_check: Option<Instant>,
    /// A class is shown only the leaders.
    pub leaders_only: bool,
    /// The lanes that a class is shown in place of the true ones.
    frozen: Option<Vec<Lane>>,
}

/// A room for races, as a member, the projector or the teacher sees it.
pub struct RaceRoomView {
    /// `None` for a class's room, which its students enter by their seats.
    pub code: Option<RoomCode>,
    /// The kind of the next race.
    pub kind: Kind,
    /// Empty while a race is under way.
    pub members: Vec<MemberView>,
    /// The viewer's place among the members.
    pub own: Option<usize>,
    /// The race that is under way, or else the last one.
    pub race: Option<RaceView>,
    pub leaders_only: bool,
    pub is_frozen: bool,
    pub is_closed: bool,
}

pub struct RaceView {
    pub id: RaceId,
    pub starts: Instant,
    /// When the time limit is reached.
    pub deadline: Instant,
    pub is_over: bool,
    /// How many started, of whom `racers` may have only some.
    pub size: usize,
    /// In the order in which they came into the room.
    pub racers: Vec<RacerView>,
    /// The viewer's run until its result may be shown, and when they are free to move in it.
    pub run: Option<(Arc<SharedRun>, Instant)>,
}

pub struct RacerView {
    pub lane: Lane,
    /// Until the race is over, only the viewer's own.
    pub result: Option<Arc<RacerResult>>,
    /// The running score, once the race is over.
    pub score: Option<usize>,
}

/// Who is looking at a room.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Viewer {
    /// With their slot.
    Member(usize),
    Projector,
    /// Sees every lane as it is.
    Teacher,
}

impl RaceView {
    /// What is left of the time limit, which the countdown does not use up.
    pub fn time_left(&self, now: Instant) -> Duration {
        self.deadline
            .saturating_duration_since(now.max(self.starts))
    }

    /// The play time of the last step onto a new cell, in the paths that the viewer may see.
    pub fn last_visit_ms(&self) -> u64 {
        let last_visits = self
            .racers
            .iter()
            .filter_map(|it| it.result.as_ref()?.path.last());
        last_visits.map(|it| it.time).max().unwrap_or(0)
    }

    pub fn own(&self) -> Option<&RacerView> {
        self.racers.iter().find(|it| it.lane.is_own)
    }

    pub fn lanes(&self) -> Vec<&Lane> {
        self.racers.iter().map(|it| &it.lane).collect()
    }

    pub fn by_place(&self) -> Vec<&RacerView> {
        let mut racers = Vec::from_iter(&self.racers);
        racers.sort_by_key(|it| it.lane.place);
        racers
    }
}

/// Adds a computer, named after its strength.
pub(super) fn add_computer(members: &mut Members, strength: Strength) -> Result<(), RoomError> {
    if members.iter().count() - members.people().count() >= MAX_COMPUTERS {
        return Err(RoomError::TooManyComputers);
    }
    let slot = members.empty_slot().ok_or(RoomError::Full(MAX_RACERS))?;
    let mut names = (1..).map(|number| match number {
        1 => format!("{} CPU", strength.name()),
        _ => format!("{} CPU {number}", strength.name()),
    });
    let name = names.find(|name| members.find(|it| it.name == *name).is_none());
    members.0[slot] = name.map(|name| Member::computer(name, strength));
    Ok(())
}

impl Races {
    pub fn is_under_way(&self) -> bool {
        self.race.is_some() && self.scores.is_none()
    }

    fn under_way(&mut self) -> Option<&mut Race> {
        self.race.as_mut().filter(|_| self.scores.is_none())
    }

    /// Somebody who is alone gets a computer of each strength.
    pub fn start(&mut self, kind: Kind, members: &mut Members, runs: &Arc<Runs>, now: Instant) {
        if members.iter().count() == 1 {
            Strength::ALL
                .into_iter()
                .for_each(|it| _ = add_computer(members, it));
        }
        self.race = Some(Race::new(kind, members, runs, now));
        (self.scores, self.has_winner, self.frozen) = (None, false, None);
        members.wake();
    }

    /// Makes moves in a racer's run, unless that is over or the race's time is up.
    pub fn play<T>(
        &mut self,
        racer: usize,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, Option<RunStatus>)> {
        let race = self.under_way().filter(|race| now < race.deadline())?;
        race.play(racer, bot, now, moves)
    }

    pub fn stop(&mut self, now: Instant) {
        self.under_way().into_iter().for_each(|race| race.stop(now));
    }

    /// Notes a change, and tells whether the room's task has yet to hear of one.
    pub fn mark_stale(&mut self) -> bool {
        !std::mem::replace(&mut self.is_stale, true)
    }

    pub fn uncommitted(&self) -> Option<&Arc<SharedRun>> {
        self.race.as_ref()?.uncommitted()
    }

    /// Keeps the lanes as they are for the class, or with `false` shows the true ones again.
    pub fn freeze(&mut self, is_frozen: bool, members: &Members, now: Instant) {
        let kept = self
            .frozen
            .take()
            .or_else(|| Some(self.race.as_ref()?.lanes(members, None, now)));
        self.frozen = kept.filter(|_| is_frozen);
    }

    /// Does what is due, and returns when more will be.
    pub fn update(&mut self, members: &mut Members, now: Instant) -> Option<Instant> {
        if let Some(race) = self.race.as_mut().filter(|_| self.scores.is_none()) {
            match race.ends() <= now {
                true => race.stop(now),
                false => self.is_stale |= race.move_computers(now),
            }
        }
        self.follow(members);
        let frame = self.send_frames(members, now);
        frame
            .into_iter()
            .chain(self.under_way().and_then(|race| race.next_event()))
            .min()
    }

    /// Wakes the screens that are due a frame, and returns when to check again, if any is behind.
    fn send_frames(&mut self, members: &mut Members, now: Instant) -> Option<Instant> {
        if self.next_check.is_none_or(|due| due <= now) {
            let is_stale = std::mem::take(&mut self.is_stale);
            for member in members.iter_mut() {
                member.is_behind = member.drawn_at.is_some() && (member.is_behind || is_stale);
                if member.is_behind && member.drawn_at.is_some_and(|it| it + FRAME_GAP <= now) {
                    member.is_behind = false;
                    member.wake();
                }
            }
            self.next_check = Some(now + FRAME_CHECK);
        }
        (self.next_check).filter(|_| self.is_stale || members.iter().any(|it| it.is_behind))
    }

    /// Takes the results that have been committed. Everybody hears of the first arrival and the end.
    fn follow(&mut self, members: &mut Members) {
        let Some(race) = self.race.as_mut().filter(|_| self.scores.is_none()) else {
            return;
        };
        if !race.follow() {
            return;
        }
        let results = Vec::from_iter(race.racers.iter().filter_map(|it| it.result.as_ref()));
        let had_winner = std::mem::replace(
            &mut self.has_winner,
            results.iter().any(|it| it.has_arrived),
        );
        if race.is_over() {
            let mut scores = Vec::from_iter(results.iter().map(|it| it.score(results.len())));
            for member in members.iter_mut() {
                if let Some(racer) = member.racer {
                    member.score += scores[racer];
                    scores[racer] = member.score;
                }
            }
            self.scores = Some(scores);
        }
        self.is_stale = true;
        if self.scores.is_some() || self.has_winner != had_winner {
            members.wake();
        }
    }

    pub fn view(
        &mut self,
        kind: Kind,
        members: &mut Members,
        viewer: Viewer,
        now: Instant,
    ) -> RaceRoomView {
        self.follow(members);
        let slot = match viewer {
            Viewer::Member(slot) => Some(slot),
            Viewer::Projector | Viewer::Teacher => None,
        };
        let own = slot.and_then(|slot| members.0[slot].as_ref());
        let listed = members.iter().filter(|_| !self.is_under_way());
        RaceRoomView {
            code: None,
            kind,
            members: listed.map(Member::view).collect(),
            own: slot.map(|slot| members.0[..slot].iter().flatten().count()),
            race: (self.race.as_ref())
                .map(|race| self.view_of(race, members, own.and_then(|it| it.racer), viewer, now)),
            leaders_only: self.leaders_only,
            is_frozen: self.frozen.is_some(),
            is_closed: false,
        }
    }

    fn view_of(
        &self,
        race: &Race,
        members: &Members,
        own: Option<usize>,
        viewer: Viewer,
        now: Instant,
    ) -> RaceView {
        let (is_over, is_public) = (self.scores.is_some(), viewer != Viewer::Teacher);
        let frozen = self.frozen.as_ref().filter(|_| is_public);
        let lanes = race.lanes(members, own, now).into_iter().enumerate();
        let mut racers = Vec::from_iter(lanes.map(|(index, mut lane)| {
            // A racer's own place would tell them how the others move.
            if let Some(frozen) = frozen.filter(|_| race.racers[index].result.is_none()) {
                lane.place = frozen[index].place;
            }
            match frozen.filter(|_| !lane.is_own) {
                Some(frozen) => RacerView {
                    lane: frozen[index].clone(),
                    result: None,
                    score: None,
                },
                None => RacerView {
                    result: race.racers[index]
                        .result
                        .clone()
                        .filter(|_| is_over || lane.is_own),
                    score: self.scores.as_ref().map(|scores| scores[index]),
                    lane,
                },
            }
        }));
        // A racer's final place would not fit among the frozen ones.
        if is_over && frozen.is_some() && viewer != Viewer::Projector {
            racers.retain(|it| it.lane.is_own);
        } else if self.leaders_only && is_public {
            keep_leaders(&mut racers, |it| &it.lane);
        }
        let going = own
            .map(|index| &race.racers[index])
            .filter(|it| it.result.is_none());
        RaceView {
            id: race.id,
            starts: race.starts,
            deadline: race.deadline(),
            is_over,
            size: race.racers.len(),
            racers,
            run: going.map(|it| (Arc::clone(&it.run), it.held_until)),
        }
    }
}
