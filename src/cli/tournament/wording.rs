//! The command line's words for the host's actions.

use crate::hall::tournament::{Headline, HostAction, Plain, Stage, Wording};

pub struct CommandLine;

impl Wording for CommandLine {
    fn name(action: HostAction) -> String {
        match action {
            HostAction::AddTime => "`add-time`".into(),
            HostAction::AddTimeToEveryRound => "--every-round".into(),
            HostAction::MakeUp => "`make-up`".into(),
            HostAction::RestoreCleared => "`boomhall tournament restore`".into(),
            HostAction::List => "`boomhall tournament list`".into(),
            _ => format!("`{}`", Plain::name(action)),
        }
    }

    fn suggestion(action: HostAction, headline: Headline) -> String {
        let name = Self::name(action);
        match action {
            HostAction::Start | HostAction::End | HostAction::Delete => format!("{name} it"),
            HostAction::Resume if headline.is_final() => format!("{name} the make-ups"),
            HostAction::Next if headline.stage == Stage::Open => format!("go to the {name} round"),
            HostAction::Next => format!("open the {name} round"),
            HostAction::Admit => format!("{name} a student"),
            HostAction::MakeUp => format!("grant a {name}"),
            HostAction::Gradebook => format!("print the `standings` or the {name}"),
            _ => name,
        }
    }
}
