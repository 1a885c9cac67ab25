//! How a tournament reaches the database. Its runs go their own way, as any
//! run does.

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::sync::oneshot;

use super::Tournament;
use super::desk::TournamentGuard;
use crate::store::{Batch, Commit, Durability, Job};
use crate::util::{lock, now};

impl TournamentGuard<'_> {
    /// Saves at once, after the runs that have just ended, and then tells the
    /// class. The answer is an error if it could not be saved.
    pub fn announce(&self) -> oneshot::Receiver<()> {
        let (saved, answer) = oneshot::channel();
        self.hall.store.writer.now(self.job(Some(saved)));
        self.tournament.alarm.notify_one();
        answer
    }

    pub fn save_soon(&mut self) {
        if !std::mem::replace(&mut self.state.queued, true) {
            self.hall.store.writer.soon(self.job(None));
        }
    }

    fn job(&self, saved: Option<oneshot::Sender<()>>) -> Box<Save> {
        Box::new(Save {
            tournament: Arc::clone(self.tournament),
            lazy: saved.is_none(),
            saved,
            copied: BTreeSet::new(),
        })
    }
}

/// Saves the tournament as it stands when the writer gets to it.
struct Save {
    tournament: Arc<Tournament>,
    /// This is the job that `queued` stands for.
    lazy: bool,
    saved: Option<oneshot::Sender<()>>,
    copied: BTreeSet<usize>,
}

impl Job for Save {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        let (id, mut state) = (self.tournament.id, lock(&self.tournament.state));
        state.queued &= !std::mem::take(&mut self.lazy);
        if state.deleted {
            return Ok(());
        }
        self.copied = std::mem::take(&mut state.dirty);
        let (course, clock) = (state.course.clone(), state.clock.read(now()));
        let seats = || self.copied.iter().map(|&number| &state.seats[number]);
        let rows: Vec<_> = seats().map(|seat| seat.row.clone()).collect();
        let attempts = seats()
            .flat_map(|seat| &seat.attempts)
            .map(|attempt| attempt.row);
        let attempts: Vec<_> = attempts
            .filter(|row| row.hasty || row.key.make_up > 0)
            .collect();
        drop(state);
        batch.save_course(id, &course, clock)?;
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
            let holders = state.seats.iter().filter_map(|seat| seat.holder.as_ref());
            holders.for_each(|holder| holder.bell.ring());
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
