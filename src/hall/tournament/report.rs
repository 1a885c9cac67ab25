//! What the host can read of a tournament.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::desk::TournamentGuard;
use super::standings::FULL_SCORE;
use super::{Activity, Headline, Standings, Tournament};
use crate::games::{Foot, Viewport};
use crate::hall::players::NOT_READ;
use crate::hall::{Addresses, Hall};
use crate::roster::{Cell, Roster, Sheet};
use crate::screen::{Grid, STANDARD, Style, fitted};
use crate::store::Phase;
use crate::util::now;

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
    /// The same for every listener.
    pub addresses: Option<Addresses>,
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

/// Whether a gradebook can be scaled to this.
pub fn is_full_marks(number: f64) -> bool {
    number > 0.0 && number <= 1e6
}

impl TournamentGuard<'_> {
    pub fn listing(&self) -> Listing {
        let (course, addresses) = (&self.state.course, self.hall.addresses.get());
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
                .filter(|_| course.phase == Phase::Waiting && !course.join_closed),
            join_closed: course.phase == Phase::Waiting && course.join_closed,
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
    /// Waits for the results of the runs whose time is up. One that cannot be
    /// saved is counted too.
    pub(super) async fn settled<'a>(self: &'a Arc<Self>, hall: &'a Hall) -> TournamentGuard<'a> {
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
            .with_context(|| format!("{NOT_READ}. `standings` still has the marks"))?
        {
            Some(json) => serde_json::from_str(&json).context("the stored roster is damaged"),
            None => Ok(Roster::blank()),
        }
    }

    pub fn listing(self: &Arc<Self>, hall: &Hall) -> Listing {
        self.desk(hall, now()).listing()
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
            marks[row.seat - 1] = (
                Some(&*row.name),
                row.present.then(|| row.total / full * out_of),
            );
        }
        let sheet = roster.gradebook(&format!("{} score", self.name()), out_of, marks);
        Ok((listing, sheet))
    }

    /// What a student's screen shows of their run.
    pub fn picture(self: &Arc<Self>, hall: &Hall, who: &str, viewport: &Viewport) -> Result<Grid> {
        let (desk, mut grid) = (self.desk(hall, now()), Grid::new(STANDARD));
        ensure!(!desk.state.deleted, "that tournament is being deleted");
        let number = desk.find(who, false)?;
        let seat = &desk.state.seats[number];
        let state = desk.activities()[number];
        let doing = match desk.student(number, state).points {
            Some(points) if state == Activity::Done => format!("done, with {points} points"),
            _ => state.name().into(),
        };
        if let Some((_, table)) = seat.running() {
            viewport.draw(
                table.state().run.world(),
                table.kind,
                Foot::Prompt,
                &mut grid,
            );
        }
        let caption = format!("{} is {doing}.", fitted(&seat.row.name, 40));
        grid.text(0, Foot::Prompt.first_row(&grid), &caption, Style::BOLD);
        Ok(grid)
    }
}
