//! Compares students' names, and finds the one that a teacher has typed.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::StudentName;
use crate::text::{is_joiner, parse_whole};

/// What keyboards and lists have for an apostrophe, the Hawaiian ʻokina among them.
const APOSTROPHES: &str = "`´ʹʻʼʽʾʿ‘’‛′ꞌ";
/// Letters that have no accent to take off, with what is typed for them.
const SPELLINGS: [(char, &str); 9] = [
    ('ø', "o"),
    ('ł', "l"),
    ('đ', "d"),
    ('ð', "d"),
    ('ħ', "h"),
    ('ı', "i"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('þ', "th"),
];

impl StudentName {
    /// A name as it is compared: without its case and its joiners, and with plain signs.
    pub fn key(name: &str) -> String {
        let plain = |c: char| match c {
            _ if APOSTROPHES.contains(c) => '\'',
            '\u{2010}'..='\u{2014}' => '-',
            _ => c,
        };
        let letters = name.chars().filter(|&c| !is_joiner(c)).map(plain);
        letters.default_case_fold().nfkc().collect()
    }

    /// A name's words in any order, without case, accents or apostrophes: a teacher types in a hurry.
    pub fn words(name: &str) -> Vec<String> {
        sorted_words(&unaccented(name))
    }

    /// The indexes of the names that `who` fits best: as a seat's number, as the whole name, or
    /// else as some of its words. Accents count only where they tell two students apart.
    pub fn find(who: &str, names: &[&str]) -> Vec<usize> {
        if let Some(seat) = parse_whole::<usize>(who.trim().trim_start_matches('#')) {
            return (0..names.len()).filter(|n| n + 1 == seat).collect();
        }
        let is_whole: Fit = |typed, name| {
            // Chinese and Japanese names are typed without their space.
            sorted_words(typed) == sorted_words(name) || typed == name.replace(' ', "")
        };
        let is_part: Fit = |typed, name| {
            let words = sorted_words(name);
            typed.contains(char::is_alphabetic)
                && sorted_words(typed).iter().all(|it| words.contains(it))
        };
        let found = |(fits, fold): (Fit, fn(&str) -> String)| {
            let typed = fold(who.trim());
            let all = (0..names.len()).filter(|&n| fits(&typed, &fold(names[n])));
            Some(Vec::from_iter(all)).filter(|all| !all.is_empty())
        };
        let is_accented = !Self::key(who).is_ascii();
        let ways = [
            (is_whole, Self::key as fn(&str) -> String),
            (is_whole, unaccented),
            // Part of a name, typed with no accent, finds both: `Jose` is Jose Lima or José Ruiz.
            (is_part, if is_accented { Self::key } else { unaccented }),
            (is_part, unaccented),
        ];
        ways.into_iter().find_map(found).unwrap_or_default()
    }
}

/// Whether what was typed fits a name.
type Fit = fn(&str, &str) -> bool;

fn unaccented(name: &str) -> String {
    let key = StudentName::key(name);
    let letters = key.nfd().filter(|&c| !is_combining_mark(c) && c != '\'');
    let text = String::from_iter(letters).replace('-', " ");
    SPELLINGS
        .iter()
        .fold(text, |text, (letter, typed)| text.replace(*letter, typed))
}

fn sorted_words(name: &str) -> Vec<String> {
    let words = name.split([' ', ',']).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    words.sort_unstable();
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_teacher_types_what_their_keyboard_has() {
        let names = [
            "Sean O’Neil",
            "Lei Kahoʻo",
            "Søren Łącki",
            "José Ruiz",
            "Jose Ruiz",
            "山田 花子",
            "مهدی حسن\u{200c}زاده",
            "Ayşe Yıldız",
            "Anne‑Marie Roy",
        ];
        for (typed, expected) in [
            ("O'Neil", &[0][..]),
            ("oneil", &[0]),
            ("Kaho'o", &[1]),
            ("lacki, soren", &[2]),
            ("José Ruiz", &[3]),
            ("josé", &[3]),
            ("Jose Ruiz", &[4]),
            ("jose", &[3, 4]),
            ("山田花子", &[5]),
            ("حسنزاده", &[6]),
            ("AYSE YILDIZ", &[7]),
            ("anne marie", &[8]),
            ("#٣", &[2]),
            ("Neil", &[]),
        ] {
            assert_eq!(StudentName::find(typed, &names), expected, "{typed}");
        }
    }
}
