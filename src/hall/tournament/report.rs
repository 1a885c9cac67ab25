//! What the host can read of a tournament.

use std::iter::repeat;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::desk::TournamentGuard;
use super::seat::Seat;
use super::standings::FULL_SCORE;
use super::{Activity, Headline, Standings, Tournament, TournamentError};
use crate::games::{Foot, Viewport};
use crate::hall::{Addresses, Hall};
use crate::roster::{Cell, Roster, Sheet};
use crate::screen::{Grid, STANDARD, Style, fitted};
use crate::store::Phase;
use crate::util::now;

/// How long an answer that does not need the database waits for a commit. That is enough for a
/// working disk, and too short to hold up a lesson while another program has the database locked.
pub const DISK_WAIT: Duration = Duration::from_millis(250);

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    #[serde(flatten)]
    pub headline: Headline,
    pub seats: usize,
    /// The class's join code, while it is open.
    pub join_code: Option<String>,
    /// The host has closed the join code, and the tournament has not started.
    pub join_closed: bool,
    /// Where the server takes telnet, if one runs.
    pub address: Option<SocketAddr>,
    /// The addresses of all the server's listeners, if one runs.
    pub addresses: Option<Addresses>,
}

/// What the class may see.
#[derive(Debug, Serialize, Deserialize)]
pub struct Board {
    pub listing: Listing,
    pub standings: Standings,
    /// What each student is doing, in the order of the seats.
    pub activities: Vec<Activity>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SeatSlip {
    pub seat: usize,
    pub name: String,
    pub code: String,
    /// The student's ID in the roster.
    pub id: String,
}

impl Board {
    pub fn count(&self, activity: Activity) -> usize {
        self.activities.iter().filter(|&&it| it == activity).count()
    }
}

impl SeatSlip {
    pub fn sheet(slips: Vec<Self>) -> Sheet {
        let rows =
            (slips.into_iter()).map(|slip| [slip.name, slip.code, slip.seat.to_string(), slip.id]);
        let rows = [["name", "code", "seat", "id"].map(String::from)]
            .into_iter()
            .chain(rows);
        Sheet(rows.map(|row| row.map(Cell::Text).into()).collect())
    }
}

/// Whether a number can be the full marks of a gradebook.
pub fn is_full_marks(number: f64) -> bool {
    number > 0.0 && number <= 1e6
}

impl TournamentGuard<'_> {
    pub fn listing(&self) -> Listing {
        let (progress, addresses) = (&self.state.course, self.hall.addresses.get());
        let waiting = progress.phase == Phase::Waiting;
        let seats = self.state.seats.iter().filter(|seat| !seat.row.removed);
        Listing {
            name: self.tournament.name().into(),
            headline: self.headline(),
            seats: seats.count(),
            join_code: (progress.join_code.clone()).filter(|_| waiting && !progress.join_closed),
            join_closed: waiting && progress.join_closed,
            address: addresses.map(|addresses| addresses.telnet),
            addresses: addresses.cloned(),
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
    /// Waits until the writer has tried to commit the results that are on their way, if there
    /// are any. A result that cannot be saved is counted all the same.
    async fn wait_for_results(self: &Arc<Self>, hall: &Hall) {
        let is_pending = |seat: &Seat| {
            seat.is_unsaved() || seat.running().is_some_and(|(_, run)| run.state().is_held())
        };
        if self.desk(hall, now()).state.seats.iter().any(is_pending) {
            let _ = hall.store.writer.after_all(|_| Ok(())).await;
        }
    }

    async fn roster(&self, hall: &Hall) -> Result<Roster> {
        let id = self.id;
        let stored = hall.store.reader.ask(move |database| database.roster(id));
        match stored.await.or(Err(TournamentError::RosterNotRead))? {
            Some(json) => serde_json::from_str(&json).context("the stored roster is damaged"),
            None => Ok(Roster::blank()),
        }
    }

    pub fn listing(self: &Arc<Self>, hall: &Hall) -> Listing {
        self.desk(hall, now()).listing()
    }

    pub fn board(self: &Arc<Self>, hall: &Hall) -> Board {
        let mut guard = self.desk(hall, now());
        Board {
            listing: guard.listing(),
            standings: Standings::clone(&guard.public_standings()),
            activities: guard.activities(),
        }
    }

    /// The true standings, frozen or not, with every result that was on its way.
    pub async fn standings(self: &Arc<Self>, hall: &Hall) -> (Listing, Standings) {
        self.wait_for_results(hall).await;
        let guard = self.desk(hall, now());
        (guard.listing(), guard.standings(None))
    }

    pub async fn slips(self: &Arc<Self>, hall: &Hall) -> Result<(Listing, Vec<SeatSlip>)> {
        let roster = self.roster(hall).await?;
        let ids = roster.students().map(|(_, id)| id).chain(repeat(""));
        let guard = self.desk(hall, now());
        let seats = (1..).zip(&guard.state.seats).zip(ids);
        let slips = seats
            .filter(|((_, seat), _)| !seat.row.removed)
            .map(|((number, seat), id)| SeatSlip {
                seat: number,
                name: seat.row.name.clone(),
                code: seat.row.code.clone(),
                id: id.into(),
            });
        Ok((guard.listing(), slips.collect()))
    }

    /// Full marks are those of the rounds that were opened.
    pub async fn gradebook(
        self: &Arc<Self>,
        hall: &Hall,
        out_of: Option<f64>,
    ) -> Result<(Listing, Sheet)> {
        ensure!(
            out_of.is_none_or(is_full_marks),
            "full marks are a number above 0 and up to a million, like 20, 12.5 or 1000"
        );
        let roster = self.roster(hall).await?;
        let (listing, standings) = self.standings(hall).await;
        let Headline { round, rounds, .. } = listing.headline;
        let full = FULL_SCORE * if round == 0 { rounds } else { round } as f64;
        let out_of = out_of.unwrap_or(full);
        let seats = standings.rows.iter().map(|row| row.seat).max().unwrap_or(0);
        let mut marks = vec![(None, None); seats];
        for row in &standings.rows {
            let mark = row.present.then(|| row.total / full * out_of);
            marks[row.seat - 1] = (Some(&*row.name), mark);
        }
        let sheet = roster.gradebook(&format!("{} score", self.name()), out_of, marks);
        Ok((listing, sheet))
    }

    /// What a student's screen shows of their run.
    pub fn picture(self: &Arc<Self>, hall: &Hall, who: &str, viewport: &Viewport) -> Result<Grid> {
        let (guard, mut grid) = (self.desk(hall, now()), Grid::new(STANDARD));
        ensure!(!guard.state.deleted, "that tournament is being deleted");
        let number = guard.find(who, false)?;
        let seat = &guard.state.seats[number];
        let state = guard.activities()[number];
        let doing = match guard.student(number, state).points {
            Some(points) if state == Activity::Done => format!("done, with {points} points"),
            _ => state.name().into(),
        };
        if let Some((_, run)) = seat.running() {
            viewport.draw(run.state().run.world(), run.kind, Foot::Prompt, &mut grid);
        }
        let caption = format!("{} is {doing}.", fitted(&seat.row.name, 40));
        grid.text(0, Foot::Prompt.first_row(&grid), &caption, Style::BOLD);
        Ok(grid)
    }
}
