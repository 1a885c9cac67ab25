//! The tasks that are ready to run, in the order of their turns.

use std::collections::BTreeMap;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::usage::Usage;
use crate::util::now;

pub struct Queue {
    epoch: Instant,
    threads: usize,
    /// Established connections and new ones. The two get equal time, as a loop of new
    /// connections would otherwise always come first, having used nothing yet.
    lanes: [Lane; 2],
    running: usize,
    running_heavy: usize,
    /// The work that has been done in this time slice.
    slice: Duration,
    serial: u64,
}

#[derive(Default)]
struct Lane {
    waiting: BTreeMap<Ticket, Waker>,
    used: Duration,
}

/// The least has the next turn in its lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    priority: u64,
    serial: u64,
    lane: usize,
    heavy: bool,
}

impl Queue {
    pub fn new(threads: usize) -> Self {
        Self {
            epoch: now(),
            threads,
            lanes: Default::default(),
            running: 0,
            running_heavy: 0,
            slice: Duration::ZERO,
            serial: 0,
        }
    }

    /// Starts a turn at once if a thread is free. Whoever else waits then is heavy.
    pub fn join(&mut self, usage: &Usage) -> Ticket {
        self.serial += 1;
        let ticket = Ticket {
            priority: usage.fades_at(self.epoch),
            serial: self.serial,
            lane: usize::from(usage.is_new(now())),
            heavy: usage.is_heavy(),
        };
        if self.has_thread_for(ticket) {
            self.start(ticket);
        } else {
            let waiting = &mut self.lanes[ticket.lane].waiting;
            waiting.insert(ticket, Waker::noop().clone());
        }
        ticket
    }

    /// If it is, `waker` is woken for its turn.
    pub fn is_waiting(&mut self, ticket: Ticket, waker: &Waker) -> bool {
        let waiting = self.lanes[ticket.lane].waiting.get_mut(&ticket);
        waiting.map(|old| old.clone_from(waker)).is_some()
    }

    /// Tells whether a time slice is used up, and then begins another.
    pub fn take_slice(&mut self, length: Duration) -> bool {
        let is_over = self.slice >= length;
        if is_over {
            self.slice = Duration::ZERO;
        }
        is_over
    }

    /// Ends a turn or the wait for one, and returns the tasks whose turn it is now.
    pub fn leave(&mut self, ticket: Ticket, used: Duration) -> Vec<Waker> {
        let lane = &mut self.lanes[ticket.lane];
        if lane.waiting.remove(&ticket).is_none() {
            lane.used += used;
            let total = lane.used;
            self.slice += used;
            self.running -= 1;
            self.running_heavy -= usize::from(ticket.heavy);
            // A lane cannot save up the time that it has no use for.
            let other = &mut self.lanes[1 - ticket.lane];
            if other.waiting.is_empty() {
                other.used = other.used.max(total - used);
            }
        }
        std::iter::from_fn(|| self.start_next()).collect()
    }

    fn start_next(&mut self) -> Option<Waker> {
        let firsts = self.lanes.iter().filter_map(|it| it.waiting.keys().next());
        let ready = firsts.filter(|&&ticket| self.has_thread_for(ticket));
        let ticket = *ready.min_by_key(|ticket| self.lanes[ticket.lane].used)?;
        self.start(ticket);
        self.lanes[ticket.lane].waiting.remove(&ticket)
    }

    /// Heavy connections together get half of the threads.
    fn has_thread_for(&self, ticket: Ticket) -> bool {
        let may_be_heavy = self.running_heavy < self.threads.div_ceil(2);
        self.running < self.threads && (may_be_heavy || !ticket.heavy)
    }

    fn start(&mut self, ticket: Ticket) {
        self.running += 1;
        self.running_heavy += usize::from(ticket.heavy);
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    const MOVE: Duration = Duration::from_micros(20);
    const LONG_LINE: Duration = Duration::from_millis(2);

    /// A connection that has been there for a while, and has just done some work.
    async fn established(work: Duration) -> Usage {
        let mut usage = Usage::new(now());
        advance(Duration::from_secs(1)).await;
        usage.add(work, now());
        usage
    }

    fn has_turn(queue: &mut Queue, ticket: Ticket) -> bool {
        !queue.is_waiting(ticket, Waker::noop())
    }

    /// Ends the one turn among `tickets`, and returns whose it was.
    fn serve(queue: &mut Queue, tickets: &mut Vec<Ticket>, work: Duration) -> Ticket {
        let index = tickets.iter().position(|&it| has_turn(queue, it));
        let ticket = tickets.remove(index.unwrap());
        queue.leave(ticket, work);
        ticket
    }

    #[tokio::test(start_paused = true)]
    async fn a_player_goes_before_a_thousand_who_have_used_more() {
        let mut queue = Queue::new(1);
        let (costly, light) = (established(LONG_LINE).await, established(MOVE).await);
        let mut tickets: Vec<_> = (0..1000).map(|_| queue.join(&costly)).collect();
        let player = queue.join(&light);
        tickets.push(player);
        assert_ne!(serve(&mut queue, &mut tickets, LONG_LINE), player);
        assert_eq!(serve(&mut queue, &mut tickets, MOVE), player);
    }

    #[tokio::test(start_paused = true)]
    async fn heavy_connections_leave_a_thread_free_until_their_usage_has_faded() {
        let mut queue = Queue::new(2);
        let mut heavy = established(30 * LONG_LINE).await;
        let tickets = [&heavy, &heavy, &established(MOVE).await].map(|it| queue.join(it));
        let turns = tickets.map(|ticket| has_turn(&mut queue, ticket));
        assert_eq!(turns, [true, false, true]);
        assert!(queue.leave(tickets[2], MOVE).is_empty());
        assert_eq!(queue.leave(tickets[0], LONG_LINE).len(), 1);
        heavy.add(MOVE, now());
        assert!(!heavy.is_heavy());
    }

    #[tokio::test(start_paused = true)]
    async fn a_loop_of_new_connections_gets_half_of_the_time() {
        let mut queue = Queue::new(1);
        let player = established(10 * LONG_LINE).await;
        let mut tickets: Vec<_> = (0..20).map(|_| queue.join(&Usage::new(now()))).collect();
        tickets.extend((0..20).map(|_| queue.join(&player)));
        let turns = (0..20).map(|_| serve(&mut queue, &mut tickets, LONG_LINE));
        assert_eq!(turns.filter(|ticket| ticket.lane == 0).count(), 10);
    }

    #[tokio::test(start_paused = true)]
    async fn a_costly_connection_does_not_wait_for_ever() {
        let mut queue = Queue::new(1);
        let costly = established(LONG_LINE).await;
        let mut tickets = vec![queue.join(&costly), queue.join(&costly)];
        advance(Duration::from_secs(30)).await;
        tickets.push(queue.join(&established(MOVE).await));
        let order = [(); 3].map(|()| serve(&mut queue, &mut tickets, MOVE).serial);
        assert_eq!(order, [1, 2, 3]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_task_that_ends_while_it_waits_takes_no_turn_with_it() {
        let (mut queue, usage) = (Queue::new(1), Usage::new(now()));
        let [first, gone, last] = [(); 3].map(|()| queue.join(&usage));
        assert!(queue.leave(gone, Duration::ZERO).is_empty());
        queue.leave(first, MOVE);
        assert!(has_turn(&mut queue, last));
        queue.leave(last, MOVE);
        assert_eq!(queue.running, 0);
    }
}
