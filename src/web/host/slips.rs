//! Seat slips, to print and cut apart.

use axum::Extension;
use axum::extract::{Path, Query};
use maud::{Markup, html};
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::wording::Console;
use super::{Host, address_of};
use crate::web::{Problem, qr};

#[derive(Deserialize)]
pub(super) struct Only {
    seat: Option<usize>,
}

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Query(only): Query<Only>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let slips = tournament.slips().await;
    let (listing, mut slips) = slips.map_err(|error| Problem::failed(Console::explain(&error)))?;
    slips.retain(|slip| only.seat.is_none_or(|seat| seat == slip.seat));
    let site = host.app.site_for(&host.visitor);
    let telnet = listing.addresses.as_ref().map(|it| it.command("telnet"));
    let write = move || {
        host.page("Seat slips", &["live.js"], html! {
        p.eyebrow { a href=(address_of(&tournament)) { "← " bdi { (listing.name) } } }
        div.spread { h1 { "Seat slips" } button #print.primary type="button" { "Print" } }
        p.muted {
            @if slips.is_empty() { "Nobody has a seat yet. With no class list, students need only the code on the projector's page." }
            @else { "Hand each out by itself: whoever has a code can play as that student. The slips lead to " code { (site) } ", so print them on the network that the class will use." }
        }
        div.slips {
            @for slip in &slips {
                div.slip {
                    // What follows the # is not sent with the request, so no proxy logs it.
                    (qr::picture(&format!("{site}/#join={}", slip.code), "A QR code that takes this seat"))
                    div {
                        strong { bdi { (slip.name) } }
                        small { bdi { (listing.name) } ", seat " (slip.seat) @if !slip.id.is_empty() { ", " (slip.id) } }
                        span { "Open " b { (site.trim_start_matches("http://")) } " and type" }
                        code { "join " (slip.code) }
                        @if let Some(telnet) = &telnet { small { "Or: " (telnet) } }
                    }
                }
            }
        }
    })
    };
    // The QR codes of a large class take a second to draw.
    spawn_blocking(write).await.map_err(Problem::failed)
}
