//! `boomhall prune`.

use std::io::{self, Write};

use anyhow::{Result, ensure};

use crate::config::Config;
use crate::hall::{Prune, Pruned};
use crate::host::{HostCommand, commands};
use crate::screen::count;

#[derive(clap::Args)]
pub struct Args {
    /// Also delete runs with up to this many points
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(i32).range(0..))]
    max_points: i32,
    /// Delete only what ended in the last N hours
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    hours: Option<u32>,
    /// Only count what would be deleted
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first. Without a terminal, nothing is asked anyway
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args, config: &Config) -> Result<()> {
    let prune = |dry_run| {
        let rule = Prune {
            max_points: args.max_points,
            hours: args.hours,
            dry_run,
        };
        commands::Prune { rule }.run(config)
    };
    let mut out = io::stdout();
    if args.dry_run {
        return Ok(writeln!(out, "Would delete {}.", described(&prune(true)?))?);
    }
    if !args.yes && super::can_ask() {
        let found = prune(true)?;
        let question = format!("Delete {}, for good?", described(&found));
        ensure!(
            found == Pruned::default() || super::confirm(&question)?,
            "nothing was deleted"
        );
    }
    Ok(writeln!(out, "Deleted {}.", described(&prune(false)?))?)
}

fn described(pruned: &Pruned) -> String {
    let runs = count(pruned.runs, "throw-away run");
    format!("{runs} and {}", count(pruned.names, "name"))
}
