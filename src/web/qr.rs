//! QR codes, as pictures inside a page, and as a file for a room's invitation.

use std::fmt::Write;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use qrcode::{Color, QrCode};

use super::visitor::Visitor;
use super::{App, problem};
use crate::hall::rooms::RoomCode;

/// The light margin that the standard asks for, in modules.
const QUIET_ZONE: usize = 4;

/// Answers for any code, so that it does not tell which rooms there are.
pub async fn of_room(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
    Path(code): Path<String>,
) -> Response {
    let Some(code) = RoomCode::parse(&code) else {
        return problem::not_found().await.into_response();
    };
    let svg = picture(
        &code.link(&app.site_for(&visitor)),
        "A QR code that opens this room",
    );
    ([(CONTENT_TYPE, "image/svg+xml")], svg.into_string()).into_response()
}

/// Gives nothing for a text that is too long for any code.
pub fn picture(text: &str, label: &str) -> Markup {
    let Ok(code) = QrCode::new(text) else {
        return html! {};
    };
    let (width, mut path) = (code.width(), String::new());
    for (y, row) in (QUIET_ZONE..).zip(code.into_colors().chunks(width)) {
        let mut x = QUIET_ZONE;
        for run in row.chunk_by(Color::eq) {
            if run[0] == Color::Dark {
                let _ = write!(path, "M{x} {y}.5h{}", run.len());
            }
            x += run.len();
        }
    }
    let side = width + 2 * QUIET_ZONE;
    html! {
        svg.qr xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(label) viewBox={ "0 0 " (side) " " (side) } shape-rendering="crispEdges" {
            rect width=(side) height=(side) fill="#fff" {}
            path d=(path) stroke="#000" {}
        }
    }
}
