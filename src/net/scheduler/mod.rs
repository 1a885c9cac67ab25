//! Shares the processor between connections, so that costly input delays whoever sends it.
//!
//! Tokio runs ready tasks in order, and looks for new input only after 61 of them. A few
//! connections whose lines take milliseconds would hold up every answer. Here each poll of a
//! connection's task is timed, and under [`Pressure`] waits for a turn. While more tasks are ready
//! than there are threads, each kind of connection gets an equal share of the time, and within a
//! kind the turns go to those that have used the least lately.

mod pressure;
mod queue;
mod stopwatch;
mod usage;

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::task::yield_now;

use self::pressure::Pressure;
use self::queue::{Lane, Queue, Ticket};
use self::stopwatch::Stopwatch;
use self::usage::Usage;
use crate::hall::{Place, Protocol};
use crate::util::{lock, now};

/// After this much work, the runtime gets to look for other input.
const TIME_SLICE: Duration = Duration::from_millis(1);
/// A line of more bytes than this may hold enough moves to take a while.
const LONG_LINE: usize = 64;
/// About what a key costs in the step variant of Bounce, the most of any game.
const BYTE_COST: Duration = Duration::from_micros(8);

thread_local! {
    /// The work that the task being polled has announced for its next turn.
    static ANNOUNCED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

pub struct Scheduler {
    queue: Mutex<Queue>,
    pressure: Pressure,
}

/// A task's wait for its turn, and then the turn itself. Dropping it ends either.
struct Turn<'a> {
    queue: &'a Mutex<Queue>,
    ticket: Ticket,
    used: Duration,
}

/// Ends a connection's turn in the middle of a burst of costly input.
#[derive(Default)]
pub struct TimeSlice(Duration);

impl Scheduler {
    pub fn for_this_runtime() -> Self {
        let threads = Handle::current().metrics().num_workers();
        Self {
            queue: Mutex::new(Queue::new(threads)),
            pressure: Pressure::new(now()),
        }
    }

    /// Runs a connection's task until it ends or is evicted.
    pub async fn run(&self, place: &Place, mut task: Pin<&mut impl Future<Output = ()>>) {
        let (mut usage, mut announced) = (Usage::new(now()), Duration::ZERO);
        let protocol = place.protocol();
        loop {
            let (mut stopwatch, mut turn) = (Stopwatch::start(), None);
            if !announced.is_zero() || self.pressure.is_high(stopwatch.began) {
                let lane = Lane::of(place.rank(), protocol, &usage);
                // Boxed, so that an idle connection keeps no room for the wait.
                let wait = Box::pin(self.turn(lane, usage.plus(announced), Some(place)));
                (turn, stopwatch) = (Some(wait.await), Stopwatch::start());
            }
            let is_done = poll_fn(|context| {
                // An evicted task is polled once more, in which it can say why it ends.
                let is_evicted = place.poll_evicted(context).is_ready();
                Poll::Ready(task.as_mut().poll(context).is_ready() || is_evicted)
            });
            let (is_done, (work, ended)) = (is_done.await, stopwatch.stop());
            usage.add(work, ended);
            announced = ANNOUNCED.take();
            self.pressure.note(work + announced, ended);
            if let Some(mut turn) = turn {
                turn.used = work;
            }
            if is_done {
                return;
            }
            next_wake().await;
        }
    }

    /// Waits until new connections have been read, so that a listener does not outrun them.
    pub async fn catch_up(&self, protocol: Protocol) {
        self.pressure.raise(now());
        yield_now().await;
        let usage = Usage::new(now()).plus(TIME_SLICE);
        drop(self.turn(Lane::for_new(protocol), usage, None).await);
    }

    /// Waits for a turn. An eviction ends the wait, as its file descriptor is needed at once.
    async fn turn(&self, lane: Lane, usage: Usage, place: Option<&Place>) -> Turn<'_> {
        let mut turn = None;
        let must_yield = poll_fn(|context| {
            let mut queue = lock(&self.queue);
            let turn = turn.get_or_insert_with(|| Turn {
                queue: &self.queue,
                ticket: queue.join(lane, &usage),
                used: Duration::ZERO,
            });
            match queue.is_waiting(turn.ticket, context.waker()) {
                true if place.is_none_or(|it| it.poll_evicted(context).is_pending()) => {
                    Poll::Pending
                }
                _ => Poll::Ready(queue.take_slice(TIME_SLICE)),
            }
        });
        // The turn is kept meanwhile, so the runtime runs out of tasks and reads the sockets.
        if must_yield.await {
            yield_now().await;
        }
        turn.expect("the first poll has joined the queue")
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let next = lock(self.queue).leave(self.ticket, self.used);
        next.into_iter().for_each(Waker::wake);
    }
}

impl TimeSlice {
    /// Counts the work that has been done since `began`.
    pub fn spend(&mut self, began: Instant) {
        self.0 += now() - began;
    }

    pub async fn yield_if_spent(&mut self) {
        if self.0 >= TIME_SLICE {
            self.0 = Duration::ZERO;
            yield_now().await;
        }
    }
}

/// Makes a long line wait for a turn that is ordered by what the line may cost. By past usage
/// alone, a thousand idle connections could each send one, and all come first.
pub async fn announce_line(line: &str) {
    if line.len() > LONG_LINE {
        ANNOUNCED.set(BYTE_COST * line.len() as u32);
        yield_now().await;
    }
}

/// Waits for whatever the task has already asked to be woken by.
async fn next_wake() {
    let mut is_woken = false;
    poll_fn(|_| match std::mem::replace(&mut is_woken, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures::future::poll_immediate;

    use super::*;
    use crate::config::{Config, Limits};
    use crate::testing::hall;

    #[tokio::test(start_paused = true)]
    async fn a_short_line_is_played_before_the_long_ones_that_came_with_it() {
        let (hall, _folder) = hall(Limits::default());
        hall.apply(&Config::default(), Vec::new());
        let (scheduler, played) = (Scheduler::for_this_runtime(), Mutex::new(Vec::new()));
        let mut connections = [800, 200, 1].map(|keys| {
            let place = hall.gate.admit(Protocol::Telnet, None, false).unwrap();
            let (scheduler, played) = (&scheduler, &played);
            Box::pin(async move {
                let task = pin!(async {
                    announce_line(&"d".repeat(keys)).await;
                    lock(played).push(keys);
                });
                scheduler.run(&place, task).await;
            })
        });
        for long in &mut connections[..2] {
            assert!(poll_immediate(long).await.is_none());
        }
        let busy = (scheduler.turn(Lane::Host, Usage::new(now()), None)).await;
        for connection in &mut connections {
            assert!(poll_immediate(connection).await.is_none());
        }
        drop(busy);
        futures::future::join_all(connections).await;
        assert_eq!(*lock(&played), [1, 200, 800]);
    }
}
