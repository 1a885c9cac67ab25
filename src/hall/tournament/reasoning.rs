//! The teacher's report on how the class reasoned. It is worked out from the stored runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::{Listing, Tournament};
use crate::games::{GameId, Review, Skill};
use crate::roster::{Cell, Sheet};
use crate::screen::count;
use crate::store::{NOT_READ, RunId, Store, StoredRun};
use crate::util::now;

/// The runs that are read at a time, so that neither the reader nor memory is held for long.
const BATCH: usize = 100;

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
    pub run: Option<RunId>,
    /// Where a homework's map lost points: its first guess or hint, or else how it ended.
    pub review: String,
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
    fn review(&mut self, run: &StoredRun, explains: bool) -> Vec<Skill> {
        let Ok(playback) = run.replay() else {
            return Vec::new();
        };
        self.steps = playback.tally().map(|tally| tally.steps);
        let Some(Review { tally, moments }) = Review::of(&playback) else {
            return Vec::new();
        };
        (self.guesses, self.hints) = (Some(tally.guesses), Some(tally.hints));
        self.review = match moments.first().filter(|_| explains) {
            Some(moment) => moment.summary(),
            None if explains && !playback.outcome().won => {
                format!("No guess. {}", playback.outcome().text)
            }
            None => String::new(),
        };
        moments.iter().map(|moment| moment.missed_skill()).collect()
    }
}

impl ReasoningReport {
    pub fn sheet(&self) -> Sheet {
        let row = |row: &ReportRow| {
            let [steps, guesses, hints] = [row.steps, row.guesses, row.hints].map(Cell::count);
            [
                Cell::text(&row.name),
                Cell::count(Some(row.round)),
                Cell::count(row.points),
                steps,
                guesses,
                hints,
            ]
        };
        Sheet::new(
            &["name", "round", "points", "steps", "guesses", "hints"],
            self.rows.iter().map(row),
        )
    }

    /// The same for a homework, whose rounds are maps.
    pub fn homework_sheet(&self) -> Sheet {
        let Sheet(mut rows) = self.sheet();
        rows[0][1] = Cell::text("map");
        rows[0].extend(["run", "review"].map(Cell::text));
        for (cells, row) in rows[1..].iter_mut().zip(&self.rows) {
            cells.extend([
                Cell::count(row.run.map(|run| run.0)),
                Cell::text(&row.review),
            ]);
        }
        Sheet(rows)
    }

    /// Reviews the runs that the rows name. With `explains`, each row says where it lost points.
    pub(in crate::hall) async fn of(
        store: &Store,
        unreviewed: Vec<ReportRow>,
        explains: bool,
    ) -> Result<Self> {
        let (mut rows, mut missed) = (Vec::new(), BTreeMap::<_, (usize, BTreeSet<_>)>::new());
        let mut unreviewed = unreviewed.into_iter().peekable();
        while unreviewed.peek().is_some() {
            let mut batch = Vec::from_iter(unreviewed.by_ref().take(BATCH));
            let ids = Vec::from_iter(batch.iter().map(|row| row.run));
            let runs = store.reader.ask(move |database| {
                let read = |id: Option<RunId>| id.map_or(Ok(None), |id| database.run(id));
                ids.into_iter().map(read).collect::<Result<Vec<_>, _>>()
            });
            let runs = runs.await.context(NOT_READ)?;
            let reviewed = spawn_blocking(move || {
                let review = |(row, run): (&mut ReportRow, Option<Result<_, _>>)| {
                    run.and_then(Result::ok)
                        .map_or(Vec::new(), |run| row.review(&run, explains))
                };
                let skills: Vec<_> = batch.iter_mut().zip(runs).map(review).collect();
                batch.into_iter().zip(skills)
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
        let mut missed = Vec::from_iter(missed.into_iter().map(|(skill, (times, seats))| Missed {
            skill,
            times,
            students: seats.len(),
        }));
        missed.sort_by_key(|it| std::cmp::Reverse(it.times));
        Ok(Self { rows, missed })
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
        let (listing, rows) = (self.listing(), self.results());
        Ok((listing, ReasoningReport::of(&store, rows, false).await?))
    }

    /// A row for each student and opened round, with the run to review, if there is one.
    fn results(self: &Arc<Self>) -> Vec<ReportRow> {
        let (guard, mut rows) = (self.lock(now()), Vec::new());
        let opened = &guard.state.rounds[..guard.state.progress.opened];
        for (number, seat) in (1..)
            .zip(&guard.state.seats)
            .filter(|(_, seat)| !seat.row.removed)
        {
            rows.extend(opened.iter().enumerate().map(|(index, round)| {
                let mark = seat.mark(index, |_| true);
                ReportRow {
                    seat: number,
                    round: index + 1,
                    name: seat.row.name.clone(),
                    points: mark.map(|mark| mark.points),
                    run: mark
                        .and_then(|mark| mark.run)
                        .filter(|_| round.kind.game == GameId::MAIN),
                    ..ReportRow::default()
                }
            }));
        }
        rows
    }
}
