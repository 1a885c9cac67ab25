//! What the web game keeps in the browser's address bar.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::hall::rooms::RoomCode;

/// The parameters that name a screen. Any other names a page that covers one.
const SCREENS: [&str; 12] = [
    "practice", "game", "play", "daily", "result", "learn", "review", "room", "race", "watch",
    "replay", "lobby",
];

/// The parameters of a query. Without any, it stands for the player's home screen.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address(BTreeMap<String, String>);

impl Address {
    pub(super) fn of_room(code: RoomCode) -> Self {
        Self::default().with("room", code)
    }

    pub(super) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.insert(name.into(), value.to_string());
        self
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The parameter that names the screen, with its value.
    pub(super) fn screen(&self) -> Option<(&'static str, &str)> {
        SCREENS
            .iter()
            .find_map(|&name| Some((name, self.get(name)?)))
    }

    /// The address without its page, and without parameters that mean nothing here.
    pub(super) fn screen_only(&self) -> Self {
        let screen = self.screen().into_iter();
        screen.fold(Self::default(), |all, (name, value)| all.with(name, value))
    }
}
