//! The projector's pages: `/t/NAME` for a tournament, and `/r/NAME` for a class's races. They hold
//! only what the class may see.

mod lanes;
mod paging;
mod position;
mod race;
mod standings;

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::header::REFERRER_POLICY;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use subtle::ConstantTimeEq;

use self::standings::{Names, arrivals, podium, standings};
use super::layout::{self, Page};
use super::visitor::Visitor;
use super::{App, Problem, qr};
use crate::hall::class::Class;
use crate::hall::tournament::{Activity, Board, Listing, Stage, Tournament};
use crate::hall::{Actor, Hall};
use crate::screen::display_width;
use crate::store::{Round, Visibility};

/// Polls send the key here, as a proxy may log addresses.
const KEY_HEADER: &str = "x-projector-key";
#[derive(Deserialize)]
struct KeyQuery {
    key: String,
}

/// Whether a request is for a projector's page, and has its key.
pub fn has_key(uri: &Uri, headers: &HeaderMap, hall: &Hall) -> bool {
    unlock(uri, headers, hall).is_some()
}

/// What a projector's page is of.
enum Subject {
    Tournament(Arc<Tournament>),
    Races(Arc<Class>),
}

fn unlock(uri: &Uri, headers: &HeaderMap, hall: &Hall) -> Option<Subject> {
    let (kind, name) = uri.path().strip_prefix('/')?.split_once('/')?;
    let name = percent_decode_str(name).decode_utf8().ok()?;
    let key = match headers.get(KEY_HEADER) {
        Some(key) => key.to_str().ok()?.to_owned(),
        None => Query::<KeyQuery>::try_from_uri(uri).ok()?.0.key,
    };
    let key = key.trim().to_ascii_lowercase();
    let fits = |own: &str| bool::from(own.as_bytes().ct_eq(key.as_bytes()));
    if kind == "r" {
        let class = hall.classes.named(&name, &Actor::Host).ok()?;
        return fits(class.race_projector_key()).then_some(Subject::Races(class));
    }
    let tournament = hall.tournaments.named(&name).ok();
    tournament
        .filter(|it| fits(&it.projector_key()))
        .map(Subject::Tournament)
}

pub async fn page(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let site = || app.site_for(&visitor);
    let shown = unlock(&uri, &headers, &app.hall).map(|subject| match subject {
        Subject::Tournament(it) => (it.name().to_owned(), tournament(&it, &site())),
        Subject::Races(class) => (class.name().to_owned(), race::page(&class, &site())),
    });
    // A stranger does not learn which tournaments and classes there are.
    let (title, room) = shown.ok_or_else(|| {
        let why = match uri.path().starts_with("/r/") {
            true => "This link is wrong, or from before the server restarted. The console has the right one, under the class's Warm-up race.",
            false => "A tournament's page lists students, so it needs the key in the host's link. \
                      The console has that link, and so does `boomhall tournament projector NAME`.",
        };
        Problem::new(StatusCode::FORBIDDEN, why)
    })?;
    let files = ["lanes.css", "projector.css", "live.js", "projector.js"];
    let page = Page::bare(&title, "projector").using(&files).with(html! {
        (room)
        button #fullscreen type="button" { "Full screen" }
    });
    // The page's address has the key, and would be the referrer of every poll.
    Ok(([(REFERRER_POLICY, "no-referrer")], page).into_response())
}

fn tournament(tournament: &Arc<Tournament>, site: &str) -> Markup {
    let board = tournament.board();
    let (headline, names) = (board.listing.headline, Names::of(&board.standings.rows));
    let (visibility, has_rows) = (board.standings.visibility, !board.standings.rows.is_empty());
    let own_score = html! { p.empty { "Your own score is on your screen." } };
    html! {
        div #room data-live.waiting[headline.stage == Stage::Waiting] {
            (heading(&board, &tournament.rounds()))
            @if let Some(shown) = &board.position { (position::section(shown)) } @else {
                @if headline.stage != Stage::Ended && board.lanes.len() <= lanes::ONE_COLUMN {
                    (invitation(&board.listing, site))
                }
                @match headline.stage {
                    _ if !board.lanes.is_empty() => {
                        (lanes::section(&Vec::from_iter(&board.lanes), html! {
                            @if visibility == Visibility::Leaders && has_rows { (standings::leaders(&board, &names)) }
                            @if visibility == Visibility::None { (own_score) }
                        }))
                    }
                    _ if visibility == Visibility::None => section { (own_score) },
                    Stage::Waiting | Stage::Open | Stage::Between if visibility == Visibility::Leaders && !has_rows => {
                        section { p.empty { "The leaders will appear here." } }
                    }
                    Stage::Waiting => (arrivals(&board, &names)),
                    Stage::Ended if !headline.frozen => (podium(&board.standings.rows, &names)),
                    _ => (standings(&board, &names)),
                }
            }
        }
    }
}

fn title(name: &str) -> Markup {
    html! { h1.long[display_width(name) > 20] { bdi { (name) } } }
}

fn heading(board: &Board, rounds: &[Round]) -> Markup {
    let Listing {
        headline, seats, ..
    } = board.listing;
    html! {
        header {
            div {
                (title(&board.listing.name))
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

impl App {
    /// The address that students should open: the configured one, or else the one that this
    /// visitor has reached, or else this machine's.
    pub(super) fn site_for(&self, visitor: &Visitor) -> String {
        let guess = || self.hall.settings.addresses.get()?.site();
        let known = self.site.public_url.as_ref().or(visitor.site.as_ref());
        known.cloned().or_else(guess).unwrap_or_default()
    }
}
