//! Times as people type them, in a class's time zone.

use anyhow::{Context, Result, bail, ensure};
use jiff::civil::{Date, Time, time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::text::normalised;

const EXAMPLES: &str = "like friday 16:00, tomorrow, 7d, 8 jan or 2027-01-08 16:00";
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const END_OF_DAY: Time = time(23, 59, 59, 0);
/// A time that is further from now than this is taken for a typo.
const MAX_YEARS: i64 = 100;
/// Half a year. A day and a month that are further away than this need their year.
pub(super) const FAR_MS: i64 = 183 * 86_400_000;

#[derive(Clone)]
pub(super) struct Zone(TimeZone);

/// What a day means if no time of day is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Start,
    End,
}

/// The parts of a time that were typed.
#[derive(Default)]
struct Parts {
    weekday: Option<usize>,
    /// Today is 0.
    days_ahead: Option<i64>,
    year: Option<i16>,
    month: Option<i8>,
    day: Option<i8>,
    time: Option<Time>,
    /// A zone's abbreviation.
    zone: Option<String>,
}

impl Zone {
    /// The IANA name of the zone that was typed.
    pub fn check(typed: &str) -> Result<String> {
        let zone = TimeZone::get(&typed.trim().replace(' ', "_")).ok();
        let name = zone
            .as_ref()
            .and_then(TimeZone::iana_name)
            .map(String::from);
        name.with_context(|| {
            format!("{typed:?} is no time zone like Europe/Berlin or America/New_York")
        })
    }

    pub fn stored(name: Option<&str>) -> Self {
        Self(
            name.and_then(|name| TimeZone::get(name).ok())
                .unwrap_or_else(TimeZone::system),
        )
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("the server's zone")
    }

    /// Like `Fri 2027-01-08 16:00 CET`, which can be typed too.
    pub fn show(&self, ms: i64) -> String {
        self.format(ms, "%a %Y-%m-%d %H:%M %Z")
    }

    /// Like `Fri 8 Jan 16:00 CET`, or far from `now` like `8 Jan 2028 16:00 CET`.
    pub fn show_briefly(&self, ms: i64, now: i64) -> String {
        match (ms - now).abs() > FAR_MS {
            true => self.format(ms, "%-d %b %Y %H:%M %Z"),
            false => self.format(ms, "%a %-d %b %H:%M %Z"),
        }
    }

    pub fn rfc3339(&self, ms: i64) -> String {
        self.format(ms, "%Y-%m-%dT%H:%M:%S%:z")
    }

    fn format(&self, ms: i64, format: &str) -> String {
        self.at(ms).strftime(format).to_string()
    }

    fn at(&self, ms: i64) -> ZonedDateTime {
        Timestamp::from_millisecond(ms)
            .unwrap_or(Timestamp::MAX)
            .to_zoned_datetime(self.0.clone())
    }

    /// A span such as `7d` counts from `base`, in days of the calendar. Any other time that
    /// lacks a part is the next such one after `now`.
    pub fn parse(&self, typed: &str, edge: Edge, base: i64, now: i64) -> Result<i64> {
        let text = normalised(typed.trim());
        let lower = text.to_lowercase();
        let span = lower
            .trim_start_matches("in ")
            .parse::<Span>()
            .ok()
            .filter(|_| !text.contains(':'));
        let parsed = match (text.parse::<Timestamp>(), span) {
            _ if lower == "now" => Ok(now),
            (Ok(exact), _) => Ok(exact.as_millisecond()),
            (_, Some(span)) => (self.at(base).checked_add(span))
                .map(|it| it.timestamp().as_millisecond())
                .or(Ok(i64::MAX)),
            _ => Parts::read(&lower).and_then(|parts| self.resolve(&parts, edge, now)),
        };
        let ms = parsed.with_context(|| format!("{typed:?} is no time {EXAMPLES}"))?;
        let is_near = ms.abs_diff(now) < MAX_YEARS as u64 * 365 * 86_400_000;
        ensure!(is_near, "{typed:?} is more than {MAX_YEARS} years away");
        Ok(ms)
    }

    fn resolve(&self, parts: &Parts, edge: Edge, now: i64) -> Result<i64> {
        let zone = match parts.zone.as_deref() {
            Some("utc") => Self(TimeZone::UTC),
            _ => self.clone(),
        };
        let now = zone.at(now).datetime();
        let clock = parts.time.unwrap_or(if edge == Edge::Start {
            Time::midnight()
        } else {
            END_OF_DAY
        });
        let after = |days: i64| now.date().checked_add(Span::new().days(days));
        let weekday = |date: Date| date.weekday().to_monday_zero_offset() as usize;
        let date = match (parts.days_ahead, parts.month, parts.day) {
            (Some(days), None, None) => after(days)?,
            (None, Some(month), Some(day)) => {
                let years = parts
                    .year
                    .map_or(now.year()..=now.year() + 1, |year| year..=year);
                let mut dates = years.filter_map(|year| Date::new(year, month, day).ok());
                let date = dates.find(|&date| parts.year.is_some() || date >= now.date());
                date.context("the calendar has no such day")?
            }
            (None, None, None) if parts.weekday.is_some() || parts.time.is_some() => {
                let mut dates = (0..=7).filter_map(|days| after(days).ok());
                let fits = |&date: &Date| {
                    parts.weekday.is_none_or(|it| it == weekday(date))
                        && date.to_datetime(clock) > now
                };
                dates.find(fits).context("no such day comes")?
            }
            _ => bail!("give the day once, and a date with its month"),
        };
        if parts.weekday.is_some_and(|typed| typed != weekday(date)) {
            bail!("{date} is a {}", date.strftime("%A"));
        }
        zone.place(
            date,
            parts.time.map(|_| clock).ok_or(clock),
            parts.zone.as_deref(),
        )
    }

    /// `clock` is `Err` if the time of day was not typed, and then any moment near it will do.
    fn place(
        &self,
        date: Date,
        clock: Result<Time, Time>,
        abbreviation: Option<&str>,
    ) -> Result<i64> {
        let (Ok(time) | Err(time)) = clock;
        let found = self.0.to_ambiguous_zoned_datetime(date.to_datetime(time));
        let (offset, shown) = (found.offset(), time.strftime("%H:%M"));
        let both = [found.clone().earlier()?, found.later()?];
        let names = both.each_ref().map(|it| it.strftime("%Z").to_string());
        let index = match (offset, abbreviation) {
            (AmbiguousOffset::Gap { .. }, _) if clock.is_ok() => {
                bail!("the clocks skip {shown} on {date}")
            }
            (_, Some(typed)) => (names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(typed)))
            .with_context(|| {
                format!(
                    "{typed:?} is no part of a time; the class's zone is {} then",
                    names[0]
                )
            })?,
            (AmbiguousOffset::Fold { .. }, _) if clock.is_ok() => {
                bail!(
                    "{shown} comes twice on {date}; add {} or {}",
                    names[0],
                    names[1]
                )
            }
            _ => 1,
        };
        Ok(both[index].timestamp().as_millisecond())
    }
}

impl Parts {
    fn read(text: &str) -> Result<Self> {
        let mut text = text
            .replace("a.m.", "am")
            .replace("p.m.", "pm")
            .replace(" am", "am")
            .replace(" pm", "pm");
        if text.as_bytes().get(4) == Some(&b'-') && text.as_bytes().get(10) == Some(&b't') {
            text.replace_range(10..11, " ");
        }
        let mut parts = Self::default();
        let words = text
            .split([' ', ','])
            .filter(|word| !["", "at", "on", "of", "this"].contains(word));
        for word in words {
            parts.add(word)?;
        }
        Ok(parts)
    }

    fn add(&mut self, word: &str) -> Result<()> {
        let bare = word.trim_end_matches('.');
        let named = |names: &[&str]| {
            names
                .iter()
                .position(|name| bare.len() >= 3 && name.starts_with(bare))
        };
        let ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|it| bare.strip_suffix(it));
        let number = ordinal
            .unwrap_or(bare)
            .parse::<u16>()
            .ok()
            .filter(|_| !bare.starts_with('+'));
        match (word, number) {
            ("today", _) => set(&mut self.days_ahead, 0),
            ("tomorrow", _) => set(&mut self.days_ahead, 1),
            ("noon", _) => set(&mut self.time, time(12, 0, 0, 0)),
            // People mean the midnight that ends the day.
            ("midnight" | "24:00", _) => set(&mut self.time, END_OF_DAY),
            ("next", _) => {
                bail!("next can mean two different days; leave it out, or give the date")
            }
            (_, Some(day @ 1..=31)) => set(&mut self.day, day as i8),
            (_, Some(year @ 2000..=2999)) => set(&mut self.year, year as i16),
            _ if named(&WEEKDAYS).is_some() => {
                set(&mut self.weekday, named(&WEEKDAYS).unwrap_or(0))
            }
            _ if named(&MONTHS).is_some() => {
                set(&mut self.month, named(&MONTHS).unwrap_or(0) as i8 + 1)
            }
            _ if !word.starts_with(|c: char| c.is_ascii_digit()) => {
                ensure!(self.time.is_some(), "{word:?} is no day");
                set(&mut self.zone, word.into())
            }
            _ if word.contains(':') || word.ends_with('m') => set(
                &mut self.time,
                read_clock(word).with_context(|| format!("{word} is no time of day"))?,
            ),
            _ => self.add_date(word),
        }
    }

    fn add_date(&mut self, word: &str) -> Result<()> {
        let numbers = word
            .trim_end_matches('.')
            .split(['-', '.', '/'])
            .map(|it| it.parse::<i16>().ok());
        let (year, month, day) = match numbers.collect::<Option<Vec<_>>>().unwrap_or_default()[..] {
            [year @ (100..), month, day] => (Some(year), month, day),
            [first, second, ref year @ ..] if year.len() <= 1 => {
                let year = year
                    .first()
                    .map(|&year| if year < 100 { 2000 + year } else { year });
                let is_dotted = word.matches('.').count() == 2;
                match () {
                    () if word.contains('.') && !is_dotted => {
                        bail!("write a time of day with a colon, and a day as 8.1. or 8 jan")
                    }
                    () if is_dotted || first > 12 || first == second => (year, second, first),
                    () if second > 12 => (year, first, second),
                    () => bail!("{word} could have the day or the month first; name the month"),
                }
            }
            _ => bail!("{word} is no day"),
        };
        year.map_or(Ok(()), |year| set(&mut self.year, year))?;
        set(&mut self.month, month.min(99) as i8)?;
        set(&mut self.day, day.min(99) as i8)
    }
}

fn set<T>(part: &mut Option<T>, value: T) -> Result<()> {
    ensure!(part.replace(value).is_none(), "it has one part twice");
    Ok(())
}

/// Reads `16:00`, `16:00:30`, `4pm` or `4:30pm`.
fn read_clock(word: &str) -> Option<Time> {
    let digits = word.trim_end_matches(char::is_alphabetic);
    let numbers: Vec<i8> = digits
        .split([':', '.'])
        .map(|it| it.parse().ok())
        .collect::<Option<_>>()?;
    let hour = match (&word[digits.len()..], numbers[0]) {
        ("" | "h", hour) => hour,
        ("am", hour @ 1..=12) => hour % 12,
        ("pm", hour @ 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    let part = |index: usize| numbers.get(index).copied().unwrap_or(0);
    Time::new(hour, part(1), part(2), 0)
        .ok()
        .filter(|_| numbers.len() <= 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads a time on Wednesday 24 March 2027 at 10:00 in Berlin. Summer time begins on the 28th.
    fn read(typed: &str, edge: Edge) -> Result<String> {
        let zone = Zone::stored(Some("Europe/Berlin"));
        let now = "2027-03-24T09:00:00Z"
            .parse::<Timestamp>()
            .unwrap()
            .as_millisecond();
        zone.parse(typed, edge, now, now).map(|ms| zone.show(ms))
    }

    #[test]
    fn times_are_read_as_people_type_them() {
        let friday = [
            "friday 16:00",
            " Fri, 4 PM ",
            "16:00 on friday",
            "Friday at 4:00pm",
            "26.3.2027 16:00",
            "26.3. 16:00",
            "March 26th, 2027 4pm",
            "26 mar 16:00",
            "3/26 16:00",
            "26/3/27 16:00",
            "2027-03-26T16:00",
            "2027-03-26T15:00:00Z",
            "2027-03-26 16:00:00+01:00",
            "Fri 2027-03-26 16:00 CET",
            "friday 15:00 UTC",
            "ｆｒｉ １６:００",
            "2d 6h",
            "in 54 hours",
        ];
        for typed in friday {
            assert_eq!(
                read(typed, Edge::End).expect(typed),
                "Fri 2027-03-26 16:00 CET",
                "{typed}"
            );
        }
        for (typed, edge, shown) in [
            ("friday", Edge::End, "Fri 2027-03-26 23:59 CET"),
            ("friday", Edge::Start, "Fri 2027-03-26 00:00 CET"),
            ("friday midnight", Edge::End, "Fri 2027-03-26 23:59 CET"),
            ("wednesday", Edge::End, "Wed 2027-03-24 23:59 CET"),
            ("tomorrow noon", Edge::End, "Thu 2027-03-25 12:00 CET"),
            ("9am", Edge::End, "Thu 2027-03-25 09:00 CET"),
            ("8 jan", Edge::End, "Sat 2028-01-08 23:59 CET"),
            ("now", Edge::Start, "Wed 2027-03-24 10:00 CET"),
        ] {
            assert_eq!(read(typed, edge).expect(typed), shown, "{typed}");
        }
    }

    #[test]
    fn a_change_of_summer_time_keeps_the_time_of_day() {
        for (typed, shown) in [
            ("7d", "Wed 2027-03-31 10:00 CEST"),
            ("1 week", "Wed 2027-03-31 10:00 CEST"),
            ("168h", "Wed 2027-03-31 11:00 CEST"),
            ("wednesday 9:00", "Wed 2027-03-31 09:00 CEST"),
            ("2027-10-31 02:30 CEST", "Sun 2027-10-31 02:30 CEST"),
            ("2027-10-31 02:30 cet", "Sun 2027-10-31 02:30 CET"),
        ] {
            assert_eq!(read(typed, Edge::End).expect(typed), shown);
        }
    }

    #[test]
    fn an_unclear_time_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("sunday 2:30", "the clocks skip 02:30 on 2027-03-28"),
            (
                "2027-10-31 02:30",
                "comes twice on 2027-10-31; add CEST or CET",
            ),
            ("4/5/2027", "the day or the month first"),
            ("next friday", "two different days"),
            ("thursday 26 march", "2027-03-26 is a Friday"),
            ("friday 16.00", "with a colon"),
            ("friday 16:00 PST", "the class's zone is CET"),
            ("friday 25:00", "no time of day"),
            ("30 feb", "no such day"),
            ("fridya", "no day"),
            ("7", "a date with its month"),
            ("", "a date with its month"),
            ("9000 years", "years away"),
        ] {
            let error = format!("{:#}", read(typed, Edge::End).expect_err(typed));
            assert!(error.contains(cause), "{typed}: {error}");
        }
    }
}
