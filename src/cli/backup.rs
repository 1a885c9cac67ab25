//! `boomhall backup` and `boomhall restore`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use crate::config::Config;
use crate::host::{HostCommand, commands};
use crate::screen::count;
use crate::store::{self, Backup};

pub fn make(config: &Config, target: &Path, keep: Option<u16>) -> Result<()> {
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
