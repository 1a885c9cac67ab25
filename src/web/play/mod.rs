//! The two pages that play: the web game at `/`, whose WebSocket is `/game`, and a terminal's grid
//! at `/terminal`, whose WebSocket is `/play`.

mod connection;
mod heartbeat;
mod messages;
mod pages;
mod shown;
mod tickets;
mod transport;

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use tracing::info;

pub use connection::serve;
pub use pages::grid;
pub use tickets::Tickets;

use super::visitor::Visitor;
use super::{App, Connection, socket};
use crate::hall::Protocol;
use crate::session::Client;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(pages::game))
        .route("/game", get(connect).layer(Extension(Client::WebGame)))
        .route("/terminal", get(pages::terminal))
        .route("/play", get(connect).layer(Extension(Client::GridPage)))
}

async fn connect(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    Extension(connection): Extension<Arc<Connection>>,
    Extension(visitor): Extension<Visitor>,
    upgrade: WebSocketUpgrade,
) -> Response {
    info!(address = %visitor.address, "connected from a browser");
    let place = Some(Arc::clone(&connection.place));
    let connections = &app.hall.connections;
    let handle = connections.open(connection.number, visitor.address, Protocol::Web, place);
    socket::accept(upgrade, &Arc::clone(&app), connection, move |socket| {
        serve(socket, app, handle, client, None)
    })
}
