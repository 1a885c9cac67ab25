//! Opens, tunes and closes TCP sockets.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use crate::config::Listen;

/// Large, as a whole class connects at once.
const BACKLOG: i32 = 4096;
/// Bounds what the kernel holds for a client that does not read.
const SEND_BUFFER: usize = 64 * 1024;
/// A client that vanished is noticed within this time, by keep-alive probes or by
/// output that it never acknowledges.
#[cfg(target_os = "linux")]
const DEAD_PEER_TIMEOUT: Duration = Duration::from_secs(150);
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(10));
/// How long a closed connection waits for the client to close its side.
const LINGER: Duration = Duration::from_millis(500);

/// Opens a listener. `key` names its setting in error messages.
pub fn bind(listen: Listen, key: &str) -> Result<TcpListener> {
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
            "{place} is already in use; stop the program that has it, or choose another with --{key}"
        ),
        bound => bound.with_context(|| format!("cannot listen on {place}")),
    }
}

fn listen_at(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // A restart need not wait for old connections to time out.
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

pub fn tune(stream: &TcpStream) -> io::Result<()> {
    let socket = SockRef::from(stream);
    socket.set_tcp_nodelay(true)?;
    // A telnet Synch sends one byte of its command as urgent data, which must stay in its place.
    socket.set_out_of_band_inline(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(DEAD_PEER_TIMEOUT))?;
    socket.set_tcp_keepalive(&KEEPALIVE)
}

/// Closes the sending side and reads what is still coming. Closing with unread
/// input would reset the connection, and could discard our last output.
///
/// OpenBSD netcat does not exit on a close, only on a reset, so `evict` sends
/// one to a client that has received everything and stays. A script is spared:
/// on a reset, netcat drops what it has not yet passed down its pipe.
pub async fn hang_up(stream: &mut TcpStream, evict: bool) {
    let drain = async {
        // An HTTP answer may have closed it already.
        let _ = stream.shutdown().await;
        let mut unread = vec![0; 4096];
        while stream.read(&mut unread).await? > 0 {}
        io::Result::Ok(())
    };
    let stays = timeout(LINGER, drain).await.is_err();
    if stays && evict && unacknowledged(stream) == Some(0) {
        reset_on_close(stream);
    }
}

/// Makes closing send a reset, which also frees what the kernel still holds for the client.
pub fn reset_on_close(stream: &TcpStream) {
    let _ = SockRef::from(stream).set_linger(Some(Duration::ZERO));
}

/// The bytes that were written and have not reached the client, as far as is known.
pub fn backlog(stream: &TcpStream) -> usize {
    unacknowledged(stream).unwrap_or(0)
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "no crate that we use wraps SIOCOUTQ")]
fn unacknowledged(stream: &TcpStream) -> Option<usize> {
    use std::os::fd::AsRawFd;
    let mut unacknowledged: libc::c_int = 0;
    // SAFETY: the descriptor is open, and this request writes one `int` to the pointer.
    let status = unsafe { libc::ioctl(stream.as_raw_fd(), libc::TIOCOUTQ, &mut unacknowledged) };
    usize::try_from(unacknowledged).ok().filter(|_| status == 0)
}

#[cfg(not(target_os = "linux"))]
fn unacknowledged(_: &TcpStream) -> Option<usize> {
    None
}
