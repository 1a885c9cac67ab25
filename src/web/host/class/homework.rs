//! A homework's page, and its report.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::{homework_address, homework_form, mark, state_tag};
use crate::hall::class::ActivityKind;
use crate::web::Problem;
use crate::web::host::forms::{form, hidden};
use crate::web::host::{Host, back_link, class_address, downloads, report};

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path((class, name)): Path<(String, String)>,
) -> Result<Markup, Problem> {
    let class = host.class(&class)?;
    let (status, listing) = (
        class.homework_now(&name).map_err(Problem::missing)?,
        class.listing(),
    );
    let (homework, class_page) = (&status.homework, class_address(class.name()));
    let (here, bots) = (
        homework_address(class.name(), &homework.name),
        homework.activity == ActivityKind::Solver,
    );
    Ok(host.page(&homework.name, &["live.js"], html! {
        (back_link(&class_page, class.name()))
        div.spread {
            h1 { bdi { (homework.name) } }
            a.button href={ (here) "/report" } { @if bots { "Lost maps" } @else { "Guesses and hints" } }
        }
        section #state.card data-live {
            p { (state_tag(homework.state)) " " (homework.description.join(" ")) }
            p.muted { (homework.marking.join(" ")) }
        }
        section #students.card.wide-table data-live {
            div.spread { h2 { (status.tally()) } (downloads::links("This table", &format!("{here}/files/status"))) }
            table {
                thead { tr { th.number.minor { "Seat" } th { "Name" } th { "State" } th.minor { "Done" } th.number { "Mark" } } }
                tbody { @for student in &status.students { tr {
                    td.number.minor.muted { (student.seat) }
                    td.name { a href={ (here) "/seats/" (student.seat) } { bdi { (student.name) } } small.warning { bdi { (student.notes) } } }
                    td { (state_tag(student.state)) }
                    td.minor.muted { (student.progress) }
                    td.number { (mark(student.mark, student.counts)) }
                } } }
            }
            p.muted { "A mark in brackets is no part of the total yet. Choose a name to give that student more time or another try, to excuse them, or to set their mark." }
        }
        section.card.stack.form-width hidden[listing.archived] {
            h2 { "Change it" }
            (homework_form::form(&class_page, &listing.zone, bots, Some(homework)))
            (form(&class_page, "delete-homework", "Delete it", "danger", hidden("homework", &homework.name)))
        }
    }))
}

pub(super) async fn report(
    Extension(host): Extension<Host>,
    Path((class, name)): Path<(String, String)>,
) -> Result<Markup, Problem> {
    let class = host.class(&class)?;
    class.homework_now(&name).map_err(Problem::missing)?;
    let (homework, reviewed) = class
        .homework_report(&name, None)
        .await
        .map_err(Problem::failed)?;
    let here = homework_address(class.name(), &homework.name);
    Ok(host.page(&format!("Report on {}", homework.name), &[], html! {
        (report::heading(&homework.name, &here))
        @if homework.activity == ActivityKind::Solver {
            (report::rows("The maps that lost points in each student's best submission", "Map", &reviewed, &here))
        } @else {
            (report::missed(&reviewed))
            (report::rows("Each student", "Map", &reviewed, &here))
        }
    }))
}
