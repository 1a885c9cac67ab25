//! How seats are made after a tournament's creation, and how the host stops a flood of them.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tracing::warn;

use super::desk::TournamentGuard;
use super::seat::Seat;
use super::{Code, JoinError};
use crate::roster::{MAX_STUDENTS, StudentName};
use crate::screen::count;
use crate::store::{Phase, SeatRow};

/// A seat that was held this long is more likely a student's than a script's.
const REGULAR_STAY: Duration = Duration::from_secs(10);
/// How many of the cleared seats the host is told by name.
const NAMED: usize = 40;

impl TournamentGuard<'_> {
    /// Whether students make their own seats with a join code, as there is no class list.
    pub fn has_join_code(&self) -> bool {
        self.state.course.join_code.is_some()
    }

    /// Makes a seat for a student who has given the class's join code.
    pub fn enrol(&mut self, name: Option<&StudentName>, code: Code) -> Result<usize, JoinError> {
        match name {
            _ if self.state.course.phase != Phase::Waiting => Err(JoinError::Started),
            _ if self.state.course.join_closed => Err(JoinError::Closed),
            None => Err(JoinError::NeedsName),
            Some(name) if self.seats_named(name.as_str()).next().is_some() => {
                Err(JoinError::NameTaken)
            }
            Some(name) => self.add_seat(name, code, false).ok_or(JoinError::Full),
        }
    }

    pub fn admit(&mut self, name: &str, code: Code) -> Result<String> {
        let name = StudentName::from_cell(name)?;
        let number = (self.add_seat(&name, code, true))
            .with_context(|| format!("a tournament has at most {MAX_STUDENTS} seats"))?;
        let (seat, note) = (number + 1, self.namesake_note(number));
        Ok(format!(
            "{name} has seat {seat}, and types: join {code}{note}"
        ))
    }

    /// A line for the host if another seat has the same name as this one.
    pub fn namesake_note(&self, number: usize) -> String {
        let mut namesakes = self.seats_named(&self.state.seats[number].row.name);
        let other = namesakes.find(|&other| other != number);
        other.map_or(String::new(), |other| {
            format!("\nSeat {} has that name too.", other + 1)
        })
    }

    pub fn reset_join_code(&mut self, code: Code) -> Result<String> {
        ensure!(
            self.has_join_code() && self.state.course.phase == Phase::Waiting,
            "no join code for the class is open; name the student whose code to reset"
        );
        let course = &mut self.state.course;
        (course.join_code, course.join_closed) = (Some(code.to_string()), false);
        Ok(format!(
            "The class's new join code is {code}. The old one no longer works."
        ))
    }

    pub fn close_join_code(&mut self) -> Result<String> {
        self.ensure_join_code()?;
        self.state.course.join_closed = true;
        Ok(
            "The class's join code is closed. Students keep their seats and their own codes."
                .into(),
        )
    }

    /// Clears the abandoned seats, or with `from` every unplayed one from that number on.
    /// Closes the join code too, or the same flood would fill the seats again.
    pub fn clear_seats(&mut self, from: Option<usize>) -> Result<String> {
        self.ensure_join_code()?;
        let all = self.state.seats.len();
        ensure!(
            from.is_none_or(|first| (1..=all).contains(&first)),
            "there is no such seat; the last is seat {all}"
        );
        self.state.course.join_closed = true;
        let (numbers, mut regulars): (Vec<_>, _) = (self.clearable(from).collect(), Vec::new());
        for &number in &numbers {
            let seat = self.seat_mut(number);
            (seat.row.removed, seat.row.cleared) = (true, true);
            seat.dismiss("The host has removed you from this tournament.");
            if seat.held.is_none_or(|held| held >= REGULAR_STAY) {
                regulars.push(self.label(number));
            }
        }
        let kept = self.state.seats.iter().filter(|seat| !seat.row.removed);
        let mut said = format!(
            "Cleared {} and kept {}. The class's join code is closed.",
            count(numbers.len(), "unused seat"),
            kept.count()
        );
        if !regulars.is_empty() {
            let more = if regulars.len() > NAMED {
                " and more"
            } else {
                ""
            };
            regulars.truncate(NAMED);
            said += &format!(
                "\nThese may be real students who are away: {}{more}. \
                 `boomhall tournament restore` brings one back.",
                regulars.join(", ")
            );
        }
        Ok(said)
    }

    /// The seats that [`Self::clear_seats`] would clear.
    pub fn clearable(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        let is_clearable = move |&(number, seat): &(usize, &Seat)| {
            let is_wanted = from.map_or(seat.holder.is_none(), |first| number + 1 >= first);
            is_wanted && self.is_unplayed_enrolment(seat) && !seat.row.cleared
        };
        let seats = self.state.seats.iter().enumerate();
        seats.filter(is_clearable).map(|(number, _)| number)
    }

    fn ensure_join_code(&self) -> Result<()> {
        if !self.has_join_code() {
            let name = self.tournament.name();
            bail!("{name} has a class list, so it has no join code and no seat made with one");
        }
        Ok(())
    }

    /// Whether a seat was made with the join code, and has no attempt.
    fn is_unplayed_enrolment(&self, seat: &Seat) -> bool {
        self.has_join_code() && !seat.row.admitted && seat.attempts.is_empty()
    }

    fn seats_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let (key, seats) = (StudentName::key(name), self.state.seats.iter().enumerate());
        let same = move |seat: &Seat| !seat.row.removed && StudentName::key(&seat.row.name) == key;
        seats.filter_map(move |(number, seat)| same(seat).then_some(number))
    }

    fn add_seat(&mut self, name: &StudentName, code: Code, admitted: bool) -> Option<usize> {
        let seat = Seat::new(SeatRow {
            name: name.to_string(),
            code: code.to_string(),
            admitted,
            ..SeatRow::default()
        });
        let mut number = self.state.seats.len();
        if number < MAX_STUDENTS {
            self.state.seats.push(seat);
        } else {
            number = self.seat_to_reuse(admitted)?;
            let mut old = std::mem::replace(&mut self.state.seats[number], seat);
            old.dismiss(
                "The tournament is full, and the host has given this seat to another student.",
            );
            self.state.retired_codes.extend(Code::parse(&old.row.code));
            if !std::mem::replace(&mut self.state.has_overflowed, true) {
                warn!(
                    tournament = self.tournament.name(),
                    "all {MAX_STUDENTS} seats are taken, so new students get unused ones; \
                     `boomhall tournament clear-seats` ends a flood"
                );
            }
        }
        self.seat_mut(number);
        Some(number)
    }

    /// In a full tournament: a removed seat, or else the abandoned one that was held most briefly.
    /// Only the host may take one whose student is connected. A seat with an attempt is never
    /// reused, nor one that stands for a row of the class list.
    fn seat_to_reuse(&self, by_host: bool) -> Option<usize> {
        let is_free = |seat: &Seat| match seat.row.admitted {
            true => seat.row.removed && seat.attempts.is_empty(),
            false => self.is_unplayed_enrolment(seat) && (by_host || seat.holder.is_none()),
        };
        let seats = self.state.seats.iter().enumerate();
        let first = seats
            .filter(|(_, seat)| is_free(seat))
            .min_by_key(|&(number, seat)| {
                // A seat from before the restart may have been held for any time.
                let held = seat
                    .held
                    .filter(|_| seat.holder.is_none())
                    .unwrap_or(Duration::MAX);
                (
                    !seat.row.removed,
                    seat.holder.is_some(),
                    held,
                    Reverse(number),
                )
            });
        first.map(|(number, _)| number)
    }
}
