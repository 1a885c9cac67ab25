//! The web pages: playing, the leaderboards, the projector and the host's console.
//!
//! A connection carries one request or one WebSocket. A browser would otherwise keep
//! six open, and a class would use up its address's share.

mod assets;
mod board;
mod guard;
mod host;
mod layout;
mod metrics;
mod play;
mod problem;
mod projector;
mod qr;
mod rate;
mod socket;
mod visitor;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::http::Request;
use axum::routing::get;
use axum::{Router, middleware};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use tracing::debug;

use self::problem::Problem;
use crate::config::Site;
use crate::hall::{Hall, Protocol, Refusal};
use crate::net::{self, Accepted, Listeners, Scheduler, Service, ThrottledStream};

/// The time limit for a request's first line and its headers.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// The time limit for a whole request and its response.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
/// Larger than the limit on a request head, so that an oversized one can get an error page.
const READ_BUFFER: usize = 4 * guard::MAX_HEAD_BYTES;
const MAX_FORM_BYTES: usize = 16 * 1024;

pub struct Web {
    app: Arc<App>,
    router: TowerToHyperService<Router>,
}

/// What the pages share.
struct App {
    hall: Arc<Hall>,
    site: Site,
    tasks: TaskTracker,
    scheduler: Arc<Scheduler>,
    rates: rate::Rates,
    tickets: play::Tickets,
    notes: host::Notes,
}

/// A request's connection. A WebSocket holds on to it, so that the gate still counts it.
type Connection = Accepted;

impl Web {
    pub fn new(listeners: &Listeners, site: Site) -> Self {
        let app = Arc::new(App {
            hall: Arc::clone(&listeners.hall),
            site,
            tasks: listeners.tasks.clone(),
            scheduler: Arc::clone(&listeners.scheduler),
            rates: rate::Rates::default(),
            tickets: play::Tickets::default(),
            notes: host::Notes::default(),
        });
        let router = Router::new()
            .merge(play::routes())
            .route("/board", get(board::page))
            .route("/t/{name}", get(projector::page))
            .route("/r/{name}", get(projector::page))
            .route("/room/{code}/qr.svg", get(qr::of_room))
            .route("/assets/{version}/{file}", get(assets::file))
            .route("/healthz", get(metrics::health))
            .route("/metrics", get(metrics::page))
            .merge(host::routes(&app))
            .fallback(problem::not_found)
            .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
            .layer(middleware::from_fn_with_state(Arc::clone(&app), guard::all))
            .with_state(Arc::clone(&app));
        let router = TowerToHyperService::new(router);
        Self { app, router }
    }
}

impl Service for Web {
    const PROTOCOL: Protocol = Protocol::Web;

    fn is_proxy(&self, peer: SocketAddr) -> bool {
        self.app.site.proxies.contains(peer.ip())
    }

    fn is_trusted(&self, peer: SocketAddr) -> bool {
        let site = &self.app.site;
        let lists = [&site.proxies, &site.host_from, &site.metrics_from];
        peer.ip().is_loopback() || lists.iter().any(|list| list.contains(peer.ip()))
    }

    fn refusal(refusal: &Refusal) -> Vec<u8> {
        Problem::refused(refusal).to_http()
    }

    async fn serve(self: Arc<Self>, stream: TcpStream, accepted: Accepted) {
        let stream = Arc::new(stream);
        // A WebSocket polls the token for every message, so a shared one would be contended.
        let stop = accepted.stop.child_token();
        let connection = Arc::new(Connection { stop, ..accepted });
        let service = service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(Arc::clone(&connection));
            self.router.call(request)
        });
        let limits = self.app.hall.settings.limits();
        let throttled =
            ThrottledStream::new(&stream, &connection.place, &limits, host::MAX_UPLOAD_BYTES);
        let exchange = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIMEOUT)
            .max_buf_size(READ_BUFFER)
            // A script may close its sending side, and still wants the answer.
            .half_close(true)
            .serve_connection(TokioIo::new(throttled), service)
            .with_upgrades();
        let exchange = timeout(REQUEST_TIMEOUT, exchange);
        if let Some(Ok(Err(error))) = connection.stop.run_until_cancelled(exchange).await {
            debug!(%error, "a request failed");
        }
        // Drains a refused upload, unless a WebSocket has taken the socket over.
        if let Some(mut stream) = Arc::into_inner(stream) {
            net::hang_up(&mut stream, false).await;
        }
    }
}
