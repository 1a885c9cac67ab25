//! `boomhall tournament create`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::args::Create;
use super::{how_to_join, write_table};
use crate::config::Config;
use crate::hall::Addresses;
use crate::hall::tournament::{DEFAULT_ROUNDS, Draft, Listing};
use crate::host::{HostCommand, Query};
use crate::roster::{self, Hints, Import};
use crate::screen::{count, countdown};
use crate::store::Plan;

pub fn run(args: Create, config: &Config, out: &mut impl Write) -> Result<()> {
    let hints = Hints {
        name_columns: &args.name_column,
        sheet: args.sheet.as_deref(),
    };
    let import = args.roster.as_deref().map(|file| {
        let failed = || {
            format!(
                "nothing was created; cannot use the roster {}",
                file.display()
            )
        };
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
    let create = || HostCommand::CreateTournament(draft).give::<Listing>(config);
    let listing = (!args.dry_run).then(create).transpose()?;
    if let Some(import) = &import {
        write_import(import, out)?;
    }
    write_plan(&plan, out)?;
    let Some(listing) = listing else {
        return Ok(writeln!(
            out,
            "\nNothing was created, as this was a dry run."
        )?);
    };
    writeln!(
        out,
        "\nCreated {}.\n{}",
        listing.name,
        how_to_join(&listing)
    )?;
    let ask = |_: Addresses| super::read(&listing.name, Query::ProjectorLink, config).ok();
    let link: Option<String> = listing.addresses.and_then(ask);
    link.map(|link| writeln!(out, "To project:     {link}"))
        .transpose()?;
    let name = match listing.name.contains(' ') {
        true => format!("\"{}\"", listing.name),
        false => listing.name,
    };
    if import.is_some() {
        writeln!(out, "For the codes:  boomhall tournament seats {name}")?;
    }
    Ok(writeln!(
        out,
        "To begin:       boomhall tournament start {name}"
    )?)
}

fn read(file: &Path, hints: Hints<'_>) -> Result<Import> {
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(file)?),
    };
    let mut bytes = Vec::new();
    source
        .take(roster::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    roster::Worker::spawn()?.read(&bytes, hints)
}

fn write_import(import: &Import, out: &mut impl Write) -> io::Result<()> {
    let students: Vec<_> = import.roster.students().collect();
    writeln!(out, "The roster has {}.", count(students.len(), "student"))?;
    import
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "{note}"))?;
    let seats = (1_usize..).zip(students).zip(import.roster.namesakes());
    let rows = seats.map(|((seat, (name, id)), namesake)| {
        let note = namesake.map(|other| format!("the same name as seat {other}"));
        vec![
            seat.to_string(),
            name.to_string(),
            id.into(),
            note.unwrap_or_default(),
        ]
    });
    let rows: Vec<_> = rows.collect();
    writeln!(out)?;
    write_table(&["Seat ", "Name", "ID", ""], &rows, out)?;
    writeln!(out)
}

fn write_plan(plan: &Plan, out: &mut impl Write) -> io::Result<()> {
    for (number, round) in (1..).zip(&plan.rounds) {
        writeln!(
            out,
            "Round {number}: {}, for {}",
            round.kind,
            countdown(round.length)
        )?;
    }
    let maps = match plan.same_map {
        true => "Everybody gets the same map.",
        false => "Each student gets maps of their own.",
    };
    let bots = if plan.bots { " Bots may play." } else { "" };
    writeln!(out, "{maps}{bots}")
}
