//! The Unix socket in the data folder. A connection carries one command and its
//! answer, each as JSON up to the end of its direction.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixStream as BlockingStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

use super::{Reloader, Request};
use crate::files::{FileId, file_id, folder_of};
use crate::hall::Hall;
use crate::hall::tournament::TournamentError;

const FILE: &str = "boomhall.sock";
/// A request must hold the largest roster.
const MAX_REQUEST_BYTES: u64 = 32 << 20;
/// How long either side waits for the other.
const TIMEOUT: Duration = Duration::from_secs(30);
const KEEP_ALIVE_EVERY: Duration = Duration::from_millis(50);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// How often an idle server checks that its socket is still there.
const CHECK_EVERY: Duration = Duration::from_millis(500);

const WHO_MAY: &str = "only the server's user and root may give it commands";
const OTHER_VERSION: &str = "the running server is another version of Boomhall; restart it";

/// An error as it crosses the socket. The command line puts a tournament's into its own words.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Failure {
    Tournament(TournamentError),
    Other(String),
}

/// The server's end. Dropping it removes the socket.
pub struct CommandSocket {
    listener: UnixListener,
    path: PathBuf,
    id: FileId,
    hall: Arc<Hall>,
    reloader: Arc<Reloader>,
}

impl CommandSocket {
    /// The hall holds the folder's lock, so a socket that is there is a dead one.
    pub fn bind(folder: &Path, hall: Arc<Hall>, reloader: Arc<Reloader>) -> io::Result<Self> {
        let (listener, id) = listen(folder)?;
        Ok(Self {
            listener,
            path: folder.join(FILE),
            id,
            hall,
            reloader,
        })
    }

    fn is_in_place(&self) -> bool {
        file_id(&self.path).is_ok_and(|id| id == self.id)
    }

    /// If the socket or its folder was deleted or replaced, the host must still be able to
    /// see the fault and export marks. Another server's socket is left alone.
    fn listen_again_if_displaced(&mut self) {
        let folder = folder_of(&self.path);
        if !self.is_in_place()
            && matches!(connect(folder), Ok(None))
            && let Ok(socket) = listen(folder)
        {
            (self.listener, self.id) = socket;
            warn!("the socket for the host's commands was gone, and is made again");
        }
    }

    pub async fn serve(mut self) {
        loop {
            let Ok(accepted) = timeout(CHECK_EVERY, self.listener.accept()).await else {
                self.listen_again_if_displaced();
                continue;
            };
            let Ok((stream, _)) = accepted else {
                sleep(ACCEPT_RETRY).await;
                continue;
            };
            let (hall, reloader) = (Arc::clone(&self.hall), Arc::clone(&self.reloader));
            tokio::spawn(async move {
                if let Err(error) = answer(stream, hall, &reloader).await {
                    debug!(%error, "a command did not get its answer");
                }
            });
        }
    }
}

impl Drop for CommandSocket {
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn listen(folder: &Path) -> io::Result<(UnixListener, FileId)> {
    let path = folder.join(FILE);
    let _ = fs::remove_file(&path);
    let listener = by_short_path(folder, |path| UnixListener::bind(path))?;
    fs::set_permissions(&path, Permissions::from_mode(0o600))?;
    Ok((listener, file_id(&path)?))
}

async fn answer(mut stream: UnixStream, hall: Arc<Hall>, reloader: &Reloader) -> Result<()> {
    let answer = match receive(&mut stream).await {
        // An interrupted `prune` must not go on deleting. It can be stopped between any two commits.
        Ok(request @ Request::Prune(_)) => tokio::select! {
            answer = request.execute(&hall, reloader) => answer,
            error = keep_alive(&mut stream) => return Err(error.into()),
        },
        Ok(request) => request.execute(&hall, reloader).await,
        Err(error) => Err(error),
    };
    let answer = serde_json::to_vec(&answer.map_err(|error| match error.downcast() {
        Ok(error) => Failure::Tournament(error),
        Err(error) => Failure::Other(format!("{error:#}")),
    }))?;
    Ok(timeout(TIMEOUT, stream.write_all(&answer)).await??)
}

/// Sends spaces, which JSON ignores, so that the command keeps waiting. Ends when it disconnects.
async fn keep_alive(stream: &mut UnixStream) -> io::Error {
    loop {
        if let Err(error) = stream.write_all(b" ").await {
            return error;
        }
        sleep(KEEP_ALIVE_EVERY).await;
    }
}

async fn receive(stream: &mut UnixStream) -> Result<Request> {
    // The socket's file mode also keeps other users out, but it is set only after the socket is
    // made, and not every system heeds it.
    let user = stream.peer_cred()?.uid();
    if user != 0 && user != rustix::process::geteuid().as_raw() {
        warn!(user, "refused a command from another user");
        bail!(WHO_MAY);
    }
    let (mut request, mut bounded) = (Vec::new(), stream.take(MAX_REQUEST_BYTES + 1));
    timeout(TIMEOUT, bounded.read_to_end(&mut request)).await??;
    if request.len() as u64 > MAX_REQUEST_BYTES {
        bail!("a command may take at most {MAX_REQUEST_BYTES} bytes");
    }
    serde_json::from_slice(&request).context(OTHER_VERSION)
}

/// Gives `None` if no server runs on the folder.
pub fn connect(folder: &Path) -> Result<Option<BlockingStream>> {
    let place = || format!("cannot reach the server of {}", folder.display());
    match by_short_path(folder, |path| BlockingStream::connect(path)) {
        Ok(stream) => Ok(Some(stream)),
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => Ok(None),
            ErrorKind::PermissionDenied => bail!("{}: {WHO_MAY}", place()),
            _ => Err(error).with_context(place),
        },
    }
}

pub fn send<T: DeserializeOwned>(mut server: BlockingStream, request: &Request) -> Result<T> {
    let mut answer = Vec::new();
    let mut exchange = || {
        server.set_read_timeout(Some(TIMEOUT))?;
        server.set_write_timeout(Some(TIMEOUT))?;
        server.write_all(&serde_json::to_vec(request)?)?;
        server.shutdown(Shutdown::Write)?;
        io::Result::Ok(())
    };
    // A refusal can come, and close the socket, before the request is all out.
    let sent = exchange();
    let received = server.read_to_end(&mut answer);
    match serde_json::from_slice::<Result<Value, Failure>>(&answer) {
        Ok(Ok(reply)) => serde_json::from_value(reply).context(OTHER_VERSION),
        Ok(Err(Failure::Tournament(error))) => bail!(error),
        Ok(Err(Failure::Other(text))) => bail!(text),
        Err(_) => {
            let cause = sent.and(received).err();
            let cause = cause.map_or("it stopped".into(), |error| error.to_string());
            bail!("the server gave no answer ({cause}); check whether the command took effect")
        }
    }
}

/// A socket's path holds only about 100 bytes. On Linux, a longer one is reached
/// through the open folder.
fn by_short_path<T>(folder: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let path = folder.join(FILE);
    if SocketAddr::from_pathname(&path).is_ok() || cfg!(not(target_os = "linux")) {
        return open(&path);
    }
    let folder = File::open(folder)?;
    open(format!("/proc/self/fd/{}/{FILE}", folder.as_raw_fd()).as_ref())
}
