//! The `logic` variant, the course, the review and the daily map.

mod course;
mod daily;
mod practice;

use crate::support::Player;

/// The cell that a hint names, as `go` takes it.
pub fn hinted_cell(player: &mut Player) -> String {
    let (_, rest) = player.say("hint").split_once("Hint: row ").unwrap();
    rest.split(" is safe")
        .next()
        .unwrap()
        .replace(", column", "")
}

/// Reaches the exit by hints alone.
pub fn follow_hints(player: &mut Player) {
    while player.screen.ends_with("Move> ") {
        let cell = hinted_cell(player);
        player.say(&format!("go {cell}"));
    }
}

/// Walks right until a step is a guess.
pub fn guess(player: &mut Player) {
    while !player.say("r").contains("was a guess") {
        assert!(!player.screen.contains("Off the map"));
    }
}
