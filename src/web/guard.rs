//! The middleware that checks every request, and adds security headers to every response.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::rate::{self, Budget};
use super::visitor::Visitor;
use super::{App, Connection, Problem, host, problem, projector};
use crate::hall::{Rank, Refusal};
use crate::util::now;

pub const MAX_HEAD_BYTES: usize = 16 * 1024;

/// The headers of every response that has not set them itself.
pub const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // With `no-referrer`, a browser would hide a form's origin too.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (header::CONNECTION, "close"),
];

pub async fn all(
    State(app): State<Arc<App>>,
    Extension(connection): Extension<Arc<Connection>>,
    mut request: Request,
    next: Next,
) -> Response {
    let visitor = Visitor::of(connection.peer.ip(), request.headers(), &app.site);
    let response = match check(&request, &visitor, &connection, &app) {
        Ok(()) => {
            request.extensions_mut().insert(visitor);
            next.run(request).await
        }
        Err(problem) => problem.into_response(),
    };
    let mut response = problem::as_page(response).await;
    for (name, value) in HEADERS {
        let value = HeaderValue::from_static(value);
        response.headers_mut().entry(name).or_insert(value);
    }
    response
}

fn check(
    request: &Request,
    visitor: &Visitor,
    connection: &Connection,
    app: &App,
) -> Result<(), Problem> {
    admit(request, visitor, connection, app).map_err(|refusal| {
        app.hall.gate.count_refusal(&refusal);
        Problem::refused(&refusal)
    })?;
    let headers = request.headers().iter();
    let head_bytes: usize = headers
        .map(|(name, value)| name.as_str().len() + value.len())
        .sum();
    let target = request.uri().path_and_query();
    let address_bytes = target.map_or(0, |it| it.as_str().len());
    let is_socket = request.headers().contains_key(header::UPGRADE);
    let (status, why) = if head_bytes + address_bytes > MAX_HEAD_BYTES {
        let kib = MAX_HEAD_BYTES / 1024;
        let why = format!("A request's address and headers, with its cookies, may take {kib} KiB.");
        (StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, why)
    } else if visitor.own_origin == Some(false) && (is_socket || !request.method().is_safe()) {
        let why = "That request has another site as its origin, so nothing was done. \
                   Behind a proxy, the server needs the setting `public_url`.";
        (StatusCode::FORBIDDEN, why.into())
    } else {
        return Ok(());
    };
    Err(Problem::new(status, why))
}

/// What a request is for, as far as the limits care.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// A page that plays, or its WebSocket.
    Play,
    /// An asset, or a page of the console for a browser that is not signed in yet.
    Support,
    /// The console for the host, or a monitor that the settings trust.
    Host,
    /// The projector's page, with its key.
    Projector,
    /// Any other monitor.
    Monitor,
    Other,
}

impl Purpose {
    fn of(request: &Request, visitor: &Visitor, app: &App) -> Self {
        let (uri, headers) = (request.uri(), request.headers());
        match uri.path().split('/').nth(1).unwrap_or_default() {
            "" | "game" | "terminal" | "play" => Self::Play,
            "host" if host::is_signed_in(headers, &app.hall) => Self::Host,
            "host" | "assets" => Self::Support,
            "healthz" | "metrics" if visitor.is_local_or_in(&app.site.metrics_from) => Self::Host,
            "healthz" | "metrics" => Self::Monitor,
            "t" | "r" if projector::has_key(uri, headers, &app.hall) => Self::Projector,
            _ => Self::Other,
        }
    }

    /// A student's requests have no rate limit: a flood could use it up for the whole class, and
    /// those answers cost no more than a refusal does.
    fn budget(self) -> Option<Budget> {
        match self {
            Self::Play | Self::Support | Self::Host => None,
            Self::Projector => Some(Budget::Projector),
            Self::Monitor => Some(Budget::Monitor),
            Self::Other => Some(Budget::Public),
        }
    }
}

fn admit(
    request: &Request,
    visitor: &Visitor,
    connection: &Connection,
    app: &App,
) -> Result<(), Refusal> {
    let (purpose, place) = (Purpose::of(request, visitor, app), &connection.place);
    place.count_for(visitor.address);
    place.set_rank(match purpose {
        Purpose::Host | Purpose::Projector => Rank::Host,
        _ => Rank::Request,
    });
    // Neither a full server nor a ban on the school's address may shut the host out.
    if matches!(purpose, Purpose::Play | Purpose::Projector | Purpose::Other) {
        app.hall.bans.check_address(visitor.address)?;
    }
    let hall = &app.hall;
    match purpose {
        Purpose::Play => hall
            .gate
            .check_reserve(place, hall.tournaments.has_codes())?,
        Purpose::Other => place.overflow().map_or(Ok(()), Err)?,
        _ => {}
    }
    let per_second = hall.settings.limits().web_requests_per_second;
    let wait = rate::WINDOW.as_secs();
    let allows = |budget| app.rates.allows(visitor.address, budget, per_second, now());
    match purpose.budget().is_none_or(allows) {
        true => Ok(()),
        false => Err(Refusal::TooFast { per_second, wait }),
    }
}

/// The error for a page that answers only loopback and the addresses in the setting `key`.
pub fn loopback_only(what: &str, key: &str, visitor: &Visitor, app: &App) -> Problem {
    let port =
        (app.hall.settings.addresses.get()).and_then(|addresses| Some(addresses.web?.port()));
    let (port, address) = (port.unwrap_or_default(), visitor.address);
    let yours = match visitor.hidden {
        true => "This request came through a proxy, which must be named in the setting `proxies`, \
                 and send X-Forwarded-For."
            .into(),
        false => format!("Yours is {address}."),
    };
    let why = format!(
        "{what} answers only on loopback: open it on the server's own machine, at `http://127.0.0.1:{port}`.\n\
         From another machine, first make a tunnel with `ssh -L {port}:127.0.0.1:{port} SERVER`, and use the same address.\n\
         Or let an address in with the setting `{key}`, best behind TLS. {yours}"
    );
    Problem::new(StatusCode::FORBIDDEN, why)
}
