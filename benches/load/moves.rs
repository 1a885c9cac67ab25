//! What a move costs, beside the floor and any other build.

use std::time::Duration;

use anyhow::Result;

use crate::player::Tally;
use crate::report::{Goal, median, row};
use crate::rig::{Rig, Sample};

const ROUNDS: usize = 5;
const ROUND_TIME: Duration = Duration::from_secs(3);
/// Each workload with the time between one player's moves.
const WORKLOADS: [(&str, Duration); 2] = [
    ("10 moves a second each", Duration::from_millis(100)),
    ("flat out", Duration::ZERO),
];

#[tokio::main(flavor = "current_thread")]
pub async fn run(players: usize) -> Result<Vec<Goal>> {
    let mut real = Rig::boomhall(players).await?;
    real.measure(WORKLOADS[0].1, ROUND_TIME).await?;
    let frame = real.frame();
    let mut floor = Rig::floor(players, &frame).await?;
    let mut baseline = Rig::baseline(players).await?;
    if let Some(baseline) = &mut baseline {
        baseline.measure(WORKLOADS[0].1, ROUND_TIME).await?;
    }

    let bytes = frame.len();
    println!("{players} line players, answers of {bytes} bytes, medians of {ROUNDS} rounds\n");
    println!("| Measure | Boomhall | Floor | Ratio |\n|---|---|---|---|");
    let (mut total, mut goals) = (Tally::default(), Vec::new());
    for (name, pause) in WORKLOADS {
        // The servers take turns, as the machine's speed changes from one minute to the next.
        let mut samples = [Vec::new(), Vec::new()];
        let mut baseline_cpu = Vec::new();
        for _ in 0..ROUNDS {
            if let Some(baseline) = &mut baseline {
                baseline_cpu.push(baseline.measure(pause, ROUND_TIME).await?.cpu_micros);
            }
            samples[0].push(real.measure(pause, ROUND_TIME).await?);
            samples[1].push(floor.measure(pause, ROUND_TIME).await?);
        }
        let both = |value: fn(&Sample) -> f64| {
            (samples.each_ref()).map(|samples| median(samples.iter().map(value)))
        };
        let cpu = both(|it| it.cpu_micros);
        row(&format!("CPU per move, {name}, µs"), cpu);
        if baseline.is_some() {
            let cpu = [cpu[0], median(baseline_cpu.into_iter())];
            row(
                &format!("CPU per move, {name}, µs, against the baseline"),
                cpu,
            );
        }
        row(&format!("Moves a second, {name}"), both(|it| it.per_second));
        let work = format!("CPU per move, {players} players, {name}, against the floor");
        goals.push(Goal::ratio(work, 1.5, cpu, " µs"));
        samples[0].drain(..).for_each(|it| total.add(it.tally));
    }
    println!("\n{total}");
    Ok(goals)
}
