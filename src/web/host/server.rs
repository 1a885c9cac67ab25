//! The server's health, who is on it, notices and bans.

use anyhow::{Result, bail};
use axum::Extension;
use axum::extract::Query;
use axum::response::Response;
use maud::{Markup, html};
use tokio::time::timeout;

use super::Host;
use super::forms::{
    ACTION, Fields, SHOWN, field, fingerprint, form_id, hidden, submit_button, tick,
};
use super::question::Question;
use super::submission::Submission;
use super::wording::Console;
use crate::hall::{Connected, Health};
use crate::host::{HostCommand, commands, health_summary, span};
use crate::screen::count;
use crate::store::{Ban, DISK_WAIT};
use crate::util::slug;
use crate::web::layout::Paging;

const HERE: &str = "/host/server";
const PER_PAGE: usize = 50;

pub(super) async fn page(Extension(host): Extension<Host>, Query(wanted): Query<Fields>) -> Markup {
    let hall = &host.app.hall;
    // The health check writes to the database. If that is slow, the page's next poll waits for it.
    let health = match host.polling {
        true => Some(Health::of(hall).await),
        false => timeout(DISK_WAIT, Health::of(hall)).await.ok(),
    };
    let (mut all, mut bans) = (hall.connections.list(), hall.bans.list());
    let (find, part) = (wanted.get("find"), wanted.get("find").to_lowercase());
    all.retain(|one| format!("{} {}", one.title().to_lowercase(), one.address).contains(&part));
    bans.retain(|ban| ban.target.to_lowercase().contains(&part));
    let paging = Paging::new(wanted.get("page").parse().ok(), all.len(), PER_PAGE);
    host.page("Server", &["live.js"], html! {
        div.spread {
            h1 { "Server" }
            form.row role="search" { input type="search" name="find" value=(find) aria-label="A part of a name or an address"; button { "Find" } }
        }
        div.pair {
            section #health.card data-live {
                @if let Some(health) = &health {
                    dl { @for (label, text) in health_summary(health) {
                        dt { (label) } dd.warning[label == "Restart" || label == "Saving" && !health.saving] { (text) }
                    } }
                } @else { p.warning { "The database is slow to answer. Checking whether results can be saved…" } }
            }
            div.stack {
                form.card method="post" action=(HERE) {
                    (form_id())
                    (field("A notice to every player, in up to 130 characters", "text", ""))
                    div { (submit_button("notice", "Send", "primary")) }
                }
                form.card method="post" action=(HERE) {
                    (form_id())
                    (field("A name, an address or a network to ban", "target", ""))
                    label { "The reason that they are shown, if any" input name="reason" autocomplete="off"; }
                    div.row { (submit_button("ban", "Ban", "danger")) (tick("It is a name, whatever it looks like", "is_name")) }
                }
            }
        }
        // Rows that moved by themselves could put another player's button under a finger.
        section #connected.card {
            div.spread { h2 { (count(all.len(), "connection")) } a href={ (HERE) "?find=" (slug(find)) } { "Refresh" } }
            @if !all.is_empty() { table { @for one in &all[paging.items.clone()] { (connection(one)) } } }
            (paging.links(&format!("{HERE}?find={}&page=", slug(find))))
        }
        @if !bans.is_empty() {
            section #bans.card {
                h2 { (count(bans.len(), "ban")) }
                table { @for ban in bans.iter().rev().take(PER_PAGE) { (banned(ban)) } }
                @if bans.len() > PER_PAGE { p.muted { "These are the newest. Find shows others." } }
            }
        }
    })
}

fn connection(one: &Connected) -> Markup {
    html! {
        tr {
            td.wide { bdi { (one.title()) } small.muted { (one.address) " by " (one.listener) ", for " (span(one.seconds)) } }
            td { form method="post" action=(HERE) {
                (form_id()) (hidden("who", format!("#{}", one.connection))) (hidden(SHOWN, identity(one)))
                (submit_button("disconnect", "Disconnect", ""))
            } }
        }
    }
}

/// A connection's number alone may be somebody else's after a restart, or at a shared computer.
fn identity(one: &Connected) -> String {
    fingerprint(&(one.title(), one.address))
}

fn banned(ban: &Ban) -> Markup {
    html! {
        tr {
            td.wide { bdi { (ban.target) } small.muted { "Since " (ban.since) " UTC. " bdi { (ban.reason.as_deref().unwrap_or_default()) } } }
            td { form method="post" action=(HERE) {
                (form_id()) (hidden("target", &ban.target))
                @if ban.kind == "name" { (hidden("is_name", "yes")) }
                (submit_button("unban", "Lift", ""))
            } }
        }
    }
}

pub(super) async fn submit(mut form: Submission) -> Response {
    let question = (form.fields.get(ACTION) == "ban").then(|| Question::new(
        format!("Ban {}?", form.fields.get("target")),
        "They are disconnected, and kept out until you lift the ban. A whole school may share one address.",
        "Ban",
    ));
    if let Some(page) = question.and_then(|question| form.unless_confirmed(question, HERE)) {
        return page;
    }
    let result = execute(&form).await.map(Console::reword);
    form.finish(result, HERE)
}

async fn execute(form: &Submission) -> Result<String> {
    let (fields, hall) = (&form.fields, &form.host.app.hall);
    let [text, who, target, reason] =
        ["text", "who", "target", "reason"].map(|it| fields.get(it).into());
    let is_name = fields.has("is_name");
    match fields.get(ACTION) {
        "notice" => commands::Notice { text }.spawn(hall).await,
        "disconnect" => {
            let mut all = hall.connections.list().into_iter();
            if let Some(one) = all.find(|one| format!("#{}", one.connection) == who) {
                let now = format!("That connection is now {}", one.title());
                form.check_shown(&identity(&one), &now)?;
            }
            commands::Disconnect { who }.spawn(hall).await
        }
        "ban" => {
            let ban = commands::Ban {
                target,
                is_name,
                reason,
            };
            ban.spawn(hall).await
        }
        "unban" => commands::Unban { target, is_name }.spawn(hall).await,
        _ => bail!("that form asks for nothing that the console knows"),
    }
}
