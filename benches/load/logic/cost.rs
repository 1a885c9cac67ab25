//! What the prover costs: in usual play, and in positions that are made awkward on purpose.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use tokio::time::Instant;

use super::student::{self, Style};
use crate::line::Line;
use crate::process::Server;
use crate::report::{Goal, figure, median};
use crate::rig::Rig;

const ROUNDS: usize = 5;
const RUNS_PER_ROUND: usize = 3;
const AWKWARD_RUNS: usize = 24;
const PESTS: usize = 4;
const PEST_TIME: Duration = Duration::from_secs(10);

#[tokio::main(flavor = "current_thread")]
pub async fn run(players: usize) -> Result<Vec<Goal>> {
    println!("{players} players who read their clues, medians of {ROUNDS} rounds\n");
    println!("| CPU per move, µs | logic | clues | Ratio |\n|---|---|---|---|");
    let (server, mut goals) = (Server::boomhall()?, Vec::new());
    for difficulty in ["intermediate", "advance"] {
        let mut samples = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS {
            for (samples, variant) in samples.iter_mut().zip(["logic", "clues"]) {
                let kind = format!("{difficulty} {variant}");
                samples.push(cpu_per_move(&server, players, round, &kind).await?);
            }
        }
        let cpu = samples.map(median);
        crate::report::row(difficulty, cpu);
        let work = format!("CPU per move, {difficulty} logic against clues");
        goals.push(Goal::ratio(work, 2.0, cpu, " µs"));
    }

    let (mut worst, mut worst_review) = (Duration::ZERO, Duration::ZERO);
    let mut line = guest(server.address).await?;
    for run in 0..AWKWARD_RUNS {
        for command in awkward_walk(run) {
            let before = server.cpu_time()?;
            line.ask(command, "> ").await?;
            let slowest = if command == "review\n" {
                &mut worst_review
            } else {
                &mut worst
            };
            *slowest = (server.cpu_time()? - before).max(*slowest);
        }
    }
    println!("\nThe review of a whole awkward walk takes at most {worst_review:.1?}.");
    let work = "CPU for the worst step or hint of an awkward walk";
    goals.push(Goal::at_most(work, 10.0, worst.as_secs_f64() * 1e3, " ms"));

    let (mut rig, pause) = (Rig::boomhall(players).await?, Duration::from_millis(100));
    let alone = rig.measure(pause, PEST_TIME).await?.p99;
    let (address, end) = (rig.server.address, Instant::now() + PEST_TIME);
    let pests = try_join_all((0..PESTS).map(|pest| repeat_awkward_walks(address, pest, end)));
    let (sample, _) = tokio::try_join!(rig.measure(pause, PEST_TIME), pests)?;
    println!(
        "\nThe others' 99th percentile is {} ms alone, and {} ms beside {PESTS} who repeat such walks.",
        figure(alone),
        figure(sample.p99)
    );
    let work = "99th-percentile answer to the others, while such walks are repeated";
    goals.push(Goal::at_most(work, 10.0, sample.p99, " ms"));
    Ok(goals)
}

/// In microseconds. It includes making the maps, the guesses' explanations and the saving.
async fn cpu_per_move(server: &Server, players: usize, round: usize, kind: &str) -> Result<f64> {
    let mut lines = try_join_all((0..players).map(async |number| {
        let mut line = Line::connect(server.address).await?;
        let name = format!("{} {round} {number}\n", kind.replace("intermediate", "mid"));
        line.ask(&name, "Game> ").await.map(|()| line)
    }))
    .await?;
    let before = server.cpu_time()?;
    let moves = try_join_all(lines.iter_mut().map(async |line| {
        let mut moves = 0;
        for _ in 0..RUNS_PER_ROUND {
            line.ask(&format!("menu\n{kind}\n"), "Move> ").await?;
            moves += student::play(line, Style::Careless(0.05)).await?.1;
        }
        anyhow::Ok(moves)
    }))
    .await?;
    server.await_saves().await;
    Ok((server.cpu_time()? - before).as_secs_f64() * 1e6 / moves.iter().sum::<usize>() as f64)
}

async fn guest(address: SocketAddr) -> Result<Line> {
    let mut line = Line::connect(address).await?;
    line.ask("\nadvance logic\n", "Move> ").await?;
    Ok(line)
}

/// Walks every second or third row, or column, whatever is there. That leaves long chains of clues
/// which settle nothing alone. It then steps into the gaps, with a hint before each step.
fn awkward_walk(pattern: usize) -> Vec<&'static str> {
    let gap = 2 + pattern % 2;
    let (along, back, across, length, width) = match pattern / 2 % 2 {
        0 => ("r\n", "l\n", ["d\n", "u\n"], 48, 18),
        _ => ("d\n", "u\n", ["r\n", "l\n"], 18, 48),
    };
    let (mut commands, mut ways) = (Vec::new(), [along, back].into_iter().cycle());
    for way in ways.by_ref().take(width / gap) {
        commands.extend([vec![way; length], vec![across[0]; gap]].concat());
    }
    commands.push(across[1]);
    for way in ways.take(width / gap - 1) {
        commands.extend(["hint\n", way].repeat(length));
        commands.extend(vec![across[1]; gap]);
    }
    commands.extend(["resign\n", "review\n", "again\n"]);
    commands
}

async fn repeat_awkward_walks(address: SocketAddr, pattern: usize, end: Instant) -> Result<()> {
    let mut line = guest(address).await?;
    for command in awkward_walk(pattern).into_iter().cycle() {
        if Instant::now() >= end {
            break;
        }
        line.ask(command, "> ").await?;
    }
    Ok(())
}
