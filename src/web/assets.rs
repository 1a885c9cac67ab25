//! The scripts, the style sheets and the icon, which are built into the program.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

use super::problem;
use crate::util::hex;

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("assets/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "base.css",
    "game.css",
    "host.css",
    "lanes.css",
    "projector.css",
    "race.css",
    "screen.css",
    "stage.css",
    "terminal.css",
    "icon.svg",
    "address.js",
    "board.js",
    "board-input.js",
    "bomberman.js",
    "bounce.js",
    "buttons.js",
    "canvas.js",
    "connection.js",
    "console.js",
    "controls.js",
    "create.js",
    "dom.js",
    "draft.js",
    "game.js",
    "input.js",
    "lanes.js",
    "link.js",
    "live.js",
    "marks.js",
    "memory.js",
    "morph.js",
    "park.js",
    "paths.js",
    "projector.js",
    "refill.js",
    "rounds.js",
    "screen.js",
    "settle.js",
    "sound.js",
    "steering.js",
    "terminal.js",
    "theme.js",
    "watch.js"
];

/// A hash of all assets. It is in each one's URL, so that a browser may cache them for ever.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let texts = FILES.iter().map(|(_, text)| text);
    let all = texts.fold(Sha256::new(), Sha256::chain_update);
    hex(&all.finalize()[..6])
});

pub fn url(file: &str) -> String {
    format!("/assets/{}/{file}", *VERSION)
}

pub async fn file(Path((version, name)): Path<(String, String)>) -> Response {
    let Some(&(_, text)) = FILES.iter().find(|(known, _)| *known == name) else {
        return problem::not_found().await.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let caching = match version == *VERSION {
        true => "public, max-age=31536000, immutable",
        false => "no-store",
    };
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, caching)], text).into_response()
}
