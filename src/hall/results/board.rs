//! One board, with each player's best run or best series of runs.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::fmt;

use crate::games::{Kind, Ranking};
use crate::hall::name::Name;
use crate::screen::{clock, padded};
use crate::store::{RunId, Summary};

/// The runs in a row that make a series.
pub const SERIES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardId {
    pub bot: bool,
    pub kind: Kind,
}

impl BoardId {
    pub fn people(kind: Kind) -> Self {
        Self { bot: false, kind }
    }

    pub fn title(self) -> String {
        self.kind.title() + if self.bot { ", bots" } else { "" }
    }

    /// The board's name in an address, like `boom-beginner-clues`, with `-bots` after it for bots.
    pub fn slug(self) -> String {
        self.kind.names().join("-") + if self.bot { "-bots" } else { "" }
    }

    pub fn from_slug(slug: &str) -> Option<Self> {
        let [game, difficulty, variant, ref rest @ ..] = Vec::from_iter(slug.split('-'))[..] else {
            return None;
        };
        let (kind, bot) = (Kind::named(game, difficulty, variant)?, rest == ["bots"]);
        (bot || rest.is_empty()).then_some(Self { bot, kind })
    }

    /// Whether the board ranks series of runs, and not single ones.
    pub fn ranks_series(self) -> bool {
        self.kind.about().ranking == Ranking::Consistency && !self.kind.is_daily()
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

/// A line of a board. For a series it has the mean points, the whole time and the last run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub rank: usize,
    pub name: Name,
    pub points: i32,
    pub play_ms: i64,
    pub run: RunId,
}

impl Row {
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

/// A player's latest runs, and their best single one.
#[derive(Debug)]
struct Series {
    latest: VecDeque<Score>,
    top: Score,
}

impl Series {
    /// Adds a run in place of the oldest of a whole series, and gives the series' new score.
    fn push(&mut self, score: Score) -> Score {
        if self.latest.len() == SERIES {
            self.latest.pop_front();
        }
        self.latest.push_back(score);
        self.top = self.top.min(score);
        let points = self.latest.iter().map(|it| it.points.0);
        let times = self.latest.iter().map(|it| it.play_ms);
        Score {
            points: Reverse(points.fold(0, i32::saturating_add)),
            play_ms: times.fold(0, i64::saturating_add),
            run: score.run,
        }
    }
}

#[derive(Debug, Default)]
pub struct Board {
    best: HashMap<Name, Score>,
    /// An order-statistic tree, so that a rank needs no walk down the board.
    order: indexset::BTreeMap<Score, Name>,
    /// Is empty unless the board ranks series. A score's points are then a series' sum.
    series: HashMap<Name, Series>,
}

impl Board {
    pub fn players(&self) -> usize {
        self.best.len()
    }

    /// The rows from the top down, less the first `skip`, which cost nothing.
    pub fn rows(&self, skip: usize) -> impl Iterator<Item = Row> {
        let rows = (skip..self.players()).zip(self.order.range_idx(skip.min(self.players())..));
        rows.map(|(index, (score, name))| self.row(index, name, score))
    }

    pub fn row_of(&self, name: &Name) -> Option<Row> {
        let (name, score) = self.best.get_key_value(name)?;
        Some(self.row(self.order.rank(score), name, score))
    }

    fn row(&self, index: usize, name: &Name, score: &Score) -> Row {
        let runs = if self.series.is_empty() { 1 } else { SERIES };
        Row {
            rank: index + 1,
            name: name.clone(),
            points: score.points.0 / runs as i32,
            play_ms: score.play_ms,
            run: score.run,
        }
    }

    /// A player's best single run, with its points.
    pub(super) fn best_run(&self, name: &Name) -> Option<(RunId, i32)> {
        let top = self.series.get(name).map(|series| &series.top);
        (top.or(self.best.get(name))).map(|score| (score.run, score.points.0))
    }

    /// How many runs of a series the player has, if the board ranks series.
    pub(super) fn series_length(&self, name: &Name) -> Option<usize> {
        Some(self.series.get(name)?.latest.len())
    }

    /// A player's runs must come in their order. One that came before changes nothing.
    pub(super) fn record(&mut self, name: &Name, run: &Summary) {
        let mut score = Score {
            points: Reverse(run.points),
            play_ms: run.play_ms,
            run: run.id,
        };
        let mut replaces = false;
        if BoardId::of(run).ranks_series() {
            let series = self.series.entry(name.clone()).or_insert(Series {
                latest: VecDeque::with_capacity(SERIES),
                top: score,
            });
            if series.latest.back().is_some_and(|last| last.run >= run.id) {
                return;
            }
            // Until the first series is whole, it is the only one.
            replaces = series.latest.len() < SERIES;
            score = series.push(score);
        }
        if replaces || self.best.get(name).is_none_or(|best| score < *best) {
            self.place(name, score);
        }
    }

    fn place(&mut self, name: &Name, score: Score) {
        if let Some(beaten) = self.best.insert(name.clone(), score) {
            self.order.remove(&beaten);
        }
        self.order.insert(score, name.clone());
    }

    /// Moves a player's line to another name, or with `None` removes it.
    pub(super) fn rename(&mut self, old: &Name, new: Option<&Name>) {
        let Some(score) = self.best.remove(old) else {
            return;
        };
        self.order.remove(&score);
        let series = self.series.remove(old);
        if let Some(new) = new {
            self.place(new, score);
            self.series.extend(series.map(|it| (new.clone(), it)));
        }
    }

    /// Removes a player's line if it may depend on a deleted run, and tells whether it did.
    pub(super) fn remove_run(&mut self, name: &Name, run: RunId) -> bool {
        let is_best = self.best.get(name).is_some_and(|best| best.run == run);
        let depends = is_best || self.series.contains_key(name);
        if depends {
            self.rename(name, None);
        }
        depends
    }
}
