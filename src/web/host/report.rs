//! The pages on how the class reasoned, in a tournament or a homework.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::{Host, address_of, back_link, downloads};
use crate::hall::tournament::ReasoningReport;
use crate::web::Problem;

pub(super) async fn of_tournament(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let (_, report) = (tournament.reasoning_report().await).map_err(Problem::failed)?;
    let here = address_of(&tournament);
    Ok(host.page(
        &format!("Report on {}", tournament.name()),
        &[],
        html! {
            (heading(tournament.name(), &here))
            (missed(&report))
            (rows("Each student", "Round", &report, &here))
        },
    ))
}

/// `address` is that of the activity's page.
pub fn heading(name: &str, address: &str) -> Markup {
    html! {
        (back_link(address, name))
        div.spread { h1 { "Report on " bdi { (name) } } (downloads::links("The report", &format!("{address}/files/report"))) }
    }
}

pub fn missed(report: &ReasoningReport) -> Markup {
    html! {
        section.card.stack {
            h2 { "What the class missed" }
            p #advice { (report.advice()) }
            @if !report.missed.is_empty() {
                table {
                    thead { tr { th.wide { "Deduction" } th.number { "Times" } th.number { "Students" } th.number { "Lesson" } } }
                    tbody { @for missed in &report.missed { tr {
                        td.wide { (missed.skill.title()) }
                        @for figure in [missed.times, missed.students, missed.skill.lesson()] { td.number { (figure) } }
                    } } }
                }
            }
        }
    }
}

/// `part` is what a row stands for.
pub fn rows(title: &str, part: &str, report: &ReasoningReport, address: &str) -> Markup {
    html! {
        section.card.stack.wide-table {
            h2 { (title) }
            p.muted { "A guess is a step that the clues did not prove safe, whether or not it hit a boom." }
            table {
                thead { tr { th.wide { "Name" } @for title in [part, "Points", "Steps", "Guesses", "Hints"] { th.number { (title) } } th { "Run" } } }
                tbody { @for row in &report.rows { tr {
                    td.wide { a href={ (address) "/seats/" (row.seat) } { bdi { (row.name) } } small.muted { (row.review) } }
                    @for figure in row.figures() { td.number { (figure) } }
                    td { @if let Some(run) = row.run { a href={ "/host/replay/" (run) } { "Replay" } } }
                } } }
            }
        }
    }
}
