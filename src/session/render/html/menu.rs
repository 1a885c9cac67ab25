//! The menu: the games, and a game's difficulties.

use maud::{Markup, html};

use super::controls::{Controls, Field, FieldKind, sprite};
use super::{bar, message};
use crate::games::{GameId, Kind, Lesson};
use crate::hall::{BoardId, SERIES};
use crate::screen::capitalised;
use crate::session::command::Command;
use crate::session::page::List;
use crate::session::screen::menu::Entry;
use crate::session::view::{EntryView, MenuView, View};

pub fn screen(menu: &MenuView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    match menu.game {
        None => games(menu, view, controls),
        Some(game) => difficulties(game, menu, view, controls),
    }
}

fn games(menu: &MenuView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    html! {
        h1 {
            @match (view.name, view.member) {
                (Some(name), _) => { "Hello, " bdi { (name) } }
                (_, Some(_)) => "Practice, for no mark",
                _ => "Hello, guest",
            }
        }
        (message::all(view))
        @if let Some(motd) = view.motd() { p.message.notice.lines { (motd) } }
        div.games {
            @for item in &menu.entries {
                @if let Entry::Game(game) = item.entry { (game_card(game, item.waiting, menu, view, controls)) }
            }
        }
        @if view.member.is_some() {
            div.row { (controls.button("Back to my class", Command::Class).icon("back")) }
        } @else {
            div.pair {
                section.card {
                    (controls.form(
                        Field { id: "join", label: "Have a code for a room or a class?", submit: "Join", kind: FieldKind::Minor },
                        Command::EnterCode,
                    ))
                }
                @if view.name.is_none() {
                    section.card { (bar::rename("take-name", "Guests are not ranked. Take a name:", view, controls)) }
                } @else if !view.is_protected {
                    section.card.spread {
                        p { "Anybody can play under your name." }
                        (controls.button("Protect it", Command::Protect(false)))
                    }
                }
            }
            nav.row aria-label="More" {
                (controls.button("Leaderboards", Command::first_page(List::Scores(None))))
                (controls.button("Watch live games", Command::first_page(List::Who)))
                @if view.name.is_some() { (controls.button("My runs", Command::first_page(List::Me))) }
                (controls.button("How to play", Command::Help))
            }
        }
    }
}

fn game_card(
    game: GameId,
    waiting: Option<Kind>,
    menu: &MenuView,
    view: &View<'_>,
    controls: &Controls<'_>,
) -> Markup {
    let (about, is_main) = (game.about(), game == GameId::MAIN);
    let (title, is_public) = (about.guide.title, view.member.is_none());
    let choose = |label| controls.button_for(label, title, Command::Difficulties(Some(game)));
    let learn = |label| controls.button(label, Command::Learn(None));
    let is_new = is_main && menu.is_newcomer && waiting.is_none();
    html! {
        section class={ "card game-card " (about.id) } {
            div.art { (sprite(about.guide.sprite)) }
            h2 { (about.title) }
            p.muted { (about.pitch) }
            div.row {
                @if let Some(kind) = waiting {
                    (controls.button_for("Continue", title, Command::Choose(Entry::Kind(kind))).primary())
                    (choose("New game"))
                } @else if is_new {
                    (learn("Learn to play").primary())
                    (choose("Play"))
                } @else {
                    (choose("Play").primary())
                }
                @if is_main && is_public {
                    (controls.button("Race", Command::Race(String::new())))
                    (controls.button("Daily map", Command::Daily))
                }
                @if is_main && !is_new { (learn("Lessons")) }
                @if about.battles.is_some() && is_public {
                    (controls.button("Battle", Command::Choose(Entry::Battle(game))))
                }
            }
        }
    }
}

fn difficulties(game: GameId, menu: &MenuView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let about = game.about();
    html! {
        div.row { (controls.button("Games", Command::Menu).icon("back").key("Escape")) }
        h1 { (about.title) }
        (message::all(view))
        @for (index, &(variant, pitch)) in about.variants.iter().enumerate() {
            @let (name, pitch) = pitch.split_once(": ").unwrap_or(("", pitch));
            section.variant.first[index == 0] {
                h2 { (name) }
                p.muted { (capitalised(pitch)) }
                div.levels {
                    @for item in &menu.entries {
                        @if let Entry::Kind(kind) = item.entry {
                            @if kind.variant == variant { (level(kind, item, controls)) }
                        }
                    }
                }
            }
        }
        div.row {
            @if let Some(battles) = about.battles.as_ref().filter(|_| view.member.is_none()) {
                (controls.button("Battle", Command::Choose(Entry::Battle(game))))
                p.muted { (battles.pitch) }
            }
            @if game == GameId::MAIN {
                (controls.button("Lessons", Command::Learn(None)))
                p.muted { (menu.lessons.finished()) " of " (Lesson::COUNT) " finished" }
            }
        }
    }
}

fn level(kind: Kind, item: &EntryView, controls: &Controls<'_>) -> Markup {
    let best_label = match BoardId::people(kind).ranks_series() {
        true => format!("Your best mean of {SERIES} runs: "),
        false => "Your best: ".into(),
    };
    let label = html! {
        strong { (capitalised(kind.difficulty.name())) } " "
        span { (kind.game.rules().describe(kind.difficulty).trim()) } " "
        @if item.waiting.is_some() { span.own { "Your run waits" } }
        @else if let Some(best) = &item.best { span.own { (best_label) (best.points) } }
    };
    html! { (controls.with_id(kind.to_string(), label, Command::Choose(item.entry)).class("level")) }
}
