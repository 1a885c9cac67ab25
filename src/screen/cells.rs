//! A grid for a web page, sent as its difference from the last one.

use serde::Serialize;

use super::grid::{CLUSTER, COVERED};
use super::{Colour, Grid, Size, Style, display_width};
use crate::text::right_to_left_runs;

/// What a page shows now.
#[derive(Default)]
pub struct Cells {
    shown: Option<Grid>,
}

/// What turns the last frame into the next. `docs/developers/web.md` has its form.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Patch {
    /// If a size is present, the page starts from an empty grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<Size>,
    /// Each changed row in full, with its number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<(usize, Vec<Span>)>,
    /// Triples of how many pixels to skip, how many to paint, and their colour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pixels: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

/// Text, its style and its columns. It is all ASCII, one cluster, or one right-to-left name.
#[derive(Debug, PartialEq, Serialize)]
struct Span(String, Style, usize);

impl Patch {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Cells {
    pub fn show(&mut self, grid: Grid) -> Patch {
        let (mut patch, size) = (Patch::default(), grid.size());
        let kept = self.shown.take().filter(|old| old.size() == size);
        let old = kept.unwrap_or_else(|| {
            patch.size = Some(size);
            Grid::new(size)
        });
        if patch.size.is_some() || old.title() != grid.title() {
            patch.title = Some(grid.title().into());
        }
        let mut painted = 0;
        for row in 0..size.rows {
            if !grid.same_text(&old, row, 0) {
                patch.rows.push((row, spans(&grid, row)));
            }
            let (was, is) = (old.pixels(row), grid.pixels(row));
            let colour = |pixels: &[Colour], at: usize| pixels.get(at).map_or(0, |c| c.0.into());
            let places = 0..if was == is { 0 } else { 2 * size.cols };
            for at in places.filter(|&at| colour(was, at) != colour(is, at)) {
                let (place, new) = (2 * size.cols * row + at, colour(is, at));
                match &mut patch.pixels[..] {
                    [.., len, last] if place == painted && *last == new => *len += 1,
                    _ => patch.pixels.extend([place - painted, 1, new]),
                }
                painted = place + 1;
            }
        }
        self.shown = Some(grid);
        patch
    }
}

fn spans(grid: &Grid, row: usize) -> Vec<Span> {
    let (glyphs, styles) = (grid.glyphs(row), grid.styles(row));
    let shows = |col: &usize| glyphs[*col] != b' ' || styles[*col].is_reverse();
    let used = (0..glyphs.len()).rfind(shows).map_or(0, |col| col + 1);
    let (mut spans, mut start) = (Vec::new(), 0);
    while start < used {
        let goes_on = |col: &usize| match glyphs[start] {
            CLUSTER | COVERED => glyphs[*col] == COVERED,
            _ => glyphs[*col].is_ascii() && styles[*col] == styles[start],
        };
        let name = (glyphs[start] == CLUSTER).then(|| right_to_left_cols(grid, row, start));
        let cols = (name.flatten()).unwrap_or(1 + (start + 1..used).take_while(goes_on).count());
        let text = grid.text_at(row, start..start + cols);
        spans.push(Span(text, styles[start], cols));
        start += cols;
    }
    spans
}

/// The width of the right-to-left name that starts at a cell, if one does. A page can join its
/// letters and put them in order only if they come in one piece.
fn right_to_left_cols(grid: &Grid, row: usize, col: usize) -> Option<usize> {
    let rest = grid.text_at(row, col..grid.size().cols);
    let run = right_to_left_runs(&rest).into_iter().next()?;
    (run.start == 0).then(|| display_width(&rest[run]).max(1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::seeded;

    const SIZE: Size = Size { cols: 8, rows: 3 };

    #[test]
    fn only_changed_rows_are_sent_and_a_cluster_stands_alone() {
        let (mut cells, mut grid) = (Cells::default(), Grid::new(SIZE));
        grid.text(0, 0, "top", Style::PLAIN);
        assert_eq!(cells.show(grid.clone()).size, Some(SIZE));
        assert!(cells.show(grid.clone()).is_empty());
        grid.text(1, 2, "a李é", Style::RED);
        let spans = json!([[" ", 0, 1], ["a", 1, 1], ["李", 1, 2], ["é", 1, 1]]);
        assert_eq!(json!(cells.show(grid)), json!({"rows": [[2, spans]]}));
    }

    #[test]
    fn a_right_to_left_name_is_one_span() {
        let mut grid = Grid::new(SIZE);
        grid.text(0, 0, "אב גד 95", Style::PLAIN);
        let spans = json!([["אב גד", 0, 5], [" 95", 0, 3]]);
        assert_eq!(
            json!(Cells::default().show(grid))["rows"],
            json!([[0, spans]])
        );
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn patches_add_up_to_the_last_picture(
            frames in prop::collection::vec((0..=3_usize, prop::collection::vec(0..3_u8, 48)), 1..5),
        ) {
            let (mut cells, mut page) = (Cells::default(), [0; 48]);
            for (rows, greys) in frames {
                let (mut grid, mut wanted) = (Grid::with_pixels(SIZE), [0; 48]);
                for (at, pixel) in grid.canvas(0..rows).unwrap().pixels.iter_mut().enumerate() {
                    *pixel = Colour::grey(greys[at]);
                    wanted[at] = pixel.0.into();
                }
                let mut at = 0;
                for stroke in cells.show(grid).pixels.chunks(3) {
                    at += stroke[0] + stroke[1];
                    page[at - stroke[1]..at].fill(stroke[2]);
                }
                prop_assert_eq!(page, wanted);
            }
        }
    }
}
