//! The transport for a page: JSON messages over a WebSocket.

use std::collections::VecDeque;
use std::io;
use std::task::{Context, Poll, ready};
use std::time::Instant;

use axum::extract::ws::Message;
use futures::StreamExt;

use super::heartbeat::Heartbeat;
use super::messages::{FromPage, ToPage};
use super::shown::{ShownGame, ShownGrid, changed};
use super::tickets::Ticket;
use crate::config::Limits;
use crate::net::{Ending, Lag, Received, Transport, does_not_read};
use crate::session::{Client, Gesture, Input, Mode, ReconnectInfo, Reply, Session};
use crate::util::now;
use crate::web::socket::{MAX_MESSAGE_BYTES, Socket};

const NO_CHANGE: &str = "{}";

pub struct PageTransport<'a, 'b> {
    socket: &'a mut Socket,
    ticket: &'a mut Ticket<'b>,
    /// What the session has yet to take.
    inputs: VecDeque<Input>,
    heartbeat: Heartbeat,
    client: Client,
    shown: Shown,
    identity: Option<ReconnectInfo>,
    /// The session's view has changed since it was shown.
    stale: bool,
    /// The page is owed a message, even an empty one.
    owes_message: bool,
    /// What has yet to be written.
    out: Vec<Message>,
}

/// What the page has been sent.
enum Shown {
    Grid(Box<ShownGrid>),
    Game(Box<ShownGame>),
}

impl<'a, 'b> PageTransport<'a, 'b> {
    pub fn new(
        socket: &'a mut Socket,
        ticket: &'a mut Ticket<'b>,
        client: Client,
        inputs: Vec<Input>,
    ) -> Self {
        Self {
            heartbeat: Heartbeat::new(socket.write_timeout, now()),
            socket,
            ticket,
            inputs: inputs.into(),
            client,
            shown: match client {
                Client::WebGame => Shown::Game(Box::default()),
                _ => Shown::Grid(Box::default()),
            },
            identity: None,
            stale: true,
            owes_message: false,
            out: Vec::new(),
        }
    }
}

impl Transport for PageTransport<'_, '_> {
    fn poll_read(
        &mut self,
        context: &mut Context<'_>,
        session: &mut Session,
    ) -> Poll<io::Result<Received>> {
        let message = ready!(self.socket.stream.poll_next_unpin(context));
        self.heartbeat.note_life(now());
        // Every message that was not asked for counts as a line.
        let is_line = !(matches!(message, Some(Ok(Message::Pong(_)))) && self.heartbeat.on_pong());
        let (bytes, message) = match decode(message) {
            Ok(decoded) => decoded,
            Err(ending) => return Poll::Ready(Ok(Received::End(ending))),
        };
        if let Some(message) = message {
            self.owes_message |= matches!(message, FromPage::Beat);
            (self.inputs).extend(message.inputs(self.client, session.limits().max_line_bytes));
        }
        Poll::Ready(Ok(Received::Data { bytes, is_line }))
    }

    fn next_input(&mut self) -> Option<Input> {
        let input = self.inputs.pop_front();
        if let (Some(Input::Gesture(Gesture::Open(_))), Shown::Game(shown)) =
            (&input, &mut self.shown)
        {
            (shown.address, self.stale) = (None, true);
        }
        input
    }

    fn show(&mut self, reply: Option<Reply>, _: &mut Session, _: Instant) {
        if let Shown::Game(shown) = &mut self.shown {
            shown.owes_answer |= reply.is_some_and(|reply| reply != Reply::Frame);
        }
        self.stale = true;
    }

    fn switch_mode(&mut self, _: Mode, _: &mut Session, _: Instant) {
        let text = "A page has only this mode. For the others, use telnet or SSH.";
        self.inputs.push_front(Input::Notice(text.into()));
    }

    fn paint(&mut self, session: &mut Session) -> Lag {
        let (now, shown, mut message) = (now(), &mut self.shown, ToPage::default());
        let lag = self.heartbeat.lag(now);
        if lag != Lag::Ready {
            return lag;
        }
        if session.takes_input() && std::mem::take(&mut self.stale) {
            match shown {
                Shown::Grid(shown) => message.grid = shown.changes(session),
                Shown::Game(shown) => message.game = shown.changes(session),
            }
        }
        let mut text = String::from(NO_CHANGE);
        if message.grid.is_some() || message.game.is_some() {
            message.ticket = (self.identity.is_none()).then(|| self.ticket.token.to_string());
            message.identity = changed(&mut self.identity, session.reconnect_info());
            text = serde_json::to_string(&message).unwrap_or(text);
        }
        if std::mem::take(&mut self.owes_message) || text != NO_CHANGE {
            self.out.push(Message::text(text));
            if self.heartbeat.ping_if_due(now) {
                self.out.push(Message::Ping(Default::default()));
            }
        }
        lag
    }

    fn output_len(&self) -> usize {
        (self.out.first()).map_or(0, |message| message.to_text().map_or(0, str::len))
    }

    /// Also flushes the answers to the page's pings, so that those cannot pile up.
    async fn write(&mut self) -> io::Result<()> {
        tokio::select! {
            biased;
            written = self.socket.write(std::mem::take(&mut self.out)) => written,
            // The connection that replaces this one must not wait for a page that does not read.
            () = self.ticket.claimed() => Err(does_not_read()),
        }
    }

    fn deadline(&self) -> Option<Instant> {
        Some(self.heartbeat.deadline())
    }

    fn on_timer(&mut self, was_reading: bool, _: &mut Session, now: Instant) {
        if !was_reading {
            self.heartbeat.note_life(now);
        }
        self.owes_message |= self.heartbeat.on_timer(now);
    }

    fn set_limits(&mut self, limits: &Limits) {
        self.socket.write_timeout = limits.write_timeout();
        self.heartbeat.write_timeout = limits.write_timeout();
    }
}

/// Gives a message's size, and what it says unless it is a ping or a pong.
pub fn decode(
    message: Option<Result<Message, axum::Error>>,
) -> Result<(usize, Option<FromPage>), Ending> {
    let message = message.ok_or(Ending::Gone)?.map_err(|error| {
        let error = error.into_inner().downcast::<tungstenite::Error>();
        match error.as_deref() {
            Ok(tungstenite::Error::Capacity(_)) => {
                let limit = MAX_MESSAGE_BYTES / 1024;
                Ending::Dismissed(format!("A message may take {limit} KiB."))
            }
            _ => Ending::Gone,
        }
    })?;
    let is_data = match message {
        Message::Close(_) => return Err(Ending::Gone),
        Message::Ping(_) | Message::Pong(_) => false,
        Message::Text(_) | Message::Binary(_) => true,
    };
    let data = message.into_data();
    // The parser's own message could quote a key, and would be logged.
    let parsed = is_data.then(|| serde_json::from_slice(&data)).transpose();
    let unknown = |_| Ending::Dismissed("That message is not of Boomhall's protocol.".into());
    Ok((data.len(), parsed.map_err(unknown)?))
}
