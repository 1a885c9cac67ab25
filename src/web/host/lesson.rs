//! The page from which a tournament is run.

use std::collections::HashMap;
use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::forms::{field, hidden};
use super::tournament_forms::Subject;
use super::{Host, address_of};
use crate::hall::tournament::{Activity, Headline, HostAction, Placing, Stage, Standings, Status};
use crate::roster::MAX_STUDENTS;
use crate::screen::{count, countdown};
use crate::web::Problem;
use crate::web::layout::{clock, kind_name, score, stage_name};

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let (status, standings) = tournament.lock_for_host().overview();
    let (here, site) = (address_of(&tournament), host.app.site_for(&host.visitor));
    let headline = status.listing.headline;
    let subject = Subject {
        tournament: &tournament,
        status: &status,
        student: None,
    };
    Ok(host.page(tournament.name(), &["live.js"], html! {
        div.spread {
            h1 { bdi { (tournament.name()) } }
            div.row {
                a #projector.button href=(tournament.projector_path()) target="_blank" { "Projector page" }
                a.button href={ (here) "/slips" } { "Seat slips" }
                a #report.button href={ (here) "/report" } { "Guesses and hints" }
            }
        }
        section #state.card.stack data-live {
            div.spread { h2 { (stage_name(headline)) } (clock(headline)) }
            p.muted {
                "Students open " code { (site) } " and type "
                @match &status.listing.join_code { Some(code) => code { "join " (code) }, None => { code { "join" } " with their seat code" } }
                "."
                @if status.listing.join_closed { " " span.tag.waiting { "The join code is closed" } }
                @if headline.frozen { " " span.tag.frozen { "The class sees frozen standings" } }
            }
            (controls(&subject))
            (seating(&subject))
        }
        section #class.card data-live { (class(&status, &standings, &here)) }
        div.cards {
            (marks(&subject, &here))
            (rounds(&subject))
            (upkeep(&subject))
        }
    }))
}

fn controls(subject: &Subject) -> Markup {
    use HostAction::*;
    let Headline {
        stage,
        round,
        paused,
        ..
    } = subject.status.listing.headline;
    let busy = |state: Activity| matches!(state, Activity::Playing | Activity::Waiting);
    let all_done = !subject.status.students.iter().any(|it| busy(it.state));
    let stress = |is_next: bool| if is_next && !paused { "primary" } else { "" };
    html! {
        div #controls.row {
            @if paused { (subject.offer(Resume, "resume", "primary", html! {})) }
            (subject.offer(Pause, "pause", "", html! {}))
            (subject.offer(Start, "start", "primary", html! {}))
            (subject.offer(AddTime, "add-time", "", hidden("minutes", 1)))
            // The ID makes a refresh replace the form, as a refresh changes no field.
            @if subject.allows(Next) { div id={ "after-" (round) } {
                (subject.offer(Next, "next", stress(all_done || stage == Stage::Between), hidden("after", round)))
            } }
            (subject.offer(Reveal, "reveal", stress(stage == Stage::Ended), html! {}))
            @if stage != Stage::Ended { (subject.offer(Freeze, "freeze", "", html! {})) }
            (subject.offer(End, "end", stress(stage == Stage::Played), html! {}))
            @if stage == Stage::Ended { a.button href="#marks" { "Get the marks" } }
        }
    }
}

/// The buttons for a class that takes its seats with one join code.
fn seating(subject: &Subject) -> Markup {
    let (listing, clearable) = (&subject.status.listing, subject.status.clearable);
    html! {
        div #seating.row {
            @if listing.join_code.is_some() { (subject.offer(HostAction::CloseJoinCode, "close-code", "", html! {})) }
            (subject.offer(HostAction::ResetJoinCode, "reset-code", "", html! {}))
            @if clearable > 0 { (subject.button("clear-seats", &format!("Clear {}", count(clearable, "unused seat")), "")) }
            @if listing.seats > 0 && (listing.join_code.is_some() || listing.join_closed) {
                (subject.form("clear-from", "Clear from there on", "", html! {
                    label { "First made-up seat " input name="from" type="number" min="1" max=(MAX_STUDENTS) required; }
                }))
            }
        }
    }
}

fn class(status: &Status, standings: &Standings, here: &str) -> Markup {
    let placings: HashMap<usize, &Placing> =
        standings.rows.iter().map(|row| (row.seat, row)).collect();
    let opened = status.listing.headline.round;
    html! {
        div.spread {
            h2 { (count(status.listing.seats, "student")) }
            p.row { @for (state, number) in status.counts() { span.tag.(state.name()) { (number) " " (state.name()) } } }
        }
        table {
            thead { tr {
                th.number.minor { "Seat" } th { "Name" } th { "State" } th { "This round" }
                @for round in 1..=opened { th.number.minor { "R" (round) } }
                th.number { "Total" } th.number.minor { "Rank" }
            } }
            tbody {
                @for student in &status.students {
                    @let placing = placings.get(&student.seat).filter(|row| row.present);
                    tr {
                        td.number.minor.muted { (student.seat) }
                        td.name {
                            a href={ (here) "/seats/" (student.seat) } { bdi { (student.name) } }
                            small.warning { (student.notes()) }
                        }
                        td { span.tag.(student.state.name()) { (student.state.name()) } }
                        td.progress {
                            @if let Some(points) = student.points_so_far.or(student.points) { (points) " points" }
                            @if let (Some(moves), Some(left)) = (student.moves, student.left_ms) {
                                small.muted { (count(moves, "move")) ", " (countdown(Duration::from_millis(left))) " left" }
                            }
                        }
                        @for round in 0..opened { td.number.minor { (score(placing.and_then(|row| row.scores[round]))) } }
                        td.number { strong { (score(placing.map(|row| row.total))) } }
                        td.number.minor { @if let Some(row) = placing { (row.rank) } }
                    }
                }
            }
        }
        p.muted { "Choose a name to watch that student, give them time, a make-up or a new code." }
    }
}

fn marks(subject: &Subject, here: &str) -> Markup {
    let headline = subject.status.listing.headline;
    html! {
        section #marks.card.stack data-live {
            h2 { "Marks" }
            p.muted { @if headline.is_final() { "Your list, with a last column for the mark." } @else { "The marks are not final yet." } }
            form.stack action={ (here) "/files/gradebook.csv" } {
                label { "Full marks" input name="out_of" inputmode="decimal" placeholder="100 for each round"; }
                div.row {
                    button #gradebook.primary[headline.is_final()] { (subject.label(HostAction::Gradebook)) }
                    button formaction={ (here) "/files/gradebook.xlsx" } { "For Excel" }
                }
            }
            p.row {
                a href={ (here) "/files/standings.csv" } { (subject.label(HostAction::Standings)) }
                a href={ (here) "/files/seats.csv" } { "Seat codes as CSV" }
            }
        }
    }
}

fn rounds(subject: &Subject) -> Markup {
    let (tournament, status) = (subject.tournament, subject.status);
    let headline = status.listing.headline;
    html! {
        section #plan.card.stack data-live {
            h2 { "Rounds" }
            ol { @for (number, round) in (1..).zip(tournament.rounds()) {
                li.muted[number != headline.round] { (kind_name(round.kind)) ", " (countdown(round.length)) }
            } }
            @if subject.allows(HostAction::Auto) {
                @if let Some(length) = status.break_ms.map(Duration::from_millis) {
                    p { "They follow by themselves, with a break of " (countdown(length)) "." }
                    (subject.button("manual", "Wait for me instead", ""))
                } @else {
                    (subject.offer(HostAction::Auto, "auto", "", field("Break, in minutes", "minutes", "0.5")))
                }
            }
        }
    }
}

fn upkeep(subject: &Subject) -> Markup {
    let round = subject.status.listing.headline.round;
    let more = format!("More minutes for everybody in round {round}");
    html! {
        section #upkeep.card.stack data-live {
            h2 { "When something comes up" }
            (subject.offer(HostAction::Admit, "admit", "", field("A late student's name", "name", "")))
            div hidden[!subject.allows(HostAction::AddTime)] { (subject.form("add-time", "Add", "", field(&more, "minutes", "2"))) }
            div hidden[!subject.allows(HostAction::Delete)] {
                (subject.button("delete", &subject.label(HostAction::Delete), "danger"))
            }
        }
    }
}
