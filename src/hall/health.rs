//! How the server is doing. Nothing here names a player.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::time::timeout;

use super::{Hall, Refusal, Transport};
use crate::games::GameId;
use crate::screen::count;
use crate::store;
use crate::timings::{Spread, Timings};
use crate::util::{lock, now};

/// Anybody can ask for `/healthz`, so one probe of the disk answers for this long.
const PROBE_LIFE: Duration = Duration::from_millis(100);
/// Covers a commit that waits for another program, and the one before it.
const PROBE_PATIENCE: Duration = Duration::from_secs(5);

/// What is counted from the start.
pub struct Tally {
    since: Instant,
    results: Mutex<BTreeMap<String, u64>>,
    refusals: Mutex<BTreeMap<String, u64>>,
    pub tick_lateness: Timings,
    /// When the last probe ended, and whether it could write.
    probed: tokio::sync::Mutex<Option<(Instant, bool)>>,
}

/// `boomhall status --json` prints this, so its fields stay.
#[derive(Debug, Serialize, Deserialize)]
pub struct Health {
    pub version: String,
    pub up_seconds: u64,
    pub saving: bool,
    /// Why results cannot be saved, if that is known.
    #[serde(default)]
    pub saving_fault: Option<String>,
    pub players: usize,
    pub connections: BTreeMap<String, u64>,
    pub max_connections: usize,
    pub live_games: usize,
    pub tournament_games: usize,
    pub results: BTreeMap<String, u64>,
    pub refusals: BTreeMap<String, u64>,
    pub failed_commits: u64,
    pub tick_lateness: Spread,
    pub commit_time: Spread,
    /// The age of the newest backup in the data folder.
    pub backup_seconds: Option<u64>,
    pub needs_restart: Vec<String>,
    /// A server of an earlier release does not tell.
    #[serde(default)]
    pub tasks: usize,
}

impl Default for Tally {
    fn default() -> Self {
        let none = |name: &str| (name.to_owned(), 0);
        Self {
            since: now(),
            results: Mutex::new(GameId::all().map(|game| none(game.about().id)).collect()),
            refusals: Mutex::new(Refusal::REASONS.map(none).into()),
            tick_lateness: Timings::default(),
            probed: tokio::sync::Mutex::default(),
        }
    }
}

impl Tally {
    pub(super) fn saved(&self, game: GameId) {
        add_one(&self.results, game.about().id);
    }

    pub fn refused(&self, refusal: &Refusal) {
        add_one(&self.refusals, refusal.reason());
    }
}

fn add_one(counts: &Mutex<BTreeMap<String, u64>>, name: &str) {
    if let Some(count) = lock(counts).get_mut(name) {
        *count += 1;
    }
}

impl Hall {
    /// Tries the disk, as a quiet server would not know otherwise.
    pub async fn can_save(&self) -> bool {
        let ask = async {
            let mut probed = self.tally.probed.lock().await;
            if let Some((_, can)) = probed.filter(|&(at, _)| now() < at + PROBE_LIFE) {
                return can;
            }
            let can = self.store.writer.probe().await.is_ok();
            *probed = Some((now(), can));
            can
        };
        timeout(PROBE_PATIENCE, ask).await.unwrap_or(false)
    }

    /// One line on the server. It comes only if the writer and the hall's locks still move.
    pub async fn pulse(&self) -> Option<String> {
        self.store.writer.ping().await.ok()?;
        let failing = self.store.writer.record().fault().is_some();
        if failing {
            // Nothing else may be waiting to find that the disk is back.
            drop(self.store.writer.probe());
        }
        drop(lock(&self.lobby));
        drop(lock(&self.rooms));
        drop(self.leaderboard());
        let games = count(self.live_count() + self.attempt_count(), "live game");
        let mut line = format!("{}, {games}", count(self.player_count(), "player"));
        if failing {
            line += "; RESULTS CANNOT BE SAVED";
        }
        let pending = lock(&self.settings).pending.join(", ");
        if !pending.is_empty() {
            line += &format!("; a restart is needed for: {pending}");
        }
        Some(line)
    }

    pub async fn health(&self) -> Health {
        let (saving, record) = (self.can_save().await, self.store.writer.record());
        let open = |it: Transport| (it.name().to_owned(), self.gate.open(it) as u64);
        let backup = store::newest_backup(&self.store.folder);
        let pending = lock(&self.settings).pending.clone();
        let results = lock(&self.tally.results).clone();
        let refusals = lock(&self.tally.refusals).clone();
        Health {
            version: env!("CARGO_PKG_VERSION").into(),
            up_seconds: (now() - self.tally.since).as_secs(),
            saving,
            saving_fault: record.fault().filter(|_| !saving),
            players: self.player_count(),
            connections: Transport::ALL.map(open).into(),
            max_connections: self.gate.capacity(),
            live_games: self.live_count(),
            tournament_games: self.attempt_count(),
            results,
            refusals,
            failed_commits: record.failures.load(Relaxed),
            tick_lateness: self.tally.tick_lateness.spread(),
            commit_time: record.times.spread(),
            backup_seconds: backup.map(|(at, _)| at.elapsed().unwrap_or_default().as_secs()),
            needs_restart: pending.into_iter().map(String::from).collect(),
            tasks: Handle::current().metrics().num_alive_tasks(),
        }
    }
}
