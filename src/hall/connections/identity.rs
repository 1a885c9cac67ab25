//! Who a connection is, and how the host's list shows that.

use std::net::IpAddr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::hall::name::Name;
use crate::roster::StudentName;

pub(in crate::hall) enum Identity {
    /// A rename closes the player's connection, so the name cannot go stale.
    Player(Name),
    /// With what other players call the guest.
    Guest(String),
    /// With the seat's index. The name is looked up each time, as the host can change it.
    Student(Arc<dyn Seating>, usize),
}

/// Tells who is in the seats of a tournament.
pub(in crate::hall) trait Seating: Send + Sync {
    fn tournament_name(&self) -> &str;

    fn student_name(&self, seat: usize) -> String;
}

/// A line of the host's list of connections.
#[derive(Debug, Serialize, Deserialize)]
pub struct Connected {
    pub connection: u64,
    /// `None` at the name prompt.
    pub name: Option<String>,
    pub guest: bool,
    pub tournament: Option<String>,
    pub address: IpAddr,
    pub listener: String,
    pub seconds: u64,
}

impl Identity {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Player(name) => name.to_string(),
            Self::Guest(name) => name.clone(),
            Self::Student(seating, seat) => seating.student_name(*seat),
        }
    }

    /// `name` is `typed` as a player's name, if it can be one.
    pub(super) fn is_called(&self, typed: &str, name: Option<&Name>) -> bool {
        match self {
            Self::Player(own) => name == Some(own),
            Self::Guest(own) => typed.eq_ignore_ascii_case(own),
            Self::Student(..) => StudentName::key(&self.name()) == StudentName::key(typed),
        }
    }
}

impl Connected {
    pub fn title(&self) -> String {
        match (&self.name, &self.tournament) {
            (None, _) => "(no name yet)".into(),
            (Some(name), None) => name.clone(),
            (Some(name), Some(tournament)) => format!("{name} (in {tournament})"),
        }
    }
}
