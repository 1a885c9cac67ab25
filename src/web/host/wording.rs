//! The console's words for the host's actions: the labels of its buttons, and its pages.

use crate::hall::tournament::{Headline, HostAction, Stage, TournamentError, Wording};

/// The commands and flags that the messages about rosters, players, connections and bans name,
/// each with its counterpart in the console.
const COUNTERPARTS: [(&str, &str); 13] = [
    ("--column", "the field “Column's name”"),
    (
        "Choose --total, or --activity",
        "Choose the total alone, or single activities",
    ),
    ("`boomhall class list`", "the console's first page"),
    ("--name-column", "the field “Name column”"),
    ("--encoding", "the field “Encoding”"),
    ("--first-row", "the field “First row”"),
    ("--sheet", "the field “Sheet”"),
    ("add --name", "tick “It is a name”"),
    ("`unban`", "lift"),
    ("`tournament remove`", "“Remove” on their page"),
    ("`boomhall bans`", "the Server page"),
    ("`boomhall who`", "the Server page"),
    ("`boomhall player list`", "the Players page"),
];

pub struct Console;

impl Console {
    /// The label of an action's button on a tournament's page.
    pub fn label(action: HostAction, headline: Headline) -> String {
        let Headline { round, rounds, .. } = headline;
        let is_open = headline.stage == Stage::Open;
        match action {
            HostAction::Next if !is_open => format!("Open round {}", round + 1),
            HostAction::Next if round == rounds => "Close the round".into(),
            _ => usual_label(action).into(),
        }
    }

    pub fn explain(error: &anyhow::Error) -> String {
        match error.downcast_ref::<TournamentError>() {
            Some(error) => error.text::<Self>(),
            None => Self::reword(format!("{error:#}")),
        }
    }

    /// Whether a reworded text sends the reader to a field of the form.
    pub fn names_a_field(text: &str) -> bool {
        (COUNTERPARTS.iter())
            .any(|(command, ours)| command.starts_with("--") && text.contains(ours))
    }

    pub fn reword(text: String) -> String {
        (COUNTERPARTS.iter()).fold(text, |text, (command, ours)| text.replace(command, ours))
    }
}

impl Wording for Console {
    const YOU_CAN: &str = "You can press";

    fn name(action: HostAction) -> String {
        match action {
            HostAction::AddTimeToEveryRound => "“In every round” ticked".into(),
            HostAction::RestoreCleared => "“Restore” on the tournament's page".into(),
            HostAction::ChangeClass => "the class's page".into(),
            HostAction::Status | HostAction::List => format!("the {} page", usual_label(action)),
            _ => format!("“{}”", usual_label(action)),
        }
    }

    fn verb(action: HostAction, object: &str) -> String {
        match action {
            // The button is on another tournament's page.
            HostAction::Delete => format!("delete {object}"),
            _ => format!("press {}", Self::name(action)),
        }
    }

    fn suggestion(action: HostAction, headline: Headline) -> String {
        match action {
            HostAction::MakeUp => format!("{} on a student's page", Self::name(action)),
            _ => format!("“{}”", Self::label(action, headline)),
        }
    }
}

fn usual_label(action: HostAction) -> &'static str {
    match action {
        HostAction::Start => "Start round 1",
        HostAction::Pause => "Pause",
        HostAction::Resume => "Resume",
        HostAction::AddTime => "One more minute",
        HostAction::Shorten => "Shorten",
        HostAction::EditRounds => "Change the rounds",
        HostAction::ChangeClass => "class's",
        HostAction::Next => "Next round",
        HostAction::Admit => "Admit",
        HostAction::Gradebook => "Gradebook",
        HostAction::MakeUp => "Grant a make-up",
        HostAction::End => "End the tournament",
        HostAction::Delete => "Delete the tournament",
        HostAction::Auto => "Follow by themselves",
        HostAction::Freeze => "Freeze the standings",
        HostAction::Reveal => "Reveal the standings",
        HostAction::ResetJoinCode => "New join code",
        HostAction::CloseJoinCode => "Close the join code",
        HostAction::AddStudentTime | HostAction::AddTimeToEveryRound => "Add",
        HostAction::Restore | HostAction::RestoreCleared => "Restore",
        HostAction::Standings => "Standings",
        HostAction::Status => "tournament's",
        HostAction::List => "first",
    }
}
