//! What the writer gave up on, so that a server does not stop without saying so.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, bail};

use crate::screen::count;
use crate::store::UnfinishedId;

/// The most practice results that a report lists one by one. Tournament results have no limit.
const MAX_NAMED: usize = 200;

/// What a run lacks in the database. A text says whose it is, and its points.
pub enum Loss {
    TournamentResult(String),
    PracticeResult(String),
    Moves,
}

#[derive(Default)]
pub(super) struct Losses {
    /// Keyed by run, as a run can have two jobs.
    marks: BTreeMap<UnfinishedId, String>,
    results: BTreeMap<UnfinishedId, String>,
    unnamed_results: usize,
    unfinished: usize,
    /// A change that belongs to no run was given up when the server stopped.
    pub has_other_changes: bool,
    /// Why the last job was given up.
    pub cause: Option<String>,
}

impl Losses {
    pub fn add(&mut self, run: UnfinishedId, loss: Loss) {
        match loss {
            Loss::TournamentResult(text) => _ = self.marks.insert(run, text),
            Loss::PracticeResult(text) if self.results.len() < MAX_NAMED => {
                self.results.insert(run, text);
            }
            Loss::PracticeResult(_) => self.unnamed_results += 1,
            Loss::Moves => self.unfinished += 1,
        }
    }

    pub fn report(&self) -> Result<()> {
        let Some(cause) = &self.cause else {
            return Ok(());
        };
        let mut list = String::new();
        for result in self.marks.values().chain(self.results.values()) {
            write!(list, "\n  {result}")?;
        }
        if self.unnamed_results > 0 {
            let results = count(self.unnamed_results, "more practice result");
            write!(list, "\n  {results}")?;
        }
        if self.unfinished > 0 {
            let runs = count(self.unfinished, "unfinished run");
            write!(list, "\n  the last moves of {runs}")?;
        }
        if self.has_other_changes {
            list += "\n  other recent changes, such as a tournament's round, clock and seats";
        }
        match list.is_empty() {
            true => bail!("stopped while results could not be saved: {cause}"),
            false => bail!("stopped without saving everything: {cause}\nNot saved:{list}"),
        }
    }
}
