//! Decides which practice results are kept for good, so that a flood cannot fill the disk.
//!
//! Every result is stored and shown at once. One that took a person's time is always kept.
//! The rest draw on hourly allowances, which are separate so that a flood of one kind uses up
//! only its own. Past its allowance a result is provisional, and later ones push it out.
//! A known name's personal best is spared even then, unless it is far larger than a person's.
//! Nothing here is stored, so whatever a start finds in the database is kept.

use std::collections::{BTreeMap, HashMap};
use std::sync::Weak;
use std::time::{Duration, Instant};

use tracing::warn;

use super::{EarlierBests, Name};
use crate::store::RunId;

/// A run that is shorter than this counts as quick.
pub(in crate::hall) const QUICK_MS: u64 = 10_000;
/// No person finishes a run sooner.
const INSTANT_MS: u64 = 1000;
/// The inputs of one player that a second of play pays for: about 16 keys.
const INPUT_BYTES_PER_SECOND: u64 = 32;
/// About what a run takes besides its inputs, and also what a new name takes.
const ROW_BYTES: usize = 128;
const KIB: usize = 1024;
/// Bytes an hour, by [`Origin`] and then by [`Class`].
const ALLOWANCES: [[usize; CLASSES]; 3] = [
    [256 * KIB, 1024 * KIB, 4096 * KIB, 1024 * KIB],
    [256 * KIB, 4096 * KIB, 4096 * KIB, 4096 * KIB],
    [1024 * KIB, 16_384 * KIB, 16_384 * KIB, 8192 * KIB],
];
const CLASSES: usize = 4;
/// The largest personal best that is spared. A person's quick run has a third of that.
const SPARED_BYTES: usize = 1024;
/// One name may use this part of an allowance.
const NAME_SHARE: usize = 8;
/// The provisional results of each [`Class`] that stay.
const POOL_BYTES: usize = 4096 * KIB;
/// Trimming waits for this many new bytes, so that one commit deletes many runs.
const TRIM_EVERY_BYTES: usize = 64 * KIB;
/// First keys and first profiles an hour, for names that have no kept result.
const NEW_KEYS: usize = 5000;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Guest,
    NewName,
    /// A name with a result that is kept.
    KnownName,
}

/// Each class of result has its own allowances and pool, so a flood pushes out only its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Class {
    /// Lost within a second, with no points.
    InstantZero,
    /// Lost within a second, with points.
    InstantLoss,
    Ordinary,
    /// A known name's personal best, or anybody else's win.
    Achievement,
}

/// A practice run, a battle or a racer's run that has ended.
pub(in crate::hall) struct Played {
    /// `None` for a guest or a battle.
    pub name: Option<Name>,
    /// A battle with named players counts as a new name's run.
    pub has_named_battlers: bool,
    pub players: usize,
    /// A computer's run always needs an allowance, as one connection can start several at once.
    pub is_by_computer: bool,
    pub won: bool,
    pub points: i32,
    pub play_ms: u64,
    pub input_bytes: usize,
}

/// Is alive while a finished run is still on somebody's screen.
pub(in crate::hall) type InUse = Weak<dyn Send + Sync>;

#[derive(Default)]
pub(super) struct Retention {
    hour: Hour,
    /// One pool for each [`Class`].
    pools: [Pool; CLASSES],
    /// Personal bests past their allowance, with their sizes. One goes into a pool once it is beaten.
    spared: HashMap<RunId, usize>,
    /// A run that is still on its player's screen is not deleted, so that it can be replayed.
    on_screen: HashMap<RunId, InUse>,
    bytes_since_trim: usize,
}

/// What has been used of the allowances.
#[derive(Default)]
struct Hour {
    began: Option<Instant>,
    bytes: [[usize; CLASSES]; 3],
    bytes_by_name: HashMap<(Name, Class), usize>,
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
        in_use: InUse,
        played: &Played,
        before: &EarlierBests,
        now: Instant,
    ) -> bool {
        let origin = match &played.name {
            Some(_) if self.has_kept(&before.best_runs) => Origin::KnownName,
            Some(_) => Origin::NewName,
            None if played.has_named_battlers => Origin::NewName,
            None => Origin::Guest,
        };
        let is_best = played.points > before.to_beat.map_or(0, |(_, points)| points);
        let is_known = origin == Origin::KnownName;
        let class = match played.points {
            _ if is_known && is_best || !is_known && played.won => Class::Achievement,
            _ if played.won || played.play_ms >= INSTANT_MS => Class::Ordinary,
            ..=0 => Class::InstantZero,
            _ => Class::InstantLoss,
        };
        if let Some((beaten, _)) = before.to_beat.filter(|_| is_best)
            && let Some(bytes) = self.spared.remove(&beaten)
        {
            self.pools[Class::Achievement as usize].insert(beaten, bytes);
        }
        let rows = if origin == Origin::NewName { 2 } else { 1 };
        let bytes = rows * ROW_BYTES + played.input_bytes;
        let name = played.name.as_ref();
        if played.took_its_time() || self.hour(now).draw(origin, class, name, bytes) {
            // The name is known from now on.
            self.spare(&before.best_runs);
            return false;
        }
        if !std::mem::replace(&mut self.hour.warned, true) {
            warn!(
                "a flood of quick results: only its newest are kept, and `boomhall prune` clears it"
            );
        }
        self.pools[class as usize].insert(run, bytes);
        if is_known && is_best {
            self.spare(&[run]);
        }
        self.on_screen.insert(run, in_use);
        self.bytes_since_trim += bytes;
        let is_due = self.bytes_since_trim >= TRIM_EVERY_BYTES;
        if is_due {
            self.bytes_since_trim = 0;
            self.on_screen.retain(|_, in_use| in_use.strong_count() > 0);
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

    /// Forgets runs that have been deleted.
    pub fn forget(&mut self, runs: &[RunId]) {
        for run in runs {
            self.spared.remove(run);
            self.pools.iter_mut().for_each(|pool| pool.remove(run));
        }
    }

    /// Takes provisional personal bests out of their pools, if they are small.
    fn spare(&mut self, bests: &[RunId]) {
        for pool in &mut self.pools {
            for run in bests {
                if let Some(&bytes) = pool.runs.get(run).filter(|&&bytes| bytes <= SPARED_BYTES) {
                    pool.remove(run);
                    self.spared.insert(*run, bytes);
                }
            }
        }
    }

    /// Whether a name with these best runs may get its first key or profile, which stores it for good.
    /// If so, those runs are spared.
    pub fn allows_keeping(&mut self, best_runs: &[RunId], now: Instant) -> bool {
        let is_allowed = self.has_kept(best_runs) || {
            let hour = self.hour(now);
            hour.keys += 1;
            hour.keys <= NEW_KEYS
        };
        if is_allowed {
            self.spare(best_runs);
        }
        is_allowed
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

impl Pool {
    fn insert(&mut self, run: RunId, bytes: usize) {
        self.runs.insert(run, bytes);
        self.bytes += bytes;
    }

    fn remove(&mut self, run: &RunId) {
        self.bytes -= self.runs.remove(run).unwrap_or(0);
    }
}

impl Hour {
    fn draw(&mut self, origin: Origin, class: Class, name: Option<&Name>, bytes: usize) -> bool {
        let allowance = ALLOWANCES[origin as usize][class as usize];
        let used = &mut self.bytes[origin as usize][class as usize];
        if *used + bytes > allowance {
            return false;
        }
        if let Some(name) = name.filter(|_| origin == Origin::KnownName) {
            let own = self.bytes_by_name.entry((name.clone(), class)).or_default();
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
    /// Such runs need no allowance: a connection plays one at a time, which bounds their rate.
    fn took_its_time(&self) -> bool {
        let paid_for = self.play_ms * INPUT_BYTES_PER_SECOND * self.players as u64 / 1000;
        !self.is_by_computer && self.play_ms >= QUICK_MS && self.input_bytes as u64 <= paid_for
    }
}

#[cfg(test)]
mod tests;
