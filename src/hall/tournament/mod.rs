//! Class tournaments. `docs/teachers/tournaments.md` has their rules.
//!
//! Memory is the truth. All access goes through a [`TournamentGuard`], which first does
//! whatever has fallen due, so a deadline holds however late a timer is.

mod action;
mod amend;
mod class_link;
mod code;
mod control;
mod discussion;
mod draft;
mod enrolment;
mod gradebook;
mod guard;
mod handle;
mod headline;
mod lanes;
mod maps;
mod reasoning;
mod registry;
mod reply;
mod report;
mod rounds;
mod seat;
mod standings;
mod status;
mod students;
mod timekeeper;
mod typed_code;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::sync::Notify;
use tracing::warn;

pub use action::{HostAction, Plain, Wording};
pub use amend::manual_mark;
pub(super) use class_link::{ClassLink, ClassSeat, ensure_not_archived};
pub use code::Code;
pub(super) use code::CodeOwner;
pub use control::TournamentCommand;
pub use discussion::{DiscussionCommand, ShownPosition};
pub use draft::{DEFAULT_ROUNDS, Draft, MAX_ROUNDS, PROPOSED_ROUNDS, parse_minutes};
pub(super) use draft::{key as name_key, parse_kind, parse_name};
pub use enrolment::JoinError;
pub(super) use gradebook::SeatMarks;
pub use handle::{AvailableAttempt, InputMethod, PlayError, SeatHandle, SeatStatus};
pub use headline::{Activity, Headline, Stage};
pub use reasoning::{ReasoningReport, ReportRow};
pub use registry::Tournaments;
pub use reply::{TournamentError, TournamentReply};
pub use report::{Board, Listing, SeatSlip};
pub use rounds::RoundEdit;
pub use seat::{Occupancy, Occupant};
pub(super) use seat::{Pace, public_label};
pub use standings::{Placing, Standings, rounded};
pub use status::{Status, StudentStatus};
pub(super) use students::find_seat;
pub use students::{StudentCommand, seat_label};

use self::code::CodeIndex;
use self::discussion::Discussion;
use self::guard::TournamentGuard;
use self::maps::Maps;
use self::seat::{Attempt, Seat};
use self::timekeeper::Clock;
use super::connections::Seating;
use super::runs::{AttemptOwner, Owner, Runs};
use super::settings::Settings;
use crate::store::{
    AttemptKey, Batch, ClassId, Mark, Phase, Plan, Round, Store, StoredTournament, TournamentId,
    TournamentProgress, UnfinishedAttempt, UnfinishedId, Writer,
};
use crate::util::{hex, lock, slug};

pub struct Tournament {
    id: TournamentId,
    plan: Plan,
    /// The class whose students have the seats, in the same order.
    class: OnceLock<ClassId>,
    maps: Maps,
    shared: Arc<Shared>,
    state: Mutex<State>,
}

/// What all tournaments have in common.
struct Shared {
    /// For reading. It is weak, as the writer's jobs hold tournaments.
    store: Weak<Store>,
    writer: Writer,
    settings: Arc<Settings>,
    runs: Arc<Runs>,
    codes: CodeIndex,
    wake_timekeeper: Notify,
}

#[derive(Default)]
struct State {
    rounds: Vec<Round>,
    /// The rounds have changed since the writer last copied them.
    rounds_are_dirty: bool,
    class: Option<ClassLink>,
    /// A class is being made of the seats.
    is_handing_over: bool,
    progress: TournamentProgress,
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
    /// Who is in each seat, cached until a seat or a code changes.
    students: OnceCell<Vec<Arc<Occupant>>>,
    /// The seats that have changed since the writer last copied them.
    dirty: BTreeSet<usize>,
    /// A lazy save is queued.
    queued: bool,
    deleted: bool,
    discussion: Option<Discussion>,
    /// The lanes at the moment of a freeze. A later round, or a restart, has only the frozen standings.
    frozen_lanes: Vec<lanes::LanePosition>,
    /// The log has said that all seats are taken.
    has_overflowed: bool,
}

impl Tournament {
    /// A tournament with a round still to play comes back paused. After the last round the host
    /// may be gone, so there each make-up that was under way waits for its own student.
    fn load(stored: StoredTournament, shared: &Arc<Shared>) -> Arc<Self> {
        let seat_codes = stored.seats.iter().map(|seat| &seat.code);
        let codes = seat_codes.chain(&stored.progress.join_code);
        for code in codes.filter(|_| stored.class.is_none()) {
            shared.codes.insert(code, CodeOwner::Tournament(stored.id));
        }
        let paused = match stored.progress.phase {
            Phase::Open { .. } => true,
            Phase::Between { .. } => stored.progress.opened < stored.rounds.len(),
            Phase::Waiting | Phase::Ended => false,
        };
        let tournament = Arc::new(Self {
            id: stored.id,
            plan: stored.plan,
            class: stored.class.map(OnceLock::from).unwrap_or_default(),
            maps: Maps::default(),
            shared: Arc::clone(shared),
            state: Mutex::new(State {
                paused,
                rounds: stored.rounds,
                progress: stored.progress,
                clock: Clock::stopped_at(stored.clock),
                seats: stored.seats.into_iter().map(Seat::new).collect(),
                postponed_to: stored.clock,
                due: Some(Duration::ZERO),
                ..State::default()
            }),
        });
        let mut state = lock(&tournament.state);
        for stored in stored.attempts {
            let (key, mut attempt) = (stored.row.key, Attempt::new(stored.row));
            (attempt.mark, attempt.progress) = (stored.mark, stored.progress);
            if let Some(UnfinishedAttempt { id, record, bot }) = stored.unfinished {
                match record.and_then(|record| record.resume()) {
                    Ok(run) => {
                        let owner = tournament.owner_of(key);
                        attempt.progress = run.world().progress();
                        attempt.run = Some(shared.runs.restore(id, run, bot, owner));
                    }
                    Err(damage) => {
                        let tournament = tournament.name();
                        warn!(tournament, "dropped a seat's run: {damage}");
                        shared.runs.discard(id);
                    }
                }
            }
            if attempt.run.is_some() && !paused {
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

    pub(super) fn id(&self) -> TournamentId {
        self.id
    }

    pub(super) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn rounds(&self) -> Vec<Round> {
        lock(&self.state).rounds.clone()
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

    /// Makes a new code, and gives it in its stored form.
    fn issue_code(&self) -> String {
        let code = self.shared.codes.one_unused();
        self.shared
            .codes
            .insert(&code, CodeOwner::Tournament(self.id));
        code
    }

    fn owner_of(self: &Arc<Self>, key: AttemptKey) -> Owner {
        Owner::Attempt(Arc::<Self>::downgrade(self), key)
    }
}

impl State {
    fn wake_students(&self) {
        let holders = self.seats.iter().flat_map(|seat| &seat.holders);
        holders.for_each(|holder| holder.mailbox.mark_changed());
    }
}

impl Seating for Tournament {
    fn tournament_name(&self) -> &str {
        self.name()
    }

    fn student_name(&self, seat: usize) -> String {
        lock(&self.state).seats[seat].row.name.clone()
    }
}

impl AttemptOwner for Tournament {
    fn link(
        &self,
        batch: &Batch<'_>,
        key: AttemptKey,
        unfinished: UnfinishedId,
        mark: Option<Mark>,
    ) -> rusqlite::Result<()> {
        batch.link_attempt(self.id, key, unfinished, mark)
    }

    fn record_mark(&self, key: AttemptKey, mark: Mark) {
        let mut state = lock(&self.state);
        if let Some(attempt) = state.seats[key.seat].attempt_mut(key) {
            attempt.mark = Some(mark);
            attempt.run = None;
        }
        state.public = None;
        // The round may have been waiting only for this result.
        state.due = Some(Duration::ZERO);
        self.shared.wake_timekeeper.notify_one();
    }

    fn describe(&self, key: AttemptKey) -> String {
        let (name, round) = (self.name(), key.round + 1);
        let make_up = if key.make_up > 0 { " (make-up)" } else { "" };
        let student = seat_label(&self.student_name(key.seat), key.seat + 1);
        format!("tournament {name}, round {round}{make_up}, {student}")
    }

    fn shares_maps(&self) -> bool {
        true
    }
}
