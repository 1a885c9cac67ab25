//! One connection's task: moves bytes between a socket and its [`Client`].

#[cfg(test)]
mod tests;

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::future::poll_immediate;
use futures::stream::BoxStream;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::{sleep_until, timeout};
use tokio_util::codec::FramedRead;

use super::client::{Client, Ending, Request};
use super::codec::{Frame, LineCodec, READ_BYTES};
use super::handshake::Handshake;
use super::pacer::Pacer;
use super::scheduler::{TimeSlice, announce_line};
use super::telnet::TelnetCommand;
use super::throttle::Throttle;
use crate::hall::{Hall, Place};
use crate::screen::{Abilities, Key, Size};
use crate::session::{Arrival, Link, Mode};
use crate::util::now;

/// Answers to pasted lines are gathered up to this size before a write.
const BATCH_BYTES: usize = 16 * 1024;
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

struct Connection<S, B> {
    frames: FramedRead<S, LineCodec>,
    resizes: Option<BoxStream<'static, Size>>,
    backlog: B,
    pacer: Pacer,
    /// The session knows that the link has stalled.
    stalled: bool,
    client: Client,
    throttle: Throttle,
    hall: Arc<Hall>,
    place: Option<Arc<Place>>,
}

/// Serves a client until it leaves or is dismissed. An error means that the client cannot
/// be reached. `backlog` gives the bytes that the socket has taken and not yet delivered.
pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    socket: S,
    backlog: impl Fn(&S) -> usize,
    login: Option<Box<Login>>,
    link: Link,
) -> io::Result<Closed> {
    let mut connection = Connection::new(socket, backlog, login.as_deref(), link);
    let result = connection.converse(login).await;
    connection
        .client
        .close(result.as_ref().unwrap_or(&Ending::Gone), now());
    let ending = result?;
    connection.flush().await?;
    let script = connection.client.is_script();
    Ok(Closed { ending, script })
}

impl<S: AsyncRead + AsyncWrite + Unpin, B: Fn(&S) -> usize> Connection<S, B> {
    fn new(socket: S, backlog: B, login: Option<&Login>, link: Link) -> Self {
        let (hall, limits) = (Arc::clone(link.hall()), link.hall().settings.limits());
        let (mut codec, handshake) = match login.map(|login| login.terminal) {
            None => (LineCodec::new(&limits), Handshake::new(now())),
            Some(terminal) => (
                LineCodec::without_telnet(&limits, terminal.is_some()),
                Handshake::known(terminal, now()),
            ),
        };
        codec.set_mode(handshake.mode());
        Self {
            frames: FramedRead::with_capacity(socket, codec, READ_BYTES),
            resizes: None,
            backlog,
            pacer: Pacer::default(),
            stalled: false,
            place: link.place().cloned(),
            client: Client::new(link, handshake, now()),
            throttle: Throttle::new(&limits, now()),
            hall,
        }
    }

    async fn converse(&mut self, login: Option<Box<Login>>) -> io::Result<Ending> {
        let mut request = login.and_then(|login| {
            self.resizes = Some(login.resizes);
            self.client.arrive(login.arrival, login.window, now())
        });
        let mut timer = pin!(sleep_until(self.client.deadline().into()));
        let mut throttled: Option<Instant> = None;
        let mut sequence_ends: Option<Instant> = None;
        // What is drawn next answers input.
        let mut asked = false;
        // The last input since the timer went off.
        let mut heard: Option<Instant> = None;
        let mut slice = TimeSlice::default();
        loop {
            while let Some(pending) = request {
                request = match pending {
                    Request::Close(ending) => return Ok(ending),
                    Request::Retune => {
                        let limits = self.hall.settings.limits();
                        self.frames.decoder_mut().retune(&limits);
                        self.throttle = Throttle::new(&limits, now());
                        None
                    }
                    Request::Wait(pending) => {
                        let answer = pending.await;
                        self.client.on_answer(answer, now())
                    }
                };
            }
            let reading = throttled.is_none() && self.client.takes_input();
            let more_to_read = reading && !self.frames.read_buffer().is_empty();
            if !more_to_read || self.client.output_len() >= BATCH_BYTES {
                self.paint()?;
                if std::mem::take(&mut asked)
                    && self.client.mode() == Mode::Keys
                    && let Some(until) = self.throttle.charge_frame(self.client.output_len(), now())
                {
                    // The rest of a key's sequence may be waiting unread.
                    (throttled, sequence_ends) = (Some(until), None);
                }
                self.flush().await?;
                if more_to_read {
                    tokio::task::yield_now().await;
                }
            }
            slice.yield_if_spent().await;
            // Most input puts the deadline off. Letting the timer go off early
            // is cheaper than setting it again for every line.
            let waits = [throttled, sequence_ends, self.pacer.deadline()]
                .into_iter()
                .flatten();
            let deadline = waits.fold(self.client.deadline(), Instant::min);
            if deadline < timer.deadline().into_std() || timer.is_elapsed() {
                timer.as_mut().reset(deadline.into());
            }
            // Input comes before the timer, but a flood must not keep it waiting for ever.
            let reading =
                reading && throttled.is_none() && heard.is_none_or(|heard| heard < deadline);
            request = tokio::select! {
                biased;
                () = poll_fn(|context| self.client.poll_news(context)) => self.client.on_news(now()),
                frame = poll_fn(|context| poll_frame(&mut self.frames, &mut self.resizes, context)), if reading => {
                    let Some(frame) = frame.transpose()? else {
                        return Ok(Ending::Gone);
                    };
                    if let Frame::Line(line) = &frame {
                        announce_line(line).await;
                    }
                    let now = *heard.insert(now());
                    (asked, throttled) = (true, self.charge(&frame, now));
                    let unfinished = throttled.is_none() && self.frames.decoder().in_sequence();
                    sequence_ends = unfinished.then(|| now + SEQUENCE_GAP);
                    let request = self.on_frame(frame, now);
                    slice.spend(now);
                    request
                }
                () = &mut timer => {
                    let now = now();
                    heard = None;
                    throttled.take_if(|until| *until <= now);
                    if sequence_ends.take_if(|at| *at <= now).is_some() {
                        self.frames.decoder_mut().drop_sequence();
                    }
                    self.client.on_timer(now)
                }
            };
        }
    }

    /// Whatever can cause an answer or a redraw counts as a line.
    fn charge(&mut self, frame: &Frame, now: Instant) -> Option<Instant> {
        let line = match frame {
            Frame::Partial => false,
            Frame::Key(key) if matches!(key, Key::Char(_)) || self.client.is_steering() => {
                self.frames.read_buffer().is_empty()
            }
            _ => true,
        };
        self.throttle
            .charge(self.frames.decoder_mut().take_consumed(), line, now)
    }

    fn on_frame(&mut self, frame: Frame, now: Instant) -> Option<Request> {
        if let Some(place) = &self.place {
            place.heard();
        }
        let codec = self.frames.decoder_mut();
        if let Some(typed) = codec.take_echo() {
            self.client.echo(&typed);
        }
        let typing = codec.typing();
        let request = self.client.on_frame(frame, typing, now);
        for typed in codec.set_mode(self.client.mode()).chars() {
            self.client
                .on_frame(Frame::Key(Key::Char(typed)), typing, now);
        }
        request
    }

    /// Brings a terminal's screen up to date, unless its link is behind.
    fn paint(&mut self) -> io::Result<()> {
        if !self.client.is_stale() && !self.pacer.is_behind() {
            return Ok(());
        }
        let now = now();
        if self
            .pacer
            .allows(now, || (self.backlog)(self.frames.get_ref()))
        {
            self.client.paint(now);
            if self.client.output_len() > 0 {
                self.pacer.sent(self.client.output_len(), now);
            }
        }
        match self.pacer.stall() {
            Some(stall) if stall >= self.hall.settings.limits().write_timeout() => {
                return Err(does_not_read());
            }
            Some(_) if !std::mem::replace(&mut self.stalled, true) => self.client.on_stall(now),
            stall => self.stalled = stall.is_some(),
        }
        Ok(())
    }

    /// Nothing is read meanwhile, so a client that does not read can pile nothing up.
    async fn flush(&mut self) -> io::Result<()> {
        let output = self.client.take_output();
        let mut write = pin!(self.frames.get_mut().write_all(&output));
        // Nearly every write is done at once, and needs no timer.
        if let Some(written) = poll_immediate(&mut write).await {
            return written;
        }
        let patience = self.hall.settings.limits().write_timeout();
        (timeout(patience, write).await).map_err(|_| does_not_read())?
    }
}

/// A new size comes as it would by telnet.
fn poll_frame<S: AsyncRead + Unpin>(
    frames: &mut FramedRead<S, LineCodec>,
    resizes: &mut Option<BoxStream<'static, Size>>,
    context: &mut Context<'_>,
) -> Poll<Option<io::Result<Frame>>> {
    match resizes
        .as_mut()
        .map(|resizes| resizes.poll_next_unpin(context))
    {
        Some(Poll::Ready(Some(size))) => {
            Poll::Ready(Some(Ok(Frame::Telnet(TelnetCommand::WindowSize(size)))))
        }
        _ => frames.poll_next_unpin(context),
    }
}

pub fn does_not_read() -> io::Error {
    io::Error::new(io::ErrorKind::TimedOut, "the client does not read")
}
