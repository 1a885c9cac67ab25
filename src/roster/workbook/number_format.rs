//! Shows a cell's value in its number format.

use calamine::Data;
use ssfmt::{DateSystem, FormatOptions, format_code_from_id};

/// The format `General` shortens a long ID to `1.23457E+11`, so it is not applied.
const GENERAL: &str = "General";

/// The code of a format that Excel knows by its number. Those for a date follow the computer's
/// language, which the file does not tell, so they are read in the ISO form.
pub fn built_in(id: u32) -> Option<&'static str> {
    match id {
        14 | 27..=31 | 34..=36 | 50..=58 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        32 | 33 => Some("h:mm:ss"),
        _ => format_code_from_id(id),
    }
}

/// With `is_1904`, the workbook counts its days from that year and not from 1900.
pub fn shown(value: Data, code: &str, is_1904: bool) -> String {
    let number = match value {
        Data::Int(whole) => whole as f64,
        Data::Float(real) => real,
        Data::DateTime(time) => time.as_f64(),
        Data::Bool(truth) => return truth.to_string().to_uppercase(),
        Data::String(text) => return text,
        other => return other.to_string(),
    };
    let options = FormatOptions {
        date_system: match is_1904 {
            true => DateSystem::Date1904,
            false => DateSystem::Date1900,
        },
        ..FormatOptions::default()
    };
    let is_plain = ["", "@", GENERAL]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(code));
    let formatted = (!is_plain).then(|| ssfmt::format(number, code, &options).ok());
    match formatted.flatten() {
        Some(text) => text.trim().into(),
        // A spreadsheet keeps 15 digits, which hides the error in a sum like 0.1 + 0.2.
        None => format!("{number:.14e}")
            .parse()
            .unwrap_or(number)
            .to_string(),
    }
}
