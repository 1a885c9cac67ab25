//! Class tournaments. `docs/tournaments.md` has their rules.
//!
//! Memory is the truth. All access goes through a [`desk::TournamentGuard`], which first does
//! whatever has fallen due, so a deadline holds however late a timer is.

mod action;
mod clock;
mod code;
mod control;
mod desk;
mod draft;
mod enrolment;
mod error;
mod headline;
mod join;
mod maps;
mod pace;
mod pass;
mod registry;
mod reply;
mod report;
mod save;
mod seat;
mod standings;
mod status;
mod students;
mod timekeeper;
mod typed_code;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::sync::Notify;
use tracing::warn;

pub use action::{HostAction, Plain, Wording};
pub use code::Code;
pub use control::TournamentCommand;
pub use draft::{DEFAULT_ROUNDS, Draft, MAX_ROUNDS, parse_minutes};
pub use error::TournamentError;
pub use headline::{Activity, Headline, Stage};
pub use join::{JoinError, Occupancy};
pub use pass::{AvailableAttempt, Barred, InputMethod, SeatHandle, SeatStatus};
pub(super) use registry::Tournaments;
pub use reply::TournamentReply;
pub use report::{Board, DISK_WAIT, Listing, SeatSlip, is_full_marks};
pub use standings::{Placing, Standings};
pub use status::{Status, StudentStatus};
pub use students::{StudentCommand, seat_label};

use self::clock::Clock;
use self::maps::Maps;
use self::seat::{Attempt, Seat};
use super::table::{Discard, Owner};
use super::{Hall, SharedRun};
use crate::store::{
    AttemptKey, Mark, Phase, Plan, Round, StoredTournament, TournamentId, TournamentProgress,
    Writer,
};
use crate::util::{hex, lock, slug};

pub struct Tournament {
    id: TournamentId,
    plan: Plan,
    maps: Maps,
    /// Wakes the timekeeper.
    alarm: Arc<Notify>,
    state: Mutex<State>,
}

struct State {
    course: TournamentProgress,
    clock: Clock,
    paused: bool,
    seats: Vec<Seat>,
    /// The make-ups that wait for their students after a restart. Their deadlines move on with the clock.
    interrupted: Vec<AttemptKey>,
    /// The time up to which those deadlines have been moved.
    postponed_to: Duration,
    /// When something may next fall due, by the clock.
    due: Option<Duration>,
    /// The standings that the class sees, cached until the next change.
    public: Option<Arc<Standings>>,
    /// The seats that have changed since the writer last copied them.
    dirty: BTreeSet<usize>,
    /// A lazy save is queued.
    queued: bool,
    deleted: bool,
    /// The codes of seats that were reused, until the index of codes has dropped them.
    retired_codes: Vec<Code>,
    /// The log has said that all seats are taken.
    has_overflowed: bool,
}

/// Links a run to its attempt, which gets the run's result.
pub(super) struct AttemptRef {
    pub tournament: TournamentId,
    pub key: AttemptKey,
    owner: Weak<Tournament>,
}

impl Tournament {
    /// A tournament with a round still to play comes back paused. After the last round the host
    /// may be gone, so there each make-up that was under way waits for its own student.
    fn load(stored: StoredTournament, alarm: &Arc<Notify>, writer: &Writer) -> Arc<Self> {
        let paused = match stored.course.phase {
            Phase::Open { .. } => true,
            Phase::Between { .. } => stored.course.opened < stored.plan.rounds.len(),
            Phase::Waiting | Phase::Ended => false,
        };
        let tournament = Arc::new(Self {
            id: stored.id,
            plan: stored.plan,
            maps: Maps::default(),
            alarm: Arc::clone(alarm),
            state: Mutex::new(State {
                paused,
                course: stored.course,
                clock: Clock::stopped_at(stored.clock),
                seats: stored.seats.into_iter().map(Seat::new).collect(),
                interrupted: Vec::new(),
                postponed_to: stored.clock,
                due: Some(Duration::ZERO),
                public: None,
                dirty: BTreeSet::new(),
                queued: false,
                deleted: false,
                retired_codes: Vec::new(),
                has_overflowed: false,
            }),
        });
        let mut state = lock(&tournament.state);
        for stored in stored.attempts {
            let (key, mut attempt) = (stored.row.key, Attempt::new(stored.row));
            attempt.mark = stored.mark;
            if let Some((id, record, bot)) = stored.unfinished {
                match record.and_then(|record| record.resume()) {
                    Ok(run) => {
                        attempt.table = Some(tournament.adopt(key, SharedRun::stored(id, run, bot)))
                    }
                    Err(damage) => {
                        warn!(
                            tournament = tournament.name(),
                            "dropped a seat's run: {damage}"
                        );
                        writer.soon(Box::new(Discard(id)));
                    }
                }
            }
            if attempt.table.is_some() && !paused {
                state.interrupted.push(key);
            }
            state.seats[key.seat].attempts.push(attempt);
        }
        drop(state);
        tournament
    }

    pub fn name(&self) -> &str {
        &self.plan.name
    }

    pub fn rounds(&self) -> &[Round] {
        &self.plan.rounds
    }

    /// The key to the projector's page. As a hash, it reveals nothing of the tournament's secret.
    pub fn projector_key(&self) -> String {
        let hash = Sha256::new_with_prefix("projector").chain_update(self.plan.secret);
        hex(&hash.finalize()[..16])
    }

    /// The name as a part of a page's address.
    pub fn slug(&self) -> String {
        slug(self.name())
    }

    pub fn projector_path(&self) -> String {
        format!("/t/{}?key={}", self.slug(), self.projector_key())
    }

    /// Brings the index of codes up to date once a code has been given out.
    fn index_code(self: &Arc<Self>, hall: &Hall, code: Code) {
        let retired = std::mem::take(&mut lock(&self.state).retired_codes);
        hall.tournaments.register(code, self);
        for code in retired {
            hall.tournaments.unregister(code);
        }
    }

    /// Makes an attempt the owner of a run.
    fn adopt(self: &Arc<Self>, key: AttemptKey, run: Arc<SharedRun>) -> Arc<SharedRun> {
        run.state().run.keep_secrets();
        run.give_to(Owner::Seat(Arc::new(AttemptRef {
            tournament: self.id,
            key,
            owner: Arc::downgrade(self),
        })));
        run
    }
}

impl AttemptRef {
    pub fn hand_in(&self, mark: Mark) {
        let Some(tournament) = self.owner.upgrade() else {
            return;
        };
        let mut state = lock(&tournament.state);
        if let Some(attempt) = state.seats[self.key.seat].attempt_mut(self.key) {
            (attempt.mark, attempt.table) = (Some(mark), None);
        }
        // The round may have been waiting only for this result.
        state.public = None;
        state.due = Some(Duration::ZERO);
        tournament.alarm.notify_one();
    }
}
