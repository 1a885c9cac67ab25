//! One student's page: their run, live, and what the host can do for them.

use std::collections::BTreeSet;
use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::forms::{details, field, fingerprint, hidden, mark_fields};
use super::tournament_forms::Subject;
use super::{Host, address_of, back_link, class_address};
use crate::hall::tournament::{Activity, HostAction, Stage};
use crate::screen::countdown;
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
    // A poll changes no field, so it need not read the list.
    let known = if host.polling {
        Vec::new()
    } else {
        tournament.details().await.unwrap_or_default()
    };
    let [id, email] = known.get(seat - 1).cloned().unwrap_or_default();
    let removed = student.state == Activity::Removed;
    Ok(host.page(&student.name, &["screen.css", "live.js", "watch.js"], html! {
        (back_link(&here, tournament.name()))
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
                @for (_, entry) in tournament.log().iter().filter(|(number, _)| number + 1 == seat) {
                    small.muted { bdi { (entry.text) } " (" bdi { (entry.by) } ")" }
                }
            }
            (corrections(&subject))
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
                @if let Some(class) = &status.listing.class {
                    p { a href={ (class_address(class)) "/seats/" (seat) } { "Their name, code and other marks are on the class's page." } }
                } @else if removed { (subject.button("restore", &subject.label(HostAction::Restore), "primary")) } @else {
                    (subject.form("rename", "Rename", "", field("The name that the class sees", "name", &student.name)))
                    (subject.form("correct", "Correct in the gradebook too", "", details(&student.name, &id, &email)))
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

/// The forms that set a mark by hand, and that take back what a student was given.
fn corrections(subject: &Subject) -> Markup {
    let (Some(student), opened) = (subject.student, subject.status.listing.headline.round) else {
        return Markup::default();
    };
    let time = |ms: u64| countdown(Duration::from_millis(ms));
    let undoable = (
        student.added_ms,
        student.every_round_ms,
        &student.withdrawable,
        &student.marked_by_hand,
    );
    html! {
        section #corrections.card.stack data-live hidden[student.state == Activity::Removed || opened == 0 && student.every_round_ms == 0] {
            h2 { "Put right" }
            div hidden[opened == 0] { (subject.form("set-mark", "Set the mark", "", html! {
                label { "Round" select name="round" required {
                    @if opened > 1 { option value="" { "Choose…" } }
                    @for round in 1..=opened { option { (round) } }
                } }
                (mark_fields())
            })) }
            // The ID makes a refresh replace the forms, as a refresh changes no field.
            div.row id={ "undo-" (fingerprint(&undoable)) } {
                @for round in &student.marked_by_hand { (subject.form("unset-mark", &format!("Undo the mark for round {round}"), "", hidden("round", round))) }
                @for round in BTreeSet::from_iter(&student.withdrawable) { (subject.form("withdraw", &format!("Withdraw the make-up for round {round}"), "", hidden("round", round))) }
                @if student.added_ms > 0 { (subject.button("take-time", &format!("Take back {} in this round", time(student.added_ms)), "")) }
                @if student.every_round_ms > 0 {
                    (subject.form("take-time", &format!("Take back {} in every round", time(student.every_round_ms)), "", hidden("every_round", "on")))
                }
            }
        }
    }
}
