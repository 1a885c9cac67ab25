//! How a tournament reaches the database. Its runs are saved apart, like any run.

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::sync::oneshot;

use super::Tournament;
use crate::store::{Batch, Commit, Durability, Job};
use crate::util::{lock, now};

/// Saves the tournament as it stands when the writer gets to it.
pub(super) struct Save {
    tournament: Arc<Tournament>,
    /// This is the job that the tournament's `queued` stands for.
    lazy: bool,
    saved: Option<oneshot::Sender<()>>,
    copied: BTreeSet<usize>,
}

impl Save {
    /// With `saved`, the job answers there and wakes the students. Without, it is a lazy one.
    pub fn new(tournament: &Arc<Tournament>, saved: Option<oneshot::Sender<()>>) -> Box<Self> {
        Box::new(Self {
            tournament: Arc::clone(tournament),
            lazy: saved.is_none(),
            saved,
            copied: BTreeSet::new(),
        })
    }
}

impl Job for Save {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        let (id, mut state) = (self.tournament.id, lock(&self.tournament.state));
        state.queued &= !std::mem::take(&mut self.lazy);
        if state.deleted {
            return Ok(());
        }
        self.copied = std::mem::take(&mut state.dirty);
        let (progress, clock) = (state.progress.clone(), state.clock.read(now()));
        let seats = || self.copied.iter().map(|&number| &state.seats[number]);
        let rows: Vec<_> = seats().map(|seat| seat.row.clone()).collect();
        let attempts = seats().flat_map(|seat| &seat.attempts).map(|it| it.row);
        let attempts = Vec::from_iter(attempts.filter(|row| row.too_fast || row.key.make_up > 0));
        drop(state);
        batch.save_tournament_progress(id, &progress, clock)?;
        for (&number, row) in self.copied.iter().zip(&rows) {
            batch.save_seat(id, number, row)?;
        }
        (attempts.iter()).try_for_each(|attempt| batch.save_attempt(id, attempt))
    }

    fn finish(&mut self, commit: Commit) -> bool {
        let mut state = lock(&self.tournament.state);
        if let Commit::Failed { may_retry } = commit {
            state.dirty.append(&mut self.copied);
            state.queued &= !self.lazy;
            self.lazy = may_retry && !state.queued;
            state.queued |= self.lazy;
        }
        if let Some(saved) = self.saved.take() {
            state.wake_students();
            if commit == Commit::Done {
                let _ = saved.send(());
            }
        }
        self.lazy
    }

    fn durability(&self) -> Durability {
        Durability::Synced
    }
}
