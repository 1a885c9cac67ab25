//! What scripts that do not reason get in `logic`.

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use serde_json::Value;

use super::student::{self, EXIT, Style, distance_to_exit, is_playing, place};
use crate::line::Line;
use crate::process::{Server, program};
use crate::report::Goal;

/// A guess waits for its commit, so the blind script shares its tries among this many names.
const BLIND_NAMES: usize = 100;
const ZERO_MAPS: usize = 100;
/// The careful player still steps without thinking at this share of their clues.
const SLIPS: f64 = 0.02;

#[tokio::main(flavor = "current_thread")]
pub async fn run(tries: usize) -> Result<Vec<Goal>> {
    println!(
        "Points in logic: zeros only on {ZERO_MAPS} maps, and the boards after {tries} blind tries\n"
    );
    println!(
        "| Difficulty | Zeros only, most | Blind, best five | Careful, first five |\n|---|---|---|---|"
    );
    let (server, mut goals) = (Server::boomhall()?, Vec::new());
    for difficulty in ["beginner", "intermediate", "advance"] {
        let address = server.address;
        let zeros = series(
            address,
            "zeros",
            difficulty,
            ZERO_MAPS,
            Some(Style::ZerosOnly),
        )
        .await?;
        series(
            address,
            "careful",
            difficulty,
            5,
            Some(Style::Careless(SLIPS)),
        )
        .await?;
        try_join_all((0..BLIND_NAMES).map(async |number| {
            series(
                address,
                &format!("blind {number}"),
                difficulty,
                tries / BLIND_NAMES,
                None,
            )
            .await
        }))
        .await?;
        let boards = program(server.folder.path())
            .args(["leaderboard", "--json"])
            .output()?;
        let rows: Vec<Value> = serde_json::from_slice(&boards.stdout)?;
        let best = |name: &str| {
            let is_wanted = |row: &&Value| {
                row["difficulty"] == difficulty
                    && row["name"].as_str().is_some_and(|it| it.starts_with(name))
            };
            rows.iter()
                .find(is_wanted)
                .and_then(|row| row["points"].as_f64())
        };
        let (blind, careful) = (
            best("blind").unwrap_or(f64::NAN),
            best("careful").unwrap_or(f64::NAN),
        );
        println!("| {difficulty} | {zeros} | {blind} | {careful} |");
        goals.push(Goal::at_most(
            format!("Zeros only, {difficulty}"),
            333.0,
            zeros as f64,
            " points",
        ));
        let work = format!("The blind script against the careful player, {difficulty}");
        goals.push(Goal::at_most(work, careful - 1.0, blind, " points"));
    }
    Ok(goals)
}

/// Plays some runs in a style, or with none blind, and returns the most points.
async fn series(
    address: SocketAddr,
    name: &str,
    difficulty: &str,
    runs: usize,
    style: Option<Style>,
) -> Result<usize> {
    let (mut line, mut most) = (Line::connect(address).await?, 0);
    line.ask(&format!("{name} {}\n", &difficulty[..1]), "Game> ")
        .await?;
    for run in 0..runs {
        let start = if run == 0 {
            &format!("{difficulty} logic\n")
        } else {
            "again\n"
        };
        line.ask(start, "Move> ").await?;
        most = most.max(match style {
            Some(style) => student::play(&mut line, style).await?.0,
            None => walk_blind(&mut line).await?,
        });
    }
    Ok(most)
}

/// Takes a random shortest way, in straight stretches.
async fn walk_blind(line: &mut Line) -> Result<usize> {
    while is_playing(line) {
        let at = place(line)?;
        let rows = (EXIT - at) / 50;
        let (way, room) = match rand::random_range(0..distance_to_exit(at)) < rows {
            true => ('d', rows),
            false => ('r', distance_to_exit(at) - rows),
        };
        line.ask(&format!("{way}{}\n", rand::random_range(1..=room)), "> ")
            .await?;
    }
    ensure!(place(line)? == EXIT, "{}", line.screen());
    student::figure(line, "Points")
}
