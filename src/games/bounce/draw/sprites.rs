//! Small pictures, a character to a pixel.

use crate::screen::{Canvas, Colour};

pub struct Sprite {
    rows: &'static [&'static str],
    /// A character that is not here lets the picture behind show.
    colours: &'static [(u8, Colour)],
}

/// The porcupine, facing right.
pub const PORCUPINE: Sprite = Sprite {
    rows: &[
        ".q.q.q.q...",
        "q.b.b.b....",
        ".bbbbbbbf..",
        "qbbbbbbfef.",
        ".bbbbbbfffe",
        "..f...f....",
    ],
    colours: &[
        (b'q', Colour::WHITE),
        (b'b', Colour::rgb(2, 1, 1)),
        (b'f', Colour::rgb(5, 4, 3)),
        (b'e', Colour::BLACK),
    ],
};

pub const MAGNET: Sprite = Sprite {
    rows: &[
        "...rrrr...",
        ".rrrrrrrr.",
        "rrrr..rrrr",
        "rrr....rrr",
        "rrr....rrr",
        "rrr....rrr",
        "sss....sss",
        "sss....sss",
    ],
    colours: &[(b'r', Colour::rgb(4, 0, 0)), (b's', Colour::grey(23))],
};

const TRAMPOLINE_COLOURS: &[(u8, Colour)] = &[
    (b'm', Colour::rgb(5, 0, 4)),
    (b'e', Colour::WHITE),
    (b'l', Colour::grey(10)),
];

pub const TRAMPOLINE: Sprite = Sprite {
    rows: &[
        "eemmmmmmmmmmee",
        ".ll........ll.",
        ".l..........l.",
        "ll..........ll",
    ],
    colours: TRAMPOLINE_COLOURS,
};

pub const PRESSED_TRAMPOLINE: Sprite = Sprite {
    rows: &[
        "eem........mee",
        ".llmm....mmll.",
        ".l...mmmm...l.",
        "ll..........ll",
    ],
    colours: TRAMPOLINE_COLOURS,
};

pub const LOGO: [&str; 7] = [
    "#####.. .####.. ##..##. ##..##. .#####. ######",
    "##..##. ##..##. ##..##. ###.##. ##..... ##....",
    "##..##. ##..##. ##..##. ######. ##..... ##....",
    "#####.. ##..##. ##..##. ######. ##..... #####.",
    "##..##. ##..##. ##..##. ##.###. ##..... ##....",
    "##..##. ##..##. ##..##. ##..##. ##..... ##....",
    "#####.. .####.. .####.. ##..##. .#####. ######",
];

impl Sprite {
    /// Draws it `scale` times as large, standing on the row `base` around the column `middle`.
    pub fn draw(
        &self,
        middle: i32,
        base: i32,
        scale: f64,
        mirrored: bool,
        canvas: &mut Canvas<'_>,
    ) {
        let (cols, rows) = (self.rows[0].len() as i32, self.rows.len() as i32);
        let scaled = |size: i32| (f64::from(size) * scale).round().max(1.0) as i32;
        let (width, height) = (scaled(cols), scaled(rows));
        if !(-width..canvas.width() + width).contains(&middle) {
            return;
        }
        for y in 0..height {
            let row = self.rows[((2 * y + 1) * rows / (2 * height)) as usize].as_bytes();
            for x in 0..width {
                let col = (2 * x + 1) * cols / (2 * width);
                let letter = row[if mirrored { cols - 1 - col } else { col } as usize];
                if let Some(&(_, colour)) = self.colours.iter().find(|entry| entry.0 == letter) {
                    canvas.dot(middle - width / 2 + x, base - height + y, colour);
                }
            }
        }
    }
}
