//! The hall's handles as the session's states take them: each with the hall at hand.

use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use crate::hall::tournament::{self, AvailableAttempt, Code, Headline, SeatHandle};
use crate::hall::{ConnectionHandle, Hall, Place, PlayerHandle, Protocol, SharedRun};
use crate::util::now;

#[derive(Clone)]
pub struct Handle<T> {
    hall: Arc<Hall>,
    pub handle: T,
}

pub type Link = Handle<ConnectionHandle>;
pub type Pass = Handle<PlayerHandle>;
pub type SeatPass = Handle<SeatHandle>;

/// The part of a seat's status that the student is told news of.
#[derive(Clone, Copy)]
pub struct SeatStatus {
    pub headline: Headline,
    pub chance: Option<AvailableAttempt>,
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T> Handle<T> {
    pub fn hall(&self) -> &Arc<Hall> {
        &self.hall
    }

    pub fn with<U>(&self, handle: U) -> Handle<U> {
        let hall = Arc::clone(&self.hall);
        Handle { hall, handle }
    }
}

impl Link {
    pub fn open(
        hall: &Arc<Hall>,
        number: u64,
        address: IpAddr,
        transport: Protocol,
        place: Option<Arc<Place>>,
    ) -> Self {
        let handle = hall.connections.open(number, address, transport, place);
        let hall = Arc::clone(hall);
        Self { hall, handle }
    }

    pub fn enter_as_guest(&self, now: Instant) -> Pass {
        self.with(self.hall.players.enter_as_guest(self, now))
    }
}

impl SeatPass {
    pub fn situation(&self, now: Instant) -> SeatStatus {
        let status: tournament::SeatStatus = self.status(now);
        SeatStatus {
            headline: status.headline,
            chance: status.attempt,
        }
    }

    pub fn name(&self) -> String {
        self.status(now()).student.name.clone()
    }

    pub fn code(&self) -> Option<String> {
        self.status(now()).code.map(|code| code.to_string())
    }

    pub fn join_code(&self) -> Option<Code> {
        self.status(now()).join_code
    }

    pub fn running(&self) -> Option<Arc<SharedRun>> {
        self.status(now()).run
    }
}
