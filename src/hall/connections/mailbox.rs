//! The one way in which the rest of the server reaches a connection.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use futures::task::AtomicWaker;

use crate::config::Limits;
use crate::hall::{Name, Refusal};
use crate::util::lock;

/// Messages that may wait for one connection. One more takes the place of the oldest notice.
const MAX_QUEUED: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum ControlMessage {
    /// The connection's room, its tournament or the player that it watches has changed.
    Changed,
    Notice(Arc<str>),
    Limits(Limits),
    Close(Reason),
}

/// Why a connection is closed. It displays as the text for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("The server is shutting down. Thank you for playing.")]
    Shutdown,
    #[error(
        "The server is shutting down for a restart. Connect again in a moment,\n\
         and give the same name or code to go on."
    )]
    Restart,
    #[error("The host has disconnected you.")]
    Disconnected,
    #[error("{0}")]
    Banned(String),
    /// With a hint at another way in.
    #[error("{0}{1}")]
    NoPlace(Refusal, &'static str),
    #[error("This game has been opened in another tab.")]
    OtherTab,
    #[error("Your name and key were given on another connection, which replaces this one.")]
    ProtectedNameTaken,
    #[error("This open name fell silent, and another connection took it.")]
    OpenNameTaken,
    #[error("The host is renaming you. Connect again as {0}.")]
    Renamed(Name),
    #[error("The host is resetting this name's key. Ask the host.")]
    KeyReset,
    #[error("The host is removing this name.")]
    NameRemoved,
    #[error("Your seat code was given on another connection, which replaces this one.")]
    SeatTaken,
    #[error("The host has given this seat a new code. Ask the host for it.")]
    SeatCodeReset,
    #[error("The host has removed you from this tournament.")]
    SeatRemoved,
    #[error("The tournament is full, and the host has given this seat to another student.")]
    SeatReused,
    #[error("The host is deleting this tournament.")]
    TournamentDeleted,
    #[error("Your teacher has taken you off this class's list.")]
    LeftClass,
    #[error("Your teacher has closed this class.")]
    ClassClosed,
}

#[derive(Default)]
pub struct Mailbox {
    queue: Mutex<VecDeque<ControlMessage>>,
    /// Lets a poll of an empty queue do without its lock.
    has_queued: AtomicBool,
    changed: AtomicBool,
    closed: AtomicBool,
    waker: AtomicWaker,
}

impl Mailbox {
    /// Takes away the connection's right to move at once, and tells whether it was still open.
    /// Only the first reason is delivered.
    pub fn close(&self, reason: Reason) -> bool {
        let was_open = !self.closed.swap(true, Ordering::AcqRel);
        if was_open {
            self.send(ControlMessage::Close(reason));
        }
        was_open
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Acquire)
    }

    /// However often this is called between two polls, one `Changed` arrives.
    pub fn mark_changed(&self) {
        self.changed.store(true, Ordering::Release);
        self.waker.wake();
    }

    pub(super) fn send(&self, message: ControlMessage) {
        let is_notice = |message: &ControlMessage| matches!(message, ControlMessage::Notice(_));
        let mut queue = lock(&self.queue);
        if !is_notice(&message) {
            // Newer limits, or the end, make the old ones moot.
            queue.retain(|old| !matches!(old, ControlMessage::Limits(_)));
        }
        if queue.len() >= MAX_QUEUED
            && let Some(oldest) = queue.iter().position(is_notice)
        {
            queue.remove(oldest);
        }
        queue.push_back(message);
        self.has_queued.store(true, Ordering::Release);
        drop(queue);
        self.waker.wake();
    }

    /// Only notices that were sent earlier come before `Close`, so that the host can say why.
    pub(super) fn poll(&self, context: &mut Context<'_>) -> Poll<ControlMessage> {
        self.waker.register(context.waker());
        if self.has_queued.load(Ordering::Acquire) {
            let mut queue = lock(&self.queue);
            let message = queue.pop_front();
            if queue.is_empty() {
                queue.shrink_to_fit();
                self.has_queued.store(false, Ordering::Release);
            }
            return message.map_or(Poll::Pending, Poll::Ready);
        }
        // Reading the flag first spares nearly every poll a write.
        match self.changed.load(Ordering::Acquire) && self.changed.swap(false, Ordering::AcqRel) {
            true => Poll::Ready(ControlMessage::Changed),
            false => Poll::Pending,
        }
    }
}
