//! Who is in a room: people, each with a slot that outlasts a dropped connection, and computers.

use std::sync::Arc;
use std::time::Instant;

use crate::games::Strength;
use crate::hall::Mailbox;
use crate::hall::name::Name;
use crate::hall::players::OnlinePlayer;
use crate::store::{Battler, ClassId};

#[derive(Clone)]
pub(in crate::hall) enum Person {
    Player(Arc<OnlinePlayer>),
    Student(Arc<Student>),
}

/// One connection of a class's student.
pub(in crate::hall) struct Student {
    pub class: ClassId,
    pub seat: usize,
    /// The name as the class is shown it.
    pub name: String,
    pub mailbox: Arc<Mailbox>,
}

#[derive(Default)]
pub(super) struct Member {
    /// `None` for a computer.
    pub person: Option<Person>,
    pub name: String,
    /// When the slot is given up, if its person's connection has dropped.
    pub kept_until: Option<Instant>,
    /// A battler's wins, or a racer's running score.
    pub score: usize,
    /// The member was alive in the battle under way when that was last visible.
    pub fighting: bool,
    /// The member's place in the list of the latest race's racers, if they started in it.
    pub racer: Option<usize>,
    /// How a computer races.
    pub strength: Strength,
    /// When the member's screen last had the lanes. `None` for a line client, which gets no frames.
    pub drawn_at: Option<Instant>,
    /// The lanes have changed since that screen was last woken for them.
    pub is_behind: bool,
}

/// A room's slots.
pub(super) struct Members(pub Vec<Option<Member>>);

#[derive(Debug, PartialEq, Eq)]
pub struct MemberView {
    pub name: String,
    pub person: bool,
    /// The member's connection has dropped.
    pub away: bool,
    pub score: usize,
}

impl Person {
    pub fn mailbox(&self) -> Arc<Mailbox> {
        match self {
            Self::Player(player) => player.mailbox(),
            Self::Student(student) => Arc::clone(&student.mailbox),
        }
    }

    /// A student's seat in their class.
    pub fn seat(&self) -> Option<usize> {
        match self {
            Self::Player(_) => None,
            Self::Student(student) => Some(student.seat),
        }
    }

    pub fn is_same_connection(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Player(one), Self::Player(other)) => Arc::ptr_eq(one, other),
            (Self::Student(one), Self::Student(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }

    /// Whether both are one person, perhaps on two connections.
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Student(one), Self::Student(other)) => one.seat == other.seat,
            _ => {
                self.is_same_connection(other)
                    || self.name().is_some() && self.name() == other.name()
            }
        }
    }

    /// The name that the leaderboards know.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Player(player) => player.name.as_ref(),
            Self::Student(_) => None,
        }
    }

    pub fn display_name(&self) -> String {
        match self {
            Self::Player(player) => player.display_name(),
            Self::Student(student) => student.name.clone(),
        }
    }
}

impl Member {
    pub fn computer(name: String, strength: Strength) -> Self {
        Self {
            name,
            strength,
            ..Self::default()
        }
    }

    pub fn wake(&self) {
        if let Some(person) = self.person.as_ref().filter(|_| self.kept_until.is_none()) {
            person.mailbox().mark_changed();
        }
    }

    pub fn battler(&self) -> Battler {
        match self.person.as_ref().map(Person::name) {
            None => Battler::Computer,
            Some(None) => Battler::Guest,
            Some(Some(name)) => Battler::Player(name.player().clone()),
        }
    }

    pub fn view(&self) -> MemberView {
        MemberView {
            name: self.name.clone(),
            person: self.person.is_some(),
            away: self.kept_until.is_some(),
            score: self.score,
        }
    }
}

impl Members {
    pub fn new(slots: usize) -> Self {
        Self(std::iter::repeat_with(|| None).take(slots).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.0.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.0.iter_mut().flatten()
    }

    pub fn people(&self) -> impl Iterator<Item = &Member> {
        self.iter().filter(|member| member.person.is_some())
    }

    pub fn find(&self, fits: impl Fn(&Member) -> bool) -> Option<usize> {
        self.0
            .iter()
            .position(|slot| slot.as_ref().is_some_and(&fits))
    }

    pub fn empty_slot(&self) -> Option<usize> {
        self.0.iter().position(Option::is_none)
    }

    pub fn computer_slot(&self) -> Option<usize> {
        (self.0.iter()).rposition(|slot| slot.as_ref().is_some_and(|it| it.person.is_none()))
    }

    /// The slot of a person, or of an earlier connection of theirs.
    pub fn slot_of(&self, person: &Person) -> Option<usize> {
        self.find(|member| member.person.as_ref().is_some_and(|it| it.is_same(person)))
    }

    /// If nobody in the room is connected: how many people it is kept for, and until when.
    pub fn deserted(&self) -> Option<(usize, Option<Instant>)> {
        self.people().try_fold((0, None), |(count, until), member| {
            Some((count + 1, until.max(Some(member.kept_until?))))
        })
    }

    pub fn wake(&self) {
        self.iter().for_each(Member::wake);
    }
}
