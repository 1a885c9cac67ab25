//! The bar above every screen, and the menu under the player's name.

use maud::{Markup, html};

use super::controls::{Controls, Field, FieldKind, sprite};
use crate::screen::countdown;
use crate::session::address::Address;
use crate::session::command::Command;
use crate::session::page::{List, Page};
use crate::session::role::LAST_MINUTE;
use crate::session::view::{ScreenView, View};

/// Nothing leads away from a key or a code but its own button.
fn hides_account(view: &View<'_>) -> bool {
    matches!(view.screen, ScreenView::Welcome(_)) || view.page.is_some_and(Page::is_secret)
}

/// The class's tournament that has a round for a student who is doing something else.
fn open_round<'a>(view: &View<'a>) -> Option<&'a str> {
    let is_free = view.seat.is_none_or(|seat| !seat.can_play()) && !hides_account(view);
    let mut rounds = view
        .member
        .filter(|_| is_free)?
        .known
        .iter()
        .filter(|it| it.round.is_some());
    let is_elsewhere = |name: &String| view.seat.is_none_or(|seat| seat.tournament != *name);
    rounds
        .find(|it| is_elsewhere(&it.name))
        .map(|it| it.name.as_str())
}

pub fn logo() -> Markup {
    html! { span.logo { b { "BOOM" } "HALL" } }
}

pub fn who(view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let student = (view.seat.map(|seat| seat.label())).or(view.member.map(|member| member.label()));
    let name = match view.screen {
        ScreenView::Welcome(_) => "Settings",
        _ => student
            .as_deref()
            .or(view.name.map(|it| it.as_str()))
            .unwrap_or("Guest"),
    };
    html! {
        @if hides_account(view) || view.is_steering { span.home { (logo()) } } @else {
            (controls.with_id("Home", logo(), Command::Open(Address::default())).class("home"))
        }
        @if let Some(left) = view.seat.and_then(|seat| seat.time_left()) {
            span.clock.hurry[left <= LAST_MINUTE] role="timer" aria-label="Time left" { (countdown(left)) }
        }
        button #name type="button" popovertarget="settings" { bdi { (name) } (sprite("more")) }
        @if let Some(name) = open_round(view) {
            p.round-banner {
                span { "A round of " bdi { (name) } " is open." }
                (controls.with_id(format!("Round of {name}"), "Go there", Command::Lobby(name.into())).primary())
            }
        } @else if view.is_called_to_race() && !hides_account(view) && view.seat.is_none_or(|seat| !seat.has_deadline()) {
            p.round-banner {
                span { "Your class has a race." }
                (controls.with_id("Race", "Go there", Command::Race(String::new())).primary())
            }
        }
    }
}

pub fn account(view: &View<'_>, controls: &Controls<'_>) -> Markup {
    html! {
        @if hides_account(view) {
        } @else if view.member.is_some() {
            (controls.button("My class", Command::Class))
            (controls.button("My runs", Command::first_page(List::Me)))
            (controls.button("Show my code", Command::ShowCode))
            (controls.button("Sign out", Command::SignOut))
        } @else if view.seat.is_some() {
            (controls.button("Show my code", Command::ShowCode))
            (controls.button("Leave my seat", Command::Leave))
        } @else {
            @if let Some(name) = view.name {
                (controls.button("My runs", Command::first_page(List::Me)))
                @if view.is_protected { (controls.button("Show my key", Command::ShowKey)) }
                @else { (controls.button("Protect my name", Command::Protect(false))) }
                // With the name in its id, the field is a new, empty one after a change.
                (rename(&format!("rename {name}").replace(' ', "-"), "Change my name", view, controls))
            } @else {
                (rename("name-guest", "Take a name, and keep my run", view, controls))
            }
            @let label = view.name.map_or("Sign out, and lose my runs", |_| "Sign out");
            (controls.with_id("Sign out", label, Command::SignOut))
        }
    }
}

pub fn rename(id: &str, label: &str, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let (submit, kind) = ("Save", FieldKind::Minor);
    html! { @if !view.is_in_room() { (controls.form(Field { id, label, submit, kind }, Command::Rename)) } }
}
