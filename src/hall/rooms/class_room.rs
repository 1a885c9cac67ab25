//! A class's room for races. Its teacher runs it, and its students enter by their seats.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::members::{Person, Student};
use super::races::{RaceRoomView, Viewer};
use super::room::{Contest, Room};
use super::{RoomCode, RoomError, RoomHandle};
use crate::games::{Difficulty, Kind};
use crate::hall::runs::Runs;
use crate::screen::count;
use crate::store::Store;
use crate::util::now;

/// A class's room closes by itself this long after the teacher's last command.
const RESERVATION: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub struct ClassRoom {
    room: Arc<Room>,
}

/// What a teacher can do with a class's races.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum RaceCommand {
    /// Opens the room, which calls the students in.
    Open,
    /// Starts a race. With no difficulty, it has that of the last.
    Start(Option<Difficulty>),
    /// Ends the race where it stands.
    Stop,
    LeadersOnly(bool),
    Freeze(bool),
    Close,
}

impl ClassRoom {
    pub(in crate::hall) fn open(store: &Arc<Store>, runs: &Arc<Runs>) -> Self {
        let room = Room::new(
            RoomCode::random(),
            Kind::race(Difficulty::Beginner),
            store,
            runs,
        );
        room.state().reserved_until = Some(now() + RESERVATION);
        let running = Arc::clone(&room);
        tokio::spawn(async move { running.run().await });
        Self { room }
    }

    pub fn is_open(&self) -> bool {
        !self.room.state().closed
    }

    /// Tells one opening of a class's room from the next.
    pub fn id(&self) -> RoomCode {
        self.room.code
    }

    pub(in crate::hall) fn enter(&self, student: Student) -> Result<RoomHandle, RoomError> {
        RoomHandle::enter(&self.room, Person::Student(Arc::new(student)))
    }

    /// What the class may see.
    pub fn public_view(&self) -> Option<RaceRoomView> {
        self.view(Viewer::Projector)
    }

    pub fn teachers_view(&self) -> Option<RaceRoomView> {
        self.view(Viewer::Teacher)
    }

    fn view(&self, viewer: Viewer) -> Option<RaceRoomView> {
        let state = &mut *self.room.state();
        match &mut state.contest {
            Contest::Races(races) if !state.closed => {
                Some(races.view(state.kind, &mut state.members, viewer, now()))
            }
            _ => None,
        }
    }

    /// Says what was done.
    pub(in crate::hall) fn apply(&self, command: RaceCommand, now: Instant) -> Result<String> {
        self.room.change(|state| {
            state.reserved_until = Some(now + RESERVATION);
            let here = state.members.people().filter(|it| it.kept_until.is_none()).count();
            let Contest::Races(races) = &mut state.contest else {
                bail!("that room is not for races");
            };
            let is_under_way = races.is_under_way();
            Ok(match command {
                RaceCommand::Open => "The room is open. Students who are signed in come into it, and the others as they join.".into(),
                RaceCommand::Start(difficulty) => {
                    ensure!(!is_under_way, "a race is under way already");
                    ensure!(here > 0, "no student is in the room yet; they come in as they join the class with their codes");
                    // Computers are only company for a student who is alone.
                    while let Some(slot) = state.members.computer_slot().filter(|_| here > 1) {
                        state.members.0[slot] = None;
                    }
                    state.kind.difficulty = difficulty.unwrap_or(state.kind.difficulty);
                    state.start(now);
                    format!("The race starts, with {}.", count(here, "student"))
                }
                RaceCommand::Stop | RaceCommand::Freeze(true) if !is_under_way => bail!("no race is under way"),
                RaceCommand::Stop => {
                    races.stop(now);
                    "The race is over. Those who were still on the way are placed by how far they came.".into()
                }
                RaceCommand::LeadersOnly(leaders_only) => {
                    races.leaders_only = leaders_only;
                    match leaders_only {
                        true => "The class sees only the leaders, and each student their own lane.".into(),
                        false => "The class sees every lane.".into(),
                    }
                }
                RaceCommand::Freeze(is_frozen) => {
                    races.freeze(is_frozen, &state.members, now);
                    match is_frozen {
                        true => "The class sees the lanes as they are now, until you reveal them.".into(),
                        false => "The class sees the true lanes again.".into(),
                    }
                }
                RaceCommand::Close => {
                    state.close(now);
                    "The room is closed, and the students are back at their class's page.".into()
                }
            })
        })
    }
}
