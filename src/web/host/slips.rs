//! Seat slips, to print and cut apart.

use std::net::IpAddr;

use axum::Extension;
use axum::extract::{Path, Query};
use axum::http::Uri;
use maud::{Markup, html};
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::wording::Console;
use super::{Host, address_of, back_link, class_address};
use crate::hall::tournament::SeatSlip;
use crate::web::{Problem, qr};

#[derive(Deserialize)]
pub(super) struct Only {
    seat: Option<usize>,
    /// This seat and all later ones.
    from: Option<usize>,
}

pub(super) async fn of_tournament(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Query(only): Query<Only>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let slips = tournament.slips().await;
    let (listing, slips) = slips.map_err(|error| Problem::failed(Console::explain(&error)))?;
    page(host, listing.name, address_of(&tournament), slips, &only).await
}

pub(super) async fn of_class(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Query(only): Query<Only>,
) -> Result<Markup, Problem> {
    let class = host.class(&name)?;
    page(
        host,
        class.name().into(),
        class_address(class.name()),
        class.slips(),
        &only,
    )
    .await
}

/// Whether an address means the machine that it is opened on.
fn is_loopback(site: &str) -> bool {
    let host = site
        .parse::<Uri>()
        .ok()
        .and_then(|uri| uri.host().map(|it| it.trim_matches(['[', ']']).to_owned()));
    host.is_some_and(|host| {
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}

async fn page(
    host: Host,
    owner: String,
    back: String,
    mut slips: Vec<SeatSlip>,
    only: &Only,
) -> Result<Markup, Problem> {
    slips.retain(|slip| {
        only.seat.is_none_or(|seat| seat == slip.seat)
            && only.from.is_none_or(|first| first <= slip.seat)
    });
    let site = host.app.site_for(&host.visitor);
    let telnet = host
        .app
        .hall
        .settings
        .addresses
        .get()
        .map(|it| it.command("telnet"));
    let write = move || {
        host.page("Seat slips", &["live.js"], html! {
        (back_link(&back, &owner))
        div.spread { h1 { "Seat slips" } button #print.primary type="button" { "Print" } }
        p.muted {
            @if slips.is_empty() { "Nobody has a seat yet. With no class list, students need only the code on the projector's page." }
            @else { "Hand each out by itself: whoever has a code can play as that student. The slips lead to " code { (site) } ", so print them on the network that the class will use." }
        }
        @if is_loopback(&site) {
            div #loopback.note.bad role="alert" { p {
                "These slips open nowhere else, as " code { (site) } " means the machine that it is typed on. "
                "Connect the server to the class's network, and have its host let it listen there or give it a public address. Then print."
            } }
        }
        div.slips {
            @for slip in &slips {
                div.slip {
                    // What follows the # is not sent with the request, so no proxy logs it.
                    (qr::picture(&format!("{site}/#join={}", slip.code), "A QR code that takes this seat"))
                    div {
                        strong { bdi { (slip.name) } }
                        small { bdi { (owner) } ", seat " (slip.seat) @if !slip.id.is_empty() { ", " (slip.id) } }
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
