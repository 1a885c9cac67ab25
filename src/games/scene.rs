//! What a game gives to a page that draws it: its scene, its figures and its guide.

use serde_json::{Map, Value};

/// What the picture shows and no more, as data. A page is sent only the fields that change.
pub type Scene = Map<String, Value>;

pub fn scene<const N: usize>(fields: [(&str, Value); N]) -> Scene {
    Scene::from_iter(fields.map(|(name, value)| (name.into(), value)))
}

/// A number of the status line.
pub struct Figure {
    pub label: &'static str,
    pub value: String,
    /// The figure is shown in red, as when time runs short.
    pub is_alarming: bool,
}

impl Figure {
    pub fn new(label: &'static str, value: impl ToString) -> Self {
        Self {
            label,
            value: value.to_string(),
            is_alarming: false,
        }
    }

    pub fn alarming_if(self, is_alarming: bool) -> Self {
        Self {
            is_alarming,
            ..self
        }
    }
}

/// A game in the words of a page that draws it. Sprites go by their names in `sprites.svg`.
#[derive(Debug)]
pub struct Guide {
    /// Fits a phone's line.
    pub title: &'static str,
    pub sprite: &'static str,
    /// Opens a run and its rules.
    pub goal: &'static str,
    /// Each sprite with what it means.
    pub legend: &'static [(&'static str, &'static str)],
    pub rules: &'static [&'static str],
    /// How to play with a keyboard and a mouse, and with fingers.
    pub keys: &'static str,
    pub touch: &'static str,
}
