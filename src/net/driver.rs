//! The one loop that serves a session, whether it comes by telnet, SSH or WebSocket. The
//! throttle, the timer and fairness are here, and a [`Transport`] moves the bytes.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::task::{Context, Poll};
use std::time::Instant;

use tokio::time::sleep_until;

use super::scheduler::{TimeSlice, announce_line};
use super::throttle::Throttle;
use crate::config::Limits;
use crate::hall::ControlMessage;
use crate::session::{Effect, Input, Mode, Reply, Session};
use crate::util::now;

/// Answers to pasted lines are gathered up to this size before a write.
const BATCH_BYTES: usize = 16 * 1024;

/// Why a connection ends.
#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// The server ends it, with this explanation.
    Dismissed(String),
    /// The client stopped sending, or cannot be reached.
    Gone,
}

/// What a transport has read.
pub enum Received {
    /// Counts against the input rate: by its bytes, and as a line if it can cause an answer.
    Data {
        bytes: usize,
        is_line: bool,
    },
    End(Ending),
}

/// How far behind the link to a client is. Frames wait unless it is ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lag {
    Ready,
    Behind,
    /// The link has taken nothing for a while, so a practice run is paused.
    Stalled,
    /// The link has taken nothing for the whole write timeout.
    Dead,
}

/// One kind of client's end of a connection.
pub trait Transport {
    /// Reads one line, key or message, and queues the inputs that it stands for.
    fn poll_read(
        &mut self,
        context: &mut Context<'_>,
        session: &mut Session,
    ) -> Poll<io::Result<Received>>;

    fn next_input(&mut self) -> Option<Input>;

    /// Whether more can be read without waiting, so that a write can take several answers.
    fn has_unread_input(&self) -> bool {
        false
    }

    /// Renders a reply, or notes it for [`Self::paint`]. With `None`, only a screen that is
    /// redrawn in place has changed.
    fn show(&mut self, reply: Option<Reply>, session: &mut Session, now: Instant);

    fn switch_mode(&mut self, mode: Mode, session: &mut Session, now: Instant);

    /// Renders a frame, if the screen has changed and the link is ready for one.
    fn paint(&mut self, session: &mut Session) -> Lag;

    /// The bytes that are rendered and not yet written.
    fn output_len(&self) -> usize;

    /// Nothing is read meanwhile, so a client that does not read can pile nothing up.
    fn write(&mut self) -> impl Future<Output = io::Result<()>>;

    /// When [`Self::on_timer`] is due.
    fn deadline(&self) -> Option<Instant>;

    /// `was_reading` is false if input may have been waiting unread.
    fn on_timer(&mut self, was_reading: bool, session: &mut Session, now: Instant);

    fn set_limits(&mut self, limits: &Limits);
}

impl Ending {
    /// The last words, if anybody is there to read them.
    pub fn farewell(&self, run_waits: bool) -> Option<&str> {
        match self {
            Self::Gone => None,
            Self::Quit if run_waits => Some("Goodbye! Give the same name to go on with your run."),
            Self::Quit => Some("Goodbye!"),
            Self::Dismissed(why) => Some(why),
        }
    }
}

/// Serves a session until it ends. An error means that the client cannot be reached.
pub async fn drive(session: &mut Session, transport: &mut impl Transport) -> io::Result<Ending> {
    let connection = session.connection().clone();
    let mut timer = pin!(sleep_until(session.deadline().into()));
    let mut throttle = Throttle::new(session.limits(), now());
    let mut throttled_until: Option<Instant> = None;
    // When the client last sent something, if that was since the timer last went off.
    let mut heard: Option<Instant> = None;
    // An input that does not come from the client, and so is taken even while an answer is owed.
    let mut own_input: Option<Input> = None;
    let (mut owes_answer, mut is_stalled) = (false, false);
    let mut slice = TimeSlice::default();
    loop {
        while let Some(input) =
            (own_input.take()).or_else(|| session.takes_input().then(|| transport.next_input())?)
        {
            if let Input::Line(line) = &input {
                announce_line(line).await;
            }
            let now = now();
            match session.handle(input, now) {
                Effect::Nothing => {}
                Effect::Redraw => transport.show(None, session, now),
                Effect::Show(reply) => transport.show(Some(reply), session, now),
                Effect::Switch(mode) => transport.switch_mode(mode, session, now),
                Effect::Wait(pending) => {
                    own_input = Some(Input::Continue(pending.await));
                    continue;
                }
                Effect::Quit => return Ok(Ending::Quit),
                Effect::Close(why) => return Ok(Ending::Dismissed(why)),
            }
            slice.spend(now);
            slice.yield_if_spent().await;
        }

        let has_more =
            throttled_until.is_none() && session.takes_input() && transport.has_unread_input();
        if !has_more || transport.output_len() >= BATCH_BYTES {
            let lag = transport.paint(session);
            if lag == Lag::Dead {
                return Err(does_not_read());
            }
            // A few bytes can ask for a whole window, so a frame counts against the input rate.
            if std::mem::take(&mut owes_answer) && session.mode().redraws() {
                throttled_until =
                    (throttle.charge_frame(transport.output_len(), now())).or(throttled_until);
            }
            transport.write().await?;
            if !std::mem::replace(&mut is_stalled, lag == Lag::Stalled) && is_stalled {
                own_input = Some(Input::Stall);
                continue;
            } else if has_more {
                tokio::task::yield_now().await;
            }
        }

        // Most input puts the deadline off. Letting the timer go off early is cheaper than
        // setting it again for every line.
        let deadlines = [throttled_until, transport.deadline()]
            .into_iter()
            .flatten();
        let deadline = deadlines.fold(session.deadline(), Instant::min);
        if deadline < timer.deadline().into_std() || timer.is_elapsed() {
            timer.as_mut().reset(deadline.into());
        }
        let is_reading = throttled_until.is_none() && session.takes_input();
        // Input comes before the timer, but a flood must not keep the timer waiting for ever.
        let is_overdue = heard.is_some_and(|heard| deadline <= heard);
        tokio::select! {
            biased;
            message = poll_fn(|context| connection.poll(context)) => {
                if let ControlMessage::Limits(limits) = &message {
                    throttle = Throttle::new(limits, now());
                    transport.set_limits(limits);
                }
                own_input = Some(Input::Mail(message));
            }
            read = poll_fn(|context| transport.poll_read(context, session)), if is_reading && !is_overdue => {
                match read? {
                    Received::Data { bytes, is_line } => {
                        throttled_until = throttle.charge(bytes, is_line, *heard.insert(now()));
                        owes_answer = true;
                    }
                    Received::End(ending) => return Ok(ending),
                }
            }
            () = &mut timer => {
                let now = now();
                throttled_until.take_if(|until| *until <= now);
                transport.on_timer(is_reading, session, now);
                (heard, own_input) = (None, Some(Input::Timer));
            }
        }
    }
}

pub fn does_not_read() -> io::Error {
    io::Error::new(io::ErrorKind::TimedOut, "the client does not read")
}
