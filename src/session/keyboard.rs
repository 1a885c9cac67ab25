//! Which keyboard the player has: the one that they chose, or the one that their keys show.

use crate::screen::Keyboard;
use crate::text::normalised;

/// The only key of a game that types ASCII under another script: Hebrew's in the place of `w`.
const HEBREW_UP: char = '\'';

#[derive(Default)]
pub struct KeyMap {
    chosen: Keyboard,
    /// The layout that the last letters came from, if that is another.
    seen: Option<Keyboard>,
}

impl KeyMap {
    pub fn keyboard(&self) -> Keyboard {
        self.seen.unwrap_or(self.chosen)
    }

    pub fn chosen(&self) -> Keyboard {
        self.chosen
    }

    pub fn choose(&mut self, keyboard: Keyboard) {
        (self.chosen, self.seen) = (keyboard, None);
    }

    /// The place of the key that has typed a character. A letter of another script tells its
    /// layout, so that needs no choosing. Any other character stands for itself.
    pub fn place(&mut self, typed: char) -> char {
        if typed.is_ascii_alphabetic() {
            self.seen.take_if(|seen| !seen.is_latin());
        }
        let keyboard = self.keyboard();
        if typed == HEBREW_UP && keyboard == Keyboard::QWERTY {
            return 'w';
        }
        let others = Keyboard::all().filter(|it| !typed.is_ascii() && !it.is_latin());
        let mut layouts = [keyboard, self.chosen].into_iter().chain(others);
        let Some((layout, place)) = layouts.find_map(|it| Some((it, it.place_of(typed)?))) else {
            let plain = normalised(&typed.to_string()).parse().ok();
            let typed = plain.unwrap_or(typed).to_ascii_lowercase();
            // A Latin layout can have a letter outside the places, where it must do nothing.
            let is_outside = typed.is_ascii_alphabetic() && keyboard.is_latin();
            return keyboard
                .place_of(typed)
                .unwrap_or(if is_outside { '?' } else { typed });
        };
        self.seen = Some(layout).filter(|&it| it != self.chosen);
        place
    }

    /// The places of a typed line's keys. A full stop is a wait on any keyboard.
    pub fn places(&mut self, line: &str) -> String {
        // One Arabic key types these two letters.
        let line = line.replace("لا", "ﻻ");
        line.chars()
            .map(|c| if c == '.' { c } else { self.place(c) })
            .collect()
    }

    /// Notes what the key in a place has typed. Only a browser tells both.
    pub fn observe(&mut self, place: char, typed: char) {
        let mut layouts = [self.keyboard()].into_iter().chain(Keyboard::all());
        self.seen = layouts
            .find(|it| it.place_of(typed) == Some(place))
            .or(self.seen);
    }
}
