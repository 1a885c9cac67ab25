//! Keyboard layouts. A game's keys go by their places, which are named as on QWERTY.

use std::borrow::Cow;

/// The places of the letter keys, row by row.
const PLACES: &str = "qwertyuiopasdfghjklzxcvbnm";

/// Each layout's name, and what it types at the [`PLACES`]. The database stores a layout's index.
/// Where two layouts have one letter in different places, the earlier is assumed until the other
/// is chosen.
const LAYOUTS: [(&str, &str); 16] = [
    ("qwerty", PLACES),
    ("azerty", "azertyuiopqsdfghjklwxcvbn,"),
    ("qwertz", "qwertzuiopasdfghjklyxcvbnm"),
    ("dvorak", "',.pyfgcrlaoeuidhtn;qjkxbm"),
    ("colemak", "qwfpgjluy;arstdhneizxcvbkm"),
    ("bepo", "bépoè^vdljauie,ctsràyx.k'q"),
    ("turkish-f", "fgğıodrnhpuieaütkmljövcçzs"),
    ("russian", "йцукенгшщзфывапролдячсмить"),
    ("ukrainian", "йцукенгшщзфівапролдячсмить"),
    ("bulgarian", ",уеишщксдзьяаожгтнвюйъэфхп"),
    ("serbian", "љњертзуиопасдфгхјклжџцвбнм"),
    ("greek", ";ςερτυθιοπασδφγηξκλζχψωβνμ"),
    ("hebrew", "/'קראטוןםפשדגכעיחלךזסבהנמצ"),
    ("arabic", "ضصثقفغعهخحشسيبلاتنمئءؤرﻻىة"),
    ("persian", "ضصثقفغعهخحشسیبلاتنمظطزرذدپ"),
    ("thai", "ๆไำพะัีรนยฟหกดเ้่าสผปแอิืท"),
];
/// The layouts from this one on have no Latin letters.
const FIRST_OTHER_SCRIPT: u8 = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keyboard(u8);

impl Keyboard {
    pub const QWERTY: Self = Self(0);
    pub const AZERTY: Self = Self(1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..LAYOUTS.len() as u8).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = match name {
            "us" | "uk" | "english" | "default" => "qwerty",
            "french" | "belgian" => "azerty",
            "german" => "qwertz",
            "bépo" => "bepo",
            "cyrillic" => "russian",
            name => name,
        };
        Self::all().find(|it| it.name() == name.replace(' ', "-"))
    }

    pub fn name(self) -> &'static str {
        LAYOUTS[usize::from(self.0)].0
    }

    pub fn index(self) -> u8 {
        self.0
    }

    pub fn is_latin(self) -> bool {
        self.0 < FIRST_OTHER_SCRIPT
    }

    /// Each place with what it types.
    fn keys(self) -> impl Iterator<Item = (char, char)> {
        PLACES.chars().zip(LAYOUTS[usize::from(self.0)].1.chars())
    }

    /// The place of the key that types a character, in either case.
    pub fn place_of(self, typed: char) -> Option<char> {
        let typed = typed.to_lowercase().next()?;
        self.keys().find(|key| key.1 == typed).map(|key| key.0)
    }

    /// What the key in a place types.
    pub fn label(self, place: char) -> char {
        self.keys()
            .find(|key| key.0 == place)
            .map_or(place, |key| key.1)
    }

    /// A text with this layout's keys in it, where it has their places in braces, like `{w a s d}`.
    pub fn name_keys(self, text: &str) -> Cow<'_, str> {
        if !text.contains('{') {
            return text.into();
        }
        let mut parts = text.split('{');
        let mut named = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let is_places =
                |it: &(&str, &str)| it.0.chars().all(|c| " .".contains(c) || PLACES.contains(c));
            let (places, rest) = match part.split_once('}').filter(is_places) {
                Some(marked) => marked,
                None => {
                    named.push('{');
                    ("", part)
                }
            };
            named.extend(
                places
                    .chars()
                    .map(|place| self.label(place))
                    .chain(rest.chars()),
            );
        }
        named.into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_layout_has_one_character_for_each_place() {
        for (name, keys) in LAYOUTS {
            let different = HashSet::<char>::from_iter(keys.chars()).len();
            assert_eq!((keys.chars().count(), different), (26, 26), "{name}");
            let has_latin = keys.contains(|c: char| c.is_ascii_alphabetic());
            assert_eq!(Keyboard::named(name).unwrap().is_latin(), has_latin);
        }
    }

    #[test]
    fn only_places_in_braces_are_renamed() {
        let named = Keyboard::AZERTY.name_keys("\"{\" a {w a s d}: move, like {aa.}");
        assert_eq!(named, "\"{\" a z q s d: move, like qq.");
    }
}
