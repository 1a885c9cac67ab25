//! The page before a run, which shows each thing with its name.

use super::sprites::LOGO;
use super::{Figure, Painter, columns, paint, scene};
use crate::games::Camera;
use crate::games::bounce::balls::{Ball, Slab};
use crate::games::bounce::body;
use crate::games::bounce::levels::Level;
use crate::games::plane::{Vec2, vec2};
use crate::screen::{Colour, Grid, Keyboard, Style};

/// The `x` that the title page is centred on, which has lawn on both sides.
const MIDDLE: f64 = 20.0;
/// Each thing's place from the middle, and its two lines.
const LABELS: [(f64, &str, &str); 6] = [
    (-34.0, "you", ""),
    (-23.0, "ball", "+3"),
    (-10.0, "slab", "+5"),
    (4.0, "porcupine", "-1"),
    (19.0, "trampoline", "throws"),
    (33.0, "magnet", "pulls"),
];
const KEYS: [[(&str, &str); 2]; 4] = [
    [("{a d}", "run"), ("mouse", "hold it where you want to go")],
    [("Space", "jump"), ("wheel, + -", "zoom")],
    [("{s}", "stop"), ("arrows", "look around")],
    [("{p}", "pause"), ("{v}", "colours or letters")],
];
const CARD_COLS: usize = 62;

pub fn title(level: &Level, keyboard: Keyboard, grid: &mut Grid) {
    let mut scene = scene(vec2(MIDDLE, 0.0));
    scene.low.x = -1000.0;
    let lens = Camera::default().aim(&scene, columns(grid), 0..grid.size().rows);
    paint(level, lens, grid, line_up);
    let row = ((lens.y(0.0) + 1) as usize / 2 + 1 + grid.size().rows) / 2 - 1;
    for row in [row, row + 1] {
        grid.fill(0, row, columns(grid), b' ', Style::PLAIN);
    }
    for (x, name, meaning) in LABELS {
        let col = lens.x(MIDDLE + x) as usize;
        grid.centred(col, row, name, Style::BOLD);
        grid.centred(col, row + 1, meaning, Style::YELLOW.bold());
    }
    let top = (lens.y(12.0) as usize / 2).saturating_sub(10) / 2;
    logo(top, grid);
    let left = (grid.size().cols - CARD_COLS) / 2;
    for (row, pair) in (top + 5..).zip(KEYS) {
        grid.shade(left, row, CARD_COLS);
        for ((keys, meaning), (col, gap)) in pair.into_iter().zip([(2, 7), (20, 12)]) {
            grid.text(
                left + col,
                row,
                &keyboard.name_keys(keys),
                Style::CYAN.bold(),
            );
            grid.text(left + col + gap, row, meaning, Style::PLAIN);
        }
    }
    let goal = match level.goal {
        Some(goal) => format!("score {goal} points within a minute"),
        None => "score all you can in a minute".into(),
    };
    let goal = format!("Level {}: {goal}.", level.number);
    grid.shade(left, top + 9, CARD_COLS);
    grid.text(left + 2, top + 9, &goal, Style::YELLOW.bold());
    grid.set_title("Bounce");
}

fn line_up(painter: &mut dyn Painter) {
    let [you, ball, slab, porcupine, trampoline, magnet] = LABELS.map(|label| MIDDLE + label.0);
    painter.land(0);
    painter.player(Figure {
        at: vec2(you, body::RADIUS),
        facing: 1.0,
        gape: 0.6,
        is_hurt: false,
    });
    for (x, colour, slab) in [(ball, 0, None), (slab, 3, Some(Slab::at(30)))] {
        painter.ball(&Ball {
            at: vec2(x, 5.5),
            velocity: Vec2::default(),
            radius: 3.5,
            colour,
            slab,
            home: 0.0,
            born: 0,
        });
    }
    painter.porcupine(porcupine, false);
    painter.trampoline(trampoline, false);
    painter.magnet(vec2(magnet, 5.0));
}

fn logo(top: usize, grid: &mut Grid) {
    let left = (grid.size().cols - LOGO[0].len()) / 2;
    let dots = |row: usize| LOGO[row].match_indices('#').map(move |(col, _)| left + col);
    let Some(mut canvas) = grid.canvas(top..top + 5) else {
        for (row, source) in (top..).zip([0, 1, 3, 5, 6]) {
            dots(source).for_each(|col| grid.put(col, row, b'#', Style::YELLOW.bold()));
        }
        return;
    };
    for (shift, colour) in [(1, Colour::rgb(2, 0, 1)), (0, Colour::rgb(5, 4, 0))] {
        for row in 0..LOGO.len() {
            dots(row)
                .for_each(|col| canvas.dot(col as i32 + shift, 1 + row as i32 + shift, colour));
        }
    }
}
