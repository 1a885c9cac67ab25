//! How a code leads to a seat.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::info;

use super::code::Code;
use super::enrolment::JoinError;
use super::handle::SeatHandle;
use super::registry::Tournaments;
use super::seat::{Holder, Occupancy};
use crate::hall::connections::{ConnectionHandle, Identity, Reason};
use crate::hall::gate::Rank;
use crate::roster::StudentName;
use crate::store::Phase;

impl Tournaments {
    /// Takes a seat from whoever has it, or with the class's code and a name makes one.
    /// A new seat comes with a future that is ready once the seat is saved.
    /// With `resumed`, the seat is taken only if that is still its latest occupancy.
    pub fn join(
        &self,
        connection: &ConnectionHandle,
        code: Code,
        name: Option<&StudentName>,
        resumed: Option<Occupancy>,
        now: Instant,
    ) -> Result<(SeatHandle, Option<impl Future<Output = ()> + use<>>), JoinError> {
        let tournament = self.with_code(code).ok_or(JoinError::WrongCode)?;
        let (mut guard, code) = (tournament.lock(now), code.to_string());
        let seats = &guard.state.seats;
        let (number, saved) = match seats.iter().position(|seat| seat.row.code == code) {
            _ if guard.state.deleted => return Err(JoinError::WrongCode),
            Some(number) if seats[number].row.removed => return Err(JoinError::Removed),
            Some(number) => (number, None),
            None if guard.state.progress.join_code != Some(code) => {
                return Err(JoinError::WrongCode);
            }
            None => (guard.enrol(name)?, Some(guard.save_and_announce())),
        };
        let seat = &mut guard.state.seats[number];
        if resumed.is_some() && seat.occupancy.is_some() && resumed != seat.occupancy {
            return Err(JoinError::Superseded);
        }
        let occupancy = resumed.unwrap_or_else(|| Occupancy(rand::random()));
        seat.occupancy = Some(occupancy);
        if saved.is_some() {
            seat.held = Some(Duration::ZERO);
        }
        let mailbox = Arc::clone(connection.mailbox());
        let holder = Arc::new(Holder { mailbox });
        if let Some(old) = seat.holder.replace(Arc::clone(&holder))
            && !Arc::ptr_eq(&old.mailbox, &holder.mailbox)
        {
            old.mailbox.close(Reason::SeatTaken);
        }
        if !seat.row.came && matches!(guard.state.progress.phase, Phase::Open { .. }) {
            guard.seat_mut(number).row.came = true;
            guard.save_soon();
        }
        drop(guard);
        info!(
            tournament = tournament.name(),
            seat = number + 1,
            "a student came in"
        );
        let identity = Identity::Student(tournament.clone(), number);
        let handle = SeatHandle {
            tournament,
            number,
            holder,
            occupancy,
            since: now,
            _login: connection.log_in(identity, Rank::Student),
        };
        Ok((handle, saved.map(|saved| async { drop(saved.await) })))
    }
}
