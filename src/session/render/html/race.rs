//! A room for races: before its first race, around the map, while the others finish, and at the end.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::controls::{Button, Controls};
use super::lanes::{empty_lanes, lane_values};
use super::{message, room};
use crate::games::{Difficulty, Scene, Strength, Visit};
use crate::hall::rooms::{RaceView, RacerView};
use crate::screen::{capitalised, count, countdown, ordinal, whole_seconds};
use crate::session::command::{Command, RaceControl};
use crate::session::render::race_wording as wording;
use crate::session::screen::{Phase, RaceRoom};
use crate::session::view::View;

/// The page plays the paths in this many frames.
const PATH_FRAMES: u64 = 99;

/// The screens without a map.
pub fn screen(room: &RaceRoom, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    match room.race() {
        None => gathering(room, view, controls),
        Some(race) if race.is_over => result(room, race, view, controls),
        Some(_) => html! {
            div.spread { h1 { (wording::waiting(room)) } (clock(room)) }
            (message::all(view))
            div.spread {
                p.muted { (wording::hidden(room).unwrap_or("The places and the paths come once everybody is done.")) }
                div.row { (controls.button("Rules", Command::Help)) (leave(controls)) }
            }
        },
    }
}

pub fn screen_name(room: &RaceRoom) -> &'static str {
    match room.phase() {
        Phase::Gathering => "race room",
        Phase::Countdown | Phase::Racing => "racing",
        Phase::Watching => "race lanes",
        Phase::Over => "race result",
    }
}

/// The lanes of a race that is under way, unless a page covers them.
pub fn lanes(view: &View<'_>) -> Markup {
    html! { @if let Some(race) = shown_race(view).filter(|race| !race.is_over) { (empty_lanes(race.lanes())) } }
}

/// The fields of the scene that `lanes.js` and `paths.js` draw.
pub fn scene(view: &View<'_>) -> Scene {
    match shown_race(view) {
        Some(race) if race.is_over => Scene::from_iter([("paths".into(), paths(race))]),
        Some(race) => lane_values(&race.lanes()),
        None => Scene::new(),
    }
}

fn shown_race<'a>(view: &View<'a>) -> Option<&'a RaceView> {
    view.race_room().filter(|_| view.page.is_none())?.race()
}

/// For each racer by place, the cells in their order and which of them were guesses.
fn paths(race: &RaceView) -> Value {
    let longest = race.last_visit_ms().max(1);
    // Two digits each for the frame, the row and the column keep sixty whole maps within a message.
    let packed = |it: &Visit| {
        (it.time * PATH_FRAMES / longest * 100 + it.cell.row as u64) * 100 + it.cell.col as u64
    };
    let path = |path: &Vec<Visit>| {
        let guesses = path
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_guess)
            .map(|(index, _)| index);
        json!({ "cells": Value::from_iter(path.iter().map(packed)), "guesses": Value::from_iter(guesses) })
    };
    let results = race
        .by_place()
        .into_iter()
        .filter_map(|it| it.result.as_ref());
    results.map(|it| path(&it.path)).collect()
}

fn clock(room: &RaceRoom) -> Markup {
    html! { span.clock role="timer" aria-label="Time left" { (countdown(room.time_left().unwrap_or_default())) } }
}

/// What stands above the map, beside the run's own figures.
pub fn status(room: &RaceRoom) -> Markup {
    html! {
        p.standing {
            @match room.hold_left() {
                Some(left) => strong.held role="timer" { "Held " (whole_seconds(left)) " s" },
                None => strong { (room.race().and_then(wording::standing).unwrap_or_default()) },
            }
            " " (clock(room))
            @if room.view.is_frozen { " " span.muted { "Lanes frozen" } }
        }
    }
}

fn control(
    id: impl Into<String>,
    label: &str,
    control: RaceControl,
    controls: &Controls<'_>,
) -> Button {
    controls.with_id(id.into(), label, Command::RaceControl(control))
}

fn leave(controls: &Controls<'_>) -> Button {
    controls.button("Leave", Command::Menu)
}

fn gathering(room: &RaceRoom, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let start = if room.view.members.len() == 1 {
        "Race three computers"
    } else {
        "Start"
    };
    html! {
        section.panel.wide {
            h1 { "Race" }
            p { (wording::PITCH) " " (wording::holds(room.view.kind)) }
            @match room.view.code {
                Some(code) => (room::invitation(code)),
                None => p.message.good { (wording::waiting(room)) " It counts for no mark." },
            }
            @if room.view.code.is_some() || view.error.is_some() { (message::all(view)) }
            (setup(room, controls))
            div.row.centred {
                @if room.view.code.is_some() { (control("Start", start, RaceControl::Start, controls).main()) }
                (controls.button("Rules", Command::Help))
                (leave(controls))
            }
        }
    }
}

/// Who is in the room, and the choices for the next race.
fn setup(room: &RaceRoom, controls: &Controls<'_>) -> Markup {
    let view = &room.view;
    html! {
        ul.arrivals.centred aria-label="In the room" {
            @for (index, member) in view.members.iter().enumerate() {
                li.tag.playing[view.own == Some(index)] { bdi { (member.name) } @if member.away { " (away)" } }
            }
        }
        @if view.code.is_some() {
            div.row.centred.options role="group" aria-label="The map" {
                span.muted { "Map" }
                @for level in Difficulty::ALL {
                    (control(level.name(), &capitalised(level.name()), RaceControl::SetDifficulty(level), controls).pressed(level == view.kind.difficulty))
                }
            }
            div.row.centred.options role="group" aria-label="Add a computer" {
                span.muted { "Add a computer" }
                @for strength in Strength::ALL {
                    (control(format!("add {}", strength.name()), &capitalised(strength.name()), RaceControl::AddComputer(strength), controls))
                }
                @if view.members.iter().any(|it| !it.person) {
                    (control("remove", "Take a computer away", RaceControl::RemoveComputer, controls).icon("minus").class("icon"))
                }
            }
        }
    }
}

fn result(room: &RaceRoom, race: &RaceView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let own = room.own_result();
    html! {
        div.spread.won[own.is_some_and(|it| it.place == 1 && !it.has_resigned)] {
            div {
                h1 { bdi { (wording::verdict(race)) } }
                @if let Some(result) = own { p { "You came " strong { (ordinal(result.place)) } " of " (race.size) "." } }
                @if own.is_some_and(|it| it.run.is_none()) { p.message.bad { "Not saved yet" } }
            }
            div.row {
                @if room.view.code.is_some() { (control("Rematch", "Rematch", RaceControl::Start, controls).primary()) }
                @if own.is_some() { (controls.button("Review my run", Command::Review(String::new()))) }
                button #play-paths type="button" { "Play the paths again" }
                (leave(controls))
            }
        }
        (message::all(view))
        @if let Some(text) = wording::hidden(room) { p.muted { (text) } }
        ol.racers { @for racer in race.by_place() { (card(racer, controls)) } }
        section.card.next-race {
            h2 { "The next race" }
            @match room.view.code {
                Some(code) => (room::invitation(code)),
                None => p { (wording::waiting(room)) },
            }
            (setup(room, controls))
        }
    }
}

fn card(racer: &RacerView, controls: &Controls<'_>) -> Markup {
    let lane = &racer.lane;
    html! {
        li.card.mine[lane.is_own] {
            p { span.rank data-rank=(lane.place) { (lane.place) } bdi { (lane.name) } strong { (wording::outcome(racer)) } }
            @if let Some(result) = &racer.result {
                    canvas.path width="400" height="160" role="img" aria-label={ "A path of " (count(result.tally.steps, "step")) } {}
                p.muted {
                    span { (wording::guesses(result.tally.guesses)) ", " (count(result.tally.hints, "hint")) }
                    @if let Some(score) = racer.score { span { "Total score " strong { (score) } } }
                }
                @if let Some(run) = result.run {
                    div.row {
                        (controls.button_for("Review", &format!("run {run}"), Command::Review(run.to_string())).class("link"))
                        (controls.button_for("Replay", &format!("run {run}"), Command::Replay(run.to_string())).class("link"))
                    }
                }
            }
        }
    }
}
