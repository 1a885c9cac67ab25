//! A run as data, for renderers that do not draw cells.

use serde::Serialize;

use super::{Kind, World};

/// What a viewer may know of a run of any game. It serialises as one flat object.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GameView {
    #[serde(flatten)]
    pub kind: Kind,
    /// `won` and `points` are `None` until the run is over.
    pub won: Option<bool>,
    pub points: Option<i32>,
    /// The fields of the game's own view struct.
    #[serde(flatten)]
    details: serde_json::Value,
}

impl GameView {
    pub fn new(kind: Kind, world: &dyn World) -> Self {
        let outcome = world.outcome();
        Self {
            kind,
            won: outcome.map(|outcome| outcome.won),
            points: outcome.map(|outcome| outcome.points),
            details: world.view(),
        }
    }
}
