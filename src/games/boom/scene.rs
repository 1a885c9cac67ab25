//! The map as data, for a page that draws it.

use serde_json::{Value, json};

use super::cells::{Cell, Cells};
use super::map::{ENTRANCE, boom_count};
use super::rules::BoomWorld;
use super::symbols::Marks;
use super::{Mode, view};
use crate::games::scene::scene;
use crate::games::{Figure, Scene};

pub fn of(run: &BoomWorld, marks: &Marks) -> Scene {
    let place = |cell: Cell| json!([cell.row, cell.col]);
    let places = |cells: &Cells| Value::from_iter(cells.iter().map(place));
    // These cells' symbols cover their counts.
    let covered = (run.position().hits()).or(&Cells::from_iter([ENTRANCE, run.at]));
    let count = |cell: Cell| Some(json!([cell.row, cell.col, run.shown_clue(cell)?]));
    // After a guess, the view stays with the player.
    let subject = marks.safe.iter().next().filter(|_| marks.guess.is_none());
    scene([
        ("map", json!(view::rows(run))),
        ("counts", Value::from_iter(covered.iter().filter_map(count))),
        ("at", place(run.at)),
        ("hurt", json!(run.position().hits().contains(run.at))),
        ("blind", json!(run.mode == Mode::Classic)),
        ("clues", places(&marks.clues)),
        ("safe", places(&marks.safe)),
        ("booms", places(&marks.booms)),
        ("subject", json!(subject.map(place))),
        ("guess", Value::from_iter(marks.guess.map(place))),
    ])
}

pub fn figures(run: &BoomWorld) -> Vec<Figure> {
    let mut figures = match run.mode {
        Mode::Logic => vec![
            Figure::new("Guesses", run.guesses).alarming_if(run.guesses > 0),
            Figure::new("Hints", run.hints),
        ],
        _ => vec![Figure::new("Lives", run.lives).alarming_if(run.lives <= 1)],
    };
    figures.push(Figure::new("Steps", run.steps));
    figures.push(Figure::new("Booms", boom_count(run.kind.difficulty)));
    figures
}
