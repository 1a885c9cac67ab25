//! What the host can read of a tournament.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::seat::{Attempt, Seat};
use super::standings::FULL_SCORE;
use super::{Standings, Tournament};
use crate::hall::Hall;
use crate::roster::{Roster, Sheet};
use crate::screen::{Grid, PAGE_ROWS, STANDARD, Style, countdown, fitted};
use crate::store::Phase;
use crate::util::now;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Waiting,
    Open,
    Between,
    /// Every round is, but the host has not ended it.
    Played,
    Ended,
}

/// Where a tournament stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headline {
    pub stage: Stage,
    /// The round that was opened last, counted from 1.
    pub round: usize,
    pub rounds: usize,
    pub paused: bool,
    pub frozen: bool,
    /// Until the open round closes, or the next opens by itself.
    pub left_ms: Option<u64>,
}

/// What a student is doing about the round that was opened last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Absent,
    Waiting,
    Playing,
    Done,
    Removed,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    #[serde(flatten)]
    pub headline: Headline,
    pub seats: usize,
    /// Until the start.
    pub join_code: Option<String>,
    /// Where the server listens, if one runs.
    pub address: Option<SocketAddr>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    #[serde(flatten)]
    pub listing: Listing,
    pub break_ms: Option<u64>,
    pub students: Vec<StudentStatus>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StudentStatus {
    pub seat: usize,
    pub name: String,
    pub state: Activity,
    pub connected: bool,
    /// In the run that is being played.
    pub moves: Option<usize>,
    pub left_ms: Option<u64>,
    /// In the round that was opened last.
    pub points: Option<i32>,
    pub run: Option<String>,
    /// The rounds with a make-up that is not over.
    pub make_ups: Vec<usize>,
    /// The rounds that were played faster than a person can.
    pub inhuman_timing: Vec<usize>,
    /// A result is counted, but not yet in the database.
    pub unsaved: bool,
}

/// What the class may see.
#[derive(Debug, Serialize, Deserialize)]
pub struct Board {
    pub listing: Listing,
    pub standings: Standings,
    /// By seat.
    pub activities: Vec<Activity>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SeatSlip {
    pub seat: usize,
    pub name: String,
    pub code: String,
    /// From the roster.
    pub id: String,
}

impl Headline {
    pub fn left(&self) -> Option<Duration> {
        self.left_ms.map(Duration::from_millis)
    }
}

impl fmt::Display for Headline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, rounds, .. } = self;
        match (self.stage, self.left().map(countdown)) {
            (Stage::Waiting, _) => write!(f, "It has not started"),
            (Stage::Open, left) => {
                let state = if self.paused { "paused" } else { "open" };
                let left = left.unwrap_or_default();
                return write!(f, "Round {round} of {rounds} is {state}, with {left} left");
            }
            (Stage::Between, Some(left)) => {
                write!(f, "Round {} of {rounds} opens in {left}", round + 1)
            }
            (Stage::Between, None) => write!(f, "Round {round} of {rounds} is over"),
            (Stage::Played, _) => write!(f, "The last round is over"),
            (Stage::Ended, _) => write!(f, "The tournament has ended"),
        }?;
        f.write_str(if self.paused { " (paused)" } else { "" })
    }
}

impl Activity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::Waiting => "waiting",
            Self::Playing => "playing",
            Self::Done => "done",
            Self::Removed => "removed",
        }
    }
}

impl Desk<'_> {
    pub fn headline(&self) -> Headline {
        let (course, time) = (&self.state.course, self.time);
        let (stage, until) = match course.phase {
            Phase::Waiting => (Stage::Waiting, None),
            Phase::Open { closes } if time < closes => (Stage::Open, Some(closes)),
            Phase::Open { .. } => {
                let windows = self
                    .state
                    .seats
                    .iter()
                    .filter_map(|seat| seat.window(course, time));
                (Stage::Open, windows.max())
            }
            Phase::Between { opens } if self.has_next_round() => (Stage::Between, opens),
            Phase::Between { .. } => (Stage::Played, None),
            Phase::Ended => (Stage::Ended, None),
        };
        Headline {
            stage,
            round: course.opened,
            rounds: self.tournament.plan.rounds.len(),
            paused: self.state.paused,
            frozen: course.frozen_at.is_some(),
            left_ms: until.map(|until| self.ms_until(until)),
        }
    }

    fn ms_until(&self, deadline: Duration) -> u64 {
        deadline.saturating_sub(self.time).as_millis() as u64
    }

    pub fn activities(&self) -> Vec<Activity> {
        let round = self.state.course.opened.wrapping_sub(1);
        let activity = |seat: &Seat| match () {
            () if seat.row.removed => Activity::Removed,
            () if seat.running().is_some() => Activity::Playing,
            () if seat.mark(round, |_| true).is_some() => Activity::Done,
            () if seat.holder.is_some() => Activity::Waiting,
            () => Activity::Absent,
        };
        self.state.seats.iter().map(activity).collect()
    }

    fn listing(&self) -> Listing {
        let course = &self.state.course;
        Listing {
            name: self.tournament.name().into(),
            headline: self.headline(),
            seats: self
                .state
                .seats
                .iter()
                .filter(|seat| !seat.row.removed)
                .count(),
            join_code: course
                .join_code
                .clone()
                .filter(|_| course.phase == Phase::Waiting),
            address: self.hall.address.get().copied(),
        }
    }

    fn student(&self, number: usize, state: Activity) -> StudentStatus {
        let (seat, course) = (&self.state.seats[number], &self.state.course);
        let mark = seat.mark(course.opened.wrapping_sub(1), |_| true);
        let chance = seat.chance(number, course, self.time);
        let rounds = |fits: &dyn Fn(&Attempt) -> bool| {
            let fitting = seat.attempts.iter().filter(|attempt| fits(attempt));
            fitting.map(|attempt| attempt.row.key.round + 1).collect()
        };
        StudentStatus {
            seat: number + 1,
            name: seat.row.name.clone(),
            state,
            connected: seat.holder.is_some(),
            moves: seat.running().map(|(_, table)| table.state().run.events()),
            left_ms: chance.and_then(|key| Some(self.ms_until(seat.deadline(key, course)?))),
            points: mark.map(|mark| mark.points),
            run: mark.and_then(|mark| Some(mark.run?.to_string())),
            make_ups: rounds(&|a| {
                a.is_granted(self.time) || a.row.key.make_up > 0 && a.table.is_some()
            }),
            inhuman_timing: rounds(&|attempt| attempt.row.hasty),
            unsaved: (seat.attempts.iter()).any(|a| a.mark.is_some_and(|mark| mark.run.is_none())),
        }
    }
}

impl Hall {
    pub fn list_tournaments(&self) -> Vec<Listing> {
        let all = self.tournaments.all();
        all.iter()
            .map(|tournament| tournament.listing(self))
            .collect()
    }
}

impl Tournament {
    /// Waits for the results of the runs whose time is up. One that cannot be
    /// saved is counted too.
    async fn settled<'a>(self: &'a Arc<Self>, hall: &'a Hall) -> Desk<'a> {
        drop(self.desk(hall, now()));
        let _ = hall.store.writer.after_all(|_| Ok(())).await;
        self.desk(hall, now())
    }

    async fn roster(&self, hall: &Hall) -> Result<Roster> {
        let id = self.id;
        let stored = hall
            .store
            .reader
            .ask(move |database| database.roster(id))
            .await;
        match stored
            .ok()
            .context("cannot read the database; the log says why")?
        {
            Some(json) => serde_json::from_str(&json).context("the stored roster is damaged"),
            None => Ok(Roster::blank()),
        }
    }

    pub fn listing(self: &Arc<Self>, hall: &Hall) -> Listing {
        self.desk(hall, now()).listing()
    }

    pub async fn status(self: &Arc<Self>, hall: &Hall) -> Status {
        let desk = self.settled(hall).await;
        let activities = desk.activities().into_iter().enumerate();
        Status {
            listing: desk.listing(),
            break_ms: desk.state.course.auto.map(|rest| rest.as_millis() as u64),
            students: activities
                .map(|(number, state)| desk.student(number, state))
                .collect(),
        }
    }

    pub fn board(self: &Arc<Self>, hall: &Hall) -> Board {
        let mut desk = self.desk(hall, now());
        Board {
            listing: desk.listing(),
            standings: Standings::clone(&desk.public_standings()),
            activities: desk.activities(),
        }
    }

    /// The true ones, frozen or not.
    pub async fn standings(self: &Arc<Self>, hall: &Hall) -> (Listing, Standings) {
        let desk = self.settled(hall).await;
        (desk.listing(), desk.standings(None))
    }

    pub async fn slips(self: &Arc<Self>, hall: &Hall) -> Result<(Listing, Vec<SeatSlip>)> {
        let roster = self.roster(hall).await?;
        let ids = roster
            .students()
            .map(|(_, id)| id)
            .chain(std::iter::repeat(""));
        let desk = self.desk(hall, now());
        let seats = (1..).zip(&desk.state.seats).zip(ids);
        let slips = seats
            .filter(|((_, seat), _)| !seat.row.removed)
            .map(|((number, seat), id)| SeatSlip {
                seat: number,
                name: seat.row.name.clone(),
                code: seat.row.code.clone(),
                id: id.into(),
            });
        Ok((desk.listing(), slips.collect()))
    }

    /// Full marks are those of the rounds that were opened.
    pub async fn gradebook(
        self: &Arc<Self>,
        hall: &Hall,
        out_of: Option<f64>,
    ) -> Result<(Listing, Sheet)> {
        let roster = self.roster(hall).await?;
        let (listing, standings) = self.standings(hall).await;
        let full = FULL_SCORE * listing.headline.round.max(1) as f64;
        let out_of = out_of.unwrap_or(full);
        let seats = standings.rows.iter().map(|row| row.seat).max().unwrap_or(0);
        let mut marks = vec![(None, None); seats];
        for row in &standings.rows {
            marks[row.seat - 1] = (
                Some(&*row.name),
                row.present.then(|| row.total / full * out_of),
            );
        }
        let sheet = roster.gradebook(&format!("{} score", self.name()), out_of, marks);
        Ok((listing, sheet))
    }

    /// What a student's screen shows of their run.
    pub fn picture(self: &Arc<Self>, hall: &Hall, who: &str) -> Result<Grid> {
        let (desk, mut grid) = (self.desk(hall, now()), Grid::new(STANDARD));
        let number = desk.find(who, false)?;
        let seat = &desk.state.seats[number];
        let state = desk.activities()[number];
        let doing = match desk.student(number, state).points {
            Some(points) if state == Activity::Done => format!("done, with {points} points"),
            _ => state.name().into(),
        };
        seat.running()
            .inspect(|(_, table)| table.state().run.world().draw(&mut grid));
        let caption = format!("{} is {doing}.", fitted(&seat.row.name, 40));
        grid.text(0, PAGE_ROWS, &caption, Style::BOLD);
        Ok(grid)
    }
}
