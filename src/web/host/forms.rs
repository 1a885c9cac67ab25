//! What the console's forms have in common.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::hall::Token;
use crate::util::hex;

/// The field by which a second copy of a form is known.
pub const FORM_ID: &str = "form_id";
/// The field with a [`fingerprint`] of the state that a form was shown in.
pub const SHOWN: &str = "shown";
/// The field in which a button names what its form asks for.
pub const ACTION: &str = "deed";

/// A form as it was sent.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.trim())
    }

    /// A field's first value, or the empty string if the form lacks the field.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_empty()
    }
}

pub fn fingerprint(value: &impl Serialize) -> String {
    hex(&Sha256::digest(json!(value).to_string())[..16])
}

/// The hidden ID of a form that changes something.
pub fn form_id() -> Markup {
    hidden(FORM_ID, Token::random().to_string())
}

pub fn hidden(name: &str, value: impl maud::Render) -> Markup {
    html! { input type="hidden" name=(name) value=(value) autocomplete="off"; }
}

/// A text field with its label.
pub fn field(label: &str, name: &str, value: &str) -> Markup {
    html! { label { (label) input name=(name) value=(value) required autocomplete="off"; } }
}

pub fn tick(label: &str, name: &str) -> Markup {
    html! { label.tick { input type="checkbox" name=(name); (label) } }
}

pub fn submit_button(word: &str, label: &str, class: &str) -> Markup {
    html! { button class=(class) name=(ACTION) value=(word) { (label) } }
}
