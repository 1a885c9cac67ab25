//! The standings as a table, for a student's screen and for `tournament board`.

use crate::hall::tournament::{Activity, Headline, Placing, Stage};
use crate::screen::{Grid, Point, Style, padded};

const NUMBER_COLS: usize = 8;
const RANK_COLS: usize = 6;
const STATE_COLS: usize = 9;
const NAME_COLS: std::ops::RangeInclusive<usize> = 20..=32;

pub struct StandingsTable<'a> {
    pub headline: Headline,
    /// What each seat is doing, in the order of the seats.
    pub activities: &'a [Activity],
    /// The seat to mark.
    pub own: Option<usize>,
    pub cols: usize,
}

impl StandingsTable<'_> {
    /// The least width that a table needs.
    pub const MIN_COLS: usize = RANK_COLS + *NAME_COLS.start() + NUMBER_COLS;

    /// Draws a header and the rows, with as many of the latest rounds as fit.
    pub fn draw<'r>(
        &self,
        rows: impl IntoIterator<Item = &'r Placing>,
        at: Point,
        grid: &mut Grid,
    ) {
        let Headline { round, stage, .. } = self.headline;
        let mut spare = self.cols.saturating_sub(Self::MIN_COLS);
        let live = stage == Stage::Open && spare >= STATE_COLS;
        spare -= if live { STATE_COLS } else { 0 };
        let shown = round.saturating_sub(spare / NUMBER_COLS)..round;
        let name_cols =
            (NAME_COLS.start() + spare - shown.len() * NUMBER_COLS).min(*NAME_COLS.end());
        let line = |rank: &str, name: &str, numbers: Vec<String>, state: &str| {
            let mut text = format!("{rank:>4}  {}", padded(name, name_cols));
            text.extend(numbers.iter().map(|n| format!("{n:>NUMBER_COLS$}")));
            if live {
                text += &format!("  {state:7}");
            }
            text
        };
        let mut titles = vec!["Total".into()];
        titles.extend(shown.clone().map(|round| format!("R{}", round + 1)));
        let header = line("Rank", "Name", titles, "");
        grid.text(at.col, at.row, &header, Style::DIM);
        if self.headline.frozen {
            let style = Style::CYAN.bold().reverse();
            grid.text(at.col + RANK_COLS + 6, at.row, " FROZEN ", style);
        }
        for (row, placing) in (at.row + 1..).zip(rows) {
            let number = |score: &Option<f64>| score.map_or("-".into(), |it| format!("{it:.2}"));
            let mut numbers = vec![number(&Some(placing.total))];
            numbers.extend(placing.scores[shown.clone()].iter().map(number));
            let name = placing.label(name_cols);
            let state = self.activities[placing.seat - 1].name();
            let rank = Some(placing.rank)
                .filter(|&rank| rank > 0)
                .map_or(String::new(), |it| it.to_string());
            let text = line(&rank, &name, numbers, state);
            let style = match placing.rank {
                _ if self.own == Some(placing.seat) => Style::CYAN.bold().reverse(),
                _ if !placing.present => Style::DIM,
                _ if placing.total == 0.0 => Style::PLAIN,
                1 => Style::YELLOW.bold(),
                2 | 3 => Style::GREEN.bold(),
                _ => Style::PLAIN,
            };
            grid.text(at.col, row, &text, style);
            if self.own == Some(placing.seat) {
                grid.put(at.col + RANK_COLS - 1, row, b'*', style);
            }
        }
    }
}
