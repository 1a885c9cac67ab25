//! All the boards.

use std::collections::BTreeMap;

use super::board::{Board, BoardId, Row};
use super::daily::{Daily, Streak};
use crate::hall::calendar::today;
use crate::hall::name::Name;
use crate::store::{Database, RunId, Summary};

/// Where a player stands after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub rank: usize,
    pub players: usize,
    pub best: i32,
    /// Whether the player's line now ends in that run.
    pub improved: bool,
    /// How many runs of a series the player has, on a board that ranks series.
    pub series: Option<usize>,
    /// The days in a row, after a run on the daily map.
    pub streak: Option<usize>,
}

/// Where a run's player stood before it.
#[derive(Default)]
pub(super) struct EarlierBests {
    /// Their best run on each board.
    pub best_runs: Vec<RunId>,
    /// Their best run on the new run's own board, with its points.
    pub to_beat: Option<(RunId, i32)>,
}

#[derive(Debug, Default)]
pub struct Leaderboard {
    boards: BTreeMap<BoardId, Board>,
    daily: Daily,
}

impl Leaderboard {
    pub fn load(database: &Database) -> rusqlite::Result<Self> {
        let mut leaderboard = Self::default();
        database.summaries(|summary| _ = leaderboard.record(&summary))?;
        Ok(leaderboard)
    }

    /// The boards that have a result, in their order. The daily map's are not among them.
    pub fn boards(&self) -> impl ExactSizeIterator<Item = (BoardId, &Board)> {
        self.boards.iter().map(|(&id, board)| (id, board))
    }

    /// The daily map's board is today's.
    pub fn board(&self, id: BoardId) -> Option<&Board> {
        match id.kind.is_daily() {
            true => self.daily.board(id.bot, today()),
            false => self.boards.get(&id),
        }
    }

    /// A player's line on each board that has one.
    pub fn rows_of(&self, name: &Name) -> impl Iterator<Item = (BoardId, Row)> {
        let boards = self.boards();
        boards.filter_map(|(id, board)| Some((id, board.row_of(name)?)))
    }

    /// A player's latest streak, which may have ended.
    pub fn streak(&self, name: &Name) -> Option<Streak> {
        self.daily.streak(name)
    }

    /// Moves a player's lines to another name, or with `None` removes them.
    pub(in crate::hall) fn rename(&mut self, old: &Name, new: Option<&Name>) {
        self.daily.rename(old, new);
        self.boards.retain(|_, board| {
            board.rename(old, new);
            board.players() > 0
        });
    }

    /// Takes off whatever line may depend on a deleted run, and tells whether there was one.
    pub(super) fn remove_run(&mut self, run: &Summary) -> bool {
        let (id, name) = (BoardId::of(run), Name::from_player(run.player.clone()));
        if run.day.is_some() {
            self.daily.rename(&name, None);
            return true;
        }
        let board = self.boards.get_mut(&id);
        let was_there = board.is_some_and(|board| board.remove_run(&name, run.id));
        self.boards.retain(|_, board| board.players() > 0);
        was_there
    }

    pub(super) fn best_runs(&self, name: &Name) -> Vec<RunId> {
        let bests = self.boards.values().filter_map(|it| it.best_run(name));
        let daily = self.streak(name).map(|streak| streak.last_run);
        bests.map(|(run, _)| run).chain(daily).collect()
    }

    /// Where a player stands before a run on this board is ranked.
    pub(super) fn earlier_bests(&self, name: &Name, id: BoardId) -> EarlierBests {
        EarlierBests {
            best_runs: self.best_runs(name),
            to_beat: self.board(id).and_then(|board| board.best_run(name)),
        }
    }

    /// Records a run, and tells where its player stands now. A daily map's run has no rank once
    /// its day is over.
    pub(super) fn rank(&mut self, run: &Summary) -> Option<Standing> {
        let name = self.record(run);
        let board = self.board(BoardId::of(run))?;
        board.row_of(&name).map(|row| Standing {
            rank: row.rank,
            players: board.players(),
            best: row.points,
            improved: row.run == run.id,
            series: board.series_length(&name),
            streak: (run.day.and(self.streak(&name))).map(|streak| streak.days),
        })
    }

    pub(super) fn record(&mut self, run: &Summary) -> Name {
        let name = Name::from_player(run.player.clone());
        match run.day {
            Some(day) => self.daily.record(&name, run, day),
            None => (self.boards.entry(BoardId::of(run)).or_default()).record(&name, run),
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::{Day, Kind};
    use crate::screen::display_width;
    use crate::testing::{beginner, name, seeded};

    fn summary(id: usize, name: &str, points: i32, play_ms: i64) -> Summary {
        Summary {
            id: RunId(id as i64),
            player: Name::parse(name).unwrap().player().clone(),
            kind: beginner(),
            bot: false,
            points,
            play_ms,
            day: None,
        }
    }

    fn rows(leaderboard: &Leaderboard) -> Vec<Row> {
        let board = leaderboard.board(BoardId::people(beginner()));
        board.unwrap().rows(0).collect()
    }

    #[test]
    fn best_runs_rank_by_points_then_time_then_age() {
        let mut leaderboard = Leaderboard::default();
        let runs = [
            ("slow", 9, 50),
            ("early", 9, 10),
            ("late", 9, 10),
            ("李雷", 1, 1),
            ("李雷", 10, 61_250),
        ];
        for (id, (name, points, time)) in runs.into_iter().enumerate() {
            leaderboard.record(&summary(id, name, points, time));
        }
        let standing = leaderboard.rank(&summary(9, "SLOW", 8, 1)).unwrap();
        assert_eq!((standing.rank, standing.players), (4, 4));
        assert_eq!((standing.best, standing.improved), (9, false));
        let rows = rows(&leaderboard);
        let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
        assert_eq!(names, ["李雷", "early", "late", "slow"]);
        assert!(rows[0].to_string().ends_with(" 10   1:01.2        4"));
        for row in &rows {
            assert_eq!(display_width(&row.to_string()), Row::heading().len());
        }
    }

    fn logic() -> Kind {
        Kind::named("boom", "beginner", "logic").unwrap()
    }

    #[test]
    fn a_logic_board_ranks_the_best_five_in_a_row_and_a_missing_run_is_0() {
        let mut leaderboard = Leaderboard::default();
        let steady = [0, 700, 700, 700, 700, 704, 0].map(|points| ("steady", points));
        let lucky = [1000, 0, 1000, 1000, 0, 1000].map(|points| ("lucky", points));
        let all = [&steady[..], &lucky, &[("new", 1000), ("new", 1000)]].concat();
        let runs = Vec::from_iter(all.iter().enumerate().map(|(id, &(name, points))| Summary {
            kind: logic(),
            ..summary(id, name, points, 10)
        }));
        // A refill offers every run of a player again.
        for run in runs.iter().chain(&runs) {
            leaderboard.record(run);
        }
        leaderboard.rename(&name("new"), Some(&name("newer")));
        let board = leaderboard.board(BoardId::people(logic())).unwrap();
        let rows = Vec::from_iter(board.rows(0).map(|it| (it.points, it.play_ms, it.run.0)));
        assert_eq!(rows, [(700, 50, 5), (600, 50, 11), (400, 20, 14)]);
        assert_eq!(board.series_length(&name("newer")), Some(2));
        assert!(leaderboard.remove_run(&runs[0]), "a series is made anew");
    }

    #[test]
    fn the_daily_board_has_todays_first_runs_and_a_gap_ends_a_streak() {
        let mut leaderboard = Leaderboard::default();
        let runs = [
            ("ada", 4),
            ("ada", 2),
            ("ada", 1),
            ("bob", 1),
            ("ada", 0),
            ("ada", 0),
        ];
        for (id, (name, days_ago)) in runs.into_iter().enumerate() {
            assert_eq!(
                leaderboard.board(BoardId::people(Kind::DAILY)).is_some(),
                id > 4
            );
            leaderboard.record(&Summary {
                kind: Kind::DAILY,
                day: Some(Day(today().0 - days_ago)),
                ..summary(id, name, id as i32, 10)
            });
        }
        let board = leaderboard.board(BoardId::people(Kind::DAILY)).unwrap();
        assert_eq!(Vec::from_iter(board.rows(0).map(|row| row.points)), [4]);
        assert_eq!(leaderboard.streak(&name("ada")).unwrap().days, 3);
        assert_eq!(leaderboard.boards().len(), 0);
    }

    proptest! {
        #![proptest_config(seeded(4))]

        #[test]
        fn a_large_board_agrees_with_sorting(
            runs in prop::collection::vec((0..2500_u32, 0..40_i32, 0..3_i64), 6000),
        ) {
            let mut leaderboard = Leaderboard::default();
            let mut sorted = Vec::new();
            for (id, (player, points, time)) in runs.into_iter().enumerate() {
                leaderboard.record(&summary(id, &player.to_string(), points, time));
                sorted.push((-points, time, id as i64, player));
            }
            sorted.sort();
            let mut seen = std::collections::HashSet::new();
            sorted.retain(|run| seen.insert(run.3));
            let board = leaderboard.board(BoardId::people(beginner())).unwrap();
            prop_assert!(board.rows(0).map(|row| row.run.0).eq(sorted.iter().map(|run| run.2)));
            for skip in (0..sorted.len() + 2).step_by(7).chain([sorted.len(), usize::MAX]) {
                prop_assert!(board.rows(skip).take(9).eq(board.rows(0).skip(skip).take(9)));
            }
            for row in board.rows(0) {
                prop_assert_eq!(board.row_of(&row.name), Some(row));
            }
        }
    }
}
