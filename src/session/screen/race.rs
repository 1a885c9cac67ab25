//! The screen of a player who is in a room for races.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::hall::rooms::{RaceRoomView, RaceView, RacerResult, RacerView, RoomHandle, RoomView};
use crate::hall::{Lane, LaneState, SharedRun};
use crate::session::Mode;
use crate::store::{RaceId, RunId};

/// How many racers' paths a terminal has room for.
pub const PATHS_PER_PAGE: usize = 4;
/// How long a terminal takes to play the paths, and the time between its frames.
const PATHS_TIME: Duration = Duration::from_secs(8);
const PATHS_FRAME: Duration = Duration::from_millis(125);
/// After a race, Enter starts no rematch for this long, as it may have been meant for the map.
const REMATCH_DELAY: Duration = Duration::from_secs(3);

pub struct RaceRoom {
    pub handle: RoomHandle,
    /// The room as it was after the last input.
    pub view: RaceRoomView,
    /// When the last input came.
    pub as_of: Instant,
    /// The address that leads a browser into the room.
    pub link: Option<String>,
    /// The page of the result, counted from 0.
    pub page: usize,
    /// When the result came up, or its paths began to play again.
    pub paths_since: Instant,
    told: Milestones,
}

/// What the room is doing, for this player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// There has been no race yet.
    Gathering,
    Countdown,
    Racing,
    /// Others are racing, and this player is done or came late.
    Watching,
    Over,
}

/// What a player is told of without asking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RaceNews {
    Countdown,
    Start,
    FirstArrival,
    End,
}

/// How far the latest race has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Milestones {
    race: Option<RaceId>,
    has_started: bool,
    has_arrival: bool,
    is_over: bool,
}

impl RaceRoom {
    pub fn new(
        handle: RoomHandle,
        view: RaceRoomView,
        link: Option<String>,
        now: Instant,
    ) -> Box<Self> {
        let told = Milestones::default();
        let mut room = Box::new(Self {
            handle,
            view,
            as_of: now,
            link,
            page: 0,
            paths_since: now,
            told,
        });
        room.told = room.milestones();
        room
    }

    pub fn refresh(&mut self, wants_frames: bool, now: Instant) {
        if let RoomView::Races(view) = self.handle.view(wants_frames, now) {
            (self.view, self.as_of) = (view, now);
        }
    }

    pub fn race(&self) -> Option<&RaceView> {
        self.view.race.as_ref()
    }

    pub fn phase(&self) -> Phase {
        match self.race() {
            None => Phase::Gathering,
            Some(race) if race.is_over => Phase::Over,
            Some(race) if race.run.is_none() => Phase::Watching,
            Some(race) if self.as_of < race.starts => Phase::Countdown,
            Some(_) => Phase::Racing,
        }
    }

    /// The player's run, from the countdown until its result may be shown.
    pub fn run(&self) -> Option<&Arc<SharedRun>> {
        self.race()?.run.as_ref().map(|(run, _)| run)
    }

    pub fn is_under_way(&self) -> bool {
        self.race().is_some_and(|race| !race.is_over)
    }

    pub fn own(&self) -> Option<&RacerView> {
        self.race()?.own()
    }

    pub fn own_result(&self) -> Option<&RacerResult> {
        self.own()?.result.as_deref()
    }

    /// The racer who reached the exit first, if the player may know.
    pub fn winner(&self) -> Option<&Lane> {
        let mut lanes = self.race()?.racers.iter().map(|it| &it.lane);
        lanes.find(|lane| lane.place == 1 && lane.state == LaneState::Arrived)
    }

    /// The numbers of the runs that the screen may show.
    pub fn run_numbers(&self) -> impl Iterator<Item = RunId> {
        let racers = self.race().into_iter().flat_map(|race| &race.racers);
        racers.filter_map(|it| it.result.as_ref()?.run)
    }

    /// What is left of the countdown.
    pub fn until_start(&self) -> Option<Duration> {
        self.left_until(self.race()?.starts)
    }

    /// What is left of the race's time.
    pub fn time_left(&self) -> Option<Duration> {
        let race = self.race().filter(|race| !race.is_over)?;
        Some(race.time_left(self.as_of))
    }

    /// What is left of the player's hold.
    pub fn hold_left(&self) -> Option<Duration> {
        let (_, free) = self.race()?.run.as_ref()?;
        self.left_until(*free)
            .filter(|_| self.phase() == Phase::Racing)
    }

    fn left_until(&self, time: Instant) -> Option<Duration> {
        (self.as_of < time).then(|| time - self.as_of)
    }

    pub fn pages(&self) -> usize {
        self.race()
            .map_or(1, |race| race.racers.len().div_ceil(PATHS_PER_PAGE).max(1))
    }

    /// How much of the race the paths have played, from 0 to 1.
    pub fn paths_played(&self) -> f64 {
        (self.as_of - self.paths_since)
            .div_duration_f64(PATHS_TIME)
            .min(1.0)
    }

    /// Whether Enter alone may start a race.
    pub fn may_start_on_enter(&self) -> bool {
        match self.phase() {
            Phase::Gathering => true,
            Phase::Over => self.paths_since + REMATCH_DELAY <= self.as_of,
            _ => false,
        }
    }

    fn milestones(&self) -> Milestones {
        self.race()
            .map_or(Milestones::default(), |race| Milestones {
                race: Some(race.id),
                has_started: race.starts <= self.as_of,
                has_arrival: self.winner().is_some(),
                is_over: race.is_over,
            })
    }

    /// The latest thing that the player has not been told of, which then counts as told.
    pub fn take_news(&mut self) -> Option<RaceNews> {
        let new = self.milestones();
        let mut old = std::mem::replace(&mut self.told, new);
        if old.race != new.race {
            old = Milestones::default();
        }
        match self.phase() {
            Phase::Over if !old.is_over => {
                (self.page, self.paths_since) = (0, self.as_of);
                Some(RaceNews::End)
            }
            Phase::Countdown if old.race.is_none() => Some(RaceNews::Countdown),
            Phase::Racing if !old.has_started => Some(RaceNews::Start),
            Phase::Racing | Phase::Watching
                if !old.has_arrival && self.winner().is_some_and(|it| !it.is_own) =>
            {
                Some(RaceNews::FirstArrival)
            }
            _ => None,
        }
    }

    /// When the screen next changes by itself. One that is redrawn shows each second of its clocks.
    pub fn deadline(&self, mode: Mode, plays_paths: bool) -> Option<Instant> {
        let next_second = |left: Duration| match left.subsec_nanos() {
            0 => self.as_of + Duration::from_secs(1),
            nanos => self.as_of + Duration::from_nanos(nanos.into()),
        };
        match self.phase() {
            _ if self.told != self.milestones() => Some(self.as_of),
            Phase::Countdown if !mode.redraws() => Some(self.race()?.starts),
            _ if !mode.redraws() => None,
            Phase::Over => {
                (plays_paths && self.paths_played() < 1.0).then(|| self.as_of + PATHS_FRAME)
            }
            _ => [self.until_start().or(self.time_left()), self.hold_left()]
                .into_iter()
                .flatten()
                .map(next_second)
                .min(),
        }
    }
}
