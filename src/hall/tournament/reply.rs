//! What a tournament command did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::action::{HostAction, Wording};
use crate::screen::{count, countdown};

/// How many of the cleared seats the host is told by name.
const NAMED: usize = 40;
pub(super) const CODE_CLOSED: &str = "The class's join code is closed.";

/// A reply has a variant of its own if it names an action, which each reader words differently.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TournamentReply {
    Text(String),
    LastRoundClosed,
    Ended { withdrawn: usize, frozen: bool },
    BreakSet(Option<Duration>),
    Frozen,
    SeatsCleared(ClearedSeats),
    StudentRemoved { label: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClearedSeats {
    pub cleared: usize,
    pub kept: usize,
    /// The labels of the cleared seats that may be real students'.
    pub regulars: Vec<String>,
}

impl TournamentReply {
    pub fn text<W: Wording>(&self) -> String {
        let reveal = W::verb(HostAction::Reveal, "them");
        match self {
            Self::Text(text) => text.clone(),
            Self::LastRoundClosed => {
                let end = W::verb(HostAction::End, "the tournament");
                format!("Closed the last round. Grant any make-ups, and then {end}.")
            }
            Self::Ended { withdrawn, frozen } => {
                let gradebook = W::name(HostAction::Gradebook);
                let mut text = format!("The tournament has ended, and {gradebook} has the marks.");
                if *withdrawn > 0 {
                    let make_ups = count(*withdrawn, "make-up");
                    text += &format!(" Withdrew {make_ups} that nobody had begun.");
                }
                if *frozen {
                    text += &format!(" The class sees frozen standings until you {reveal}.");
                }
                text
            }
            Self::BreakSet(length) => match length.map(countdown) {
                Some(length) => format!("Rounds follow by themselves, with a break of {length}."),
                None => format!("Each round waits for {}.", W::name(HostAction::Next)),
            },
            Self::Frozen => {
                format!("The class sees the standings as they are now, until you {reveal}.")
            }
            Self::SeatsCleared(seats) => seats.text::<W>(),
            Self::StudentRemoved { label } => {
                let restore = W::name(HostAction::Restore);
                format!("Removed {label}. {restore} undoes that, with their results.")
            }
        }
    }
}

impl ClearedSeats {
    fn text<W: Wording>(&self) -> String {
        let cleared = count(self.cleared, "unused seat");
        let mut text = format!("Cleared {cleared} and kept {}. {CODE_CLOSED}", self.kept);
        if let Some(named) = self.regulars.chunks(NAMED).next() {
            text += "\nThese may be real students who are away: ";
            text += &named.join(", ");
            if self.regulars.len() > NAMED {
                text += " and more";
            }
            text += &format!(". {} brings one back.", W::name(HostAction::RestoreCleared));
        }
        text
    }
}
