//! A tournament whose seats are a class's. The class decides who is in them.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{CodeOwner, Seat, Tournament};
use crate::hall::Reason;
use crate::hall::teachers::Actor;
use crate::roster::Roster;
use crate::store::{ClassId, SeatRow, TeacherId};
use crate::util::{lock, now};

pub(super) const HANDING_OVER: &str =
    "a class is being made of this tournament; try again in a moment";

/// What a tournament knows of its class.
#[derive(Clone)]
pub(in crate::hall) struct ClassLink {
    pub id: ClassId,
    pub name: String,
    /// Has a row for every seat.
    pub roster: Arc<Roster>,
    pub teachers: Vec<TeacherId>,
    pub archived: bool,
}

pub(in crate::hall) fn ensure_not_archived(class: &str, archived: bool) -> Result<()> {
    ensure!(
        !archived,
        "the class {class} is archived, so nothing in it changes until it is reopened"
    );
    Ok(())
}

pub(in crate::hall) struct ClassSeat {
    pub name: String,
    pub code: String,
    pub has_left: bool,
    pub admitted: bool,
}

impl ClassSeat {
    pub(super) fn row(&self) -> SeatRow {
        SeatRow {
            name: self.name.clone(),
            code: self.code.clone(),
            removed: self.has_left,
            admitted: self.admitted,
            ..SeatRow::default()
        }
    }
}

impl Tournament {
    pub(in crate::hall) fn class_id(&self) -> Option<ClassId> {
        self.class.get().copied()
    }

    /// Whether somebody may see and change the tournament.
    pub fn is_open_to(&self, actor: &Actor) -> bool {
        match &lock(&self.state).class {
            Some(class) => actor.is_among(&class.teachers),
            None => actor.is_among(self.plan.teacher.as_slice()),
        }
    }

    /// The seats and their list, for a class that takes them over. Until [`Self::hand_over`],
    /// no seat is made or changed.
    pub(in crate::hall) async fn seats_for_class(
        self: &Arc<Self>,
    ) -> Result<(Roster, Vec<SeatRow>)> {
        let roster = self.roster().await?;
        let mut guard = self.lock(now());
        ensure!(
            self.class_id().is_none(),
            "{} belongs to a class already",
            self.name()
        );
        ensure!(!guard.state.deleted, "that tournament is being deleted");
        ensure!(
            !guard.state.seats.is_empty(),
            "{} has no seat yet",
            self.name()
        );
        let (roster, _) = guard.complete(roster)?;
        guard.state.is_handing_over = true;
        Ok((
            roster,
            guard
                .state
                .seats
                .iter()
                .map(|seat| seat.row.clone())
                .collect(),
        ))
    }

    /// Gives the tournament to the class, or with `None` learns that no class could be made.
    pub(in crate::hall) fn hand_over(&self, class: Option<ClassId>) {
        match class {
            Some(class) => {
                self.class.get_or_init(|| class);
                self.shared.codes.remove_all(CodeOwner::Tournament(self.id));
            }
            None => lock(&self.state).is_handing_over = false,
        }
    }

    /// Brings the seats in line with the class's students. The class is saved first, and calls
    /// this again at each start, so a crash in between loses nothing.
    pub(in crate::hall) fn follow_class(
        self: &Arc<Self>,
        class: ClassLink,
        students: &[ClassSeat],
    ) {
        let mut guard = self.lock(now());
        (guard.state.class, guard.state.is_handing_over) = (Some(class), false);
        let mut has_changed = guard.state.progress.join_code.take().is_some();
        for (number, student) in students.iter().enumerate() {
            match guard.state.seats.get(number).map(|seat| &seat.row) {
                Some(row)
                    if (&row.name, &row.code, row.removed)
                        == (&student.name, &student.code, student.has_left) =>
                {
                    continue;
                }
                Some(_) => {}
                None => guard.state.seats.push(Seat::new(student.row())),
            }
            let seat = guard.seat_mut(number);
            if student.has_left {
                seat.disconnect(Reason::LeftClass);
            } else if seat.row.code != student.code {
                seat.disconnect(Reason::SeatCodeReset);
            }
            (seat.row.name, seat.row.code) = (student.name.clone(), student.code.clone());
            seat.row.removed = student.has_left;
            seat.row.cleared &= student.has_left;
            has_changed = true;
        }
        if has_changed {
            guard.apply_due();
            drop(guard.save_and_announce());
        }
    }
}
