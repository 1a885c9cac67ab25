//! Very many players at a person's pace: how long they wait, and what they cost when idle.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use crate::player::Tally;
use crate::report::{Goal, median, row};
use crate::rig::Rig;

const ROUNDS: usize = 3;
const ROUND_TIME: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_secs(1);
/// Flat out, to spread the players over their runs.
const SCATTER: Duration = Duration::from_secs(6);
const IDLE: Duration = Duration::from_secs(5);

struct Round {
    new_kib: f64,
    later_kib: f64,
    p99: f64,
    held_p99: f64,
    cpu_micros: f64,
    idle_percent: f64,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(players: usize) -> Result<Vec<Goal>> {
    // One at a time, as both would take more than the usual limit on open files.
    let (mut rounds, mut total) = ([Vec::new(), Vec::new()], Tally::default());
    for _ in 0..ROUNDS {
        let mut real = Rig::boomhall(players).await?;
        rounds[0].push(round(&mut real, &mut total).await?);
        let frame = real.frame();
        drop(real);
        let mut floor = Rig::floor(players, &frame).await?;
        rounds[1].push(round(&mut floor, &mut Tally::default()).await?);
    }
    let fewer = players / 10;
    let few = round(&mut Rig::boomhall(fewer).await?, &mut total).await?;
    let both =
        |value: fn(&Round) -> f64| (rounds.each_ref()).map(|it| median(it.iter().map(value)));

    println!("{players} line players at a move a second, medians of {ROUNDS} rounds\n");
    println!("| Measure | Boomhall | Floor | Ratio |\n|---|---|---|---|");
    row("CPU per move, µs", both(|it| it.cpu_micros));
    row(
        "Memory per player in a first run, KiB",
        both(|it| it.new_kib),
    );
    row("The same after play, KiB", both(|it| it.later_kib));
    println!("\n{total}");
    let memory = |players: usize, kib: f64| {
        Goal::at_most(format!("Memory per player, of {players}"), 8.0, kib, " KiB")
    };
    let answer = format!("99th-percentile answer, {players} players, against the floor");
    let held = "The same for a move that waits for a commit";
    let idle = format!("{players} idle players");
    Ok(vec![
        Goal::ratio(answer, 2.0, both(|it| it.p99), " ms"),
        Goal::at_most(held, 50.0, both(|it| it.held_p99)[0], " ms"),
        memory(fewer, few.later_kib),
        memory(players, both(|it| it.later_kib)[0]),
        Goal::at_most(idle, 1.0, both(|it| it.idle_percent)[0], "% of a core"),
    ])
}

async fn round(rig: &mut Rig, total: &mut Tally) -> Result<Round> {
    let new_kib = rig.kib_per_player()?;
    rig.measure(Duration::ZERO, SCATTER).await?;
    let sample = rig.measure(PAUSE, ROUND_TIME).await?;
    let (later_kib, cpu) = (rig.kib_per_player()?, rig.server.cpu_time()?);
    sleep(IDLE).await;
    total.add(sample.tally);
    Ok(Round {
        new_kib,
        later_kib,
        p99: sample.p99,
        held_p99: sample.held_p99,
        cpu_micros: sample.cpu_micros,
        idle_percent: (rig.server.cpu_time()? - cpu).div_duration_f64(IDLE) * 100.0,
    })
}
