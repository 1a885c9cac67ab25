//! Who gets into the console.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Query, Request, State};
use axum::http::header::{ACCEPT, COOKIE, REFERER, SET_COOKIE, UPGRADE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use serde::Deserialize;
use tracing::info;

use super::Host;
use super::question::Question;
use super::submission::Submission;
use crate::hall::{Actor, Hall, SIGN_IN_LIFE, Token};
use crate::util::now;
use crate::web::layout::{Page, prose};
use crate::web::visitor::Visitor;
use crate::web::{App, Problem, guard};

pub const SIGNED_OUT: &str = "/host/signed-out";
const COOKIE_NAME: &str = "boomhall_host";
const HOW: &str = "On the server, run `boomhall host-link`, and open the link that it prints.\n\
                   A teacher opens the link that the host has given them.";

fn forbidden(why: &str) -> Problem {
    Problem::new(StatusCode::FORBIDDEN, format!("{why}\n{HOW}"))
}

/// Admits only loopback and `host_from`, as marks must not cross the students' network
/// in clear text.
pub async fn from_host_machine(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if !visitor.is_local_or_in(&app.site.host_from) {
        let what = "To keep marks off the network, the console that `boomhall host-link` opens";
        return Err(guard::loopback_only(what, "host_from", &visitor, &app));
    }
    Ok(next.run(request).await)
}

/// Refuses a browser that is not signed in, before the request's body is read.
pub async fn signed_in(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let headers = request.headers();
    let token = tokens(headers).find_map(|token| Some((app.hall.console.actor(&token)?, token)));
    // Back would ask to send the form again, if its answer were a page.
    if token.is_none() && !request.method().is_safe() && is_navigation(headers) {
        return Ok(Redirect::to(SIGNED_OUT).into_response());
    }
    let (actor, token) =
        token.ok_or_else(|| forbidden("This browser is not signed in to the host's console."))?;
    let needs_origin = !request.method().is_safe() || headers.contains_key(UPGRADE);
    if needs_origin && visitor.own_origin.is_none() {
        let why = "That request has no Origin header, so nothing was done.";
        return Err(Problem::new(StatusCode::FORBIDDEN, why));
    }
    let polling = headers.contains_key("x-live");
    request.extensions_mut().insert(Host {
        app,
        visitor,
        token,
        actor,
        polling,
    });
    Ok(next.run(request).await)
}

pub fn is_signed_in(headers: &HeaderMap, hall: &Hall) -> bool {
    tokens(headers).any(|token| hall.console.actor(&token).is_some())
}

pub(super) async fn only_host(
    Extension(host): Extension<Host>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    match host.actor {
        Actor::Host => Ok(next.run(request).await),
        Actor::Teacher(_) => Err(Problem::new(
            StatusCode::FORBIDDEN,
            "That is only for the server's host. Your classes are at `/host`.",
        )),
    }
}

/// Whether a browser will show the answer, as opposed to a script reading it.
fn is_navigation(headers: &HeaderMap) -> bool {
    let accepted = headers.get(ACCEPT).and_then(|types| types.to_str().ok());
    accepted.is_some_and(|types| types.contains("text/html"))
}

/// Browsers send `Sec-Fetch-Site` only over TLS and to loopback, and webmail hides the referrer.
fn may_be_cross_site(headers: &HeaderMap) -> bool {
    match headers.get("sec-fetch-site") {
        Some(site) => site == "cross-site",
        None => is_navigation(headers) || headers.contains_key(REFERER),
    }
}

fn tokens(headers: &HeaderMap) -> impl Iterator<Item = Token> {
    // Another program on this machine may have set a cookie that is not ASCII.
    let lines = headers.get_all(COOKIE).into_iter();
    let cookies = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    cookies.filter_map(|cookie| {
        let (name, value) = str::from_utf8(cookie).ok()?.trim().split_once('=')?;
        (name == COOKIE_NAME).then(|| Token::given(value))
    })
}

fn cookie(token: Option<&Token>, visitor: &Visitor) -> String {
    let value = token.map(Token::to_string).unwrap_or_default();
    let life = token.map_or(0, |_| SIGN_IN_LIFE.as_secs());
    let secure = if visitor.secure { "; Secure" } else { "" };
    format!("{COOKIE_NAME}={value}; Path=/host; Max-Age={life}; HttpOnly; SameSite=Strict{secure}")
}

#[derive(Deserialize)]
pub struct TokenQuery {
    #[serde(default)]
    token: String,
}

pub async fn enter(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    Query(link): Query<TokenQuery>,
    method: Method,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    // Something that only checks the link must not use it up.
    if method == Method::HEAD {
        return Ok(().into_response());
    }
    let link = Token::given(&link.token);
    let Some(token) = app.hall.console.sign_in(&link, now()).await else {
        if is_signed_in(&headers, &app.hall) {
            return Ok(Redirect::to("/host").into_response());
        }
        info!("a wrong link to the console was opened");
        return Err(forbidden(
            "That link has been used, is over ten minutes old, has been revoked, or is not whole. \
             If this browser used it, the console is at `/host`.",
        ));
    };
    let cookie = [(SET_COOKIE, cookie(Some(&token), &visitor))];
    if !may_be_cross_site(&headers) {
        return Ok((cookie, Redirect::to("/host")).into_response());
    }
    // After a click in another site, such as webmail, a redirect would go without the cookie.
    let page =
        Page::public("Signed in").with(html! { p { a href="/host" { "Open the console" } } });
    Ok((cookie, [("refresh", "0; url=/host")], page).into_response())
}

pub(super) async fn leave(mut form: Submission) -> Result<Response, Problem> {
    let everywhere = form.fields.has("everywhere");
    let title = match everywhere {
        true => "Sign out every browser?",
        false => "Sign out?",
    };
    let detail = match form.host.actor {
        Actor::Host if everywhere => {
            "Teachers are signed out too. To come back, you need a new link from `boomhall host-link`."
        }
        Actor::Host => "To come back, you need a new link from `boomhall host-link`.",
        Actor::Teacher(_) => "To come back, open your link again.",
    };
    if let Some(page) = form.unless_confirmed(Question::new(title, detail, "Sign out"), "/host") {
        return Ok(page);
    }
    let host = &form.host;
    let signed_out = match everywhere {
        true => host.app.hall.console.sign_out_everywhere(&host.actor).await,
        false => host.app.hall.console.sign_out(&host.token).await,
    };
    signed_out.map_err(Problem::failed)?;
    let cookie = [(SET_COOKIE, cookie(None, &host.visitor))];
    Ok((cookie, Redirect::to(SIGNED_OUT)).into_response())
}

pub async fn signed_out(State(app): State<Arc<App>>, headers: HeaderMap) -> Response {
    if is_signed_in(&headers, &app.hall) {
        return Redirect::to("/host").into_response();
    }
    let page = Page::public("Signed out").using(&["console.js"]);
    let content = html! {
        section #signed-out.card.narrow { h1 { "You are signed out" } (prose(HOW)) }
    };
    page.with(content).into_response()
}
