//! Accepts connections, and gives each a task.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, debug, error_span, info, warn};

use super::connection;
use super::gate::{Gate, Pass, Refusal};
use crate::config::Listen;
use crate::hall::Hall;

/// A whole class presses Enter at once.
const BACKLOG: i32 = 4096;
/// Bounds what the kernel holds for a client that does not read.
const SEND_BUFFER: usize = 64 * 1024;
/// A client that vanished is noticed after a minute and a few probes.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(10));
/// File descriptors for the database, the log and the runtime.
const OWN_FILES: usize = 20;
/// Refused clients whose close is awaited. More are told and closed at once.
const LINGERING_REFUSALS: usize = 8;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// How long a stop waits for players to be told.
const GRACE: Duration = Duration::from_secs(3);

pub fn bind(listen: Listen) -> Result<TcpListener> {
    let bound = match listen {
        Listen::At(address) => listen_at(address),
        Listen::Everywhere(port) => match listen_at((Ipv6Addr::UNSPECIFIED, port).into()) {
            // The machine may have no IPv6.
            Err(error) if error.kind() != io::ErrorKind::AddrInUse => {
                listen_at((Ipv4Addr::UNSPECIFIED, port).into())
            }
            bound => bound,
        },
    };
    let place = match listen {
        Listen::Everywhere(port) => format!("port {port}"),
        Listen::At(address) => address.to_string(),
    };
    match bound {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => bail!(
            "{place} is already in use; stop the program that has it, or choose another with --listen"
        ),
        bound => bound.with_context(|| format!("cannot listen on {place}")),
    }
}

fn listen_at(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // A restart need not wait for old connections to time out. On Windows the
    // same option would let two servers share the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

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
        let (socket, peer) = match accepted {
            Ok((socket, peer)) => (
                socket,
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
                let task = attend(socket, pass, Arc::clone(&hall), stop.child_token());
                tasks.spawn(task.instrument(span));
            }
            Err(refusal) => {
                if full_warning.is_due() {
                    warn!(%peer, ?refusal, "turning connections away");
                }
                match Arc::clone(&lingering).try_acquire_owned() {
                    Ok(permit) => drop(tasks.spawn(async move {
                        refuse(socket, refusal).await;
                        drop(permit);
                    })),
                    Err(_) => drop(SockRef::from(&socket).send(words(refusal).as_bytes())),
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

async fn attend(mut socket: TcpStream, _pass: Pass, hall: Arc<Hall>, stop: CancellationToken) {
    info!("connected");
    if let Err(error) = tune(&socket) {
        debug!(%error, "cannot set socket options");
    }
    match connection::serve(&mut socket, hall, stop).await {
        Ok(ending) => info!(?ending, "closed"),
        Err(error) => {
            info!(%error, "dropped");
            // A reset frees at once what the kernel still holds for it.
            let _ = SockRef::from(&socket).set_linger(Some(Duration::ZERO));
        }
    }
}

fn tune(socket: &TcpStream) -> io::Result<()> {
    let socket = SockRef::from(socket);
    socket.set_tcp_nodelay(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.set_tcp_keepalive(&KEEPALIVE)
}

async fn refuse(mut socket: TcpStream, refusal: Refusal) {
    if socket.write_all(words(refusal).as_bytes()).await.is_ok() {
        connection::hang_up(&mut socket).await;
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

/// Keeps a warning that could come with every connection to one in ten seconds.
#[derive(Default)]
struct Occasional(Option<Instant>);

impl Occasional {
    fn is_due(&mut self) -> bool {
        let due = self
            .0
            .is_none_or(|last| last.elapsed() >= Duration::from_secs(10));
        if due {
            self.0 = Some(Instant::now());
        }
        due
    }
}
