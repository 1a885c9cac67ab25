//! What lies behind the game in pixels: noon, dusk and night, a level each.
//!
//! Colours lie in level bands, which stay the same while the picture pans.

use crate::games::bounce::balls::COLOURS;
use crate::games::bounce::park::{self, POND};
use crate::games::bounce::{Steps, seconds};
use crate::games::camera::Lens;
use crate::screen::{Canvas, Colour};

pub struct Palette {
    /// The bands of the sky, from the top.
    sky: [Colour; 5],
    /// Without clouds, there are stars.
    clouds: Option<Colour>,
    hills: Colour,
    grass: Colour,
    soil: Colour,
    stones: Colour,
    pub water: Colour,
    foam: Colour,
    pub field: Colour,
    pub slab: Colour,
    /// Each ball's colour, and the colour of its shine.
    pub balls: [(Colour, Colour); COLOURS],
}

/// A colour by its three digits for red, green and blue.
const fn rgb(digits: u16) -> Colour {
    let (red, green, blue) = (digits / 100, digits / 10 % 10, digits % 10);
    Colour::rgb(red as u8, green as u8, blue as u8)
}

const fn ball(body: u16, shine: u16) -> (Colour, Colour) {
    (rgb(body), rgb(shine))
}

const BRIGHT_BALLS: [(Colour, Colour); COLOURS] = [
    ball(511, 544),
    ball(530, 554),
    ball(251, 454),
    ball(514, 545),
    ball(44, 455),
    ball(325, 545),
];

pub const PALETTES: [Palette; 3] = [
    Palette {
        sky: [rgb(135), rgb(135), rgb(245), rgb(245), rgb(345)],
        clouds: Some(rgb(555)),
        hills: rgb(243),
        grass: rgb(130),
        soil: rgb(210),
        stones: rgb(321),
        water: rgb(25),
        foam: rgb(455),
        field: rgb(400),
        slab: Colour::grey(3),
        balls: [
            ball(500, 533),
            ball(520, 543),
            ball(30, 353),
            ball(503, 535),
            ball(14, 235),
            ball(204, 435),
        ],
    },
    Palette {
        sky: [rgb(1), rgb(102), rgb(202), rgb(312), rgb(521)],
        clouds: Some(rgb(213)),
        hills: rgb(101),
        grass: rgb(120),
        soil: rgb(100),
        stones: rgb(211),
        water: rgb(114),
        foam: rgb(534),
        field: rgb(355),
        slab: rgb(555),
        balls: BRIGHT_BALLS,
    },
    Palette {
        sky: [Colour::grey(1), rgb(1), rgb(1), rgb(2), rgb(13)],
        clouds: None,
        hills: Colour::grey(2),
        grass: rgb(21),
        soil: Colour::grey(4),
        stones: Colour::grey(8),
        water: rgb(13),
        foam: rgb(235),
        field: rgb(415),
        slab: rgb(555),
        balls: BRIGHT_BALLS,
    },
];

pub fn draw(palette: &Palette, now: Steps, lens: Lens, canvas: &mut Canvas<'_>) {
    let (lawn, turf) = (lens.y(0.0), lens.pixels(2.0).max(1));
    for y in 0..lens.height {
        let colour = match y - lawn {
            ..0 => palette.sky[(y / 2 * 2 * 6 / lens.height).min(4) as usize],
            depth if depth < turf => palette.grass,
            _ => palette.soil,
        };
        canvas.span(0, lens.width, y, colour);
    }
    match palette.clouds {
        Some(colour) => clouds(colour, lens, canvas),
        None => {
            stars(lens, canvas);
            moon(lens, canvas);
        }
    }
    hills(palette.hills, lens, canvas);
    for stone in -10..17 {
        let (x, y) = (f64::from(stone * 43), f64::from(stone * 3 % 4).abs());
        let (left, top) = (lens.x(x), lens.y(-4.0 - y));
        for y in top..top + lens.pixels(1.0) {
            canvas.span(left, left + lens.pixels(2.0), y, palette.stones);
        }
    }
    water(palette, now, lens, canvas);
}

/// The `x` of a column in a layer that pans `depth` times slower, and never zooms.
fn far(x: i32, depth: i32, lens: Lens) -> f64 {
    f64::from(x + lens.left.div_euclid(depth)) / grain(lens)
}

/// The pixels to a unit of what is far away.
fn grain(lens: Lens) -> f64 {
    (f64::from(lens.height) / 48.0).max(1.0)
}

fn hills(colour: Colour, lens: Lens, canvas: &mut Canvas<'_>) {
    let lawn = lens.y(0.0);
    for x in 0..lens.width {
        let far = far(x, 4, lens);
        let height = 5.5 + 3.0 * (far / 13.0).sin() + 1.5 * (far / 7.3 + 1.0).sin();
        for y in lawn - (height * grain(lens).min(lens.scale)) as i32..lawn {
            canvas.dot(x, y, colour);
        }
    }
}

/// Clouds are flat underneath, so that none is taken for a ball.
fn clouds(colour: Colour, lens: Lens, canvas: &mut Canvas<'_>) {
    const APART: f64 = 47.0;
    /// Each puff's middle, half width and height.
    const PUFFS: [(f64, f64, f64); 2] = [(7.0, 7.0, 2.6), (11.0, 4.5, 4.4)];
    for x in 0..lens.width {
        let far = far(x, 8, lens) + 12.0;
        let height = |(middle, half, height): (f64, f64, f64)| {
            let across = (far.rem_euclid(APART) - middle) / half;
            height * (1.0 - across * across).max(0.0).sqrt()
        };
        let height = PUFFS.map(height).into_iter().fold(0.0, f64::max);
        let base = (6.0 + 4.0 * far.div_euclid(APART).rem_euclid(2.0)) * grain(lens);
        for up in 1..=(height * grain(lens)) as i32 {
            canvas.dot(x, base as i32 - up, colour);
        }
    }
}

fn stars(lens: Lens, canvas: &mut Canvas<'_>) {
    for star in 0..lens.width * lens.height / 200 {
        // Steps by irrational parts of the picture, which never line up.
        let place =
            |step: f64, size: i32| (f64::from(star * star + star) * step).fract() * f64::from(size);
        let x = place(0.754_877, lens.width) as i32;
        let y = place(0.569_84, lens.height) as i32;
        if y < lens.y(0.0) {
            canvas.dot(x, y, Colour::grey(5 + 3 * (star % 3) as u8));
        }
    }
}

/// The moon is a crescent, so that it is not taken for a ball.
fn moon(lens: Lens, canvas: &mut Canvas<'_>) {
    let radius = (4.0 * grain(lens)) as i32;
    let is_within = |x: i32, y: i32| x * x + y * y <= radius * (radius + 1);
    for (x, y) in (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y))) {
        if is_within(x, y) && !is_within(x + radius / 2, y + radius / 4) {
            canvas.dot(lens.width * 7 / 8 + x, radius + 2 + y, Colour::grey(17));
        }
    }
}

fn water(palette: &Palette, now: Steps, lens: Lens, canvas: &mut Canvas<'_>) {
    let (surface, drift) = (lens.y(0.0), f64::from(now / seconds(0.4)));
    let (left, right) = (POND.x - POND.half_width, POND.x + POND.half_width);
    for x in lens.x(left).max(0)..lens.x(right).min(lens.width) {
        let world_x = lens.world_x(x);
        for y in surface..lens.y(park::ground(world_x)) {
            canvas.dot(x, y, palette.water);
        }
        if (world_x + drift).rem_euclid(11.0) < 4.0 {
            canvas.dot(x, surface, palette.foam);
        }
    }
}
