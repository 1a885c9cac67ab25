//! `boomhall backup` and `boomhall restore`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use crate::screen::count;
use crate::store::{self, Backup};

pub fn make(data: &Path, target: &Path, keep: Option<usize>) -> Result<()> {
    let copy = store::back_up(data, target, keep)?;
    Ok(writeln!(io::stdout(), "Wrote {}.", described(&copy))?)
}

pub fn restore(data: &Path, file: &Path) -> Result<()> {
    let ((copy, kept), mut out) = (store::restore(data, file)?, io::stdout());
    writeln!(out, "Restored {}.", described(&copy))?;
    if let Some(kept) = kept {
        writeln!(out, "What it replaces is kept as {}", kept.display())?;
    }
    Ok(())
}

fn described(copy: &Backup) -> String {
    let (runs, players) = (count(copy.runs, "run"), count(copy.players, "player"));
    format!("{}, with {runs} and {players}", copy.path.display())
}
