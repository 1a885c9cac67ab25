//! The transport for a stream of bytes, which telnet, netcat and SSH all are.

#[cfg(test)]
mod tests;

use std::io;
use std::pin::pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::future::poll_immediate;
use futures::stream::BoxStream;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::client::Client;
use super::codec::{Frame, LineCodec, READ_BYTES};
use super::driver::{Ending, Lag, Received, Transport, does_not_read, drive};
use super::handshake::Handshake;
use super::pacer::Pacer;
use super::telnet::TelnetCommand;
use crate::config::Limits;
use crate::screen::{Abilities, Key, Size};
use crate::session::{Arrival, Input, Mode, Reply, Session};
use crate::util::now;

/// No key's escape sequence has a pause this long inside it.
const SEQUENCE_GAP: Duration = Duration::from_millis(500);

/// What SSH tells of a client outside its stream of bytes.
pub struct Login {
    pub arrival: Arrival,
    pub terminal: Option<Abilities>,
    pub window: Size,
    pub resizes: BoxStream<'static, Size>,
}

/// A connection whose last words have been written.
#[derive(Debug)]
pub struct Closed {
    pub ending: Ending,
    pub script: bool,
}

type Backlog<'a, S> = &'a (dyn Fn(&S) -> usize + Sync);

struct Connection<'a, S> {
    frames: FramedRead<S, LineCodec>,
    resizes: Option<BoxStream<'static, Size>>,
    client: Client,
    backlog: Backlog<'a, S>,
    pacer: Pacer,
    /// When to give up on the rest of a key's escape sequence.
    sequence_ends: Option<Instant>,
    write_timeout: Duration,
}

/// Serves a client until it leaves or is dismissed. An error means that the client cannot
/// be reached. `backlog` gives the bytes that the socket has taken and not yet delivered.
pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    socket: S,
    backlog: impl Fn(&S) -> usize + Sync,
    login: Option<Box<Login>>,
    mut session: Session,
) -> io::Result<Closed> {
    let mut connection = Connection::new(socket, &backlog, login, &mut session);
    let result = drive(&mut session, &mut connection).await;
    let run_waits = session.leave(now());
    let ending = result?;
    connection.client.close(&ending, run_waits);
    connection.write().await?;
    let script = connection.client.is_script();
    Ok(Closed { ending, script })
}

impl<'a, S: AsyncRead> Connection<'a, S> {
    fn new(
        socket: S,
        backlog: Backlog<'a, S>,
        login: Option<Box<Login>>,
        session: &mut Session,
    ) -> Self {
        let limits = *session.limits();
        let (mut codec, handshake) = match &login {
            None => (LineCodec::new(&limits), Handshake::new(now())),
            Some(login) => (
                LineCodec::without_telnet(&limits, login.terminal.is_some()),
                Handshake::known(login.terminal, now()),
            ),
        };
        codec.set_mode(handshake.mode());
        let mut client = Client::new(handshake, session, now());
        let resizes = login.map(|login| {
            client.arrive(login.arrival, login.window, session, now());
            login.resizes
        });
        Self {
            frames: FramedRead::with_capacity(socket, codec, READ_BYTES),
            resizes,
            client,
            backlog,
            pacer: Pacer::default(),
            sequence_ends: None,
            write_timeout: limits.write_timeout(),
        }
    }

    /// Puts the codec in the client's mode. What was typed of a line comes again as keys.
    fn follow_mode(&mut self) {
        let typed = self.frames.decoder_mut().set_mode(self.client.mode());
        (self.client.inputs).extend(typed.chars().map(|c| Input::Key(Key::Char(c))));
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Transport for Connection<'_, S> {
    fn poll_read(
        &mut self,
        context: &mut Context<'_>,
        session: &mut Session,
    ) -> Poll<io::Result<Received>> {
        let resize = self.resizes.as_mut().map(|it| it.poll_next_unpin(context));
        let frame = match resize {
            // SSH's new size comes as it would by telnet.
            Some(Poll::Ready(Some(size))) => Frame::Telnet(TelnetCommand::WindowSize(size)),
            _ => match ready!(self.frames.poll_next_unpin(context)) {
                Some(frame) => frame?,
                None => return Poll::Ready(Ok(Received::End(Ending::Gone))),
            },
        };
        // Whatever can cause an answer or a redraw counts as a line.
        let is_line = match frame {
            Frame::Partial => false,
            Frame::Key(key) if matches!(key, Key::Char(_)) || session.is_steering() => {
                !self.has_unread_input()
            }
            _ => true,
        };
        session.heard();
        let (codec, now) = (self.frames.decoder_mut(), now());
        let bytes = codec.take_consumed();
        self.sequence_ends = codec.in_sequence().then(|| now + SEQUENCE_GAP);
        self.client
            .out
            .extend(codec.take_echo().unwrap_or_default());
        let ending = self.client.on_frame(frame, codec.typing(), session, now);
        self.follow_mode();
        let received = ending.map_or(Received::Data { bytes, is_line }, Received::End);
        Poll::Ready(Ok(received))
    }

    fn next_input(&mut self) -> Option<Input> {
        self.client.inputs.pop_front()
    }

    fn has_unread_input(&self) -> bool {
        !self.frames.read_buffer().is_empty()
    }

    fn show(&mut self, reply: Option<Reply>, session: &mut Session, now: Instant) {
        self.client.show(reply, session, now);
    }

    fn switch_mode(&mut self, mode: Mode, session: &mut Session, now: Instant) {
        self.client.switch_mode(mode, session, now);
        self.follow_mode();
    }

    fn paint(&mut self, session: &mut Session) -> Lag {
        if !self.client.is_stale() && !self.pacer.is_behind() {
            return Lag::Ready;
        }
        let (now, backlog) = (now(), || (self.backlog)(self.frames.get_ref()));
        if self.pacer.allows(now, backlog) {
            self.client.paint(session, now);
            self.pacer.sent(self.client.out.len(), now);
        }
        self.pacer.lag(self.write_timeout)
    }

    fn output_len(&self) -> usize {
        self.client.out.len()
    }

    async fn write(&mut self) -> io::Result<()> {
        // No buffer is kept between answers, as most connections are idle most of the time.
        let output = std::mem::take(&mut self.client.out);
        let mut write = pin!(self.frames.get_mut().write_all(&output));
        // Nearly every write is done at once, and needs no timer.
        if let Some(written) = poll_immediate(&mut write).await {
            return written;
        }
        (timeout(self.write_timeout, write).await).map_err(|_| does_not_read())?
    }

    fn deadline(&self) -> Option<Instant> {
        let (client, pacer) = (self.client.deadline(), self.pacer.deadline());
        let deadlines = [client, self.sequence_ends, pacer];
        deadlines.into_iter().flatten().min()
    }

    fn on_timer(&mut self, was_reading: bool, session: &mut Session, now: Instant) {
        if self.sequence_ends.take_if(|at| *at <= now).is_some() && was_reading {
            self.frames.decoder_mut().drop_sequence();
        }
        self.client.on_timer(session, now);
    }

    fn set_limits(&mut self, limits: &Limits) {
        self.frames.decoder_mut().set_limits(limits);
        self.write_timeout = limits.write_timeout();
    }
}
