//! A world of cells that a player can point at, with the mouse or a cursor.

use super::Action;
use crate::screen::{Key, Point};

/// What a player wants of the cell that they point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Steps onto the cell, which must be next to known ground.
    Go,
    /// Like `Go`, but heads for a cell that is further off.
    Walk,
    /// Heads for the cell as far as that takes no reasoning, so it is never a guess.
    Approach,
    Flag,
}

/// A cell is given by its row and column in the world, counted from 0.
pub trait Field {
    fn player(&self) -> Point;

    /// The bottom right corner.
    fn last_cell(&self) -> Point;

    /// The cell that is drawn at a point of the screen.
    fn cell_at(&self, point: Point) -> Option<Point>;

    /// Where on the screen a cell is drawn.
    fn point_of(&self, cell: Point) -> Point;

    /// The cell that a player has typed, or why the text names none.
    fn read_cell(&self, text: &str) -> Result<Point, String>;

    fn read_aim(&self, aim: Aim, cell: Point) -> Result<Vec<Action>, String>;

    /// Whether the player has gone away from a hint, which asking again would only repeat.
    fn has_left_hint(&self) -> bool;

    /// A sentence on what the player knows of a cell.
    fn describe(&self, cell: Point) -> String;

    /// Where an arrow key takes a cursor.
    fn beside(&self, Point { col, row }: Point, key: Key) -> Point {
        let last = self.last_cell();
        let (col, row) = match key {
            Key::Left => (col.saturating_sub(1), row),
            Key::Right => (last.col.min(col + 1), row),
            Key::Up => (col, row.saturating_sub(1)),
            Key::Down => (col, last.row.min(row + 1)),
            _ => (col, row),
        };
        Point { col, row }
    }
}
