//! The countdown, in seven-segment digits.

use crate::games::bounce::Steps;
use crate::games::bounce::scene::HURRY;
use crate::screen::{Canvas, Colour, Grid, Style};

/// The lit segments of each digit. From bit 0 they go clockwise from the top, and
/// the last is the middle one.
const DIGITS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
/// Each segment's left, top, width and height, in a digit of 5 by 9.
const BARS: [[i32; 4]; 7] = [
    [1, 0, 3, 1],
    [4, 1, 1, 3],
    [4, 5, 1, 3],
    [1, 8, 3, 1],
    [0, 5, 1, 3],
    [0, 1, 1, 3],
    [1, 4, 3, 1],
];
/// Each segment's column and row, in a digit of 4 by 3.
const STROKES: [(usize, usize, &str); 7] = [
    (1, 0, "__"),
    (3, 1, "|"),
    (3, 2, "|"),
    (1, 2, "__"),
    (0, 2, "|"),
    (0, 1, "|"),
    (1, 1, "__"),
];

/// Each segment with its digit's place, and whether it is lit.
fn segments(seconds: Steps) -> impl Iterator<Item = (usize, usize, bool)> {
    let digits = [seconds / 10 % 10, seconds % 10].map(|digit| DIGITS[digit as usize]);
    (0..2).flat_map(move |place| (0..7).map(move |bit| (place, bit, digits[place] >> bit & 1 == 1)))
}

pub fn in_pixels(seconds: Steps, canvas: &mut Canvas<'_>) {
    let size = (canvas.height() / 42).min(canvas.width() / 80).max(1);
    let mut bar = |[left, top, width, height]: [i32; 4], colour: Colour| {
        for y in top * size..(top + height) * size {
            canvas.span(left * size, (left + width) * size, y, colour);
        }
    };
    bar([0, 0, 14, 11], Colour::grey(1));
    let glow = match seconds <= HURRY {
        true => Colour::rgb(5, 0, 0),
        false => Colour::rgb(1, 5, 2),
    };
    for (place, segment, lit) in segments(seconds) {
        let [left, top, width, height] = BARS[segment];
        let colour = if lit { glow } else { Colour::grey(3) };
        let left = 1 + 7 * place as i32 + left;
        bar([left, 1 + top, width, height], colour);
    }
}

pub fn in_letters(seconds: Steps, top: usize, grid: &mut Grid) {
    let colour = if seconds <= HURRY {
        Style::RED
    } else {
        Style::GREEN
    };
    (top..top + 3).for_each(|row| grid.shade(0, row, 12));
    for (place, segment, _) in segments(seconds).filter(|&(.., lit)| lit) {
        let (col, row, stroke) = STROKES[segment];
        grid.text(2 + 5 * place + col, top + row, stroke, colour.bold());
    }
}
