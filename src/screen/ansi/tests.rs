use proptest::prelude::*;

use super::*;
use crate::screen::{Colour, Size, write_rows};
use crate::testing::seeded;

const SIZE: Size = Size { cols: 20, rows: 3 };

fn grids() -> impl Strategy<Value = Grid> {
    let style = prop::sample::select(vec![Style::PLAIN, Style::RED.bold(), Style::DIM.reverse()]);
    let row = prop::collection::vec(("[ ab]{0,9}|[a 李雷é]{0,4}", style), 0..4);
    prop::collection::vec(row, SIZE.rows).prop_map(|rows| {
        let mut grid = Grid::new(SIZE);
        for (row, pieces) in rows.iter().enumerate() {
            let mut col = 0;
            for (text, style) in pieces {
                col = grid.text(col, row, text, *style);
            }
        }
        grid
    })
}

fn emulate(frames: &[Grid]) -> avt::Terminal {
    let mut out = Vec::new();
    let mut terminal = Terminal::enter(&mut out);
    for grid in frames {
        terminal.show(grid.clone(), Point { col: 3, row: 2 }, &mut out);
    }
    let mut emulator = avt::Terminal::new(SIZE.cols, SIZE.rows).unwrap();
    emulator.feed(std::str::from_utf8(&out).unwrap());
    emulator
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn differences_show_what_a_whole_frame_and_plain_rows_show(
        frames in prop::collection::vec(grids(), 1..5),
    ) {
        let last = &frames[frames.len() - 1..];
        let (patched, whole) = (emulate(&frames), emulate(last));
        let mut plain = Vec::new();
        write_rows(&last[0], &mut plain);
        let plain = String::from_utf8(plain).unwrap();
        let mut lines = plain.lines();
        for (a, b) in patched.screen().visible_rows().zip(whole.screen().visible_rows()) {
            prop_assert_eq!(a.cells(), b.cells());
            let text = a.text();
            prop_assert_eq!(text.trim_end(), lines.next().unwrap_or(""));
        }
        prop_assert_eq!((patched.cursor().col, patched.cursor().row), (3, 2));
    }

    #[test]
    fn an_unchanged_frame_sends_nothing(grid in grids()) {
        let mut terminal = Terminal::enter(&mut Vec::new());
        terminal.show(grid.clone(), Point::default(), &mut Vec::new());
        let mut out = Vec::new();
        terminal.show(grid, Point::default(), &mut out);
        prop_assert!(out.is_empty());
    }
}

/// Some rows of pixels in three colours, with text over them and under them.
fn pictures() -> impl Strategy<Value = Grid> {
    let colours = prop::sample::select(vec![Colour::BLACK, Colour::rgb(5, 1, 0), Colour::grey(9)]);
    let spans = prop::collection::vec((-2..22, 0..9, 0..6, colours), 0..20);
    let style = prop::sample::select(vec![Style::PLAIN, Style::RED.bold().reverse()]);
    let texts = prop::collection::vec((0..20_usize, 0..3_usize, "[a ]{0,5}", style), 0..4);
    (0..=SIZE.rows, spans, texts).prop_map(|(rows, spans, texts)| {
        let mut grid = Grid::with_pixels(SIZE);
        let mut canvas = grid.canvas(0..rows).unwrap();
        (0..6).for_each(|y| canvas.span(0, 20, y, Colour::WHITE));
        for (left, len, y, colour) in spans {
            canvas.span(left, left + len, y, colour);
        }
        for (col, row, text, style) in texts {
            grid.text(col, row, &text, style);
        }
        grid
    })
}

/// What the eye sees of each cell: a letter if any, and two colours.
fn looks(terminal: &avt::Terminal) -> Vec<(char, Option<avt::Color>, Option<avt::Color>)> {
    let look = |cell: &avt::Cell| {
        let (ink, paper) = (cell.pen().foreground(), cell.pen().background());
        match cell.char() {
            '▀' => (' ', ink, paper),
            ' ' => (' ', paper, paper),
            letter => (letter, ink, paper),
        }
    };
    let rows = terminal.screen().visible_rows();
    rows.flat_map(|row| row.cells().iter().map(look)).collect()
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn differences_of_pictures_show_every_pixel(
        before in prop::collection::vec(prop_oneof![pictures(), pictures(), grids()], 0..4),
        last in pictures(),
    ) {
        let whole = [last.clone()];
        let seen = looks(&emulate(&[&before[..], &whole].concat()));
        prop_assert_eq!(&seen, &looks(&emulate(&whole)));
        for (index, seen) in seen.into_iter().enumerate() {
            let (row, col) = (index / SIZE.cols, index % SIZE.cols);
            let pixel = |at| last.pixels(row).get(at).map(|c: &Colour| avt::Color::Indexed(c.0));
            if last.glyphs(row)[col] == b' ' && last.styles(row)[col] == Style::PLAIN {
                prop_assert_eq!(seen, (' ', pixel(col), pixel(SIZE.cols + col)));
            }
        }
    }
}

#[test]
fn a_title_cannot_end_its_sequence() {
    let (mut grid, mut out) = (Grid::new(SIZE), Vec::new());
    grid.set_title("a\x07\x1b\\\u{9c}b");
    Terminal::default().show_title(&grid, &mut out);
    let out = String::from_utf8(out).unwrap();
    assert!(out.contains("\x1b]2;a??\\?b\x07"));
}
