//! The first screen, and the pages with a key or a code to keep.

use maud::{Markup, html};

use super::controls::{Controls, Field, FieldKind, copy_button, sprite};
use super::message;
use crate::hall::NameKey;
use crate::session::command::Command;
use crate::session::screen::Welcome;
use crate::session::view::View;

/// Each question has its own form id, so that no answer stays in the next one's field.
pub fn form_id(welcome: &Welcome, view: &View<'_>) -> &'static str {
    match welcome {
        Welcome::Name if view.invitation().is_some() => "enter-room",
        Welcome::Name => "enter",
        Welcome::Key(_) => "enter-key",
        Welcome::StudentName(_) => "enter-student",
    }
}

pub fn screen(welcome: &Welcome, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let form = |label, submit, kind| {
        let id = form_id(welcome, view);
        controls.form(
            Field {
                id,
                label,
                submit,
                kind,
            },
            Command::AnswerWelcome,
        )
    };
    html! {
        section.panel {
            @match welcome {
                Welcome::Name => {
                    @let room = view.invitation();
                    div.sprite-row { @for name in ["bomber", "boom", "walker", "flag", "runner"] { (sprite(name)) } }
                    h1 { @match room { Some(code) => { "Join room " (code) } None => "Watch your step" } }
                    @if room.is_none() || view.error.is_some() { (message::all(view)) }
                    (form(room.map_or("Your name, or a code", |_| "Your name"), "Play", FieldKind::Main))
                    // The style sheet hides this once the field has a name.
                    (controls.button("Play as a guest", Command::EnterAsGuest).class("link guest"))
                }
                Welcome::Key(name) => {
                    h1 { bdi { (name) } " is protected" }
                    (message::all(view))
                    (form("The key of this name", "Go on", FieldKind::Secret))
                    p.muted { "If you have lost the key, the host can give you a new one." }
                    (controls.button("Choose another name", Command::BackToName).class("link"))
                }
                Welcome::StudentName(_) => {
                    h1 { "Join the tournament" }
                    (message::all(view))
                    (form("Your full name, as your teacher knows it", "Join", FieldKind::Main))
                    (controls.button("Back", Command::BackToName).class("link"))
                }
            }
        }
        @if let Some(motd) = view.motd() { p.message.notice.lines { (motd) } }
        @if matches!(welcome, Welcome::Name) {
            nav.row.centred aria-label="More" {
                (controls.button("How to play", Command::Help).class("link"))
                (controls.button("Leaderboards", Command::Scores("all".into(), None)).class("link"))
                a href="/terminal" { "Terminal" }
            }
        }
    }
}

pub fn key(key: &NameKey, controls: &Controls<'_>) -> Markup {
    let advice = "From now on your name asks for this key. Write it down, as the server cannot \
                  show it on another device. If you lose it, the host can give you another.";
    secret("Your name is protected", &key.to_string(), advice, controls)
}

/// With the name of the `student` who has just left the seat.
pub fn seat_code(code: &str, student: Option<&str>, controls: &Controls<'_>) -> Markup {
    let Some(student) = student else {
        let advice = "This code brings you back to your seat. Write it down, and keep it to \
                      yourself: whoever has it can play as you.";
        return secret("Your seat code", code, advice, controls);
    };
    let advice = format!("This code is only for {student}, and brings them back to their seat.");
    secret("You have left your seat", code, &advice, controls)
}

fn secret(title: &str, secret: &str, advice: &str, controls: &Controls<'_>) -> Markup {
    html! {
        section.panel {
            h1 { (title) }
            p #secret.code { (secret) }
            p { (advice) }
            div.row.centred {
                (copy_button("Copy", "secret"))
                (controls.button("I have written it down", Command::ClosePage).primary())
            }
        }
    }
}
