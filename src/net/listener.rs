//! Accepts connections, and gives each a task.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, debug, error_span, info, warn};

use super::connection::{self, Closed};
use super::gate::{Gate, Pass, Refusal};
use super::socket;
use crate::hall::Hall;
use crate::util::Occasional;

/// File descriptors for the database, the log, the runtime and the host's commands.
const OWN_FILES: usize = 24;
/// Refused clients whose close is awaited. More are told and closed at once.
const LINGERING_REFUSALS: usize = 8;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// How long a stop waits for players to be told.
const GRACE: Duration = Duration::from_secs(3);

/// Serves until `stop` is cancelled and the players have been told.
pub async fn serve(listener: TcpListener, hall: Arc<Hall>, stop: CancellationToken) {
    let limits = hall.limits;
    let gate = Gate::new(
        capacity(limits.max_connections),
        limits.max_connections_per_address,
    );
    let lingering = Arc::new(Semaphore::new(LINGERING_REFUSALS));
    let tasks = TaskTracker::new();
    let (mut accept_warning, mut full_warning) = (Occasional::default(), Occasional::default());
    let mut id: u64 = 0;
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        let (stream, peer) = match accepted {
            Ok((stream, peer)) => (
                stream,
                SocketAddr::new(peer.ip().to_canonical(), peer.port()),
            ),
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                if accept_warning.is_due() {
                    warn!(%error, "cannot accept connections; new players wait");
                }
                // Out of descriptors, the same error would come again at once.
                sleep(ACCEPT_RETRY).await;
                continue;
            }
        };
        match gate.admit(peer.ip()) {
            Ok(pass) => {
                id += 1;
                // At the error level, the span is on every line that is logged.
                let span = error_span!("connection", id, %peer);
                let task = attend(stream, pass, Arc::clone(&hall), stop.child_token());
                tasks.spawn(task.instrument(span));
            }
            Err(refusal) => {
                if full_warning.is_due() {
                    warn!(%peer, ?refusal, "turning connections away");
                }
                match Arc::clone(&lingering).try_acquire_owned() {
                    Ok(permit) => drop(tasks.spawn(async move {
                        refuse(stream, refusal).await;
                        drop(permit);
                    })),
                    Err(_) => drop(SockRef::from(&stream).send(words(refusal).as_bytes())),
                }
            }
        }
    }
    drop(listener);
    tasks.close();
    if timeout(GRACE, tasks.wait()).await.is_err() {
        warn!(
            connections = tasks.len(),
            "closing connections that do not read"
        );
    }
}

async fn attend(mut stream: TcpStream, pass: Pass, hall: Arc<Hall>, stop: CancellationToken) {
    info!("connected");
    if let Err(error) = socket::tune(&stream) {
        debug!(%error, "cannot set socket options");
    }
    match connection::serve(&mut stream, |stream| socket::backlog(stream), hall, stop).await {
        Ok(Closed { ending, script }) => {
            info!(?ending, "closed");
            socket::hang_up(&mut stream, !script).await;
        }
        Err(error) => {
            info!(%error, "dropped");
            socket::reset_on_close(&stream);
        }
    }
    drop(pass);
}

async fn refuse(mut stream: TcpStream, refusal: Refusal) {
    if stream.write_all(words(refusal).as_bytes()).await.is_ok() {
        socket::hang_up(&mut stream, true).await;
    }
}

fn words(refusal: Refusal) -> String {
    format!("! {refusal}\r\n")
}

/// Raises the limit on open files, and returns how many connections fit under
/// it. Players past that get a polite refusal instead of silence.
fn capacity(wanted: usize) -> usize {
    let reserved = OWN_FILES + LINGERING_REFUSALS;
    let needed = (wanted + reserved) as u64;
    let files = rlimit::increase_nofile_limit(needed)
        .unwrap_or(needed)
        .min(needed);
    let fit = (files as usize).saturating_sub(reserved).max(1);
    if fit < wanted {
        warn!(
            "only {fit} connections fit the limit of {files} open files; raise it with ulimit -n"
        );
    }
    fit
}
