//! A tournament's marks, for its own gradebook and for its class's.

use std::sync::Arc;

use anyhow::Result;

use super::standings::FULL_SCORE;
use super::{Listing, Seat, Tournament, TournamentGuard};
use crate::roster::{Export, GradebookOptions, MarkRow, Marks, Roster, StudentName};
use crate::store::{LogEntry, ManualMark, Mark, Round};
use crate::util::now;

/// What one seat has earned in the rounds that were opened.
pub(in crate::hall) struct SeatMarks {
    /// The student has a result, or was there while a round was open.
    pub present: bool,
    pub has_make_up: bool,
    pub rounds: Vec<RoundMark>,
}

pub(in crate::hall) struct RoundMark {
    pub round: Round,
    pub score: Option<f64>,
    pub result: Option<Mark>,
    pub by_hand: Option<ManualMark>,
}

impl SeatMarks {
    /// Out of 100, or `None` for a student who was absent.
    pub fn mean(&self) -> Option<f64> {
        let sum = self
            .rounds
            .iter()
            .filter_map(|it| it.score)
            .fold(0.0, |sum, it| sum + it);
        (self.present && !self.rounds.is_empty()).then(|| sum / self.rounds.len() as f64)
    }
}

impl TournamentGuard<'_> {
    /// Gives the imported list a row for every seat, and the corrections. Also tells how many
    /// students it had before.
    pub fn complete(&self, mut roster: Roster) -> Result<(Roster, usize)> {
        let listed = roster.students().count();
        for seat in self.state.seats.iter().skip(listed) {
            roster.add(&StudentName::stored(&seat.row.name));
        }
        // A class has taken the corrections over.
        let seats = self
            .state
            .seats
            .iter()
            .filter(|_| self.state.class.is_none());
        for (number, seat) in seats.enumerate() {
            roster.correct(number, &seat.row.amendments.correction)?;
        }
        Ok((roster, listed))
    }

    /// One for each seat.
    fn seat_marks(&self) -> Vec<SeatMarks> {
        let (numbers, seats): (Vec<_>, Vec<_>) = self.scored_seats().into_iter().unzip();
        let columns = self.score_columns(&seats, |_| true);
        let marks = |(number, seat): (usize, &Seat)| {
            let index = numbers.binary_search(&number).ok();
            let opened = self.state.rounds[..self.state.progress.opened]
                .iter()
                .enumerate();
            let rounds = Vec::from_iter(opened.map(|(number, &round)| RoundMark {
                round,
                score: index.and_then(|index| columns[number][index]),
                result: seat.mark(number, |_| true),
                by_hand: seat.row.amendments.marks.get(&number).cloned(),
            }));
            let has_score = rounds.iter().any(|it| it.score.is_some());
            SeatMarks {
                present: index.is_some() && seat.row.came || has_score,
                has_make_up: seat.attempts.iter().any(|it| it.is_open_make_up(self.time)),
                rounds,
            }
        };
        (1..).zip(&self.state.seats).map(marks).collect()
    }
}

impl Tournament {
    pub(in crate::hall) fn marks(self: &Arc<Self>) -> (Listing, Vec<SeatMarks>) {
        let guard = self.lock(now());
        (guard.listing(), guard.seat_marks())
    }

    /// Every change that the seats have logged, the oldest first, each with its seat's index.
    pub fn log(self: &Arc<Self>) -> Vec<(usize, LogEntry)> {
        let (guard, mut log) = (self.lock(now()), Vec::new());
        for (number, seat) in guard.state.seats.iter().enumerate() {
            log.extend(
                seat.row
                    .amendments
                    .log
                    .iter()
                    .map(|entry| (number, entry.clone())),
            );
        }
        log.sort_by_key(|(_, entry)| entry.at);
        log
    }

    /// Each seat's ID and email.
    pub async fn details(self: &Arc<Self>) -> Result<Vec<[String; 2]>> {
        let roster = self.roster().await?;
        let (roster, _) = self.lock(now()).complete(roster)?;
        Ok(roster.details().map(|it| it.map(String::from)).collect())
    }

    /// Unless they are asked for, full marks are those of the rounds that were opened.
    pub async fn gradebook(
        self: &Arc<Self>,
        options: &GradebookOptions,
    ) -> Result<(Listing, Export)> {
        let roster = self.roster().await?;
        self.wait_for_results().await;
        let guard = self.lock(now());
        let (listing, (roster, listed)) = (guard.listing(), guard.complete(roster)?);
        let rounds = Some(listing.headline.round)
            .filter(|&it| it > 0)
            .unwrap_or(listing.headline.rounds);
        let out_of = options.full_marks(FULL_SCORE * rounds as f64)?;
        let seats = guard.state.seats.iter().zip(guard.seat_marks()).enumerate();
        let rows = seats.map(|(number, (seat, marks))| {
            let mark = marks.mean().map(|mean| mean / FULL_SCORE * out_of);
            let is_unlisted = number >= listed || seat.row.admitted || seat.row.cleared;
            MarkRow {
                marks: vec![mark],
                has_left: seat.row.removed,
                is_omitted: seat.row.removed && is_unlisted && mark.is_none(),
            }
        });
        let marks = Marks {
            titles: vec![format!("{} score", self.name())],
            out_of,
            rows: rows.collect(),
        };
        drop(guard);
        Ok((listing, roster.gradebook(marks, options)?))
    }
}
