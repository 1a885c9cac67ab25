//! The teacher's report on how the class reasoned. It is worked out from the stored runs.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::once;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::{Listing, Tournament};
use crate::games::{GameId, Review, Skill};
use crate::roster::{Cell, Sheet};
use crate::screen::count;
use crate::store::{NOT_READ, RunId, StoredRun};
use crate::util::now;

#[derive(Debug, Serialize, Deserialize)]
pub struct ReasoningReport {
    /// One for each student and opened round, in the order of the seats.
    pub rows: Vec<ReportRow>,
    /// The most frequent first.
    pub missed: Vec<Missed>,
}

/// What does not apply to a round's game is `None`, and so is all of a round with no result.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ReportRow {
    /// Seats and rounds are counted from 1.
    pub seat: usize,
    pub round: usize,
    pub name: String,
    pub points: Option<i32>,
    pub steps: Option<usize>,
    pub guesses: Option<usize>,
    pub hints: Option<usize>,
}

/// How often a guess or a hint stood in for one kind of deduction.
#[derive(Debug, Serialize, Deserialize)]
pub struct Missed {
    pub skill: Skill,
    pub times: usize,
    pub students: usize,
}

impl ReportRow {
    /// The round, points, steps, guesses and hints.
    pub fn figures(&self) -> [String; 5] {
        let text = |figure: Option<usize>| figure.map(|it| it.to_string());
        let points = self.points.map(|points| points.to_string());
        let figures = [
            text(Some(self.round)),
            points,
            text(self.steps),
            text(self.guesses),
            text(self.hints),
        ];
        figures.map(Option::unwrap_or_default)
    }

    /// Fills in the counts, and returns the deductions that were missed.
    fn review(&mut self, run: &StoredRun) -> Vec<Skill> {
        let Ok(playback) = run.replay() else {
            return Vec::new();
        };
        self.steps = playback.tally().map(|tally| tally.steps);
        let Some(Review { tally, moments }) = Review::of(&playback) else {
            return Vec::new();
        };
        (self.guesses, self.hints) = (Some(tally.guesses), Some(tally.hints));
        moments.iter().map(|moment| moment.missed_skill()).collect()
    }
}

impl ReasoningReport {
    pub fn sheet(&self) -> Sheet {
        let header = ["name", "round", "points", "steps", "guesses", "hints"].map(Cell::text);
        let row = |row: &ReportRow| {
            once(row.name.clone())
                .chain(row.figures())
                .map(Cell::Text)
                .collect()
        };
        Sheet(
            once(header.into())
                .chain(self.rows.iter().map(row))
                .collect(),
        )
    }

    /// A sentence on what to teach next.
    pub fn advice(&self) -> String {
        let has_reviews = self.rows.iter().any(|row| row.guesses.is_some());
        match self.missed.first() {
            Some(Missed {
                skill,
                times,
                students,
            }) => format!(
                "The class missed \"{}\" most: {}, by {}. To practise it, students type: learn {}",
                skill.title(),
                count(*times, "time"),
                count(*students, "student"),
                skill.lesson()
            ),
            None if has_reviews => "Nobody guessed, or asked for a hint.".into(),
            None => "No run of Find the Way with logic or clues has ended yet.".into(),
        }
    }
}

impl Tournament {
    pub async fn reasoning_report(self: &Arc<Self>) -> Result<(Listing, ReasoningReport)> {
        self.wait_for_results().await;
        let store = self.shared.store.upgrade().context(NOT_READ)?;
        let (mut rows, mut missed) = (Vec::new(), BTreeMap::<_, (usize, BTreeSet<_>)>::new());
        let listing = self.listing();
        // A round at a time, so that neither the reader nor memory is held for long.
        for round in 0..listing.headline.round {
            let (mut of_round, ids): (Vec<_>, Vec<_>) = self.results_of(round).into_iter().unzip();
            let runs = store.reader.ask(move |database| {
                let read = |id: Option<RunId>| id.map_or(Ok(None), |id| database.run(id));
                ids.into_iter().map(read).collect::<Result<Vec<_>, _>>()
            });
            let runs = runs.await.context(NOT_READ)?;
            let reviewed = spawn_blocking(move || {
                let review = |(row, run): (&mut ReportRow, Option<Result<_, _>>)| {
                    run.and_then(Result::ok)
                        .map_or(Vec::new(), |run| row.review(&run))
                };
                let skills: Vec<_> = of_round.iter_mut().zip(runs).map(review).collect();
                of_round.into_iter().zip(skills)
            });
            for (row, skills) in reviewed.await? {
                for skill in skills {
                    let (times, seats) = missed.entry(skill).or_default();
                    *times += 1;
                    seats.insert(row.seat);
                }
                rows.push(row);
            }
        }
        rows.sort_by_key(|row| row.seat);
        let mut missed = Vec::from_iter(missed.into_iter().map(|(skill, (times, seats))| Missed {
            skill,
            times,
            students: seats.len(),
        }));
        missed.sort_by_key(|it| std::cmp::Reverse(it.times));
        Ok((listing, ReasoningReport { rows, missed }))
    }

    /// Each student's row for a round, with the run to review, if there is one.
    fn results_of(self: &Arc<Self>, round: usize) -> Vec<(ReportRow, Option<RunId>)> {
        let (guard, kind) = (self.lock(now()), self.plan.rounds[round].kind);
        let seats = (1..).zip(&guard.state.seats);
        let results = seats
            .filter(|(_, seat)| !seat.row.removed)
            .map(|(number, seat)| {
                let mark = seat.mark(round, |_| true);
                let row = ReportRow {
                    seat: number,
                    round: round + 1,
                    name: seat.row.name.clone(),
                    points: mark.map(|mark| mark.points),
                    ..ReportRow::default()
                };
                (
                    row,
                    mark.filter(|_| kind.game == GameId::MAIN)
                        .and_then(|mark| mark.run),
                )
            });
        results.collect()
    }
}
