//! What is remembered of a name, a seat or a class's student, beside their runs.

use rusqlite::{Result, Row};

use crate::games::CourseProgress;
use crate::screen::Keyboard;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub lessons: CourseProgress,
    /// They play in `mode speech`.
    pub speech: bool,
    pub keyboard: Keyboard,
}

impl Profile {
    /// Reads the column `lessons`, and `preferences` after it.
    pub(super) fn from_row(row: &Row<'_>, column: usize) -> Result<Self> {
        let byte = |column: usize| row.get::<_, i64>(column).map(|bits| bits as u8);
        let preferences = byte(column + 1)?;
        let keyboard = Keyboard::all().find(|it| it.index() == preferences >> 1);
        Ok(Self {
            lessons: CourseProgress(byte(column)?),
            speech: preferences & 1 == 1,
            keyboard: keyboard.unwrap_or_default(),
        })
    }

    /// The value of the column `preferences`.
    pub(super) fn preferences(self) -> u8 {
        self.keyboard.index() << 1 | u8::from(self.speech)
    }
}
