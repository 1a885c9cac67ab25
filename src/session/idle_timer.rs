//! Times out a connection that gives no name, or no input.

use std::time::{Duration, Instant};

use crate::config::Limits;
use crate::screen::count;

pub enum Timeout {
    Warning(String),
    Expired(String),
}

#[derive(Debug)]
pub struct IdleTimer {
    connected: Instant,
    last_heard: Instant,
    warned: bool,
    for_name: Duration,
    for_input: Duration,
    warning: Duration,
}

impl IdleTimer {
    pub fn new(limits: &Limits, now: Instant) -> Self {
        let seconds = |limit: usize| Duration::from_secs(limit as u64);
        let for_input = seconds(limits.idle_timeout_seconds);
        Self {
            connected: now,
            last_heard: now,
            warned: false,
            for_name: seconds(limits.name_timeout_seconds),
            for_input,
            warning: seconds(limits.idle_warning_seconds).min(for_input / 2),
        }
    }

    /// Changed timeouts count from now, so that nobody is dropped unwarned.
    pub fn set_limits(&mut self, limits: &Limits, now: Instant) {
        let new = Self::new(limits, now);
        let times = |timer: &Self| (timer.for_name, timer.for_input, timer.warning);
        if times(&new) != times(self) {
            *self = new;
        }
    }

    /// Notes input, and tells whether it answers a warning.
    pub fn heard(&mut self, now: Instant) -> bool {
        self.last_heard = now;
        std::mem::take(&mut self.warned)
    }

    /// Typing does not extend the time for a name, so a stranger cannot hold a
    /// place by sending a byte now and then.
    pub fn deadline(&self, at_name_prompt: bool) -> Instant {
        match (at_name_prompt, self.warned) {
            (true, _) => self.connected + self.for_name,
            (false, false) => self.last_heard + (self.for_input - self.warning),
            (false, true) => self.last_heard + self.for_input,
        }
    }

    pub fn check(&mut self, at_name_prompt: bool, now: Instant) -> Option<Timeout> {
        if now < self.deadline(at_name_prompt) {
            None
        } else if at_name_prompt {
            let time = in_words(self.for_name);
            let text = format!("No name was given in {time}. Connect again to play.");
            Some(Timeout::Expired(text))
        } else if std::mem::replace(&mut self.warned, true) {
            let time = in_words(self.for_input);
            let text = format!("You were idle for {time}. Connect again to play.");
            Some(Timeout::Expired(text))
        } else {
            let time = in_words(self.warning);
            let text =
                format!("Still there? You will be disconnected in {time}. Press Enter to stay.");
            Some(Timeout::Warning(text))
        }
    }
}

fn in_words(time: Duration) -> String {
    match time.as_millis().div_ceil(1000) as usize {
        seconds if seconds % 60 == 0 => count(seconds / 60, "minute"),
        seconds => count(seconds, "second"),
    }
}
