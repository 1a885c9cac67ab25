//! What the host asks for in a new tournament.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::games::{Difficulty, GameId, Kind, Variant};
use crate::hall::teachers::Actor;
use crate::roster::Roster;
use crate::store::{Plan, Round, unix_ms};
use crate::text::normalised;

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
    pub by: Actor,
}

impl Draft {
    pub fn plan(&self) -> Result<(Plan, Vec<Round>)> {
        let name = parse_name("tournament", &self.name)?;
        if !(1..=MAX_ROUNDS).contains(&self.rounds.len()) {
            bail!("a tournament has from 1 to {MAX_ROUNDS} rounds");
        }
        let round = |(number, typed): (usize, &String)| {
            parse_round(typed, self.bots).with_context(|| format!("round {number} will not do"))
        };
        let rounds = (1..).zip(&self.rounds).map(round).collect::<Result<_>>()?;
        let plan = Plan {
            name,
            secret: rand::random(),
            same_map: self.same_map,
            bots: self.bots,
            teacher: self.by.teacher(),
            created_at: unix_ms(),
        };
        Ok((plan, rounds))
    }
}

/// Reads the name of a tournament, a class or a homework.
pub(in crate::hall) fn parse_name(of: &str, typed: &str) -> Result<String> {
    let name = tidy(typed);
    let is_fine = |c: char| c.is_alphanumeric() || " -_.".contains(c);
    ensure!(
        name.starts_with(char::is_alphanumeric) && name.chars().all(is_fine),
        "a {of}'s name is letters and digits, with spaces or - _ . between them, like 7b or week-1"
    );
    let fits = name.chars().count() <= MAX_NAME_CHARS;
    ensure!(
        fits,
        "a {of}'s name has at most {MAX_NAME_CHARS} characters"
    );
    Ok(name)
}

fn tidy(name: &str) -> String {
    let name: String = name.nfkc().collect();
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The name of a tournament, a class or a homework as it is compared.
pub(in crate::hall) fn key(name: &str) -> String {
    tidy(name).to_lowercase()
}

/// Reads `GAME:DIFFICULTY[:VARIANT]:MINUTES`.
pub(super) fn parse_round(typed: &str, bots: bool) -> Result<Round> {
    let Some((kind, minutes)) = typed
        .rsplit_once(':')
        .filter(|(kind, _)| kind.contains(':'))
    else {
        bail!(
            "it needs a game, a difficulty and minutes, like {}, and is {typed:?}",
            DEFAULT_ROUNDS[0]
        );
    };
    let kind = parse_kind(kind, |game| {
        match bots && game.about().real_time.is_some() {
            true => game.line_variant(),
            false => game.about().round_variant,
        }
    })?;
    ensure!(
        !(bots && kind.is_real_time()),
        "bots cannot play in real time; choose the variant {}",
        kind.game.line_variant().name()
    );
    let length = parse_minutes(minutes)?;
    Ok(Round { kind, length })
}

/// Reads `GAME:DIFFICULTY[:VARIANT]`.
pub(in crate::hall) fn parse_kind(
    typed: &str,
    default: impl Fn(GameId) -> Variant,
) -> Result<Kind> {
    let typed = key(typed);
    let (game, difficulty, variant) = match typed.split(':').map(str::trim).collect::<Vec<_>>()[..]
    {
        [game, difficulty] => (game, difficulty, None),
        [game, difficulty, variant] => (game, difficulty, Some(variant)),
        _ => bail!("it needs a game and a difficulty, like boom:intermediate, and is {typed:?}"),
    };
    let unknown = |what: &str, typed: &str, all: Vec<&str>| {
        format!("{typed:?} is no {what}; choose from {}", all.join(", "))
    };
    let games = || GameId::all().map(|game| game.about().id).collect();
    let game = GameId::named(game).with_context(|| unknown("game", game, games()))?;
    let levels = Difficulty::ALL.map(Difficulty::name).into();
    let variants = BTreeSet::from_iter(game.variants()).into_iter();
    let variants = variants.map(|variant| variant.name()).collect();
    Ok(Kind {
        game,
        difficulty: Difficulty::named(difficulty)
            .with_context(|| unknown("difficulty", difficulty, levels))?,
        variant: match variant {
            Some(name) => game
                .variant_named(name)
                .with_context(|| unknown("variant", name, variants))?,
            None => default(game),
        },
    })
}

/// Reads minutes, like `5`, `2.5` or `5min`, or seconds, like `90s`.
pub fn parse_minutes(typed: &str) -> Result<Duration> {
    let typed = key(&normalised(typed));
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
