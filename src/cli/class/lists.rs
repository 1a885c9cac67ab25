//! `class create` and `class update`, which read a list.

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};

use super::args::{Create, Update};
use crate::cli::class_list::{shell_word, write_import, write_notes};
use crate::cli::{can_ask, confirm};
use crate::config::Config;
use crate::hall::Actor;
use crate::hall::class::{ClassCommand, ClassDraft, ListChanges, StudentSource, WhoIs};
use crate::host::HostCommand;
use crate::host::commands::{CompareList, CreateClass};
use crate::roster::Answer;
use crate::screen::count;
use crate::text::{isolated, parse_whole};

pub fn create(args: Create, config: &Config, out: &mut impl Write) -> Result<()> {
    let import = args.list.read().context("nothing was created")?;
    let students = match &import {
        Some(import) => StudentSource::List(import.roster.clone()),
        None => StudentSource::Tournament(args.from_tournament.unwrap_or_default()),
    };
    let draft = ClassDraft {
        name: args.name,
        students,
        zone: args.zone,
        by: Actor::Host,
    };
    draft.check()?;
    let class = (!args.dry_run)
        .then(|| CreateClass { draft }.run(config))
        .transpose()?;
    import.map_or(Ok(()), |import| write_import(&import, out))?;
    let Some(class) = class else {
        return Ok(writeln!(
            out,
            "Nothing was created, as this was a dry run."
        )?);
    };
    let (name, students) = (shell_word(&class.name), count(class.students, "student"));
    writeln!(
        out,
        "Created the class {}, with {students}. Its times are for {}.",
        class.name, class.zone
    )?;
    writeln!(out, "For the codes:     boomhall class seats {name}")?;
    writeln!(
        out,
        "To set homework:   boomhall homework create week-1 --class {name} --of boom:intermediate --maps 5 --due 7d"
    )?;
    Ok(writeln!(
        out,
        "For a tournament:  boomhall tournament create quiz-1 --class {name} --round boom:intermediate:logic:6"
    )?)
}

pub fn update(args: Update, config: &Config, out: &mut impl Write) -> Result<()> {
    let import = args
        .list
        .read()
        .context("nothing was changed")?
        .context("name the list with --roster")?;
    let (name, mut answers) = (args.name, args.same);
    let compare = |answers: &[Answer]| {
        CompareList {
            name: name.clone(),
            list: import.roster.clone(),
            answers: answers.into(),
        }
        .run(config)
    };
    let mut changes = compare(&answers)?;
    write_notes(&import, out)?;
    while let Some(question) = changes
        .questions
        .first()
        .filter(|_| can_ask() && !args.dry_run)
    {
        out.flush()?;
        answers.push(ask(question)?);
        changes = compare(&answers)?;
    }
    write_changes(&changes, out)?;
    if args.dry_run {
        return Ok(writeln!(
            out,
            "Nothing was changed, as this was a dry run."
        )?);
    }
    out.flush()?;
    if let Some(question) = changes.questions.first() {
        let (who, unclear) = (&question.label, count(changes.questions.len(), "student"));
        bail!(
            "nothing was changed, as it cannot tell who {unclear} may be, such as {who}; answer with --same"
        );
    }
    ensure!(
        args.yes || confirm("Update the class?")?,
        "nothing was changed"
    );
    let command = ClassCommand::Update {
        list: import.roster,
        answers,
        shown: Some(changes.fingerprint()),
    };
    super::change(name.clone(), command, config, out)?;
    if !changes.joins.is_empty() {
        writeln!(
            out,
            "For the new codes: boomhall class seats {}",
            shell_word(&name)
        )?;
    }
    Ok(())
}

fn ask(question: &WhoIs) -> Result<Answer> {
    let mut terminal = io::stderr();
    writeln!(
        terminal,
        "\nThe new list has {}, who may be:",
        question.label
    )?;
    question
        .candidates
        .iter()
        .try_for_each(|(_, label)| writeln!(terminal, "  {label}"))?;
    loop {
        write!(terminal, "Type their seat's number, or new: ")?;
        let mut typed = String::new();
        ensure!(
            io::stdin().read_line(&mut typed)? > 0,
            "nothing was changed"
        );
        let mut seats = question.candidates.iter().map(|&(seat, _)| seat);
        match seats.find(|seat| parse_whole(&typed) == Some(seat + 1)) {
            Some(seat) => return Ok((question.student, Some(seat))),
            None if typed.trim().eq_ignore_ascii_case("new") => {
                return Ok((question.student, None));
            }
            None => {}
        }
    }
}

fn write_changes(changes: &ListChanges, out: &mut impl Write) -> io::Result<()> {
    for (heading, students) in changes.groups() {
        writeln!(out, "\n{heading}:")?;
        students
            .iter()
            .try_for_each(|student| writeln!(out, "  {}", isolated(student)))?;
    }
    for question in &changes.questions {
        let number = question.student + 1;
        writeln!(out, "\nIt cannot tell who {} is:", question.label)?;
        for (seat, label) in &question.candidates {
            writeln!(
                out,
                "  {:16} if that is {label}",
                format!("--same {number}={}", seat + 1)
            )?;
        }
        writeln!(
            out,
            "  {:16} if that is a new student",
            format!("--same {number}=new")
        )?;
    }
    writeln!(out, "\n{}", changes.summary())?;
    changes
        .warning()
        .map_or(Ok(()), |warning| writeln!(out, "{warning}"))
}
