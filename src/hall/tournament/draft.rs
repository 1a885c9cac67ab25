//! What the host asks for in a new tournament.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::games::{Difficulty, GameId, Kind};
use crate::roster::Roster;
use crate::store::{Plan, Round};

pub const DEFAULT_ROUNDS: [&str; 5] = ["boom:intermediate:clues:5"; 5];
/// What the console proposes. Scripts rely on the command line's default, so that stays.
pub const PROPOSED_ROUNDS: [&str; 5] = ["boom:intermediate:logic:6"; 5];
pub const MAX_ROUNDS: usize = 20;
const MAX_NAME_CHARS: usize = 40;
const MAX_MINUTES: f64 = 1440.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    /// Each as `GAME:DIFFICULTY[:VARIANT]:MINUTES`.
    pub rounds: Vec<String>,
    pub roster: Option<Roster>,
    pub same_map: bool,
    pub bots: bool,
}

impl Draft {
    pub fn plan(&self) -> Result<Plan> {
        let name = tidy(&self.name);
        let is_fine = |c: char| c.is_alphanumeric() || " -_.".contains(c);
        ensure!(
            name.starts_with(char::is_alphanumeric) && name.chars().all(is_fine),
            "a tournament's name is letters and digits, with spaces or - _ . between them, like 7b"
        );
        if name.chars().count() > MAX_NAME_CHARS {
            bail!("a tournament's name has at most {MAX_NAME_CHARS} characters");
        }
        if !(1..=MAX_ROUNDS).contains(&self.rounds.len()) {
            bail!("a tournament has from 1 to {MAX_ROUNDS} rounds");
        }
        let round = |typed: &String| {
            let like = DEFAULT_ROUNDS[0];
            parse_round(typed, self.bots)
                .with_context(|| format!("{typed:?} is no round like {like}"))
        };
        Ok(Plan {
            name,
            secret: rand::random(),
            same_map: self.same_map,
            bots: self.bots,
            rounds: self.rounds.iter().map(round).collect::<Result<_>>()?,
        })
    }
}

fn tidy(name: &str) -> String {
    let name: String = name.nfkc().collect();
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A tournament's name as it is compared.
pub(super) fn key(name: &str) -> String {
    tidy(name).to_lowercase()
}

/// Reads `GAME:DIFFICULTY[:VARIANT]:MINUTES`.
fn parse_round(typed: &str, bots: bool) -> Result<Round> {
    let typed = key(typed);
    let (game, difficulty, variant, minutes) =
        match typed.split(':').map(str::trim).collect::<Vec<_>>()[..] {
            [game, difficulty, minutes] => (game, difficulty, None, minutes),
            [game, difficulty, variant, minutes] => (game, difficulty, Some(variant), minutes),
            _ => bail!("it needs a game, a difficulty and minutes, with colons between them"),
        };
    let unknown = |what: &str, typed: &str, all: Vec<&str>| {
        format!("{typed:?} is no {what}; choose from {}", all.join(", "))
    };
    let games = || GameId::all().map(|game| game.about().id).collect();
    let game = GameId::named(game).with_context(|| unknown("game", game, games()))?;
    let levels = Difficulty::ALL.map(Difficulty::name).into();
    let variants = BTreeSet::from_iter(game.variants()).into_iter();
    let variants = variants.map(|variant| variant.name()).collect();
    let kind = Kind {
        game,
        difficulty: Difficulty::named(difficulty)
            .with_context(|| unknown("difficulty", difficulty, levels))?,
        variant: match variant {
            Some(name) => game
                .variant_named(name)
                .with_context(|| unknown("variant", name, variants))?,
            None if bots && game.about().real_time.is_some() => game.line_variant(),
            None => game.about().round_variant,
        },
    };
    ensure!(
        !(bots && kind.is_real_time()),
        "bots cannot play in real time; choose the variant {}",
        game.line_variant().name()
    );
    let length = parse_minutes(minutes)?;
    Ok(Round { kind, length })
}

/// Reads minutes, like `5`, `2.5` or `5min`, or seconds, like `90s`.
pub fn parse_minutes(typed: &str) -> Result<Duration> {
    let typed = key(typed);
    let number = typed.trim_end_matches(char::is_alphabetic);
    let unit = match &typed[number.len()..] {
        "" | "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        _ => None,
    };
    let number = number.trim().replace(',', ".").parse::<f64>().ok();
    let in_seconds = |(number, unit): (f64, f64)| (number * unit * 1000.0).round() / 1000.0;
    let seconds = number.zip(unit).map(in_seconds);
    let seconds = seconds.filter(|seconds| (1.0..=MAX_MINUTES * 60.0).contains(seconds));
    let seconds = seconds.with_context(|| {
        format!("{typed:?} is no time from 1 second to {MAX_MINUTES} minutes, like 5, 2.5 or 90s")
    })?;
    Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_is_read_as_people_type_it() {
        for (typed, kind, seconds) in [
            ("boom:intermediate:clues:5", "boom intermediate clues", 300),
            (" Boom : ADVANCED : 2,5 ", "boom advance clues", 150),
            ("boom:beginner:classic:90s", "boom beginner classic", 90),
            ("boom:beginner:0.05", "boom beginner clues", 3),
            ("bomberman:beginner:5", "bomberman beginner classic", 300),
            ("bomberman:advance:step:5", "bomberman advance step", 300),
        ] {
            let round = parse_round(typed, false).unwrap();
            assert_eq!(round.kind.to_string(), kind);
            assert_eq!(round.length, Duration::from_secs(seconds));
        }
        let for_bots = parse_round("bomberman:beginner:5", true).unwrap();
        assert_eq!(for_bots.kind.to_string(), "bomberman beginner step");
        for (typed, cause) in [
            ("boom", "it needs a game"),
            ("chess:beginner:5", "\"chess\" is no game; choose from boom"),
            ("bomberman:beginner:battle:5", "no variant"),
            ("bomberman:beginner:classic:5", "bots cannot play in real"),
            ("boom:easy:5", "no difficulty"),
            (
                "boom:beginner:step:5",
                "no variant; choose from classic, clues",
            ),
            ("boom:beginner:clues", "no time"),
            ("boom:beginner:0", "no time"),
            ("boom:beginner:-1", "no time"),
            ("boom:beginner:1e99", "no time"),
            ("boom:beginner:5h", "no time"),
        ] {
            let error = parse_round(typed, true).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
