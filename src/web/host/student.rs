//! One student's page: their run, live, and what the host can do for them.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::forms::field;
use super::tournament_forms::Subject;
use super::{Host, address_of};
use crate::hall::tournament::{Activity, HostAction, Stage};
use crate::web::Problem;
use crate::web::layout::{clock, score, stage_name};

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path((name, seat)): Path<(String, usize)>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let (status, standings) = tournament.lock_for_host().overview();
    let student = status.students.iter().find(|student| student.seat == seat);
    let student = student.ok_or_else(|| Problem::missing(format!("There is no seat {seat}.")))?;
    let placing = standings.rows.iter().find(|row| row.seat == seat);
    let (here, headline) = (address_of(&tournament), status.listing.headline);
    let subject = Subject {
        tournament: &tournament,
        status: &status,
        student: Some(student),
    };
    let has_clock = headline.stage == Stage::Open || student.state == Activity::Playing;
    let removed = student.state == Activity::Removed;
    Ok(host.page(&student.name, &["screen.css", "live.js", "watch.js"], html! {
        p.eyebrow { a href=(here) { "← " bdi { (tournament.name()) } } }
        div #who.spread data-live {
            h1 { bdi { (student.name) } " " span.tag.(student.state.name()) { (student.state.name()) } }
            p.row { span.muted { "Seat " (seat) ". " (stage_name(headline)) } (clock(headline)) }
        }
        @if !removed {
            div #stage.window data-socket={ (here) "/seats/" (seat) "/socket" } {
                div #screen.screen role="region" aria-label="The student's run" {}
            }
        }
        div.cards {
            section #results.card data-live {
                h2 { "Results" }
                p.warning { (student.notes()) }
                table {
                    thead { tr { th.wide { "Round" } th.number { "Score" } th { "Run" } } }
                    tbody { @for (round, run) in tournament.runs_of(seat).into_iter().enumerate() {
                        tr {
                            td { (round + 1) }
                            td.number { (score(placing.and_then(|row| row.scores[round]))) }
                            td { @if let Some(run) = run { a href={ "/host/replay/" (run) } { "Replay" } } }
                        }
                    } }
                }
            }
            section #time.card.stack data-live hidden[removed] {
                h2 { "Time" }
                (subject.form("add-time", "Add", "", html! {
                    (field("More minutes", "minutes", "2"))
                    label.tick { input type="checkbox" name="every_round" checked[!has_clock]; "In every round" }
                }))
                @if subject.allows(HostAction::MakeUp) {
                    (subject.form("make-up", &subject.label(HostAction::MakeUp), "", html! {
                        label { "Another attempt at round" select name="round" required {
                            // A default would take the place of the host's choice after Cancel or a reload.
                            @if headline.round > 1 { option value="" { "Choose…" } }
                            @for round in 1..=headline.round { option { (round) } }
                        } }
                    }))
                }
            }
            section #seat.card.stack data-live {
                h2 { "Seat" }
                @if removed { (subject.button("restore", &subject.label(HostAction::Restore), "primary")) } @else {
                    (subject.form("rename", "Rename", "", field("Name", "name", &student.name)))
                    div.row {
                        a.button href={ (here) "/slips?seat=" (seat) } { "Slip" }
                        (subject.button("reset-code", "New code", ""))
                        (subject.button("remove", "Remove", "danger"))
                    }
                }
            }
        }
    }))
}
