//! Coming in with no question asked, as SSH and a page that reconnects do.

use std::time::Instant;

use super::join::{self, JoinRequest};
use super::login::{self, LoginRequest};
use super::replay;
use crate::hall::tournament::Occupancy;
use crate::hall::{PlayerHandle, Proof};
use crate::session::error::Result;
use crate::session::role::Role;
use crate::session::screen::Screen;
use crate::session::state::{Effect, State};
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
    pub(in crate::session) fn apply(self, state: &mut State, now: Instant) -> Result<Effect> {
        state.skipped_welcome = true;
        match self {
            Self::Code(code, resumed) => {
                let mut request = JoinRequest::typed(&code);
                request.resumed = resumed;
                request.apply(state, now)
            }
            Self::Named(code, _) if join::has_code(&code, &state.hall) => {
                JoinRequest::typed(&code).apply(state, now)
            }
            Self::Named(name, proof) => {
                let may_ask = true;
                LoginRequest {
                    name,
                    proof,
                    may_ask,
                }
                .apply(state, now)
            }
            Self::Guest(Some(mut guest)) => {
                guest.attach(&state.connection);
                Ok(login::admit(guest, state, now))
            }
            Self::Guest(None) => Ok(login::enter_as_guest(state, now)),
            Self::HostReplay(run) => {
                let guest = state.hall.players.enter_as_guest(&state.connection, now);
                (state.role, state.screen) = (Role::Player(guest), Screen::menu(None));
                Ok(replay::open(run, true, state, now))
            }
        }
    }
}
