//! Prints rows in columns.

use std::io::{self, Write};

use crate::screen::{display_width, padded};
use crate::text::isolated;

/// Writes rows under their titles. A title that ends in a space is for numbers,
/// which are aligned to the right.
pub fn write_table(
    titles: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    out: &mut impl Write,
) -> io::Result<()> {
    let header: Vec<String> = titles.iter().map(|title| title.trim().into()).collect();
    let lines: Vec<_> = std::iter::once(header).chain(rows).collect();
    let width = |column: usize| lines.iter().map(|row| display_width(&row[column])).max();
    let widths: Vec<_> = (0..titles.len()).filter_map(width).collect();
    lines.iter().try_for_each(|row| {
        let cells = row.iter().zip(titles).zip(&widths);
        let cells = cells.map(|((cell, title), &width)| match title.ends_with(' ') {
            true => format!("{cell:>width$}"),
            false => padded(&cell.replace('\n', " "), width),
        });
        let line = cells.collect::<Vec<_>>().join("  ");
        writeln!(out, "{}", isolated(line.trim_end()))
    })
}
