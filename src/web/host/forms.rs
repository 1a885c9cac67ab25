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

/// A form as it was sent.
#[derive(Clone, Default, Deserialize)]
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

pub fn fingerprint(value: &impl Serialize) -> String {
    hex(&Sha256::digest(json!(value).to_string())[..16])
}

/// Every form that changes something has one.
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

/// A button that names what its form asks for.
pub fn deed(word: &str, label: &str, class: &str) -> Markup {
    html! { button class=(class) name="deed" value=(word) { (label) } }
}
