//! What the console's forms have in common.

use anyhow::{Context, Result};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::games::{GameId, Kind};
use crate::hall::Token;
use crate::store::Correction;
use crate::text::{parse_number, parse_whole};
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

    /// `None` for an empty field.
    pub fn text(&self, name: &str) -> Option<String> {
        self.has(name).then(|| self.get(name).into())
    }

    /// `what` names the field in the error.
    pub fn number(&self, name: &str, what: &str) -> Result<f64> {
        let typed = self.get(name);
        parse_number(typed.trim_end_matches('%'))
            .with_context(|| format!("{what} is a number, and {typed:?} is none"))
    }

    pub fn whole_number(&self, name: &str, what: &str) -> Result<usize> {
        let typed = self.get(name);
        parse_whole(typed)
            .with_context(|| format!("{what} is a whole number, and {typed:?} is none"))
    }

    /// The fields of [`details`] that differ from what they showed.
    pub fn correction(&self) -> Correction {
        let changed = |name: &str| {
            Some(self.get(name))
                .filter(|&it| it != self.get(&format!("old_{name}")))
                .map(String::from)
        };
        Correction {
            name: changed("name"),
            id: changed("id"),
            email: changed("email"),
        }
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

/// A text field that may stay empty. `hint` stands in it then.
pub fn optional(label: &str, name: &str, value: &str, hint: &str) -> Markup {
    html! { label { (label) input name=(name) value=(value) placeholder=(hint) autocomplete="off"; } }
}

/// A form with one button.
pub fn form(address: &str, word: &str, label: &str, class: &str, fields: Markup) -> Markup {
    html! {
        form.row name=(word) method="post" action=(address) autocomplete="off" {
            (form_id()) (fields) (submit_button(word, label, class))
        }
    }
}

/// The fields that correct a student's name, ID and email.
pub fn details(name: &str, id: &str, email: &str) -> Markup {
    html! {
        (field("Name", "name", name)) (optional("ID", "id", id, "")) (optional("Email", "email", email, ""))
        (hidden("old_name", name)) (hidden("old_id", id)) (hidden("old_email", email))
    }
}

/// The fields of a mark that is set by hand.
pub fn mark_fields() -> Markup {
    html! { (field("Mark out of 100", "mark", "")) (field("Reason, which they see", "reason", "")) }
}

/// A list of the kinds that `is_offered` accepts. Its values are as the command line takes them.
pub fn kind_list(chosen: Option<Kind>, is_offered: fn(Kind) -> bool) -> Markup {
    html! {
        select name="kind" aria-label="Game" {
            @for game in GameId::all() {
                optgroup label=(game.about().title) {
                    @for kind in game.kinds().filter(|&kind| is_offered(kind)) {
                        option value=(kind.names().join(":")) selected[Some(kind) == chosen] {
                            (game.about().guide.title) ": " (kind.level())
                        }
                    }
                }
            }
        }
    }
}

/// What is proposed for marked work.
pub fn usual_kind() -> Option<Kind> {
    Kind::named("boom", "intermediate", "logic")
}
