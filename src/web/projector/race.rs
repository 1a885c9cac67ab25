//! A class's races on the projector: who is in the room, the countdown, the lanes and the places.

use maud::{Markup, html};

use super::standings::{RUNNERS_UP, podium_step};
use super::{lanes, title};
use crate::hall::Lane;
use crate::hall::class::Class;
use crate::hall::rooms::{RaceRoomView, RaceView, RacerView};
use crate::screen::{countdown, whole_seconds};
use crate::session::render::html::race_outcome;
use crate::util::now;
use crate::web::qr;

pub fn page(class: &Class, site: &str) -> Markup {
    match class.race_room().and_then(|room| room.public_view()) {
        Some(view) => room(class.name(), &view, site),
        None => html! {
            div #room data-live {
                header { div { (title(class.name())) } }
                section { p.empty { "There is no race just now." } }
            }
        },
    }
}

fn room(class: &str, view: &RaceRoomView, site: &str) -> Markup {
    let (now, race) = (now(), view.race.as_ref());
    let going = race.filter(|race| !race.is_over);
    html! {
        div #room data-live.waiting[race.is_none()] {
            header {
                div {
                    (title(class))
                    p.detail {
                        @match going { Some(race) => { (race.size) " racers" } None => { (view.members.len()) " in the room" } }
                        @if view.is_frozen { " " span.tag.frozen { "Lanes frozen" } }
                    }
                }
                p.stage {
                    @match race {
                        None => "A race is coming",
                        Some(race) if race.is_over => "The race is over",
                        Some(race) if now < race.starts => "Get ready!",
                        Some(_) => "Race",
                    }
                }
                @if let Some(race) = going {
                    @let left = if now < race.starts { race.starts } else { race.deadline }.saturating_duration_since(now);
                    span.clock.hurry[whole_seconds(left) < 60] role="timer" data-left=(left.as_millis()) { (countdown(left)) }
                }
            }
            @match race {
                None => {
                    aside {
                        (qr::picture(&format!("{site}/"), "A QR code that opens the game"))
                        p.address { (site.trim_start_matches("http://")) }
                        p { "and type " strong.code { "join YOUR-CODE" } }
                    }
                    section {
                        @if view.members.is_empty() { p.empty { "Names appear here as you join." } }
                        ul.names { @for member in &view.members { li.here[!member.away] { bdi { (member.name) } } } }
                    }
                }
                Some(race) if race.racers.is_empty() => section { p.empty { "The leaders will appear here." } },
                Some(race) if race.is_over && !view.is_frozen => (podium(race)),
                Some(race) => (lanes::section(&in_order(race, view.leaders_only), html! { p.legend { "! held after a guess or a hint" } })),
            }
        }
    }
}

/// By name, each student finds their lane, and it stays where it is. The leaders are by place.
fn in_order(race: &RaceView, leaders_only: bool) -> Vec<&Lane> {
    let mut lanes = race.lanes();
    lanes.sort_by_cached_key(|lane| (leaders_only.then_some(lane.place), lane.name.to_lowercase()));
    lanes
}

/// Those who gave up or never moved are left out.
fn podium(race: &RaceView) -> Markup {
    let mut racers = race.by_place();
    racers
        .retain(|it| it.lane.progress > 0 && it.result.as_ref().is_some_and(|it| !it.has_resigned));
    let (winners, others) = racers.split_at(racers.partition_point(|it| it.lane.place <= 3));
    let name = |racer: &RacerView| html! { span.who { bdi { (racer.lane.name) } " " span.seat { (racer.score.unwrap_or(0)) } } };
    html! {
        section.finale {
            @if racers.is_empty() { p.empty { "Nobody has come far." } }
            ol.podium {
                @for step in winners.chunk_by(|a, b| a.lane.place == b.lane.place) {
                    (podium_step(step[0].lane.place, step.len(), html! { @for it in step { (name(it)) } }, html! { (race_outcome(step[0])) }))
                }
            }
            ol.standings.rest {
                @for racer in others.iter().take(RUNNERS_UP) {
                    li { span.rank { (racer.lane.place) } (name(racer)) span.total { (race_outcome(racer)) } }
                }
            }
            p.turn { "Beside each name is the score of all races so far." }
        }
    }
}
