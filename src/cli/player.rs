//! `boomhall player`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Subcommand;

use crate::config::Config;
use crate::hall::{ListedPlayer, Name};
use crate::host::HostCommand;
use crate::host::commands::{ListPlayers, RemovePlayer, RenamePlayer, ResetKey};
use crate::screen::padded;
use crate::text::isolated;

#[derive(Subcommand)]
pub enum PlayerSubcommand {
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

pub fn run(command: PlayerSubcommand, config: &Config, out: &mut impl Write) -> Result<()> {
    match command {
        PlayerSubcommand::List { json: true } => super::write_json(&ListPlayers.run(config)?, out)?,
        PlayerSubcommand::List { json: false } => write_table(&ListPlayers.run(config)?, out)?,
        PlayerSubcommand::Rename { old, new } => {
            let done = format!("Renamed {old} to {new}.");
            RenamePlayer { old, new }.run(config)?;
            writeln!(out, "{done}")?;
        }
        PlayerSubcommand::ResetKey { name: player, open } => {
            let name = player.clone();
            let text = match (ResetKey { name, open }).run(config)? {
                Some(key) => format!("Key: {key}\nGive it to {player}. It cannot be shown again."),
                None => format!("{player} is an open name now."),
            };
            writeln!(out, "{text}")?;
        }
        PlayerSubcommand::Remove { name, yes } => {
            let question = format!("Delete {name:?} with all their runs, for good?");
            ensure!(yes || super::confirm(&question)?, "nothing was removed");
            RemovePlayer { name: name.clone() }.run(config)?;
            writeln!(out, "Removed {name}.")?;
        }
    }
    Ok(())
}

fn write_table(players: &[ListedPlayer], out: &mut impl Write) -> io::Result<()> {
    if players.is_empty() {
        return writeln!(out, "No players yet.");
    }
    let mut line = |name: &str, key: &str, online: &str, runs: &str, last: &str| {
        let name = padded(name, Name::MAX_COLS);
        let name = isolated(&name);
        writeln!(out, "{name} {key:9} {online:6} {runs:>6}  {last}")
    };
    line("Name", "Key", "Online", "Runs", "Last run (UTC)")?;
    for player in players {
        let key = match player.protected {
            true => "protected",
            false => "open",
        };
        let online = if player.online { "yes" } else { "no" };
        let last = player.last_run.as_deref().unwrap_or("never");
        line(&player.name, key, online, &player.runs.to_string(), last)?;
    }
    Ok(())
}
