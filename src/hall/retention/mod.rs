//! Decides which practice results are kept for good, so that a flood cannot fill the disk.
//!
//! Every result is stored and shown at once. One that took a person's time is always kept.
//! The rest draw on hourly allowances, which are separate so that a flood of one kind uses up
//! only its own. Past its allowance a result is provisional, and later ones push it out.
//! Nothing here is stored, so whatever a start finds in the database is kept.

use std::collections::{BTreeMap, HashMap};
use std::sync::Weak;
use std::time::{Duration, Instant};

use tracing::warn;

use super::{Name, Table};
use crate::store::RunId;

/// A run that is shorter is a quick one.
pub(super) const QUICK_MS: u64 = 10_000;
/// No person finishes a run sooner.
const INSTANT_MS: u64 = 1000;
/// The inputs of one player that a second of play pays for: about 16 keys.
const INPUT_BYTES_PER_SECOND: u64 = 32;
/// About what a run takes besides its inputs, and also what a new name takes.
const ROW_BYTES: usize = 128;
const KIB: usize = 1024;
/// Bytes an hour, by [`Origin`] and then by [`Effort`].
const ALLOWANCES: [[usize; 3]; 3] = [
    [256 * KIB, 1024 * KIB, 4096 * KIB],
    [256 * KIB, 4096 * KIB, 4096 * KIB],
    [1024 * KIB, 16_384 * KIB, 16_384 * KIB],
];
/// One name may use this part of an allowance.
const NAME_SHARE: usize = 8;
/// The provisional results of each [`Effort`] that stay.
const POOL_BYTES: usize = 4096 * KIB;
/// So that one commit deletes many.
const TRIM_EVERY_BYTES: usize = 64 * KIB;
/// Keys an hour for names that have no kept result.
const NEW_KEYS: usize = 5000;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Guest,
    NewName,
    /// It has a result that is kept.
    KnownName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Effort {
    /// An instant loss with no points.
    None,
    /// Any other instant loss.
    Little,
    /// A win, a known name's new best, or any run that was not instant.
    Much,
}

/// A practice run or a battle that has ended.
pub(super) struct Played {
    /// `None` for a guest or a battle.
    pub name: Option<Name>,
    /// A battle with named players counts as a new name's run.
    pub has_named_battlers: bool,
    pub players: usize,
    pub won: bool,
    pub points: i32,
    pub play_ms: u64,
    pub input_bytes: usize,
}

/// Where a run's player stood before it.
#[derive(Default)]
pub(super) struct Before {
    /// Their best run on each board.
    pub best_runs: Vec<RunId>,
    /// The points to beat on the run's own board.
    pub best_points: i32,
}

#[derive(Default)]
pub(super) struct Retention {
    hour: Hour,
    /// By [`Effort`].
    pools: [Pool; 3],
    /// A run that is still on its player's screen must replay.
    on_screen: HashMap<RunId, Weak<Table>>,
    bytes_since_trim: usize,
}

/// What has been used of the allowances.
#[derive(Default)]
struct Hour {
    began: Option<Instant>,
    bytes: [[usize; 3]; 3],
    bytes_by_name: HashMap<(Name, Effort), usize>,
    keys: usize,
    warned: bool,
}

/// Provisional results, with their sizes.
#[derive(Default)]
struct Pool {
    runs: BTreeMap<RunId, usize>,
    bytes: usize,
}

impl Retention {
    /// Takes a committed result, and tells whether [`Self::overflow`] is worth asking for.
    pub fn record(
        &mut self,
        run: RunId,
        table: Weak<Table>,
        played: &Played,
        before: &Before,
        now: Instant,
    ) -> bool {
        let origin = match &played.name {
            Some(_) if self.has_kept(&before.best_runs) => Origin::KnownName,
            Some(_) => Origin::NewName,
            None if played.has_named_battlers => Origin::NewName,
            None => Origin::Guest,
        };
        let is_best = origin == Origin::KnownName && played.points > before.best_points;
        let effort = match played.points {
            _ if played.won || is_best || played.play_ms >= INSTANT_MS => Effort::Much,
            ..=0 => Effort::None,
            _ => Effort::Little,
        };
        let rows = if origin == Origin::NewName { 2 } else { 1 };
        let bytes = rows * ROW_BYTES + played.input_bytes;
        if played.took_its_time()
            || self
                .hour(now)
                .draw(origin, effort, played.name.as_ref(), bytes)
        {
            // A player with a kept result keeps their places on the boards too.
            self.forget(&before.best_runs);
            return false;
        }
        if !std::mem::replace(&mut self.hour.warned, true) {
            warn!(
                "a flood of quick results: only its newest are kept, and `boomhall prune` clears it"
            );
        }
        let pool = &mut self.pools[effort as usize];
        pool.runs.insert(run, bytes);
        pool.bytes += bytes;
        self.on_screen.insert(run, table);
        self.bytes_since_trim += bytes;
        let is_due = self.bytes_since_trim >= TRIM_EVERY_BYTES;
        if is_due {
            self.bytes_since_trim = 0;
            self.on_screen.retain(|_, table| table.strong_count() > 0);
        }
        is_due && self.pools.iter().any(|pool| pool.bytes > POOL_BYTES)
    }

    /// The oldest provisional results that no longer fit, up to a number.
    pub fn overflow(&self, most: usize) -> Vec<RunId> {
        let is_shown = |run| (self.on_screen.get(run)).is_some_and(|it| it.strong_count() > 0);
        let mut oldest = Vec::new();
        for pool in &self.pools {
            let mut bytes = pool.bytes;
            for (&run, size) in pool.runs.iter().filter(|(run, _)| !is_shown(*run)) {
                if bytes <= POOL_BYTES || oldest.len() == most {
                    break;
                }
                bytes -= size;
                oldest.push(run);
            }
        }
        oldest
    }

    /// These runs are deleted, or else kept for good.
    pub fn forget(&mut self, runs: &[RunId]) {
        for pool in &mut self.pools {
            pool.bytes -= runs
                .iter()
                .filter_map(|run| pool.runs.remove(run))
                .sum::<usize>();
        }
    }

    /// Whether a name with these best runs may get its first key, which stores it for good.
    pub fn allows_key(&mut self, best_runs: &[RunId], now: Instant) -> bool {
        self.has_kept(best_runs) || {
            let hour = self.hour(now);
            hour.keys += 1;
            hour.keys <= NEW_KEYS
        }
    }

    fn has_kept(&self, runs: &[RunId]) -> bool {
        (runs.iter()).any(|run| !self.pools.iter().any(|pool| pool.runs.contains_key(run)))
    }

    fn hour(&mut self, now: Instant) -> &mut Hour {
        if self.hour.began.is_none_or(|began| now >= began + HOUR) {
            self.hour = Hour {
                began: Some(now),
                ..Hour::default()
            };
        }
        &mut self.hour
    }
}

impl Hour {
    fn draw(&mut self, origin: Origin, effort: Effort, name: Option<&Name>, bytes: usize) -> bool {
        let allowance = ALLOWANCES[origin as usize][effort as usize];
        let used = &mut self.bytes[origin as usize][effort as usize];
        if *used + bytes > allowance {
            return false;
        }
        if let Some(name) = name.filter(|_| origin == Origin::KnownName) {
            let own = self
                .bytes_by_name
                .entry((name.clone(), effort))
                .or_default();
            if *own + bytes > allowance / NAME_SHARE {
                return false;
            }
            *own += bytes;
        }
        *used += bytes;
        true
    }
}

impl Played {
    /// A connection plays one run at a time, so connections bound the rate of these.
    fn took_its_time(&self) -> bool {
        let paid_for = self.play_ms * INPUT_BYTES_PER_SECOND * self.players as u64 / 1000;
        self.play_ms >= QUICK_MS && self.input_bytes as u64 <= paid_for
    }
}

#[cfg(test)]
mod tests;
