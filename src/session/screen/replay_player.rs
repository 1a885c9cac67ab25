//! Plays a finished run again, with pause and speed, for a session or the command line.

use std::time::{Duration, Instant};

use super::verdict_on;
use crate::hall::Replay;
use crate::screen::{Key, Message, ordinal};

/// Each speed's name, and its rate in quarters.
const SPEEDS: [(&str, u32); 7] = [
    ("1/4", 1),
    ("1/2", 2),
    ("1x", 4),
    ("2x", 8),
    ("4x", 16),
    ("8x", 32),
    ("16x", 64),
];
const NORMAL: usize = 2;
/// A bot's moves are slowed until they can be seen, and long thought is cut short.
const MIN_GAP: Duration = Duration::from_millis(120);
const MAX_GAP: Duration = Duration::from_millis(1500);
const SLACK: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub enum ReplayControl {
    /// One step forward, or with `false` back.
    Step(bool),
    /// Pauses on a frame. A number past the end means the last.
    Seek(usize),
    Faster,
    Slower,
    PlayOrPause,
}

impl ReplayControl {
    pub fn of_key(key: Key) -> Option<Self> {
        Some(match key {
            Key::Left => Self::Step(false),
            Key::Right => Self::Step(true),
            Key::Home => Self::Seek(0),
            Key::End => Self::Seek(usize::MAX),
            Key::Char('+' | '=') | Key::Up => Self::Faster,
            Key::Char('-') | Key::Down => Self::Slower,
            Key::Char(' ') => Self::PlayOrPause,
            _ => return None,
        })
    }
}

pub struct ReplayPlayer {
    pub replay: Replay,
    /// The replay is paused at its last frame, and stands in for the run's end screen.
    pub shows_result: bool,
    speed: usize,
    paused: bool,
    /// When the frame came up, or the pause ended.
    since: Instant,
}

impl ReplayPlayer {
    pub const KEYS: &str =
        "Space pauses, + and - set the speed, the arrows step, Home and End jump.";

    pub fn new(replay: Replay, now: Instant) -> Self {
        Self {
            replay,
            shows_result: false,
            speed: NORMAL,
            paused: false,
            since: now,
        }
    }

    pub fn at_result(replay: Replay, now: Instant) -> Self {
        let mut player = Self::new(replay, now);
        player.pause_at(usize::MAX);
        player.shows_result = true;
        player
    }

    /// How long this frame is shown, unless it is the last.
    pub fn gap(&self) -> Option<Duration> {
        let playback = &self.replay.playback;
        let gap = match playback.kind().is_real_time() {
            true => playback.gap()? * self.frames_per_step(),
            false => playback.gap()?.clamp(MIN_GAP, MAX_GAP),
        };
        Some(gap * SPEEDS[NORMAL].1 / SPEEDS[self.speed].1)
    }

    /// A real-time run is sped up by leaving frames out.
    fn frames_per_step(&self) -> u32 {
        match self.replay.playback.kind().is_real_time() {
            true => (SPEEDS[self.speed].1 / SPEEDS[NORMAL].1).max(1),
            false => 1,
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        let gap = self.gap().filter(|_| !self.paused)?;
        Some(self.since + gap)
    }

    /// Tells whether the next frame came up.
    pub fn on_timer(&mut self, now: Instant) -> bool {
        let due = self.deadline().filter(|&deadline| deadline <= now);
        if let Some(due) = due {
            // Timers are a little late, which must not add up.
            self.since = if now < due + SLACK { due } else { now };
            self.advance();
        }
        due.is_some()
    }

    pub fn advance(&mut self) {
        let frame = self.replay.playback.frame() + self.frames_per_step() as usize;
        self.replay.playback.seek(frame);
    }

    /// Returns how many events had to be played to reach the new frame.
    pub fn control(&mut self, control: ReplayControl, now: Instant) -> usize {
        self.shows_result = false;
        let (frame, stride) = (self.replay.playback.frame(), self.replay.playback.stride());
        match control {
            ReplayControl::Step(true) => return self.pause_at(frame + stride),
            ReplayControl::Step(false) => return self.pause_at(frame.saturating_sub(stride)),
            ReplayControl::Seek(frame) => return self.pause_at(frame),
            ReplayControl::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            ReplayControl::Slower => self.speed = self.speed.saturating_sub(1),
            ReplayControl::PlayOrPause => {
                if self.gap().is_none() {
                    self.pause_at(0);
                }
                (self.paused, self.since) = (!self.paused, now);
            }
        }
        0
    }

    fn pause_at(&mut self, frame: usize) -> usize {
        self.paused = true;
        self.replay.playback.seek(frame)
    }

    pub fn is_playing(&self) -> bool {
        self.deadline().is_some()
    }

    pub fn speed(&self) -> &'static str {
        SPEEDS[self.speed].0
    }

    /// A few words on whether it plays, and how fast.
    pub fn progress(&self) -> String {
        match (self.gap(), self.paused) {
            (None, _) => "Space plays it again.".into(),
            (Some(_), true) => format!("Paused, speed {}", SPEEDS[self.speed].0),
            (Some(_), false) => format!("Playing, speed {}", SPEEDS[self.speed].0),
        }
    }

    pub fn caption(&self) -> Message {
        let Replay {
            id, name, playback, ..
        } = &self.replay;
        let mut name = name.clone().unwrap_or("a guest".into());
        if let Some(race) = self.replay.race {
            name += &format!(" ({} of {} in a race)", ordinal(race.place), race.size);
        }
        let kind = playback.kind();
        match playback.gap() {
            Some(_) if kind.is_battle() => Message::plain(format!("Run {id}, a battle.")),
            Some(_) => Message::plain(format!("Run {id}, played by {name}.")),
            None => verdict_on(&name, kind, playback.outcome()),
        }
    }
}
