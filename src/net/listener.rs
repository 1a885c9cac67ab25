//! Accepts connections, and gives each a task. Telnet, SSH and the web share one count of them.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, debug, error_span, warn};

use super::{Scheduler, socket};
use crate::hall::{Hall, LINGERING_REFUSALS, Place, Protocol, Refusal};
use crate::util::Occasional;

const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// After this many connections into the overflow, a listener waits until they have been read.
const OVERFLOW_BATCH: usize = 64;
/// How long a shutdown waits for connections to say goodbye.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

/// The protocol that a listener serves.
pub trait Service: Send + Sync + 'static {
    const PROTOCOL: Protocol;

    /// Whether a peer connects for others, so that its own address is not counted.
    fn is_proxy(&self, _peer: SocketAddr) -> bool {
        false
    }

    /// Whether a peer may be the host or a monitor. The service itself then applies the bans.
    fn is_trusted(&self, _peer: SocketAddr) -> bool {
        false
    }

    /// The bytes to send to a refused client.
    fn refusal(refusal: &Refusal) -> Vec<u8>;

    fn serve(
        self: Arc<Self>,
        stream: TcpStream,
        accepted: Accepted,
    ) -> impl Future<Output = ()> + Send + 'static;
}

/// A connection that the gate has admitted.
pub struct Accepted {
    /// The connection's id in the log and in the host's commands.
    pub number: u64,
    pub peer: SocketAddr,
    pub place: Arc<Place>,
    /// Signals shutdown to work outside a session. A session is told through its mailbox.
    pub stop: CancellationToken,
}

/// What the listeners share.
pub struct Listeners {
    pub hall: Arc<Hall>,
    /// The tasks that a shutdown waits for.
    pub tasks: TaskTracker,
    pub scheduler: Arc<Scheduler>,
    stop: CancellationToken,
    lingering: Arc<Semaphore>,
    next_id: AtomicU64,
}

impl Listeners {
    pub fn new(hall: Arc<Hall>, stop: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            hall,
            tasks: TaskTracker::new(),
            scheduler: Arc::new(Scheduler::for_this_runtime()),
            stop,
            lingering: Arc::new(Semaphore::new(LINGERING_REFUSALS)),
            next_id: AtomicU64::new(1),
        })
    }

    pub fn listen(self: &Arc<Self>, listeners: Vec<TcpListener>, service: impl Service) {
        let service = Arc::new(service);
        for listener in listeners {
            (self.tasks).spawn(Arc::clone(self).accept(listener, Arc::clone(&service)));
        }
    }

    /// Ends once the server is stopped and the players have been told.
    pub async fn until_stopped(&self) {
        self.stop.cancelled().await;
        self.hall.connections.shut_down();
        self.tasks.close();
        if timeout(SHUTDOWN_GRACE, self.tasks.wait()).await.is_err() {
            let connections = self.tasks.len();
            warn!(connections, "closing connections that do not read");
        }
    }

    async fn accept<S: Service>(self: Arc<Self>, listener: TcpListener, service: Arc<S>) {
        let (mut accept_warning, mut full_warning) = (Occasional::default(), Occasional::default());
        let (mut overflow_warning, mut unread) = (Occasional::default(), 0);
        while let Some(accepted) = self.stop.run_until_cancelled(listener.accept()).await {
            let (stream, peer) = match accepted {
                Ok(accepted) => accepted,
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
            let peer = SocketAddr::new(peer.ip().to_canonical(), peer.port());
            match self.admit(peer, &*service) {
                Ok(place) => {
                    let overflow = place.overflow();
                    if let Some(why) = overflow.as_ref().filter(|_| overflow_warning.is_due()) {
                        warn!(%peer, ?why, "only reserved places are left");
                    }
                    if let Err(error) = socket::tune(&stream) {
                        debug!(%peer, %error, "cannot set socket options");
                    }
                    let id = self.next_id.fetch_add(1, Ordering::Relaxed);
                    // A span at the error level is shown at every log level.
                    let span = error_span!("connection", id, %peer);
                    let stop = self.stop.clone();
                    let accepted = Accepted {
                        number: id,
                        peer,
                        place,
                        stop,
                    };
                    let (service, scheduler) = (Arc::clone(&service), Arc::clone(&self.scheduler));
                    let task = async move {
                        let place = Arc::clone(&accepted.place);
                        let task = pin!(service.serve(stream, accepted));
                        scheduler.run(&place, task).await;
                    };
                    self.tasks.spawn(task.instrument(span));
                    // The rest of a burst waits in the kernel's backlog, where it evicts nobody.
                    unread += usize::from(overflow.is_some());
                    if unread == OVERFLOW_BATCH {
                        unread = 0;
                        self.scheduler.catch_up(S::PROTOCOL).await;
                    }
                }
                Err(refusal) => {
                    self.hall.gate.count_refusal(&refusal);
                    if matches!(refusal, Refusal::Banned(_)) {
                        debug!(%peer, "turned a banned address away");
                    } else if full_warning.is_due() {
                        warn!(%peer, ?refusal, "turning connections away");
                    }
                    self.refuse(stream, S::refusal(&refusal));
                }
            }
        }
    }

    fn admit<S: Service>(&self, peer: SocketAddr, service: &S) -> Result<Arc<Place>, Refusal> {
        if !service.is_trusted(peer) {
            self.hall.bans.check_address(peer.ip())?;
        }
        let address = (!service.is_proxy(peer)).then(|| peer.ip());
        let has_seats = self.hall.tournaments.has_codes();
        self.hall.gate.admit(S::PROTOCOL, address, has_seats)
    }

    fn refuse(&self, mut stream: TcpStream, message: Vec<u8>) {
        let Ok(permit) = Arc::clone(&self.lingering).try_acquire_owned() else {
            return drop(SockRef::from(&stream).send(&message));
        };
        self.tasks.spawn(async move {
            if stream.write_all(&message).await.is_ok() {
                socket::hang_up(&mut stream, true).await;
            }
            drop(permit);
        });
    }
}
