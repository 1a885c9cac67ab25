//! Numbers and commands, as any keyboard types them.

use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// A text with ASCII in place of full-width letters, and of any script's digits, commas and
/// decimal signs. A file's byte-order mark and a paste's direction marks are dropped.
pub fn normalised(typed: &str) -> String {
    let plain = |c: char| match c {
        _ if c.is_ascii() => Some(c),
        '\u{feff}' | '\u{200e}' | '\u{200f}' | '\u{61c}' => None,
        '\u{60c}' | '\u{3001}' => Some(','),
        '\u{66b}' | '\u{3002}' => Some('.'),
        _ => Some(ascii_digit(c).unwrap_or(c)),
    };
    typed.nfkc().filter_map(plain).collect()
}

/// Unicode keeps each script's digits together and in order, from zero.
fn ascii_digit(c: char) -> Option<char> {
    let is_digit = |c: &char| c.general_category() == GeneralCategory::DecimalNumber;
    let up_to_here = ('0'..=c).rev().take_while(is_digit).count();
    char::from_digit(u32::try_from(up_to_here.checked_sub(1)? % 10).ok()?, 10)
}

pub fn parse_whole<T: FromStr>(typed: &str) -> Option<T> {
    normalised(typed).trim().parse().ok()
}

/// Reads a number that counts from 1 as an index, which counts from 0.
pub fn parse_index(typed: &str) -> Option<usize> {
    parse_whole::<usize>(typed)?.checked_sub(1)
}

/// Reads a finite number. A comma is a decimal sign, unless it could also separate thousands.
pub fn parse_number(typed: &str) -> Option<f64> {
    let typed = normalised(typed);
    let typed = typed.trim();
    let is_unclear =
        matches!(typed.split_once(','), Some((whole, rest)) if rest.len() == 3 && whole != "0");
    let number = typed.replace(',', ".").parse().ok();
    number.filter(|number: &f64| number.is_finite() && !is_unclear)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_scripts_digits_are_numbers() {
        for typed in ["٩٠٣", "۹۰۳", "९०३", "৯০৩", "๙๐๓", "၉၀၃", " ９０３", "𝟿𝟶𝟹"]
        {
            assert_eq!(parse_whole(typed), Some(903), "{typed}");
        }
        assert_eq!(normalised("ｒ３،李"), "r3,李");
    }

    #[test]
    fn a_comma_is_a_decimal_sign_unless_it_may_mark_thousands() {
        for typed in ["12.5", "12,5", "١٢٫٥", "１２，５"] {
            assert_eq!(parse_number(typed), Some(12.5), "{typed}");
        }
        assert_eq!(["0,125", "1,000"].map(parse_number), [Some(0.125), None]);
    }
}
