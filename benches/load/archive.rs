//! What many stored runs cost: the time to start, and `scores`.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use tempfile::TempDir;

use crate::line::Line;
use crate::process::Server;
use crate::{ROUNDS, median, row};

const SIZES: [usize; 2] = [100_000, 1_000];
/// Runs that are really played. The rest are copies of them.
const PLAYED: usize = 40;
const ASKERS: usize = 50;
const ASKS: usize = 100;

#[tokio::main(flavor = "current_thread")]
pub async fn run() -> Result<()> {
    let (mut starts, mut costs) = ([vec![], vec![]], [vec![], vec![]]);
    let folders = [fill(SIZES[0]).await?, fill(SIZES[1]).await?];
    for _ in 0..ROUNDS {
        for (index, folder) in folders.iter().enumerate() {
            let began = Instant::now();
            let server = Server::boomhall(folder.path())?;
            starts[index].push(began.elapsed().as_secs_f64() * 1e3);
            costs[index].push(scores(&server, SIZES[index]).await?.as_secs_f64() * 1e6);
        }
    }
    println!("Stored runs, each by another player and all on one board\n");
    println!(
        "| Measure | {} | {} | Ratio |\n|---|---|---|---|",
        SIZES[0], SIZES[1]
    );
    for (label, [many, few]) in [
        ("Start until ready, ms", starts),
        ("CPU per `scores`, µs", costs),
    ] {
        row(label, median(many), median(few));
    }
    Ok(())
}

async fn fill(runs: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let server = Server::boomhall(folder.path())?;
    for number in 1..=PLAYED {
        let mut line = Line::connect(server.address).await?;
        let script = format!(
            "player {number}\nbeginner\n{}\nresign\n",
            "r,".repeat(number)
        );
        line.until(&script, "Run: ").await?;
    }
    drop(server);
    copy(folder.path(), runs)?;
    Ok(folder)
}

fn copy(folder: &Path, runs: usize) -> Result<()> {
    let database = rusqlite::Connection::open(folder.join("boomhall-data/boomhall.db"))?;
    Ok(database.execute_batch(&format!(
        "WITH RECURSIVE n(i) AS (SELECT {PLAYED} + 1 UNION ALL SELECT i + 1 FROM n WHERE i < {runs})
         INSERT INTO players (id, key, name) SELECT i, 'player ' || i, 'player ' || i FROM n;
         INSERT INTO runs (player, game, difficulty, variant, rules, seed, inputs, won, points,
                           play_ms, finished_at)
         SELECT players.id, game, difficulty, variant, rules, seed, inputs, won, points,
                play_ms, finished_at
         FROM players JOIN runs ON runs.id = players.id % {PLAYED} + 1
         WHERE players.id > {PLAYED}"
    ))?)
}

/// The server's CPU time for an answer, over the top, the player's own page and
/// pages anywhere.
async fn scores(server: &Server, runs: usize) -> Result<Duration> {
    let mut askers = Vec::new();
    for number in 1..=ASKERS {
        let mut line = Line::connect(server.address).await?;
        line.ask(&format!("player {}\n", number * runs / ASKERS), "Game> ")
            .await?;
        askers.push(line);
    }
    let cpu = server.cpu_time()?;
    try_join_all(askers.iter_mut().map(async |line| {
        for _ in 0..ASKS {
            let anywhere = format!(
                "scores beginner page {}\n",
                rand::random_range(1..runs / 15)
            );
            for ask in ["scores\n", "scores beginner me\n", &anywhere] {
                line.ask(ask, "> ").await?;
                let expected = format!("{runs} players. Your rank is");
                ensure!(line.screen().contains(&expected), "{}", line.screen());
            }
        }
        Ok(())
    }))
    .await?;
    Ok((server.cpu_time()? - cpu) / (3 * ASKERS * ASKS) as u32)
}
