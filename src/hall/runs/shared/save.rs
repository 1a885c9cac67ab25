//! How a run reaches the database.

use std::sync::Arc;

use super::{AttemptOwner, Owner, Receipt, SharedRun};
use crate::games::{Ranking, Run, SLOTS};
use crate::hall::results::Played;
use crate::store::{
    AttemptKey, Batch, Battler, Commit, Durability, Job, Loss, Mark, NewRun, Progress, Stored,
    UnfinishedId,
};
use crate::util::lock;

/// Saves a run as it stands when the writer gets to it, so one job covers every
/// move until then.
pub(super) struct Save {
    shared: Arc<SharedRun>,
    /// Keeps an attempt's owner alive, as the store's last report may have to name the student.
    attempt: Option<(Arc<dyn AttemptOwner>, AttemptKey)>,
    /// This is the job that the run's `queued` stands for.
    lazy: bool,
    /// The run's milestones and bytes of input, if this job copied it.
    copied: Option<(usize, usize)>,
    result: Option<Stored>,
}

impl Save {
    pub fn new(shared: &Arc<SharedRun>, owner: &Owner, lazy: bool) -> Box<Self> {
        Box::new(Self {
            shared: Arc::clone(shared),
            attempt: match owner {
                Owner::Attempt(owner, key) => owner.upgrade().map(|owner| (owner, *key)),
                _ => None,
            },
            lazy,
            copied: None,
            result: None,
        })
    }

    /// Counts a committed result, and ranks it if it is from practice.
    fn record(&self, stored: Stored) -> Receipt {
        let (runs, run) = (&self.shared.runs, stored.id);
        if let Some(count) = lock(&runs.saved_results).get_mut(self.shared.kind.game.about().id) {
            *count += 1;
        }
        let in_use = Arc::downgrade(&self.shared);
        let standing = (self.played()).and_then(|it| runs.results.record(stored, &it, in_use));
        Receipt { run, standing }
    }

    /// `None` for an attempt, which is never ranked and always kept.
    fn played(&self) -> Option<Played> {
        let state = lock(&self.shared.state);
        let name = match &state.owner {
            Owner::Attempt(..) => return None,
            Owner::Player(name) => Some(name.clone()),
            Owner::Guest | Owner::Battle(_) | Owner::Racer(_) => None,
        };
        let lineup = state.owner.lineup();
        let outcome = state.run.world().outcome()?;
        let is_named = |(_, battler): &(u8, Battler)| matches!(battler, Battler::Player(_));
        Some(Played {
            name,
            has_named_battlers: lineup.iter().any(is_named),
            players: lineup.len().max(1),
            is_by_computer: matches!(lineup, [(_, Battler::Computer)]),
            won: outcome.won,
            points: outcome.points,
            play_ms: state.run.play_ms(),
            input_bytes: state.run.inputs().len(),
        })
    }

    /// Gives an attempt's owner the result, even an unsaved one: a teacher must be
    /// able to leave with marks while the disk is full.
    fn report_mark(&self, receipt: Option<Receipt>) {
        let state = lock(&self.shared.state);
        if let Some((owner, key)) = &self.attempt
            && let Some(mark) = mark_of(&state.run)
        {
            let run = receipt.or(state.receipt).map(|receipt| receipt.run);
            drop(state);
            owner.record_mark(*key, Mark { run, ..mark });
        }
    }
}

/// The mark of a run that is over, before it has a number.
fn mark_of(run: &Run) -> Option<Mark> {
    let steps_count = run.kind().about().ranking == Ranking::Consistency;
    Some(Mark {
        points: run.world().outcome()?.points,
        steps: (run.world().tally().filter(|_| steps_count)).map(|tally| tally.steps as u32),
        run: None,
    })
}

impl Job for Save {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        let mut state = lock(&self.shared.state);
        state.queued &= !std::mem::take(&mut self.lazy);
        if !std::mem::take(&mut state.dirty) {
            return Ok(());
        }
        self.copied = Some((state.run.milestones(), state.run.inputs().len()));
        let (owner, bot, id) = (state.owner.clone(), state.bot, self.shared.id);
        let player = match &owner {
            Owner::Player(name) => Some(name.player()),
            _ => None,
        };
        let mark = mark_of(&state.run);
        if let Some(outcome) = state.run.world().outcome() {
            let (record, world) = (state.run.record(), state.run.world());
            let won: [bool; SLOTS] = std::array::from_fn(|slot| world.stands(slot as u8));
            drop(state);
            let stored = self.result.insert(batch.insert_run(&NewRun {
                player,
                bot,
                record,
                outcome,
            })?);
            for (slot, battler) in owner.lineup() {
                batch.insert_battler(stored.id, *slot, battler, won[usize::from(*slot)])?;
            }
            if let Owner::Racer(entry) = &owner {
                batch.insert_racer(stored.id, entry.result(), entry.student)?;
            }
            batch.delete_unfinished(id)?;
        } else if state.is_resumable() {
            let progress = Progress::new(id, &state.run, bot, state.saved_bytes);
            drop(state);
            batch.save_progress(player, &progress)?;
        }
        if let Some((owner, key)) = &self.attempt {
            let run = self.result.as_ref().map(|stored| stored.id);
            owner.link(batch, *key, id, mark.map(|mark| Mark { run, ..mark }))?;
        }
        Ok(())
    }

    fn finish(&mut self, commit: Commit) -> bool {
        // The writer does the ranking, so that the board matches the database
        // even if the connection is gone by then.
        let result = self.result.take().filter(|_| commit == Commit::Done);
        let receipt = result.map(|stored| self.record(stored));
        if receipt.is_some() || commit != Commit::Done {
            self.report_mark(receipt);
        }
        let mut state = lock(&self.shared.state);
        match (commit, self.copied.take()) {
            (Commit::Done, None) => return false,
            (Commit::Done, Some((milestones, bytes))) => {
                state.saved_bytes = bytes;
                state.unsaved = false;
                state.receipt = receipt;
                state.visible_milestones = state.visible_milestones.max(milestones);
            }
            // Play goes on without the disk, and the player is told.
            (Commit::Failed { may_retry }, copied) => {
                state.dirty |= copied.is_some();
                state.unsaved = state.dirty;
                state.visible_milestones = state.run.milestones();
                state.queued &= !self.lazy;
                self.lazy = may_retry && state.dirty && !state.queued;
                state.queued |= self.lazy;
            }
        }
        if state.is_visible() {
            state.waiters = Vec::new();
        }
        self.lazy
    }

    fn durability(&self) -> Durability {
        match self.attempt {
            Some(_) => Durability::Synced,
            None => Durability::Usual,
        }
    }

    fn row(&self) -> Option<UnfinishedId> {
        self.attempt.is_none().then_some(self.shared.id)
    }

    fn loss(&self) -> Option<(UnfinishedId, Loss)> {
        let state = lock(&self.shared.state);
        // A job that is still queued reports the run's loss instead.
        if !state.dirty || state.queued {
            return None;
        }
        let (owner, outcome) = (state.owner.clone(), state.run.world().outcome());
        drop(state);
        let Some(points) = outcome.map(|outcome| outcome.points) else {
            return Some((self.shared.id, Loss::Moves));
        };
        let result = |who: &str| format!("{who}: {points} points in {}", self.shared.kind);
        let loss = match (&self.attempt, owner) {
            (Some((owner, key)), _) => Loss::TournamentResult(result(&owner.describe(*key))),
            (None, Owner::Player(name)) => Loss::PracticeResult(result(name.as_str())),
            (None, Owner::Battle(_)) => Loss::PracticeResult("a battle".into()),
            (None, Owner::Racer(_)) => Loss::PracticeResult(result("a racer")),
            (None, _) => Loss::PracticeResult(result("a guest")),
        };
        Some((self.shared.id, loss))
    }
}
