//! The SSH port. A connection's one channel is served as a telnet connection is.

mod handler;
mod host_key;

use std::io;
use std::path::Path;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use russh::keys::HashAlg;
use russh::server::{Config, start_stream};
use russh::{Disconnect, MethodKind, Preferred, SshId, kex};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::info;

use self::handler::{Handler, Shell};
use super::connection::{self, Closed};
use super::{Accepted, Ending, Service, ThrottledStream, socket};
use crate::hall::{ConnectionHandle, Hall, Place, Protocol, Refusal};
use crate::session::Session;
use crate::util::now;

const VERSION: &str = "SSH-2.0-Boomhall";
const HANDSHAKE_BYTES: usize = 32 * 1024;
/// How long a client has to take the last words and hang up.
const LINGER: Duration = Duration::from_secs(2);

pub struct Ssh {
    hall: Arc<Hall>,
    config: Arc<Config>,
}

impl Ssh {
    pub fn new(hall: Arc<Hall>, folder: &Path) -> Result<Self> {
        let key = host_key::load_or_make(folder)?;
        info!(fingerprint = %key.fingerprint(HashAlg::Sha256), "the SSH host key");
        let methods = [MethodKind::PublicKey, MethodKind::KeyboardInteractive];
        // The library leaves these out, but a client under FIPS rules has no others.
        let nist = [
            kex::ECDH_SHA2_NISTP256,
            kex::ECDH_SHA2_NISTP384,
            kex::ECDH_SHA2_NISTP521,
        ];
        let config = Arc::new(Config {
            preferred: Preferred {
                kex: [&Preferred::DEFAULT.kex[..], &nist].concat().into(),
                ..Preferred::DEFAULT
            },
            server_id: SshId::Standard(VERSION.into()),
            methods: methods[..].into(),
            keys: vec![key],
            // Nothing here can be guessed, and an agent may hold many keys.
            auth_rejection_time: Duration::ZERO,
            max_auth_attempts: 32,
            window_size: 64 * 1024,
            event_buffer_size: 2,
            // The session has its own limits.
            inactivity_timeout: None,
            ..Config::default()
        });
        Ok(Self { hall, config })
    }

    async fn converse(
        &self,
        stream: &Arc<TcpStream>,
        place: &Arc<Place>,
        handle: ConnectionHandle,
        stop: CancellationToken,
    ) -> Result<Ending> {
        let (limits, (ready, shell)) = (&self.hall.settings.limits(), oneshot::channel());
        let throttled = ThrottledStream::new(stream, place, limits, HANDSHAKE_BYTES);
        let handler = Handler::new(Arc::clone(&self.hall), ready);
        let open = async {
            let (_, protocol) = start_stream(Arc::clone(&self.config), throttled, handler).await?;
            // The client has named its version, and a person may now be asked about the host key.
            place.heard();
            let mut protocol = Box::pin(protocol);
            tokio::select! {
                biased;
                ended = &mut protocol => Err(ended.err().unwrap_or(anyhow!("no game was asked for"))),
                Ok(shell) = shell => Ok((protocol, shell)),
            }
        };
        // Accepting a new host key, or typing a passphrase, takes a person's time.
        let time_limit = Duration::from_secs(limits.name_timeout_seconds as u64);
        let Some(opened) = stop.run_until_cancelled(timeout(time_limit, open)).await else {
            return Ok(Ending::Gone);
        };
        let (mut protocol, shell) = opened.context("no game was asked for in time")??;
        let session = Session::new(&self.hall, handle, now());
        let mut game = pin!(Self::play(shell, stream, session));
        tokio::select! {
            ending = &mut game => {
                let flushed = limits.write_timeout();
                let _ = timeout(if ending.is_ok() { flushed } else { LINGER }, protocol).await;
                Ok(ending?)
            }
            _ = &mut protocol => {
                // That ends the game's input, but a save that it waits for must be seen through.
                drop(protocol);
                Ok(game.await.unwrap_or(Ending::Gone))
            }
        }
    }

    async fn play(shell: Shell, stream: &TcpStream, session: Session) -> io::Result<Ending> {
        let Shell {
            login,
            input,
            output,
        } = shell;
        let channel = tokio::io::join(input, output.make_writer());
        let backlog = |_: &_| socket::backlog(stream);
        let Closed { ending, .. } =
            connection::serve(channel, backlog, Some(login), session).await?;
        let close = async {
            output
                .exit_status(u32::from(matches!(ending, Ending::Dismissed(_))))
                .await?;
            output.eof().await?;
            output.close().await
        };
        let _ = timeout(LINGER, close).await;
        Ok(ending)
    }
}

impl Service for Ssh {
    const PROTOCOL: Protocol = Protocol::Ssh;

    /// A disconnect message (RFC 4253, sections 6 and 11.1), which clients print. It needs no
    /// key exchange, so a refusal costs nothing.
    fn refusal(refusal: &Refusal) -> Vec<u8> {
        let text = refusal.to_string().replace('\n', " ");
        let number = |number: usize| (number as u32).to_be_bytes();
        let reason = number(match refusal {
            Refusal::Banned(_) => Disconnect::HostNotAllowedToConnect,
            _ => Disconnect::TooManyConnections,
        } as usize);
        let payload = [
            &[1],
            &reason[..],
            &number(text.len()),
            text.as_bytes(),
            &number(0),
        ]
        .concat();
        let padding = 16 - (5 + payload.len()) % 8;
        let head = [
            VERSION.as_bytes(),
            b"\r\n",
            &number(1 + payload.len() + padding),
        ]
        .concat();
        [head, vec![padding as u8], payload, vec![0; padding]].concat()
    }

    async fn serve(self: Arc<Self>, stream: TcpStream, accepted: Accepted) {
        info!("connected by SSH");
        let (address, place) = (accepted.peer.ip(), Some(Arc::clone(&accepted.place)));
        let connections = &self.hall.connections;
        let handle = connections.open(accepted.number, address, Self::PROTOCOL, place);
        match self
            .converse(&Arc::new(stream), &accepted.place, handle, accepted.stop)
            .await
        {
            Ok(ending) => info!(?ending, "closed"),
            // The library's errors can quote the client.
            Err(error) => info!(error = format!("{error:.200}"), "dropped"),
        }
    }
}
