//! Unfinished runs whose players have left.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Name, SharedRun};
use crate::games::{Damage, Kind};
use crate::store::{Batch, Commit, Job, Unfinished, UnfinishedId};

/// Past this, the runs that have waited longest are dropped.
const MAX_BYTES: usize = 64 << 20;
/// About what a run takes besides its inputs.
const RUN_BYTES: usize = 1024;
const HOUR_MS: i64 = 3_600_000;

/// An unfinished run that nobody is playing.
pub(super) enum Shelved {
    /// As the server found it on starting. It is played again only when needed.
    Stored(Box<Unfinished>),
    Open(Arc<SharedRun>),
}

impl Shelved {
    pub fn id(&self) -> UnfinishedId {
        match self {
            Self::Stored(run) => run.id,
            Self::Open(table) => table.id,
        }
    }

    /// `None` if its row is damaged.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Stored(run) => run.record.as_ref().ok().map(|record| record.kind),
            Self::Open(table) => Some(table.kind),
        }
    }

    pub fn open(self) -> Result<Arc<SharedRun>, Damage> {
        match self {
            Self::Stored(run) => Ok(SharedRun::stored(run.id, run.record?.resume()?, run.bot)),
            Self::Open(table) => Ok(table),
        }
    }

    fn bytes(&self) -> usize {
        let inputs = match self {
            Self::Stored(run) => run.record.as_ref().map_or(0, |record| record.inputs.len()),
            Self::Open(table) => table.state().run.inputs().len(),
        };
        RUN_BYTES + inputs
    }
}

/// Its times are milliseconds of the wall clock, as a run waits through a restart.
pub(super) struct WaitingRoom {
    patience: i64,
    /// By when they came and a serial number, so the oldest comes first.
    entries: BTreeMap<Ticket, (Name, Vec<Shelved>)>,
    tickets: HashMap<Name, Ticket>,
    serial: u64,
    bytes: usize,
    /// Runs that are out of the room, but not yet of the database.
    dropped: Vec<UnfinishedId>,
}

type Ticket = (i64, u64);

impl WaitingRoom {
    pub fn new(hours: usize) -> Self {
        Self {
            patience: hours as i64 * HOUR_MS,
            entries: BTreeMap::new(),
            tickets: HashMap::new(),
            serial: 0,
            bytes: 0,
            dropped: Vec::new(),
        }
    }

    pub fn set_patience(&mut self, hours: usize) {
        self.patience = hours as i64 * HOUR_MS;
    }

    /// Takes a run from the database. They must come in the order of their saving.
    pub fn load(&mut self, run: Unfinished) {
        let (name, since) = (Name::from_player(run.player.clone()), run.saved_at);
        self.keep(name, vec![Shelved::Stored(Box::new(run))], since);
    }

    /// A name has one run per game, so a run replaces an older one of its game.
    pub fn keep(&mut self, name: Name, newer: Vec<Shelved>, since: i64) {
        if newer.is_empty() {
            return;
        }
        let mut runs = self.claim(&name);
        let game = |run: &Shelved| run.kind().map(|kind| kind.game);
        let replaced = runs.extract_if(.., |old| newer.iter().any(|new| game(new) == game(old)));
        self.dropped.extend(replaced.map(|run| run.id()));
        runs.extend(newer);
        runs.shrink_to_fit();
        self.bytes += runs.iter().map(Shelved::bytes).sum::<usize>();
        self.serial += 1;
        self.tickets.insert(name.clone(), (since, self.serial));
        self.entries.insert((since, self.serial), (name, runs));
    }

    pub fn is_overfull(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    pub fn has(&self, name: &Name) -> bool {
        self.tickets.contains_key(name)
    }

    /// Hands over a player's runs, the one played last at the end.
    pub fn claim(&mut self, name: &Name) -> Vec<Shelved> {
        let ticket = self.tickets.remove(name);
        let entry = ticket.and_then(|ticket| self.entries.remove(&ticket));
        let runs = entry.map(|(_, runs)| runs).unwrap_or_default();
        self.bytes -= runs.iter().map(Shelved::bytes).sum::<usize>();
        runs
    }

    pub fn rename(&mut self, old: &Name, new: &Name) {
        if let Some(&(since, _)) = self.tickets.get(old) {
            let runs = self.claim(old);
            self.keep(new.clone(), runs, since);
        }
    }

    /// Drops the runs that have waited too long or do not fit, and returns every
    /// dropped run that the database still has.
    pub fn expire(&mut self, now: i64) -> Vec<UnfinishedId> {
        while let Some((&(since, _), (name, _))) = self.entries.first_key_value()
            && (self.is_overfull() || now.saturating_sub(since) >= self.patience)
        {
            let runs = self.claim(&name.clone());
            self.dropped.extend(runs.iter().map(Shelved::id));
        }
        std::mem::take(&mut self.dropped)
    }
}

/// Deletes a run that no longer fits, and its name too if that has nothing else stored. A
/// flood of names that each begin a run would otherwise leave all those names behind.
pub(super) struct Evict(pub UnfinishedId);

impl Job for Evict {
    fn write(&mut self, batch: &Batch<'_>) -> rusqlite::Result<()> {
        batch.evict_unfinished(self.0)
    }

    fn row(&self) -> Option<UnfinishedId> {
        Some(self.0)
    }

    fn finish(&mut self, commit: Commit) -> bool {
        commit != Commit::Done
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Run, Seed};
    use crate::testing::{beginner, name};

    fn run(id: i64) -> Vec<Shelved> {
        let run = Run::new(beginner(), Seed::from_number(1));
        vec![Shelved::Open(SharedRun::stored(
            UnfinishedId(id),
            run,
            false,
        ))]
    }

    fn claim(room: &mut WaitingRoom, player: &str) -> Vec<i64> {
        let runs = room.claim(&name(player));
        runs.iter().map(|run| run.id().0).collect()
    }

    #[test]
    fn a_name_has_one_run_per_game_and_claims_it_once() {
        let mut room = WaitingRoom::new(1);
        room.keep(name("ada"), run(1), 0);
        room.keep(name("Ada"), run(2), 0);
        room.keep(name("ada"), Vec::new(), 0);
        assert_eq!(claim(&mut room, "ADA"), [2]);
        assert!(claim(&mut room, "ada").is_empty());
        assert_eq!((room.bytes, room.expire(0)), (0, vec![UnfinishedId(1)]));
    }

    #[test]
    fn a_run_expires_and_a_new_name_does_not_put_that_off() {
        let mut room = WaitingRoom::new(1);
        room.keep(name("old"), run(1), 0);
        room.keep(name("new"), run(2), 1);
        room.rename(&name("old"), &name("renamed"));
        assert_eq!(room.expire(HOUR_MS), [UnfinishedId(1)]);
        assert!(claim(&mut room, "renamed").is_empty());
        assert_eq!(claim(&mut room, "new"), [2]);
    }

    #[test]
    fn the_oldest_runs_make_room() {
        let mut room = WaitingRoom::new(1);
        room.bytes = MAX_BYTES - 2 * RUN_BYTES;
        for (id, player) in (1..).zip(["a", "b", "c"]) {
            room.keep(name(player), run(id), 0);
        }
        assert_eq!(room.expire(0), [UnfinishedId(1)]);
        assert_eq!(
            ["a", "b", "c"].map(|p| claim(&mut room, p).len()),
            [0, 1, 1]
        );
    }
}
