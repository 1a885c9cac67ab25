//! `boomhall class`.

mod args;
mod lists;
mod reports;

use std::io::Write;

use anyhow::{Result, ensure};

pub use args::ClassSubcommand;

use super::class_list::{how_to_join, write_slips};
use super::output::write_file;
use crate::config::Config;
use crate::hall::Actor;
use crate::hall::class::{ClassCommand, Columns, LoggedChange, MemberCommand};
use crate::hall::rooms::RaceCommand;
use crate::host::HostCommand;
use crate::host::commands::{
    ChangeClass, ClassDialect, ClassGradebook, ClassLog, ClassRace, ClassSeats, ClassSheets,
    DeleteClass, RaceProjectorLink,
};
use crate::roster::{Dialect, to_workbook};

pub fn run(subcommand: ClassSubcommand, config: &Config, out: &mut impl Write) -> Result<()> {
    use ClassCommand::*;
    use ClassSubcommand as Typed;
    let (name, command) = match subcommand {
        Typed::Create(args) => return lists::create(args, config, out),
        Typed::Update(args) => return lists::update(args, config, out),
        Typed::List => return reports::list(config, out),
        Typed::Status { name, format, json } => {
            return reports::status(name, &format, json, config, out);
        }
        Typed::Marks { name, student } => return reports::marks(name, student, config, out),
        Typed::Seats { name, format } => {
            let (addresses, slips) = ClassSeats { name: name.clone() }.run(config)?;
            return write_slips(
                slips,
                &how_to_join(addresses.as_ref(), None),
                &format,
                dialect(name, config),
                out,
            );
        }
        Typed::Gradebook {
            name,
            total,
            activity: activities,
            args,
        } => {
            let (columns, options) = (Columns { activities, total }, args.options()?);
            return args.write(
                &ClassGradebook {
                    name,
                    columns,
                    options,
                }
                .run(config)?,
                out,
            );
        }
        Typed::Log { name, format } => {
            let log = ClassLog { name: name.clone() }.run(config)?;
            return format.show(&LoggedChange::sheet(&log), dialect(name, config), out);
        }
        Typed::Race { name, step } => {
            let (command, by) = (RaceCommand::from(step), Actor::Host);
            writeln!(
                out,
                "{}",
                ClassRace {
                    name: name.clone(),
                    command,
                    by
                }
                .run(config)?
            )?;
            if let RaceCommand::Open = command
                && let Some(link) = (RaceProjectorLink { name }).run(config)?
            {
                writeln!(out, "The projector's page: {link}")?;
            }
            return Ok(());
        }
        Typed::Export { name, file } => {
            let sheets = ClassSheets { name }.run(config)?;
            return write_file(
                &file,
                &to_workbook(sheets.iter().map(|(name, sheet)| (&**name, sheet)))?,
                out,
            );
        }
        Typed::Delete { name, yes } => {
            let question = format!(
                "Delete {name:?} with its list, its homework, its tournaments and all their marks, for good?"
            );
            ensure!(yes || super::confirm(&question)?, "nothing was deleted");
            DeleteClass {
                name: name.clone(),
                by: Actor::Host,
            }
            .run(config)?;
            return Ok(writeln!(
                out,
                "Deleted {name}, with its list, its activities and their runs."
            )?);
        }
        Typed::Weight {
            name,
            activity,
            weight,
        } => (name, Weight(activity, weight)),
        Typed::Admit {
            name,
            student,
            details,
        } => (name, Admit(details.with_name(Some(student)))),
        Typed::Correct {
            name,
            student,
            new_name,
            details,
        } => (
            name,
            Student(student, MemberCommand::Correct(details.with_name(new_name))),
        ),
        Typed::ResetCode { name, student } => (name, Student(student, MemberCommand::ResetCode)),
        Typed::Remove { name, student } => (name, Student(student, MemberCommand::Remove)),
        Typed::Restore { name, student } => (name, Student(student, MemberCommand::Restore)),
        Typed::Share {
            name,
            teacher,
            undo,
        } => (
            name,
            if undo {
                Unshare(teacher)
            } else {
                Share(teacher)
            },
        ),
        Typed::Zone { name, zone } => (name, Zone(zone)),
        Typed::Archive { name, undo } => (name, Archive(!undo)),
    };
    change(name, command, config, out)
}

pub fn change(
    name: String,
    command: ClassCommand,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    Ok(writeln!(
        out,
        "{}",
        ChangeClass {
            name,
            command,
            by: Actor::Host
        }
        .run(config)?
    )?)
}

/// Asks for the class's CSV dialect once that is needed.
pub fn dialect(name: String, config: &Config) -> impl FnOnce() -> Result<Dialect> {
    move || ClassDialect { name }.run(config)
}
