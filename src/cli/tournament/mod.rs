//! `boomhall tournament`.

mod args;
mod board;
mod create;
mod live;
mod position;
mod reports;

use std::io::Write;

use anyhow::{Result, ensure};

pub use args::TournamentSubcommand;

use super::table::write_table;
use crate::config::Config;
use crate::hall::Actor;
use crate::hall::tournament::{
    DiscussionCommand, Headline, HostAction, Listing, Plain, RoundEdit, Stage, StudentCommand,
    TournamentCommand, Wording,
};
use crate::host::HostCommand;
use crate::host::commands::{ChangeTournament, DeleteTournament, Discuss, ProjectorLink};

pub fn run(subcommand: TournamentSubcommand, config: &Config, out: &mut impl Write) -> Result<()> {
    use StudentCommand::{
        Correct, MakeUp, Remove, Rename, ResetCode, Restore, SetMark, UnsetMark, WithdrawMakeUp,
    };
    use TournamentCommand::*;
    use TournamentSubcommand as Typed;
    let (name, command) = match subcommand {
        Typed::Create(args) => return create::run(args, config, out),
        Typed::List => return reports::list(config, out),
        Typed::Seats { name, format } => return reports::seats(name, &format, config, out),
        Typed::Status { name, json } => return reports::status(name, json, config, out),
        Typed::Standings { name, format, json } => {
            return reports::standings(name, &format, json, config, out);
        }
        Typed::Report { name, format } => return reports::report(name, &format, config, out),
        Typed::Gradebook { name, args } => return reports::gradebook(name, &args, config, out),
        Typed::Rounds { name } => return reports::rounds(name, config, out),
        Typed::Log { name, format } => return reports::log(name, &format, config, out),
        Typed::Board { name } => return live::board(&name, config, out),
        Typed::Watch { name, student } => return live::watch(&name, &student, config, out),
        Typed::Discuss { name, proof, off } => {
            let command = match (proof, off) {
                (true, _) => DiscussionCommand::Proof,
                (_, true) => DiscussionCommand::End,
                _ => DiscussionCommand::Next,
            };
            return Ok(writeln!(out, "{}", Discuss { name, command }.run(config)?)?);
        }
        Typed::Projector { name } => {
            return Ok(writeln!(out, "{}", ProjectorLink { name }.run(config)?)?);
        }
        Typed::Delete { name, yes } => {
            let question = format!("Delete {name:?} with its roster and its marks, for good?");
            ensure!(yes || super::confirm(&question)?, "nothing was deleted");
            let by = Actor::Host;
            writeln!(out, "{}", DeleteTournament { name, by }.run(config)?)?;
            return Ok(());
        }
        Typed::Start { name } => (name, Start),
        Typed::Pause { name } => (name, Pause),
        Typed::Resume { name } => (name, Resume),
        Typed::Next { name } => (name, Next),
        Typed::End { name } => (name, End),
        Typed::CloseCode { name } => (name, CloseJoinCode),
        Typed::ClearSeats { name, from } => (name, ClearSeats(from)),
        Typed::Freeze { name } => (name, Freeze),
        Typed::Reveal { name } => (name, Reveal),
        Typed::Auto { name, rest, off } => (name, Auto((!off).then_some(rest))),
        Typed::Admit { name, student } => (name, Admit(student)),
        Typed::AddTime {
            name,
            minutes: more,
            student,
            every_round,
        } => {
            let for_one = |who| Student(who, StudentCommand::AddTime { more, every_round });
            (name, student.map_or(AddTime(more), for_one))
        }
        Typed::TakeTime {
            name,
            student,
            every_round,
        } => {
            let for_one = |who| Student(who, StudentCommand::TakeTime { every_round });
            (name, student.map_or(TakeTime, for_one))
        }
        Typed::Shorten { name, minutes } => (name, Shorten(minutes)),
        Typed::Show { name, standings } => (name, Show(standings)),
        Typed::EditRound { name, round, new } => (name, EditRounds(RoundEdit::Replace(round, new))),
        Typed::AddRound { name, new, at } => (name, EditRounds(RoundEdit::Add(at, new))),
        Typed::RemoveRound { name, round } => (name, EditRounds(RoundEdit::Remove(round))),
        Typed::MoveRound {
            name,
            round: from,
            to,
        } => (name, EditRounds(RoundEdit::Move { from, to })),
        Typed::Correct {
            name,
            student,
            new_name,
            details,
        } => (name, Student(student, Correct(details.with_name(new_name)))),
        Typed::Withdraw {
            name,
            student,
            round,
        } => (name, Student(student, WithdrawMakeUp(round))),
        Typed::SetMark {
            name,
            student,
            mark,
            round,
        } => {
            let set = |(score, reason)| SetMark {
                round,
                score,
                reason,
            };
            (
                name,
                Student(
                    student,
                    mark.mark.zip(mark.reason).map_or(UnsetMark(round), set),
                ),
            )
        }
        Typed::ResetCode { name, student } => {
            let for_one = |who| Student(who, ResetCode);
            (name, student.map_or(ResetJoinCode, for_one))
        }
        Typed::Rename { name, student, new } => (name, Student(student, Rename(new))),
        Typed::Remove { name, student } => (name, Student(student, Remove)),
        Typed::Restore { name, student } => (name, Student(student, Restore)),
        Typed::MakeUp {
            name,
            student,
            round,
        } => (name, Student(student, MakeUp(round))),
    };
    let reply = ChangeTournament { name, command }.run(config)?;
    Ok(writeln!(out, "{}", reply.text::<CommandLine>())?)
}

/// What students type to connect, if a server runs.
fn telnet(listing: &Listing) -> Option<String> {
    Some(listing.addresses.as_ref()?.command("telnet"))
}

fn how_to_join(listing: &Listing) -> String {
    if listing.join_closed {
        return "The class's join code is closed. `reset-code` opens a new one, and `admit` seats one student.".into();
    }
    super::class_list::how_to_join(listing.addresses.as_ref(), listing.join_code.as_deref())
}

/// The command line's words for the host's actions.
pub struct CommandLine;

impl Wording for CommandLine {
    fn name(action: HostAction) -> String {
        match action {
            HostAction::AddTime => "`add-time`".into(),
            HostAction::AddTimeToEveryRound => "--every-round".into(),
            HostAction::MakeUp => "`make-up`".into(),
            HostAction::RestoreCleared => "`boomhall tournament restore`".into(),
            HostAction::ChangeClass => "`boomhall class`".into(),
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
