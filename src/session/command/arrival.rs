//! Coming in with no question asked, as SSH and a page that reconnects do.

use super::join::{self, JoinRequest};
use super::login::{self, LoginRequest};
use super::{Effect, Result, State, replay};
use crate::hall::tournament::Occupancy;
use crate::hall::{PlayerHandle, Proof};
use crate::store::RunId;

pub enum Arrival {
    /// A seat's code is taken for a name too.
    Named(String, Option<Proof>),
    /// With the occupancy of a page that reconnects by itself.
    Code(String, Option<Occupancy>),
    /// With the handle of a guest who was on the page's last connection.
    Guest(Option<PlayerHandle>),
    /// The host, who may replay a tournament's run.
    HostReplay(RunId),
}

impl Arrival {
    pub(in crate::session) fn apply(self, state: &mut State) -> Result<Effect> {
        state.skipped_welcome = true;
        match self {
            Self::Code(code, resumed) => {
                let mut request = JoinRequest::typed(&code);
                request.resumed = resumed;
                request.apply(state)
            }
            Self::Named(code, _) if join::has_code(&code, &state.hall) => {
                JoinRequest::typed(&code).apply(state)
            }
            Self::Named(name, proof) => LoginRequest::typed(&name, proof).apply(state),
            Self::Guest(Some(mut guest)) => {
                guest.attach(&state.connection);
                Ok(login::admit(guest, state))
            }
            Self::Guest(None) => Ok(login::enter_as_guest(state)),
            Self::HostReplay(run) => {
                login::enter_as_guest(state);
                Ok(replay::open(run, true, state))
            }
        }
    }
}
