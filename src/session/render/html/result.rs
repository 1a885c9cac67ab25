//! The card at the end of a run.

use maud::{Markup, html};

use super::class::score;
use super::controls::Controls;
use crate::games::{Kind, Outcome, Review};
use crate::hall::{SERIES, Standing};
use crate::screen::count;
use crate::session::command::Command;
use crate::session::screen::ReplayPlayer;
use crate::session::screen::menu::Entry;
use crate::session::view::{RunResult, View};

pub fn card(result: &RunResult, kind: Kind, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let (outcome, homework) = (result.outcome, view.member.and_then(|it| it.homework()));
    let is_public = view.seat.is_none() && view.member.is_none();
    let may_go_over = view.seat.is_none() && result.receipt.is_some() && !kind.is_daily();
    html! {
        section #result.card.won[outcome.won] {
            (headline(outcome))
            @match result.receipt.map(|receipt| receipt.standing) {
                None => p.message.bad { "Not saved yet" },
                Some(Some(it)) => (standing(it)),
                Some(None) if is_public && view.name.is_none() => p.muted { "Guests are not ranked." },
                Some(None) if is_public => p.muted { "That map's day is over." },
                Some(None) => {}
            }
            @if let Some(mark) = homework.and_then(|map| map.mark) { p { "Done! Your mark is " strong { (score(Some(mark))) } "." } }
            div.row.centred {
                @if view.seat.is_some() {
                    (controls.button("Standings", Command::Menu).main())
                } @else if let Some(map) = homework {
                    @if map.is_last { (controls.with_id("Done", "My class", Command::Class).main()) } @else {
                        (controls.button(if map.map < map.maps { "Next map" } else { "An extra map" }, Command::Play(String::new())).main())
                        (controls.with_id("Done", "My class", Command::Class))
                    }
                } @else if !kind.is_daily() {
                    (controls.button("Play again", Command::Again).main())
                } @else if view.name.is_some() {
                    (controls.button("Share", Command::Daily).main())
                }
                @if may_go_over {
                    @if Review::covers(kind) { (controls.button("Review", Command::Review(String::new()))) }
                    (controls.button("Replay", Command::Replay(String::new())))
                }
                @if is_public { (controls.button("Leaderboard", Command::Scores(String::new(), None))) }
                @if view.may_pause { (controls.button("Menu", Command::Menu)) }
            }
        }
    }
}

/// The card of a result that a reload or Back has brought up again.
pub fn stored_card(player: &ReplayPlayer, controls: &Controls<'_>) -> Markup {
    let (kind, outcome) = (
        player.replay.playback.kind(),
        player.replay.playback.outcome(),
    );
    html! {
        @if player.shows_result {
            section #result.card.won[outcome.won] {
                (headline(outcome))
                div.row.centred {
                    @if !(kind.is_daily() || kind.is_of_room()) {
                        (controls.button("Play again", Command::Choose(Entry::Kind(kind))).main())
                    }
                    @if Review::covers(kind) { (controls.button("Review", Command::Review(String::new()))) }
                    (controls.button("Replay", Command::Replay(player.replay.id.to_string())))
                    (controls.button("Menu", Command::Menu))
                }
            }
        }
    }
}

fn headline(outcome: Outcome) -> Markup {
    html! {
        h2 { (outcome.text) }
        p.points { strong { (outcome.points) } " points" }
    }
}

fn standing(standing: Standing) -> Markup {
    let Standing {
        rank,
        players,
        best,
        ..
    } = standing;
    html! {
        p {
            "Rank " strong { (rank) } " of " (players) ". "
            @match (standing.streak, standing.series) {
                (Some(days), _) => { "Streak: " (count(days, "day")) "." }
                (_, Some(runs)) if runs < SERIES => { "It goes by the mean of " (SERIES) " runs in a row: " (best) " after " (count(runs, "run")) "." }
                _ if standing.improved && best > 0 => strong.own { "That is a new best!" },
                (_, Some(_)) => { "Your best mean of " (SERIES) " in a row: " (best) "." }
                _ => { "Your best: " (best) "." }
            }
        }
    }
}
