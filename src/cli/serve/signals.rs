//! What each signal does to a server.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::info;

use super::systemd;
use crate::hall::Hall;
use crate::host::Reloader;

pub struct Signals {
    interrupt: Signal,
    terminate: Signal,
    hangup: Signal,
    had_terminal: bool,
    /// SIGHUP came while the server was starting.
    reload_due: bool,
}

impl Signals {
    /// From here on, signals wait for [`Self::handle`].
    pub fn catch() -> io::Result<Self> {
        // Once caught, a file-size limit is a failed write and not the end of the process.
        drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
        Ok(Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            hangup: signal(SignalKind::hangup())?,
            had_terminal: has_terminal(),
            reload_due: false,
        })
    }

    /// Ends when a server that is still starting is to stop.
    pub async fn stop_before_ready(&mut self) {
        loop {
            tokio::select! {
                _ = self.terminate.recv() => return,
                _ = self.interrupt.recv() => return,
                _ = self.hangup.recv() => match self.has_lost_terminal() {
                    true => return,
                    false => self.reload_due = true,
                },
            }
        }
    }

    fn has_lost_terminal(&self) -> bool {
        self.had_terminal && !has_terminal()
    }

    pub async fn handle(
        mut self,
        hall: Arc<Hall>,
        reloader: Arc<Reloader>,
        stop: CancellationToken,
    ) {
        if self.reload_due {
            drop(reloader.reload());
        }
        loop {
            tokio::select! {
                _ = self.terminate.recv() => break,
                _ = self.interrupt.recv() => {
                    // The systemd unit has SIGINT as its `RestartKillSignal`.
                    if systemd::is_watching() {
                        hall.connections.expect_restart();
                    }
                    break;
                }
                _ = self.hangup.recv() => match self.has_lost_terminal() {
                    // Closing its window must not leave the server running unseen.
                    true => break,
                    // The log has the outcome.
                    false => drop(reloader.reload()),
                },
            }
        }
        info!("shutting down");
        systemd::stopping();
        stop.cancel();
    }
}

fn has_terminal() -> bool {
    io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal()
}
