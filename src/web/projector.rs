//! `/t/NAME`: a tournament for the projector. It holds only what the class may see.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::header::REFERRER_POLICY;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use maud::{Markup, html};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use subtle::ConstantTimeEq;
use unicode_security::skeleton;

use super::layout::{self, Page};
use super::visitor::Visitor;
use super::{App, Problem, qr};
use crate::hall::Hall;
use crate::hall::tournament::{Activity, Board, Listing, Placing, Stage, Tournament};
use crate::roster::StudentName;
use crate::screen::display_width;
use crate::store::{Round, Visibility, unix_ms};

/// Polls send the key here, as a proxy may log addresses.
const KEY_HEADER: &str = "x-projector-key";
/// The lines on one page of the arrivals, of the standings and of a step of the podium.
const ARRIVAL_LINES: usize = 45;
const STANDINGS_LINES: usize = 32;
const STEP_LINES: usize = 32;
/// A wider name counts as several lines.
const LINE_COLUMNS: usize = 36;
/// How many students are listed under the podium.
const RUNNERS_UP: usize = 9;
/// How long a page stays when the class does not fit on one.
const PAGE_MS: usize = 8_000;

#[derive(Deserialize)]
struct KeyQuery {
    key: String,
}

/// Whether a request is for a projector's page, and has its key.
pub fn has_key(uri: &Uri, headers: &HeaderMap, hall: &Hall) -> bool {
    unlock(uri, headers, hall).is_some()
}

fn unlock(uri: &Uri, headers: &HeaderMap, hall: &Hall) -> Option<Arc<Tournament>> {
    let name = percent_decode_str(uri.path().strip_prefix("/t/")?).decode_utf8();
    let key = match headers.get(KEY_HEADER) {
        Some(key) => key.to_str().ok()?.to_owned(),
        None => Query::<KeyQuery>::try_from_uri(uri).ok()?.0.key,
    };
    let key = key.trim().to_ascii_lowercase();
    (hall.tournaments.named(&name.ok()?).ok())
        .filter(|it| it.projector_key().as_bytes().ct_eq(key.as_bytes()).into())
}

pub async fn page(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    // A stranger does not learn which tournaments there are.
    let tournament = unlock(&uri, &headers, &app.hall).ok_or_else(|| {
        let why = "A tournament's page lists students, so it needs the key in the host's link. \
                   The console has that link, and so does `boomhall tournament projector NAME`.";
        Problem::new(StatusCode::FORBIDDEN, why)
    })?;
    let board = tournament.board();
    let (headline, names) = (board.listing.headline, Names::of(&board.standings.rows));
    let files = ["projector.css", "live.js", "projector.js"];
    let page = Page::bare(tournament.name(), "projector").using(&files).with(html! {
        div #room data-live.waiting[headline.stage == Stage::Waiting] {
            (heading(&board, &tournament.rounds()))
            @if headline.stage != Stage::Ended { (invitation(&board.listing, &app.site_for(&visitor))) }
            @match headline.stage {
                _ if board.standings.visibility == Visibility::None => section { p.empty { "Your own score is on your screen." } },
                Stage::Waiting | Stage::Open | Stage::Between if board.standings.visibility == Visibility::Leaders && board.standings.rows.is_empty() => {
                    section { p.empty { "The leaders will appear here." } }
                }
                Stage::Waiting => (arrivals(&board, &names)),
                Stage::Ended if !headline.frozen => (podium(&board.standings.rows, &names)),
                _ => (standings(&board, &names)),
            }
        }
        button #fullscreen type="button" { "Full screen" }
    });
    // The page's address has the key, and would be the referrer of every poll.
    Ok(([(REFERRER_POLICY, "no-referrer")], page))
}

fn heading(board: &Board, rounds: &[Round]) -> Markup {
    let Listing {
        headline, seats, ..
    } = board.listing;
    html! {
        header {
            div {
                h1.long[display_width(&board.listing.name) > 20] { bdi { (board.listing.name) } }
                p.detail {
                    @match (headline.stage, rounds.get(headline.round)) {
                        (Stage::Waiting, _) if board.listing.join_code.is_some() || board.listing.join_closed => { (seats) " in" }
                        (Stage::Waiting, _) => { (seats - board.count(Activity::Absent)) " of " (seats) " are in" }
                        (Stage::Open, _) => {
                            @for state in [Activity::Playing, Activity::Done] {
                                span.state data-state=(state.name()) {} (board.count(state)) " " (state.name()) ", "
                            }
                            "of " (seats)
                        }
                        (Stage::Between, Some(next)) => { "Next: " (next.kind.title()) }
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
            @if listing.join_closed { p.address { "The join code is closed" } }
            @else { (qr::picture(&link, "A QR code that opens the game")) }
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

/// Shows names whole, and with the seat's number where two look the same.
struct Names {
    ambiguous_seats: HashSet<usize>,
}

impl Names {
    fn of(rows: &[Placing]) -> Self {
        let mut by_look: HashMap<String, Vec<usize>> = HashMap::new();
        for row in rows {
            let look = StudentName::key(&skeleton(&row.name).collect::<String>());
            by_look.entry(look).or_default().push(row.seat);
        }
        let alike = by_look.into_values().filter(|seats| seats.len() > 1);
        let ambiguous_seats = alike.flatten().collect();
        Self { ambiguous_seats }
    }

    fn show(&self, row: &Placing) -> Markup {
        let is_ambiguous = row.namesake || self.ambiguous_seats.contains(&row.seat);
        html! { span.who { bdi { (row.name) } @if is_ambiguous { " " span.seat { "#" (row.seat) } } } }
    }
}

fn lines(rows: &[Placing]) -> usize {
    let lines = |row: &Placing| display_width(&row.name).div_ceil(LINE_COLUMNS).max(1);
    rows.iter().map(lines).sum()
}

/// The page of a list that is shown at this time, and a line that says which page it is.
fn current_page(rows: &[Placing], most_lines: usize, time_ms: usize) -> (&[Placing], Markup) {
    let wanted = lines(rows).div_ceil(most_lines).max(1);
    let mut pages = rows.chunks(rows.len().div_ceil(wanted).max(1));
    let count = pages.len().max(1);
    let page = time_ms / PAGE_MS % count;
    let label = html! { @if count > 1 { p.turn { "Page " (page + 1) " of " (count) } } };
    (pages.nth(page).unwrap_or_default(), label)
}

fn arrivals(board: &Board, names: &Names) -> Markup {
    let (rows, label) = current_page(&board.standings.rows, ARRIVAL_LINES, unix_ms() as usize);
    html! {
        section {
            @if rows.is_empty() { p.empty { "Names appear here as you join." } }
            ul.names {
                @for row in rows {
                    li.here[board.activities[row.seat - 1] != Activity::Absent] { (names.show(row)) }
                }
            }
            (label)
        }
    }
}

fn standings(board: &Board, names: &Names) -> Markup {
    let (rows, label) = current_page(&board.standings.rows, STANDINGS_LINES, unix_ms() as usize);
    let is_open = board.listing.headline.stage == Stage::Open;
    html! {
        section {
            ol.standings.many[rows.len() > 12] {
                @for row in rows { (line(row, is_open.then(|| board.activities[row.seat - 1]), names)) }
            }
            (label)
        }
    }
}

fn line(row: &Placing, activity: Option<Activity>, names: &Names) -> Markup {
    let scored = row.scores.iter().any(Option::is_some);
    html! {
        li.away[!row.present] {
            span.rank data-rank=[(row.total > 0.0).then_some(row.rank)] { @if scored { (row.rank) } }
            (names.show(row))
            @if let Some(activity) = activity.map(Activity::name) {
                span.state data-state=(activity) role="img" aria-label=(activity) {}
            }
            span.total { (layout::score(scored.then_some(row.total))) }
        }
    }
}

/// Those who share a rank share a step. `rows` are in the order of their ranks.
fn podium(rows: &[Placing], names: &Names) -> Markup {
    let scorers = &rows[..rows.partition_point(|row| row.total > 0.0)];
    let (winners, others) = scorers.split_at(scorers.partition_point(|row| row.rank <= 3));
    let (listed, unlisted) = others.split_at(others.len().min(RUNNERS_UP));
    let last_rank = listed.last().map_or(0, |row| row.rank);
    let also_tied = unlisted.iter().filter(|row| row.rank == last_rank).count();
    html! {
        section.finale {
            @if winners.is_empty() { p.empty { "Nobody has scored." } }
            ol.podium {
                @for step in winners.chunk_by(|a, b| a.rank == b.rank) {
                    @let (shown, label) = current_page(step, STEP_LINES, unix_ms() as usize);
                    li.shared[step.len() > 1].crowded[step.len() > 4] data-rank=(step[0].rank) {
                        div.winners { @for row in shown { (names.show(row)) } }
                        div.step { strong { (step[0].rank) } (layout::score(Some(step[0].total))) }
                        (label)
                    }
                }
            }
            ol.standings.rest {
                @for row in listed { (line(row, None, names)) }
                @if also_tied > 0 { li.away { "and " (also_tied) " more in place " (last_rank) } }
            }
        }
    }
}

impl App {
    /// The address that students should open: the configured one, or else the one that this
    /// visitor has reached, or else this machine's.
    pub(super) fn site_for(&self, visitor: &Visitor) -> String {
        let guess = || self.hall.settings.addresses.get()?.site();
        let known = self.site.public_url.as_ref().or(visitor.site.as_ref());
        known.cloned().or_else(guess).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Students who are all tied for first.
    fn tied(names: impl IntoIterator<Item = impl ToString>) -> Vec<Placing> {
        let seats = names.into_iter().zip(1..);
        let rows = seats.map(|(name, seat)| Placing {
            steps: 0,
            rank: 1,
            seat,
            name: name.to_string(),
            namesake: false,
            present: true,
            total: 50.0,
            scores: vec![Some(50.0)],
        });
        rows.collect()
    }

    #[test]
    fn names_that_look_the_same_get_their_seats() {
        let rows = tied([
            "Anna Berg",
            "\u{410}nna Berg",
            "Ian Ek",
            "lan Ek",
            "Ann Berg",
        ]);
        assert_eq!(Names::of(&rows).ambiguous_seats, [1, 2, 3, 4].into());
    }

    #[test]
    fn every_tied_winner_is_named() {
        let rows = tied((0..30).map(|number| format!("Winner {number}")));
        let shown = podium(&rows, &Names::of(&rows)).into_string();
        for row in rows {
            assert!(shown.contains(&format!("<bdi>{}<", row.name)), "{shown}");
        }
    }

    #[test]
    fn pages_show_everybody_in_turn_and_none_is_empty() {
        for (students, width, pages) in [(32, 36, 1), (33, 10, 2), (32, 100, 3), (121, 100, 11)] {
            let rows = tied(vec!["n".repeat(width); students]);
            let page = |number| current_page(&rows, STANDINGS_LINES, number * PAGE_MS).0;
            let seats = (0..=pages).flat_map(page).map(|row| row.seat);
            let expected = (1..=students).chain(1..=page(0).len());
            assert!(seats.eq(expected), "{students}");
        }
    }
}
