//! From points to scores, totals and ranks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::guard::TournamentGuard;
use super::seat::{Seat, public_label};
use crate::hall::lanes::LEADERS;
use crate::roster::{Cell, Sheet};
use crate::store::{Mark, Round, RunId, Visibility};

/// The score of a round's perfect or best run.
pub(super) const FULL_SCORE: f64 = 100.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standings {
    /// Which rows are here. The host has them all.
    pub visibility: Visibility,
    /// How many rounds are planned.
    pub rounds: usize,
    /// In the order of their ranks. Removed students are left out.
    pub rows: Vec<Placing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placing {
    /// 0 where the standings are hidden.
    pub rank: usize,
    /// Counted from 1.
    pub seat: usize,
    pub name: String,
    /// Another student has that name too.
    pub namesake: bool,
    /// The student has a result, or was there while a round was open.
    pub present: bool,
    pub total: f64,
    /// The steps taken in the `logic` rounds, which break a tie.
    #[serde(default)]
    pub steps: u64,
    /// One for each round, or `None` where there is no result.
    pub scores: Vec<Option<f64>>,
}

impl Standings {
    /// With the columns rank, name, total, round1 and so on.
    pub fn sheet(&self) -> Sheet {
        let rounds = (1..=self.rounds).map(|round| Cell::text(format!("round{round}")));
        let titles = ["rank", "name", "total"].map(Cell::text);
        let header = titles.into_iter().chain(rounds);
        let rows = self.rows.iter().map(|row| {
            let mut cells = vec![Cell::count(Some(row.rank)), Cell::text(&row.name)];
            cells.push(Cell::Score(row.total));
            cells.extend(row.scores.iter().map(|it| Cell::Score(it.unwrap_or(0.0))));
            cells
        });
        Sheet([header.collect()].into_iter().chain(rows).collect())
    }
}

impl Placing {
    pub fn has_score(&self) -> bool {
        self.scores.iter().any(Option::is_some)
    }

    /// The name as the class is shown it.
    pub fn label(&self, cols: usize) -> String {
        public_label(&self.name, self.seat, self.namesake, cols)
    }

    /// The row as programs get it, with two decimals.
    pub fn to_json(&self) -> Value {
        let scores: Vec<_> = self.scores.iter().map(|score| score.map(rounded)).collect();
        json!({
            "rank": (self.rank > 0).then_some(self.rank),
            "seat": self.seat,
            "name": self.name,
            "present": self.present,
            "total": rounded(self.total),
            "rounds": scores,
        })
    }
}

/// A score with the two decimals that are shown.
pub fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0
}

/// Scores one round. With no perfect run to go by, the best one gets full marks.
fn scores(points: &[Option<i32>], perfect: Option<i32>) -> Vec<Option<f64>> {
    let best = points.iter().flatten().copied().max();
    let full = f64::from(perfect.or(best).unwrap_or(0).max(1));
    let score = |points: i32| FULL_SCORE * f64::from(points.max(0)) / full;
    points.iter().map(|points| points.map(score)).collect()
}

/// Of totals that are shown as equal, fewer steps rank first, and equal steps share a rank.
/// Steps do not count at a total of 0, or staying away would beat trying.
fn rank(rows: &mut [Placing]) {
    let shown = |row: &Placing| {
        let total = (row.total * 100.0).round() as i64;
        (-total, if total == 0 { 0 } else { row.steps })
    };
    rows.sort_by_key(|row| (shown(row), !row.present, row.seat));
    for index in 0..rows.len() {
        let tied = index > 0 && shown(&rows[index - 1]) == shown(&rows[index]);
        rows[index].rank = match tied {
            true => rows[index - 1].rank,
            false => index + 1,
        };
    }
}

impl TournamentGuard<'_> {
    /// The standings that the class sees, which may be frozen, and have only some rows. A
    /// student's own row is always there.
    pub fn public_standings(&mut self, own_seat: Option<usize>) -> Arc<Standings> {
        let cached = self.state.public.take();
        let public =
            cached.unwrap_or_else(|| Arc::new(self.standings(self.state.progress.frozen_at)));
        let (all, visibility) = (
            Arc::clone(self.state.public.insert(public)),
            self.state.progress.visibility,
        );
        if visibility == Visibility::All {
            return all;
        }
        let shows_leaders = visibility == Visibility::Leaders;
        let is_shown = |row: &&Placing| {
            Some(row.seat) == own_seat || shows_leaders && row.rank <= LEADERS && row.total > 0.0
        };
        let rows = all.rows.iter().filter(is_shown).map(|row| Placing {
            rank: if shows_leaders { row.rank } else { 0 },
            ..row.clone()
        });
        Arc::new(Standings {
            visibility,
            rounds: all.rounds,
            rows: rows.collect(),
        })
    }

    /// For each round, the score of each of some seats. A mark that was set by hand goes first.
    pub fn score_columns(
        &self,
        seats: &[&Seat],
        counts: impl Fn(Mark) -> bool,
    ) -> Vec<Vec<Option<f64>>> {
        let column = |(index, round): (usize, &Round)| {
            let points = |seat: &&Seat| Some(seat.mark(index, &counts)?.points);
            let earned = scores(
                &Vec::from_iter(seats.iter().map(points)),
                round.kind.about().perfect,
            );
            let by_hand = seats
                .iter()
                .map(|seat| seat.row.amendments.marks.get(&index));
            by_hand
                .zip(earned)
                .map(|(mark, earned)| mark.map(|it| it.score).or(earned))
                .collect()
        };
        self.state.rounds.iter().enumerate().map(column).collect()
    }

    /// The seats whose runs can be a round's best. A student who leaves a class changes
    /// nobody's mark by that, while one who is removed from a tournament no longer counts.
    pub fn scored_seats(&self) -> Vec<(usize, &Seat)> {
        let seats = (1..).zip(&self.state.seats);
        seats
            .filter(|(_, seat)| !seat.row.removed || self.state.class.is_some())
            .collect()
    }

    /// Counts every result, or with `up_to` no later run than that.
    pub fn standings(&self, up_to: Option<RunId>) -> Standings {
        let seats = self.scored_seats();
        let counts = |mark: Mark| up_to.is_none_or(|last| mark.run.is_some_and(|run| run <= last));
        let columns = self.score_columns(&Vec::from_iter(seats.iter().map(|it| it.1)), counts);
        let placing = |(index, &(number, seat)): (usize, &(usize, &Seat))| {
            let scores: Vec<_> = columns.iter().map(|column| column[index]).collect();
            let steps = (0..columns.len()).filter_map(|round| seat.mark(round, counts)?.steps);
            Placing {
                steps: steps.map(u64::from).sum(),
                rank: 0,
                seat: number,
                name: seat.row.name.clone(),
                namesake: self.students()[number - 1].namesake,
                present: seat.row.came || scores.iter().any(Option::is_some),
                // An empty sum would be a negative zero.
                total: scores.iter().flatten().fold(0.0, |sum, score| sum + score),
                scores,
            }
        };
        let listed = seats
            .iter()
            .enumerate()
            .filter(|(_, (_, seat))| !seat.row.removed);
        let mut rows: Vec<_> = listed.map(placing).collect();
        rank(&mut rows);
        let rounds = columns.len();
        Standings {
            visibility: Visibility::All,
            rounds,
            rows,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row((seat, total): (usize, f64)) -> Placing {
        Placing {
            rank: 0,
            seat,
            name: String::new(),
            namesake: false,
            present: true,
            total,
            steps: 0,
            scores: Vec::new(),
        }
    }

    #[test]
    fn a_round_is_scored_against_a_perfect_run_or_else_the_best() {
        let points = [Some(983), Some(1966), Some(-4), None];
        let of_perfect = [Some(25.0), Some(50.0), Some(0.0), None];
        assert_eq!(scores(&points, Some(3932)), of_perfect);
        let of_best = [Some(50.0), Some(100.0), Some(0.0), None];
        assert_eq!(scores(&points, None), of_best);
        assert_eq!(scores(&[Some(0), Some(-3)], None), [Some(0.0); 2]);
    }

    #[test]
    fn names_that_are_cut_short_still_differ() {
        let label = |seat, name| public_label(name, seat, false, 20);
        assert_eq!(label(1, "Alexandria Featherstone"), "Alexandria Feat.. #1");
        let longer = "Alexandria Featherstonehaugh";
        assert_eq!(label(2, longer), "Alexandria Feat.. #2");
        assert_eq!(label(3, "Alexandria Feathered"), "Alexandria Feathered");
    }

    #[test]
    fn fewer_steps_break_a_tie_above_zero() {
        let mut rows: Vec<_> = (1..).zip([9.0, 9.0, 9.0, 0.0, 0.0]).map(row).collect();
        (rows.iter_mut().zip([90, 80, 90, 5, 0])).for_each(|(row, steps)| row.steps = steps);
        rank(&mut rows);
        let order: Vec<_> = rows.iter().map(|row| (row.rank, row.seat)).collect();
        assert_eq!(order, [(1, 2), (2, 1), (2, 3), (4, 4), (4, 5)]);
    }

    #[test]
    fn ties_share_a_rank() {
        let mut rows: Vec<_> = (1..).zip([0.3, 9.0, 0.1 + 0.2, 0.29]).map(row).collect();
        rank(&mut rows);
        let order: Vec<_> = rows.iter().map(|row| (row.rank, row.seat)).collect();
        assert_eq!(order, [(1, 2), (2, 1), (2, 3), (4, 4)]);
    }
}
