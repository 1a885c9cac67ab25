//! The `step` variant of a real-time game: a line is a string of keys, and time
//! passes only with them.

use std::time::Duration;

use super::{Action, Variant};
use crate::screen::quoted;

/// The menu entries of a real-time game.
pub const VARIANTS: &[(Variant, &str)] = &[
    (Variant::CLASSIC, "Classic: in real time."),
    (
        Variant::STEP,
        "Step: time passes only when you move or wait.",
    ),
];

const KEY_TIME: Duration = Duration::from_millis(250);

/// How many ticks a key lasts.
pub const fn ticks(tick: Duration) -> u32 {
    (KEY_TIME.as_millis() / tick.as_millis()) as u32
}

/// Reads a line of keys. `keys` lists the valid ones, for the message about an unknown key,
/// which has letter keys in braces.
pub fn read_line(
    line: &str,
    keys: &str,
    read: impl Fn(char) -> Option<Action>,
) -> Result<Vec<Action>, String> {
    let unknown = |key: char| {
        let key = match key.is_ascii_lowercase() {
            true => format!("\"{{{key}}}\""),
            false => quoted(&key.to_string()),
        };
        format!("{key} is no key, so nothing was played. Type {keys}.")
    };
    let typed = line.chars().filter(|&key| key != ' ');
    typed
        .map(|key| read(key).ok_or_else(|| unknown(key)))
        .collect()
}
