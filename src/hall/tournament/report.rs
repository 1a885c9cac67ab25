//! What the host can read of a tournament.

use std::iter::{once, repeat};
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::standings::FULL_SCORE;
use super::{Activity, Headline, Seat, Standings, Tournament, TournamentError, TournamentGuard};
use crate::games::{Foot, Viewport};
use crate::hall::{Addresses, RunState, SharedRun};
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
        let header = ["name", "code", "seat", "id"].map(String::from);
        let row = |slip: Self| [slip.name, slip.code, slip.seat.to_string(), slip.id];
        let rows = once(header).chain(slips.into_iter().map(row));
        Sheet(rows.map(|row| row.map(Cell::Text).into()).collect())
    }
}

/// Whether a number can be the full marks of a gradebook.
pub fn is_full_marks(number: f64) -> bool {
    number > 0.0 && number <= 1e6
}

impl TournamentGuard<'_> {
    pub fn listing(&self) -> Listing {
        let progress = &self.state.progress;
        let addresses = self.tournament.shared.settings.addresses.get();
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

    /// Gives the student's run instead of a picture while that may not be seen.
    fn picture(&self, who: &str, viewport: &Viewport) -> Result<Result<Grid, Arc<SharedRun>>> {
        ensure!(!self.state.deleted, "that tournament is being deleted");
        let number = self.find(who, false)?;
        let seat = &self.state.seats[number];
        let activity = self.activities()[number];
        let doing = match (activity, seat.latest_mark(&self.state.progress)) {
            (Activity::Done, Some(mark)) => format!("done, with {} points", mark.points),
            _ => activity.name().into(),
        };
        let mut grid = Grid::new(STANDARD);
        if let Some((_, run)) = seat.running() {
            let draw =
                |it: &RunState| viewport.draw(it.run.world(), run.kind, Foot::Prompt, &mut grid);
            if run.visible(draw).is_none() {
                return Ok(Err(Arc::clone(run)));
            }
        }
        let caption = format!("{} is {doing}.", fitted(&seat.row.name, 40));
        grid.text(0, Foot::Prompt.first_row(&grid), &caption, Style::BOLD);
        Ok(Ok(grid))
    }
}

impl Tournament {
    /// Waits until the writer has tried to commit the results that are on their way, if there
    /// are any. A result that cannot be saved is counted all the same.
    pub(super) async fn wait_for_results(self: &Arc<Self>) {
        let is_pending = |seat: &Seat| {
            seat.is_unsaved() || seat.running().is_some_and(|(_, run)| !run.is_visible())
        };
        if self.lock(now()).state.seats.iter().any(is_pending) {
            let _ = self.shared.writer.after_all(|_| Ok(())).await;
        }
    }

    async fn roster(&self) -> Result<Roster> {
        let id = self.id;
        let store = self.shared.store.upgrade();
        let store = store.ok_or(TournamentError::RosterNotRead)?;
        let stored = store.reader.ask(move |database| database.roster(id));
        match stored.await.or(Err(TournamentError::RosterNotRead))? {
            Some(json) => serde_json::from_str(&json).context("the stored roster is damaged"),
            None => Ok(Roster::blank()),
        }
    }

    pub fn listing(self: &Arc<Self>) -> Listing {
        self.lock(now()).listing()
    }

    pub fn board(self: &Arc<Self>) -> Board {
        let mut guard = self.lock(now());
        Board {
            listing: guard.listing(),
            standings: Standings::clone(&guard.public_standings()),
            activities: guard.activities(),
        }
    }

    /// The true standings, frozen or not, with every result that was on its way.
    pub async fn standings(self: &Arc<Self>) -> (Listing, Standings) {
        self.wait_for_results().await;
        let guard = self.lock(now());
        (guard.listing(), guard.standings(None))
    }

    pub async fn slips(self: &Arc<Self>) -> Result<(Listing, Vec<SeatSlip>)> {
        let roster = self.roster().await?;
        let ids = roster.students().map(|(_, id)| id).chain(repeat(""));
        let guard = self.lock(now());
        let seats = (1..).zip(&guard.state.seats).zip(ids);
        let kept = seats.filter(|((_, seat), _)| !seat.row.removed);
        let slips = kept.map(|((number, seat), id)| SeatSlip {
            seat: number,
            name: seat.row.name.clone(),
            code: seat.row.code.clone(),
            id: id.into(),
        });
        Ok((guard.listing(), slips.collect()))
    }

    /// Full marks are those of the rounds that were opened.
    pub async fn gradebook(self: &Arc<Self>, out_of: Option<f64>) -> Result<(Listing, Sheet)> {
        ensure!(
            out_of.is_none_or(is_full_marks),
            "full marks are a number above 0 and up to a million, like 20, 12.5 or 1000"
        );
        let roster = self.roster().await?;
        let (listing, standings) = self.standings().await;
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

    /// What a student's screen shows of their run. A setback or a result is waited for until
    /// it is committed.
    pub async fn picture(self: &Arc<Self>, who: &str, viewport: &mut Viewport) -> Result<Grid> {
        loop {
            let drawn = self.lock(now()).picture(who, viewport)?;
            match drawn {
                Ok(grid) => return Ok(grid),
                Err(hidden) => hidden.committed().await,
            }
        }
    }
}
