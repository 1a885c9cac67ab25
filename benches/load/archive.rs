//! What many stored runs cost, against a tenth as many.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use tempfile::TempDir;

use crate::line::Line;
use crate::process::Server;
use crate::report::{Goal, median, row};

const ROUNDS: usize = 3;
/// Runs that are really played. The rest are copies of them.
const PLAYED: usize = 40;
const ASKERS: usize = 50;
const ASKS: usize = 200;
const RESULTS: usize = 300;

/// Each with its unit, and whether it has a goal.
const MEASURES: [(&str, &str, bool); 6] = [
    ("Start until ready", " ms", false),
    ("Memory at the start", " MiB", false),
    ("CPU per `scores`", " µs", true),
    ("CPU per rank", " µs", true),
    ("Time of a commit", " µs", true),
    ("CPU per result, with its commit and rank", " µs", true),
];

#[tokio::main(flavor = "current_thread")]
pub async fn run(many: usize) -> Result<Vec<Goal>> {
    let few = many / 10;
    let folders = [(fill(many).await?, many), (fill(few).await?, few)];
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for ((folder, runs), rounds) in folders.iter().zip(&mut rounds) {
            rounds.push(measure(folder, *runs).await?);
        }
    }
    println!("Stored runs, each by another player and all on one board\n");
    println!("| Measure | {many} | {few} | Ratio |\n|---|---|---|---|");
    let mut goals = Vec::new();
    for (index, (name, unit, has_goal)) in MEASURES.into_iter().enumerate() {
        let both = (rounds.each_ref()).map(|rounds| median(rounds.iter().map(|it| it[index])));
        match has_goal {
            true => goals.push(Goal::ratio(
                format!("{name}, {many} runs against {few}"),
                2.0,
                both,
                unit,
            )),
            false => row(&format!("{name},{unit}"), both),
        }
    }
    Ok(goals)
}

async fn measure(folder: &Arc<TempDir>, runs: usize) -> Result<[f64; MEASURES.len()]> {
    let began = Instant::now();
    let server = Server::boomhall_in(Arc::clone(folder))?;
    let start = began.elapsed().as_secs_f64() * 1e3;
    let memory = server.resident_mib()?;
    let anywhere = || match rand::random() {
        true => "scores\n".into(),
        false => format!(
            "scores beginner page {}\n",
            rand::random_range(1..runs / 15)
        ),
    };
    let scores = ask(&server, runs, anywhere).await?;
    let rank = ask(&server, runs, || "scores beginner me\n".into()).await?;
    let (commit, result) = finish_runs(&server, runs).await?;
    Ok([start, memory, scores, rank, commit, result])
}

async fn fill(runs: usize) -> Result<Arc<TempDir>> {
    let server = Server::boomhall()?;
    for number in 1..=PLAYED {
        let mut line = Line::connect(server.address).await?;
        let script = format!(
            "player {number}\nbeginner\n{}\nresign\n",
            "r,".repeat(number)
        );
        line.until(&script, "Run: ").await?;
    }
    let folder = Arc::clone(&server.folder);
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

/// Players from all over the board, at the menu.
async fn log_in(server: &Server, runs: usize, count: usize) -> Result<Vec<Line>> {
    let (share, mut players) = (runs / count, Vec::new());
    for index in 0..count {
        let mut line = Line::connect(server.address).await?;
        let number = index * share + rand::random_range(1..=share);
        line.ask(&format!("player {number}\n"), "Game> ").await?;
        players.push(line);
    }
    Ok(players)
}

/// The server's CPU time for an answer, in microseconds.
async fn ask(server: &Server, runs: usize, question: impl Fn() -> String) -> Result<f64> {
    let mut askers = log_in(server, runs, ASKERS).await?;
    let (cpu, expected) = (server.cpu_time()?, format!("{runs} players. Your rank is"));
    try_join_all(askers.iter_mut().map(async |line| {
        for _ in 0..ASKS {
            line.ask(&question(), "> ").await?;
            ensure!(line.screen().contains(&expected), "{}", line.screen());
        }
        Ok(())
    }))
    .await?;
    Ok((server.cpu_time()? - cpu).as_secs_f64() * 1e6 / (ASKERS * ASKS) as f64)
}

/// One player at a time, so that no results share a commit. Most are a new best.
async fn finish_runs(server: &Server, runs: usize) -> Result<(f64, f64)> {
    let mut players = log_in(server, runs, RESULTS).await?;
    let (cpu, expected) = (server.cpu_time()?, format!(" of {runs}"));
    for line in &mut players {
        line.until("beginner\nr30, d15\nresign\n", "Run: ").await?;
        ensure!(line.screen().contains(&expected), "{}", line.screen());
    }
    let cpu = (server.cpu_time()? - cpu).as_secs_f64() * 1e6 / RESULTS as f64;
    let commits = &server.status()?["commit_time"];
    let (sum, count) =
        (commits["sum"].as_f64().zip(commits["count"].as_f64())).context("no commits")?;
    Ok((sum * 1e6 / count, cpu))
}
