//! Every tournament, by its name and by its codes.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tracing::info;

use super::class_link::HANDING_OVER;
use super::code::CodeIndex;
use super::draft::key;
use super::{
    ClassLink, ClassSeat, Code, CodeOwner, Draft, HostAction, Listing, Shared, Tournament,
    TournamentError,
};
use crate::hall::teachers::Actor;
use crate::hall::{Reason, Runs, Settings};
use crate::roster::Roster;
use crate::store::{
    ClassId, Durability, Erased, Maintenance, RunId, SeatRow, Store, StoredTournament,
    TournamentProgress, Visibility,
};
use crate::util::{lock, now};

const MAX_TOURNAMENTS: usize = 1_000;
/// How long a deletion waits for other programs to finish reading the deleted data.
const READER_WAIT: Duration = Duration::from_secs(10);

pub struct Tournaments {
    /// Stays open while the timekeeper can still save a clock.
    store: Arc<Store>,
    pub(super) shared: Arc<Shared>,
    all: Mutex<Vec<Arc<Tournament>>>,
    /// Is held while a tournament is created or deleted.
    changing: tokio::sync::Mutex<()>,
}

impl Tournaments {
    pub(in crate::hall) fn new(
        store: &Arc<Store>,
        settings: &Arc<Settings>,
        runs: &Arc<Runs>,
        stored: Vec<StoredTournament>,
    ) -> Arc<Self> {
        let shared = Arc::new(Shared {
            store: Arc::downgrade(store),
            writer: store.writer.clone(),
            settings: Arc::clone(settings),
            runs: Arc::clone(runs),
            codes: Default::default(),
            wake_timekeeper: Default::default(),
        });
        let all = stored.into_iter().map(|it| Tournament::load(it, &shared));
        Arc::new(Self {
            store: Arc::clone(store),
            all: Mutex::new(all.collect()),
            shared,
            changing: Default::default(),
        })
    }

    /// Whether there is any tournament or class.
    pub fn has_codes(&self) -> bool {
        !self.shared.codes.is_empty()
    }

    /// Classes keep their codes here too, so that no two are the same.
    pub(in crate::hall) fn codes(&self) -> &CodeIndex {
        &self.shared.codes
    }

    /// The oldest first.
    pub(in crate::hall) fn of_class(&self, class: ClassId) -> Vec<Arc<Tournament>> {
        let all = lock(&self.all);
        all.iter()
            .filter(|it| it.class_id() == Some(class))
            .cloned()
            .collect()
    }

    pub(super) fn all(&self) -> Vec<Arc<Tournament>> {
        lock(&self.all).clone()
    }

    pub fn list(&self, actor: &Actor) -> Vec<Listing> {
        let all = self.all();
        all.iter()
            .filter(|it| it.is_open_to(actor))
            .map(Tournament::listing)
            .collect()
    }

    /// Whether a run is of a tournament that is open to somebody.
    pub fn has_run(&self, run: RunId, actor: &Actor) -> bool {
        self.all()
            .iter()
            .any(|it| it.is_open_to(actor) && it.has_run(run))
    }

    pub fn named(&self, name: &str) -> Result<Arc<Tournament>> {
        let (mut all, wanted) = (self.all().into_iter(), key(name));
        all.find(|tournament| key(tournament.name()) == wanted)
            .ok_or_else(|| TournamentError::NoSuchTournament { name: name.into() }.into())
    }

    pub(super) fn with_code(&self, code: Code) -> Option<Arc<Tournament>> {
        let owner = self.shared.codes.find(code)?;
        lock(&self.all)
            .iter()
            .find(|it| CodeOwner::Tournament(it.id) == owner)
            .cloned()
    }

    /// Whether a code is any tournament's or class's.
    pub fn is_code(&self, code: Code) -> bool {
        self.shared.codes.find(code).is_some()
    }

    /// How many attempts are being played, in all tournaments.
    pub(in crate::hall) fn attempt_count(&self) -> usize {
        let running = |tournament: &Arc<Tournament>| {
            let state = lock(&tournament.state);
            state.seats.iter().filter_map(|seat| seat.running()).count()
        };
        self.all().iter().map(running).sum()
    }

    pub async fn create(&self, draft: Draft) -> Result<Arc<Tournament>> {
        self.create_in(None, draft).await
    }

    pub(in crate::hall) async fn create_in(
        &self,
        class: Option<(ClassLink, Vec<ClassSeat>)>,
        draft: Draft,
    ) -> Result<Arc<Tournament>> {
        let ((plan, rounds), _changing) = (draft.plan()?, self.changing.lock().await);
        if let Ok(other) = self.named(&plan.name) {
            let name = other.name().into();
            bail!(TournamentError::NameTaken { name });
        }
        let (count, most) = (self.all().len(), MAX_TOURNAMENTS);
        ensure!(count < most, TournamentError::TooMany { most });
        let mut codes = self.shared.codes.unused();
        let students = draft.roster.iter().flat_map(Roster::students);
        let names = students.map(|(name, _)| name.to_string());
        let seat = |(name, code): (String, String)| SeatRow {
            name,
            code,
            ..SeatRow::default()
        };
        let seats: Vec<_> = match &class {
            Some((_, students)) => students.iter().map(ClassSeat::row).collect(),
            None => names.zip(&mut codes).map(seat).collect(),
        };
        let class_id = class.as_ref().map(|(link, _)| link.id);
        let progress = TournamentProgress {
            join_code: codes
                .next()
                .filter(|_| draft.roster.is_none() && class.is_none()),
            visibility: class_id.map_or(Visibility::All, |_| Visibility::None),
            ..TournamentProgress::default()
        };
        let roster = draft.roster.as_ref().map(serde_json::to_string);
        let (roster, clock) = (roster.transpose()?, Duration::ZERO);
        let stored = self.store.writer.commit(Durability::Synced, move |batch| {
            let id = batch.insert_tournament(&plan, class_id, roster.as_deref())?;
            batch.save_rounds(id, &rounds)?;
            batch.save_tournament_progress(id, &progress, clock)?;
            for (number, seat) in seats.iter().enumerate() {
                batch.save_seat(id, number, seat)?;
            }
            Ok(StoredTournament {
                id,
                class: class_id,
                rounds,
                plan,
                progress,
                clock,
                seats,
                attempts: Vec::new(),
            })
        });
        let stored = stored.await?;
        let (tournament, seats) = (&stored.plan.name, stored.seats.len());
        info!(tournament, seats, "the host made a tournament");
        let tournament = Tournament::load(stored, &self.shared);
        lock(&tournament.state).class = class.map(|(link, _)| link);
        lock(&self.all).push(Arc::clone(&tournament));
        self.shared.wake_timekeeper.notify_one();
        Ok(tournament)
    }

    /// Deletes a tournament with its roster and its runs, and leaves no trace in the files.
    pub async fn delete(&self, name: &str) -> Result<()> {
        self.remove(name).await?;
        self.truncate_log("tournament").await
    }

    /// Like [`Self::delete`], but the database's log keeps its traces for now.
    pub(in crate::hall) async fn remove(&self, name: &str) -> Result<()> {
        let _changing = self.changing.lock().await;
        let tournament = self.named(name)?;
        {
            let mut guard = tournament.lock(now());
            guard.ensure_allowed(HostAction::Delete)?;
            ensure!(!guard.state.is_handing_over, HANDING_OVER);
            // From here on nothing is played or saved, so nothing can bring a row back.
            guard.state.deleted = true;
            for seat in &mut guard.state.seats {
                for holder in seat.holders.extract_if(.., |holder| !holder.is_member) {
                    holder.mailbox.close(Reason::TournamentDeleted);
                }
            }
            guard.state.wake_students();
        }
        let id = tournament.id;
        if let Err(error) = self.erase(Erased::Tournament(id)).await {
            let mut guard = tournament.lock(now());
            guard.state.deleted = false;
            guard.save_soon();
            return Err(error.context("nothing was deleted"));
        }
        lock(&self.all).retain(|other| other.id != id);
        self.shared.codes.remove_all(CodeOwner::Tournament(id));
        let name = tournament.name();
        info!(tournament = name, "the host deleted a tournament");
        Ok(())
    }

    /// Erases a tournament or a class in which nothing is played any more.
    pub(in crate::hall) async fn erase(&self, what: Erased) -> Result<()> {
        let writer = &self.store.writer;
        // The saves that are queued would bring rows back.
        writer.commit(Durability::Usual, |_| Ok(())).await?;
        let erase = move |database: &mut Maintenance<'_>| Ok(database.erase(what)?);
        writer.maintain(Durability::Synced, erase).await
    }

    /// Removes what has been erased from the database's log.
    pub(in crate::hall) async fn truncate_log(&self, erased: &str) -> Result<()> {
        self.wait_and_truncate().await.context(format!(
            "the {erased} is deleted, but its names are still in the database's files; \
             a running server removes them as soon as it can, and so does the next start"
        ))
    }

    async fn wait_and_truncate(&self) -> Result<()> {
        let (writer, began) = (&self.store.writer, Instant::now());
        let truncate = |database: &mut Maintenance<'_>| Ok(database.truncate_log()?);
        // Each try waits a moment for the readers.
        while !writer.maintain(Durability::Usual, truncate).await? {
            let may_wait = began.elapsed() < READER_WAIT;
            ensure!(may_wait, "another program is reading the database");
        }
        Ok(())
    }
}
