//! A tournament's own time, and the task that keeps tournaments going while nobody types.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::timeout_at;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::maps::MapRequest;
use super::{Tournament, Tournaments};
use crate::store::Phase;
use crate::util::now;

/// How often a running clock is saved. A crash gives the class at most this much more time.
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// The longest sleep when no clock runs.
const MAX_SLEEP: Duration = Duration::from_secs(3600);

impl Tournaments {
    /// Runs until `stop` is cancelled, and then stops every clock.
    pub async fn run_timekeeper(self: Arc<Self>, stop: CancellationToken) {
        for tournament in self.all() {
            tournament.log_what_waits();
        }
        while !stop.is_cancelled() {
            let (all, now) = (self.all(), now());
            let wakes = all.iter().filter_map(|tournament| tournament.update(now));
            let wake = wakes.fold(now + MAX_SLEEP, Instant::min);
            drop(all);
            let woken = timeout_at(wake.into(), self.shared.wake_timekeeper.notified());
            let _ = stop.run_until_cancelled(woken).await;
        }
        for tournament in self.all() {
            let mut guard = tournament.lock(now());
            if guard.state.due.is_some() {
                guard.set_paused(true);
                guard.save_soon();
            }
        }
    }
}

impl Tournament {
    /// Tells the host of a server that has just started what will not go on by itself.
    fn log_what_waits(self: &Arc<Self>) {
        let (guard, tournament) = (self.lock(now()), self.name());
        if guard.state.paused {
            warn!(
                tournament,
                "a tournament is paused since the restart, and waits for \
                 `boomhall tournament resume`, or Resume in the console"
            );
        } else if !guard.state.interrupted.is_empty() {
            info!(tournament, "a make-up waits for its student to come back");
        }
    }

    /// Ticks the runs, saves the clock and has maps made. Returns when to do so again.
    fn update(self: &Arc<Self>, now: Instant) -> Option<Instant> {
        let mut guard = self.lock(now);
        let (round, seats) = match guard.state.progress.phase {
            Phase::Ended => (usize::MAX, 0),
            _ => (guard.state.progress.opened, guard.state.seats.len()),
        };
        let kind = guard.state.rounds.get(round).map(|round| round.kind);
        let request = MapRequest { round, kind, seats };
        if self.request_maps(request) {
            let tournament = Arc::clone(self);
            tokio::task::spawn_blocking(move || tournament.make_maps(request));
        }
        let is_live = guard.state.clock.is_running() && !guard.state.deleted;
        let due = guard.state.due.filter(|_| is_live)?;
        guard.tick_runs();
        guard.save_soon();
        Some(now + due.saturating_sub(guard.time).min(SAVE_EVERY))
    }
}

/// The clock counts only while it runs, and never looks at the wall clock.
#[derive(Default)]
pub(super) struct Clock {
    counted: Duration,
    since: Option<Instant>,
}

impl Clock {
    pub fn stopped_at(counted: Duration) -> Self {
        let since = None;
        Self { counted, since }
    }

    pub fn read(&self, now: Instant) -> Duration {
        self.counted + self.since.map_or(Duration::ZERO, |since| now - since)
    }

    pub fn is_running(&self) -> bool {
        self.since.is_some()
    }

    pub fn run(&mut self, now: Instant) {
        self.since.get_or_insert(now);
    }

    pub fn stop(&mut self, now: Instant) {
        *self = Self::stopped_at(self.read(now));
    }
}
