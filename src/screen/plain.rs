//! A grid as plain lines, for clients that are not terminals.

use super::{Grid, Style};
use crate::text::isolated;

/// A MUD client is no full terminal, so it gets the reset in its longest form.
const RESET: &[u8] = b"\x1b[0m";

/// Writes the grid's rows, down to its last one with text.
pub fn write_rows(grid: &Grid, out: &mut Vec<u8>) {
    for row in 0..grid.rows_used() {
        grid.write(row, 0..grid.cols_used(row), out);
        out.extend_from_slice(b"\r\n");
    }
}

/// Like [`write_rows`], with the sequences for colour and emphasis and no others.
pub fn write_coloured_rows(grid: &Grid, out: &mut Vec<u8>) {
    for row in 0..grid.rows_used() {
        let (mut col, mut pen) = (0, Style::PLAIN);
        for run in grid.styles(row)[..grid.cols_used(row)].chunk_by(Style::eq) {
            match (std::mem::replace(&mut pen, run[0]), run[0]) {
                (Style::PLAIN, Style::PLAIN) => {}
                (_, Style::PLAIN) => out.extend_from_slice(RESET),
                (old, new) => new.select(old, out),
            }
            grid.write(row, col..col + run.len(), out);
            col += run.len();
        }
        if pen != Style::PLAIN {
            out.extend_from_slice(RESET);
        }
        out.extend_from_slice(b"\r\n");
    }
}

/// Writes one line. It ends in CR LF, as a bare LF makes a staircase in a raw
/// terminal.
pub fn write_line(text: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(isolated(text).as_bytes());
    out.extend_from_slice(b"\r\n");
}
