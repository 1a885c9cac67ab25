//! How a code leads to a seat.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tracing::info;

use super::desk::TournamentGuard;
use super::seat::Holder;
use super::{Code, SeatHandle};
use crate::hall::{Hall, NameKey};
use crate::roster::StudentName;
use crate::store::Phase;
use crate::util::lock;

/// What a code opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeKind {
    Seat(usize),
    Class,
}

#[derive(Debug, PartialEq, Eq)]
pub enum JoinError {
    WrongCode,
    Removed,
    /// It is the class's code.
    NeedsName,
    /// It is the class's code, and the tournament has started.
    Started,
    /// It is the class's code, and the host has closed it.
    Closed,
    NameTaken,
    Full,
    /// The seat's code has been given elsewhere since the occupancy that was to go on.
    Superseded,
}

/// Identifies one taking of a seat. A page gives it back when it reconnects by itself,
/// so that it never takes the seat from a device that the student has moved to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occupancy(u32);

impl TournamentGuard<'_> {
    pub fn door(&self, code: Code) -> Option<CodeKind> {
        let code = code.to_string();
        let seat = self
            .state
            .seats
            .iter()
            .position(|seat| seat.row.code == code);
        let class = (self.state.course.join_code == Some(code)).then_some(CodeKind::Class);
        seat.map(CodeKind::Seat)
            .or(class)
            .filter(|_| !self.state.deleted)
    }
}

impl Hall {
    /// Whether a code opens anything.
    pub fn is_code(&self, code: Code) -> bool {
        self.tournaments.with_code(code).is_some()
    }

    /// Whether a text may be a mistyped code. On a server with no tournament, none is.
    pub fn resembles_code(&self, typed: &str) -> bool {
        let is_key =
            || NameKey::parse(typed).is_some_and(|key| lock(&self.lobby).keyring.holds(&key));
        Code::resembles(typed) && !self.tournaments.is_empty() && !is_key()
    }

    /// Takes a seat from whoever has it, or with the class's code and a name
    /// makes one. A new seat comes with something that ends once it is saved.
    /// With `resumed`, the seat is taken only if that is still its latest occupancy.
    pub fn join(
        self: &Arc<Self>,
        code: Code,
        name: Option<&StudentName>,
        resumed: Option<Occupancy>,
        now: Instant,
    ) -> Result<(SeatHandle, Option<impl Future<Output = ()> + use<>>), JoinError> {
        let tournament = self
            .tournaments
            .with_code(code)
            .ok_or(JoinError::WrongCode)?;
        let own_code = self.tournaments.unused_code();
        let mut desk = tournament.desk(self, now);
        let (number, saved) = match desk.door(code).ok_or(JoinError::WrongCode)? {
            CodeKind::Seat(number) if desk.state.seats[number].row.removed => {
                return Err(JoinError::Removed);
            }
            CodeKind::Seat(number) => (number, None),
            CodeKind::Class => (desk.enrol(name, own_code)?, Some(desk.announce())),
        };
        let (holder, seat) = (Arc::<Holder>::default(), &mut desk.state.seats[number]);
        if resumed
            .zip(seat.occupancy)
            .is_some_and(|(old, latest)| old != latest)
        {
            return Err(JoinError::Superseded);
        }
        let occupancy = resumed.unwrap_or_else(|| Occupancy(rand::random()));
        seat.occupancy = Some(occupancy);
        if saved.is_some() {
            seat.held = Some(Duration::ZERO);
        }
        seat.dismiss("Your seat code was given on another connection, which replaces this one.");
        seat.holder = Some(Arc::clone(&holder));
        if !seat.row.came && matches!(desk.state.course.phase, Phase::Open { .. }) {
            desk.seat_mut(number).row.came = true;
            desk.save_soon();
        }
        drop(desk);
        if saved.is_some() {
            tournament.index_code(self, own_code);
        }
        info!(
            tournament = tournament.name(),
            seat = number + 1,
            "a student came in"
        );
        let hall = Arc::clone(self);
        let saved = saved.map(|saved| async { drop(saved.await) });
        Ok((
            SeatHandle {
                hall,
                tournament,
                number,
                holder,
                occupancy,
                since: now,
            },
            saved,
        ))
    }
}
