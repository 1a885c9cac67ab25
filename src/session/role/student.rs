//! The role of a session that has a seat in a tournament.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::games::Kind;
use crate::hall::SharedRun;
use crate::hall::tournament::{Headline, SeatHandle, SeatStatus, Stage};
use crate::session::Mode;

pub const LAST_MINUTE: Duration = Duration::from_secs(60);
const SECOND: Duration = Duration::from_secs(1);
/// The room for the student's name in a side panel, a message or a page's top line.
pub(super) const LABEL_COLS: usize = 23;

pub struct Student {
    pub handle: Arc<SeatHandle>,
    pub seat: SeatView,
    /// The status that the student was last told of, and when.
    pub told: (SeatStatus, Instant),
    /// The run whose result the student has yet to see.
    pub run: Option<Arc<SharedRun>>,
    /// The last letters and digits that were pressed in a real-time run, which may be a code.
    pub typed: String,
}

/// A seat as its session shows it. Reading it takes no lock.
pub struct SeatView {
    pub tournament: String,
    pub status: SeatStatus,
    /// When the status was read.
    pub as_of: Instant,
}

impl Student {
    pub fn new(handle: Arc<SeatHandle>, now: Instant) -> Box<Self> {
        let seat = SeatView {
            tournament: handle.tournament().into(),
            status: handle.status(now),
            as_of: now,
        };
        Box::new(Self {
            told: (seat.status.clone(), now),
            handle,
            seat,
            run: None,
            typed: String::new(),
        })
    }

    pub fn refresh(&mut self, now: Instant) {
        (self.seat.status, self.seat.as_of) = (self.handle.status(now), now);
    }

    /// Notes that the student is being shown their run, so that no earlier change is told as news.
    pub fn enter(&mut self, run: &Arc<SharedRun>, now: Instant) {
        self.run = Some(Arc::clone(run));
        self.refresh(now);
        self.told = (self.seat.status.clone(), now);
    }

    /// The kind of the attempt that is open, or else of the next round.
    pub fn coming_kind(&self) -> Option<Kind> {
        let status = &self.seat.status;
        let Headline { round, rounds, .. } = status.headline;
        let next = self.handle.round(rounds.min(round + 1));
        (status.attempt.map(|attempt| attempt.kind)).or(next.map(|(kind, _)| kind))
    }

    /// When to wake for the clock. A screen that is redrawn shows each second, and any other
    /// client is only told of the last minute.
    pub fn deadline(&self, mode: Mode) -> Option<Instant> {
        let seat = &self.seat;
        if mode.redraws() {
            let left = seat.time_left().or(seat.status.headline.left());
            let wait = match left.map_or(0, |left| left.subsec_millis()) {
                millis @ 1.. if !seat.is_paused() => Duration::from_millis(u64::from(millis) + 1),
                _ => SECOND,
            };
            return Some(seat.as_of + wait);
        }
        let (told, since) = &self.told;
        let attempt = told.attempt?;
        let is_running = attempt.deadline.is_some() && !told.headline.paused;
        (is_running && attempt.left > LAST_MINUTE).then(|| *since + (attempt.left - LAST_MINUTE))
    }
}

impl SeatView {
    /// The student's name, cut to fit and told apart from any namesake's.
    pub fn label(&self) -> String {
        self.status.student.label(LABEL_COLS)
    }

    pub fn is_paused(&self) -> bool {
        self.status.headline.paused
    }

    pub fn has_ended(&self) -> bool {
        self.status.headline.stage == Stage::Ended
    }

    pub fn can_play(&self) -> bool {
        self.status.attempt.is_some() && !self.is_paused()
    }

    /// Whether the student has an attempt that is on the clock, even if the round is paused.
    pub fn has_deadline(&self) -> bool {
        self.status.attempt.is_some_and(|it| it.deadline.is_some())
    }

    /// The student's own time, or else the open round's.
    pub fn time_left(&self) -> Option<Duration> {
        let headline = self.status.headline;
        let round = headline.left().filter(|_| headline.stage == Stage::Open);
        self.status.attempt.map(|attempt| attempt.left).or(round)
    }
}
