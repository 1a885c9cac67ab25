//! Every tournament, by its name and by its codes.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio::sync::Notify;
use tracing::info;

use super::draft::{Draft, key};
use super::{AttemptRef, Code, Stage, Tournament};
use crate::hall::Hall;
use crate::roster::Roster;
use crate::store::{Durability, SeatRow, StoredTournament, TournamentProgress, Writer};
use crate::util::{lock, now};

const MAX_TOURNAMENTS: usize = 1_000;
/// How long a deletion waits for other programs to finish reading the deleted data.
const READER_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(in crate::hall) struct Tournaments {
    index: Mutex<Index>,
    /// Is held while one is made or deleted.
    turn: tokio::sync::Mutex<()>,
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
        stored
            .into_iter()
            .for_each(|stored| _ = tournaments.add(stored, writer));
        tournaments
    }

    fn add(&self, stored: StoredTournament, writer: &Writer) -> Arc<Tournament> {
        let codes = stored
            .seats
            .iter()
            .map(|seat| &seat.code)
            .chain(&stored.course.join_code);
        let codes: Vec<_> = codes.filter_map(|code| Code::parse(code)).collect();
        let tournament = Tournament::load(stored, &self.alarm, writer);
        codes
            .into_iter()
            .for_each(|code| self.register(code, &tournament));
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
    /// The tournament, the round and the student, for the host.
    pub fn label(&self) -> String {
        let (round, seat) = (self.key.round + 1, self.key.seat + 1);
        let make_up = if self.key.make_up > 0 {
            " (make-up)"
        } else {
            ""
        };
        let (tournament, student) = self.owner.upgrade().map_or_else(Default::default, |it| {
            (
                it.name().to_owned(),
                lock(&it.state).seats[self.key.seat].row.name.clone(),
            )
        });
        format!("tournament {tournament}, round {round}{make_up}, {student} (seat {seat})")
    }
}

impl Hall {
    pub fn tournament(&self, name: &str) -> Result<Arc<Tournament>> {
        let (mut all, wanted) = (self.tournaments.all().into_iter(), key(name));
        all.find(|tournament| key(tournament.name()) == wanted)
            .with_context(|| {
                format!(
                    "there is no tournament {name:?}; `boomhall tournament list` shows them all"
                )
            })
    }

    /// The students' attempts that are under way.
    pub(in crate::hall) fn attempt_count(&self) -> usize {
        let running = |tournament: &Arc<Tournament>| {
            let state = lock(&tournament.state);
            state.seats.iter().filter_map(|seat| seat.running()).count()
        };
        self.tournaments.all().iter().map(running).sum()
    }

    pub async fn create_tournament(&self, draft: Draft) -> Result<Arc<Tournament>> {
        let (plan, _turn) = (draft.plan()?, self.tournaments.turn.lock().await);
        if let Ok(other) = self.tournament(&plan.name) {
            let name = other.name();
            bail!(
                "there is a tournament {name:?} already; choose another name, or `delete` that one"
            );
        }
        ensure!(
            self.tournaments.all().len() < MAX_TOURNAMENTS,
            "a server holds at most {MAX_TOURNAMENTS} tournaments; `delete` an old one"
        );
        let mut dealt = HashSet::new();
        let codes = std::iter::repeat_with(|| self.tournaments.unused_code());
        let mut codes = codes
            .filter(|&code| dealt.insert(code))
            .map(|code| code.to_string());
        let students = draft.roster.iter().flat_map(Roster::students);
        let names = students.map(|(name, _)| name.to_string());
        let seat = |(name, code): (String, String)| SeatRow {
            name,
            code,
            ..SeatRow::default()
        };
        let seats: Vec<_> = names.zip(&mut codes).map(seat).collect();
        let course = TournamentProgress {
            join_code: codes.next().filter(|_| draft.roster.is_none()),
            ..TournamentProgress::default()
        };
        let roster = draft
            .roster
            .as_ref()
            .map(serde_json::to_string)
            .transpose()?;
        let stored = self.commit(Durability::Synced, move |batch| {
            let (id, clock) = (
                batch.insert_tournament(&plan, roster.as_deref())?,
                Duration::ZERO,
            );
            batch.save_course(id, &course, clock)?;
            for (number, seat) in seats.iter().enumerate() {
                batch.save_seat(id, number, seat)?;
            }
            let attempts = Vec::new();
            Ok(StoredTournament {
                id,
                plan,
                course,
                clock,
                seats,
                attempts,
            })
        });
        let stored = stored.await?;
        let (tournament, seats) = (&stored.plan.name, stored.seats.len());
        info!(tournament, seats, "the host made a tournament");
        Ok(self.tournaments.add(stored, &self.store.writer))
    }

    /// Deletes a tournament with its roster and its runs, and leaves no trace in the files.
    pub async fn delete_tournament(&self, name: &str) -> Result<()> {
        let turn = self.tournaments.turn.lock().await;
        let tournament = self.tournament(name)?;
        {
            let mut desk = tournament.desk(self, now());
            if matches!(desk.headline().stage, Stage::Open | Stage::Between) {
                return Err(desk.wrong_state("be deleted"));
            }
            // From here on nothing is played or saved, so nothing can bring a row back.
            desk.state.deleted = true;
            for seat in &mut desk.state.seats {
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
            let mut desk = tournament.desk(self, now());
            desk.state.deleted = false;
            desk.save_soon();
            return Err(error.context("nothing was deleted"));
        }
        {
            let mut index = lock(&self.tournaments.index);
            index.all.retain(|other| other.id != id);
            index.codes.retain(|_, other| other.id != id);
        }
        drop(turn);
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
