//! Unfinished runs that nobody is playing.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use crate::games::{Action, Damage, Kind, Ranking};
use crate::hall::name::Name;
use crate::hall::runs::{Owner, Runs, SharedRun};
use crate::store::{Unfinished, UnfinishedId};

/// Past this size, the runs that have waited longest are dropped.
const MAX_BYTES: usize = 64 << 20;
/// About what a run takes besides its inputs.
const RUN_BYTES: usize = 1024;
const HOUR_MS: i64 = 3_600_000;

pub(super) enum SuspendedRun {
    /// As the server found it on starting. It is played again only when needed.
    Stored(Box<Unfinished>),
    Shared(Arc<SharedRun>),
}

impl SuspendedRun {
    pub fn id(&self) -> UnfinishedId {
        match self {
            Self::Stored(run) => run.id,
            Self::Shared(run) => run.id,
        }
    }

    /// `None` if its row is damaged.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Stored(run) => run.record.as_ref().ok().map(|record| record.kind),
            Self::Shared(run) => Some(run.kind),
        }
    }

    pub fn open(self, runs: &Arc<Runs>, owner: Owner) -> Result<Arc<SharedRun>, Damage> {
        match self {
            Self::Stored(run) => Ok(runs.restore(run.id, run.record?.resume()?, run.bot, owner)),
            Self::Shared(run) => {
                // The host may have renamed the player since the run was suspended.
                run.set_owner(owner);
                Ok(run)
            }
        }
    }

    /// Ends a run that nobody will go on with. Where a series is ranked it counts as it stands, or
    /// leaving would be a way to drop a bad run. Any other is deleted.
    pub fn abandon(self, runs: &Arc<Runs>, name: Name, now: Instant) {
        let id = self.id();
        let counts = (self.kind()).is_some_and(|it| it.about().ranking == Ranking::Consistency);
        match counts.then(|| self.open(runs, Owner::Player(name))) {
            Some(Ok(run)) => _ = run.play(false, now, |run| run.act(Action::Resign)),
            _ => runs.discard(id),
        }
    }

    fn bytes(&self) -> usize {
        let inputs = match self {
            Self::Stored(run) => run.record.as_ref().map_or(0, |record| record.inputs.len()),
            Self::Shared(run) => run.input_bytes(),
        };
        RUN_BYTES + inputs
    }
}

/// The runs of players who are offline. Times are milliseconds of the wall clock, as a run
/// waits through a restart.
#[derive(Default)]
pub(super) struct SuspendedRuns {
    pub resume_hours: usize,
    entries: BTreeMap<SortKey, (Name, Vec<SuspendedRun>)>,
    sort_keys: HashMap<Name, SortKey>,
    serial: u64,
    bytes: usize,
    /// Runs that are dropped here, but not yet from the database.
    dropped: Vec<(Name, SuspendedRun)>,
}

/// When the runs were suspended, and a serial number, so that the oldest come first.
type SortKey = (i64, u64);

impl SuspendedRuns {
    /// The stored runs must come in the order of their saving.
    pub fn load(stored: Vec<Unfinished>, resume_hours: usize) -> Self {
        let mut runs = Self {
            resume_hours,
            ..Self::default()
        };
        for run in stored {
            let (name, since) = (Name::from_player(run.player.clone()), run.saved_at);
            runs.keep(name, vec![SuspendedRun::Stored(Box::new(run))], since);
        }
        runs
    }

    /// A name has one run per game and one on the daily map, so a run replaces an older one of those.
    pub fn keep(&mut self, name: Name, newer: Vec<SuspendedRun>, since: i64) {
        if newer.is_empty() {
            return;
        }
        let mut runs = self.claim(&name);
        let place = |run: &SuspendedRun| run.kind().map(|kind| (kind.game, kind.is_daily()));
        let replaced = runs.extract_if(.., |old| newer.iter().any(|new| place(new) == place(old)));
        self.dropped.extend(replaced.map(|run| (name.clone(), run)));
        runs.extend(newer);
        runs.shrink_to_fit();
        self.bytes += runs.iter().map(SuspendedRun::bytes).sum::<usize>();
        self.serial += 1;
        self.sort_keys.insert(name.clone(), (since, self.serial));
        self.entries.insert((since, self.serial), (name, runs));
    }

    pub fn is_overfull(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    pub fn has(&self, name: &Name) -> bool {
        self.sort_keys.contains_key(name)
    }

    /// Hands over a player's runs, the one played last at the end.
    pub fn claim(&mut self, name: &Name) -> Vec<SuspendedRun> {
        let key = self.sort_keys.remove(name);
        let entry = key.and_then(|key| self.entries.remove(&key));
        let runs = entry.map(|(_, runs)| runs).unwrap_or_default();
        self.bytes -= runs.iter().map(SuspendedRun::bytes).sum::<usize>();
        runs
    }

    pub fn rename(&mut self, old: &Name, new: &Name) {
        if let Some(&(since, _)) = self.sort_keys.get(old) {
            let runs = self.claim(old);
            self.keep(new.clone(), runs, since);
        }
    }

    /// Drops the runs that have waited too long or do not fit, and returns every
    /// dropped run that the database still has.
    pub fn expire(&mut self, now: i64) -> Vec<(Name, SuspendedRun)> {
        let keep_ms = self.resume_hours as i64 * HOUR_MS;
        while let Some((&(since, _), (name, _))) = self.entries.first_key_value()
            && (self.is_overfull() || now.saturating_sub(since) >= keep_ms)
        {
            let name = name.clone();
            let runs = self.claim(&name).into_iter();
            self.dropped.extend(runs.map(|run| (name.clone(), run)));
        }
        std::mem::take(&mut self.dropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Run, Seed};
    use crate::testing::{beginner, name};

    fn run(id: i64) -> Vec<SuspendedRun> {
        vec![SuspendedRun::Stored(Box::new(Unfinished {
            id: UnfinishedId(id),
            player: name("ada").player().clone(),
            bot: false,
            record: Ok(Run::new(beginner(), Seed::from_number(1)).record()),
            saved_at: 0,
        }))]
    }

    fn claim(runs: &mut SuspendedRuns, player: &str) -> Vec<i64> {
        let runs = runs.claim(&name(player));
        runs.iter().map(|run| run.id().0).collect()
    }

    fn expire(runs: &mut SuspendedRuns, now: i64) -> Vec<i64> {
        runs.expire(now).iter().map(|(_, run)| run.id().0).collect()
    }

    #[test]
    fn a_name_has_one_run_per_game_and_claims_it_once() {
        let mut runs = SuspendedRuns::load(Vec::new(), 1);
        runs.keep(name("ada"), run(1), 0);
        runs.keep(name("Ada"), run(2), 0);
        runs.keep(name("ada"), Vec::new(), 0);
        assert_eq!(claim(&mut runs, "ADA"), [2]);
        assert!(claim(&mut runs, "ada").is_empty());
        assert_eq!((runs.bytes, expire(&mut runs, 0)), (0, vec![1]));
    }

    #[test]
    fn a_run_expires_and_a_new_name_does_not_put_that_off() {
        let mut runs = SuspendedRuns::load(Vec::new(), 1);
        runs.keep(name("old"), run(1), 0);
        runs.keep(name("new"), run(2), 1);
        runs.rename(&name("old"), &name("renamed"));
        assert_eq!(expire(&mut runs, HOUR_MS), [1]);
        assert!(claim(&mut runs, "renamed").is_empty());
        assert_eq!(claim(&mut runs, "new"), [2]);
    }

    #[test]
    fn the_oldest_runs_make_room() {
        let mut runs = SuspendedRuns::load(Vec::new(), 1);
        runs.bytes = MAX_BYTES - 2 * RUN_BYTES;
        for (id, player) in (1..).zip(["a", "b", "c"]) {
            runs.keep(name(player), run(id), 0);
        }
        assert_eq!(expire(&mut runs, 0), [1]);
        let kept = ["a", "b", "c"].map(|player| claim(&mut runs, player).len());
        assert_eq!(kept, [0, 1, 1]);
    }
}
