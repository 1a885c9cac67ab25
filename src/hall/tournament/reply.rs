//! What a tournament command did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Headline;
use super::action::{HostAction, Wording};
use crate::screen::{count, countdown};

/// How many of the cleared seats the host is told by name.
const NAMED: usize = 40;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TournamentReply {
    RoundOpened(Headline),
    LastRoundClosed,
    Paused,
    Resumed(Headline),
    Ended { withdrawn: usize, frozen: bool },
    TimeAdded(Duration, Headline),
    BreakSet(Option<Duration>),
    Frozen,
    Revealed,
    JoinCodeReset(String),
    JoinCodeClosed,
    SeatsCleared(ClearedSeats),
    Admitted(Admission),
    Student { label: String, reply: StudentReply },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClearedSeats {
    pub cleared: usize,
    pub kept: usize,
    /// The labels of the cleared seats that may be real students'.
    pub regulars: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Admission {
    pub name: String,
    pub seat: usize,
    pub code: String,
    /// Another seat with the same name.
    pub namesake: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StudentReply {
    Allowance(Duration),
    TimeLeft(Duration),
    CodeReset(String),
    Renamed(String),
    Removed,
    Restored { namesake: Option<usize> },
    MakeUpGranted { round: usize },
}

impl TournamentReply {
    pub fn text<W: Wording>(&self) -> String {
        let reveal = W::verb(HostAction::Reveal, "them");
        match self {
            Self::RoundOpened(headline) => format!("{headline}. Students type: play"),
            Self::LastRoundClosed => {
                let end = W::verb(HostAction::End, "the tournament");
                format!("Closed the last round. Grant any make-ups, and then {end}.")
            }
            Self::Paused => "Paused. The clock stands still, and the maps are hidden.".into(),
            Self::Resumed(headline) => format!("Resumed. {headline}."),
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
            Self::TimeAdded(more, headline) => format!("Added {}. {headline}.", countdown(*more)),
            Self::BreakSet(length) => match length.map(countdown) {
                Some(length) => format!("Rounds follow by themselves, with a break of {length}."),
                None => format!("Each round waits for {}.", W::name(HostAction::Next)),
            },
            Self::Frozen => {
                format!("The class sees the standings as they are now, until you {reveal}.")
            }
            Self::Revealed => "The class sees the true standings again.".into(),
            Self::JoinCodeReset(code) => {
                format!("The class's new join code is {code}. The old one no longer works.")
            }
            Self::JoinCodeClosed => {
                format!("{CODE_CLOSED} Students keep their seats and their own codes.")
            }
            Self::SeatsCleared(seats) => seats.text::<W>(),
            Self::Admitted(it) => {
                let (name, seat, code) = (&it.name, it.seat, &it.code);
                format!("{name} has seat {seat}, and types: join {code}") + &note(it.namesake)
            }
            Self::Student { label, reply } => reply.text::<W>(label),
        }
    }
}

const CODE_CLOSED: &str = "The class's join code is closed.";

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

impl StudentReply {
    fn text<W: Wording>(&self, label: &str) -> String {
        match self {
            Self::Allowance(all) => format!("{label} has {} more in every round.", countdown(*all)),
            Self::TimeLeft(left) => format!("{label} has {} left.", countdown(*left)),
            Self::CodeReset(code) => {
                format!("The old code no longer works. {label} types: join {code}")
            }
            Self::Renamed(name) => format!("{label} is now called {name}."),
            Self::Removed => {
                let restore = W::name(HostAction::Restore);
                format!("Removed {label}. {restore} undoes that, with their results.")
            }
            Self::Restored { namesake } => {
                format!("{label} is back, with the same code and results.") + &note(*namesake)
            }
            Self::MakeUpGranted { round } => format!(
                "{label} has a make-up for round {round}, on a new map. Its clock starts when they \
                 type play, and its result replaces any earlier one."
            ),
        }
    }
}

fn note(namesake: Option<usize>) -> String {
    let note = namesake.map(|seat| format!("\nSeat {seat} has that name too."));
    note.unwrap_or_default()
}
