//! A session that has a tournament seat. It waits in the Lobby state, and plays
//! in Playing and Ended like any other.

mod join;
mod lobby;
mod news;
mod orders;
mod table;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub(super) use join::{Join, has_code, refuse_as_name, student_name};
pub use table::StandingsTable;

use super::refusal::Code;
use super::{Mode, Next};
use crate::hall::SharedRun;
use crate::hall::tournament::{PlayError, Stage};
use crate::screen::{Grid, Style, countdown, display_width};
use crate::session::link::SeatPass;
use crate::session::link::SeatStatus;

pub const LOBBY_PROMPT: &str = "Lobby> ";
pub const ENDED_PROMPT: &str = "Press Enter for the standings> ";
const SECOND: Duration = Duration::from_secs(1);
const LAST_MINUTE: Duration = Duration::from_secs(60);
/// The room for the student's name in a side panel, a message or a page's top line.
const NAME_COLS: usize = 23;
const NAME_STYLE: Style = Style::CYAN.bold();

pub struct Seated {
    pub pass: SeatPass,
    /// The student's name, cut to [`NAME_COLS`].
    label: String,
    /// As of the last event, and its time.
    seen: (SeatStatus, Instant),
    /// As the student was last told, and when.
    told: (SeatStatus, Instant),
    /// The last letters and digits that were pressed in a real-time run.
    typed: String,
    /// The run whose result the student has yet to see.
    pub run: Option<Arc<SharedRun>>,
}

impl Seated {
    pub fn new(pass: SeatPass, now: Instant) -> Box<Self> {
        let seen = (pass.situation(now), now);
        let (told, run) = (seen, None);
        Box::new(Self {
            label: pass.status(now).student.label(NAME_COLS),
            typed: String::new(),
            pass,
            seen,
            told,
            run,
        })
    }

    pub fn refresh(&mut self, now: Instant) {
        self.seen = (self.pass.situation(now), now);
    }

    fn situation(&self) -> &SeatStatus {
        &self.seen.0
    }

    pub fn is_paused(&self) -> bool {
        self.situation().headline.paused
    }

    /// Waiting for the host is not being idle.
    pub fn is_waiting(&self) -> bool {
        self.situation().headline.stage != Stage::Ended
    }

    pub fn can_play(&self) -> bool {
        self.situation().chance.is_some() && !self.is_paused()
    }

    /// The student's own time, or else the open round's.
    fn time_left(&self) -> Option<Duration> {
        let SeatStatus { headline, chance } = self.situation();
        let round = headline.left().filter(|_| headline.stage == Stage::Open);
        chance.map(|chance| chance.left).or(round)
    }

    /// A terminal's clock ticks. Any other client is only told of the last minute.
    pub fn deadline(&self, mode: Mode) -> Option<Instant> {
        if mode == Mode::Keys {
            let left = self.time_left().or(self.situation().headline.left());
            let part = left
                .filter(|_| !self.is_paused())
                .map_or(0, |left| left.subsec_millis());
            let wait = if part == 0 {
                SECOND
            } else {
                Duration::from_millis(u64::from(part) + 1)
            };
            return Some(self.seen.1 + wait);
        }
        let (told, since) = self.told;
        let chance = told
            .chance
            .filter(|chance| chance.deadline.is_some() && !told.headline.paused)?;
        (chance.left > LAST_MINUTE).then(|| since + (chance.left - LAST_MINUTE))
    }

    /// Reads the label again, as a rename or a new namesake changes it.
    fn refresh_label(&mut self) {
        self.label = self.pass.status(self.seen.1).student.label(NAME_COLS);
    }

    /// Says whose real-time run this is, to somebody who presses keys that are no moves.
    pub fn whose_run(&self) -> String {
        format!(
            "This is the run of {}. Not you? Type your code and Enter.",
            self.label
        )
    }

    /// Says whose seat this is, to somebody who may have sat down at another student's screen.
    fn whose(&self) -> String {
        format!(
            "You are in the seat of {}. Not you? Type: leave",
            self.label
        )
    }

    /// The student, the round's number and its clock, for the panel beside a run.
    pub fn panel_lines(&self) -> Vec<(String, Style)> {
        let SeatStatus { headline, chance } = self.situation();
        let round = match chance {
            Some(chance) if chance.make_up > 0 => format!("Make-up, round {}", chance.round),
            _ => format!("Round {} of {}", headline.round, headline.rounds),
        };
        [(self.label.clone(), NAME_STYLE), (round, Style::BOLD)]
            .into_iter()
            .chain(self.clock())
            .collect()
    }

    fn clock(&self) -> Option<(String, Style)> {
        let left = self.time_left()?;
        let colour = if left <= LAST_MINUTE {
            Style::RED
        } else {
            Style::GREEN
        };
        Some((format!("Time left: {}", countdown(left)), colour.bold()))
    }

    /// Puts the student's name and the clock in the top right corner of a page.
    pub fn draw_corner(&self, grid: &mut Grid) {
        let col = self.draw_clock(grid) - display_width(&self.label);
        grid.text(col, 0, &self.label, NAME_STYLE);
    }

    /// Returns the column at which text before the clock must end.
    fn draw_clock(&self, grid: &mut Grid) -> usize {
        let Some((text, style)) = self.clock() else {
            return lobby::COLS;
        };
        grid.text(lobby::COLS - text.len(), 0, &text, style);
        lobby::COLS - text.len() - 2
    }

    pub fn to_json(&self) -> Value {
        let SeatStatus { headline, chance } = self.situation();
        let mut value = json!(headline);
        value["name"] = self.pass.tournament().into();
        value["student"] = self.pass.name().into();
        value["seat"] = self.pass.seat().into();
        value["can_play"] = self.can_play().into();
        if let Some(chance) = chance {
            value["left_ms"] = (chance.left.as_millis() as u64).into();
        }
        value
    }
}

pub fn barred(barred: &PlayError) -> Next {
    match barred {
        PlayError::Paused => Code::Paused.refuse("The tournament is paused. Wait for the host."),
        PlayError::NoAttempt => Code::NoAttempt.refuse("Your run is over."),
    }
}

pub fn no_seat() -> Next {
    Code::WrongState
        .refuse("You have no seat in a tournament. To take one, type join and your code.")
}
