//! A room for battles: before its first battle, during one, and after it.

use maud::{Markup, html};

use super::controls::{Controls, copy_button, sprite};
use super::message;
use crate::hall::rooms::{BattleRoomView, RoomCode};
use crate::screen::count;
use crate::session::command::{Command, RoomControl};
use crate::session::view::View;

pub fn gathering(room: &BattleRoomView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let guide = room.kind.about().guide;
    let is_alone = room.members.iter().flatten().count() == 1;
    html! {
        section.panel.wide {
            h1 { (guide.title) " battle" }
            (invitation(room.code))
            (message::all(view))
            (members(room, controls))
            div.row.centred {
                (start(if is_alone { "Start against computers" } else { "Start" }, controls))
                (controls.button("Leave", Command::Menu))
            }
            p.muted { "The last one alive wins. " span.with-keys { (guide.keys) } span.with-touch { (guide.touch) } }
        }
    }
}

/// The three ways into a room of any kind: its code, its link and its QR code.
pub fn invitation(code: RoomCode) -> Markup {
    html! {
        div.invitation {
            img src={ "/room/" (code) "/qr.svg" } alt="A QR code that opens this room";
            div {
                p { "Friends join with the code " strong.code { (code) } }
                a #invitation href=(code.link("")) hidden {}
                (copy_button("Copy a link", "invitation"))
            }
        }
    }
}

fn start(label: &str, controls: &Controls<'_>) -> Markup {
    html! { (controls.with_id("Start", label, Command::Room(RoomControl::Start)).main()) }
}

fn members(room: &BattleRoomView, controls: &Controls<'_>) -> Markup {
    let control = |label, icon, it| {
        controls
            .button(label, Command::Room(it))
            .icon(icon)
            .class("icon")
    };
    let computers = room
        .members
        .iter()
        .flatten()
        .filter(|it| !it.person)
        .count();
    html! {
        ul.members {
            @for (slot, member) in room.members.iter().enumerate() {
                li class={ "slot-" (slot) } {
                    (sprite("bomber"))
                    @if let Some(member) = member {
                        bdi { (member.name) }
                        @if slot == room.slot { span.tag { "you" } }
                        @if member.away { span.tag { "away" } }
                        @if member.score > 0 { strong { (count(member.score, "win")) } }
                    } @else { span.muted { "empty" } }
                }
            }
        }
        div.row.centred {
            div.stepper {
                (control("Take a computer away", "minus", RoomControl::RemoveComputer))
                span { (count(computers, "computer")) }
                (control("Add a computer", "plus", RoomControl::AddComputer))
            }
            div.stepper {
                (control("Easier computers", "minus", RoomControl::Easier))
                span { (room.kind.difficulty.name()) }
                (control("Harder computers", "plus", RoomControl::Harder))
            }
        }
    }
}

pub fn buttons(room: &BattleRoomView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    html! {
        @if view.is_steering {
            (controls.with_id("Give up", "Leave", Command::AskToGiveUp))
        } @else if room.under_way {
            @if room.may_start { (start("Rematch", controls)) }
            (controls.button("Leave", Command::Menu))
        }
    }
}

pub fn card(room: &BattleRoomView, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let world = view
        .picture
        .map(|picture| picture.world)
        .filter(|_| !room.under_way);
    let Some(world) = world else { return html! {} };
    let winner = (0..)
        .zip(&room.members)
        .find(|&(slot, _)| world.stands(slot));
    html! {
        section #result.card {
            h2 {
                @match winner {
                    Some((slot, _)) if usize::from(slot) == room.slot => "You win!",
                    Some((_, Some(member))) => { bdi { (member.name) } " wins" }
                    Some(_) => "The battle is over",
                    None => "A draw",
                }
            }
            @if let Some(caption) = &view.caption { (message::paragraph(caption, view)) }
            (members(room, controls))
            div.row.centred {
                (start("Rematch", controls))
                (controls.button("Replay", Command::Replay(String::new())))
                (controls.button("Leave", Command::Menu))
            }
            (invitation(room.code))
        }
    }
}
