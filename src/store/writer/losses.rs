//! What the writer gave up on, so that a server does not stop without saying so.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, bail};

use crate::screen::count;
use crate::store::UnfinishedId;

/// Practice results that are named one by one. A tournament's all are.
const MAX_NAMED: usize = 200;

/// What a run lacks in the database. A text says whose it is, and its points.
pub enum Loss {
    TournamentResult(String),
    PracticeResult(String),
    Moves,
}

#[derive(Default)]
pub(super) struct Losses {
    /// By run, as a run can have two jobs.
    marks: BTreeMap<UnfinishedId, String>,
    results: BTreeMap<UnfinishedId, String>,
    unnamed_results: usize,
    unfinished: usize,
    /// A change that is no run's was given up at the stop.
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
            write!(
                list,
                "\n  {}",
                count(self.unnamed_results, "more practice result")
            )?;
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
