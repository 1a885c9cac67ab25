//! `boomhall player`.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use clap::Subcommand;

use crate::config::Config;
use crate::hall::{Listed, Name};
use crate::host::HostCommand;
use crate::screen::padded;

#[derive(Subcommand)]
pub enum Command {
    /// List everybody who has played, has a key or is connected
    List {
        /// Print an array of players as JSON
        #[arg(long)]
        json: bool,
    },
    /// Move a player's results, unfinished runs and key to another name
    Rename { old: String, new: String },
    /// Print a new key for a name; the old one stops working
    ResetKey {
        name: String,
        /// Make it an open name instead, which needs no key
        #[arg(long)]
        open: bool,
    },
    /// Delete a player with their key and all their runs
    Remove {
        name: String,
        /// Do not ask first. Without a terminal, nothing is asked anyway
        #[arg(long, short)]
        yes: bool,
    },
}

pub fn run(command: &Command, config: &Config) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match command {
        Command::List { json } => {
            let players: Vec<Listed> = HostCommand::ListPlayers.give(config)?;
            match json {
                true => super::write_json(&players, &mut out)?,
                false => write_table(&players, &mut out)?,
            }
        }
        Command::Rename { old, new } => {
            let (from, to) = (old.clone(), new.clone());
            HostCommand::RenamePlayer { old: from, new: to }.give::<()>(config)?;
            writeln!(out, "Renamed {old} to {new}.")?;
        }
        Command::ResetKey { name, open } => {
            let order = HostCommand::ResetKey {
                name: name.clone(),
                open: *open,
            };
            match order.give::<Option<String>>(config)? {
                Some(key) => writeln!(
                    out,
                    "Key: {key}\nGive it to {name}. It cannot be shown again."
                )?,
                None => writeln!(out, "{name} is an open name now.")?,
            }
        }
        Command::Remove { name, yes } => {
            let question = format!("Delete {name:?} with all their runs, for good?");
            ensure!(*yes || super::confirm(&question)?, "nothing was removed");
            HostCommand::RemovePlayer { name: name.clone() }.give::<()>(config)?;
            writeln!(out, "Removed {name}.")?;
        }
    }
    Ok(out.flush()?)
}

fn write_table(players: &[Listed], out: &mut impl Write) -> io::Result<()> {
    if players.is_empty() {
        return writeln!(out, "No players yet.");
    }
    let mut line = |name: &str, key: &str, online: &str, runs: &str, last: &str| {
        let name = padded(name, Name::MAX_COLS);
        writeln!(out, "{name} {key:9} {online:6} {runs:>6}  {last}")
    };
    line("Name", "Key", "Online", "Runs", "Last run (UTC)")?;
    players.iter().try_for_each(|player| {
        line(
            &player.name,
            if player.protected {
                "protected"
            } else {
                "open"
            },
            if player.online { "yes" } else { "no" },
            &player.runs.to_string(),
            player.last_run.as_deref().unwrap_or("never"),
        )
    })
}
