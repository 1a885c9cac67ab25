//! The line that a player at a terminal is typing.

use unicode_segmentation::UnicodeSegmentation;

use crate::screen::{Key, display_width};

#[derive(Debug)]
pub struct Editor {
    text: String,
    /// A byte offset into `text`.
    cursor: usize,
    pub max_bytes: usize,
    /// Whether characters were dropped since the player last took any back.
    overflowed: bool,
}

impl Editor {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            text: String::new(),
            cursor: 0,
            max_bytes,
            overflowed: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Empties the line and returns it, unless it lost its end: what is left of
    /// `right 12` could be `right 1`.
    pub fn take(&mut self) -> Option<String> {
        let old = std::mem::replace(self, Self::new(self.max_bytes));
        (!old.overflowed).then_some(old.text)
    }

    pub fn press(&mut self, key: Key) {
        let (before, after) = self.text.split_at(self.cursor);
        let back = || self.cursor - before.graphemes(true).next_back().map_or(0, str::len);
        let forward = || self.cursor + after.graphemes(true).next().map_or(0, str::len);
        match key {
            Key::Char(c) if self.text.len() + c.len_utf8() > self.max_bytes => {
                self.overflowed = true;
            }
            Key::Char(c) => {
                self.text.insert(self.cursor, c);
                self.cursor += c.len_utf8();
            }
            Key::Left | Key::Ctrl('b') => self.cursor = back(),
            Key::Right | Key::Ctrl('f') => self.cursor = forward(),
            Key::Home | Key::Ctrl('a') => self.cursor = 0,
            Key::End | Key::Ctrl('e') => self.cursor = self.text.len(),
            Key::Backspace => self.delete(back(), self.cursor),
            Key::Delete | Key::Ctrl('d') => self.delete(self.cursor, forward()),
            Key::Ctrl('u') => self.delete(0, self.cursor),
            Key::Ctrl('k') => self.delete(self.cursor, self.text.len()),
            Key::Ctrl('w') => {
                let word = before.trim_end().rfind(' ').map_or(0, |space| space + 1);
                self.delete(word, self.cursor);
            }
            _ => {}
        }
    }

    fn delete(&mut self, from: usize, to: usize) {
        self.text.drain(from..to);
        self.cursor = from;
        self.overflowed = false;
    }

    /// The text from where a field of `cols` columns starts, and the cursor's
    /// column in that field.
    pub fn view(&self, cols: usize) -> (&str, usize) {
        let (mut start, mut col) = (self.cursor, 0);
        for cluster in self.text[..self.cursor].graphemes(true).rev() {
            let width = display_width(cluster);
            if col + width >= cols {
                break;
            }
            (start, col) = (start - cluster.len(), col + width);
        }
        (&self.text[start..], col)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Key::*;

    fn typed(text: &str, keys: &[Key]) -> Editor {
        let mut editor = Editor::new(16);
        let keys = text.chars().map(Char).chain(keys.iter().copied());
        keys.for_each(|key| editor.press(key));
        editor
    }

    #[test]
    fn the_usual_editing_keys_work() {
        for (text, keys, expected) in [
            ("rigt 5", &[Left, Left, Left, Char('h')][..], "right 5"),
            ("xr5", &[Home, Delete, End, Char('0')], "r50"),
            ("李e\u{301}", &[Backspace], "李"),
            ("right 55 ", &[Ctrl('w')], "right "),
            ("abc", &[Left, Ctrl('u')], "c"),
            ("abc", &[Ctrl('a'), Right, Ctrl('k')], "a"),
            ("", &[Backspace, Delete, Left, Right, Ctrl('w')], ""),
        ] {
            assert_eq!(typed(text, keys).take().unwrap(), expected);
        }
    }

    #[test]
    fn a_line_that_lost_its_end_is_refused_unless_it_was_edited() {
        assert!(typed(&"a".repeat(16), &[]).take().is_some());
        assert!(typed(&"a".repeat(17), &[]).take().is_none());
        assert!(typed(&"a".repeat(17), &[Backspace]).take().is_some());
    }

    #[test]
    fn a_long_line_scrolls_to_keep_the_cursor_in_view() {
        assert_eq!(typed("abc李雷", &[]).view(6), ("c李雷", 5));
        assert_eq!(typed("abc李雷", &[Home]).view(6), ("abc李雷", 0));
    }
}
