//! What a tournament command did or why it was refused, which each reader words differently.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Headline, HostAction, Plain, Stage, TournamentGuard, Wording};
use crate::screen::{count, countdown};
use crate::store::NOT_READ;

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

#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.text::<Plain>())]
pub enum TournamentError {
    NotAllowed(NotAllowed),
    NoSuchTournament { name: String },
    NameTaken { name: String },
    TooMany { most: usize },
    NoSuchStudent { typed: String },
    StudentRemoved { label: String },
    StudentDone { label: String },
    SeatsOfClass { class: String },
    RosterNotRead,
    NotSaved(TournamentReply),
}

/// An action that the tournament's state forbids.
#[derive(Debug, Serialize, Deserialize)]
pub struct NotAllowed {
    action: HostAction,
    name: String,
    headline: Headline,
    allowed: Vec<HostAction>,
}

impl TournamentGuard<'_> {
    pub fn ensure_allowed(&self, action: HostAction) -> Result<()> {
        let is_allowed = self.allowed_actions().contains(&action);
        ensure!(is_allowed, self.not_allowed(action));
        Ok(())
    }

    pub fn not_allowed(&self, action: HostAction) -> TournamentError {
        TournamentError::NotAllowed(NotAllowed {
            action,
            name: self.tournament.name().into(),
            headline: self.headline(),
            allowed: self.allowed_actions(),
        })
    }
}

impl TournamentError {
    pub fn text<W: Wording>(&self) -> String {
        match self {
            Self::NotAllowed(refusal) => refusal.text::<W>(),
            Self::NoSuchTournament { name } => {
                let list = W::name(HostAction::List);
                format!("there is no tournament {name:?}; {list} shows them all")
            }
            Self::NameTaken { name } => {
                format!("there is a tournament {name:?} already; choose another name")
            }
            Self::TooMany { most } => {
                let delete = W::verb(HostAction::Delete, "an old one");
                format!("a server holds at most {most} tournaments; {delete}")
            }
            Self::NoSuchStudent { typed } => {
                let status = W::name(HostAction::Status);
                format!("there is no student {typed:?}; {status} lists them all")
            }
            Self::StudentRemoved { label } => {
                let restore = W::name(HostAction::Restore);
                format!("{label} has been removed; {restore} undoes that")
            }
            Self::StudentDone { label } => {
                let make_up = W::name(HostAction::MakeUp);
                format!("{label} is done with this round; {make_up} grants another attempt")
            }
            Self::SeatsOfClass { class } => {
                let place = W::name(HostAction::ChangeClass);
                format!("these seats are those of the class {class}; make that change with {place}")
            }
            Self::RosterNotRead => {
                let standings = W::name(HostAction::Standings);
                format!("{NOT_READ}. {standings} still has the marks")
            }
            Self::NotSaved(reply) => format!(
                "{}\nThat is in force, but it could not be saved, and a restart could undo it. \
                 The server keeps trying; its log says why.",
                reply.text::<W>()
            ),
        }
    }
}

impl NotAllowed {
    fn text<W: Wording>(&self) -> String {
        use HostAction::*;
        let Self { name, headline, .. } = self;
        let cannot = |what: &str| {
            let choices = self.choices::<W>();
            format!("{name} cannot {what} now. {headline}. {choices}.")
        };
        match self.action {
            Start => cannot("be started"),
            Pause => cannot("be paused"),
            Resume => cannot("be resumed"),
            AddTime => cannot("get more time"),
            Shorten => cannot("have time taken"),
            EditRounds => cannot("have its rounds changed"),
            Next => cannot("go to a next round"),
            MakeUp => cannot("grant a make-up"),
            End => cannot("be ended"),
            Delete => cannot("be deleted"),
            Auto => cannot("go on by itself"),
            AddStudentTime => {
                let (state, option) = (cannot("give more time"), W::name(AddTimeToEveryRound));
                format!("{state} With {option}, the time is added to the rounds to come.")
            }
            Freeze => {
                let reveal = W::name(Reveal);
                format!("the standings are frozen already; {reveal} shows the true ones")
            }
            Reveal => "the standings are not frozen, so the class sees them already".into(),
            ResetJoinCode => {
                "no join code for the class is open; name the student whose code to reset".into()
            }
            CloseJoinCode => {
                format!("{name} has a class list, so it has no join code and no seat made with one")
            }
            _ => cannot("do that"),
        }
    }

    /// Names every allowed action that moves the lesson on, and the others where they are usual.
    fn choices<W: Wording>(&self) -> String {
        use HostAction::*;
        let Headline { stage, paused, .. } = self.headline;
        let is_over = stage == Stage::Ended && !paused;
        let is_suggested = |action: &HostAction| match action {
            Start | Pause | AddTime | Next | End => true,
            Resume => paused,
            Admit => stage == Stage::Waiting,
            Gradebook => is_over,
            MakeUp => stage != Stage::Open && !paused,
            Delete => stage == Stage::Waiting || is_over,
            _ => false,
        };
        let actions = self.allowed.iter().copied().filter(is_suggested);
        let mut choices: Vec<_> = actions.map(|it| W::suggestion(it, self.headline)).collect();
        if let [_, .., last] = &mut choices[..] {
            last.insert_str(0, "or ");
        }
        format!("{} {}", W::YOU_CAN, choices.join(", "))
    }
}
