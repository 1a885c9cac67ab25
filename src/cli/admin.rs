//! The commands that look after a server and those who are on it.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use super::table::write_table;
use super::write_json;
use crate::config::Config;
use crate::hall::{Connected, LINK_LIFE};
use crate::host::{HostCommand, commands, health_summary, reload_server, span};
use crate::store::Ban;

#[derive(Subcommand)]
pub enum AdminSubcommand {
    /// Show how the server is doing; fails if none runs, or it cannot save
    Status {
        /// Print an object as JSON
        #[arg(long)]
        json: bool,
    },
    /// Have the server read its settings again
    Reload,
    /// List who is connected, and from where
    Who {
        /// Print an array of connections as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a short text to everybody who is connected
    Notice {
        /// Up to two lines, about 130 characters
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Close one connection; an unfinished run waits for its player
    Disconnect {
        /// A name, or a number from `boomhall who`
        #[arg(required = true)]
        who: Vec<String>,
    },
    /// Keep a name or an address out, and close its connections
    Ban {
        #[command(flatten)]
        target: Target,
        /// One line, which they are shown
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Lift a ban
    Unban(Target),
    /// List the bans
    Bans {
        /// Print an array of bans as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct Target {
    /// A name, an address, or a network like 192.0.2.0/24
    target: String,
    /// Take it as a name, even if it looks like an address
    #[arg(long)]
    name: bool,
}

pub fn run(command: AdminSubcommand, config: &Config, out: &mut impl Write) -> Result<()> {
    let reply = match command {
        AdminSubcommand::Status { json } => return status(json, config, out),
        AdminSubcommand::Who { json } => return who(json, config, out),
        AdminSubcommand::Bans { json } => return bans(json, config, out),
        AdminSubcommand::Reload => reload_server(config)?,
        AdminSubcommand::Notice { text } => {
            let text = text.join(" ");
            commands::Notice { text }.run_on_server(config)?
        }
        AdminSubcommand::Disconnect { who } => {
            commands::Disconnect { who: who.join(" ") }.run_on_server(config)?
        }
        AdminSubcommand::Ban { target, reason } => {
            let ban = commands::Ban {
                target: target.target,
                is_name: target.name,
                reason: reason.unwrap_or_default(),
            };
            ban.run(config)?
        }
        AdminSubcommand::Unban(Target { target, name }) => {
            let is_name = name;
            commands::Unban { target, is_name }.run(config)?
        }
    };
    Ok(writeln!(out, "{reply}")?)
}

fn status(json: bool, config: &Config, out: &mut impl Write) -> Result<()> {
    let health = commands::Health.run_on_server(config)?;
    let mut lines = health_summary(&health).into_iter();
    let written = match json {
        true => write_json(&health, out),
        false => lines.try_for_each(|(label, text)| writeln!(out, "{label:14} {text}")),
    };
    let written = written.and_then(|()| out.flush());
    // The exit status must report the fault, whether or not anybody reads this.
    ensure!(health.saving, "results cannot be saved");
    Ok(written?)
}

fn who(json: bool, config: &Config, out: &mut impl Write) -> Result<()> {
    let all = commands::ListConnected.run_on_server(config)?;
    let row = |one: &Connected| {
        vec![
            one.connection.to_string(),
            one.title(),
            one.address.to_string(),
            one.listener.clone(),
            span(one.seconds),
        ]
    };
    let rows = all.iter().map(row);
    match json {
        true => write_json(&all, out)?,
        false if all.is_empty() => writeln!(out, "Nobody is connected.")?,
        false => write_table(&["Number ", "Who", "Address", "By", "For"], rows, out)?,
    }
    Ok(())
}

fn bans(json: bool, config: &Config, out: &mut impl Write) -> Result<()> {
    let all = commands::ListBans.run(config)?;
    let row = |ban: Ban| {
        let reason = ban.reason.unwrap_or_default();
        vec![ban.kind, ban.target, ban.since, reason]
    };
    let rows = all.iter().cloned().map(row);
    match json {
        true => write_json(&all, out)?,
        false if all.is_empty() => writeln!(out, "Nothing is banned.")?,
        false => write_table(&["Kind", "Banned", "Since (UTC)", "Reason"], rows, out)?,
    }
    Ok(())
}

/// Only links go to standard output, so that a script can open the first.
pub fn host_link(revoke: bool, config: &Config) -> Result<()> {
    if revoke {
        commands::SignOutHost.run(config)?;
        let text =
            "Every browser is signed out of the console, and no earlier link of the host's works.";
        return Ok(writeln!(io::stdout(), "{text}")?);
    }
    let commands::ConsoleLinks { local, remote } = commands::HostLink.run_on_server(config)?;
    let place = match (&local, &remote) {
        (Some(_), Some(_)) => "the first on this machine, or the second on one in `host_from`",
        (Some(_), None) => "it in a browser on this machine",
        (None, _) => "it on a machine in `host_from`",
    };
    for link in [local, remote].into_iter().flatten() {
        writeln!(io::stdout(), "{link}")?;
    }
    let minutes = LINK_LIFE.as_secs() / 60;
    let hint = format!("Open {place}. It signs in once, within {minutes} minutes.");
    let _ = writeln!(io::stderr(), "{hint}");
    Ok(())
}
