//! `boomhall tournament`.

mod args;
mod board;
mod create;
mod live;
mod reports;

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

pub use args::Command;

use super::table::write_table;
use crate::config::Config;
use crate::hall::Addresses;
use crate::hall::tournament::{Listing, StudentCommand, TournamentCommand};
use crate::host::{HostCommand, Query};

pub fn run(command: Command, config: &Config) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    carry_out(command, config, &mut out)?;
    Ok(out.flush()?)
}

fn carry_out(command: Command, config: &Config, out: &mut impl Write) -> Result<()> {
    let (name, deed) = match command {
        Command::Create(args) => return create::run(args, config, out),
        Command::List => return reports::list(config, out),
        Command::Seats { name, csv } => return reports::seats(&name, csv, config, out),
        Command::Status { name, json } => return reports::status(&name, json, config, out),
        Command::Standings { name, csv, json } => {
            return reports::standings(&name, csv, json, config, out);
        }
        Command::Gradebook { name, out_of, xlsx } => {
            return reports::gradebook(&name, out_of, xlsx.as_deref(), config, out);
        }
        Command::Board { name } => return live::board(&name, config, out),
        Command::Projector { name } => {
            let link: Option<String> = read(&name, Query::ProjectorLink, config)?;
            let link = link.context("no server with a web listener runs on this data folder")?;
            return Ok(writeln!(out, "{link}")?);
        }
        Command::Watch { name, student } => return live::watch(&name, &student, config, out),
        Command::Delete { name, yes } => {
            let question = format!("Delete {name:?} with its roster and its marks, for good?");
            ensure!(yes || super::confirm(&question)?, "nothing was deleted");
            HostCommand::DeleteTournament { name: name.clone() }.give::<()>(config)?;
            return Ok(writeln!(
                out,
                "Deleted {name}, with its roster and its runs."
            )?);
        }
        Command::Start { name } => (name, TournamentCommand::Start),
        Command::Pause { name } => (name, TournamentCommand::Pause),
        Command::Resume { name } => (name, TournamentCommand::Resume),
        Command::Next { name } => (name, TournamentCommand::Next),
        Command::End { name } => (name, TournamentCommand::End),
        Command::CloseCode { name } => (name, TournamentCommand::CloseJoinCode),
        Command::ClearSeats { name, from } => (
            name,
            from.map_or(
                TournamentCommand::ClearSeats,
                TournamentCommand::ClearSeatsFrom,
            ),
        ),
        Command::Freeze { name } => (name, TournamentCommand::Freeze),
        Command::Reveal { name } => (name, TournamentCommand::Reveal),
        Command::Auto { name, rest, off } => {
            (name, TournamentCommand::Auto((!off).then_some(rest)))
        }
        Command::Admit { name, student } => (name, TournamentCommand::Admit(student)),
        Command::AddTime {
            name,
            minutes: more,
            student,
            every_round,
        } => {
            let for_one = |who: String| {
                TournamentCommand::Student(who, StudentCommand::AddTime { more, every_round })
            };
            (
                name,
                student.map_or(TournamentCommand::AddTime(more), for_one),
            )
        }
        Command::ResetCode { name, student } => {
            let for_one = |who: String| TournamentCommand::Student(who, StudentCommand::ResetCode);
            (
                name,
                student.map_or(TournamentCommand::ResetJoinCode, for_one),
            )
        }
        Command::Rename { name, student, new } => (
            name,
            TournamentCommand::Student(student, StudentCommand::Rename(new)),
        ),
        Command::Remove { name, student } => (
            name,
            TournamentCommand::Student(student, StudentCommand::Remove),
        ),
        Command::Restore { name, student } => (
            name,
            TournamentCommand::Student(student, StudentCommand::Restore),
        ),
        Command::MakeUp {
            name,
            student,
            round,
        } => (
            name,
            TournamentCommand::Student(student, StudentCommand::MakeUp(round)),
        ),
    };
    let said: String = HostCommand::ChangeTournament { name, deed }.give(config)?;
    Ok(writeln!(out, "{said}")?)
}

fn order(name: &str, query: Query) -> HostCommand {
    let name = name.into();
    HostCommand::ReadTournament { name, query }
}

fn read<T: DeserializeOwned>(name: &str, query: Query, config: &Config) -> Result<T> {
    order(name, query).give(config)
}

/// What students type to connect, if a server runs.
fn telnet(listing: &Listing) -> Option<String> {
    Some(listing.addresses.as_ref()?.command("telnet"))
}

fn how_to_join(listing: &Listing) -> String {
    if listing.join_closed {
        return "The class's join code is closed. `reset-code` opens a new one, and `admit` seats one student.".into();
    }
    let code = listing.join_code.as_deref().unwrap_or("THEIR-CODE");
    let site = listing.addresses.as_ref().and_then(Addresses::site);
    let or = site
        .map(|site| format!(" or open {site}"))
        .unwrap_or_default();
    match telnet(listing) {
        Some(telnet) => format!("Students connect with `{telnet}`{or}, and type: join {code}"),
        None => format!("Once a server runs, students connect and type: join {code}"),
    }
}
