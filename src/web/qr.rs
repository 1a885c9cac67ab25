//! QR codes, as pictures inside a page.

use std::fmt::Write;

use maud::{Markup, html};
use qrcode::{Color, QrCode};

/// The light margin that the standard asks for, in modules.
const QUIET_ZONE: usize = 4;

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
        svg.qr role="img" aria-label=(label) viewBox={ "0 0 " (side) " " (side) } shape-rendering="crispEdges" {
            rect width=(side) height=(side) fill="#fff" {}
            path d=(path) stroke="#000" {}
        }
    }
}
