//! The things of the park in colour.

use super::scenery::{self, Palette};
use super::{Figure, Painter, Particle, clock, sprites};
use crate::games::bounce::balls::Ball;
use crate::games::bounce::{Steps, body, park};
use crate::games::camera::Lens;
use crate::games::plane::{Vec2, vec2};
use crate::screen::{Canvas, Colour};

const SKIN: Colour = Colour::rgb(5, 4, 0);
const WET_SKIN: Colour = Colour::rgb(3, 4, 2);
const HURT_SKIN: Colour = Colour::rgb(5, 1, 0);

pub struct Pixels<'a> {
    pub canvas: Canvas<'a>,
    pub lens: Lens,
    pub palette: &'static Palette,
}

impl Pixels<'_> {
    /// Asks for the colour of each pixel in a square around a disc, by its place from the
    /// centre and its row. The disc lies on whole pixels, so it keeps its shape as it moves.
    fn stamp(
        &mut self,
        at: Vec2,
        radius: f64,
        border: i32,
        colour: impl Fn(Vec2, i32) -> Option<Colour>,
    ) {
        let across = self.across(radius);
        let left = self.lens.x(at.x) - across / 2;
        let top = self.lens.y(at.y - radius) - across;
        let from_centre = |index: i32| f64::from(2 * index + 1 - across) / 2.0;
        for x in (-border).max(-left)..(across + border).min(self.lens.width - left) {
            for y in -border..across + border {
                if let Some(colour) = colour(vec2(from_centre(x), -from_centre(y)), top + y) {
                    self.canvas.dot(left + x, top + y, colour);
                }
            }
        }
    }

    fn across(&self, radius: f64) -> i32 {
        self.lens.pixels(2.0 * radius).max(1)
    }
}

impl Painter for Pixels<'_> {
    fn land(&mut self, now: Steps) {
        scenery::draw(self.palette, now, self.lens, &mut self.canvas);
    }

    fn walls(&mut self) {
        let (lens, lawn) = (self.lens, self.lens.y(0.0));
        for y in 0..lawn.min(lens.height) {
            let colour = Colour::grey(if (lawn - y) % 4 == 0 { 6 } else { 10 });
            (self.canvas).span(lens.x(0.0) - lens.pixels(3.0), lens.x(0.0), y, colour);
            let right = lens.x(park::WIDTH);
            self.canvas.span(right, right + lens.pixels(3.0), y, colour);
        }
    }

    fn clock(&mut self, seconds: Steps) {
        clock::in_pixels(seconds, &mut self.canvas);
    }

    fn trampoline(&mut self, x: f64, is_pressed: bool) {
        let sprite = match is_pressed {
            true => sprites::PRESSED_TRAMPOLINE,
            false => sprites::TRAMPOLINE,
        };
        let lens = self.lens;
        sprite.draw(lens.x(x), lens.y(0.0), lens.scale, false, &mut self.canvas);
    }

    fn magnet(&mut self, at: Vec2) {
        let (x, base) = (self.lens.x(at.x), self.lens.y(at.y - 3.0));
        sprites::MAGNET.draw(x, base, self.lens.scale, false, &mut self.canvas);
    }

    fn porcupine(&mut self, x: f64, faces_right: bool) {
        let (x, base) = (self.lens.x(x), self.lens.y(0.0));
        sprites::PORCUPINE.draw(x, base, self.lens.scale, !faces_right, &mut self.canvas);
    }

    fn ball(&mut self, ball: &Ball) {
        let radius = f64::from(self.across(ball.radius)) / 2.0;
        let (colour, shine) = self.palette.balls[ball.colour];
        let light = vec2(-0.36, 0.36) * radius;
        self.stamp(ball.at, ball.radius, 0, |place, _| {
            let shines = ball.slab.is_none() && (place - light).length() < 0.27 * radius;
            (place.length() <= radius).then_some(if shines { shine } else { colour })
        });
        self.slab(ball);
    }

    fn slab(&mut self, ball: &Ball) {
        let Some(slab) = ball.slab else { return };
        let (reach, colour) = (ball.reach() * self.lens.scale, self.palette.slab);
        // A whole number of pixels thick along the nearer axis, which makes a clean line.
        let steepness = slab.along.x.abs().max(slab.along.y.abs());
        let thickness = f64::from(self.lens.pixels(1.2).max(1)) * steepness;
        self.stamp(ball.at, ball.radius, reach as i32, |place, _| {
            let is_on = (-0.5..0.5).contains(&(place.dot(slab.along.turned()) / thickness + 0.01));
            (is_on && place.dot(slab.along).abs() <= reach).then_some(colour)
        });
    }

    fn player(&mut self, figure: Figure) {
        let (radius, surface) = (f64::from(self.across(body::RADIUS)) / 2.0, self.lens.y(0.0));
        let eye = vec2(0.0, 0.57 * radius);
        self.stamp(figure.at, body::RADIUS, 0, |place, y| match () {
            () if place.length() > radius || radius > 2.0 && figure.is_mouth(place) => None,
            () if (place - eye).length() < 0.18 * radius => Some(Colour::BLACK),
            () if figure.is_hurt => Some(HURT_SKIN),
            () => Some(if y >= surface { WET_SKIN } else { SKIN }),
        });
    }

    fn particle(&mut self, at: Vec2, particle: Particle) {
        let colour = match particle {
            Particle::Field | Particle::Beam => self.palette.field,
            Particle::Spray => self.palette.water,
            Particle::Shard(colour) => self.palette.balls[colour].0,
        };
        self.stamp(at, 0.4, 0, |_, _| Some(colour));
    }
}
