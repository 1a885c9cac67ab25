//! How the server is doing. Nothing here names a player.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::time::timeout;

use super::{Hall, Protocol};
use crate::screen::count;
use crate::store::{self, Writer};
use crate::timings::Spread;
use crate::util::{lock, now};

/// Anybody can ask for `/healthz`, so one probe of the disk answers for this long.
const PROBE_LIFE: Duration = Duration::from_millis(100);
/// Covers a commit that waits for another program, and the one before it.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

/// Tries the disk, as a quiet server would not know otherwise that it fails.
#[derive(Default)]
pub struct DiskProbe {
    /// When the last probe ended, and whether it could write.
    last: tokio::sync::Mutex<Option<(Instant, bool)>>,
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
    /// A server of an earlier release does not report its tasks.
    #[serde(default)]
    pub tasks: usize,
}

impl DiskProbe {
    pub async fn can_save(&self, writer: &Writer) -> bool {
        let ask = async {
            let mut probed = self.last.lock().await;
            if let Some((_, can)) = probed.filter(|&(at, _)| now() < at + PROBE_LIFE) {
                return can;
            }
            let can = writer.probe().await.is_ok();
            *probed = Some((now(), can));
            can
        };
        timeout(PROBE_TIMEOUT, ask).await.unwrap_or(false)
    }
}

impl Health {
    /// Sums the server up in one line. That never comes if the writer or a shared lock is stuck.
    pub async fn status_line(hall: &Hall) -> Option<String> {
        hall.store.writer.ping().await.ok()?;
        let failing = hall.store.writer.stats().fault().is_some();
        if failing {
            // Nothing else may be waiting to find that the disk is back.
            drop(hall.store.writer.probe());
        }
        hall.players.probe_lock();
        hall.rooms.probe_lock();
        drop(hall.results.leaderboard());
        let players = count(hall.connections.player_count(), "player");
        let games = live_games(hall) + hall.tournaments.attempt_count();
        let mut line = format!("{players}, {}", count(games, "live game"));
        if failing {
            line += "; RESULTS CANNOT BE SAVED";
        }
        let pending = hall.settings.needs_restart().join(", ");
        if !pending.is_empty() {
            line += &format!("; a restart is needed for: {pending}");
        }
        Some(line)
    }

    pub async fn of(hall: &Hall) -> Self {
        let saving = hall.disk.can_save(&hall.store.writer).await;
        let stats = hall.store.writer.stats();
        let open = |it: Protocol| (it.name().to_owned(), hall.gate.open(it) as u64);
        let backup = store::newest_backup(&hall.store.folder);
        let pending = hall.settings.needs_restart();
        let results = lock(&hall.runs.saved_results).clone();
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            up_seconds: (now() - hall.started).as_secs(),
            saving,
            saving_fault: stats.fault().filter(|_| !saving),
            players: hall.connections.player_count(),
            connections: Protocol::ALL.map(open).into(),
            max_connections: hall.gate.capacity(),
            live_games: live_games(hall),
            tournament_games: hall.tournaments.attempt_count(),
            results,
            refusals: hall.gate.refusals(),
            failed_commits: stats.failures.load(Relaxed),
            tick_lateness: hall.runs.tick_lateness.spread(),
            commit_time: stats.times.spread(),
            backup_seconds: backup.map(|(at, _)| at.elapsed().unwrap_or_default().as_secs()),
            needs_restart: pending.into_iter().map(String::from).collect(),
            tasks: Handle::current().metrics().num_alive_tasks(),
        }
    }
}

fn live_games(hall: &Hall) -> usize {
    hall.players.live.count() + hall.results.races.racer_count()
}
