//! The page from which a teacher runs a class's races.

use anyhow::{Result, anyhow, bail};
use axum::Extension;
use axum::extract::Path;
use axum::response::Response;
use maud::{Markup, html};

use crate::games::Difficulty;
use crate::hall::rooms::{RaceCommand, RaceRoomView};
use crate::screen::{capitalised, count, countdown};
use crate::session::render::html::race_outcome;
use crate::util::now;
use crate::web::Problem;
use crate::web::host::forms::{ACTION, Fields, form};
use crate::web::host::submission::Submission;
use crate::web::host::{Host, back_link, class_address};

pub fn address(class: &str) -> String {
    format!("{}/race", class_address(class))
}

/// The button that opens the room, and leads to this page.
pub fn opener(class: &str) -> Markup {
    form(&address(class), "open", "Warm-up race", "", html! {})
}

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let class = host.class(&name)?;
    let (name, here) = (class.name(), address(class.name()));
    let view = class.race_room().and_then(|room| room.teachers_view());
    Ok(host.page("Warm-up race", &["live.js"], html! {
        (back_link(&class_address(name), name))
        div #heading.spread data-live {
            h1 { "Warm-up race" }
            a #projector.button href=(class.race_projector_path()) target="_blank" { "Projector page" }
        }
        section #state.card.stack data-live {
            @match &view {
                Some(view) => (controls(view, &here)),
                None => {
                    p { "The room is closed. Opening it calls in the students who are signed in." }
                    (form(&here, "open", "Open the room", "primary", html! {}))
                }
            }
        }
        section #class.card data-live hidden[view.is_none()] { @if let Some(view) = &view { (students(view)) } }
    }))
}

fn controls(view: &RaceRoomView, here: &str) -> Markup {
    let button = |word, label, class| form(here, word, label, class, html! {});
    let going = view.race.as_ref().filter(|race| !race.is_over);
    html! {
        div.spread {
            h2 { @if going.is_some() { "The race is under way" } @else { (count(view.members.iter().filter(|it| it.person && !it.away).count(), "student")) " in the room" } }
            @if let Some(race) = going {
                @let left = race.time_left(now());
                span.clock role="timer" data-left=(left.as_millis()) { (countdown(left)) }
            }
        }
        p.muted { "Everybody crosses a copy of one map, for no mark. Students come in as they join the class with their codes, and a latecomer is in the next race." }
        div #controls.row {
            @if going.is_some() {
                (button("stop", "End the race now", ""))
                @if !view.is_frozen { (button("freeze", "Freeze the lanes", "")) }
            } @else {
                (form(here, "start", if view.race.is_some() { "Start a rematch" } else { "Start the race" }, "primary", html! {
                    select name="difficulty" aria-label="The map" {
                        @for level in Difficulty::ALL {
                            option value=(level.name()) selected[level == view.kind.difficulty] { (capitalised(level.name())) }
                        }
                    }
                }))
                (button("close", "Close the room", ""))
            }
            @if view.is_frozen { (button("reveal", "Reveal the lanes", "primary")) }
        }
        div #visibility.row {
            @if view.is_frozen { span.tag.frozen { "Frozen" } }
            @if view.leaders_only {
                span.muted { "The class sees only the leaders." }
                (button("show-all", "Show all", "link"))
            } @else {
                span.muted { "The class sees every lane." }
                (button("show-leaders", "Show only the leaders", "link"))
            }
        }
    }
}

fn students(view: &RaceRoomView) -> Markup {
    html! {
        @if !view.members.is_empty() {
            p.row { @for member in &view.members { span.tag.playing[!member.away] { bdi { (member.name) } @if member.away { " (away)" } } } }
        } @else if view.race.is_none() {
            p.muted { "Nobody has come in yet." }
        }
        @if let Some(race) = &view.race {
            table {
                thead { tr { th.rank { "Place" } th.wide { "Name" } th.minor { "State" } th.number { "Result" } th.number.minor { "Guesses" } th.number { "Total score" } } }
                tbody {
                    @for racer in race.by_place() {
                        tr {
                            td.rank data-rank=(racer.lane.place) { (racer.lane.place) }
                            td.wide { bdi { (racer.lane.name) } }
                            td.minor.muted { (racer.lane.state.name()) }
                            td.number { (race_outcome(racer)) }
                            td.number.minor { @if let Some(result) = &racer.result { (result.tally.guesses) } }
                            td.number { @if let Some(score) = racer.score { (score) } }
                        }
                    }
                }
            }
        }
    }
}

pub(super) async fn submit(Path(name): Path<String>, form: Submission) -> Response {
    let Ok(class) = form.host.class(&name) else {
        return form.finish(
            Err(anyhow!("Nothing was done, as there is no class {name:?}.")),
            "/host",
        );
    };
    let result =
        read(&form.fields).and_then(|command| class.command_race(command, &form.host.actor));
    let onward = match form.fields.get(ACTION) {
        "close" if result.is_ok() => class_address(class.name()),
        _ => address(class.name()),
    };
    form.finish(result, &onward)
}

fn read(fields: &Fields) -> Result<RaceCommand> {
    Ok(match fields.get(ACTION) {
        "open" => RaceCommand::Open,
        "start" => RaceCommand::Start(Difficulty::named(fields.get("difficulty"))),
        "stop" => RaceCommand::Stop,
        "show-leaders" => RaceCommand::LeadersOnly(true),
        "show-all" => RaceCommand::LeadersOnly(false),
        "freeze" => RaceCommand::Freeze(true),
        "reveal" => RaceCommand::Freeze(false),
        "close" => RaceCommand::Close,
        _ => bail!("that form asks for nothing that the console knows"),
    })
}
