//! The commands that look after the database: `backup`, `restore`, `verify` and `prune`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::config::Config;
use crate::games::Damage;
use crate::hall::{Prune, Pruned};
use crate::host::{HostCommand, commands};
use crate::screen::count;
use crate::store::{self, Backup, RunId};

pub fn back_up(config: &Config, target: &Path, keep: Option<u16>) -> Result<()> {
    let copy = store::back_up(&config.data, target, keep.map(usize::from))?;
    if (commands::Health.run_on_server(config)).is_ok_and(|health| !health.saving) {
        super::complain(
            "the server cannot save, so this backup lacks the results that wait in its memory; \
             `boomhall tournament gradebook` counts those too",
        );
    }
    Ok(writeln!(io::stdout(), "Wrote {}.", described(&copy))?)
}

pub fn restore(data: &Path, file: &Path) -> Result<()> {
    let (restored, mut out) = (store::restore(data, file)?, io::stdout());
    if restored.lacked_log {
        super::complain(&format!(
            "{0} is a copy of a server's database, with no {0}-wal beside it; if the original \
             had one, the newest results are in that file, so restore the two together",
            file.display()
        ));
    }
    writeln!(out, "Restored {}.", described(&restored.backup))?;
    if let Some(kept) = restored.kept {
        writeln!(out, "What it replaces is kept as {}", kept.display())?;
    }
    Ok(())
}

fn described(copy: &Backup) -> String {
    let (runs, players) = (count(copy.runs, "run"), count(copy.players, "player"));
    format!("{}, with {runs} and {players}", copy.path.display())
}

pub fn verify(data: &Path) -> Result<()> {
    let (mut runs, mut faulty) = (0, HashSet::new());
    let mut report = |id: RunId, damage: Damage| {
        faulty.insert(id);
        // The exit status must tell, whether or not anybody reads this.
        let _ = writeln!(io::stdout(), "run {id}: {damage}");
    };
    let checked = store::read(data, |database| {
        database.runs(|id, stored| {
            runs += 1;
            if let Err(damage) = stored.and_then(|stored| stored.replay()) {
                report(id, damage);
            }
        })?;
        (database.misplaced_racers()?.into_iter()).for_each(|id| report(id, Damage::Misplaced));
        Ok(())
    });
    checked?.with_context(|| store::missing(data))?;
    let faults = faulty.len();
    let runs = count(runs, "run");
    if faults > 0 {
        bail!("{faults} of {runs} did not replay to the stored result");
    }
    let report = format!("Played {runs} again. Every result is as stored.");
    Ok(writeln!(io::stdout(), "{report}")?)
}

#[derive(clap::Args)]
pub struct PruneArgs {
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

pub fn prune(args: &PruneArgs, config: &Config) -> Result<()> {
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
        let found = runs_and_names(&prune(true)?);
        return Ok(writeln!(out, "Would delete {found}.")?);
    }
    if !args.yes && super::can_ask() {
        let found = prune(true)?;
        let question = format!("Delete {}, for good?", runs_and_names(&found));
        let may_delete = found == Pruned::default() || super::confirm(&question)?;
        ensure!(may_delete, "nothing was deleted");
    }
    let deleted = runs_and_names(&prune(false)?);
    Ok(writeln!(out, "Deleted {deleted}.")?)
}

fn runs_and_names(pruned: &Pruned) -> String {
    let runs = count(pruned.runs, "throw-away run");
    format!("{runs} and {}", count(pruned.names, "name"))
}
