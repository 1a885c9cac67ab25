//! What the console's forms have in common.

use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::Host;
use crate::web::layout::prose;

/// A form as it was sent.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.trim())
    }

    /// Empty if it is missing.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_empty()
    }
}

/// What is asked before something is lost.
pub struct Question {
    pub title: String,
    pub detail: &'static str,
    /// The label of the button that goes ahead.
    pub answer: &'static str,
}

impl Question {
    /// Gives the page that asks, unless the form is that page's.
    pub(super) fn unless_sure(&self, fields: &Fields, back: &str, host: &Host) -> Option<Response> {
        let page = || {
            host.page(
                &self.title,
                &[],
                html! {
                    form #question.card.narrow method="post" {
                        h1 { (self.title) }
                        (prose(self.detail))
                        @for (name, value) in &fields.0 { (hidden(name, value)) }
                        div.row {
                            a.button href=(back) autofocus { "Cancel" }
                            button.danger name="sure" value="yes" { (self.answer) }
                        }
                    }
                },
            )
        };
        (!fields.has("sure")).then(|| page().into_response())
    }
}

pub fn hidden(name: &str, value: impl maud::Render) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// A text field with its label.
pub fn field(label: &str, name: &str, value: &str) -> Markup {
    html! { label { (label) input name=(name) value=(value) required autocomplete="off"; } }
}

pub fn tick(label: &str, name: &str) -> Markup {
    html! { label.tick { input type="checkbox" name=(name); (label) } }
}

/// A button that names what its form asks for.
pub fn deed(word: &str, label: &str, class: &str) -> Markup {
    html! { button class=(class) name="deed" value=(word) { (label) } }
}
