//! Very many players at a person's pace: how long they wait, and what they cost when idle.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use crate::cores::Cores;
use crate::player::Tally;
use crate::report::{Goal, median, row};
use crate::rig::Rig;

const ROUNDS: usize = 3;
const ROUND_TIME: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_secs(1);
/// Flat out, to spread the players over their runs.
const SCATTER: Duration = Duration::from_secs(3);
const IDLE: Duration = Duration::from_secs(5);

struct Round {
    mib: f64,
    kib_each: f64,
    p99: f64,
    held_p99: f64,
    cpu_micros: f64,
    idle_percent: f64,
    cores: Cores,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(players: usize) -> Result<Vec<Goal>> {
    // One at a time, as both would take more than the usual limit on open files.
    let (mut rounds, mut total) = ([Vec::new(), Vec::new()], Tally::default());
    let (fewer, mut few) = (players / 10, Vec::new());
    for _ in 0..ROUNDS {
        let mut real = Rig::boomhall(0).await?;
        rounds[0].push(round(&mut real, players, &mut total).await?);
        let frame = real.frame();
        drop(real);
        let mut floor = Rig::floor(0, &frame).await?;
        rounds[1].push(round(&mut floor, players, &mut Tally::default()).await?);
        drop(floor);
        few.push(fill(&mut Rig::boomhall(0).await?, fewer).await?);
    }
    let both =
        |value: fn(&Round) -> f64| (rounds.each_ref()).map(|it| median(it.iter().map(value)));

    println!("{players} line players at a move a second, medians of {ROUNDS} rounds\n");
    println!("| Measure | Boomhall | Floor | Ratio |\n|---|---|---|---|");
    row("CPU per move, µs", both(|it| it.cpu_micros));
    row("The whole server's memory, MiB", both(|it| it.mib));
    row(
        "Server running, % of a core",
        both(|it| it.cores.server.running * 100.0),
    );
    row(
        "Server waiting for a core, %",
        both(|it| it.cores.server.waiting * 100.0),
    );
    row(
        "Clients running, % of a core",
        both(|it| it.cores.clients.running * 100.0),
    );
    row(
        "Clients waiting for a core, %",
        both(|it| it.cores.clients.waiting * 100.0),
    );
    row("Idle, % of a core", both(|it| it.cores.idle * 100.0));
    println!("\n{total}");
    let (few, many) = (median(few), both(|it| it.kib_each)[0]);
    let memory = |players: usize, kib: f64| {
        Goal::at_most(format!("Memory per player, of {players}"), 8.0, kib, " KiB")
    };
    let answer = format!("99th-percentile answer, {players} players, against the floor");
    let held = "The same for a move that waits for a commit";
    let (same, idle) = (
        "The larger of those against the smaller",
        format!("{players} idle players"),
    );
    Ok(vec![
        Goal::ratio(answer, 2.0, both(|it| it.p99), " ms"),
        Goal::at_most(held, 50.0, both(|it| it.held_p99)[0], " ms"),
        memory(fewer, few),
        memory(players, many),
        Goal::at_most(same, 1.2, few.max(many) / few.min(many), " ×"),
        Goal::at_most(idle, 1.0, both(|it| it.idle_percent)[0], "% of a core"),
    ])
}

/// Returns the KiB that each of the second half adds. The first half also pays for what the
/// server takes once, and gains from what it had free.
async fn fill(rig: &mut Rig, players: usize) -> Result<f64> {
    let mut mib = [0.0; 2];
    for mib in &mut mib {
        rig.add(players / 2).await?;
        rig.measure(Duration::ZERO, SCATTER).await?;
        *mib = rig.server.resident_mib()?;
    }
    Ok((mib[1] - mib[0]) * 1024.0 / (players / 2) as f64)
}

async fn round(rig: &mut Rig, players: usize, total: &mut Tally) -> Result<Round> {
    let kib_each = fill(rig, players).await?;
    let sample = rig.measure(PAUSE, ROUND_TIME).await?;
    let cpu = rig.server.cpu_time()?;
    sleep(IDLE).await;
    total.add(sample.tally);
    Ok(Round {
        mib: rig.server.resident_mib()?,
        kib_each,
        p99: sample.p99,
        held_p99: sample.held_p99,
        cpu_micros: sample.cpu_micros,
        cores: sample.cores,
        idle_percent: (rig.server.cpu_time()? - cpu).div_duration_f64(IDLE) * 100.0,
    })
}
