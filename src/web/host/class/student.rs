//! A student's page in their class, and in one homework.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::overview::log_table;
use super::{homework_address, mark, state_tag};
use crate::hall::class::{ActivityKind, ActivityState, CardEntry};
use crate::util::slug;
use crate::web::Problem;
use crate::web::host::forms::{details, field, form, hidden, mark_fields};
use crate::web::host::{Host, back_link, class_address};
use crate::web::layout::score;

fn no_seat(seat: usize) -> Problem {
    Problem::missing(format!("There is no seat {seat}."))
}

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path((name, seat)): Path<(String, usize)>,
) -> Result<Markup, Problem> {
    let class = host.class(&name)?;
    let card = class
        .report_card(&seat.to_string())
        .await
        .map_err(|_| no_seat(seat))?;
    let (overview, log, here) = (
        class.overview_now(),
        class.log(),
        class_address(class.name()),
    );
    let student = overview
        .students
        .iter()
        .find(|it| it.seat == seat)
        .ok_or_else(|| no_seat(seat))?;
    let own = |word: &str, label: &str, class: &str, fields: Markup| {
        form(
            &here,
            word,
            label,
            class,
            html! { (hidden("seat", seat)) (fields) },
        )
    };
    Ok(host.page(&student.name, &[], html! {
        (back_link(&here, class.name()))
        div.spread {
            h1 { bdi { (student.name) } @if student.has_left { " " span.tag.removed { "left" } } }
            p.muted { "Seat " (seat) ". Course: " (student.course()) ". Total: " strong { (score(card.total)) } }
        }
        div.cards.broad {
            @for entry in &card.entries {
                @let address = match entry.kind {
                    ActivityKind::Tournament => format!("/host/t/{}", slug(&entry.name)),
                    _ => homework_address(class.name(), &entry.name),
                };
                section.card {
                    div.spread { h2 { a href={ (address) "/seats/" (seat) } { bdi { (entry.name) } } } strong { (mark(entry.score, entry.counts)) } }
                    (explanation(entry))
                }
            }
        }
        section.card.stack.form-width hidden[overview.class.archived] {
            h2 { "Seat" }
            (own("correct", "Correct", "", details(&student.name, &student.id, &student.email)))
            div.row { @if student.has_left { (own("restore", "Restore", "primary", html! {})) } @else {
                a.button href={ (here) "/slips?seat=" (seat) } { "Slip" }
                (own("reset-code", "New code", "", html! {}))
                (own("remove", "Remove", "danger", html! {}))
            } }
        }
        @if log.iter().any(|it| it.seat == Some(seat)) {
            section.card.wide-table { h2 { "Changes" } (log_table(log.iter().filter(|it| it.seat == Some(seat)))) }
        }
    }))
}

/// How a mark came about, as the student reads it too.
fn explanation(entry: &CardEntry) -> Markup {
    html! {
        p { (state_tag(entry.state)) " " (entry.progress) @if !entry.when.is_empty() { ", " (entry.when) } }
        p.muted { bdi { (entry.how.join(" ")) } }
        @if !entry.parts.is_empty() { div.scroll tabindex="0" role="region" aria-label={ "The parts of " (entry.name) } { table { tbody {
            @for part in &entry.parts { tr {
                td.nowrap { (part.label) } td.number { (score(part.score)) } td.wide.muted { (part.detail) }
                td { @if let Some(run) = part.run { a href={ "/host/replay/" (run) } { "Replay" } } }
            } }
        } } } }
    }
}

pub(super) async fn in_homework(
    Extension(host): Extension<Host>,
    Path((class, name, seat)): Path<(String, String, usize)>,
) -> Result<Markup, Problem> {
    let class = host.class(&class)?;
    let card = class
        .report_card(&seat.to_string())
        .await
        .map_err(|_| no_seat(seat))?;
    let status = class.homework_now(&name).map_err(Problem::missing)?;
    let (homework, class_page) = (&status.homework, class_address(class.name()));
    let entry = card.entry(&homework.name).ok_or_else(|| no_seat(seat))?;
    let work = status.students.iter().find(|it| it.seat == seat);
    let own = |word: &str, label: &str, fields: Markup| {
        form(
            &class_page,
            word,
            label,
            "",
            html! { (hidden("seat", seat)) (hidden("homework", &homework.name)) (fields) },
        )
    };
    Ok(host.page(&card.student, &[], html! {
        (back_link(&homework_address(class.name(), &homework.name), &homework.name))
        div.spread {
            h1 { bdi { (card.student) } }
            a href={ (class_page) "/seats/" (seat) } { "All their marks" }
        }
        section.card {
            div.spread { h2 { bdi { (homework.name) } } strong { (mark(entry.score, entry.counts)) } }
            (explanation(entry))
        }
        @if let Some(work) = work.filter(|_| !class.listing().archived) { div.cards {
            section.card.stack {
                h2 { "More time" }
                (own("extend", "Extend", field("Until, or for how much longer, like 2d", "when", "")))
                @if work.own_due.is_some() { (own("unextend", "Take the time back", html! {})) }
            }
            section.card.stack {
                h2 { "Another try" }
                p.muted { "Their best work counts, so the mark cannot fall." }
                @if homework.activity == ActivityKind::Solver { (own("retry", "Allow another submission", html! {})) }
                @else { (own("retry", "Allow", field("New maps", "maps", &homework.maps.to_string()))) }
                @if work.retries > 0 { (own("unretry", "Take back what they have not begun", html! {})) }
            }
            section.card.stack {
                h2 { "The mark" }
                @if work.state == ActivityState::Excused { (own("unexcuse", "Undo the excuse", html! {})) } @else {
                    (own("set-mark", "Set the mark", mark_fields()))
                    div.row {
                        @if work.is_marked_by_hand { (own("unset-mark", "Undo the mark", html! {})) }
                        (own("excuse", "Excuse them", html! {}))
                    }
                }
            }
        } }
    }))
}
