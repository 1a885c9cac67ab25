//! A student's screens: a tournament's lobby and standings, and their class with its marks.

use maud::{Markup, html};

use super::controls::Controls;
use super::lists::replay_links;
use super::message::{self, without_typing};
use crate::games::{Kind, Review};
use crate::hall::class::{ActivityKind, ActivityState, CardEntry, ReportCard};
use crate::hall::tournament::{Activity, Headline, Placing, Stage};
use crate::screen::{capitalised, count};
use crate::session::command::Command;
use crate::session::page::{List, Marks, Standings};
use crate::session::render::wording::{self, Section, section};
use crate::session::view::{LobbyView, View};
use crate::store::Visibility;

/// The lobby's table has this many rows, and the student's own.
const LEADERS: usize = 10;
/// The lobby names this many of those who are in.
const ARRIVALS: usize = 60;
const NAME_COLS: usize = 40;

pub fn score(score: Option<f64>) -> String {
    score.map_or("–".into(), |score| format!("{score:.2}"))
}

fn not_you(name: &str, controls: &Controls<'_>) -> Markup {
    html! { p.muted { "You are " strong { bdi { (name) } } ". " (controls.button("Not you?", Command::SignOut).class("link")) } }
}

pub fn lobby(lobby: &LobbyView<'_>, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let (seat, (standings, activities)) = (lobby.seat, lobby.class());
    let (status, rows) = (&seat.status, &standings.rows);
    let (state, advice) = lobby.state_and_advice(Kind::title);
    let own = rows
        .iter()
        .skip(LEADERS)
        .find(|row| row.seat == status.student.seat);
    let closed = lobby.closed_kind().filter(|_| status.attempt.is_none());
    let state = without_typing(&state);
    html! {
        h1 { bdi { (seat.tournament) } }
        (not_you(&status.student.name, controls))
        @if message::text(view) != state { (message::all(view)) }
        section.card.lobby-state {
            h2 { (state) }
            p { (without_typing(&advice)) }
            div.row {
                @if seat.can_play() { (controls.button("Play", Command::Play(String::new())).main()) }
                (controls.button("Rules", Command::Rules))
                @if closed.is_some_and(Review::covers) { (controls.button("Review", Command::Review(String::new()))) }
                @if closed.is_some() { (controls.button("Replay", Command::Replay(String::new()))) }
                @if !seat.has_deadline() { (controls.button("Lessons", Command::Learn(None))) }
                @if view.member.is_some() { (controls.with_id("Done", "My class", Command::Class)) }
            }
        }
        section.card {
            @if let Some(here) = lobby.arrivals(&standings, &activities) {
                h2 { (here.len()) " of " (rows.len()) " are in" }
                ul.arrivals { @for row in here.iter().take(ARRIVALS) { li.tag { bdi { (row.label(NAME_COLS)) } } } }
            } @else {
                div.spread {
                    h2 { "Standings" }
                    @if rows.len() > LEADERS {
                        (controls.button("See all", Command::first_page(List::Standings)).class("link"))
                    }
                }
                (table(rows.iter().take(LEADERS).chain(own), status.headline, &activities, status.student.seat))
            }
        }
    }
}

pub fn standings(standings: &Standings) -> Markup {
    html! {
        h1 {
            @match standings.all.visibility {
                Visibility::All => { "Standings of " (count(standings.all.rows.len(), "student")) }
                Visibility::Leaders => "The leaders, and you",
                Visibility::None => "Your scores",
            }
        }
        section.card { (table(standings.rows(), standings.headline, &standings.activities, standings.own_seat)) }
    }
}

fn table<'a>(
    rows: impl Iterator<Item = &'a Placing>,
    headline: Headline,
    activities: &[Activity],
    own_seat: usize,
) -> Markup {
    // The latest rounds, as a phone has no room for all.
    let rounds = headline.round.saturating_sub(5)..headline.round;
    html! {
        @if headline.frozen { p { span.tag.frozen { "Frozen until the reveal" } } }
        table {
            thead { tr {
                th.rank { "#" } th.wide { "Name" } th.number { "Total" }
                @for round in rounds.clone() { th.number.minor { "Round " (round + 1) } }
            } }
            tbody { @for row in rows { tr.own[row.seat == own_seat] {
                td.rank data-rank=[(row.total > 0.0).then_some(row.rank)] { @if row.rank > 0 { (row.rank) } }
                td.wide {
                    bdi { (row.label(NAME_COLS)) }
                    @if headline.stage == Stage::Open {
                        @let activity = activities[row.seat - 1].name();
                        " " span class={ "tag " (activity) } { (activity) }
                    }
                }
                td.number { strong { (score(Some(row.total))) } }
                @for round in rounds.clone() { td.number.minor { (score(row.scores[round])) } }
            } } }
        }
    }
}

pub fn home(card: &ReportCard, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let mut listed = wording::activities_in_order(card);
    // An open tournament has a clock, and homework can wait.
    listed.sort_by_key(|it| !(it.kind == ActivityKind::Tournament && it.state.can_be_played()));
    html! {
        h1 { bdi { (view.member.map_or("", |member| member.status.class())) } }
        (not_you(&card.student, controls))
        (message::all(view))
        @if listed.is_empty() { p { "Your teacher has set nothing yet." } }
        @for group in listed.chunk_by(|one, other| section(one) == section(other)) {
            h2 {
                @match section(group[0]) {
                    Section::Open => "Open now",
                    Section::Coming => "Coming",
                    Section::Over => "Done or closed",
                }
            }
            @for entry in group { (activity(entry, card, controls)) }
        }
        @if let Some(total) = card.total { p { "Your total: " strong { (score(Some(total))) } " out of 100" } }
        nav.row aria-label="More" {
            (controls.button("Lessons", Command::Learn(None)))
            (controls.button("Practice", Command::Practice(String::new())))
            (controls.button("Marks", Command::first_page(List::Marks(None))))
            (controls.button("How to play", Command::Help))
        }
    }
}

fn mark_link(entry: &CardEntry, card: &ReportCard, controls: &Controls<'_>) -> Markup {
    let index = card.entries.iter().position(|it| it.name == entry.name);
    let command = Command::first_page(List::Marks(index));
    let mark = score(entry.score) + if entry.counts { "" } else { " so far" };
    html! { @if entry.score.is_some() {
        (controls.button_for(&mark, &format!("for {}", entry.name), command).class("link mark"))
    } }
}

fn activity(entry: &CardEntry, card: &ReportCard, controls: &Controls<'_>) -> Markup {
    let (about, _) = wording::activity(entry);
    html! {
        div.card.spread {
            p { strong { bdi { (entry.name) } } br; span.muted.warning[entry.state == ActivityState::Late] { @if !about.is_empty() { (capitalised(&about)) } } }
            div.row {
                (mark_link(entry, card, controls))
                @if !entry.state.can_be_played() {
                } @else if entry.kind == ActivityKind::Solver {
                    (controls.button_for("Watch my program", &format!("in {}", entry.name), Command::Watch(String::new())))
                } @else if entry.kind == ActivityKind::Tournament {
                    (controls.button_for("Lobby", &format!("of {}", entry.name), Command::Lobby(entry.name.clone())).primary())
                } @else {
                    (controls.button_for("Play", &entry.name, Command::Play(entry.name.to_lowercase())).primary())
                }
            }
        }
    }
}

pub fn marks(marks: &Marks, controls: &Controls<'_>) -> Markup {
    let card = &marks.card;
    let Some(entry) = marks.chosen.map(|index| &card.entries[index]) else {
        return html! {
            h1 { "Your marks, out of 100" }
            section.card {
                table {
                    thead { tr { th.wide { "Activity" } th.number { "Mark" } } }
                    tbody {
                        @for entry in &card.entries { tr { td.wide { bdi { (entry.name) } } td.number { (mark_link(entry, card, controls)) } } }
                        tr { td { strong { "Total" } } td.number { strong { (score(card.total)) } } }
                    }
                }
                p.muted { "Choose a mark to see how it came about. One that says “so far” is no part of the total yet." }
            }
        };
    };
    html! {
        h1 { bdi { (entry.name) } ": " (score(entry.score)) }
        section.card {
            @for sentence in &entry.how { p { (sentence) } }
            table {
                thead { tr { th.wide { "Part" } th.number { "Score" } th { "Run" } } }
                tbody { @for part in &entry.parts { tr {
                    td.wide { (part.label) br; span.muted { (part.detail) } }
                    td.number { strong { (score(part.score)) } }
                    td.runs { @if let Some(run) = part.run { (replay_links(run, true, controls)) } }
                } } }
            }
        }
    }
}
