//! Shows a finished run, with pause and speed. A session and the command line
//! both use it.

use std::time::{Duration, Instant};

use super::panel::{Panel, verdict_on};
use crate::games::Viewport;
use crate::hall::Replay;
use crate::screen::{Grid, Key, Message, Style};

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
const BAR_COLS: usize = 20;

pub struct ReplayPlayer {
    pub replay: Replay,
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
            speed: NORMAL,
            paused: false,
            since: now,
        }
    }

    /// How long this frame is shown, unless it is the last.
    pub fn gap(&self) -> Option<Duration> {
        let playback = &self.replay.playback;
        let gap = match playback.kind().is_real_time() {
            true => playback.gap()? * self.leap(),
            false => playback.gap()?.clamp(MIN_GAP, MAX_GAP),
        };
        Some(gap * SPEEDS[NORMAL].1 / SPEEDS[self.speed].1)
    }

    /// The frames that pass at once. Real time is sped up by leaving some out.
    fn leap(&self) -> u32 {
        match self.replay.playback.kind().is_real_time() {
            true => (SPEEDS[self.speed].1 / SPEEDS[NORMAL].1).max(1),
            false => 1,
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.gap()
            .filter(|_| !self.paused)
            .map(|gap| self.since + gap)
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
        let frame = self.replay.playback.frame() + self.leap() as usize;
        self.replay.playback.seek(frame);
    }

    /// Pauses on a frame, and returns how many events it took to get there.
    pub fn stop_at(&mut self, frame: usize) -> usize {
        self.paused = true;
        self.replay.playback.seek(frame)
    }

    /// The same for one step by hand.
    pub fn step(&mut self, forward: bool) -> usize {
        let (frame, stride) = (self.replay.playback.frame(), self.replay.playback.stride());
        self.stop_at(match forward {
            true => frame + stride,
            false => frame.saturating_sub(stride),
        })
    }

    /// Returns how many events the key made it play.
    pub fn press(&mut self, key: Key, now: Instant) -> usize {
        match key {
            Key::Left => return self.step(false),
            Key::Right => return self.step(true),
            Key::Home => return self.stop_at(0),
            Key::End => return self.stop_at(usize::MAX),
            Key::Char('+' | '=') | Key::Up => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Key::Char('-') | Key::Down => self.speed = self.speed.saturating_sub(1),
            Key::Char(' ') => {
                if self.gap().is_none() {
                    self.stop_at(0);
                }
                (self.paused, self.since) = (!self.paused, now);
            }
            _ => {}
        }
        0
    }

    /// Returns the panel, for a few more lines.
    pub fn draw<'a>(&self, viewport: &Viewport, grid: &'a mut Grid) -> Panel<'a> {
        let playback = &self.replay.playback;
        let (frame, last) = (playback.frame(), playback.last_frame());
        let mut panel = Panel::beside(playback.world(), playback.kind(), viewport, grid);
        panel.line(&format!("REPLAY {frame} of {last}"), Style::CYAN.bold());
        let bar = "#".repeat(BAR_COLS * frame / last.max(1));
        panel.line(&format!("[{bar:-<BAR_COLS$}]"), Style::CYAN);
        if frame == last {
            panel.points(playback.outcome());
            panel.line(&format!("Run: {}", self.replay.id), Style::PLAIN);
        }
        panel
    }

    /// Draws for somebody who has the keys.
    pub fn draw_with_controls<'a>(&self, viewport: &Viewport, grid: &'a mut Grid) -> Panel<'a> {
        let mut panel = self.draw(viewport, grid);
        let doing = match (self.gap(), self.paused) {
            (None, _) => "Space plays it again.",
            (Some(_), true) => &format!("Paused, speed {}", SPEEDS[self.speed].0),
            (Some(_), false) => &format!("Playing, speed {}", SPEEDS[self.speed].0),
        };
        panel.line(doing, Style::BOLD);
        panel
    }

    pub fn caption(&self) -> Message {
        let Replay { id, name, playback } = &self.replay;
        let name = name.as_deref().unwrap_or("a guest");
        match playback.gap() {
            Some(_) if playback.kind().is_battle() => {
                Message::plain(format!("Run {id}, a battle."))
            }
            Some(_) => Message::plain(format!("Run {id}, played by {name}.")),
            None => verdict_on(name, playback.kind(), playback.outcome()),
        }
    }
}
