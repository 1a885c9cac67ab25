//! The page from which a tournament is run.

use std::collections::HashMap;
use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::forms::{field, hidden};
use super::tournament_forms::Subject;
use super::{Host, address_of, back_link, class_address, downloads};
use crate::games::Review;
use crate::hall::tournament::{Activity, Headline, HostAction, Placing, Stage, Standings, Status};
use crate::roster::MAX_STUDENTS;
use crate::screen::{count, countdown};
use crate::store::Visibility;
use crate::web::Problem;
use crate::web::layout::{clock, score, stage_name};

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
        @if let Some(class) = &status.listing.class { (back_link(&class_address(class), class)) }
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
            (discussion(&subject))
            (visibility(&subject))
            (seating(&subject))
        }
        section #class.card data-live { (class(&status, &standings, &here)) }
        div.cards {
            (marks(&subject, &here))
            (rounds(&subject, &here))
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
            @if subject.status.added_ms > 0 {
                (subject.button("take-time", &format!("Take back {}", countdown(Duration::from_millis(subject.status.added_ms))), ""))
            }
            // The ID makes a refresh replace the form, as a refresh changes no field.
            @if subject.allows(Next) { div id={ "after-" (round) } {
                (subject.offer(Next, "next", stress(all_done || stage == Stage::Between), hidden("after", round)))
            } }
            (subject.offer(Reveal, "reveal", stress(stage == Stage::Ended), html! {}))
            @if stage != Stage::Ended { (subject.offer(Freeze, "freeze", "", html! {})) }
            (subject.offer(End, "end", stress(stage == Stage::Played), html! {}))
            @if stage == Stage::Ended { a.button href={ (address_of(subject.tournament)) "/marks" } { (subject.label(Gradebook)) } }
        }
    }
}

/// The buttons that put a position of a closed round on the projector.
fn discussion(subject: &Subject) -> Markup {
    let (status, headline) = (subject.status, subject.status.listing.headline);
    let closed = &status.plan[..headline.closed_rounds()];
    html! {
        div #discussion.row hidden[!closed.iter().any(|round| Review::covers(round.kind))] {
            @match status.position {
                None => (subject.button("discuss", "Discuss a guess on the projector", "")),
                Some((number, shows_proof)) => {
                    span.muted { "The projector shows position " (number) "." }
                    @if !shows_proof { (subject.button("discuss-proof", "Show the proof", "primary")) }
                    (subject.button("discuss-next", "Another position", ""))
                    (subject.button("discuss-end", "Back to the standings", ""))
                }
            }
        }
    }
}

fn visibility(subject: &Subject) -> Markup {
    let now = subject.status.listing.visibility;
    html! {
        div #visibility.row {
            span.muted { (now.sentence()) "." }
            // The ID makes a refresh replace the forms, as a refresh changes no field.
            div.row id={ "sees-" (now.name()) } {
                @for (other, label) in Visibility::ALL.into_iter().zip(["Show all", "Show the leaders", "Show none"]) {
                    @if other != now { (subject.form("show", label, "link", hidden("standings", other.name()))) }
                }
            }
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
        p.muted { "Choose a name to watch that student, give them time or a make-up, or put their mark right." }
    }
}

fn marks(subject: &Subject, here: &str) -> Markup {
    let listing = &subject.status.listing;
    let not_final = listing.why_not_final();
    html! {
        section #marks.card.stack data-live {
            h2 { "Marks" }
            p.muted { @match &not_final {
                Some(why) if listing.headline.is_final() => { "The marks are not final yet. " (why) "." },
                Some(_) => "The marks are not final yet.",
                None => "Your list with the marks, or an upload for your school's system.",
            } }
            div.row { a.button.primary[not_final.is_none()] href={ (here) "/marks" } { (subject.label(HostAction::Gradebook)) } }
            @for (title, file) in [("Standings", "standings"), ("Seat codes", "seats"), ("Changes", "log")] {
                (downloads::links(title, &format!("{here}/files/{file}")))
            }
        }
    }
}

fn rounds(subject: &Subject, here: &str) -> Markup {
    let (status, headline) = (subject.status, subject.status.listing.headline);
    html! {
        section #plan.card.stack data-live {
            h2 { "Rounds" }
            ol { @for (number, round) in (1..).zip(&status.plan) {
                li.muted[number != headline.round] { (round.kind.title()) ", " (countdown(round.length)) }
            } }
            p hidden[!subject.allows(HostAction::EditRounds)] { a href={ (here) "/rounds" } { (subject.label(HostAction::EditRounds)) } }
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
    let (listing, cleared) = (&subject.status.listing, &subject.status.cleared);
    let round = listing.headline.round;
    let more = format!("More minutes for everybody in round {round}");
    html! {
        section #upkeep.card.stack data-live {
            h2 { "When something comes up" }
            (subject.offer(HostAction::Admit, "admit", "", field("A late student's name", "name", "")))
            div hidden[!subject.allows(HostAction::AddTime)] { (subject.form("add-time", "Add", "", field(&more, "minutes", "2"))) }
            div hidden[!subject.allows(HostAction::Shorten)] {
                (subject.form("shorten", &subject.label(HostAction::Shorten), "", field("Minutes that the round is to have left", "minutes", "")))
            }
            // The ID makes a refresh replace the list, as a refresh changes no field.
            div id={ "cleared-" (cleared.len()) } hidden[cleared.is_empty()] { @if !cleared.is_empty() {
                (subject.form("restore", &subject.label(HostAction::Restore), "", html! {
                    label { "A cleared seat" select name="seat" { @for (seat, name) in cleared { option value=(seat) { (seat) ". " (name) } } } }
                }))
            } }
            div hidden[listing.class.is_some() || listing.seats == 0] {
                (subject.form("make-class", "Make a class", "", html! {
                    (field("To keep these seats for a term, name a class", "name", &listing.name))
                    input type="hidden" name="zone" data-own-zone;
                }))
            }
            div hidden[!subject.allows(HostAction::Delete)] {
                (subject.button("delete", &subject.label(HostAction::Delete), "danger"))
            }
        }
    }
}
