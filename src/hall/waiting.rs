//! Unfinished runs whose players have left.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use super::Name;
use crate::games::Run;

/// Past this, the runs that have waited longest are dropped.
const MAX_BYTES: usize = 64 << 20;
/// About what a run takes besides its inputs.
const RUN_BYTES: usize = 1024;

struct Entry {
    name: Name,
    runs: Vec<Run>,
    since: Instant,
}

pub(super) struct WaitingRoom {
    patience: Duration,
    /// By ticket, so the oldest comes first.
    entries: BTreeMap<u64, Entry>,
    tickets: HashMap<Name, u64>,
    next_ticket: u64,
    bytes: usize,
}

impl WaitingRoom {
    pub fn new(patience: Duration) -> Self {
        Self {
            patience,
            entries: BTreeMap::new(),
            tickets: HashMap::new(),
            next_ticket: 0,
            bytes: 0,
        }
    }

    /// A name has one run per game, so a run replaces an older one of its game.
    pub fn keep(&mut self, name: Name, newer: Vec<Run>, now: Instant) {
        if newer.is_empty() {
            return;
        }
        let mut runs = self.claim(&name, now);
        runs.retain(|old| newer.iter().all(|new| new.kind().game != old.kind().game));
        runs.extend(newer);
        runs.shrink_to_fit();
        self.bytes += weight(&runs);
        self.next_ticket += 1;
        self.tickets.insert(name.clone(), self.next_ticket);
        let since = now;
        self.entries
            .insert(self.next_ticket, Entry { name, runs, since });
    }

    pub fn claim(&mut self, name: &Name, now: Instant) -> Vec<Run> {
        while let Some((_, oldest)) = self.entries.first_key_value()
            && (self.bytes > MAX_BYTES || now - oldest.since >= self.patience)
        {
            self.remove(&oldest.name.clone());
        }
        self.remove(name).unwrap_or_default()
    }

    fn remove(&mut self, name: &Name) -> Option<Vec<Run>> {
        let entry = self.entries.remove(&self.tickets.remove(name)?)?;
        self.bytes -= weight(&entry.runs);
        Some(entry.runs)
    }
}

fn weight(runs: &[Run]) -> usize {
    runs.iter().map(|run| RUN_BYTES + run.inputs().len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Seed;
    use crate::testing::beginner;

    const HOUR: Duration = Duration::from_secs(3600);

    fn name(text: &str) -> Name {
        Name::parse(text).unwrap()
    }

    fn run(seed: u64) -> Vec<Run> {
        vec![Run::new(beginner(), Seed::from_number(seed))]
    }

    #[test]
    fn a_name_has_one_run_per_game_and_claims_it_once() {
        let (mut room, now) = (WaitingRoom::new(HOUR), Instant::now());
        room.keep(name("ada"), run(1), now);
        room.keep(name("Ada"), run(2), now);
        room.keep(name("ada"), Vec::new(), now);
        let seeds: Vec<_> = room
            .claim(&name("ADA"), now)
            .iter()
            .map(Run::seed)
            .collect();
        assert_eq!(seeds, [run(2)[0].seed()]);
        assert!(room.claim(&name("ada"), now).is_empty());
        assert_eq!(room.bytes, 0);
    }

    #[test]
    fn a_run_expires() {
        let (mut room, now) = (WaitingRoom::new(HOUR), Instant::now());
        room.keep(name("old"), run(1), now);
        room.keep(name("new"), run(1), now + Duration::from_secs(1));
        assert!(room.claim(&name("old"), now + HOUR).is_empty());
        assert_eq!(room.claim(&name("new"), now + HOUR).len(), 1);
    }

    #[test]
    fn the_oldest_runs_make_room() {
        let (mut room, now) = (WaitingRoom::new(HOUR), Instant::now());
        room.bytes = MAX_BYTES - 2 * RUN_BYTES;
        for player in ["a", "b", "c"] {
            room.keep(name(player), run(1), now);
        }
        assert_eq!(
            ["a", "b", "c"].map(|p| room.claim(&name(p), now).len()),
            [0, 1, 1]
        );
    }
}
