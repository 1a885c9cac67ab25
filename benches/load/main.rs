//! Measures Boomhall, and prints the tables of `docs/developers/performance.md`, with the
//! goals last.
//!
//! `cargo bench` runs every part, and `cargo bench -- PART...` some. `PART=N` gives one
//! another size. It needs Linux, for `/proc`.

mod archive;
mod bomberman;
mod bounce;
mod browser;
mod churn;
mod class;
mod cores;
mod crowd;
mod flood;
mod floor;
mod hostile;
mod line;
mod logic;
mod moves;
mod player;
mod process;
mod races;
mod real_time;
mod report;
mod rig;
mod tournament;
mod watchers;
mod web_bounce;

use anyhow::{Context, Result};

use self::report::Goal;

type Part = fn(usize) -> Result<Vec<Goal>>;

/// Each with its usual size.
const PARTS: [(&str, Part, usize); 18] = [
    ("moves", moves::run, 1_000),
    ("crowd", crowd::run, 10_000),
    ("bomberman", bomberman::run, 3_000),
    ("bounce", bounce::run, 500),
    ("archive", archive::run, 1_000_000),
    ("churn", churn::run, 100_000),
    ("hostile", hostile::run, 4),
    ("flood", flood::run, 30),
    ("watchers", watchers::run, 500),
    ("tournament", tournament::run, 1_000),
    ("solvers", class::solvers::run, 120),
    ("idle", class::idle::run, 200),
    ("browser", browser::run, 300),
    ("web-bounce", web_bounce::run, 1_000),
    ("races", races::run, 100),
    ("fairness", logic::fairness::run, 24),
    ("scripts", logic::scripts::run, 10_000),
    ("prover", logic::cost::run, 100),
];

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    rlimit::increase_nofile_limit(u64::MAX)?;
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["floor", frame] => floor::serve(frame),
        ["--bench"] => run(&PARTS.map(|(name, ..)| name)),
        [parts @ .., "--bench"] => run(parts),
        // `cargo test --all-targets` starts benchmarks too.
        _ => Ok(()),
    }
}

fn run(parts: &[&str]) -> Result<()> {
    let mut goals = Vec::new();
    for part in parts {
        let (name, size) = match part.split_once('=') {
            Some((name, size)) => (name, Some(size.parse().context("no number after =")?)),
            None => (
                part.parse().map_or(*part, |_: usize| "moves"),
                part.parse().ok(),
            ),
        };
        let names = || PARTS.map(|(name, ..)| name).join(", ");
        let (_, measure, usual) = (PARTS.into_iter().find(|it| it.0 == name))
            .with_context(|| format!("{name:?} is none of {}", names()))?;
        println!();
        goals.extend(measure(size.unwrap_or(usual))?);
    }
    report::print_goals(&goals);
    Ok(())
}
