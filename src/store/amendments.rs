//! What a teacher has put right by hand. The JSON of these types is a stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// All that has been changed by hand for one seat of a tournament.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Amendments {
    pub correction: Correction,
    /// By round, counted from 0.
    pub marks: BTreeMap<usize, ManualMark>,
    /// The time that was added to the make-up that is being played.
    pub make_up_added_ms: u64,
    pub log: Vec<LogEntry>,
}

/// A student's details, where they are to differ from the list's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Correction {
    pub name: Option<String>,
    pub id: Option<String>,
    pub email: Option<String>,
}

impl Correction {
    /// What is corrected, like `name and ID`.
    pub fn describe(&self) -> String {
        let parts = [
            ("name", &self.name),
            ("ID", &self.id),
            ("email", &self.email),
        ];
        let given = parts.into_iter().filter(|(_, value)| value.is_some());
        Vec::from_iter(given.map(|(part, _)| part)).join(" and ")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ManualMark {
    /// Out of 100.
    pub score: f64,
    pub reason: String,
    pub by: String,
}

/// A change that can affect a mark.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    /// Milliseconds since 1970.
    pub at: i64,
    pub by: String,
    pub text: String,
}
