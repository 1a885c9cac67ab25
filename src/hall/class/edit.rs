//! A change to a class, while it is being made.

use std::sync::Arc;

use super::Class;
use super::record::Record;
use crate::hall::teachers::Actor;
use crate::hall::tournament::{Tournament, name_key};

/// The most homework of a class, and the most tournaments.
pub(super) const MAX_ACTIVITIES: usize = 100;

/// A change that is being made to a copy of the record.
pub(super) struct Edit<'a> {
    pub class: &'a Class,
    pub record: Record,
    pub by: &'a Actor,
    pub now: i64,
}

impl Edit<'_> {
    /// Logs what was done, and gives that back as the reply.
    pub fn logged(&mut self, student: Option<usize>, done: String) -> String {
        self.record.log(student, self.by, &done);
        done
    }

    pub fn new_code(&self) -> String {
        self.class.shared.tournaments.codes().one_unused()
    }

    pub fn tournament_named(&self, name: &str) -> Option<Arc<Tournament>> {
        let mut all = self.class.tournaments().into_iter();
        all.find(|it| name_key(it.name()) == name_key(name))
    }
}
