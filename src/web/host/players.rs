//! The players of practice runs, with their names and keys.

use anyhow::{Result, bail};
use axum::Extension;
use axum::extract::Query;
use axum::response::Response;
use maud::{Markup, html};

use super::Host;
use super::forms::{ACTION, Fields, field, form_id, hidden, submit_button};
use super::question::Question;
use super::submission::Submission;
use crate::hall::ListedPlayer;
use crate::host::HostCommand;
use crate::host::commands::{RemovePlayer, RenamePlayer, ResetKey};
use crate::screen::count;
use crate::util::slug;
use crate::web::Problem;
use crate::web::layout::Paging;

const HERE: &str = "/host/players";
const PER_PAGE: usize = 50;

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Query(wanted): Query<Fields>,
) -> Result<Markup, Problem> {
    let players = host.app.hall.players.list().await;
    let mut players = players.map_err(Problem::failed)?;
    let (find, part) = (wanted.get("find"), wanted.get("find").to_lowercase());
    players.retain(|player| player.name.to_lowercase().contains(&part));
    let paging = Paging::new(wanted.get("page").parse().ok(), players.len(), PER_PAGE);
    Ok(host.page("Players", &[], html! {
        div.spread {
            h1 { "Players" }
            form.row role="search" { input type="search" name="find" value=(find) aria-label="A part of a name"; button { "Find" } }
        }
        p.muted { (count(players.len(), "player")) " with a name in practice. A tournament's students are on its own page." }
        @for player in &players[paging.items.clone()] { (entry(player)) }
        (paging.links(&format!("{HERE}?find={}&page=", slug(find))))
    }))
}

fn entry(player: &ListedPlayer) -> Markup {
    let whose = html! { (form_id()) (hidden("player", &player.name)) };
    html! {
        details.card.player {
            summary {
                strong { bdi { (player.name) } }
                @if player.online { span.tag.playing { "online" } }
                @if player.protected { span.tag { "protected" } }
                span.muted { (count(player.runs, "run")) @if let Some(last) = &player.last_run { ", the last at " (last) " UTC" } }
            }
            div.row {
                form.row method="post" action=(HERE) { (whose) (field("Name", "name", &player.name)) (submit_button("rename", "Rename", "")) }
                form.row method="post" action=(HERE) {
                    (whose)
                    @if player.online { a.button href={ "/?watch=" (slug(&player.name)) } { "Watch" } }
                    (submit_button("reset-key", "New key", ""))
                    @if player.protected { (submit_button("open", "Make it an open name", "")) }
                    (submit_button("remove", "Delete", "danger"))
                }
            }
        }
    }
}

pub(super) async fn submit(mut form: Submission) -> Response {
    let asked = question(form.fields.get(ACTION), form.fields.get("player"));
    if let Some(page) = asked.and_then(|question| form.unless_confirmed(question, HERE)) {
        return page;
    }
    let result = execute(&form.fields, &form.host).await;
    form.finish(result, HERE)
}

async fn execute(fields: &Fields, host: &Host) -> Result<String> {
    let (player, hall) = (fields.get("player"), &host.app.hall);
    let name = player.to_owned();
    Ok(match fields.get(ACTION) {
        "rename" => {
            let (old, new) = (name, fields.get("name").into());
            RenamePlayer { old, new }.spawn(hall).await?;
            format!("Renamed {player} to {}.", fields.get("name"))
        }
        word @ ("reset-key" | "open") => {
            let open = word == "open";
            match (ResetKey { name, open }).spawn(hall).await? {
                Some(key) => {
                    format!("Key: `{key}`\nGive it to {player}. It cannot be shown again.")
                }
                None => format!("{player} is an open name now."),
            }
        }
        "remove" => {
            RemovePlayer { name }.spawn(hall).await?;
            format!("Removed {player}.")
        }
        _ => bail!("that form asks for nothing that the console knows"),
    })
}

fn question(action: &str, player: &str) -> Option<Question> {
    let (title, detail, answer) = match action {
        "reset-key" => (
            format!("Give {player} a new key?"),
            "The old key and any SSH keys stop working, and they are disconnected.",
            "Replace the key",
        ),
        "open" => (
            format!("Make {player} an open name?"),
            "Anybody can then use it, and they are disconnected.",
            "Open the name",
        ),
        "remove" => (
            format!("Delete {player}?"),
            "Their key, their runs, finished or not, and their places on the boards go for good.",
            "Delete for good",
        ),
        _ => return None,
    };
    Some(Question::new(title, detail, answer))
}
