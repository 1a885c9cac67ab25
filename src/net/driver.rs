//! The one loop that serves a session, whether it comes by telnet, SSH or WebSocket. The
//! throttle, the timer and fairness are here, and a [`Transport`] moves the bytes.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Instant;

use tokio::time::{Sleep, sleep_until};

use super::scheduler::{TimeSlice, announce_line};
use super::throttle::Throttle;
use crate::config::Limits;
use crate::hall::{ConnectionHandle, ControlMessage};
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

struct Driver<'a, T> {
    session: &'a mut Session,
    transport: &'a mut T,
    throttle: Throttle,
    throttled_until: Option<Instant>,
    /// When the client last sent something, if that was since the timer last went off.
    heard: Option<Instant>,
    /// An input that is not the client's, and so is taken even while the session takes none.
    own_input: Option<Input>,
    next_frame_answers_input: bool,
    is_stalled: bool,
    slice: TimeSlice,
}

/// Serves a session until it ends. An error means that the client cannot be reached.
pub async fn drive(session: &mut Session, transport: &mut impl Transport) -> io::Result<Ending> {
    let mut timer = pin!(sleep_until(session.deadline().into()));
    let mut driver = Driver {
        throttle: Throttle::new(session.limits(), now()),
        session,
        transport,
        throttled_until: None,
        heard: None,
        own_input: None,
        next_frame_answers_input: false,
        is_stalled: false,
        slice: TimeSlice::default(),
    };
    let connection = driver.session.connection().clone();
    loop {
        if let Some(ending) = driver.apply_inputs().await {
            return Ok(ending);
        }
        driver.write().await?;
        if driver.own_input.is_none()
            && let Some(ending) = driver.wait(&connection, timer.as_mut()).await?
        {
            return Ok(ending);
        }
    }
}

impl<T: Transport> Driver<'_, T> {
    fn is_reading(&self) -> bool {
        self.throttled_until.is_none() && self.session.takes_input()
    }

    fn next_input(&mut self) -> Option<Input> {
        match self.own_input.take() {
            None if self.session.takes_input() => self.transport.next_input(),
            own => own,
        }
    }

    /// Gives the session every input that is queued, and has the transport render the replies.
    async fn apply_inputs(&mut self) -> Option<Ending> {
        while let Some(input) = self.next_input() {
            self.slice.yield_if_spent().await;
            if let Input::Line(line) = &input {
                announce_line(line).await;
            }
            let (session, now) = (&mut *self.session, now());
            match session.handle(input, now) {
                Effect::Nothing => {}
                Effect::Redraw => self.transport.show(None, session, now),
                Effect::Show(reply) => self.transport.show(Some(reply), session, now),
                Effect::Switch(mode) => self.transport.switch_mode(mode, session, now),
                Effect::Wait(pending) => {
                    self.own_input = Some(Input::Continue(pending.await));
                    continue;
                }
                Effect::Quit => return Some(Ending::Quit),
                Effect::Close(why) => return Some(Ending::Dismissed(why)),
            }
            self.slice.spend(now);
        }
        None
    }

    /// Paints a frame and writes, unless more of a paste can be answered first.
    async fn write(&mut self) -> io::Result<()> {
        let has_more = self.is_reading() && self.transport.has_unread_input();
        if has_more && self.transport.output_len() < BATCH_BYTES {
            return Ok(());
        }
        let lag = self.transport.paint(self.session);
        let was_stalled = std::mem::replace(&mut self.is_stalled, lag == Lag::Stalled);
        match lag {
            Lag::Dead => return Err(does_not_read()),
            Lag::Stalled if !was_stalled => self.own_input = Some(Input::Stall),
            _ => {}
        }
        // A few bytes can ask for a whole window, so a frame counts against the input rate.
        if std::mem::take(&mut self.next_frame_answers_input) && self.session.mode().redraws() {
            let until = self
                .throttle
                .charge_frame(self.transport.output_len(), now());
            self.throttled_until = until.or(self.throttled_until);
        }
        self.transport.write().await?;
        if has_more {
            tokio::task::yield_now().await;
        }
        self.slice.yield_if_spent().await;
        Ok(())
    }

    /// Waits for mail, for the client or for the timer.
    async fn wait(
        &mut self,
        connection: &ConnectionHandle,
        mut timer: Pin<&mut Sleep>,
    ) -> io::Result<Option<Ending>> {
        let others = [self.throttled_until, self.transport.deadline()];
        let deadline = (others.into_iter().flatten()).fold(self.session.deadline(), Instant::min);
        // Most input puts the deadline off. Letting the timer go off early is cheaper than
        // setting it again for every line.
        if deadline < timer.deadline().into_std() || timer.is_elapsed() {
            timer.as_mut().reset(deadline.into());
        }
        let is_reading = self.is_reading();
        // Input comes before the timer, but a flood must not keep the timer waiting for ever.
        let is_overdue = self.heard.is_some_and(|heard| deadline <= heard);
        let read = poll_fn(|context| self.transport.poll_read(context, self.session));
        tokio::select! {
            biased;
            message = poll_fn(|context| connection.poll(context)) => {
                if let ControlMessage::Limits(limits) = &message {
                    self.throttle = Throttle::new(limits, now());
                    self.transport.set_limits(limits);
                }
                self.own_input = Some(Input::Mail(message));
            }
            read = read, if is_reading && !is_overdue => match read? {
                Received::Data { bytes, is_line } => {
                    let now = *self.heard.insert(now());
                    self.throttled_until = self.throttle.charge(bytes, is_line, now);
                    self.next_frame_answers_input = true;
                }
                Received::End(ending) => return Ok(Some(ending)),
            },
            () = timer => {
                let now = now();
                self.throttled_until.take_if(|until| *until <= now);
                self.transport.on_timer(is_reading, self.session, now);
                (self.heard, self.own_input) = (None, Some(Input::Timer));
            }
        }
        Ok(None)
    }
}

pub fn does_not_read() -> io::Error {
    io::Error::new(io::ErrorKind::TimedOut, "the client does not read")
}
