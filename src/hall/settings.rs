//! The settings that can change while the server runs.

use std::sync::Arc;

use super::Hall;
use super::links::ControlMessage;
use crate::config::{Config, Limits};
use crate::util::lock;

#[derive(Default)]
pub(super) struct Settings {
    pub limits: Limits,
    pub motd: Arc<str>,
    /// The settings whose new values wait for a restart.
    pub pending: Vec<&'static str>,
    /// The server is stopping, and will be back.
    pub restarting: bool,
    pub closed: bool,
}

impl Hall {
    pub fn limits(&self) -> Limits {
        lock(&self.settings).limits
    }

    /// The message of the day, which may be empty.
    pub fn motd(&self) -> Arc<str> {
        Arc::clone(&lock(&self.settings).motd)
    }

    /// Puts the limits and the message in force, also for those who are connected.
    pub fn apply(&self, config: &Config, pending: Vec<&'static str>) {
        let limits = config.limits;
        self.gate.resize(&limits);
        lock(&self.lobby).waiting.set_patience(limits.resume_hours);
        let mut settings = lock(&self.settings);
        (settings.motd, settings.pending) = (config.motd.as_str().into(), pending);
        if std::mem::replace(&mut settings.limits, limits) != limits {
            drop(settings);
            self.post_to_all(&ControlMessage::Limits);
        }
    }

    pub fn expect_restart(&self) {
        lock(&self.settings).restarting = true;
    }

    /// Sends everybody away, and anybody who is still on the way in.
    pub fn close(&self) {
        lock(&self.settings).closed = true;
        self.dismiss_where(self.last_words(), |_| true);
    }

    /// What players are told when the server stops.
    pub fn last_words(&self) -> &'static str {
        match lock(&self.settings).restarting {
            false => "The server is shutting down. Thank you for playing.",
            true => {
                "The server is shutting down for a restart. Connect again in a moment,\n\
                 and give the same name or code to go on."
            }
        }
    }
}
