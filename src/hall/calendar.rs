//! The days of the daily map, by the server's time zone.

use jiff::ZonedDateTime;
use jiff::civil::{Date, date};

use crate::games::Day;

const DAY_0: Date = date(1970, 1, 1);

pub fn today() -> Day {
    Day((ZonedDateTime::now().date() - DAY_0).get_days())
}

/// Like `2026-01-31`.
pub fn date_of(day: Day) -> String {
    let span = jiff::Span::new().try_days(day.0);
    let date = span.and_then(|span| DAY_0.checked_add(span));
    date.map_or("an unknown day".into(), |date| date.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_count_from_1970() {
        assert_eq!(date_of(Day(0)), "1970-01-01");
        assert_eq!(date_of(Day(20_512)), "2026-02-28");
        assert_eq!(date_of(Day(i32::MAX)), "an unknown day");
    }
}
