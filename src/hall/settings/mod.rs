//! The settings in force, which can change while the server runs.

mod addresses;

use std::sync::{Arc, Mutex, OnceLock};

pub use addresses::Addresses;

use crate::config::{Config, Limits};
use crate::util::lock;

#[derive(Default)]
pub struct Settings {
    /// Where players connect, once a server is serving them.
    pub addresses: OnceLock<Addresses>,
    limits: Mutex<Limits>,
    motd: Mutex<Arc<str>>,
    needs_restart: Mutex<Vec<&'static str>>,
}

impl Settings {
    pub(super) fn new(limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            limits: Mutex::new(limits),
            ..Self::default()
        })
    }

    pub fn limits(&self) -> Limits {
        *lock(&self.limits)
    }

    /// The message of the day, which may be empty.
    pub fn motd(&self) -> Arc<str> {
        Arc::clone(&lock(&self.motd))
    }

    /// The settings whose new values wait for a restart.
    pub(super) fn needs_restart(&self) -> Vec<&'static str> {
        lock(&self.needs_restart).clone()
    }

    /// Tells whether the limits have changed.
    pub(super) fn update(&self, config: &Config, needs_restart: Vec<&'static str>) -> bool {
        *lock(&self.motd) = config.motd.as_str().into();
        *lock(&self.needs_restart) = needs_restart;
        std::mem::replace(&mut *lock(&self.limits), config.limits) != config.limits
    }
}
