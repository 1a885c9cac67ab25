//! A class's first page, and its log.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::{homework_address, mark, race, state_tag};
use crate::hall::Actor;
use crate::hall::class::{ActivityKind, ActivityLine, ClassOverview, LoggedChange};
use crate::screen::count;
use crate::util::slug;
use crate::web::Problem;
use crate::web::host::forms::{field, form, hidden, optional};
use crate::web::host::{Host, back_link, class_address, downloads};
use crate::web::layout::score;

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let overview = host.class(&name)?.overview().await;
    let (class, here) = (&overview.class, class_address(&overview.class.name));
    Ok(host.page(&class.name, &[], html! {
        div.spread {
            h1 { bdi { (class.name) } @if class.archived { " " span.tag { "archived" } } }
            div.row {
                @if !class.archived {
                    a.button href={ (here) "/slips" } { "Seat slips" }
                    a.button href={ (here) "/update" } { "Update the list" }
                }
                a.button href={ (here) "/marks" } { "Gradebook" }
            }
        }
        (activities(&overview, &here))
        (students(&overview, &here))
        div.cards {
            section.card.stack hidden[class.archived] {
                h2 { "A student who is on no list" }
                (form(&here, "admit", "Admit", "", html! { (field("Name", "name", "")) (optional("ID", "id", "", "")) (optional("Email", "email", "", "")) }))
            }
            (teachers(&overview, &here, &host))
            section.card.stack {
                h2 { "Files" }
                (downloads::links("Students", &format!("{here}/files/students")))
                (downloads::links("Codes", &format!("{here}/files/seats")))
                p.row { a href={ (here) "/files/class.xlsx" } { "The whole class, for Excel" } a href={ (here) "/log" } { "Who changed what" } }
            }
            section.card.stack {
                h2 { "The class itself" }
                @if !class.archived { (form(&here, "zone", "Set", "", field("Time zone", "zone", &class.zone))) }
                div.row {
                    @if class.archived { (form(&here, "reopen", "Reopen", "primary", html! {})) } @else { (form(&here, "archive", "Archive", "", html! {})) }
                    (form(&here, "delete", "Delete the class", "danger", html! {}))
                }
            }
        }
    }))
}

fn address(activity: &ActivityLine, class: &str) -> String {
    match activity.kind {
        ActivityKind::Tournament => format!("/host/t/{}", slug(&activity.name)),
        _ => homework_address(class, &activity.name),
    }
}

fn activities(overview: &ClassOverview, here: &str) -> Markup {
    let class = &overview.class;
    html! {
        section #activities.card.wide-table {
            div.spread {
                h2 { "Activities" }
                div.row hidden[class.archived] {
                    a.button.primary href={ (here) "/new-homework" } { "Set homework" }
                    a.button href={ (here) "/new-homework?bots=on" } { "Set a solver assignment" }
                    a.button href={ "/host/new?class=" (slug(&class.name)) } { "New tournament" }
                    (race::opener(&class.name))
                }
            }
            @if overview.activities.is_empty() {
                p.muted { "Hand out the seat slips first. With its code, a student can take the course and practise at once." }
            } @else { table {
                thead { tr { th { "Name" } th.minor { "Kind" } th { "State" } th.minor { "Progress" } th { "Weight" } } }
                tbody { @for activity in &overview.activities { tr {
                    td { a href=(address(activity, &class.name)) { bdi { (activity.name) } } }
                    td.minor.muted { (activity.kind.name()) }
                    td { (state_tag(activity.state)) }
                    td.minor.muted { (activity.summary) }
                    td.weight { @if class.archived { (activity.weight) } @else { (form(here, "weight", "Set", "link", html! {
                        (hidden("activity", &activity.name))
                        input.short name="weight" value=(activity.weight) inputmode="decimal" required aria-label={ "Weight of " (activity.name) };
                    })) } }
                } } }
            } }
        }
    }
}

fn students(overview: &ClassOverview, here: &str) -> Markup {
    html! {
        section #students.card.wide-table {
            h2 { (count(overview.class.students, "student")) }
            table {
                thead { tr {
                    th.number.minor { "Seat" } th { "Name" } th.minor { "Course" }
                    @for activity in &overview.activities { th.number.minor { bdi { (activity.name) } } }
                    th.number { "Total" }
                } }
                tbody { @for student in &overview.students { tr {
                    td.number.minor.muted { (student.seat) }
                    td.name {
                        a href={ (here) "/seats/" (student.seat) } { bdi { (student.name) } }
                        @if student.has_left { " " span.tag.removed { "left" } }
                        @if student.connected { " " span.tag.playing { "here" } }
                    }
                    td.minor.muted.nowrap { (student.course()) }
                    @for &(score, counts) in &student.marks { td.number.minor { (mark(score, counts)) } }
                    td.number { strong { (score(student.total)) } }
                } } }
            }
            p.muted { "Marks are out of 100. One in brackets is no part of the total yet. Choose a name to see how the marks came about, or for a new code." }
        }
    }
}

fn teachers(overview: &ClassOverview, here: &str, host: &Host) -> Markup {
    let own = &overview.class.teachers;
    let mut others = host.app.hall.teachers.list();
    others.retain(|it| it.has_access && !own.contains(&it.name));
    html! {
        section.card.stack hidden[own.is_empty() && others.is_empty()] {
            h2 { "Teachers" }
            @for (index, name) in own.iter().enumerate() { div.row {
                bdi { (name) }
                @if index > 0 || host.actor == Actor::Host { (form(here, "unshare", "Take off", "link", hidden("teacher", name))) }
            } }
            @if !others.is_empty() {
                (form(here, "share", "Share", "", html! {
                    label { "Let a colleague see and change it" select name="teacher" required {
                        option value="" { "Choose…" }
                        @for teacher in &others { option value=(teacher.name) { (teacher.name) } }
                    } }
                }))
            }
        }
    }
}

pub(super) async fn log(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let class = host.class(&name)?;
    let here = class_address(class.name());
    Ok(host.page("Who changed what", &[], html! {
        (back_link(&here, class.name()))
        div.spread { h1 { "Who changed what" } (downloads::links("The log", &format!("{here}/files/log"))) }
        section.card.wide-table { (log_table(class.log().iter())) }
    }))
}

/// The latest change comes first.
pub fn log_table<'a>(log: impl DoubleEndedIterator<Item = &'a LoggedChange>) -> Markup {
    html! {
        table {
            thead { tr { th { "When" } th { "Who" } th.wide { "Change" } } }
            tbody { @for change in log.rev() { tr {
                td.muted.nowrap { (change.when) } td.nowrap { bdi { (change.by) } } td.wide { bdi { (change.text) } }
            } } }
        }
    }
}
