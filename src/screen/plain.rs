//! A grid as plain lines, for clients that are not terminals.

use super::Grid;
use crate::text::isolated;

/// Writes the grid's rows, down to its last one with text.
pub fn write_rows(grid: &Grid, out: &mut Vec<u8>) {
    for row in 0..grid.rows_used() {
        grid.write(row, 0..grid.cols_used(row), out);
        out.extend_from_slice(b"\r\n");
    }
}

/// Writes one line. It ends in CR LF, as a bare LF makes a staircase in a raw
/// terminal.
pub fn write_line(text: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(isolated(text).as_bytes());
    out.extend_from_slice(b"\r\n");
}
