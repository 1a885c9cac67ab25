//! The things of the park in ASCII. A cell is a pixel wide and two high.
//!
//! Nothing is drawn with `>` or `!`, which mark a line client's prompt and its news.

use super::{Figure, Painter, Particle, clock};
use crate::games::bounce::balls::{Ball, COLOURS};
use crate::games::bounce::{Steps, body, park, porcupines};
use crate::games::camera::Lens;
use crate::games::plane::{Vec2, vec2};
use crate::screen::{Grid, Style};

const BALLS: [Style; COLOURS] = [
    Style::RED.bold(),
    Style::RED,
    Style::GREEN.bold(),
    Style::MAGENTA.bold(),
    Style::CYAN.bold(),
    Style::MAGENTA,
];
const MAGNET: [&str; 3] = [" .-==-. ", "| .--. |", "|N|  |S|"];

pub struct Letters<'a> {
    pub grid: &'a mut Grid,
    pub lens: Lens,
}

impl Letters<'_> {
    /// The row that holds a height. Rows are counted from the lawn, so that it stays level with one.
    fn row(&self, y: f64) -> i32 {
        self.lawn() - (y * self.lens.scale / 2.0).ceil() as i32
    }

    /// The ground's first row.
    fn lawn(&self) -> i32 {
        self.lens.y(0.0).div_euclid(2)
    }

    fn put(&mut self, col: i32, row: i32, glyph: u8, style: Style) {
        if (0..self.lens.width).contains(&col) && row >= 0 {
            let row = (row + self.lens.top_row) as usize;
            self.grid.put(col as usize, row, glyph, style);
        }
    }

    /// Draws a row around a column: `ends` at its two ends, and `fill` between.
    fn bar(
        &mut self,
        middle: i32,
        row: i32,
        width: i32,
        [left, fill, right]: [u8; 3],
        style: Style,
    ) {
        for index in 0..width {
            let glyph = match index {
                0 if width > 1 => left,
                _ if index == width - 1 && width > 1 => right,
                _ => fill,
            };
            self.put(middle - width / 2 + index, row, glyph, style);
        }
    }

    /// Each row of a disc: where it is, its height above the centre in pixels, and its width.
    /// `bulge` widens the top and the bottom, which an outline would overstate.
    fn disc(
        &self,
        at: Vec2,
        radius: f64,
        bulge: f64,
    ) -> impl Iterator<Item = (i32, f64, i32)> + use<> {
        let across = self.lens.pixels(2.0 * radius).max(2);
        let rows = (across + 1) / 2;
        let top = self.row(at.y - radius + 1.0 / self.lens.scale) - rows + 1;
        (0..rows).map(move |index| {
            let up = f64::from(rows - 1 - 2 * index);
            let half = (f64::from(across * across) / 4.0 - up * up).sqrt();
            let inset = (f64::from(across) / 2.0 - half + 0.3 - bulge).round() as i32;
            (top + index, up, across - 2 * inset)
        })
    }
}

impl Painter for Letters<'_> {
    fn land(&mut self, now: Steps) {
        let lawn = self.lawn();
        for col in 0..self.lens.width {
            let (x, fixed) = (self.lens.world_x(col), col + self.lens.left);
            let depth = -park::ground(x) * self.lens.scale / 2.0;
            let bed = lawn + depth.round() as i32;
            for row in lawn..self.lens.height / 2 {
                let (glyph, style) = match row - bed {
                    ..0 if row == lawn => (b'~', Style::CYAN.bold()),
                    ..0 if (fixed + 2 * row + now as i32 / 50) % 4 == 0 => {
                        (b'~', Style::BLUE.bold())
                    }
                    ..0 => continue,
                    0 if depth == 0.0 => (b'"', Style::GREEN.bold()),
                    0 => (b'#', Style::YELLOW),
                    _ if (fixed + 3 * row) % 7 == 0 => (b'.', Style::YELLOW),
                    _ => continue,
                };
                self.put(col, row, glyph, style);
            }
        }
    }

    fn walls(&mut self) {
        for row in 0..self.lawn() {
            self.put(self.lens.x(0.0) - 1, row, b'H', Style::DIM);
            self.put(self.lens.x(park::WIDTH), row, b'H', Style::DIM);
        }
    }

    fn clock(&mut self, seconds: Steps) {
        clock::in_letters(seconds, self.lens.top_row as usize, self.grid);
    }

    fn trampoline(&mut self, x: f64, is_pressed: bool) {
        let (middle, row) = (self.lens.x(x), self.lawn() - 1);
        let width = self.lens.pixels(2.0 * park::TRAMPOLINE.half_width);
        let mat = if is_pressed { *br"\_/" } else { *b"T=T" };
        self.bar(middle, row - 1, width, mat, Style::MAGENTA.bold());
        self.bar(middle, row, width, *b"| |", Style::MAGENTA.bold());
    }

    fn magnet(&mut self, at: Vec2) {
        let (left, top) = (self.lens.x(at.x) - 4, self.row(at.y) - 1);
        for (row, line) in (top..).zip(MAGNET) {
            for (col, glyph) in (left..).zip(line.bytes()) {
                self.put(col, row, glyph, Style::RED.bold());
            }
        }
    }

    fn porcupine(&mut self, x: f64, faces_right: bool) {
        let (middle, row) = (self.lens.x(x), self.lawn() - 1);
        let width = self.lens.pixels(2.0 * porcupines::HALF_WIDTH);
        let (quills, back) = match faces_right {
            true => (*br"\\ ", *b"\\Wo"),
            false => (*b" //", *b"oW/"),
        };
        self.bar(middle, row - 1, width, quills, Style::BOLD);
        self.bar(middle, row, width, back, Style::BOLD);
    }

    fn ball(&mut self, ball: &Ball) {
        let rows: Vec<_> = self.disc(ball.at, ball.radius, 0.0).collect();
        let (middle, widest) = (self.lens.x(ball.at.x), rows[rows.len() / 2].2);
        for (index, &(row, up, width)) in rows.iter().enumerate() {
            let outline = match (index, up > 0.0) {
                _ if rows.len() == 1 => b"( )",
                (0, _) => b".-.",
                _ if index == rows.len() - 1 => b"'-'",
                _ if width == widest => b"( )",
                (_, true) => br"/ \",
                (_, false) => br"\ /",
            };
            self.bar(middle, row, width, *outline, BALLS[ball.colour]);
        }
        self.slab(ball);
    }

    fn slab(&mut self, ball: &Ball) {
        let Some(slab) = ball.slab else { return };
        let rows: Vec<_> = self.disc(ball.at, ball.radius, 0.0).collect();
        let centre = f64::from(rows[0].0 + rows[rows.len() - 1].0 + 1) / 2.0;
        let end = slab.along * (ball.reach() * self.lens.scale);
        // A cell for each column or each row, whichever it crosses more of.
        let cells = end.x.abs().max(end.y / 2.0);
        for index in -(cells as i32)..=cells as i32 {
            let at = end * (f64::from(index) / cells);
            let row = centre - at.y / 2.0 - 0.01;
            let glyph = match slab.degrees {
                45..78 => b'/',
                78..=102 => b'|',
                103..=135 => b'\\',
                _ => b'=',
            };
            let col = self.lens.x(ball.at.x) + at.x.round() as i32;
            self.put(col, row.floor() as i32, glyph, Style::BOLD);
        }
    }

    fn player(&mut self, figure: Figure) {
        let colour = if figure.is_hurt {
            Style::RED
        } else {
            Style::YELLOW
        };
        let middle = self.lens.x(figure.at.x);
        for (row, up, width) in self.disc(figure.at, body::RADIUS, 0.6) {
            for index in 0..width {
                let place = vec2(f64::from(2 * index + 1 - width) / 2.0, 0.8 * up);
                if !figure.is_mouth(place) || width < 4 {
                    self.put(middle - width / 2 + index, row, b'@', colour.bold());
                }
            }
        }
    }

    fn particle(&mut self, at: Vec2, particle: Particle) {
        let (glyph, style) = match particle {
            Particle::Field => (b'.', Style::RED),
            Particle::Beam => (b':', Style::RED.bold()),
            Particle::Spray => (b'\'', Style::CYAN.bold()),
            Particle::Shard(colour) => (b'*', BALLS[colour]),
        };
        self.put(self.lens.x(at.x), self.row(at.y), glyph, style);
    }
}
