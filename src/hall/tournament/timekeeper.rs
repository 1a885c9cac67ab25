//! The task that keeps tournaments going while nobody types.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::timeout_at;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::Tournament;
use crate::hall::Hall;
use crate::store::Phase;
use crate::util::now;

/// How often a running clock is saved. A crash gives the class at most this much more time.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// The longest sleep when no clock runs.
const REST: Duration = Duration::from_secs(3600);

impl Hall {
    /// Runs until `stop` is cancelled, and then stops every clock.
    pub async fn keep_time(self: Arc<Self>, stop: CancellationToken) {
        for tournament in self.tournaments.all() {
            tournament.log_what_waits(&self);
        }
        while !stop.is_cancelled() {
            let (all, now) = (self.tournaments.all(), now());
            let wakes = all
                .iter()
                .filter_map(|tournament| tournament.tend(&self, now));
            let wake = wakes.fold(now + REST, Instant::min);
            drop(all);
            let alarm = timeout_at(wake.into(), self.tournaments.alarm.notified());
            let _ = stop.run_until_cancelled(alarm).await;
        }
        for tournament in self.tournaments.all() {
            let mut desk = tournament.desk(&self, now());
            if desk.state.due.is_some() {
                desk.set_paused(true);
                desk.save_soon();
            }
        }
    }
}

impl Tournament {
    /// Tells the host of a server that has just started what will not go on by itself.
    fn log_what_waits(self: &Arc<Self>, hall: &Hall) {
        let (desk, tournament) = (self.desk(hall, now()), self.name());
        if desk.state.paused {
            warn!(
                tournament,
                "a tournament is paused since the restart, and waits for \
                 `boomhall tournament resume`, or Resume in the console"
            );
        } else if !desk.state.interrupted.is_empty() {
            info!(tournament, "a make-up waits for its student to come back");
        }
    }

    /// Returns when to be tended again.
    fn tend(self: &Arc<Self>, hall: &Hall, now: Instant) -> Option<Instant> {
        let mut desk = self.desk(hall, now);
        let (round, seats) = match desk.state.course.phase {
            Phase::Ended => (usize::MAX, 0),
            _ => (desk.state.course.opened, desk.state.seats.len()),
        };
        if self.order_maps(round, seats) {
            let tournament = Arc::clone(self);
            tokio::task::spawn_blocking(move || tournament.make_maps(round, seats));
        }
        let due = desk
            .state
            .due
            .filter(|_| desk.state.clock.is_running() && !desk.state.deleted)?;
        desk.tick_runs();
        desk.save_soon();
        Some(now + due.saturating_sub(desk.time).min(HEARTBEAT))
    }
}
