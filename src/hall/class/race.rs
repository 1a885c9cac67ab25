//! A class's races, which count for no mark.

use std::sync::Arc;

use anyhow::{Context, Result};
use tracing::info;

use super::Class;
use super::member::MemberHandle;
use crate::hall::rooms::{ClassRoom, RaceCommand, RoomError, RoomHandle, Student};
use crate::hall::teachers::Actor;
use crate::hall::tournament::{ensure_not_archived, public_label};
use crate::roster::StudentName;
use crate::util::{lock, now, slug};

/// The width of a student's name in a lane.
const NAME_COLS: usize = 32;

impl Class {
    /// The class's room for races, while that is open.
    pub fn race_room(&self) -> Option<ClassRoom> {
        let room = lock(&self.race_room).clone();
        room.filter(ClassRoom::is_open)
    }

    pub fn race_projector_key(&self) -> &str {
        &self.race_key
    }

    pub fn race_projector_path(&self) -> String {
        format!("/r/{}?key={}", slug(&self.name), self.race_key)
    }

    /// Says what was done.
    pub fn command_race(&self, command: RaceCommand, by: &Actor) -> Result<String> {
        let mut current = lock(&self.race_room);
        current.take_if(|room| !room.is_open());
        if let RaceCommand::Open = command {
            ensure_not_archived(&self.name, self.record().archived)?;
            current.get_or_insert_with(|| ClassRoom::open(&self.shared.store, &self.shared.runs));
        }
        let room = current
            .clone()
            .context("the class has no room for races open")?;
        drop(current);
        let done = room.apply(command, now())?;
        if let RaceCommand::Open | RaceCommand::Close = command {
            self.wake_students();
        }
        info!(
            class = self.name,
            ?command,
            by = by.name(),
            "a teacher gave a race's command"
        );
        Ok(done)
    }

    /// Ends any race where it stands. Its runs are then queued, ahead of a deletion of the class's.
    pub(super) fn close_race_room(&self) {
        self.race_room()
            .inspect(|room| _ = room.apply(RaceCommand::Close, now()));
    }
}

impl MemberHandle {
    pub fn race_room(&self) -> Option<ClassRoom> {
        self.class.race_room()
    }

    pub fn enter_race_room(&self) -> Result<RoomHandle, RoomError> {
        let (record, seat) = (self.class.record(), self.student);
        let name = &record.students[seat].name;
        let key = StudentName::key(name);
        let bearers = record
            .enrolled()
            .filter(|(_, it)| StudentName::key(&it.name) == key);
        self.race_room().ok_or(RoomError::Unknown)?.enter(Student {
            class: self.class.id,
            seat,
            name: public_label(name, seat + 1, bearers.count() > 1, NAME_COLS),
            mailbox: Arc::clone(&self.mailbox),
        })
    }
}
