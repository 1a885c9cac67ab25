//! Each player's best run on each board.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use crate::games::Kind;
use crate::hall::name::Name;
use crate::screen::{clock, padded};
use crate::store::{Database, RunId, Summary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardId {
    pub bot: bool,
    pub kind: Kind,
}

impl BoardId {
    pub fn people(kind: Kind) -> Self {
        Self { bot: false, kind }
    }

    pub(super) fn of(&Summary { bot, kind, .. }: &Summary) -> Self {
        Self { bot, kind }
    }
}

impl fmt::Display for BoardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind, if self.bot { " (bots)" } else { "" })
    }
}

/// The better score sorts first: more points, less play time, the earlier run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    points: Reverse<i32>,
    play_ms: i64,
    run: RunId,
}

/// A line of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub rank: usize,
    pub name: Name,
    pub points: i32,
    pub play_ms: i64,
    pub run: RunId,
}

impl Row {
    fn new(index: usize, name: &Name, score: &Score) -> Self {
        Self {
            rank: index + 1,
            name: name.clone(),
            points: score.points.0,
            play_ms: score.play_ms,
            run: score.run,
        }
    }

    /// The heading for [`Row`]'s display.
    pub fn heading() -> String {
        let cols = Name::MAX_COLS;
        format!(
            "{:>5}  {:cols$} {:>7} {:>8} {:>8}",
            "Rank", "Name", "Points", "Time", "Run"
        )
    }
}

/// The row in columns, lined up by the name's width on screen.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = padded(self.name.as_str(), Name::MAX_COLS);
        let (rank, points, run) = (self.rank, self.points, self.run);
        let time = clock(self.play_ms);
        write!(f, "{rank:>5}  {name} {points:>7} {time:>8} {run:>8}")
    }
}

/// Where a player stands after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub rank: usize,
    pub players: usize,
    pub best: i32,
    /// Whether that run is now the player's best.
    pub improved: bool,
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
pub struct Board {
    best: HashMap<Name, Score>,
    /// An order-statistic tree, so that a rank needs no walk down the board.
    order: indexset::BTreeMap<Score, Name>,
}

impl Board {
    pub fn players(&self) -> usize {
        self.best.len()
    }

    /// The rows from the top down, less the first `skip`, which cost nothing.
    pub fn rows(&self, skip: usize) -> impl Iterator<Item = Row> {
        let rows = (skip..self.players()).zip(self.order.range_idx(skip.min(self.players())..));
        rows.map(|(index, (score, name))| Row::new(index, name, score))
    }

    pub fn row_of(&self, name: &Name) -> Option<Row> {
        let (name, score) = self.best.get_key_value(name)?;
        Some(Row::new(self.order.rank(score), name, score))
    }

    fn record(&mut self, name: Name, score: Score) {
        if self.best.get(&name).is_some_and(|best| *best < score) {
            return;
        }
        if let Some(beaten) = self.best.insert(name.clone(), score) {
            self.order.remove(&beaten);
        }
        self.order.insert(score, name);
    }
}

#[derive(Debug, Default)]
pub struct Leaderboard {
    boards: BTreeMap<BoardId, Board>,
}

impl Leaderboard {
    pub fn load(database: &Database) -> rusqlite::Result<Self> {
        let mut leaderboard = Self::default();
        database.summaries(|summary| _ = leaderboard.record(summary))?;
        Ok(leaderboard)
    }

    /// The boards that have a result, in the menu's order.
    pub fn boards(&self) -> impl ExactSizeIterator<Item = (BoardId, &Board)> {
        self.boards.iter().map(|(&id, board)| (id, board))
    }

    pub fn board(&self, id: BoardId) -> Option<&Board> {
        self.boards.get(&id)
    }

    /// A player's line on each board that has one.
    pub fn rows_of(&self, name: &Name) -> impl Iterator<Item = (BoardId, Row)> {
        let boards = self.boards();
        boards.filter_map(|(id, board)| Some((id, board.row_of(name)?)))
    }

    /// Moves a player's lines to another name, or with `None` removes them.
    pub(in crate::hall) fn rename(&mut self, old: &Name, new: Option<&Name>) {
        self.boards.retain(|_, board| {
            if let Some(score) = board.best.remove(old) {
                board.order.remove(&score);
                new.inspect(|&new| board.record(new.clone(), score));
            }
            board.players() > 0
        });
    }

    /// Takes a deleted run off its board, and tells whether it was there.
    pub(super) fn remove_run(&mut self, run: &Summary) -> bool {
        let (id, name) = (BoardId::of(run), Name::from_player(run.player.clone()));
        let Some(board) = self.boards.get_mut(&id) else {
            return false;
        };
        let Some(&score) = board.best.get(&name).filter(|best| best.run == run.id) else {
            return false;
        };
        board.best.remove(&name);
        board.order.remove(&score);
        if board.players() == 0 {
            self.boards.remove(&id);
        }
        true
    }

    pub(super) fn best_runs(&self, name: &Name) -> Vec<RunId> {
        let boards = self.boards.values();
        let bests = boards.filter_map(|board| board.best.get(name));
        bests.map(|best| best.run).collect()
    }

    /// Where a player stands before a run on this board is ranked.
    pub(super) fn earlier_bests(&self, name: &Name, id: BoardId) -> EarlierBests {
        let best = self.board(id).and_then(|board| board.best.get(name));
        EarlierBests {
            best_runs: self.best_runs(name),
            to_beat: best.map(|best| (best.run, best.points.0)),
        }
    }

    /// Records a run, and tells where its player stands now.
    pub(super) fn rank(&mut self, run: Summary) -> Option<Standing> {
        let id = run.id;
        let (board, name) = self.record(run);
        board.row_of(&name).map(|row| Standing {
            rank: row.rank,
            players: board.players(),
            best: row.points,
            improved: row.run == id,
        })
    }

    pub(super) fn record(&mut self, run: Summary) -> (&Board, Name) {
        let id = BoardId::of(&run);
        let score = Score {
            points: Reverse(run.points),
            play_ms: run.play_ms,
            run: run.id,
        };
        let name = Name::from_player(run.player);
        let board = self.boards.entry(id).or_default();
        board.record(name.clone(), score);
        (board, name)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::display_width;
    use crate::testing::{beginner, seeded};

    fn summary(id: usize, name: &str, points: i32, play_ms: i64) -> Summary {
        Summary {
            id: RunId(id as i64),
            player: Name::parse(name).unwrap().player().clone(),
            kind: beginner(),
            bot: false,
            points,
            play_ms,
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
            leaderboard.record(summary(id, name, points, time));
        }
        let standing = leaderboard.rank(summary(9, "SLOW", 8, 1)).unwrap();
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

    proptest! {
        #![proptest_config(seeded(4))]

        #[test]
        fn a_large_board_agrees_with_sorting(
            runs in prop::collection::vec((0..2500_u32, 0..40_i32, 0..3_i64), 6000),
        ) {
            let mut leaderboard = Leaderboard::default();
            let mut sorted = Vec::new();
            for (id, (player, points, time)) in runs.into_iter().enumerate() {
                leaderboard.record(summary(id, &player.to_string(), points, time));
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
