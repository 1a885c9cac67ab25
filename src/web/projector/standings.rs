//! The projector's lists of names: who has arrived, the standings and the podium.

use std::collections::{HashMap, HashSet};

use maud::{Markup, html};
use unicode_security::skeleton;

use super::paging::page_at;
use crate::hall::tournament::{Activity, Board, Placing, Stage};
use crate::roster::StudentName;
use crate::screen::display_width;
use crate::store::unix_ms;
use crate::web::layout;

/// The lines on one page of the arrivals, of the standings and of a step of the podium.
const ARRIVAL_LINES: usize = 45;
const STANDINGS_LINES: usize = 32;
const STEP_LINES: usize = 32;
/// A wider name counts as several lines.
const LINE_COLUMNS: usize = 36;
/// How many students are listed under the podium.
pub const RUNNERS_UP: usize = 9;

/// Shows names whole, and with the seat's number where two look the same.
pub struct Names {
    ambiguous_seats: HashSet<usize>,
}

impl Names {
    pub fn of(rows: &[Placing]) -> Self {
        let mut by_look: HashMap<String, Vec<usize>> = HashMap::new();
        for row in rows {
            let look = StudentName::key(&skeleton(&row.name).collect::<String>());
            by_look.entry(look).or_default().push(row.seat);
        }
        let alike = by_look.into_values().filter(|seats| seats.len() > 1);
        let ambiguous_seats = alike.flatten().collect();
        Self { ambiguous_seats }
    }

    fn show(&self, row: &Placing) -> Markup {
        let is_ambiguous = row.namesake || self.ambiguous_seats.contains(&row.seat);
        html! { span.who { bdi { (row.name) } @if is_ambiguous { " " span.seat { "#" (row.seat) } } } }
    }
}

fn lines(rows: &[Placing]) -> usize {
    let lines = |row: &Placing| display_width(&row.name).div_ceil(LINE_COLUMNS).max(1);
    rows.iter().map(lines).sum()
}

/// The page of a list that is shown at this time, and a line that says which page it is.
fn current_page(rows: &[Placing], most_lines: usize, time_ms: usize) -> (&[Placing], Markup) {
    let page = page_at(rows, lines(rows).div_ceil(most_lines), time_ms);
    (page.items, page.label)
}

pub fn arrivals(board: &Board, names: &Names) -> Markup {
    let (rows, label) = current_page(&board.standings.rows, ARRIVAL_LINES, unix_ms() as usize);
    html! {
        section {
            @if rows.is_empty() { p.empty { "Names appear here as you join." } }
            ul.names {
                @for row in rows {
                    li.here[board.activities[row.seat - 1] != Activity::Absent] { (names.show(row)) }
                }
            }
            (label)
        }
    }
}

pub fn standings(board: &Board, names: &Names) -> Markup {
    let (rows, label) = current_page(&board.standings.rows, STANDINGS_LINES, unix_ms() as usize);
    let is_open = board.listing.headline.stage == Stage::Open;
    html! {
        section {
            ol.standings.many[rows.len() > 12] {
                @for row in rows { (line(row, is_open.then(|| board.activities[row.seat - 1]), names)) }
            }
            (label)
        }
    }
}

/// The few who lead the tournament, to stand under a round's lanes.
pub fn leaders(board: &Board, names: &Names) -> Markup {
    html! { ol.standings.rest { @for row in &board.standings.rows { (line(row, None, names)) } } }
}

fn line(row: &Placing, activity: Option<Activity>, names: &Names) -> Markup {
    let scored = row.has_score();
    html! {
        li.away[!row.present] {
            span.rank data-rank=[(row.total > 0.0).then_some(row.rank)] { @if scored { (row.rank) } }
            (names.show(row))
            @if let Some(activity) = activity.map(Activity::name) {
                span.state data-state=(activity) role="img" aria-label=(activity) {}
            }
            span.total { (layout::score(scored.then_some(row.total))) }
        }
    }
}

/// Those who share a rank share a step. `rows` are in the order of their ranks.
pub fn podium(rows: &[Placing], names: &Names) -> Markup {
    let scorers = &rows[..rows.partition_point(|row| row.total > 0.0)];
    let (winners, others) = scorers.split_at(scorers.partition_point(|row| row.rank <= 3));
    let (listed, unlisted) = others.split_at(others.len().min(RUNNERS_UP));
    let last_rank = listed.last().map_or(0, |row| row.rank);
    let also_tied = unlisted.iter().filter(|row| row.rank == last_rank).count();
    html! {
        section.finale {
            @if winners.is_empty() { p.empty { "Nobody has scored." } }
            ol.podium {
                @for step in winners.chunk_by(|a, b| a.rank == b.rank) {
                    @let (shown, label) = current_page(step, STEP_LINES, unix_ms() as usize);
                    (podium_step(step[0].rank, step.len(), html! { @for row in shown { (names.show(row)) } (label) }, html! { (layout::score(Some(step[0].total))) }))
                }
            }
            ol.standings.rest {
                @for row in listed { (line(row, None, names)) }
                @if also_tied > 0 { li.away { "and " (also_tied) " more in place " (last_rank) } }
            }
        }
    }
}

/// The step of a rank that `count` winners share.
pub fn podium_step(rank: usize, count: usize, winners: Markup, result: Markup) -> Markup {
    html! {
        li.shared[count > 1].crowded[count > 4] data-rank=(rank) {
            div.winners { (winners) }
            div.step { strong { (rank) } (result) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::paging::PAGE_MS;
    use super::*;

    /// Students who are all tied for first.
    fn tied(names: impl IntoIterator<Item = impl ToString>) -> Vec<Placing> {
        let seats = names.into_iter().zip(1..);
        let rows = seats.map(|(name, seat)| Placing {
            steps: 0,
            rank: 1,
            seat,
            name: name.to_string(),
            namesake: false,
            present: true,
            total: 50.0,
            scores: vec![Some(50.0)],
        });
        rows.collect()
    }

    #[test]
    fn names_that_look_the_same_get_their_seats() {
        let rows = tied([
            "Anna Berg",
            "\u{410}nna Berg",
            "Ian Ek",
            "lan Ek",
            "Ann Berg",
        ]);
        assert_eq!(Names::of(&rows).ambiguous_seats, [1, 2, 3, 4].into());
    }

    #[test]
    fn every_tied_winner_is_named() {
        let rows = tied((0..30).map(|number| format!("Winner {number}")));
        let shown = podium(&rows, &Names::of(&rows)).into_string();
        for row in rows {
            assert!(shown.contains(&format!("<bdi>{}<", row.name)), "{shown}");
        }
    }

    #[test]
    fn pages_show_everybody_in_turn_and_none_is_empty() {
        for (students, width, pages) in [(32, 36, 1), (33, 10, 2), (32, 100, 3), (121, 100, 11)] {
            let rows = tied(vec!["n".repeat(width); students]);
            let page = |number| current_page(&rows, STANDINGS_LINES, number * PAGE_MS).0;
            let seats = (0..=pages).flat_map(page).map(|row| row.seat);
            let expected = (1..=students).chain(1..=page(0).len());
            assert!(seats.eq(expected), "{students}");
        }
    }
}
