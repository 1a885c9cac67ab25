//! `boomhall tournament create`.

use std::io::{self, Write};

use anyhow::{Context, Result};

use super::args::Create;
use super::how_to_join;
use crate::cli::class_list::{shell_word, write_import};
use crate::config::Config;
use crate::hall::Actor;
use crate::hall::tournament::{DEFAULT_ROUNDS, Draft};
use crate::host::HostCommand;
use crate::host::commands::{CreateTournament, ProjectorLink};
use crate::screen::countdown;
use crate::store::{Plan, Round};

pub fn run(args: Create, config: &Config, out: &mut impl Write) -> Result<()> {
    let import = args.list.read().context("nothing was created")?;
    let draft = Draft {
        name: args.name,
        rounds: match args.round.is_empty() {
            true => DEFAULT_ROUNDS.map(String::from).into(),
            false => args.round,
        },
        roster: import.as_ref().map(|import| import.roster.clone()),
        same_map: args.same_map,
        bots: args.bots,
        by: Actor::Host,
    };
    let (plan, rounds) = draft.plan()?;
    let create = || {
        CreateTournament {
            draft,
            of_class: args.class,
        }
        .run(config)
    };
    let listing = (!args.dry_run).then(create).transpose()?;
    if let Some(import) = &import {
        write_import(import, out)?;
    }
    write_plan(&plan, &rounds, out)?;
    let Some(listing) = listing else {
        writeln!(out, "\nNothing was created, as this was a dry run.")?;
        return Ok(());
    };
    let name = shell_word(&listing.name);
    writeln!(
        out,
        "\nCreated {}.\n{}",
        listing.name,
        how_to_join(&listing)
    )?;
    if listing.class.is_some() {
        writeln!(
            out,
            "{}. To change that: boomhall tournament show {name} all",
            listing.visibility.sentence()
        )?;
    }
    if listing.addresses.is_some()
        && let Ok(link) = (ProjectorLink { name: listing.name }).run(config)
    {
        writeln!(out, "To project:     {link}")?;
    }
    if import.is_some() {
        writeln!(out, "For the codes:  boomhall tournament seats {name}")?;
    }
    writeln!(out, "To begin:       boomhall tournament start {name}")?;
    Ok(())
}

fn write_plan(plan: &Plan, rounds: &[Round], out: &mut impl Write) -> io::Result<()> {
    for (number, round) in (1..).zip(rounds) {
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
