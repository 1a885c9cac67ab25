//! Keeps systemd informed. Without it, nothing here does anything.

use std::sync::Arc;
use std::time::Duration;

use sd_notify::NotifyState;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::{debug, error};

use crate::hall::{Hall, Health};

const STATUS_EVERY: Duration = Duration::from_secs(1);
const USUAL_WATCHDOG: Duration = Duration::from_secs(30);
const STUCK: &str = "the database's writer is stuck";

pub fn is_watching() -> bool {
    std::env::var_os("NOTIFY_SOCKET").is_some()
}

pub fn ready(hall: Arc<Hall>, stop: CancellationToken) {
    if is_watching() {
        notify(&[NotifyState::Ready]);
        // The watchdog's task shares the players' runtime, so it stalls when they do.
        tokio::spawn(stop.run_until_cancelled_owned(feed_watchdog(hall)));
    }
}

pub fn stopping() {
    notify(&[NotifyState::Stopping, NotifyState::Status("Stopping")]);
}

/// A failing disk feeds the watchdog too: a restart would lose the results that wait for it.
async fn feed_watchdog(hall: Arc<Hall>) {
    let watchdog = sd_notify::watchdog_enabled().unwrap_or(USUAL_WATCHDOG);
    loop {
        match timeout(watchdog / 2, Health::status_line(&hall)).await {
            Ok(Some(line)) => notify(&[NotifyState::Watchdog, NotifyState::Status(&line)]),
            _ => {
                error!("{STUCK}");
                notify(&[NotifyState::Status(STUCK)]);
            }
        }
        sleep(STATUS_EVERY.min(watchdog / 4)).await;
    }
}

fn notify(states: &[NotifyState<'_>]) {
    if let Err(error) = sd_notify::notify(states) {
        debug!(%error, "cannot reach systemd");
    }
}
