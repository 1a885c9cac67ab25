//! One viewer's look at a world that is larger than the window. No run has a
//! camera, so no camera can change a run.

use std::ops::Range;

use super::plane::{Vec2, vec2};
use crate::screen::{Key, Point};

const ZOOM_FACTOR: f64 = 1.25;
const MAX_ZOOM: i8 = 5;
/// An arrow key pans by this part of the picture.
const PAN: f64 = 1.0 / 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    zoom: i8,
    /// The `x` of the picture's middle.
    middle: Option<f64>,
    /// How far the viewer has panned up.
    lift: f64,
    /// The arrows that were pressed since the last picture.
    arrows: Option<Vec2>,
    /// Where the subject was at the last pan. Until it moves on, it may be out of sight.
    parked: Option<Vec2>,
    lens: Option<Lens>,
}

/// What there is to look at, in the world's units.
pub struct Scene {
    /// The corners of all that can be seen.
    pub low: Vec2,
    pub high: Vec2,
    /// What the camera follows.
    pub subject: Vec2,
    /// A window with more pixels than this each way magnifies the scene.
    pub room: Vec2,
}

/// From the world to a picture's pixels, which are a column wide and half a row high.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Pixels to a unit.
    pub scale: f64,
    pub width: i32,
    pub height: i32,
    /// The grid's row at which the picture begins.
    pub top_row: i32,
    /// The picture's edges, in whole pixels from the world's origin, so that what
    /// stands still keeps its shape.
    pub left: i32,
    bottom: i32,
}

impl Camera {
    /// Prepares for another run, and keeps only the zoom.
    pub fn reset(&mut self) {
        *self = Self {
            zoom: self.zoom,
            ..Self::default()
        };
    }

    /// Zooms or pans, and tells whether the key is one for that.
    pub fn press(&mut self, key: Key) -> bool {
        match key {
            Key::Char('+' | '=') | Key::WheelUp => self.zoom = (self.zoom + 1).min(MAX_ZOOM),
            Key::Char('-' | '_') | Key::WheelDown => self.zoom = (self.zoom - 1).max(-MAX_ZOOM),
            Key::Left => self.pan(-1.0, 0.0),
            Key::Right => self.pan(1.0, 0.0),
            Key::Up => self.pan(0.0, 1.0),
            Key::Down => self.pan(0.0, -1.0),
            _ => return false,
        }
        true
    }

    fn pan(&mut self, right: f64, up: f64) {
        // The limit is further than any world reaches.
        let sum = |old: f64, new: f64| (old + new).clamp(-999.0, 999.0);
        let old = self.arrows.unwrap_or_default();
        self.arrows = Some(vec2(sum(old.x, right), sum(old.y, up)));
    }

    /// The place that the last picture has at a cell, or at its nearest edge.
    pub fn place(&self, cell: Point) -> Option<Vec2> {
        let lens = self.lens?;
        let within = |value: f64, size: i32| value.clamp(0.0, f64::from(size));
        let down = 2.0 * (cell.row as f64 - f64::from(lens.top_row)) + 1.0;
        let x = within(cell.col as f64 + 0.5, lens.width) + f64::from(lens.left);
        let y = f64::from(lens.bottom + lens.height) - within(down, lens.height);
        Some(vec2(x, y) * (1.0 / lens.scale))
    }

    /// Frames a picture of some columns and rows, with the subject away from its edges.
    pub fn aim(&mut self, scene: &Scene, cols: usize, rows: Range<usize>) -> Lens {
        let (width, height) = (cols as i32, 2 * rows.len() as i32);
        let fit = (f64::from(width) / scene.room.x).min(f64::from(height) / scene.room.y);
        let scale = fit.max(1.0) * ZOOM_FACTOR.powi(self.zoom.into());
        let pixels = |units: f64| (units * scale).round() as i32;
        let mut middle = self.middle.unwrap_or(scene.subject.x);
        if let Some(arrows) = self.arrows.take() {
            middle += arrows.x * PAN * f64::from(width) / scale;
            self.lift += arrows.y * PAN * f64::from(height) / scale;
            self.parked = Some(scene.subject);
        }
        (self.parked).take_if(|at| (*at - scene.subject).length() > 1.0);

        let (floor, ceiling) = (pixels(scene.low.y), pixels(scene.high.y) - height);
        let mut left = pixels(middle) - width / 2;
        // At any zoom, most of the picture is above the world's origin.
        let rest = floor.max(-height / 4);
        let mut bottom = (rest + pixels(self.lift)).min(ceiling).max(floor);
        self.lift = f64::from(bottom - rest) / scale;
        if self.parked.is_none() {
            let (x, y) = (pixels(scene.subject.x), pixels(scene.subject.y));
            left = left.clamp(x - width + width / 3, x - width / 3);
            bottom = bottom.clamp(y - height + height / 7, y - height / 5);
        }
        let (first, last) = (pixels(scene.low.x), pixels(scene.high.x) - width);
        left = match first <= last {
            true => left.clamp(first, last),
            false => (first + last) / 2,
        };
        self.middle = Some(f64::from(left + width / 2) / scale);
        *self.lens.insert(Lens {
            scale,
            width,
            height,
            top_row: rows.start as i32,
            left,
            bottom: bottom.min(ceiling).max(floor),
        })
    }
}

impl Lens {
    /// A length, in whole pixels.
    pub fn pixels(&self, units: f64) -> i32 {
        (units * self.scale).round() as i32
    }

    /// The first column of pixels to the right of a place.
    pub fn x(&self, x: f64) -> i32 {
        self.pixels(x) - self.left
    }

    /// The first row of pixels below a height.
    pub fn y(&self, y: f64) -> i32 {
        self.bottom + self.height - self.pixels(y)
    }

    /// The world's `x` in the middle of a column.
    pub fn world_x(&self, x: i32) -> f64 {
        (f64::from(x + self.left) + 0.5) / self.scale
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn aim(camera: &mut Camera, x: f64, y: f64) -> Lens {
        let scene = Scene {
            low: vec2(0.0, -10.0),
            high: vec2(300.0, 90.0),
            subject: vec2(x, y),
            room: vec2(100.0, 50.0),
        };
        camera.aim(&scene, 90, 1..21)
    }

    #[test]
    fn it_pans_by_itself_only_near_an_edge() {
        let mut camera = Camera::default();
        let lefts = [150.0, 165.0, 175.0, 145.0, 140.0, 1.0, 299.0];
        let lefts = lefts.map(|x| aim(&mut camera, x, 0.0).left);
        assert_eq!(lefts, [105, 105, 115, 115, 110, 0, 210]);
        let grounds = [0.0, 20.0, 50.0, 0.0].map(|y| aim(&mut camera, 9.0, y).y(0.0));
        assert_eq!(grounds, [30, 30, 55, 30]);
    }

    #[test]
    fn arrows_pan_away_from_the_subject_until_it_moves() {
        let mut camera = Camera::default();
        aim(&mut camera, 45.0, 0.0);
        for key in [[Key::Right; 8], [Key::Up; 8]].concat() {
            camera.press(key);
        }
        let away = aim(&mut camera, 45.0, 0.0);
        assert_eq!((away.x(45.0), away.y(0.0)), (-45, 70));
        assert_eq!(aim(&mut camera, 45.5, 0.0).left, away.left);
        let back = aim(&mut camera, 47.0, 0.0);
        assert_eq!((back.x(47.0), back.y(0.0)), (30, 32));
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn any_keys_leave_a_moving_subject_in_sight_and_under_the_mouse(
            keys in prop::collection::vec(prop::sample::select(vec![
                Key::Left, Key::Right, Key::Up, Key::Down, Key::WheelUp, Key::WheelDown,
            ]), 0..300),
            (x, y) in (5.0..290.0, 0.0..80.0),
        ) {
            let mut camera = Camera::default();
            for key in keys {
                camera.press(key);
                aim(&mut camera, x + 5.0, y);
            }
            let lens = aim(&mut camera, x, y);
            prop_assert!((0.3..3.1).contains(&lens.scale));
            prop_assert!((0..90).contains(&lens.x(x)) && (0..40).contains(&lens.y(y)));
            let (col, row) = (lens.x(x) as usize, 1 + lens.y(y) as usize / 2);
            let place = camera.place(Point { col, row }).unwrap();
            prop_assert!((place - vec2(x, y)).length() * lens.scale < 2.0);
        }
    }
}
