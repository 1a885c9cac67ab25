//! The page on how the class reasoned.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::{Host, address_of};
use crate::web::Problem;

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let (_, report) = (tournament.reasoning_report().await).map_err(Problem::failed)?;
    let here = address_of(&tournament);
    Ok(host.page(&format!("Report on {}", tournament.name()), &[], html! {
        div.spread {
            h1 { "Report on " bdi { (tournament.name()) } }
            div.row {
                a.button href={ (here) "/files/report.csv" } { "As CSV" }
                a.button href=(here) { "Back to the tournament" }
            }
        }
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
        section.card.stack {
            h2 { "Each student" }
            p.muted { "A guess is a step that the clues did not prove safe, whether or not it hit a boom." }
            table {
                thead { tr { th.wide { "Name" } @for title in ["Round", "Points", "Steps", "Guesses", "Hints"] { th.number { (title) } } } }
                tbody { @for row in &report.rows { tr {
                    td.wide { a href={ (here) "/seats/" (row.seat) } { bdi { (row.name) } } }
                    @for figure in row.figures() { td.number { (figure) } }
                } } }
            }
        }
    }))
}
