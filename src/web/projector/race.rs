//! A class's races on the projector: who is in the room, the countdown, the lanes and the places.

use maud::{Markup, html};

use super::{lanes, title};
use crate::hall::Lane;
use crate::hall::rooms::{RaceRoomView, RaceView};
use crate::screen::{countdown, whole_seconds};
use crate::session::render::html::race_outcome;
use crate::util::now;
use crate::web::qr;

pub fn room(class: &str, view: &RaceRoomView, site: &str) -> Markup {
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
                    @let left = if now < race.starts { race.starts } else { race.time_is_up }.saturating_duration_since(now);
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
                Some(race) if race.is_over && !view.is_frozen => (places(race)),
                Some(race) => (lanes::section(&by_name(race), html! {})),
            }
        }
    }
}

/// In this order each student finds their lane, and it stays where it is.
fn by_name(race: &RaceView) -> Vec<&Lane> {
    let mut lanes = race.lanes();
    lanes.sort_by_cached_key(|lane| lane.name.to_lowercase());
    lanes
}

fn places(race: &RaceView) -> Markup {
    html! {
        section {
            ol.standings.many[race.racers.len() > lanes::ONE_COLUMN].crowd[race.racers.len() > lanes::TWO_COLUMNS] {
                @for racer in race.by_place() {
                    li {
                        span.rank data-rank=(racer.lane.place) { (racer.lane.place) }
                        span.who { bdi { (racer.lane.name) } }
                        span.muted { (race_outcome(racer)) }
                        span.total { (racer.score.unwrap_or(0)) }
                    }
                }
            }
            p.turn { "The last column is the total score of all races." }
        }
    }
}
