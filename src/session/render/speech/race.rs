//! A room for races, and its lanes.

use std::time::Duration;

use super::{prose, run};
use crate::games::Topic;
use crate::hall::rooms::{RaceView, RacerView};
use crate::hall::{Lane, LaneState};
use crate::screen::{count, ordinal, whole_seconds};
use crate::session::render::race_wording as wording;
use crate::session::screen::{PATHS_PER_PAGE, Phase, RaceRoom};
use crate::session::view::View;

/// More names than this take too long to hear.
const MAX_NAMES: usize = 8;

/// The answer to a move is short. The whole screen is told on coming to it, or on asking for it.
pub fn speak(room: &RaceRoom, view: &View<'_>) -> Vec<String> {
    let message = run::message(view);
    let is_whole = view.has_arrived || message.is_empty();
    let screen = match (room.race(), room.phase()) {
        (Some(race), Phase::Racing) if is_whole => {
            let say = |topic| {
                view.picture
                    .and_then(|it| it.world.speak(topic))
                    .unwrap_or_default()
            };
            let left = format!(
                "Time left: {}.",
                prose::time(room.time_left().unwrap_or_default())
            );
            vec![
                say(Topic::Place),
                say(Topic::Status),
                standing(room, race),
                left,
            ]
        }
        (Some(race), Phase::Racing) => vec![standing(room, race)],
        (_, Phase::Countdown) if message.is_empty() => {
            vec!["Get ready! The race is about to start.".into()]
        }
        (_, Phase::Countdown) => Vec::new(),
        _ if !is_whole && room.own_result().is_none() => Vec::new(),
        (None, _) => gathering(room),
        (Some(race), Phase::Over) => result(room, race),
        (Some(race), _) => vec![
            wording::waiting(room),
            own_result(room, race),
            standing(room, race),
        ],
    };
    [message].into_iter().chain(screen).collect()
}

fn gathering(room: &RaceRoom) -> Vec<String> {
    let (view, members) = (&room.view, &room.view.members);
    let mut names = Vec::from_iter(members.iter().take(MAX_NAMES).map(|it| it.name.clone()));
    names.extend((members.len() > MAX_NAMES).then(|| "and others".into()));
    let mut lines = vec![
        format!(
            "Race, {}. {} {}",
            view.kind.difficulty.name(),
            wording::PITCH,
            wording::holds(view.kind)
        ),
        format!("{} in the room: {}.", members.len(), names.join(", ")),
    ];
    lines.extend(match view.code {
        Some(code) => vec![
            format!(
                "{} Friends type race and that code.",
                prose::code("Room", &code.to_string())
            ),
            "To begin, type: start. Or type add for a computer, a difficulty, help, or menu."
                .into(),
        ],
        None => vec![wording::waiting(room)],
    });
    lines
}

/// The player's place, and who leads.
fn standing(room: &RaceRoom, race: &RaceView) -> String {
    let mut sentences = Vec::from_iter(
        room.hold_left()
            .map(|it| format!("Held for {}.", count(whole_seconds(it), "second"))),
    );
    if let Some((own, place)) = race
        .own()
        .filter(|it| it.result.is_none())
        .zip(wording::standing(race))
    {
        sentences.push(format!(
            "You are {place}, at {} percent.",
            own.lane.progress
        ));
    }
    let rival = race
        .by_place()
        .into_iter()
        .find(|it| !it.lane.is_own && it.lane.state != LaneState::Arrived);
    sentences.extend(rival.map(|it| format!("{} is at {}.", it.lane.name, it.lane.progress)));
    sentences.join(" ")
}

fn own_result(room: &RaceRoom, race: &RaceView) -> String {
    room.own_result().map_or(String::new(), |result| {
        let run = result
            .run
            .map_or("It is not saved yet.".into(), |run| format!("Run: {run}."));
        format!(
            "Place: {} of {}. Steps: {}. Points: {}. {run}",
            result.place, race.size, result.tally.steps, result.points
        )
    })
}

fn result(room: &RaceRoom, race: &RaceView) -> Vec<String> {
    let verdict = wording::verdict(race);
    let stop = if verdict.ends_with('!') { "" } else { "." };
    let mut lines = vec![format!("{verdict}{stop} {}", own_result(room, race))];
    let racers = race.by_place().into_iter().skip(room.page * PATHS_PER_PAGE);
    lines.extend(racers.take(PATHS_PER_PAGE).map(placing));
    lines.extend(wording::hidden(room).map(String::from));
    lines.extend((room.page + 1 < room.pages()).then(|| "For more places, type: next".into()));
    lines.push(match room.view.code {
        Some(_) => "For a rematch, type: start. Or type review, replay, or menu.".into(),
        None => {
            "Your teacher starts the next race. Meanwhile, type review, replay, or menu.".into()
        }
    });
    lines
}

fn placing(racer: &RacerView) -> String {
    let (Some(result), Some(score)) = (&racer.result, racer.score) else {
        return lane(&racer.lane);
    };
    let how = match (result.has_arrived, result.has_resigned) {
        (true, _) => format!("in {}", prose::time(Duration::from_millis(result.play_ms))),
        (_, true) => "who gave up".into(),
        _ => format!("at {} percent", racer.lane.progress),
    };
    let guesses = wording::guesses(result.tally.guesses);
    let run = result
        .run
        .map_or(String::new(), |run| format!(" Run {run}."));
    format!(
        "{}, {}, {how}, with {guesses}. Total score {score}.{run}",
        ordinal(result.place),
        racer.lane.name
    )
}

pub fn lane(lane: &Lane) -> String {
    let state = match lane.state {
        LaneState::Arrived => "at the exit".into(),
        LaneState::Moving | LaneState::Waiting => format!("at {} percent", lane.progress),
        state => format!("{}, at {} percent", state.name(), lane.progress),
    };
    format!(
        "{}, {}, {state}.",
        ordinal(lane.place),
        if lane.is_own { "you" } else { &lane.name }
    )
}
