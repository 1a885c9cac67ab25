//! Boomhall beside the floor: a bare tokio server that answers each line with a
//! fixed frame of the same size.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use tokio::time::Instant;

use crate::player::{Player, Tally};
use crate::process::Server;
use crate::{ROUNDS, median, row};

const ROUND_TIME: Duration = Duration::from_secs(3);
/// Each workload with the time between one player's moves.
const WORKLOADS: [(&str, Duration); 2] = [
    ("10 moves a second each", Duration::from_millis(100)),
    ("flat out", Duration::ZERO),
];

/// A server with its players.
struct Rig {
    server: Server,
    players: Vec<Player>,
    /// Resident bytes before anyone connected.
    empty: usize,
}

struct Sample {
    cpu_micros: f64,
    per_second: f64,
    p99_millis: f64,
    tally: Tally,
}

impl Rig {
    async fn fill(server: Server, players: usize, real: bool) -> Result<Self> {
        let empty = server.resident_bytes()?;
        let mut joined = Vec::new();
        for number in 0..players {
            joined.push(Player::join(server.address, number, real).await?);
        }
        Ok(Self {
            server,
            players: joined,
            empty,
        })
    }

    fn kib_per_player(&self) -> Result<f64> {
        let added = self.server.resident_bytes()?.saturating_sub(self.empty);
        Ok(added as f64 / 1024.0 / self.players.len() as f64)
    }

    async fn measure(&mut self, pause: Duration) -> Result<Sample> {
        let (cpu, began, count) = (self.server.cpu_time()?, Instant::now(), self.players.len());
        let games = self
            .players
            .drain(..)
            .enumerate()
            .map(|(index, mut player)| {
                let first = began + pause * index as u32 / count as u32;
                tokio::spawn(async move {
                    (player.play(first, pause, began + ROUND_TIME).await, player)
                })
            });
        let mut tally = Tally::default();
        for (played, player) in try_join_all(games.collect::<Vec<_>>()).await? {
            tally.add(played?);
            self.players.push(player);
        }
        let (cpu, moves) = (self.server.cpu_time()? - cpu, tally.waits.len());
        tally.waits.sort();
        Ok(Sample {
            cpu_micros: cpu.as_secs_f64() * 1e6 / moves as f64,
            per_second: moves as f64 / began.elapsed().as_secs_f64(),
            p99_millis: tally.waits[moves * 99 / 100].as_secs_f64() * 1e3,
            tally,
        })
    }
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(players: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut real = Rig::fill(Server::boomhall(folder.path())?, players, true).await?;
    let at_start = real.kib_per_player()?;
    let warm_up = real.measure(WORKLOADS[0].1).await?.tally;
    let frame = warm_up.bytes / warm_up.waits.len();
    let mut floor = Rig::fill(Server::floor(frame)?, players, false).await?;
    let floor_at_start = floor.kib_per_player()?;
    floor.measure(WORKLOADS[0].1).await?;

    println!("{players} line players, answers of {frame} bytes, medians of {ROUNDS} rounds\n");
    println!("| Measure | Boomhall | Floor | Ratio |\n|---|---|---|---|");
    row(
        "Memory per player in a new run, KiB",
        at_start,
        floor_at_start,
    );
    let mut total = Tally::default();
    for (name, pause) in WORKLOADS {
        // Taking turns spreads the machine's moods over both.
        let (mut ours, mut bare) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            ours.push(real.measure(pause).await?);
            bare.push(floor.measure(pause).await?);
        }
        let compare = |label: &str, value: fn(&Sample) -> f64| {
            row(
                &format!("{label}, {name}"),
                median(ours.iter().map(value).collect()),
                median(bare.iter().map(value).collect()),
            );
        };
        compare("CPU per move, µs", |sample| sample.cpu_micros);
        compare("Moves a second", |sample| sample.per_second);
        compare("99th-percentile answer, ms", |sample| sample.p99_millis);
        ours.into_iter().for_each(|sample| total.add(sample.tally));
    }
    row(
        "Memory per player after all rounds, KiB",
        real.kib_per_player()?,
        floor.kib_per_player()?,
    );
    println!(
        "\n{} answers checked, {} runs finished and saved",
        total.waits.len(),
        total.runs
    );
    Ok(())
}
