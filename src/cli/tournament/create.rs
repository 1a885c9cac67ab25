//! `boomhall tournament create`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::args::Create;
use super::{how_to_join, write_table};
use crate::config::Config;
use crate::hall::tournament::{DEFAULT_ROUNDS, Draft};
use crate::host::HostCommand;
use crate::host::commands::{CreateTournament, ProjectorLink};
use crate::roster::{self, Hints, Import};
use crate::screen::{count, countdown};
use crate::store::Plan;

pub fn run(args: Create, config: &Config, out: &mut impl Write) -> Result<()> {
    let hints = Hints {
        name_columns: &args.name_column,
        sheet: args.sheet.as_deref(),
    };
    let import = args.roster.as_deref().map(|file| {
        let shown = file.display();
        let failed = || format!("nothing was created; cannot use the roster {shown}");
        read(file, hints).with_context(failed)
    });
    let import = import.transpose()?;
    let draft = Draft {
        name: args.name,
        rounds: match args.round.is_empty() {
            true => DEFAULT_ROUNDS.map(String::from).into(),
            false => args.round,
        },
        roster: import.as_ref().map(|import| import.roster.clone()),
        same_map: args.same_map,
        bots: args.bots,
    };
    let plan = draft.plan()?;
    let create = || CreateTournament { draft }.run(config);
    let listing = (!args.dry_run).then(create).transpose()?;
    if let Some(import) = &import {
        write_import(import, out)?;
    }
    write_plan(&plan, out)?;
    let Some(listing) = listing else {
        writeln!(out, "\nNothing was created, as this was a dry run.")?;
        return Ok(());
    };
    let mut name = listing.name.clone();
    writeln!(out, "\nCreated {name}.\n{}", how_to_join(&listing))?;
    if listing.addresses.is_some()
        && let Ok(link) = (ProjectorLink { name: listing.name }).run(config)
    {
        writeln!(out, "To project:     {link}")?;
    }
    if name.contains(' ') {
        name = format!("\"{name}\"");
    }
    if import.is_some() {
        writeln!(out, "For the codes:  boomhall tournament seats {name}")?;
    }
    writeln!(out, "To begin:       boomhall tournament start {name}")?;
    Ok(())
}

fn read(file: &Path, hints: Hints<'_>) -> Result<Import> {
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(file)?),
    };
    let mut bytes = Vec::new();
    let mut bounded = source.take(roster::MAX_BYTES as u64 + 1);
    bounded.read_to_end(&mut bytes)?;
    roster::Worker::spawn()?.read(&bytes, hints)
}

fn write_import(import: &Import, out: &mut impl Write) -> io::Result<()> {
    let students: Vec<_> = import.roster.students().collect();
    writeln!(out, "The roster has {}.", count(students.len(), "student"))?;
    for note in &import.notes {
        writeln!(out, "{note}")?;
    }
    let seats = (1_usize..).zip(students).zip(import.roster.namesakes());
    let rows = seats.map(|((seat, (name, id)), namesake)| {
        let note = namesake.map(|other| format!("the same name as seat {other}"));
        let note = note.unwrap_or_default();
        vec![seat.to_string(), name.to_string(), id.into(), note]
    });
    writeln!(out)?;
    write_table(&["Seat ", "Name", "ID", ""], rows, out)?;
    writeln!(out)
}

fn write_plan(plan: &Plan, out: &mut impl Write) -> io::Result<()> {
    for (number, round) in (1..).zip(&plan.rounds) {
        let length = countdown(round.length);
        writeln!(out, "Round {number}: {}, for {length}", round.kind)?;
    }
    let maps = match plan.same_map {
        true => "Everybody gets the same map.",
        false => "Each student gets maps of their own.",
    };
    let bots = if plan.bots { " Bots may play." } else { "" };
    writeln!(out, "{maps}{bots}")
}
