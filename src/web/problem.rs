//! Error pages.

use std::fmt::{Display, Write};

use axum::body::{Body, to_bytes};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use super::layout::{Page, prose};
use super::{MAX_FORM_BYTES, guard};
use crate::hall::Refusal;

const HTML: &str = "text/html; charset=utf-8";

pub struct Problem {
    status: StatusCode,
    text: String,
}

impl Problem {
    pub fn new(status: StatusCode, text: impl Display) -> Self {
        let text = format!("{text:#}");
        Self { status, text }
    }

    pub fn refused(refusal: &Refusal) -> Self {
        let status = match refusal {
            Refusal::Full | Refusal::AddressFull => StatusCode::SERVICE_UNAVAILABLE,
            Refusal::Banned(_) => StatusCode::FORBIDDEN,
            Refusal::TooFast { .. } => StatusCode::TOO_MANY_REQUESTS,
        };
        Self::new(status, refusal)
    }

    pub fn missing(text: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, text)
    }

    pub fn failed(text: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, text)
    }

    /// A raw HTTP response, for a client that is refused before its request is read.
    pub fn to_http(&self) -> Vec<u8> {
        let body = self.page().into_string();
        let mut head = format!("HTTP/1.1 {}\r\ncontent-type: {HTML}\r\n", self.status);
        for (name, value) in guard::HEADERS {
            let _ = write!(head, "{name}: {value}\r\n");
        }
        format!("{head}content-length: {}\r\n\r\n{body}", body.len()).into()
    }

    fn page(&self) -> Markup {
        let title = match self.status {
            StatusCode::FORBIDDEN => "You cannot come in this way",
            StatusCode::NOT_FOUND => "There is nothing here",
            StatusCode::SERVICE_UNAVAILABLE => "Not available just now",
            StatusCode::TOO_MANY_REQUESTS => "Too busy just now",
            status if status.is_server_error() => "The server has a problem",
            _ => "That did not work",
        };
        Page::public(title).with(html! {
            section.card.narrow {
                p.eyebrow { (self.status) }
                h1 { (title) }
                div #problem { (prose(&self.text)) }
            }
        })
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, self.page()).into_response()
    }
}

pub async fn not_found() -> Problem {
    Problem::missing(
        "No page has that address. The games are at `/`, and the leaderboards at `/board`.",
    )
}

/// Turns axum's own plain-text errors into error pages.
pub async fn as_page(response: Response) -> Response {
    let content_type = response.headers().get(CONTENT_TYPE);
    let is_page = content_type.is_some_and(|it| it == HTML);
    if is_page || response.status() < StatusCode::BAD_REQUEST {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let body = to_bytes(body, 4096).await.unwrap_or_default();
    let original = String::from_utf8_lossy(&body);
    let text = match parts.status {
        StatusCode::PAYLOAD_TOO_LARGE => format!("A form may take {} KiB.", MAX_FORM_BYTES / 1024),
        StatusCode::METHOD_NOT_ALLOWED => "This address does not take that method.".into(),
        _ if ["Failed to deserialize", "Invalid URL"]
            .iter()
            .any(|it| original.starts_with(it)) =>
        {
            "A part of that address or form cannot be read, such as a word where a number belongs. \
             Check it for a typo, or go back and follow the link again."
                .into()
        }
        _ => original.into(),
    };
    parts.headers.remove(CONTENT_LENGTH);
    let html = HeaderValue::from_static(HTML);
    parts.headers.insert(CONTENT_TYPE, html);
    let page = Problem::new(parts.status, text).page();
    Response::from_parts(parts, Body::from(page.into_string()))
}
