//! `boomhall verify`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::screen::count;
use crate::store;

pub fn run(data: &Path) -> Result<()> {
    let (mut runs, mut faults) = (0, 0);
    let checked = store::read(data, |database| {
        database.runs(|id, stored| {
            runs += 1;
            if let Err(damage) = stored.and_then(|stored| stored.replay()) {
                faults += 1;
                // The exit status must tell, whether or not anybody reads this.
                let _ = writeln!(io::stdout(), "run {id}: {damage}");
            }
        })
    });
    checked?.with_context(|| store::missing(data))?;
    let runs = count(runs, "run");
    ensure!(
        faults == 0,
        "{faults} of {runs} did not replay to the stored result"
    );
    let report = format!("Played {runs} again. Every result is as stored.");
    Ok(writeln!(io::stdout(), "{report}")?)
}
