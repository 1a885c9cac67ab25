//! `boomhall homework`.

mod args;

use std::io::Write;

use anyhow::{Result, ensure};

pub use args::HomeworkSubcommand;

use self::args::{Which, Whose};
use super::class::{change, dialect};
use super::output::Format;
use super::table::write_table;
use super::{confirm, write_json};
use crate::config::Config;
use crate::hall::class::{ActivityKind, ClassCommand, HomeworkCommand, HomeworkSettings, Relief};
use crate::host::HostCommand;
use crate::host::commands::{FindHomework, HomeworkReport, HomeworkStatus, ListHomework};
use crate::store;

pub fn run(subcommand: HomeworkSubcommand, config: &Config, out: &mut impl Write) -> Result<()> {
    use HomeworkSubcommand as Typed;
    let for_one = |whose: Whose, relief: Relief| {
        (whose.which, HomeworkCommand::Student(whose.student, relief))
    };
    let (which, command) = match subcommand {
        Typed::Create {
            name,
            class,
            settings,
            bots,
        } => {
            return change(
                class,
                ClassCommand::AddHomework {
                    name,
                    bots,
                    settings: settings.into(),
                },
                config,
                out,
            );
        }
        Typed::List { class } => return list(class, config, out),
        Typed::Status {
            which,
            format,
            json,
        } => return status(which, &format, json, config, out),
        Typed::Report {
            which,
            student,
            format,
        } => return report(which, student, &format, config, out),
        Typed::Edit {
            which,
            settings,
            rename,
            no_late,
        } => (
            which,
            HomeworkCommand::Edit(HomeworkSettings {
                name: rename,
                refuses_late_work: no_late,
                ..settings.into()
            }),
        ),
        Typed::Delete { which, yes } => {
            let question = format!(
                "Delete {:?} of the class {} with its marks, for good?",
                which.name,
                which.class(config)?
            );
            ensure!(yes || confirm(&question)?, "nothing was deleted");
            (which, HomeworkCommand::Delete)
        }
        Typed::Extend { whose, when, .. } => {
            for_one(whose, when.map_or(Relief::Unextend, Relief::Extend))
        }
        Typed::Retry { whose, maps, undo } => for_one(
            whose,
            if undo {
                Relief::Unretry
            } else {
                Relief::Retry(maps)
            },
        ),
        Typed::Excuse { whose, undo } => for_one(whose, Relief::Excuse(!undo)),
        Typed::SetMark { whose, mark } => {
            let set = |(score, reason)| Relief::SetMark { score, reason };
            for_one(
                whose,
                mark.mark.zip(mark.reason).map_or(Relief::UnsetMark, set),
            )
        }
    };
    change(
        which.class(config)?,
        ClassCommand::Homework(which.name, command),
        config,
        out,
    )
}

impl Which {
    fn class(&self, config: &Config) -> Result<String> {
        self.class.clone().map_or_else(
            || {
                FindHomework {
                    name: self.name.clone(),
                }
                .run(config)
            },
            Ok,
        )
    }
}

fn list(of_class: Option<String>, config: &Config, out: &mut impl Write) -> Result<()> {
    let has_data = of_class.is_some() || store::exists(&config.data)?;
    let all = if has_data {
        ListHomework { of_class }.run(config)?
    } else {
        Vec::new()
    };
    if all.is_empty() {
        return Ok(writeln!(out, "No homework yet.")?);
    }
    let rows = all.into_iter().map(|status| {
        let (tally, homework) = (status.tally(), status.homework);
        vec![
            homework.name,
            homework.class,
            homework.state.name().into(),
            homework.due,
            tally,
        ]
    });
    Ok(write_table(
        &["Name", "Class", "State", "Due", "Students"],
        rows,
        out,
    )?)
}

fn status(
    which: Which,
    format: &Format,
    json: bool,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let class = which.class(config)?;
    let status = HomeworkStatus {
        of_class: class.clone(),
        name: which.name,
    }
    .run(config)?;
    let homework = &status.homework;
    if json {
        return Ok(write_json(&status, out)?);
    } else if format.is_for_terminal() {
        writeln!(
            out,
            "{} of {}: {}.",
            homework.name,
            homework.class,
            status.tally()
        )?;
        writeln!(out, "{}\n", homework.description.join("\n"))?;
    }
    format.show(&status.sheet(), dialect(class, config), out)
}

fn report(
    which: Which,
    student: Option<String>,
    format: &Format,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let class = which.class(config)?;
    let (homework, report) = HomeworkReport {
        of_class: class.clone(),
        name: which.name,
        student,
    }
    .run(config)?;
    let is_for_programs = homework.activity == ActivityKind::Solver;
    if format.is_for_terminal() && is_for_programs && report.rows.is_empty() {
        return Ok(writeln!(
            out,
            "No submission that counts has lost points on a map."
        )?);
    }
    format.show(&report.homework_sheet(), dialect(class, config), out)?;
    if format.is_for_terminal() && !is_for_programs {
        writeln!(out, "\n{}", report.advice())?;
    }
    Ok(())
}
