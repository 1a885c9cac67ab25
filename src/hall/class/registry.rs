//! Every class, by its name and by its codes.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tracing::{info, warn};

use super::record::{Record, Student};
use super::when::Zone;
use super::{Class, ClassListing, Moment, Shared};
use crate::hall::teachers::{Actor, Teachers};
use crate::hall::tournament::{Code, CodeOwner, Tournament, Tournaments, name_key, parse_name};
use crate::hall::{Reason, Runs};
use crate::roster::Roster;
use crate::store::{Durability, Erased, Profile, RunId, Store, StoredClass};
use crate::util::{lock, now};

const MAX_CLASSES: usize = 1_000;

pub struct Classes {
    shared: Arc<Shared>,
    all: Mutex<Vec<Arc<Class>>>,
    /// Is held while a class is created or deleted.
    changing: tokio::sync::Mutex<()>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ClassDraft {
    pub name: String,
    pub students: StudentSource,
    /// `None` for the server's time zone.
    pub zone: Option<String>,
    pub by: Actor,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum StudentSource {
    List(Roster),
    /// The class takes over this tournament, with its seats and their codes.
    Tournament(String),
}

/// The students of a new class, each with their profile.
type Founders = (Roster, Vec<(Student, Profile)>);

impl ClassDraft {
    /// The name and the zone as they would be stored.
    pub fn check(&self) -> Result<(String, Option<String>)> {
        Ok((
            parse_name("class", &self.name)?,
            self.zone.as_deref().map(Zone::check).transpose()?,
        ))
    }
}

impl Classes {
    pub(in crate::hall) fn new(
        store: &Arc<Store>,
        runs: &Arc<Runs>,
        teachers: &Arc<Teachers>,
        tournaments: &Arc<Tournaments>,
        stored: Vec<StoredClass>,
    ) -> Self {
        let shared = Arc::new(Shared {
            store: Arc::clone(store),
            runs: Arc::clone(runs),
            teachers: Arc::clone(teachers),
            tournaments: Arc::clone(tournaments),
        });
        let load = |stored: StoredClass| {
            let record = Record::parse(&stored.record);
            let record = record.inspect_err(|cause| {
                warn!(id = stored.id.0, "left out a damaged class: {cause:#}")
            });
            Some(Class::load(stored, record.ok()?, &shared))
        };
        Self {
            all: Mutex::new(stored.into_iter().filter_map(load).collect()),
            shared,
            changing: Default::default(),
        }
    }

    /// The classes that are open to somebody, the oldest first.
    pub fn of(&self, actor: &Actor) -> Vec<Arc<Class>> {
        let mut all = lock(&self.all).clone();
        all.retain(|class| class.is_open_to(actor));
        all
    }

    pub fn list(&self, actor: &Actor) -> Vec<ClassListing> {
        self.of(actor).iter().map(|class| class.listing()).collect()
    }

    /// Another teacher's class is as good as missing.
    pub fn named(&self, name: &str, actor: &Actor) -> Result<Arc<Class>> {
        let found = self
            .of(actor)
            .into_iter()
            .find(|it| name_key(it.name()) == name_key(name));
        found.with_context(|| {
            format!("there is no class {name:?}; `boomhall class list` shows them all")
        })
    }

    /// The one class that has a homework. An archived class is meant only if no other has it.
    pub fn with_homework(&self, name: &str) -> Result<Arc<Class>> {
        let mut found = self.of(&Actor::Host);
        found.retain(|class| class.record().homework_index(name).is_ok());
        if found.iter().any(|class| !class.record().archived) {
            found.retain(|class| !class.record().archived);
        }
        match &found[..] {
            [] => bail!("there is no homework {name:?}; `boomhall homework list` shows them all"),
            [class] => Ok(Arc::clone(class)),
            several => {
                let names = Vec::from_iter(several.iter().map(|it| it.name())).join(", ");
                bail!("several classes have a homework {name:?}: {names}; choose one with --class")
            }
        }
    }

    pub fn with_code(&self, code: Code) -> Option<Arc<Class>> {
        let owner = self.shared.tournaments.codes().find(code)?;
        lock(&self.all)
            .iter()
            .find(|it| CodeOwner::Class(it.id) == owner)
            .cloned()
    }

    /// Whether a run is marked work of a class that is open to somebody.
    pub fn has_run(&self, run: RunId, actor: &Actor) -> bool {
        self.of(actor).iter().any(|class| {
            let state = lock(&class.state);
            let tracks = state.students.iter().flat_map(|it| &it.attempts);
            let mut attempts = tracks
                .filter(|(track, _)| track.homework > 0)
                .flat_map(|(_, it)| it);
            attempts.any(|it| it.get().mark.is_some_and(|mark| mark.run == Some(run)))
        })
    }

    pub async fn create(&self, draft: ClassDraft) -> Result<Arc<Class>> {
        let ((name, zone), _changing) = (draft.check()?, self.changing.lock().await);
        let is_free = self.named(&name, &Actor::Host).is_err();
        ensure!(
            is_free,
            "there is a class {name:?} already; choose another name"
        );
        ensure!(
            lock(&self.all).len() < MAX_CLASSES,
            "a server holds at most {MAX_CLASSES} classes; delete an old one"
        );
        let (tournament, (roster, founders)) = match draft.students {
            StudentSource::List(roster) => (None, self.founders_from(roster)),
            StudentSource::Tournament(name) => {
                let tournament = self.shared.tournaments.named(&name)?;
                ensure!(
                    tournament.is_open_to(&draft.by),
                    "there is no tournament {name:?}"
                );
                (
                    Some(Arc::clone(&tournament)),
                    founders_of(&tournament).await?,
                )
            }
        };
        let (students, profiles): (Vec<_>, Vec<_>) = founders.into_iter().unzip();
        let mut record = Record {
            name,
            zone,
            archived: false,
            teachers: Vec::from_iter(
                draft
                    .by
                    .teacher()
                    .or(tournament.as_ref().and_then(|it| it.plan().teacher)),
            ),
            roster,
            students,
            homework: Vec::new(),
            last_homework: 0,
            tournament_weights: Default::default(),
            log: Vec::new(),
        };
        record.log(None, &draft.by, &format!("Made the class {}.", record.name));
        let profiles = Vec::from_iter(
            profiles
                .into_iter()
                .enumerate()
                .filter(|(_, it)| *it != Profile::default()),
        );
        let (json, taken_over) = (
            serde_json::to_string(&record)?,
            tournament.as_ref().map(|it| it.id()),
        );
        let stored = self
            .shared
            .store
            .writer
            .commit(Durability::Synced, move |batch| {
                let id = batch.insert_class(&json, taken_over)?;
                profiles
                    .iter()
                    .try_for_each(|&(student, it)| batch.save_class_profile(id, student, it))?;
                Ok(StoredClass {
                    id,
                    record: json,
                    profiles,
                    attempts: Vec::new(),
                })
            });
        let stored = stored.await;
        if let Some(tournament) = &tournament {
            tournament.hand_over(stored.as_ref().ok().map(|it| it.id));
        }
        let class = Class::load(stored?, record, &self.shared);
        info!(class = class.name, by = draft.by.name(), "a class was made");
        lock(&self.all).push(Arc::clone(&class));
        Ok(class)
    }

    fn founders_from(&self, roster: Roster) -> Founders {
        let students = roster
            .students()
            .zip(self.shared.tournaments.codes().unused())
            .map(|((name, _), code)| {
                let student = Student {
                    name: name.to_string(),
                    code,
                    admitted: false,
                    not_enrolled: Vec::new(),
                };
                (student, Profile::default())
            });
        let students = students.collect();
        (roster, students)
    }

    /// Deletes any tournament, through its class if it has one, and says what is gone.
    pub async fn delete_tournament(&self, name: &str, by: &Actor) -> Result<String> {
        let tournament = self.shared.tournaments.named(name)?;
        let is_owner = |class: &Arc<Class>| Some(class.id) == tournament.class_id();
        let Some(class) = self.of(&Actor::Host).into_iter().find(is_owner) else {
            self.shared.tournaments.delete(name).await?;
            return Ok(format!("Deleted {name}, with its roster and its runs."));
        };
        class.delete_tournament(&tournament, by).await?;
        Ok(format!(
            "Deleted {name}, with its runs and its marks in {}.",
            class.name
        ))
    }

    /// Deletes a class with its tournaments and all its runs, and leaves no trace in the files.
    pub async fn delete(&self, name: &str, by: &Actor) -> Result<()> {
        let (changing, tournaments) = (self.changing.lock().await, &self.shared.tournaments);
        let class = self.named(name, by)?;
        let class_changing = class.changing.lock().await;
        class.ensure_no_lesson()?;
        class.close_race_room();
        {
            let (mut state, now) = (lock(&class.state), Moment::at(now()));
            (0..state.students.len())
                .for_each(|it| state.disconnect(it, |_| true, &Reason::ClassClosed, now));
            // From here on nothing is played or saved, so nothing can bring a row back.
            state.deleted = true;
        }
        let erased = async {
            for tournament in class.tournaments() {
                tournaments.remove(tournament.name()).await?;
            }
            tournaments.erase(Erased::Class(class.id)).await
        };
        if let Err(error) = erased.await {
            lock(&class.state).deleted = false;
            return Err(
                error.context("the class is not deleted, though some of its tournaments may be")
            );
        }
        lock(&self.all).retain(|other| other.id != class.id);
        tournaments.codes().remove_all(CodeOwner::Class(class.id));
        drop((class_changing, changing));
        info!(class = class.name, by = by.name(), "a class was deleted");
        tournaments.truncate_log("class").await
    }
}

async fn founders_of(tournament: &Arc<Tournament>) -> Result<Founders> {
    let (roster, seats) = tournament.seats_for_class().await?;
    let students = seats.into_iter().map(|seat| {
        let student = Student {
            name: seat.name,
            code: seat.code,
            admitted: seat.admitted || seat.cleared,
            not_enrolled: Vec::from_iter(seat.removed.then_some((0, None))),
        };
        (student, seat.profile)
    });
    Ok((roster, students.collect()))
}
