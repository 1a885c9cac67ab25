//! Coming in with no question asked, as SSH and a page that reconnects do.

use std::time::Instant;

use serde::Serialize;

use super::seat::{self, Join};
use super::welcome::{Knock, Welcome};
use super::{Next, Session, State, replaying};
use crate::hall::tournament::Occupancy;
use crate::hall::{PlayerHandle, Proof};
use crate::store::RunId;

pub enum Arrival {
    /// A seat's code is taken for a name too.
    Named(String, Option<Proof>),
    /// With the occupancy of a page that reconnects by itself.
    Code(String, Option<Occupancy>),
    /// With the visit of a guest who has been here.
    Guest(Option<PlayerHandle>),
    /// The host, who may replay a tournament's run.
    Examiner(RunId),
}

/// What brings a player back to where they are. It has no `Debug`, as it holds secrets.
#[derive(Default, PartialEq, Eq, Serialize)]
pub struct Identity {
    /// Empty for a guest.
    name: Option<String>,
    key: Option<String>,
    code: Option<String>,
    /// What to type then.
    line: Option<String>,
    #[serde(flatten)]
    seat: Option<SeatIdentity>,
}

/// What a page needs so that it never enters a seat unasked.
#[derive(PartialEq, Eq, Serialize)]
struct SeatIdentity {
    occupancy: Occupancy,
    student: String,
    /// The class's join code, if the tournament has no list.
    join_code: Option<String>,
}

impl Session {
    pub(super) fn on_arrival(&mut self, arrival: Arrival, now: Instant) -> Next {
        self.skipped_welcome = true;
        let link = &self.link;
        match arrival {
            Arrival::Code(code, resumed) => Join {
                resumed,
                ..Join::typed()
            }
            .with_text(&code, link, now),
            Arrival::Named(code, _) if seat::has_code(&code, &self.hall) => self.join(&code, now),
            Arrival::Named(name, proof) => {
                let may_ask = true;
                Knock { proof, may_ask }.with_line(&name, link, now)
            }
            Arrival::Guest(None) => Next::Admit(link.enter_as_guest(now)),
            Arrival::Guest(Some(mut guest)) => {
                guest.attach(link);
                Next::Admit(link.with(guest))
            }
            Arrival::Examiner(run) => {
                let replay = replaying::open(run, true, &self.hall, now);
                self.pass = Some(link.enter_as_guest(now));
                self.state = super::ChooseDifficulty::enter();
                replay
            }
        }
    }

    pub fn identity(&self) -> Identity {
        if let Some(seat) = &self.seat {
            let shows_code = self.page.as_ref().is_some_and(|it| it.shows_seat_code());
            return Identity {
                code: seat.pass.code(),
                line: shows_code.then(|| "code".into()),
                seat: Some(SeatIdentity {
                    occupancy: seat.pass.occupancy,
                    student: seat.pass.name(),
                    join_code: seat.pass.join_code().map(|code| code.to_string()),
                }),
                ..Identity::default()
            };
        }
        let Some(pass) = &self.pass else {
            return Identity {
                code: match &self.state {
                    State::Welcome(Welcome::Student(code)) => Some(code.to_string()),
                    _ => None,
                },
                ..Identity::default()
            };
        };
        Identity {
            name: Some(pass.name().map(ToString::to_string).unwrap_or_default()),
            key: pass.key().map(|key| key.to_string()),
            code: None,
            line: match &self.state {
                State::Battling(battling) => Some(format!("battle {}", battling.view.code)),
                State::Watching(watching) => Some(format!("watch {}", watching.player())),
                _ => None,
            },
            seat: None,
        }
    }

    /// Takes out the visit of a guest who is in a run, which nothing else leads back to.
    pub fn take_guest(&mut self, now: Instant) -> Option<PlayerHandle> {
        let in_run = matches!(self.state, State::Playing(_));
        let pass = (self.pass).take_if(|pass| in_run && pass.name().is_none())?;
        pass.suspend(now);
        Some(pass.handle)
    }
}
