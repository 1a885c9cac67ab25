//! The host's view of a student's run, live or finished.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use axum::extract::ws::{Message, WebSocketUpgrade};
use axum::response::Response;
use maud::Markup;
use tokio::time::{MissedTickBehavior, interval};

use super::Host;
use crate::games::Viewport;
use crate::hall::tournament::Tournament;
use crate::hall::{Actor, Protocol};
use crate::screen::{Cells, Size};
use crate::session::{Arrival, Client};
use crate::store::RunId;
use crate::web::socket::{self, Socket};
use crate::web::{Connection, Problem, play};

const FRAME: Duration = Duration::from_millis(50);
const WINDOW: Size = Size {
    cols: 100,
    rows: 30,
};

pub(super) async fn student(
    Extension(host): Extension<Host>,
    Extension(connection): Extension<Arc<Connection>>,
    Path((name, seat)): Path<(String, usize)>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Problem> {
    let (tournament, app) = (host.tournament(&name)?, Arc::clone(&host.app));
    let serve = async move |mut socket: Socket| {
        follow(&mut socket, &tournament, &seat.to_string(), &host).await;
        socket.close(None::<&()>).await;
    };
    Ok(socket::accept(upgrade, &app, connection, serve))
}

/// Goes on until the page leaves, the host is signed out or the seat is gone.
async fn follow(socket: &mut Socket, tournament: &Arc<Tournament>, seat: &str, host: &Host) {
    let (hall, mut viewport) = (&host.app.hall, Viewport::terminal(WINDOW, true));
    let (mut cells, mut frames) = (Cells::default(), interval(FRAME));
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        tokio::select! {
            () = socket.stop.cancelled() => return,
            message = socket.stream.recv() => match message {
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => _ = frames.tick().await,
                _ => return,
            },
            _ = frames.tick() => {}
        }
        let patch = match tournament.picture(seat, &mut viewport).await {
            Ok(picture)
                if hall
                    .console
                    .actor(&host.token)
                    .is_some_and(|it| tournament.is_open_to(&it)) =>
            {
                cells.show(picture)
            }
            _ => return,
        };
        if !patch.is_empty() && socket.send(&patch).await.is_err() {
            return;
        }
    }
}

impl Host {
    /// A teacher may replay only their own students' marked runs.
    fn run(&self, number: i64) -> Result<RunId, Problem> {
        let (hall, actor, run) = (&self.app.hall, &self.actor, RunId(number));
        let is_allowed = *actor == Actor::Host
            || hall.tournaments.has_run(run, actor)
            || hall.classes.has_run(run, actor);
        is_allowed
            .then_some(run)
            .ok_or_else(|| Problem::missing(format!("None of your students has a run {run}.")))
    }
}

pub(super) async fn replay_page(
    Extension(host): Extension<Host>,
    Path(run): Path<i64>,
) -> Result<Markup, Problem> {
    let socket = format!("/host/replay/{}/socket", host.run(run)?);
    Ok(play::grid(host.frame("Replay"), &socket, Some("")))
}

pub(super) async fn replay(
    Extension(host): Extension<Host>,
    Extension(connection): Extension<Arc<Connection>>,
    Path(run): Path<i64>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Problem> {
    let (run, Host { app, visitor, .. }) = (host.run(run)?, host);
    let arrival = Some(Arrival::HostReplay(run));
    let connections = &app.hall.connections;
    let handle = connections.open(connection.number, visitor.address, Protocol::Web, None);
    Ok(socket::accept(
        upgrade,
        &Arc::clone(&app),
        connection,
        |socket| play::serve(socket, app, handle, Client::GridPage, arrival),
    ))
}
