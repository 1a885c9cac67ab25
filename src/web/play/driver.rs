//! One page's task: moves messages between its WebSocket and a [`Session`].

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::Message;
use tokio::time::{sleep_until, timeout};
use tracing::info;

use super::flow::{Flow, Lapse};
use super::messages::{Farewell, FromPage, Hello, ToPage};
use super::tickets::{Claim, Ticket};
use crate::hall::{PlayerHandle, Proof, Reason, Token};
use crate::net::{Ending, Throttle, TimeSlice, announce_line, does_not_read};
use crate::screen::{Cells, Point};
use crate::session::{Arrival, Buttons, Effect, Event, Identity, Link, Session};
use crate::util::now;
use crate::web::socket::{MAX_MESSAGE_BYTES, Socket};
use crate::web::{App, HEAD_TIME};

/// How long a guest's run waits for its page to come back.
const GUEST_GRACE: Duration = Duration::from_secs(120);

struct Driver<'a> {
    app: &'a App,
    socket: Socket,
    session: Session,
    /// Input that the session has yet to take.
    events: VecDeque<Event>,
    /// Is typed as soon as the player is in.
    errand: Option<String>,
    throttle: Throttle,
    throttled: Option<Instant>,
    flow: Flow,
    ticket: Ticket<'a>,
    /// From the connection that replaces this one.
    claim: Option<Claim>,
    shown: Shown,
    stale: bool,
    /// The page is owed a message, even an empty one.
    owed: bool,
}

/// What the page has been told.
#[derive(Default)]
struct Shown {
    cells: Cells,
    cursor: Option<Point>,
    buttons: Option<Buttons>,
    identity: Option<Identity>,
}

/// With an `arrival`, the page has no say in who it is.
pub async fn serve(socket: Socket, app: Arc<App>, link: Link, arrival: Option<Arrival>) {
    let mut driver = Driver {
        app: &app,
        session: Session::on_page(link, now()),
        events: VecDeque::new(),
        errand: None,
        throttle: Throttle::new(&app.hall.settings.limits(), now()),
        throttled: None,
        flow: Flow::new(socket.write_timeout, now()),
        socket,
        ticket: app.tickets.issue(),
        claim: None,
        shown: Shown::default(),
        stale: true,
        owed: false,
    };
    let ending = match driver.greet(arrival).await {
        Ok(()) => driver.converse().await,
        Err(ending) => Ok(ending),
    };
    match &ending {
        Ok(ending) => info!(?ending, "closed"),
        Err(error) => info!(%error, "dropped"),
    }
    driver.part(ending.unwrap_or(Ending::Gone)).await;
}

impl Driver<'_> {
    async fn greet(&mut self, arrival: Option<Arrival>) -> Result<(), Ending> {
        let first = timeout(HEAD_TIME, self.socket.stream.recv());
        let first = self.socket.stop.run_until_cancelled(first).await;
        let Some(FromPage::Hello(hello)) = self.read(first.and_then(Result::ok).flatten())? else {
            return Err(Ending::Dismissed(
                "The first message must be a hello.".into(),
            ));
        };
        let Hello {
            size,
            ticket,
            name,
            key,
            code,
            occupancy,
            line,
        } = hello;
        let guest = match ticket {
            Some(ticket) => self.app.tickets.redeem(&Token::given(&ticket)).await,
            None => None,
        };
        let arrival = arrival.or(match (code, name) {
            (Some(code), _) => Some(Arrival::Code(code, occupancy)),
            (None, Some(name)) if name.is_empty() => Some(Arrival::Guest(guest)),
            (None, name) => name.map(|name| Arrival::Named(name, key.map(Proof::Key))),
        });
        self.take(FromPage::Size(size.0, size.1));
        self.events
            .extend(arrival.map(|it| Event::Arrive(Box::new(it))));
        self.errand = line.filter(|line| !line.is_empty());
        Ok(())
    }

    async fn converse(&mut self) -> io::Result<Ending> {
        let mut stopped = pin!(self.socket.stop.clone().cancelled_owned());
        let mut timer = pin!(sleep_until(now().into()));
        // What is drawn next answers input.
        let mut asked = false;
        // The last input since the timer went off.
        let mut heard: Option<Instant> = None;
        let mut slice = TimeSlice::default();
        loop {
            while let Some(event) = self.next_event() {
                slice.yield_if_spent().await;
                if let Event::Line(line) = &event {
                    announce_line(line).await;
                }
                let began = now();
                if let Some(ending) = self.handle(event).await {
                    return Ok(ending);
                }
                slice.spend(began);
            }
            let sent = self.paint().await?;
            if std::mem::take(&mut asked) {
                self.throttled = self.throttle.charge_frame(sent, now()).or(self.throttled);
            }
            let reading = self.throttled.is_none() && self.session.takes_input();
            let waits = self.throttled.into_iter().chain([self.flow.deadline()]);
            let deadline = waits.fold(self.session.deadline(), Instant::min);
            if deadline < timer.deadline().into_std() || timer.is_elapsed() {
                timer.as_mut().reset(deadline.into());
            }
            // Input comes before the timer, but a flood must not keep it waiting for ever.
            let overdue = heard.is_some_and(|heard| deadline <= heard);
            let event = tokio::select! {
                biased;
                () = &mut stopped => return Ok(Ending::Dismissed(self.app.hall.connections.shutdown_reason().to_string())),
                claim = &mut self.ticket.claims => {
                    self.claim = claim.ok();
                    return Ok(Ending::Dismissed(Reason::OtherTab.to_string()));
                }
                () = poll_fn(|context| self.session.poll_news(context)) => Event::News,
                message = self.socket.stream.recv(), if reading && !overdue => {
                    (heard, asked) = (Some(now()), true);
                    if matches!(message, Some(Ok(Message::Ping(_)))) {
                        self.socket.flush().await?;
                    }
                    match self.read(message) {
                        Ok(message) => message.into_iter().for_each(|it| self.take(it)),
                        Err(ending) => return Ok(ending),
                    }
                    continue;
                }
                () = &mut timer => {
                    heard = None;
                    self.on_timer(reading, now())?
                }
            };
            if let Some(ending) = self.handle(event).await {
                return Ok(ending);
            }
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        if !self.session.takes_input() {
            return None;
        } else if self.events.is_empty()
            // At the name prompt it would be taken for a name, or for a key.
            && let Some(line) = self.errand.take().filter(|_| !self.session.is_greeting())
        {
            self.take(FromPage::Line(line));
        }
        self.events.pop_front()
    }

    fn on_timer(&mut self, was_reading: bool, now: Instant) -> io::Result<Event> {
        self.throttled.take_if(|until| *until <= now);
        if !was_reading {
            self.flow.excuse(now);
        }
        match self.flow.check(now) {
            Some(Lapse::Dead) => return Err(does_not_read()),
            Some(Lapse::Stalled) => return Ok(Event::Stall),
            Some(Lapse::Quiet) => self.owed = true,
            None => {}
        }
        Ok(Event::Timer)
    }

    /// Every message that was not asked for counts as a line.
    fn read(
        &mut self,
        message: Option<Result<Message, axum::Error>>,
    ) -> Result<Option<FromPage>, Ending> {
        let message = message.ok_or(Ending::Gone)?.map_err(|error| {
            let error = error.into_inner().downcast::<tungstenite::Error>();
            match error.as_deref() {
                Ok(tungstenite::Error::Capacity(_)) => Ending::Dismissed(format!(
                    "A message may take {} KiB.",
                    MAX_MESSAGE_BYTES / 1024
                )),
                _ => Ending::Gone,
            }
        })?;
        let (now, is_data) = (
            now(),
            matches!(message, Message::Text(_) | Message::Binary(_)),
        );
        self.flow.excuse(now);
        match message {
            Message::Close(_) => return Err(Ending::Gone),
            Message::Pong(_) if self.flow.on_pong() => return Ok(None),
            _ => {}
        }
        let data = message.into_data();
        self.throttled = self.throttle.charge(data.len(), true, now);
        // The parser's own message could quote a key, and would be logged.
        let parsed = is_data.then(|| serde_json::from_slice(&data)).transpose();
        parsed.map_err(|_| Ending::Dismissed("That message is not of Boomhall's protocol.".into()))
    }

    fn take(&mut self, message: FromPage) {
        self.owed |= matches!(message, FromPage::Beat);
        (self.events).extend(message.events(self.app.hall.settings.limits().max_line_bytes));
    }

    async fn handle(&mut self, mut event: Event) -> Option<Ending> {
        loop {
            event = match self.session.handle(event, now()) {
                Effect::Nothing => return None,
                Effect::Redraw | Effect::Show(_) => {
                    self.stale = true;
                    return None;
                }
                Effect::Wait(pending) => Event::Answer(pending.await),
                Effect::Switch(_) => Event::Notice(
                    "A page has only this mode. For the others, use telnet or SSH.".into(),
                ),
                Effect::Retune => {
                    let limits = self.session.limits();
                    self.throttle = Throttle::new(&limits, now());
                    self.socket.write_timeout = limits.write_timeout();
                    self.flow.patience = self.socket.write_timeout;
                    return None;
                }
                Effect::Quit => return Some(Ending::Quit),
                Effect::Dismiss(why) => return Some(Ending::Dismissed(why)),
            };
        }
    }

    /// Returns the bytes sent.
    async fn paint(&mut self) -> io::Result<usize> {
        let (now, shown, mut message) = (now(), &mut self.shown, ToPage::default());
        if !self.flow.allows(now) {
            return Ok(0);
        }
        if self.session.takes_input()
            && std::mem::take(&mut self.stale)
            && let Some((grid, cursor)) = self.session.frame()
        {
            message.ticket = shown
                .cursor
                .is_none()
                .then(|| self.ticket.token.to_string());
            message.patch = shown.cells.show(grid);
            message.cursor = changed(&mut shown.cursor, cursor).map(|at| [at.col, at.row]);
            message.buttons = changed(&mut shown.buttons, self.session.buttons());
            message.identity = changed(&mut shown.identity, self.session.identity());
        }
        if !std::mem::take(&mut self.owed) && message.is_empty() {
            return Ok(0);
        }
        tokio::select! {
            biased;
            sent = self.socket.send(&message, self.flow.send(now)) => sent,
            claim = &mut self.ticket.claims => {
                self.claim = claim.ok();
                Err(does_not_read())
            }
        }
    }

    async fn part(mut self, ending: Ending) {
        let comes_back = ending == Ending::Gone || self.claim.is_some();
        let mut guest = comes_back.then(|| self.session.take_guest(now())).flatten();
        let run_waits = self.session.leave(now());
        drop(self.session);
        if let Some(claim) = self.claim.take() {
            hand_over(guest.take(), claim);
        }
        let then = match ending {
            Ending::Quit => "forget",
            _ if self.socket.stop.is_cancelled() => "retry",
            _ => "ask",
        };
        let farewell = ending.farewell(run_waits).map(|bye| Farewell { bye, then });
        self.socket.close(farewell.as_ref()).await;
        // A guest's run that waits keeps the connection's place, and nothing else of it.
        drop((self.socket.stream, self.shown));
        if guest.is_some() && !self.ticket.claims.is_terminated() {
            let claim = timeout(GUEST_GRACE, &mut self.ticket.claims);
            if let Some(Ok(Ok(claim))) = self.socket.stop.run_until_cancelled(claim).await {
                hand_over(guest, claim);
            }
        }
    }
}

fn hand_over(guest: Option<PlayerHandle>, claim: Claim) {
    guest.map(|guest| claim.send(guest));
}

/// Keeps the new value, and gives it if it differs from the old.
fn changed<T: PartialEq>(old: &mut Option<T>, new: T) -> Option<&T> {
    (old.as_ref() != Some(&new)).then(|| &*old.insert(new))
}
