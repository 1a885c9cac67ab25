//! Many games of Bounce at once in the web game. The players send what its script does while a
//! key is held.

use std::net::SocketAddr;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use futures::{SinkExt, StreamExt};
use serde_json::json;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout_at};
use tungstenite::Message;
use tungstenite::protocol::WebSocketConfig;

use crate::process::Server;
use crate::real_time::{ARRIVAL, MEASURED};
use crate::report::{Goal, p99};

const REPEAT: Duration = Duration::from_millis(80);
/// In repeats, which is about the time to cross the park.
const CROSSING: usize = 80;
/// The most that a WebSocket adds to a message of this size.
const HEADER_BYTES: usize = 4;

#[derive(Default)]
struct Tally {
    /// From each scene to the next.
    gaps: Vec<Duration>,
    bytes: usize,
    has_scored: bool,
}

#[tokio::main(worker_threads = 1)]
pub async fn run(players: usize) -> Result<Vec<Goal>> {
    let server = Server::boomhall()?;
    let (web, _) = server.web_and_ssh.context("no listener")?;
    let (idle, began) = (server.resident_bytes()?, Instant::now());
    let window = began + 2 * ARRIVAL..began + 2 * ARRIVAL + MEASURED;
    let start = |number| {
        play(
            web,
            number,
            began + ARRIVAL.mul_f64(rand::random()),
            window.clone(),
        )
    };
    let tasks = Vec::from_iter((0..players).map(start).map(tokio::spawn));
    sleep_until(window.start).await;
    let cpu = server.cpu_time()?;
    sleep_until(window.end).await;
    let (cpu, memory) = (server.cpu_time()? - cpu, server.resident_bytes()? - idle);
    let tallies: Vec<_> = (try_join_all(tasks).await?.into_iter()).collect::<Result<_>>()?;
    ensure!(tallies.iter().any(|it| it.has_scored), "nobody scored");

    let rate = |count: usize| count as f64 / MEASURED.as_secs_f64();
    let fewest = rate(tallies.iter().map(|it| it.gaps.len()).min().unwrap_or(0));
    let most_kb = rate(tallies.iter().map(|it| it.bytes).max().unwrap_or(0)) / 1000.0;
    let mean_kb = rate(tallies.iter().map(|it| it.bytes).sum::<usize>() / players) / 1000.0;
    let mut gaps = Vec::from_iter(tallies.iter().flat_map(|it| it.gaps.clone()));
    println!("{players} players of Bounce in the web game, for {MEASURED:?}\n");
    println!("| Measure | Result |\n|---|---|");
    println!(
        "| Updates a second, mean | {:.1} |",
        rate(gaps.len() / players)
    );
    println!(
        "| 99th-percentile time between updates | {:.1} ms |",
        p99(&mut gaps)
    );
    println!("| Sent to a player, mean | {mean_kb:.1} KB/s |");
    println!(
        "| Share of a core | {:.0}% |",
        100.0 * cpu.as_secs_f64() / MEASURED.as_secs_f64()
    );
    println!(
        "| Memory per player | {:.0} KiB |",
        memory as f64 / 1024.0 / players as f64
    );
    let of_all = format!("of {players} browser players of Bounce");
    Ok(vec![
        Goal::at_least(
            format!("Updates for the worst-served {of_all}"),
            20.0,
            fewest,
            " a second",
        ),
        Goal::at_most(
            format!("Sent to the busiest {of_all}"),
            8.0,
            most_kb,
            " KB/s",
        ),
    ])
}

async fn play(
    web: SocketAddr,
    number: usize,
    arrives: Instant,
    window: Range<Instant>,
) -> Result<Tally> {
    sleep_until(arrives).await;
    let stream = TcpStream::connect(web).await?;
    stream.set_nodelay(true)?;
    // The library clears its whole buffer before each read, which would take a core at this rate.
    let config = WebSocketConfig::default().read_buffer_size(1024);
    let (mut socket, _) = tokio_tungstenite::client_async_with_config(
        format!("ws://{web}/game"),
        stream,
        Some(config),
    )
    .await?;
    let hello =
        json!({"name": format!("player {number}"), "line": format!("bounce {}", 1 + number % 3)});
    for message in [json!({"hello": hello}), json!({"choice": "Start"})] {
        socket.send(Message::text(message.to_string())).await?;
    }
    let (mut tally, mut keys) = (Tally::default(), 0);
    let (mut next_key, mut last_scene) = (Instant::now(), Instant::now());
    while Instant::now() < window.end {
        let Ok(message) = timeout_at(next_key, socket.next()).await else {
            let key = match rand::random_ratio(1, 10) {
                true => ' ',
                false => ['a', 'd'][(keys / CROSSING + number) % 2],
            };
            socket
                .send(Message::text(format!("{{\"key\":\"{key}\"}}")))
                .await?;
            (next_key, keys) = (next_key + REPEAT, keys + 1);
            continue;
        };
        let (message, now) = (message.context("closed")??, Instant::now());
        let (text, is_measured) = (message.to_text()?, window.contains(&now));
        tally.bytes += usize::from(is_measured) * (text.len() + HEADER_BYTES);
        tally.has_scored |= text.contains("\"hit\"");
        if text.contains("\"ms\":") {
            let gap = now - std::mem::replace(&mut last_scene, now);
            tally.gaps.extend(is_measured.then_some(gap));
        }
    }
    Ok(tally)
}
