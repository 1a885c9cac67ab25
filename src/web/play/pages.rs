//! The HTML that the two pages start with. Their WebSockets bring the rest.

use axum::extract::Query;
use maud::{Markup, PreEscaped, html};
use serde::Deserialize;

use crate::web::layout::Page;

const SPRITES: &str = include_str!("../assets/sprites.svg");

pub async fn game() -> Markup {
    let bar = html! {
        (PreEscaped(SPRITES))
        header {
            div #who {}
            div #settings popover {
                div #account {}
                label.switch { "Sound" input #sound type="checkbox"; }
                label.switch {
                    "Theme"
                    select #theme {
                        option value="" { "Automatic" }
                        option value="light" { "Light" }
                        option value="dark" { "Dark" }
                    }
                }
            }
        }
    };
    let page = Page::bare("Play", "game").header(bar);
    page.using(&["game.css", "stage.css", "lanes.css", "race.css", "game.js"]).with(html! {
        div #status {}
        div #card {}
        div #stage {
            div #board tabindex="0" role="application" aria-label="The map. The arrow keys walk." hidden {}
            canvas #overview aria-hidden="true" hidden {}
            canvas #picture role="img" aria-label="The game's picture" hidden {}
        }
        div #pad {}
        div #confirm hidden {
            button #confirm-step.primary type="button" { "Step here" }
            button #confirm-flag type="button" { "Flag" }
            button #confirm-cancel type="button" { "Cancel" }
        }
        div #content { h1.muted { "Connecting…" } }
        div #lanes {}
        div #speech.unseen aria-live="polite" {}
        (notice())
    })
}

/// What a link asks the grid to show.
#[derive(Deserialize)]
pub struct OpeningQuery {
    watch: Option<String>,
    replay: Option<String>,
}

pub async fn terminal(Query(query): Query<OpeningQuery>) -> Markup {
    let line = match (query.watch, query.replay) {
        (Some(player), _) => Some(format!("watch {player}")),
        (None, run) => run.map(|run| format!("replay {run}")),
    };
    let page = Page::public("Terminal").links(html! {
        a.away href="/" { "Web game" }
        a.away href="/board" { "Leaderboards" }
    });
    grid(page, "/play", line.as_deref())
}

/// With a `line`, the page types that once it is in.
pub fn grid(page: Page<'_>, socket: &str, line: Option<&str>) -> Markup {
    let files = ["screen.css", "terminal.css", "terminal.js"];
    page.class("play").using(&files).with(html! {
        h1.unseen { "Boomhall in a terminal" }
        div #stage data-socket=(socket) data-line=[line] {
            div #screen.screen role="region" aria-label="The game's screen" {}
            (notice())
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

/// What the page says while it has no connection.
fn notice() -> Markup {
    html! {
        div #notice.card role="alert" hidden {
            h1.unseen { "Not connected" }
            p #notice-text {}
            div #answers.row {}
        }
        noscript { p.card { "This page needs JavaScript. Without it, play by telnet or SSH." } }
    }
}
