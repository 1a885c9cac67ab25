//! What the host can read of a tournament.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Activity, Headline, Seat, ShownPosition, Standings, Tournament, TournamentError,
    TournamentGuard,
};
use crate::games::{Foot, Viewport};
use crate::hall::{Addresses, Lane, RunState, SharedRun};
use crate::roster::{Cell, Export, Roster, Sheet};
use crate::screen::{Grid, STANDARD, Style, fitted};
use crate::store::{Phase, Visibility};
use crate::util::{lock, now};

#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    #[serde(flatten)]
    pub headline: Headline,
    pub seats: usize,
    /// The class whose seats it has.
    pub class: Option<String>,
    pub visibility: Visibility,
    /// The make-ups that are granted or being played.
    pub make_ups: usize,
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
    /// Empty unless a round is open whose lanes the class may see.
    pub lanes: Vec<Lane>,
    /// The position that the class is discussing.
    pub position: Option<ShownPosition>,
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

impl Listing {
    /// Why the marks may still change, if they may.
    pub fn why_not_final(&self) -> Option<String> {
        match self.make_ups {
            _ if !self.headline.is_final() => Some(self.headline.to_string()),
            0 => None,
            1 => Some("A make-up is pending".into()),
            several => Some(format!("{several} make-ups are pending")),
        }
    }
}

impl SeatSlip {
    pub fn sheet(slips: &[Self]) -> Sheet {
        let row = |slip: &Self| {
            [
                Cell::text(&slip.name),
                Cell::text(&slip.code),
                Cell::count(Some(slip.seat)),
                Cell::text(&slip.id),
            ]
        };
        Sheet::new(&["name", "code", "seat", "id"], slips.iter().map(row))
    }
}

impl TournamentGuard<'_> {
    pub fn listing(&self) -> Listing {
        let progress = &self.state.progress;
        let addresses = self.tournament.shared.settings.addresses.get();
        let waiting = progress.phase == Phase::Waiting;
        let seats = self.state.seats.iter().filter(|seat| !seat.row.removed);
        let attempts = seats.clone().flat_map(|seat| &seat.attempts);
        Listing {
            class: self.state.class.as_ref().map(|class| class.name.clone()),
            visibility: progress.visibility,
            make_ups: attempts.filter(|it| it.is_open_make_up(self.time)).count(),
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
    pub(in crate::hall) async fn wait_for_results(self: &Arc<Self>) {
        let is_pending = |seat: &Seat| {
            seat.is_unsaved() || seat.running().is_some_and(|(_, run)| !run.is_visible())
        };
        if self.lock(now()).state.seats.iter().any(is_pending) {
            let _ = self.shared.writer.after_all(|_| Ok(())).await;
        }
    }

    /// The list as it was imported, or the class's.
    pub(super) async fn roster(&self) -> Result<Roster> {
        if let Some(class) = &lock(&self.state).class {
            return Ok(Roster::clone(&class.roster));
        }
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
        let standings = Standings::clone(&guard.public_standings(None));
        Board {
            listing: guard.listing(),
            lanes: guard.lanes(&standings),
            position: guard.state.discussion.as_ref().map(|it| it.shown().clone()),
            standings,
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
        let guard = self.lock(now());
        let (roster, _) = guard.complete(roster)?;
        let ids = roster.students().map(|(_, id)| id);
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

    /// A table about the tournament, with the CSV dialect of its list.
    pub async fn export(&self, sheet: Sheet) -> Export {
        self.roster()
            .await
            .unwrap_or_else(|_| Roster::blank())
            .export(sheet)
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
