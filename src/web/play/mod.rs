//! `/`: the page that plays, and its WebSocket at `/play`.

mod connection;
mod heartbeat;
mod messages;
mod tickets;
mod transport;

use std::sync::Arc;

use axum::Extension;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{Query, State};
use axum::response::Response;
use maud::{Markup, html};
use serde::Deserialize;
use tracing::info;

pub use connection::serve;
pub use tickets::Tickets;

use super::layout::Page;
use super::visitor::Visitor;
use super::{App, Connection, socket};
use crate::hall::Protocol;

/// What a link from the leaderboards asks for.
#[derive(Deserialize)]
pub struct OpeningQuery {
    watch: Option<String>,
    replay: Option<String>,
}

pub async fn page(Query(query): Query<OpeningQuery>) -> Markup {
    let line = match (query.watch, query.replay) {
        (Some(player), _) => Some(format!("watch {player}")),
        (None, run) => run.map(|run| format!("replay {run}")),
    };
    let page = match line {
        Some(_) => Page::public("Watch"),
        None => Page::public("Play").links(html! { a #boards href="/board" { "Leaderboards" } }),
    };
    console(page, "/play", line.as_deref())
}

/// With a `line`, the page comes in as a guest and types that.
pub fn console(page: Page<'_>, socket: &str, line: Option<&str>) -> Markup {
    let files = ["screen.css", "play.css", "play.js"];
    page.class("play").using(&files).with(html! {
        div #stage data-socket=(socket) data-line=[line] {
            div #screen.screen role="region" aria-label="The game's screen" {}
            div #notice.card role="alert" hidden {
                p #notice-text {}
                div #answers.row {}
            }
            noscript { p.card { "This page needs JavaScript. Without it, play by telnet or SSH." } }
        }
        div #controls {
            div #pad hidden {}
            form #typing {
                input #keys aria-label="Type here" autocomplete="off" autocapitalize="none"
                    autocorrect="off" spellcheck="false" enterkeyhint="send";
                button.primary { "Send" }
            }
            div #choices.row role="group" aria-label="Choices" {}
        }
    })
}

pub async fn connect(
    State(app): State<Arc<App>>,
    Extension(connection): Extension<Arc<Connection>>,
    Extension(visitor): Extension<Visitor>,
    upgrade: WebSocketUpgrade,
) -> Response {
    info!(address = %visitor.address, "connected from a browser");
    let place = Some(Arc::clone(&connection.place));
    let connections = &app.hall.connections;
    let handle = connections.open(connection.number, visitor.address, Protocol::Web, place);
    socket::accept(upgrade, &Arc::clone(&app), connection, |socket| {
        serve(socket, app, handle, None)
    })
}
