//! How a run reaches the database.

use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use super::{Lineup, Owner, Receipt, SharedRun};
use crate::games::SLOTS;
use crate::hall::health::Tally;
use crate::hall::retention::{EarlierBests, Played, Retention};
use crate::hall::{BoardId, Hall, Leaderboard};
use crate::store::{
    Batch, Battler, Commit, Durability, Job, Loss, Mark, NewRun, Progress, Stored, UnfinishedId,
};
use crate::util::{lock, now};

/// Saves a run as it stands when the writer gets to it, so one job covers every
/// move until then.
pub(super) struct Save {
    table: Arc<SharedRun>,
    /// The run is a tournament's.
    seated: bool,

    leaderboard: Arc<Mutex<Leaderboard>>,
    retention: Arc<Mutex<Retention>>,
    trim_due: Arc<Notify>,
    tally: Arc<Tally>,
    /// This is the job that [`State::queued`] stands for.
    lazy: bool,
    /// The run's milestones and bytes of input, if this job copied it.
    copied: Option<(usize, usize)>,
    result: Option<Stored>,
}

impl Save {
    pub fn new(hall: &Hall, table: &Arc<SharedRun>, owner: &Owner, lazy: bool) -> Box<Self> {
        Box::new(Self {
            table: Arc::clone(table),
            seated: matches!(owner, Owner::Seat(_)),
            leaderboard: Arc::clone(&hall.leaderboard),
            retention: Arc::clone(&hall.retention),
            trim_due: Arc::clone(&hall.trim_due),
            tally: Arc::clone(&hall.tally),
            lazy,
            copied: None,
            result: None,
        })
    }

    /// Ranks a committed result, and has retention decide on it.
    fn rank(&self, Stored { id, summary }: Stored) -> Receipt {
        let played = self.played();
        let name = played.as_ref().and_then(|played| played.name.as_ref());
        let (before, standing) = match summary.zip(name) {
            Some((summary, name)) => {
                let (bot, kind, mut boards) = (summary.bot, summary.kind, lock(&self.leaderboard));
                (
                    boards.before(name, BoardId { bot, kind }),
                    boards.rank(summary),
                )
            }
            None => (EarlierBests::default(), None),
        };
        let table = Arc::downgrade(&self.table);
        if played.is_some_and(|it| lock(&self.retention).record(id, table, &it, &before, now())) {
            self.trim_due.notify_one();
        }
        Receipt { run: id, standing }
    }

    /// `None` for a tournament's run, which is always kept.
    fn played(&self) -> Option<Played> {
        let state = self.table.state();
        let (name, lineup) = match &state.owner {
            Owner::Seat(_) => return None,
            Owner::Guest => (None, &[][..]),
            Owner::Player(name) => (Some(name.clone()), &[][..]),
            Owner::Room(lineup) => (None, &lineup[..]),
        };
        let outcome = state.run.world().outcome()?;
        Some(Played {
            name,
            has_named_battlers: lineup
                .iter()
                .any(|(_, it)| matches!(it, Battler::Player(_))),
            players: lineup.len().max(1),
            won: outcome.won,
            points: outcome.points,
            play_ms: state.run.play_ms(),
            input_bytes: state.run.inputs().len(),
        })
    }

    /// Gives a tournament its result, even an unsaved one: a teacher must be
    /// able to leave with marks while the disk is full.
    fn hand_in(&self, receipt: Option<Receipt>) {
        let state = self.table.state();
        if let (Owner::Seat(slip), Some(outcome)) =
            (state.owner.clone(), state.run.world().outcome())
        {
            let (points, run) = (
                outcome.points,
                receipt.or(state.receipt).map(|receipt| receipt.run),
            );
            drop(state);
            slip.hand_in(Mark { points, run });
        }
    }
}

impl Job for Save {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        let mut state = self.table.state();
        state.queued &= !std::mem::take(&mut self.lazy);
        if !std::mem::take(&mut state.dirty) {
            return Ok(());
        }
        self.copied = Some((state.run.milestones(), state.run.inputs().len()));
        let (owner, bot, id) = (state.owner.clone(), state.bot, self.table.id);
        let player = match &owner {
            Owner::Player(name) => Some(name.player()),
            Owner::Guest | Owner::Seat(_) | Owner::Room(_) => None,
        };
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
            if let Owner::Room(lineup) = &owner {
                for (slot, battler) in lineup.iter() {
                    batch.insert_battler(stored.id, *slot, battler, won[usize::from(*slot)])?;
                }
            }
            batch.delete_unfinished(id)?;
        } else if owner.can_resume() {
            let progress = Progress::new(id, &state.run, bot, state.saved);
            drop(state);
            batch.save_progress(player, &progress)?;
        }
        if let Owner::Seat(slip) = owner {
            let run = self.result.as_ref().map(|stored| stored.id);
            batch.link_attempt(slip.tournament, slip.key, id, run)?;
        }
        Ok(())
    }

    fn finish(&mut self, commit: Commit) -> bool {
        // The writer does the ranking, so that the board matches the database
        // even if the connection is gone by then.
        let result = self.result.take().filter(|_| commit == Commit::Done);
        let receipt = result.map(|stored| self.rank(stored));
        receipt.inspect(|_| self.tally.saved(self.table.kind.game));
        if receipt.is_some() || commit != Commit::Done {
            self.hand_in(receipt);
        }
        let mut state = self.table.state();
        match (commit, self.copied.take()) {
            (Commit::Done, None) => return false,
            (Commit::Done, Some((milestones, saved))) => {
                (state.saved, state.unsaved, state.receipt) = (saved, false, receipt);
                state.released = state.released.max(milestones);
            }
            // Play goes on without the disk, and the player is told.
            (Commit::Failed { may_retry }, copied) => {
                state.dirty |= copied.is_some();
                state.unsaved = state.dirty;
                state.released = state.run.milestones();
                state.queued &= !self.lazy;
                self.lazy = may_retry && state.dirty && !state.queued;
                state.queued |= self.lazy;
            }
        }
        if !state.is_held() {
            state.waiters = Vec::new();
        }
        self.lazy
    }

    fn durability(&self) -> Durability {
        if self.seated {
            Durability::Synced
        } else {
            Durability::Usual
        }
    }

    fn row(&self) -> Option<UnfinishedId> {
        (!self.seated).then_some(self.table.id)
    }

    fn loss(&self) -> Option<(UnfinishedId, Loss)> {
        let state = self.table.state();
        // A job that is still queued stands for the run.
        if !state.dirty || state.queued {
            return None;
        }
        let (owner, outcome) = (state.owner.clone(), state.run.world().outcome());
        drop(state);
        let Some(points) = outcome.map(|outcome| outcome.points) else {
            return Some((self.table.id, Loss::Moves));
        };
        let result = |who: &str| format!("{who}: {points} points in {}", self.table.kind);
        let loss = match owner {
            Owner::Seat(slip) => Loss::TournamentResult(result(&slip.label())),
            Owner::Player(name) => Loss::PracticeResult(result(name.as_str())),
            Owner::Guest => Loss::PracticeResult(result("a guest")),
            Owner::Room(_) => Loss::PracticeResult("a battle".into()),
        };
        Some((self.table.id, loss))
    }
}

/// Deletes an unfinished run that has expired or is damaged.
pub(in crate::hall) struct Discard(pub UnfinishedId);

impl Job for Discard {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        batch.delete_unfinished(self.0)
    }

    fn row(&self) -> Option<UnfinishedId> {
        Some(self.0)
    }

    fn finish(&mut self, commit: Commit) -> bool {
        commit != Commit::Done
    }
}

/// Stores the names of those who begin a battle.
pub(in crate::hall) struct Enrol(pub Lineup);

impl Job for Enrol {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        (self.0.iter()).try_for_each(|(_, battler)| batch.enrol_battler(battler))
    }

    fn finish(&mut self, commit: Commit) -> bool {
        commit != Commit::Done
    }
}
