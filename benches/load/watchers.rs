//! One game with many watchers.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use tokio::time::{Instant, sleep};

use crate::line::Line;
use crate::process::Server;
use crate::report::{Goal, median};

/// Further watchers, which never read.
const DEAF: usize = 50;
const MOVES: usize = 60;
/// Longer than the least time between a line client's frames, so none is skipped.
const PAUSE: Duration = Duration::from_millis(250);

/// When each move was sent, and when it was answered.
type Moves = Vec<(Instant, Instant)>;

#[tokio::main(worker_threads = 1)]
pub async fn run(count: usize) -> Result<Vec<Goal>> {
    let server = Server::boomhall()?;
    let address = server.address;
    let alone = play(seat(address, "alone").await?).await?;
    let ada = seat(address, "ada").await?;
    let mut watchers = Vec::new();
    for _ in 0..count + DEAF {
        let mut line = Line::connect(address).await?;
        line.ask("\nwatch ada\n", "Watching> ").await?;
        watchers.push(line);
    }
    let (cpu, began) = (server.cpu_time()?, Instant::now());
    let player = tokio::spawn(play(ada));
    // The player has the worker thread, so reading frames here does not delay it.
    let seen = try_join_all(watchers[..count].iter_mut().map(watch)).await?;
    let watched = player.await??;
    let share = (server.cpu_time()? - cpu).as_secs_f64() / began.elapsed().as_secs_f64();

    let millis = |time: Duration| time.as_secs_f64() * 1e3;
    let answers = |moves: &Moves| {
        moves
            .iter()
            .map(|&(sent, got)| millis(got - sent))
            .collect()
    };
    let lags = seen
        .iter()
        .flatten()
        .map(|&(steps, got)| millis(got - watched[steps - 1].0));
    println!("One game of {MOVES} moves, {count} watchers and {DEAF} that never read\n");
    println!("| Measure | Median | Slowest |\n|---|---|---|");
    for (label, times) in [
        ("The player's answer with no watcher, ms", answers(&alone)),
        ("The player's answer when watched, ms", answers(&watched)),
        (
            "From a move to a watcher's frame, ms",
            lags.collect::<Vec<f64>>(),
        ),
    ] {
        let slowest = times.iter().copied().fold(0.0, f64::max);
        println!("| {label} | {:.1} | {slowest:.1} |", median(times));
    }
    let frames = seen.iter().map(Vec::len).sum::<usize>();
    println!("\n{frames} frames checked, {:.1}% of a core", share * 100.0);
    Ok(Vec::new())
}

/// With clues, the cell beside the entrance is safe to pace to.
async fn seat(address: SocketAddr, name: &str) -> Result<Line> {
    let mut line = Line::connect(address).await?;
    line.ask(&format!("{name}\nbeginner clues\n"), "Move> ")
        .await?;
    Ok(line)
}

async fn play(mut line: Line) -> Result<Moves> {
    let mut moves = Vec::new();
    for steps in 1..=MOVES {
        sleep(PAUSE).await;
        let sent = Instant::now();
        line.ask(["l\n", "r\n"][steps % 2], "> ").await?;
        moves.push((sent, Instant::now()));
        ensure!(line.steps()? == steps, "{}", line.screen());
    }
    Ok(moves)
}

/// Returns the steps of each frame, with when it came.
async fn watch(line: &mut Line) -> Result<Vec<(usize, Instant)>> {
    let (mut seen, mut last) = (Vec::new(), 0);
    while last < MOVES {
        line.ask("", "Watching> ").await?;
        let steps = line.steps()?;
        ensure!(steps > last, "a frame came twice");
        seen.push((steps, Instant::now()));
        last = steps;
    }
    Ok(seen)
}
