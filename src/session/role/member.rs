//! The role of a session that is in a class.

use std::sync::Arc;
use std::time::Instant;

use super::student::{LABEL_COLS, Student};
use crate::hall::class::{HomeworkMap, MemberHandle, MemberStatus, Offer, OfferKind, Task};
use crate::hall::rooms::RoomCode;
use crate::hall::tournament::SeatHandle;
use crate::screen::fitted;

pub struct Member {
    pub handle: MemberHandle,
    pub status: MemberStatus,
    /// Present while the student is in one of the class's tournaments, whose screens they then have.
    pub student: Option<Box<Student>>,
    /// What the student has been told that they can play.
    pub known: Vec<Playable>,
    /// One of the class's tournaments has rounds to come.
    pub awaits_round: bool,
    /// When the calendar next changes what is open.
    pub next_look: Option<Instant>,
    /// The class's room for races that the student knows to be open.
    pub race_room: Option<RoomCode>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Playable {
    pub name: String,
    pub is_for_programs: bool,
    /// A tournament's round and make-up.
    pub round: Option<(usize, usize)>,
}

impl Playable {
    /// `None` for a tournament in which the student has to wait.
    pub fn of(offer: &Offer) -> Option<Self> {
        let (is_for_programs, round) = match &offer.kind {
            OfferKind::Homework { is_for_programs } => (*is_for_programs, None),
            OfferKind::Tournament(seat, status) => (
                seat.allows_bots(),
                Some(status.attempt.map(|it| (it.round, it.make_up))?),
            ),
        };
        Some(Self {
            name: offer.name.clone(),
            is_for_programs,
            round,
        })
    }
}

impl Member {
    pub fn new(handle: MemberHandle, now: Instant) -> Box<Self> {
        let status = handle.status(now);
        Box::new(Self {
            handle,
            status,
            student: None,
            known: Vec::new(),
            awaits_round: false,
            next_look: None,
            race_room: None,
        })
    }

    pub fn refresh(&mut self, now: Instant) {
        self.status = self.handle.status(now);
        if let Some(student) = &mut self.student {
            student.refresh(now);
            student.seat.status.profile = self.status.profile;
        }
    }

    /// What is open now, which from then on is no news to the student.
    pub fn look_around(&mut self, now: Instant) -> Vec<Offer> {
        let offers;
        (offers, self.awaits_round) = self.handle.offers(now);
        self.known = offers.iter().filter_map(Playable::of).collect();
        self.next_look = self.status.next_change;
        offers
    }

    /// Whether a room for races is open that the student does not know of.
    pub fn has_race_news(&self) -> bool {
        (self.handle.race_room()).is_some_and(|room| Some(room.id()) != self.race_room)
    }

    /// Like [`Self::has_race_news`], but the student then knows.
    pub fn look_for_race(&mut self) -> bool {
        let open = self.handle.race_room().map(|room| room.id());
        std::mem::replace(&mut self.race_room, open) != open && open.is_some()
    }

    pub fn enter_tournament(&mut self, seat: Arc<SeatHandle>, now: Instant) {
        self.handle.suspend(now);
        self.student = Some(Student::new(seat, now));
        self.refresh(now);
    }

    /// The homework's map that is on the screen, or has just ended there.
    pub fn homework(&self) -> Option<&HomeworkMap> {
        match &self.status.task {
            Some(Task::Homework(map)) => Some(map),
            _ => None,
        }
    }

    /// Whether an open activity has this name, which is in lower case.
    pub fn can_play(&self, name: &str) -> bool {
        self.known.iter().any(|it| it.name.to_lowercase() == name)
    }

    pub fn is_practising(&self) -> bool {
        self.status.task == Some(Task::Practice)
    }

    /// The student's name, cut to fit.
    pub fn label(&self) -> String {
        fitted(self.status.name(), LABEL_COLS)
    }
}
