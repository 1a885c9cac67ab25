//! The sentences on a race that several renderers have.

use crate::games::{Kind, guess_hold};
use crate::hall::LaneState;
use crate::hall::rooms::{RaceView, RacerView};
use crate::screen::{clock, ordinal};
use crate::session::screen::{Phase, RaceRoom};

pub const PITCH: &str = "Everybody crosses a copy of one map, and the first at the exit wins.";

/// What guesses cost.
pub fn holds(kind: Kind) -> String {
    let [first, second, third] = [1, 2, 3].map(|it| guess_hold(kind.difficulty, it).as_secs());
    format!("A guess holds you still: for {first} seconds, then {second}, then {third}, and so on.")
}

/// The heading of a race that is over.
pub fn verdict(race: &RaceView) -> String {
    let leaders = Vec::from_iter(
        race.racers
            .iter()
            .filter(|it| it.lane.place == 1 && it.result.is_some()),
    );
    match leaders[..] {
        [only] if only.result.as_ref().is_some_and(|it| it.has_resigned) => {
            "Everybody has given up".into()
        }
        [only] if only.lane.state != LaneState::Arrived => {
            format!("{} came nearest to the exit", only.lane.name)
        }
        [only] if only.lane.is_own => "You win!".into(),
        [only] => format!("{} wins!", only.lane.name),
        _ => "The race is over".into(),
    }
}

/// The heading for somebody who waits for the others, or for the teacher.
pub fn waiting(room: &RaceRoom) -> String {
    match (room.phase(), room.own_result()) {
        (Phase::Gathering | Phase::Over, _) => "Your teacher starts the race.".into(),
        (_, Some(result)) if result.has_arrived => {
            format!("You are {} at the exit!", ordinal(result.place))
        }
        (_, Some(result)) if result.has_resigned => "You have given up.".into(),
        (_, Some(_)) => "The time is up.".into(),
        (_, None) => "A race is under way. You are in the next one.".into(),
    }
}

/// Like `3rd of 12`.
pub fn standing(race: &RaceView) -> Option<String> {
    Some(format!(
        "{} of {}",
        ordinal(race.own()?.lane.place),
        race.size
    ))
}

/// Like `1 guess` or `2 guesses`.
pub fn guesses(number: usize) -> String {
    format!("{number} guess{}", if number == 1 { "" } else { "es" })
}

/// A racer's time, or else how far they came.
pub fn outcome(racer: &RacerView) -> String {
    match &racer.result {
        Some(result) if racer.lane.state == LaneState::Arrived => clock(result.play_ms as i64),
        Some(result) if result.has_resigned => "gave up".into(),
        _ => format!("{}%", racer.lane.progress),
    }
}

/// What the teacher hides of the other racers, if anything.
pub fn hidden(room: &RaceRoom) -> Option<&'static str> {
    match (room.view.is_frozen, room.view.leaders_only) {
        (true, _) => Some("The others' lanes are frozen until the reveal."),
        (false, true) => Some("You see the leaders and yourself."),
        (false, false) => None,
    }
}
