//! `/board`: the leaderboards, and the games that are being played.

use std::sync::Arc;

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{Page, Paging};
use super::{App, Problem};
use crate::games::Kind;
use crate::hall::{BoardId, Hall, Row, SERIES};
use crate::screen::{clock, count};
use crate::util::{now, slug};

const TOP: usize = 5;
const ROWS_PER_PAGE: usize = 50;
const GAMES_PER_PAGE: usize = 12;

#[derive(Deserialize)]
pub struct BoardQuery {
    /// One board, by its slug.
    of: Option<String>,
    /// The page of that board, or else of the live games.
    page: Option<usize>,
}

pub async fn page(
    State(app): State<Arc<App>>,
    Query(query): Query<BoardQuery>,
) -> Result<Markup, Problem> {
    let content = match &query.of {
        Some(name) => {
            let id = BoardId::from_slug(name)
                .ok_or_else(|| Problem::missing("There is no such leaderboard."))?;
            one_board(id, query.page, &app.hall)
        }
        None => html! { (live_games(query.page, &app.hall)) (all_boards(&app.hall)) },
    };
    let page = Page::public("Leaderboards").using(&["live.js"]);
    Ok(page.with(html! { div #boards data-live { (content) } }))
}

fn address(id: BoardId) -> String {
    format!("/board?of={}", id.slug())
}

fn live_games(page: Option<usize>, hall: &Hall) -> Markup {
    let games = hall.players.live.count();
    let paging = Paging::new(page, games, GAMES_PER_PAGE);
    html! {
        h1 { "Leaderboards" }
        section {
            h2 { "Playing now " span.tag.playing[games > 0] { (games) } }
            @if games == 0 { p.muted { "Nobody is playing. " a href="/" { "Start a game." } } }
            div.tiles {
                @for game in hall.players.live.list(paging.items.start, GAMES_PER_PAGE, now()) {
                    a.tile href={ "/?watch=" (slug(&game.player)) } {
                        strong { bdi { (game.player) } }
                        span.muted { (game.board.title()) }
                        @if !game.board.kind.is_daily() { span.go { "Watch" } }
                    }
                }
            }
            (paging.links("/board?page="))
        }
    }
}

fn all_boards(hall: &Hall) -> Markup {
    // Copied first, so that no HTML is rendered under the lock.
    let (leaderboard, daily) = (hall.results.leaderboard(), BoardId::people(Kind::DAILY));
    let today = leaderboard.board(daily).map(|board| (daily, board));
    let mut boards: Vec<(BoardId, usize, Vec<Row>)> =
        (today.into_iter().chain(leaderboard.boards()))
            .map(|(id, board)| (id, board.players(), board.rows(0).take(TOP).collect()))
            .collect();
    drop(leaderboard);
    boards.sort_by_key(|(id, ..)| id.kind.game);
    html! {
        @if boards.is_empty() { p.muted { "No run has been finished yet. The first will stand here." } }
        @for game in boards.chunk_by(|a, b| a.0.kind.game == b.0.kind.game) {
            section {
                h2 { (game[0].0.kind.game.about().title) }
                div.cards {
                    @for (id, players, rows) in game {
                        div.card {
                            div.spread { h3.prose { (title(*id)) } a href=(address(*id)) { (count(*players, "player")) } }
                            (table(*id, rows))
                        }
                    }
                }
            }
        }
    }
}

fn one_board(id: BoardId, page: Option<usize>, hall: &Hall) -> Markup {
    let leaderboard = hall.results.leaderboard();
    let board = leaderboard.board(id);
    let players = board.map_or(0, |board| board.players());
    let paging = Paging::new(page, players, ROWS_PER_PAGE);
    let rows = board.map(|board| board.rows(paging.items.start).take(ROWS_PER_PAGE));
    let rows: Vec<_> = rows.into_iter().flatten().collect();
    drop(leaderboard);
    html! {
        h1 { (id.kind.game.about().title) }
        div.card { h2 { (title(id)) } (table(id, &rows)) }
        (paging.links(&format!("{}&page=", address(id))))
    }
}

fn title(id: BoardId) -> Markup {
    html! {
        @if id.kind.is_daily() { "today's daily map" } @else { (id.kind.level()) }
        @if id.ranks_series() { " " span.tag { "mean of " (SERIES) " in a row" } }
        @if id.bot { " " span.tag { "bots" } }
    }
}

fn table(id: BoardId, rows: &[Row]) -> Markup {
    html! {
        table {
            thead { tr { th.rank { "#" } th.wide { "Name" } th.number { "Points" } th.number.minor { "Time" } th { "Run" } } }
            tbody {
                @for row in rows {
                    tr {
                        td.rank data-rank=(row.rank) { (row.rank) }
                        td.wide { bdi { (row.name) } }
                        td.number { strong { (row.points) } }
                        td.number.muted.minor { (clock(row.play_ms)) }
                        td { @if id.kind.is_daily() { span.muted { (row.run) } } @else {
                            a href={ "/?replay=" (row.run) } aria-label={ "Replay the run of " (row.name) } { "Replay" }
                        } }
                    }
                }
            }
        }
    }
}
