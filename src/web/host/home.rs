//! The console's first page: the list of tournaments.

use axum::Extension;
use maud::{Markup, html};

use super::Host;
use crate::screen::count;
use crate::util::slug;

pub(super) async fn page(Extension(host): Extension<Host>) -> Markup {
    let all = host.app.hall.tournaments.list();
    let content = html! {
        div.spread {
            h1 { "Tournaments" }
            a.button.primary href="/host/new" { "New tournament" }
        }
        div #list data-live {
            @if all.is_empty() {
                div.card {
                    h2 { "A tournament takes one lesson" }
                    ol {
                        li { "Upload or paste your class list, and pick the rounds." }
                        li { "Print the seat slips, and put the projector's page on the wall." }
                        li { "Start. Each student plays in a browser, or by telnet or SSH." }
                        li { "Download your list with a column of marks." }
                    }
                }
            }
            div.tiles {
                @for one in all.iter().rev() {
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
    host.page("Tournaments", &["live.js"], content)
}
