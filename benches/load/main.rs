//! Measures Boomhall, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench` runs every part. `cargo bench -- PART` runs one: `archive`,
//! `watchers`, `tournament`, `bomberman`, `bounce`, `browser` or `moves`. A number alone runs `moves`
//! for that many players, and `bomberman=N`, `bounce=N` or `browser=N` that part. It needs Linux,
//! for `/proc`.

mod archive;
mod bomberman;
mod bounce;
mod browser;
mod floor;
mod line;
mod moves;
mod player;
mod process;
mod real_time;
mod tournament;
mod watchers;

use anyhow::{Context, Result};

const ROUNDS: usize = 5;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    rlimit::increase_nofile_limit(u64::MAX)?;
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["floor", bytes] => floor::serve(bytes.parse()?),
        ["--bench"] => [
            "moves",
            "archive",
            "watchers",
            "tournament",
            "bomberman",
            "bounce",
            "browser",
        ]
        .into_iter()
        .try_for_each(run),
        [part, "--bench"] => run(part),
        // `cargo test --all-targets` starts benchmarks too.
        _ => Ok(()),
    }
}

fn run(part: &str) -> Result<()> {
    println!();
    let (part, games) = match part.split_once('=') {
        Some((part, games)) => (part, Some(games.parse().context("no number of games")?)),
        None => (part, None),
    };
    match part {
        "bomberman" => bomberman::run(games.unwrap_or(1000)),
        "bounce" => bounce::run(games.unwrap_or(300)),
        "browser" => browser::run(games.unwrap_or(300)),
        "archive" => archive::run(),
        "watchers" => watchers::run(),
        "tournament" => tournament::run(),
        "moves" => moves::run(1000),
        players => moves::run(
            players
                .parse()
                .context("neither a part nor a number of players")?,
        ),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn row(label: &str, ours: f64, floor: f64) {
    let digits = if ours < 1000.0 { 1 } else { 0 };
    println!(
        "| {label} | {ours:.digits$} | {floor:.digits$} | {:.2} |",
        ours / floor
    );
}
