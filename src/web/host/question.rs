//! The page that asks before something is lost.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::Host;
use super::forms::{Fields, hidden};
use super::submission::Progress;
use crate::web::layout::prose;

/// The field that says yes.
pub const SURE: &str = "sure";
/// The field that says which warning the host has read.
pub const ASKED: &str = "asked";

pub struct Question {
    title: String,
    detail: String,
    /// The label of the button that goes ahead.
    answer: &'static str,
    warning: Option<Warning>,
}

/// A loss that depends on the moment, such as that of a live run.
pub struct Warning {
    /// If the answer brings another kind, the question is asked again. The text may differ, as
    /// who is playing changes faster than anybody can read.
    pub kind: &'static str,
    pub text: String,
}

/// A form that waits for the host's answer.
pub struct Pending {
    pub question: Question,
    pub fields: Fields,
    pub action: String,
    /// Where Cancel leads.
    pub back: String,
}

impl Question {
    pub fn new(title: impl Into<String>, detail: impl Into<String>, answer: &'static str) -> Self {
        Self {
            title: title.into(),
            detail: detail.into(),
            answer,
            warning: None,
        }
    }

    pub fn warn(self, warning: Option<Warning>) -> Self {
        Self { warning, ..self }
    }

    /// Whether a host who has read this kind of warning knows all that would be lost.
    pub fn is_covered_by(&self, asked: &str) -> bool {
        (self.warning.as_ref()).is_none_or(|warning| warning.kind == asked)
    }
}

pub(super) async fn page(Extension(host): Extension<Host>, Path(key): Path<String>) -> Markup {
    let progress = host
        .app
        .notes
        .submissions
        .get(&host.own_key(&key))
        .unwrap_or_default();
    let (title, detail, onward) = match &*progress.lock().await {
        Progress::Asked(pending) => return host.page(&pending.question.title, &[], ask(pending)),
        Progress::Done { address, .. } => (
            "You have answered this question",
            "Coming back to it changes nothing.",
            address.clone(),
        ),
        Progress::New => (
            "This question has expired",
            "It is too old, or the server has been restarted. See how things stand, and choose again.",
            "/host".into(),
        ),
    };
    host.page(title, &[], html! {
        section.card.narrow { h1 { (title) } p { (detail) } div.row { a.button href=(onward) { "Go on" } } }
    })
}

fn ask(pending: &Pending) -> Markup {
    let (question, warning) = (&pending.question, pending.question.warning.as_ref());
    html! {
        form #question.card.narrow method="post" action=(pending.action) {
            h1 { (question.title) }
            @if let Some(warning) = warning { p.prose.warning { strong { (warning.text) } } }
            (prose(&question.detail))
            @for (name, value) in &pending.fields.0 { (hidden(name, value)) }
            (hidden(ASKED, warning.map_or("", |warning| warning.kind)))
            div.row {
                a.button href=(pending.back) autofocus { "Cancel" }
                button.danger name=(SURE) value="yes" { (question.answer) }
            }
        }
    }
}
