//! The page from which a tournament is run.

use std::collections::HashMap;
use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::deeds::Subject;
use super::forms::{field, hidden};
use super::{Host, address_of};
use crate::hall::tournament::{Activity, Headline, Placing, Stage, Standings, Status};
use crate::roster::MAX_STUDENTS;
use crate::screen::{count, countdown};
use crate::web::Problem;
use crate::web::layout::{clock, kind_name, score, stage_name};

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let (tournament, hall) = (host.tournament(&name)?, &host.app.hall);
    let (status, standings) = tournament.overview(hall).await;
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
            (marks(headline, &here))
            (rounds(&subject))
            (upkeep(&subject))
        }
    }))
}

fn controls(subject: &Subject) -> Markup {
    let status = subject.status;
    let Headline {
        stage,
        round,
        rounds,
        paused,
        frozen,
        ..
    } = status.listing.headline;
    let make_ups = status
        .students
        .iter()
        .any(|student| !student.make_ups.is_empty());
    let going = make_ups || !matches!(stage, Stage::Waiting | Stage::Ended);
    let busy = |state: Activity| matches!(state, Activity::Playing | Activity::Waiting);
    let all_done = !status.students.iter().any(|student| busy(student.state));
    let stress = |is_next: bool| if is_next && !paused { "primary" } else { "" };
    let deed = |word, label, class| subject.button(word, label, class);
    // The ID makes a refresh replace the form, as it changes no field.
    let next = |label: &str, class| {
        html! {
            div id={ "after-" (round) } { (subject.form("next", label, class, hidden("after", round))) }
        }
    };
    html! {
        div #controls.row {
            @if paused { (deed("resume", "Resume", "primary")) }
            @else if going && (stage != Stage::Played || make_ups) { (deed("pause", "Pause", "")) }
            @match stage {
                Stage::Waiting => (deed("start", "Start round 1", "primary")),
                Stage::Open => {
                    (subject.form("add-time", "One more minute", "", hidden("minutes", 1)))
                    (next(if round < rounds { "Next round" } else { "Close the round" }, stress(all_done)))
                }
                Stage::Between => (next(&format!("Open round {}", round + 1), stress(true))),
                Stage::Played | Stage::Ended => {}
            }
            @if frozen { (deed("reveal", "Reveal the standings", stress(stage == Stage::Ended))) }
            @else if stage != Stage::Ended { (deed("freeze", "Freeze the standings", "")) }
            @if going { (deed("end", "End the tournament", stress(stage == Stage::Played))) }
            @if stage == Stage::Ended { a.button href="#marks" { "Get the marks" } }
        }
    }
}

/// For a class that takes its seats with one join code.
fn seating(subject: &Subject) -> Markup {
    let (listing, clearable) = (&subject.status.listing, subject.status.clearable);
    html! {
        div #seating.row {
            @if listing.join_code.is_some() { (subject.button("close-code", "Close the join code", "")) }
            @if listing.join_code.is_some() || listing.join_closed { (subject.button("reset-code", "New join code", "")) }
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
            p.row { @for (state, number) in status.tally() { span.tag.(state.name()) { (number) " " (state.name()) } } }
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

fn marks(headline: Headline, here: &str) -> Markup {
    html! {
        section #marks.card.stack data-live {
            h2 { "Marks" }
            p.muted { @if headline.is_final() { "Your list, with a last column for the mark." } @else { "The marks are not final yet." } }
            form.stack action={ (here) "/files/gradebook.csv" } {
                label { "Full marks" input name="out_of" inputmode="decimal" placeholder="100 for each round"; }
                div.row {
                    button #gradebook.primary[headline.is_final()] { "Gradebook as CSV" }
                    button formaction={ (here) "/files/gradebook.xlsx" } { "For Excel" }
                }
            }
            p.row {
                a href={ (here) "/files/standings.csv" } { "Standings as CSV" }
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
            @if headline.stage != Stage::Ended {
                @if let Some(rest) = status.break_ms.map(Duration::from_millis) {
                    p { "They follow by themselves, with a break of " (countdown(rest)) "." }
                    (subject.button("manual", "Wait for me instead", ""))
                } @else {
                    (subject.form("auto", "Follow by themselves", "", field("Break, in minutes", "minutes", "0.5")))
                }
            }
        }
    }
}

fn upkeep(subject: &Subject) -> Markup {
    let Headline { stage, round, .. } = subject.status.listing.headline;
    let more = format!("More minutes for everybody in round {round}");
    html! {
        section #upkeep.card.stack data-live {
            h2 { "When something comes up" }
            (subject.form("admit", "Admit", "", field("A late student's name", "name", "")))
            div hidden[stage != Stage::Open] { (subject.form("add-time", "Add", "", field(&more, "minutes", "2"))) }
            div hidden[matches!(stage, Stage::Open | Stage::Between)] {
                (subject.button("delete", "Delete the tournament", "danger"))
            }
        }
    }
}
