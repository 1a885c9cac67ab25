//! The tasks that are ready to run, in the order of their turns.

use std::collections::BTreeMap;
use std::task::Waker;
use std::time::{Duration, Instant};

use super::usage::Usage;
use crate::hall::{Protocol, Rank};
use crate::util::now;

/// The most time that a lane can save up while it has no use for any.
const MAX_CREDIT: Duration = Duration::from_millis(10);

/// The kinds of connection, which get equal time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Host,
    Students,
    Named,
    Guests,
    /// New connections have no usage yet, so a flood of them would come first in any other lane.
    NewTelnet,
    NewWeb,
    NewSsh,
}

pub struct Queue {
    epoch: Instant,
    threads: usize,
    lanes: [LaneQueue; Lane::NewSsh as usize + 1],
    running: usize,
    running_heavy: usize,
    /// The work that has been done in this time slice.
    slice: Duration,
    serial: u64,
}

#[derive(Default)]
struct LaneQueue {
    waiting: BTreeMap<Ticket, Waker>,
    used: Duration,
}

/// A task's place in the queue. The lowest ticket of a lane has that lane's next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    priority: u64,
    serial: u64,
    lane: Lane,
    heavy: bool,
}

impl Lane {
    pub fn of(rank: Rank, protocol: Protocol, usage: &Usage) -> Self {
        match rank {
            Rank::Host => Self::Host,
            Rank::Student => Self::Students,
            _ if usage.is_new(now()) => Self::for_new(protocol),
            Rank::NewName | Rank::KnownName => Self::Named,
            _ => Self::Guests,
        }
    }

    pub fn for_new(protocol: Protocol) -> Self {
        match protocol {
            Protocol::Telnet => Self::NewTelnet,
            Protocol::Web => Self::NewWeb,
            Protocol::Ssh => Self::NewSsh,
        }
    }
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

    /// Queues a task, or starts its turn if a thread is free, as only heavy tasks wait then.
    pub fn join(&mut self, lane: Lane, usage: &Usage) -> Ticket {
        self.serial += 1;
        let ticket = Ticket {
            priority: usage.fades_at(self.epoch),
            serial: self.serial,
            lane,
            heavy: usage.is_heavy(),
        };
        if self.has_thread_for(ticket) {
            self.start(ticket);
        } else {
            let waiting = &mut self.lanes[ticket.lane as usize].waiting;
            waiting.insert(ticket, Waker::noop().clone());
        }
        ticket
    }

    /// Whether a ticket still waits. If so, `waker` is woken when its turn comes.
    pub fn is_waiting(&mut self, ticket: Ticket, waker: &Waker) -> bool {
        let waiting = self.lanes[ticket.lane as usize].waiting.get_mut(&ticket);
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
        let lane = &mut self.lanes[ticket.lane as usize];
        if lane.waiting.remove(&ticket).is_none() {
            lane.used += used;
            let floor = lane.used.saturating_sub(MAX_CREDIT);
            self.slice += used;
            self.running -= 1;
            self.running_heavy -= usize::from(ticket.heavy);
            for lane in &mut self.lanes {
                lane.used = lane.used.max(floor);
            }
        }
        std::iter::from_fn(|| self.start_next()).collect()
    }

    fn start_next(&mut self) -> Option<Waker> {
        let firsts = self.lanes.iter().filter_map(|it| it.waiting.keys().next());
        let ready = firsts.filter(|&&ticket| self.has_thread_for(ticket));
        let ticket = *ready.min_by_key(|ticket| self.lanes[ticket.lane as usize].used)?;
        self.start(ticket);
        self.lanes[ticket.lane as usize].waiting.remove(&ticket)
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
        let mut tickets: Vec<_> = (0..1000)
            .map(|_| queue.join(Lane::Guests, &costly))
            .collect();
        let player = queue.join(Lane::Guests, &light);
        tickets.push(player);
        assert_ne!(serve(&mut queue, &mut tickets, LONG_LINE), player);
        assert_eq!(serve(&mut queue, &mut tickets, MOVE), player);
    }

    #[tokio::test(start_paused = true)]
    async fn heavy_connections_leave_a_thread_free_until_their_usage_has_faded() {
        let mut queue = Queue::new(2);
        let mut heavy = established(30 * LONG_LINE).await;
        let tickets =
            [&heavy, &heavy, &established(MOVE).await].map(|it| queue.join(Lane::Guests, it));
        let turns = tickets.map(|ticket| has_turn(&mut queue, ticket));
        assert_eq!(turns, [true, false, true]);
        assert!(queue.leave(tickets[2], MOVE).is_empty());
        assert_eq!(queue.leave(tickets[0], LONG_LINE).len(), 1);
        heavy.add(MOVE, now());
        assert!(!heavy.is_heavy());
    }

    #[tokio::test(start_paused = true)]
    async fn each_kind_of_connection_gets_an_equal_share() {
        let mut queue = Queue::new(1);
        let (player, mut tickets) = (established(10 * LONG_LINE).await, Vec::new());
        for (rank, usage, count) in [
            (Rank::Guest, established(MOVE).await, 1000),
            (Rank::Guest, Usage::new(now()), 1000),
            (Rank::NewName, player, 30),
            (Rank::Student, player, 30),
        ] {
            let lane = Lane::of(rank, Protocol::Telnet, &usage);
            tickets.extend((0..count).map(|_| queue.join(lane, &usage)));
        }
        let turns = [(); 40].map(|()| serve(&mut queue, &mut tickets, LONG_LINE).lane);
        let lanes = [Lane::NewTelnet, Lane::Guests, Lane::Named, Lane::Students];
        let shares = lanes.map(|lane| turns.iter().filter(|&&it| it == lane).count());
        assert_eq!(shares, [10; 4]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_costly_connection_does_not_wait_for_ever() {
        let mut queue = Queue::new(1);
        let costly = established(LONG_LINE).await;
        let mut tickets = vec![
            queue.join(Lane::Guests, &costly),
            queue.join(Lane::Guests, &costly),
        ];
        advance(Duration::from_secs(30)).await;
        tickets.push(queue.join(Lane::Guests, &established(MOVE).await));
        let order = [(); 3].map(|()| serve(&mut queue, &mut tickets, MOVE).serial);
        assert_eq!(order, [1, 2, 3]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_task_that_ends_while_it_waits_takes_no_turn_with_it() {
        let (mut queue, usage) = (Queue::new(1), Usage::new(now()));
        let [first, gone, last] = [(); 3].map(|()| queue.join(Lane::Guests, &usage));
        assert!(queue.leave(gone, Duration::ZERO).is_empty());
        queue.leave(first, MOVE);
        assert!(has_turn(&mut queue, last));
        queue.leave(last, MOVE);
        assert_eq!(queue.running, 0);
    }
}
