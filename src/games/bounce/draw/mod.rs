//! The picture, in pixels where the grid has them and else in letters.

mod clock;
mod letters;
mod pixels;
mod scenery;
mod sprites;
mod status;
mod title;

use std::f64::consts::TAU;

pub use title::title;

use self::letters::Letters;
use self::pixels::Pixels;
use super::balls::Ball;
use super::levels::Level;
use super::park::{self, magnet, pond, trampoline};
use super::play::{Happening, Play, TRACE, Trace};
use super::{SECOND, Steps, body, seconds};
use crate::games::camera::{Lens, Scene};
use crate::games::plane::{Vec2, vec2};
use crate::games::{Camera, Outcome};
use crate::screen::{Grid, Style};

/// How much is seen beyond the walls, and below the pond.
const MARGIN: f64 = 2.0;
const GROWTH: Steps = seconds(0.3);
const BURST: Steps = seconds(0.32);
/// What only decorates moves this seldom, as every change has to be sent.
const SHIMMER: Steps = seconds(0.12);

/// The two ways to draw the same things.
trait Painter {
    /// The sky, the ground and the pond.
    fn land(&mut self, now: Steps);
    fn walls(&mut self);
    fn clock(&mut self, seconds: Steps);
    fn trampoline(&mut self, x: f64, is_pressed: bool);
    fn magnet(&mut self, at: Vec2);
    fn porcupine(&mut self, x: f64, faces_right: bool);
    fn ball(&mut self, ball: &Ball);
    /// A ball's slab alone.
    fn slab(&mut self, ball: &Ball);
    fn player(&mut self, figure: Figure);
    fn speck(&mut self, at: Vec2, speck: Speck);
}

#[derive(Clone, Copy)]
struct Figure {
    at: Vec2,
    /// -1 for left, and 1 for right.
    facing: f64,
    /// The slope of the mouth's edges.
    gape: f64,
    is_hurt: bool,
}

impl Figure {
    /// `from_centre` is in pixels.
    fn is_mouth(&self, from_centre: Vec2) -> bool {
        from_centre.y.abs() < self.gape * (self.facing * from_centre.x + 0.6)
    }
}

#[derive(Clone, Copy)]
enum Speck {
    Field,
    /// Between the magnet and a player in its reach.
    Beam,
    Spray,
    /// With its ball's colour.
    Shard(usize),
}

fn scene(subject: Vec2) -> Scene {
    Scene {
        low: vec2(-MARGIN, -pond::DEPTH - MARGIN),
        high: vec2(park::WIDTH + MARGIN, park::HEIGHT + MARGIN),
        subject,
        room: vec2(100.0, 54.0),
    }
}

fn paint(level: &Level, lens: Lens, grid: &mut Grid, draw: impl FnOnce(&mut dyn Painter)) {
    match grid.canvas(lens.top_row as usize..grid.size().rows) {
        Some(canvas) => draw(&mut Pixels::new(canvas, lens, level)),
        None => draw(&mut Letters { grid, lens }),
    }
}

/// Letters stay out of the last column, as text does.
fn columns(grid: &Grid) -> usize {
    grid.size().cols - usize::from(!grid.has_pixels())
}

pub fn run(play: &Play, outcome: Option<Outcome>, camera: &mut Camera, grid: &mut Grid) {
    let lens = camera.aim(&scene(play.body.at), columns(grid), 1..grid.size().rows);
    paint(play.level, lens, grid, |painter| things(play, painter));
    for trace in &play.traces {
        score(trace, play.now - trace.time, lens, grid);
    }
    status::draw(play, outcome, grid);
}

fn things(play: &Play, painter: &mut dyn Painter) {
    let is_fresh = |what: Happening, time: Steps| {
        (play.traces.iter()).any(|trace| trace.of == what && play.now < trace.time + time)
    };
    painter.land(play.now);
    painter.walls();
    field(play, painter);
    painter.magnet(magnet::AT);
    painter.trampoline(trampoline::X, is_fresh(Happening::Launch, SHIMMER));
    for porcupine in play.walking_porcupines() {
        painter.porcupine(porcupine.x, porcupine.speed > 0.0);
    }
    for trace in &play.traces {
        burst(trace, play.now - trace.time, painter);
    }
    for ball in play.flying_balls() {
        let age = if ball.born == 0 {
            GROWTH
        } else {
            play.now - ball.born
        };
        let radius = ball.radius * (f64::from(age + 1) / f64::from(GROWTH)).min(1.0);
        painter.ball(&Ball { radius, ..*ball });
    }
    painter.clock(play.time_left().div_ceil(SECOND));
    let chomps = play.body.grounded && play.body.velocity.x.abs() > 8.0;
    painter.player(Figure {
        at: play.body.at,
        facing: play.facing,
        gape: if chomps && play.now / SHIMMER % 2 == 1 {
            0.15
        } else {
            0.6
        },
        is_hurt: is_fresh(Happening::Prick, TRACE),
    });
}

/// A ring that falls into the magnet, and a beam to a player in its reach.
fn field(play: &Play, painter: &mut dyn Painter) {
    const SPECKS: u32 = 12;
    const GAP: f64 = 3.0;
    let beat = play.now / SHIMMER;
    for speck in 0..SPECKS {
        let way = Vec2::towards(TAU * f64::from(speck) / f64::from(SPECKS));
        painter.speck(magnet::AT + way * f64::from(15 - beat % 9), Speck::Field);
    }
    if play.pull() != Vec2::default() {
        let way = magnet::AT - play.body.at;
        let first = body::RADIUS + f64::from(beat % 3);
        let distances = (0..).map(|index| first + GAP * f64::from(index));
        for distance in distances.take_while(|&distance| distance < way.length()) {
            painter.speck(play.body.at + way * (distance / way.length()), Speck::Beam);
        }
    }
}

fn burst(trace: &Trace, age: Steps, painter: &mut dyn Painter) {
    let time = f64::from(age - age % 8) / f64::from(SECOND);
    match trace.of {
        Happening::Hit(ball) if age < BURST => {
            // It stays for a moment, to show what turned the player.
            painter.slab(&ball);
            for shard in 0..8 {
                let way = Vec2::towards(TAU * f64::from(shard) / 8.0);
                let at = ball.at + way * (ball.radius + 20.0 * time);
                painter.speck(at, Speck::Shard(ball.colour));
            }
        }
        Happening::Splash if age < BURST => {
            for (side, up) in [(-1.6, 20.0), (-1.0, 30.0), (1.0, 30.0), (1.6, 20.0)] {
                let at = vec2(
                    trace.at.x + side * (3.0 + 12.0 * time),
                    1.0 + time * (up - 60.0 * time),
                );
                painter.speck(at, Speck::Spray);
            }
        }
        _ => {}
    }
}

/// The points of a hit, which float up from it.
fn score(trace: &Trace, age: Steps, lens: Lens, grid: &mut Grid) {
    let (text, at, style) = match trace.of {
        Happening::Hit(ball) => (format!("{:+}", ball.points()), ball.at, Style::YELLOW),
        Happening::Prick => ("-1".into(), trace.at, Style::RED),
        Happening::Splash | Happening::Launch => return,
    };
    let rows_up = 2 + (3 * age / TRACE) as i32;
    let (col, row) = (
        lens.x(at.x) - 1,
        lens.y(at.y + body::RADIUS).div_euclid(2) - rows_up + 1,
    );
    if (0..lens.width - 1).contains(&col) && row >= 0 {
        let row = (row + lens.top_row) as usize;
        grid.text(col as usize, row, &text, style.bold().reverse());
    }
}
