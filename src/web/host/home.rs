//! The console's first page: the classes and the tournaments.

use axum::Extension;
use maud::{Markup, html};

use super::{Host, class_address};
use crate::hall::class::ClassListing;
use crate::hall::tournament::Stage;
use crate::screen::count;
use crate::util::slug;

pub(super) async fn page(Extension(host): Extension<Host>) -> Markup {
    let (archived, classes): (Vec<_>, Vec<_>) = host
        .app
        .hall
        .classes
        .list(&host.actor)
        .into_iter()
        .rev()
        .partition(|it| it.archived);
    let mut tournaments = host.app.hall.tournaments.list(&host.actor);
    // A class's page has its other tournaments.
    tournaments.retain(|it| {
        it.class.is_none() || matches!(it.headline.stage, Stage::Open | Stage::Between)
    });
    let content = html! {
        div.spread {
            h1 { "Classes" }
            a.button.primary href="/host/new-class" { "New class" }
        }
        div #classes.stack data-live {
            @if classes.is_empty() {
                div.card {
                    h2 { "A class lasts a term" }
                    ol {
                        li { "Upload or paste your class list, and print each student's one code." }
                        li { "Set homework, hold tournaments, or have their programs play." }
                        li { "Download one total for your school's system." }
                    }
                }
            }
            div.tiles { @for class in &classes { (tile(class)) } }
            @if !archived.is_empty() { h2 { "Archived" } div.tiles { @for class in &archived { (tile(class)) } } }
        }
        div.spread.apart {
            h2 { "Tournaments" }
            a.button href="/host/new" { "New tournament" }
        }
        div #list.stack data-live {
            @if tournaments.is_empty() {
                p.muted { "For a single lesson you need no class. Pick the rounds, hand out the slips or project one code, and get your list back with marks." }
            }
            div.tiles {
                @for one in tournaments.iter().rev() {
                    a.tile href={ "/host/t/" (slug(&one.name)) } {
                        strong { bdi { (one.name) } }
                        span.muted { (count(one.seats, "seat")) ". " (one.headline) "." }
                        span.go { "Open" }
                    }
                }
            }
        }
        form.foot method="post" action="/host/leave" {
            button.link name="everywhere" value="yes" { "Sign out every browser" }
        }
    };
    host.page("Classes and tournaments", &["live.js"], content)
}

fn tile(class: &ClassListing) -> Markup {
    html! {
        a.tile href=(class_address(&class.name)) {
            strong { bdi { (class.name) } }
            span.muted { (count(class.students, "student")) "." @if !class.teachers.is_empty() { " " bdi { (class.teachers.join(", ")) } } }
            span.go { "Open" }
        }
    }
}
