//! `/t/NAME`: a tournament for the projector. It holds only what the class may see.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use maud::{Markup, html};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::layout::{self, Page};
use super::visitor::Visitor;
use super::{App, Problem, qr};
use crate::hall::tournament::{Activity, Board, Listing, Placing, Stage};
use crate::store::{Round, unix_ms};

const NAMES_PER_PAGE: usize = 45;
const ROWS_PER_PAGE: usize = 32;
/// Under the podium.
const RUNNERS_UP: usize = 9;
const NAMES_PER_STEP: usize = 3;
/// How long a page stays when the class does not fit on one.
const PAGE_MS: usize = 8_000;

#[derive(Deserialize)]
pub struct Link {
    #[serde(default)]
    key: String,
}

pub async fn page(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    Path(name): Path<String>,
    Query(link): Query<Link>,
) -> Result<Markup, Problem> {
    let key = link.key.trim().to_ascii_lowercase();
    // A stranger does not learn which tournaments there are.
    let tournament = (app.hall.tournament(&name).ok())
        .filter(|it| it.projector_key().as_bytes().ct_eq(key.as_bytes()).into());
    let tournament = tournament.ok_or_else(|| {
        let why = "A tournament's page lists students, so it needs the key in the host's link. \
                   The console has that link, and so does `boomhall tournament projector NAME`.";
        Problem::new(StatusCode::FORBIDDEN, why)
    })?;
    let board = tournament.board(&app.hall);
    let headline = board.listing.headline;
    let page = Page::bare(tournament.name(), "projector").using(&["projector.css", "live.js"]);
    Ok(page.with(html! {
        div #room data-live.waiting[headline.stage == Stage::Waiting] {
            (heading(&board, tournament.rounds()))
            @if headline.stage != Stage::Ended { (invitation(&board.listing, &app.site_for(&visitor))) }
            @match headline.stage {
                Stage::Waiting => (arrivals(&board)),
                Stage::Ended if !headline.frozen => (podium(&board.standings.rows)),
                _ => (standings(&board)),
            }
        }
        button #fullscreen type="button" { "Full screen" }
    }))
}

fn heading(board: &Board, rounds: &[Round]) -> Markup {
    let Listing {
        headline, seats, ..
    } = board.listing;
    let tally = |state: Activity| board.activities.iter().filter(|&&it| it == state).count();
    html! {
        header {
            div {
                h1 { bdi { (board.listing.name) } }
                p.detail {
                    @match (headline.stage, rounds.get(headline.round)) {
                        (Stage::Waiting, _) if board.listing.join_code.is_some() => { (seats) " in" }
                        (Stage::Waiting, _) => { (seats - tally(Activity::Absent)) " of " (seats) " are in" }
                        (Stage::Open, _) => {
                            @for state in [Activity::Playing, Activity::Done] {
                                span.state data-state=(state.name()) {} (tally(state)) " " (state.name()) ", "
                            }
                            "of " (seats)
                        }
                        (Stage::Between, Some(next)) => { "Next: " (layout::kind_name(next.kind)) }
                        _ => {}
                    }
                    @if headline.frozen { " " span.tag.frozen { "Standings frozen" } }
                }
            }
            p.stage { (layout::stage_name(headline)) }
            (layout::clock(headline))
        }
    }
}

fn invitation(listing: &Listing, site: &str) -> Markup {
    let link = match &listing.join_code {
        Some(code) => format!("{site}/#join={code}"),
        None => format!("{site}/"),
    };
    html! {
        aside {
            (qr::picture(&link, "A QR code that opens the game"))
            p.address { (site.trim_start_matches("http://")) }
            @match &listing.join_code {
                Some(code) => p { "and type " strong.code { "join " (code) } },
                None => p { "and type " strong.code { "join YOUR-CODE" } },
            }
            @if let Some(addresses) = &listing.addresses {
                p.terminal {
                    (addresses.command("telnet"))
                    @if let Some(ssh) = addresses.ssh_command("NAME") { br; (ssh) }
                }
            }
        }
    }
}

/// The part of a list whose turn it is, and a line that says which.
fn turn(rows: &[Placing], most: usize) -> (&[Placing], Markup) {
    let pages = rows.len().div_ceil(most).max(1);
    let page = unix_ms() as usize / PAGE_MS % pages;
    let part = rows.chunks(rows.len().div_ceil(pages).max(1)).nth(page);
    let label = html! { @if pages > 1 { p.turn { "Page " (page + 1) " of " (pages) } } };
    (part.unwrap_or_default(), label)
}

fn arrivals(board: &Board) -> Markup {
    let (rows, label) = turn(&board.standings.rows, NAMES_PER_PAGE);
    html! {
        section {
            @if rows.is_empty() { p.empty { "Names appear here as you join." } }
            ul.names.many[rows.len() > NAMES_PER_PAGE * 4 / 5] {
                @for row in rows {
                    li.here[board.activities[row.seat - 1] != Activity::Absent] { (name(row)) }
                }
            }
            (label)
        }
    }
}

fn standings(board: &Board) -> Markup {
    let (rows, label) = turn(&board.standings.rows, ROWS_PER_PAGE);
    let is_open = board.listing.headline.stage == Stage::Open;
    html! {
        section {
            ol.standings.many[rows.len() > 10] .crowd[rows.len() > 22] {
                @for row in rows { (line(row, is_open.then(|| board.activities[row.seat - 1]))) }
            }
            (label)
        }
    }
}

/// The seat stands outside the part that is cut when there is no room.
fn name(row: &Placing) -> Markup {
    html! { span.who { bdi { (row.name) } @if row.namesake { span { "#" (row.seat) } } } }
}

fn line(row: &Placing, activity: Option<Activity>) -> Markup {
    let scored = row.scores.iter().any(Option::is_some);
    html! {
        li.away[!row.present] {
            span.rank data-rank=[(row.total > 0.0).then_some(row.rank)] { @if scored { (row.rank) } }
            (name(row))
            @if let Some(activity) = activity.map(Activity::name) {
                span.state data-state=(activity) role="img" aria-label=(activity) {}
            }
            span.total { (layout::score(scored.then_some(row.total))) }
        }
    }
}

/// Those who share a rank share a step.
fn podium(rows: &[Placing]) -> Markup {
    let (winners, others): (Vec<_>, Vec<_>) = rows
        .iter()
        .partition(|row| row.rank <= 3 && row.total > 0.0);
    html! {
        section.finale {
            @if winners.is_empty() { p.empty { "Nobody has scored." } }
            ol.podium {
                @for step in winners.chunk_by(|a, b| a.rank == b.rank) {
                    li data-rank=(step[0].rank) {
                        @for row in step.iter().take(NAMES_PER_STEP) { (name(row)) }
                        @if step.len() > NAMES_PER_STEP { span { "and " (step.len() - NAMES_PER_STEP) " more" } }
                        div.step { strong { (step[0].rank) } (layout::score(Some(step[0].total))) }
                    }
                }
            }
            ol.standings.rest {
                @for row in others.iter().filter(|row| row.total > 0.0).take(RUNNERS_UP) { (line(row, None)) }
            }
        }
    }
}

impl App {
    /// The address that students should open: the configured one, or else the one that this
    /// visitor has reached, or else this machine's.
    pub(super) fn site_for(&self, visitor: &Visitor) -> String {
        let guess = || self.hall.addresses.get()?.site();
        let known = self.site.public_url.as_ref().or(visitor.site.as_ref());
        known.cloned().or_else(guess).unwrap_or_default()
    }
}
