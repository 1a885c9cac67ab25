//! One connection: its mailbox, its identity and its place at the gate.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Connections, ControlMessage, Mailbox, Reason};
use crate::hall::{Name, Place, Protocol, Rank, Refusal};
use crate::roster::StudentName;
use crate::util::{lock, now};

/// The connection is on the host's list until the last clone is dropped.
#[derive(Clone)]
pub struct ConnectionHandle(pub(super) Arc<Connection>);

pub(super) struct Connection {
    pub list: Arc<Connections>,
    pub number: u64,
    pub address: IpAddr,
    pub protocol: Protocol,
    pub since: Instant,
    pub place: Option<Arc<Place>>,
    pub mailbox: Arc<Mailbox>,
    pub identity: Mutex<Option<Arc<Identity>>>,
}

/// Dropping this makes the connection anonymous again, unless it has logged in anew since. So
/// a connection keeps its reserved place while it changes seats.
pub(in crate::hall) struct LoginGuard {
    connection: Weak<Connection>,
    identity: Arc<Identity>,
}

impl ConnectionHandle {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.0.mailbox
    }

    pub fn place(&self) -> Option<&Arc<Place>> {
        self.0.place.as_ref()
    }

    pub fn poll(&self, context: &mut Context<'_>) -> Poll<ControlMessage> {
        // The scheduler wakes an evicted task and polls it only once, so nothing may come first.
        let evicted = self.place().filter(|place| place.is_evicted());
        match evicted.and_then(|place| self.close_if_in_overflow(place)) {
            Some(reason) => Poll::Ready(ControlMessage::Close(reason)),
            None => self.0.mailbox.poll(context),
        }
    }

    /// Records who the connection is, and closes it if the gate has no place for that rank.
    pub(in crate::hall) fn log_in(&self, identity: Identity, rank: Rank) -> LoginGuard {
        let identity = Arc::new(identity);
        let mut current = lock(&self.0.identity);
        *current = Some(Arc::clone(&identity));
        if let Some(place) = self.place() {
            place.set_rank(rank);
            self.close_if_in_overflow(place);
        }
        LoginGuard {
            connection: Arc::downgrade(&self.0),
            identity,
        }
    }

    pub(in crate::hall) fn count_refusal(&self, refusal: &Refusal) {
        self.0.list.gate.count_refusal(refusal);
    }

    fn close_if_in_overflow(&self, place: &Place) -> Option<Reason> {
        let refusal = place.overflow()?;
        let hint = match place.rank() {
            Rank::Guest => "\nA name or a seat code may still get you in.",
            Rank::NewName => "\nA seat code, or a name that has played here, may still get you in.",
            Rank::Silent | Rank::Unnamed => {
                "\nTo get in with no typing, open the link on your slip, or use: ssh CODE@HOST"
            }
            _ => "",
        };
        let reason = Reason::NoPlace(refusal.clone(), hint);
        if self.0.mailbox.close(reason.clone()) {
            self.count_refusal(&refusal);
        }
        Some(reason)
    }
}

impl Connection {
    pub fn identity(&self) -> Option<Arc<Identity>> {
        lock(&self.identity).clone()
    }

    pub fn listed(&self) -> Connected {
        let identity = self.identity();
        Connected {
            connection: self.number,
            name: identity.as_deref().map(Identity::name),
            guest: matches!(identity.as_deref(), Some(Identity::Guest(_))),
            tournament: match identity.as_deref() {
                Some(Identity::Student(seating, _)) => Some(seating.tournament_name().into()),
                _ => None,
            },
            address: self.address,
            listener: self.protocol.name().into(),
            seconds: (now() - self.since).as_secs(),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        lock(&self.list.by_number).remove(&self.number);
    }
}

impl Drop for LoginGuard {
    fn drop(&mut self) {
        let Some(connection) = self.connection.upgrade() else {
            return;
        };
        let mut current = lock(&connection.identity);
        let own = current.take_if(|identity| Arc::ptr_eq(identity, &self.identity));
        if let Some(place) = connection.place.as_ref().filter(|_| own.is_some()) {
            place.set_rank(Rank::Unnamed);
        }
    }
}

pub(in crate::hall) enum Identity {
    /// A rename closes the player's connection, so the name cannot go stale.
    Player(Name),
    /// With what other players call the guest.
    Guest(String),
    /// With the seat's index. The name is looked up each time, as the host can change it.
    Student(Arc<dyn Seating>, usize),
}

/// Tells who is in the seats of a tournament.
pub(in crate::hall) trait Seating: Send + Sync {
    fn tournament_name(&self) -> &str;

    fn student_name(&self, seat: usize) -> String;
}

/// A line of the host's list of connections.
#[derive(Debug, Serialize, Deserialize)]
pub struct Connected {
    pub connection: u64,
    /// `None` at the name prompt.
    pub name: Option<String>,
    pub guest: bool,
    pub tournament: Option<String>,
    pub address: IpAddr,
    pub listener: String,
    pub seconds: u64,
}

impl Identity {
    fn name(&self) -> String {
        match self {
            Self::Player(name) => name.to_string(),
            Self::Guest(name) => name.clone(),
            Self::Student(seating, seat) => seating.student_name(*seat),
        }
    }

    /// `name` is `typed` as a player's name, if it can be one.
    pub(super) fn is_called(&self, typed: &str, name: Option<&Name>) -> bool {
        match self {
            Self::Player(own) => name == Some(own),
            Self::Guest(own) => typed.eq_ignore_ascii_case(own),
            Self::Student(..) => StudentName::key(&self.name()) == StudentName::key(typed),
        }
    }
}

impl Connected {
    pub fn title(&self) -> String {
        match (&self.name, &self.tournament) {
            (None, _) => "(no name yet)".into(),
            (Some(name), None) => name.clone(),
            (Some(name), Some(tournament)) => format!("{name} (in {tournament})"),
        }
    }
}
