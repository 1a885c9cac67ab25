//! Every tournament, by its name and by its codes.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio::sync::Notify;
use tracing::info;

use super::draft::{Draft, key};
use super::{AttemptRef, Code, HostAction, Tournament, TournamentError, seat_label};
use crate::hall::Hall;
use crate::roster::Roster;
use crate::store::{AttemptKey, Durability, SeatRow, StoredTournament, TournamentProgress, Writer};
use crate::util::{lock, now};

const MAX_TOURNAMENTS: usize = 1_000;
/// How long a deletion waits for other programs to finish reading the deleted data.
const READER_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(in crate::hall) struct Tournaments {
    index: Mutex<Index>,
    /// Is held while a tournament is created or deleted.
    changing: tokio::sync::Mutex<()>,
    pub(super) alarm: Arc<Notify>,
}

#[derive(Default)]
struct Index {
    all: Vec<Arc<Tournament>>,
    /// Codes that were reset stay here, and the tournament refuses them.
    codes: HashMap<Code, Arc<Tournament>>,
}

impl Tournaments {
    pub fn load(stored: Vec<StoredTournament>, writer: &Writer) -> Self {
        let tournaments = Self::default();
        for stored in stored {
            tournaments.add(stored, writer);
        }
        tournaments
    }

    fn add(&self, stored: StoredTournament, writer: &Writer) -> Arc<Tournament> {
        let seat_codes = stored.seats.iter().map(|seat| &seat.code);
        let codes = seat_codes.chain(&stored.course.join_code);
        let codes: Vec<_> = codes.filter_map(|code| Code::parse(code)).collect();
        let tournament = Tournament::load(stored, &self.alarm, writer);
        for code in codes {
            self.register(code, &tournament);
        }
        lock(&self.index).all.push(Arc::clone(&tournament));
        self.alarm.notify_one();
        tournament
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.index).all.is_empty()
    }

    pub(super) fn all(&self) -> Vec<Arc<Tournament>> {
        lock(&self.index).all.clone()
    }

    pub(super) fn with_code(&self, code: Code) -> Option<Arc<Tournament>> {
        lock(&self.index).codes.get(&code).cloned()
    }

    pub(super) fn unused_code(&self) -> Code {
        loop {
            let code = Code::random();
            if self.with_code(code).is_none() {
                return code;
            }
        }
    }

    pub(super) fn register(&self, code: Code, tournament: &Arc<Tournament>) {
        lock(&self.index).codes.insert(code, Arc::clone(tournament));
    }

    pub(super) fn unregister(&self, code: Code) {
        lock(&self.index).codes.remove(&code);
    }
}

impl AttemptRef {
    /// Names the tournament, the round and the student, for the host.
    pub fn label(&self) -> String {
        let AttemptKey { seat, round, .. } = self.key;
        let make_up = (self.key.make_up > 0).then_some(" (make-up)");
        let (name, student) = self.owner.upgrade().map_or_else(Default::default, |it| {
            let student = lock(&it.state).seats[seat].row.name.clone();
            (it.name().to_owned(), seat_label(&student, seat + 1))
        });
        let (round, make_up) = (round + 1, make_up.unwrap_or_default());
        format!("tournament {name}, round {round}{make_up}, {student}")
    }
}

impl Hall {
    pub fn tournament(&self, name: &str) -> Result<Arc<Tournament>> {
        let (mut all, wanted) = (self.tournaments.all().into_iter(), key(name));
        all.find(|tournament| key(tournament.name()) == wanted)
            .ok_or_else(|| TournamentError::NoSuchTournament { name: name.into() }.into())
    }

    /// How many attempts are being played, in all tournaments.
    pub(in crate::hall) fn attempt_count(&self) -> usize {
        let running = |tournament: &Arc<Tournament>| {
            let state = lock(&tournament.state);
            state.seats.iter().filter_map(|seat| seat.running()).count()
        };
        self.tournaments.all().iter().map(running).sum()
    }

    pub async fn create_tournament(&self, draft: Draft) -> Result<Arc<Tournament>> {
        let (plan, _changing) = (draft.plan()?, self.tournaments.changing.lock().await);
        if let Ok(other) = self.tournament(&plan.name) {
            let name = other.name().into();
            bail!(TournamentError::NameTaken { name });
        }
        let (count, most) = (self.tournaments.all().len(), MAX_TOURNAMENTS);
        ensure!(count < most, TournamentError::TooMany { most });
        let mut issued = HashSet::new();
        let codes = std::iter::repeat_with(|| self.tournaments.unused_code());
        let mut codes = codes
            .filter(|&code| issued.insert(code))
            .map(|code| code.to_string());
        let students = draft.roster.iter().flat_map(Roster::students);
        let names = students.map(|(name, _)| name.to_string());
        let seat = |(name, code): (String, String)| SeatRow {
            name,
            code,
            ..SeatRow::default()
        };
        let seats: Vec<_> = names.zip(&mut codes).map(seat).collect();
        let progress = TournamentProgress {
            join_code: codes.next().filter(|_| draft.roster.is_none()),
            ..TournamentProgress::default()
        };
        let roster = draft.roster.as_ref().map(serde_json::to_string);
        let (roster, clock) = (roster.transpose()?, Duration::ZERO);
        let stored = self.commit(Durability::Synced, move |batch| {
            let id = batch.insert_tournament(&plan, roster.as_deref())?;
            batch.save_course(id, &progress, clock)?;
            for (number, seat) in seats.iter().enumerate() {
                batch.save_seat(id, number, seat)?;
            }
            Ok(StoredTournament {
                id,
                plan,
                course: progress,
                clock,
                seats,
                attempts: Vec::new(),
            })
        });
        let stored = stored.await?;
        let (tournament, seats) = (&stored.plan.name, stored.seats.len());
        info!(tournament, seats, "the host made a tournament");
        Ok(self.tournaments.add(stored, &self.store.writer))
    }

    /// Deletes a tournament with its roster and its runs, and leaves no trace in the files.
    pub async fn delete_tournament(&self, name: &str) -> Result<()> {
        let changing = self.tournaments.changing.lock().await;
        let tournament = self.tournament(name)?;
        {
            let mut guard = tournament.desk(self, now());
            guard.ensure_allowed(HostAction::Delete)?;
            // From here on nothing is played or saved, so nothing can bring a row back.
            guard.state.deleted = true;
            for seat in &mut guard.state.seats {
                seat.dismiss("The host is deleting this tournament.");
            }
        }
        let (id, writer) = (tournament.id, &self.store.writer);
        let deleted = async {
            self.commit(Durability::Usual, |_| Ok(())).await?;
            (writer.maintain(Durability::Synced, move |database| {
                Ok(database.erase_tournament(id)?)
            }))
            .await
        };
        if let Err(error) = deleted.await {
            let mut guard = tournament.desk(self, now());
            guard.state.deleted = false;
            guard.save_soon();
            return Err(error.context("nothing was deleted"));
        }
        {
            let mut index = lock(&self.tournaments.index);
            index.all.retain(|other| other.id != id);
            index.codes.retain(|_, other| other.id != id);
        }
        drop(changing);
        info!(
            tournament = tournament.name(),
            "the host deleted a tournament"
        );
        self.truncate_log().await.context(
            "the tournament is deleted, but its names are still in the database's files; \
             a running server removes them as soon as it can, and so does the next start",
        )
    }

    async fn truncate_log(&self) -> Result<()> {
        let (writer, began) = (&self.store.writer, Instant::now());
        // Each try waits a moment for the readers.
        while !(writer.maintain(Durability::Usual, |database| Ok(database.truncate_log()?))).await?
        {
            ensure!(
                began.elapsed() < READER_WAIT,
                "another program is reading the database"
            );
        }
        Ok(())
    }
}
