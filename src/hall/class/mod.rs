//! Classes, with their homework and their gradebook. `docs/teachers/classes.md` has their rules.
//!
//! What a teacher decides is a [`Record`], which is copied, changed, committed and only then put
//! in force. Homework goes by the calendar and has no timer: a run whose time is up is ended when
//! somebody next looks at it, which gives the same mark whenever that is.

mod attempt;
mod change;
mod edit;
mod export;
mod gradebook;
mod grades;
mod homework;
mod homework_commands;
mod member;
mod overview;
mod play;
mod race;
mod record;
mod registry;
mod report_card;
mod settings;
mod status;
mod students;
mod task;
mod update;
mod when;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use tracing::warn;

pub use change::ClassCommand;
pub use gradebook::Columns;
pub use homework::{DEFAULT_SUBMISSIONS, DEFAULT_TIME_LIMIT, MAX_MAPS};
pub use homework_commands::{HomeworkCommand, Relief};
pub use member::{MemberHandle, MemberStatus, Offer, OfferKind};
pub use overview::{ActivityLine, ClassListing, ClassOverview, LoggedChange};
pub use play::{Begun, HomeworkError};
pub use registry::{ClassDraft, Classes, StudentSource};
pub use report_card::{ActivityKind, ActivityState, CardEntry, Part, ReportCard};
pub use settings::HomeworkSettings;
pub use status::{HomeworkStatus, HomeworkSummary};
pub use students::MemberCommand;
pub use task::{HomeworkMap, Task};
pub use update::{ListChanges, WhoIs};

use self::attempt::{Attempt, Track};
use self::member::Holder;
use self::record::Record;
use super::connections::Seating;
use super::rooms::ClassRoom;
use super::runs::Runs;
use super::teachers::{Actor, Teachers};
use super::tournament::{ClassLink, ClassSeat, CodeOwner, Occupancy, Tournament, Tournaments};
use crate::store::{ClassId, Profile, Store, StoredClass, unix_ms};
use crate::util::{lock, now};

pub struct Class {
    id: ClassId,
    name: String,
    shared: Arc<Shared>,
    state: Mutex<State>,
    /// This lock comes before the room's and the class's own.
    race_room: Mutex<Option<ClassRoom>>,
    /// Opens the projector's page for races, until the server stops.
    race_key: String,
    /// Is held from a change's checks until it is in force.
    changing: tokio::sync::Mutex<()>,
}

/// What all classes have in common.
struct Shared {
    store: Arc<Store>,
    runs: Arc<Runs>,
    teachers: Arc<Teachers>,
    tournaments: Arc<Tournaments>,
}

struct State {
    record: Arc<Record>,
    /// One for each of the record's students.
    students: Vec<StudentState>,
    deleted: bool,
}

#[derive(Default)]
struct StudentState {
    profile: Profile,
    /// Each in the order in which they were begun.
    attempts: HashMap<Track, Vec<Arc<Attempt>>>,
    holders: Vec<Holder>,
    /// Identifies the student's latest sign-in, so that a page of an earlier one cannot reconnect.
    occupancy: Option<Occupancy>,
}

/// A moment by both clocks: the calendar decides what is due, and the other times a solver's map.
#[derive(Clone, Copy)]
struct Moment {
    instant: Instant,
    /// Milliseconds since 1970.
    unix: i64,
}

impl Moment {
    fn at(instant: Instant) -> Self {
        Self {
            instant,
            unix: unix_ms(),
        }
    }
}

impl Class {
    fn load(stored: StoredClass, record: Record, shared: &Arc<Shared>) -> Arc<Self> {
        let mut students = Vec::from_iter(record.students.iter().map(|_| StudentState::default()));
        for (number, profile) in stored.profiles {
            students
                .get_mut(number)
                .into_iter()
                .for_each(|it| it.profile = profile);
        }
        for attempt in stored.attempts {
            let row = attempt.row;
            let Some(student) = students.get_mut(row.key.seat) else {
                continue;
            };
            match Attempt::restore(stored.id, &record.name, attempt, &shared.runs) {
                Ok(attempt) => student
                    .attempts
                    .entry(Track::of(&row))
                    .or_default()
                    .push(attempt),
                Err(cause) => warn!(class = record.name, "dropped a student's run: {cause}"),
            }
        }
        let class = Arc::new(Self {
            id: stored.id,
            name: record.name.clone(),
            shared: Arc::clone(shared),
            state: Mutex::new(State {
                record: Arc::new(record),
                students,
                deleted: false,
            }),
            race_room: Mutex::default(),
            race_key: crate::util::hex(&rand::random::<[u8; 16]>()),
            changing: Default::default(),
        });
        class.publish();
        class
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether somebody may see and change the class.
    pub fn is_open_to(&self, actor: &Actor) -> bool {
        actor.is_among(&self.record().teachers)
    }

    fn record(&self) -> Arc<Record> {
        Arc::clone(&lock(&self.state).record)
    }

    fn tournaments(&self) -> Vec<Arc<Tournament>> {
        self.shared.tournaments.of_class(self.id)
    }

    /// Locks the class, after ending every run whose time is up.
    fn lock_up_to_date(&self) -> (MutexGuard<'_, State>, Moment) {
        let (state, now) = (lock(&self.state), Moment::at(now()));
        (0..state.students.len()).for_each(|student| state.end_overdue(student, now));
        (state, now)
    }

    /// Ends the runs whose time is up, and waits until the writer has tried to commit every
    /// result that is on its way.
    async fn wait_for_results(&self) {
        let is_pending = {
            let (state, _) = self.lock_up_to_date();
            let mut attempts = state
                .students
                .iter()
                .flat_map(|it| it.attempts.values().flatten());
            attempts.any(|attempt| attempt.is_pending())
        };
        if is_pending {
            let _ = self.shared.store.writer.after_all(|_| Ok(())).await;
        }
        for tournament in self.tournaments() {
            tournament.wait_for_results().await;
        }
    }

    fn link(&self) -> (ClassLink, Vec<ClassSeat>) {
        let record = self.record();
        let link = ClassLink {
            id: self.id,
            name: self.name.clone(),
            roster: Arc::new(record.roster.clone()),
            teachers: record.teachers.clone(),
            archived: record.archived,
        };
        let seats = record.students.iter().map(|student| ClassSeat {
            name: student.name.clone(),
            code: student.code.clone(),
            has_left: student.has_left(),
            admitted: student.admitted,
        });
        (link, seats.collect())
    }

    /// Makes the record's codes work, and brings the tournaments and the students' screens in line with it.
    fn publish(&self) {
        for student in &self.record().students {
            self.shared
                .tournaments
                .codes()
                .insert(&student.code, CodeOwner::Class(self.id));
        }
        let mut link = None;
        for tournament in self.tournaments() {
            let (link, seats) = link.get_or_insert_with(|| self.link());
            tournament.follow_class(link.clone(), seats);
        }
        self.wake_students();
    }

    fn wake_students(&self) {
        let state = lock(&self.state);
        let holders = state.students.iter().flat_map(|student| &student.holders);
        holders.for_each(|holder| holder.mailbox.mark_changed());
    }
}

impl StudentState {
    fn track(&self, track: Track) -> &[Arc<Attempt>] {
        self.attempts.get(&track).map_or(&[], Vec::as_slice)
    }
}

impl Seating for Class {
    fn tournament_name(&self) -> &str {
        &self.name
    }

    fn student_name(&self, seat: usize) -> String {
        self.record().students[seat].name.clone()
    }
}
