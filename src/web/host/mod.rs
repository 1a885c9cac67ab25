//! `/host`: the console. It runs the same commands as the command line.

mod access;
mod class;
mod create;
mod downloads;
mod forms;
mod home;
mod lesson;
mod list_upload;
mod marks;
mod players;
mod question;
mod report;
mod rounds;
mod server;
mod slips;
mod student;
mod submission;
mod teachers;
mod tournament_forms;
mod tournament_questions;
mod watch;
mod wording;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use maud::{Markup, html};

pub use access::is_signed_in;
pub use list_upload::MAX_UPLOAD_BYTES;

use self::submission::Submissions;
use super::layout::{Page, prose};
use super::visitor::Visitor;
use super::{App, Problem};
use crate::hall::class::Class;
use crate::hall::tournament::Tournament;
use crate::hall::{Actor, Token};
use crate::util::{lock, slug};

pub fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    let upload = DefaultBodyLimit::max(MAX_UPLOAD_BYTES);
    let create = get(create::page).post(create::submit).layer(upload);
    let lesson = get(lesson::page).post(tournament_forms::submit);
    let from_host_machine = from_fn_with_state(Arc::clone(app), access::from_host_machine);
    let only_host = Router::new()
        .route("/host/players", get(players::page).post(players::submit))
        .route("/host/server", get(server::page).post(server::submit))
        .route("/host/teachers", get(teachers::page).post(teachers::submit))
        .route_layer(from_fn(access::only_host));
    Router::new()
        .merge(only_host)
        .merge(class::routes())
        .route("/host", get(home::page))
        .route("/host/", get(Redirect::to("/host")))
        .route("/host/confirm/{key}", get(question::page))
        .route("/host/leave", post(access::leave))
        .route("/host/new", create)
        .route("/host/replay/{run}", get(watch::replay_page))
        .route("/host/replay/{run}/socket", get(watch::replay))
        .route("/host/t/{name}", lesson)
        .route("/host/t/{name}/report", get(report::of_tournament))
        .route("/host/t/{name}/rounds", get(rounds::page))
        .route("/host/t/{name}/marks", get(marks::of_tournament))
        .route("/host/t/{name}/slips", get(slips::of_tournament))
        .route("/host/t/{name}/files/{file}", get(downloads::of_tournament))
        .route("/host/t/{name}/seats/{seat}", get(student::page))
        .route("/host/t/{name}/seats/{seat}/socket", get(watch::student))
        .route_layer(from_fn_with_state(Arc::clone(app), access::signed_in))
        .route("/host/enter", get(access::enter))
        .route(access::SIGNED_OUT, get(access::signed_out))
        .route_layer(from_host_machine)
}

/// The message after a form: what was done, or why nothing was.
type Note = Result<String, String>;

/// What came of the console's forms.
#[derive(Default)]
pub struct Notes {
    /// Each browser's last note, until a page has shown it. It may hold a code or a key, so it
    /// is not put in an address.
    unread: Mutex<HashMap<[u8; 32], Note>>,
    submissions: Submissions,
}

/// A request from the host or a teacher, who is signed in.
#[derive(Clone)]
struct Host {
    app: Arc<App>,
    visitor: Visitor,
    token: Token,
    actor: Actor,
    /// The request is an open page's poll for updates, which must not use up the note.
    polling: bool,
}

impl Host {
    /// Another teacher's tournament is as good as missing.
    fn tournament(&self, name: &str) -> Result<Arc<Tournament>, Problem> {
        let found = self
            .app
            .hall
            .tournaments
            .named(name)
            .ok()
            .filter(|it| it.is_open_to(&self.actor));
        found.ok_or_else(|| {
            Problem::missing(format!(
                "There is no tournament {name:?}. `/host` lists them all."
            ))
        })
    }

    fn class(&self, name: &str) -> Result<Arc<Class>, Problem> {
        let missing = |_| {
            Problem::missing(format!(
                "There is no class {name:?}. `/host` lists them all."
            ))
        };
        self.app
            .hall
            .classes
            .named(name, &self.actor)
            .map_err(missing)
    }

    /// Goes to a page that shows the note, and that is safe to reload.
    fn redirect_with(&self, note: Note, address: &str) -> Response {
        lock(&self.app.notes.unread).insert(self.token.hash(), note);
        Redirect::to(address).into_response()
    }

    fn page(&self, title: &str, files: &[&'static str], content: Markup) -> Markup {
        let note = (!self.polling).then(|| lock(&self.app.notes.unread).remove(&self.token.hash()));
        self.frame(title).using(files).with(html! {
            @match note.flatten() {
                Some(Ok(text)) => div #note.note role="status" { (prose(&text)) },
                Some(Err(text)) => div #note.note.bad role="alert" { (prose(&text)) },
                None => {}
            }
            (content)
        })
    }

    fn frame<'a>(&self, title: &'a str) -> Page<'a> {
        let page = Page::public(title).using(&["host.css", "console.js"]);
        page.links(html! {
            a href="/host" { "Classes and tournaments" }
            @match &self.actor {
                Actor::Host => {
                    a href="/host/teachers" { "Teachers" }
                    a href="/host/players" { "Players" }
                    a href="/host/server" { "Server" }
                }
                Actor::Teacher(teacher) => span.muted { bdi { (teacher.name) } },
            }
            form method="post" action="/host/leave" { button.link { "Sign out" } }
        })
    }
}

/// The link above a page's title.
fn back_link(address: &str, name: &str) -> Markup {
    html! { p.eyebrow { a href=(address) { "← " bdi { (name) } } } }
}

fn class_address(name: &str) -> String {
    format!("/host/c/{}", slug(name))
}

fn address_of(tournament: &Tournament) -> String {
    format!("/host/t/{}", tournament.slug())
}
