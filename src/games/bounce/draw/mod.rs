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
use super::park::{self, MAGNET, POND, TRAMPOLINE};
use super::simulation::{Incident, Simulation, TRACE, Trace};
use super::{SECOND, Steps, body, seconds};
use crate::games::camera::{Lens, Scene};
use crate::games::plane::{Vec2, vec2};
use crate::games::{Camera, Outcome};
use crate::screen::{Grid, Style};

/// How much is seen beyond the walls, and below the pond.
const MARGIN: f64 = 2.0;
const GROWTH: Steps = seconds(0.3);
const BURST: Steps = seconds(0.32);
/// The time between movements of mere decoration. It is long, as every change has to be sent.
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
    fn particle(&mut self, at: Vec2, particle: Particle);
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
enum Particle {
    Field,
    /// Between the magnet and a player in its reach.
    Beam,
    Spray,
    /// A piece of a ball that was hit, in that ball's colour.
    Shard(usize),
}

fn scene(subject: Vec2) -> Scene {
    Scene {
        low: vec2(-MARGIN, -POND.depth - MARGIN),
        high: vec2(park::WIDTH + MARGIN, park::HEIGHT + MARGIN),
        subject,
        room: vec2(100.0, 54.0),
    }
}

fn paint(level: &Level, lens: Lens, grid: &mut Grid, draw: impl FnOnce(&mut dyn Painter)) {
    let palette = &scenery::PALETTES[level.number - 1];
    match grid.canvas(lens.top_row as usize..grid.size().rows) {
        Some(canvas) => draw(&mut Pixels {
            canvas,
            lens,
            palette,
        }),
        None => draw(&mut Letters { grid, lens }),
    }
}

/// Letters stay out of the last column, as text does.
fn columns(grid: &Grid) -> usize {
    grid.size().cols - usize::from(!grid.has_pixels())
}

pub fn run(sim: &Simulation, outcome: Option<Outcome>, camera: &mut Camera, grid: &mut Grid) {
    let lens = camera.aim(&scene(sim.body.at), columns(grid), 1..grid.size().rows);
    paint(sim.level, lens, grid, |painter| things(sim, painter));
    for trace in &sim.traces {
        score(trace, sim.now - trace.time, lens, grid);
    }
    status::draw(sim, outcome, grid);
}

fn things(sim: &Simulation, painter: &mut dyn Painter) {
    let is_fresh = |what: Incident, time: Steps| {
        (sim.traces.iter()).any(|trace| trace.of == what && sim.now < trace.time + time)
    };
    painter.land(sim.now);
    painter.walls();
    field(sim, painter);
    painter.magnet(MAGNET.at);
    painter.trampoline(TRAMPOLINE.x, is_fresh(Incident::Launch, SHIMMER));
    for porcupine in sim.walking_porcupines() {
        painter.porcupine(porcupine.x, porcupine.speed > 0.0);
    }
    for trace in &sim.traces {
        burst(trace, sim.now - trace.time, painter);
    }
    for ball in sim.flying_balls() {
        let age = match ball.born {
            0 => GROWTH,
            born => sim.now - born,
        };
        let radius = ball.radius * (f64::from(age + 1) / f64::from(GROWTH)).min(1.0);
        painter.ball(&Ball { radius, ..*ball });
    }
    painter.clock(sim.time_left().div_ceil(SECOND));
    let chomps = sim.body.grounded && sim.body.velocity.x.abs() > 8.0;
    let is_closed = chomps && sim.now / SHIMMER % 2 == 1;
    painter.player(Figure {
        at: sim.body.at,
        facing: sim.facing,
        gape: if is_closed { 0.15 } else { 0.6 },
        is_hurt: is_fresh(Incident::Prick, TRACE),
    });
}

/// A ring that falls into the magnet, and a beam to a player in its reach.
fn field(sim: &Simulation, painter: &mut dyn Painter) {
    const PARTICLES: u32 = 12;
    const GAP: f64 = 3.0;
    let beat = sim.now / SHIMMER;
    for particle in 0..PARTICLES {
        let way = Vec2::towards(TAU * f64::from(particle) / f64::from(PARTICLES));
        painter.particle(MAGNET.at + way * f64::from(15 - beat % 9), Particle::Field);
    }
    if sim.pull() != Vec2::default() {
        let way = MAGNET.at - sim.body.at;
        let first = body::RADIUS + f64::from(beat % 3);
        let distances = (0..).map(|index| first + GAP * f64::from(index));
        for distance in distances.take_while(|&distance| distance < way.length()) {
            let at = sim.body.at + way * (distance / way.length());
            painter.particle(at, Particle::Beam);
        }
    }
}

fn burst(trace: &Trace, age: Steps, painter: &mut dyn Painter) {
    let time = f64::from(age - age % 8) / f64::from(SECOND);
    match trace.of {
        Incident::Hit(ball) if age < BURST => {
            // The slab stays for a moment, to show what turned the player.
            painter.slab(&ball);
            for shard in 0..8 {
                let way = Vec2::towards(TAU * f64::from(shard) / 8.0);
                let at = ball.at + way * (ball.radius + 20.0 * time);
                painter.particle(at, Particle::Shard(ball.colour));
            }
        }
        Incident::Splash if age < BURST => {
            for (side, up) in [(-1.6, 20.0), (-1.0, 30.0), (1.0, 30.0), (1.6, 20.0)] {
                let x = trace.at.x + side * (3.0 + 12.0 * time);
                let y = 1.0 + time * (up - 60.0 * time);
                painter.particle(vec2(x, y), Particle::Spray);
            }
        }
        _ => {}
    }
}

/// The points of a hit, which float up from it.
fn score(trace: &Trace, age: Steps, lens: Lens, grid: &mut Grid) {
    let (text, at, style) = match trace.of {
        Incident::Hit(ball) => (format!("{:+}", ball.points()), ball.at, Style::YELLOW),
        Incident::Prick => ("-1".into(), trace.at, Style::RED),
        Incident::Splash | Incident::Launch => return,
    };
    let rows_up = 2 + (3 * age / TRACE) as i32;
    let col = lens.x(at.x) - 1;
    let row = lens.y(at.y + body::RADIUS).div_euclid(2) - rows_up + 1;
    if (0..lens.width - 1).contains(&col) && row >= 0 {
        let row = (row + lens.top_row) as usize;
        grid.text(col as usize, row, &text, style.bold().reverse());
    }
}
