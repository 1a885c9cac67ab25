//! Answers an SSH client's requests. Whatever is not named here, the library refuses.

use std::sync::Arc;

use anyhow::{Error, Result};
use futures::{FutureExt, StreamExt, stream};
use russh::keys::PublicKey;
use russh::server::{
    self, Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelWriteHalf, Disconnect, Pty};
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
use tokio::sync::{oneshot, watch};
use tokio::task::unconstrained;

use crate::hall::{Hall, Name, Proof, SshKey};
use crate::net::connection::Login;
use crate::screen::{Abilities, Size};
use crate::session::Arrival;

/// Input that may wait for its answer. The library widens the client's window by itself,
/// so a sender cannot be held back.
const MAX_WAITING_BYTES: usize = 256 * 1024;
const ONLY_GAMES: &str =
    "Boomhall has no shell, commands or file transfer. To play, connect with no command.\r\n";
const STANDARD_ERROR: u32 = 1;

/// A channel that is ready to play on.
pub struct Shell {
    pub login: Box<Login>,
    pub input: DuplexStream,
    pub output: ChannelWriteHalf<Msg>,
}

pub struct Handler {
    hall: Arc<Hall>,
    user: String,
    key: Option<SshKey>,
    opened: bool,
    /// The channel's sending half, until a shell request takes it.
    output: Option<ChannelWriteHalf<Msg>>,
    input: Option<DuplexStream>,
    terminal: Option<Abilities>,
    window: watch::Sender<Size>,
    ready: Option<oneshot::Sender<Shell>>,
}

impl Handler {
    pub fn new(hall: Arc<Hall>, ready: oneshot::Sender<Shell>) -> Self {
        Self {
            hall,
            user: String::new(),
            key: None,
            opened: false,
            output: None,
            input: None,
            terminal: None,
            window: watch::Sender::new(Size::reported(0, 0)),
            ready: Some(ready),
        }
    }

    /// Bounds a user name. What is left of a long one is still refused as too long.
    fn truncated(&self, user: &str) -> String {
        user.chars()
            .take(self.hall.settings.limits().max_line_bytes.max(512))
            .collect()
    }

    fn registered_keys(&self, user: &str) -> Vec<SshKey> {
        Name::parse(&self.truncated(user))
            .map_or(Vec::new(), |name| self.hall.players.ssh_keys(&name))
    }

    fn registered_key(&self, user: &str, key: &PublicKey) -> Option<SshKey> {
        SshKey::of(key).filter(|key| self.registered_keys(user).contains(key))
    }

    /// Accepts any user. Without a registered key, the session asks for a protected name's key.
    fn accept(&mut self, user: &str, key: Option<SshKey>) -> Auth {
        (self.user, self.key) = (self.truncated(user), key);
        Auth::Accept
    }

    fn resize(&self, cols: u32, rows: u32) {
        let [cols, rows] = [cols, rows].map(|cells| cells.min(u16::MAX.into()) as usize);
        self.window.send_replace(Size::reported(cols, rows));
    }

    /// Grants the request and then prints the refusal, as clients show no reason for a failure.
    fn refuse_program(&mut self, channel: ChannelId, session: &mut Session) -> Result<()> {
        if self.output.take().is_none() {
            return Ok(session.channel_failure(channel)?);
        }
        session.channel_success(channel)?;
        session.extended_data(channel, STANDARD_ERROR, ONLY_GAMES)?;
        session.exit_status_request(channel, 1)?;
        session.eof(channel)?;
        Ok(session.close(channel)?)
    }
}

impl server::Handler for Handler {
    type Error = Error;

    /// Only a name that has public keys makes the client offer any, so nobody else is
    /// asked for a passphrase.
    async fn auth_none(&mut self, user: &str) -> Result<Auth> {
        Ok(match self.registered_keys(user).is_empty() {
            true => self.accept(user, None),
            false => Auth::reject(),
        })
    }

    async fn auth_publickey_offered(
        &mut self,
        user: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth> {
        let is_registered = self.registered_key(user, offer.public_key).is_some();
        match is_registered || self.registered_keys(user).is_empty() {
            true => Ok(Auth::Accept),
            false => Ok(Auth::reject()),
        }
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth> {
        Ok(self.accept(user, self.registered_key(user, key.public_key)))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth> {
        Ok(self.accept(user, None))
    }

    /// One channel, so that a connection is one player.
    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.opened, true) {
            // The reading half is dropped, or the library would wait for it to be read.
            self.output = Some(channel.split().1);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        term: &str,
        cols: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<()> {
        self.terminal = Some(Abilities::of(term));
        self.resize(cols, rows);
        Ok(session.channel_success(channel)?)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        cols: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Result<()> {
        self.resize(cols, rows);
        Ok(())
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> Result<()> {
        let (Some(output), Some(ready)) = (self.output.take(), self.ready.take()) else {
            return Ok(session.channel_failure(channel)?);
        };
        let (ours, input) = duplex(MAX_WAITING_BYTES);
        self.input = Some(ours);
        let next = async |mut window: watch::Receiver<Size>| {
            window.changed().await.ok()?;
            let size = *window.borrow_and_update();
            Some((size, window))
        };
        let login = Box::new(Login {
            arrival: Arrival::Named(std::mem::take(&mut self.user), self.key.map(Proof::Ssh)),
            terminal: self.terminal,
            window: *self.window.borrow(),
            resizes: stream::unfold(self.window.subscribe(), next).fuse().boxed(),
        });
        let _ = ready.send(Shell {
            login,
            input,
            output,
        });
        Ok(session.channel_success(channel)?)
    }

    async fn data(&mut self, _: ChannelId, data: &[u8], session: &mut Session) -> Result<()> {
        let Some(input) = &mut self.input else {
            return Ok(());
        };
        // Waiting here would block the connection's output too.
        let written = unconstrained(input.write_all(data)).now_or_never();
        if written.is_none() {
            let kib = MAX_WAITING_BYTES / 1024;
            let why = format!("Too much input at once: at most {kib} KiB may wait for an answer.");
            session.disconnect(Disconnect::ByApplication, &why, "")?;
        }
        Ok(())
    }

    async fn channel_eof(&mut self, _: ChannelId, _: &mut Session) -> Result<()> {
        self.input = None;
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Result<()> {
        self.input = None;
        Ok(())
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<()> {
        self.refuse_program(channel, session)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<()> {
        self.refuse_program(channel, session)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        _: &str,
        session: &mut Session,
    ) -> Result<()> {
        Ok(session.channel_failure(channel)?)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<()> {
        Ok(session.channel_failure(channel)?)
    }
}
