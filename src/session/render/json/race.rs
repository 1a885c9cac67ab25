//! A room for races, for a program.

use std::time::Duration;

use serde_json::{Value, json};

use crate::hall::rooms::{RacerResult, RacerView};
use crate::session::screen::{Phase, RaceRoom};

/// Adds the room to an answer, and gives the answer's `state`.
pub fn add(room: &RaceRoom, value: &mut Value) -> &'static str {
    let (view, race) = (&room.view, room.race());
    let millis = |time: Option<Duration>| time.map(|it| it.as_micros().div_ceil(1000) as u64);
    let racers = race.into_iter().flat_map(|race| &race.racers);
    value["race"] = json!({
        "room": view.code.map(|code| code.to_string()),
        "difficulty": view.kind.difficulty,
        "stage": match race {
            None => "gathering",
            Some(race) if race.is_over => "over",
            Some(_) if room.until_start().is_some() => "countdown",
            Some(_) => "running",
        },
        "starts_in_ms": millis(room.until_start()),
        "left_ms": millis(room.time_left()),
        "held_ms": millis(room.hold_left()),
    });
    value["race"]["members"] = view.members.iter().map(|it| it.name.as_str()).collect();
    value["race"]["racers"] = racers.map(racer).collect();
    match (room.phase(), room.own_result()) {
        (Phase::Racing, _) => "playing",
        (_, Some(own)) => {
            value["result"] = result(own);
            "ended"
        }
        (_, None) => "room",
    }
}

fn racer(racer: &RacerView) -> Value {
    let lane = &racer.lane;
    let mut value = json!({ "name": lane.name, "place": lane.place, "progress": lane.progress, "state": lane.state.name() });
    if lane.is_own {
        value["you"] = true.into();
    }
    if let Some((it, score)) = racer.result.as_ref().zip(racer.score) {
        (value["result"], value["score"]) = (result(it), score.into());
    }
    value
}

fn result(result: &RacerResult) -> Value {
    json!({
        "won": result.has_arrived,
        "place": result.place,
        "points": result.points,
        "play_ms": result.play_ms,
        "steps": result.tally.steps,
        "guesses": result.tally.guesses,
        "hints": result.tally.hints,
        "bot": result.is_bot,
        "run": result.run.map(|run| run.to_string()),
    })
}
