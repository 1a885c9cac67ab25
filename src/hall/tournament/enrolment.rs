//! How seats are made after a tournament's creation, and how the host stops a flood of them.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tracing::warn;

use super::reply::ClearedSeats;
use super::{Seat, TournamentGuard, TournamentReply};
use crate::hall::Reason;
use crate::roster::{MAX_STUDENTS, StudentName};
use crate::store::{Phase, SeatRow};

/// A seat that was held this long is more likely a student's than a script's.
const REGULAR_HOLD: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq, Eq)]
pub enum JoinError {
    WrongCode,
    Removed,
    /// The code is of a class that has been archived.
    Archived,
    /// The class's code was given with no name.
    NeedsName,
    /// The class's code was given after the tournament had started.
    Started,
    /// The host has closed the class's code.
    Closed,
    NameTaken,
    Full,
    /// A page has reconnected by itself, but the seat has been taken elsewhere since.
    Superseded,
}

impl TournamentGuard<'_> {
    /// Whether students make their own seats with a join code, as there is no class list.
    pub fn has_join_code(&self) -> bool {
        self.state.progress.join_code.is_some()
    }

    /// Makes a seat for a student who has given the class's join code.
    pub fn enrol(&mut self, name: Option<&StudentName>) -> Result<usize, JoinError> {
        match name {
            _ if self.state.progress.phase != Phase::Waiting => Err(JoinError::Started),
            _ if self.state.progress.join_closed || self.state.is_handing_over => {
                Err(JoinError::Closed)
            }
            None => Err(JoinError::NeedsName),
            Some(name) if self.seats_named(name.as_str()).next().is_some() => {
                Err(JoinError::NameTaken)
            }
            Some(name) => self.add_seat(name, false).ok_or(JoinError::Full),
        }
    }

    pub fn admit(&mut self, name: &str) -> Result<String> {
        self.ensure_own_seats()?;
        let name = StudentName::from_cell(name)?;
        let number = (self.add_seat(&name, true))
            .with_context(|| format!("a tournament has at most {MAX_STUDENTS} seats"))?;
        let (seat, code) = (number + 1, &self.state.seats[number].row.code);
        Ok(format!("{name} has seat {seat}, and types: join {code}") + &self.namesake_note(number))
    }

    /// A line that names another seat with the same name as this one, or else nothing.
    pub fn namesake_note(&self, number: usize) -> String {
        let mut namesakes = self.seats_named(&self.state.seats[number].row.name);
        match namesakes.find(|&other| other != number) {
            Some(other) => format!("\nSeat {} has that name too.", other + 1),
            None => String::new(),
        }
    }

    /// Clears the abandoned seats, or with `from` every unplayed one from that number on.
    /// Closes the join code too, or the same flood would fill the seats again.
    pub fn clear_seats(&mut self, from: Option<usize>) -> Result<TournamentReply> {
        let all = self.state.seats.len();
        let is_seat = from.is_none_or(|first| (1..=all).contains(&first));
        ensure!(is_seat, "there is no such seat; the last is seat {all}");
        self.state.progress.join_closed = true;
        let (numbers, mut regulars): (Vec<_>, _) = (self.clearable(from).collect(), Vec::new());
        for &number in &numbers {
            let seat = self.seat_mut(number);
            (seat.row.removed, seat.row.cleared) = (true, true);
            seat.disconnect(Reason::SeatRemoved);
            if seat.held.is_none_or(|held| held >= REGULAR_HOLD) {
                regulars.push(self.label(number));
            }
        }
        let kept = self.state.seats.iter().filter(|seat| !seat.row.removed);
        Ok(TournamentReply::SeatsCleared(ClearedSeats {
            cleared: numbers.len(),
            kept: kept.count(),
            regulars,
        }))
    }

    /// The seats that [`Self::clear_seats`] would clear.
    pub fn clearable(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        let is_clearable = move |&(number, seat): &(usize, &Seat)| {
            let is_wanted = from.map_or(!seat.is_connected(), |first| number + 1 >= first);
            is_wanted && self.is_unplayed_enrolment(seat) && !seat.row.cleared
        };
        let seats = self.state.seats.iter().enumerate();
        seats.filter(is_clearable).map(|(number, _)| number)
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

    fn add_seat(&mut self, name: &StudentName, admitted: bool) -> Option<usize> {
        let seat = Seat::new(SeatRow {
            name: name.to_string(),
            admitted,
            ..SeatRow::default()
        });
        let mut number = self.state.seats.len();
        if number < MAX_STUDENTS {
            self.state.seats.push(seat);
        } else {
            number = self.seat_to_reuse(admitted)?;
            let mut old = std::mem::replace(&mut self.state.seats[number], seat);
            old.disconnect(Reason::SeatReused);
            self.tournament.shared.codes.remove(&old.row.code);
            if !std::mem::replace(&mut self.state.has_overflowed, true) {
                warn!(
                    tournament = self.tournament.name(),
                    "all {MAX_STUDENTS} seats are taken, so new students get unused ones; \
                     `boomhall tournament clear-seats` ends a flood"
                );
            }
        }
        self.seat_mut(number).row.code = self.tournament.issue_code();
        Some(number)
    }

    /// The seat that a newcomer to a full tournament gets: a removed one, or else
    /// the abandoned one that was held most briefly. Only the host may take a connected student's.
    /// A seat with an attempt is never reused, nor one that stands for a row of the class list.
    fn seat_to_reuse(&self, by_host: bool) -> Option<usize> {
        let is_free = |seat: &Seat| match seat.row.admitted {
            true => seat.row.removed && seat.attempts.is_empty(),
            false => self.is_unplayed_enrolment(seat) && (by_host || !seat.is_connected()),
        };
        let seats = self.state.seats.iter().enumerate();
        let free = seats.filter(|(_, seat)| is_free(seat));
        let first = free.min_by_key(|&(number, seat)| {
            // A seat from before the restart may have been held for any time.
            let is_connected = seat.is_connected();
            let held = seat.held.filter(|_| !is_connected).unwrap_or(Duration::MAX);
            (!seat.row.removed, is_connected, held, Reverse(number))
        });
        first.map(|(number, _)| number)
    }
}
