//! Connections that come and go in every way, and what they leave behind.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use futures::future::try_join_all;
use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

use crate::line::Line;
use crate::process::Server;
use crate::report::{Goal, figure};
use crate::rig::{Rig, SETTLE};

const AT_ONCE: usize = 1_000;
/// The waves after which the server has all that it keeps, such as these players' names.
const EARLY_WAVES: usize = 10;

#[tokio::main(flavor = "current_thread")]
pub async fn run(connections: usize) -> Result<Vec<Goal>> {
    let server = Rig::boomhall(0).await?.server;
    let mut states = Vec::new();
    for waves in [0, EARLY_WAVES, connections / AT_ONCE] {
        for _ in 0..waves {
            let open = try_join_all((0..AT_ONCE).map(|number| visit(&server, number))).await?;
            drop(open);
            server.await_no_connection().await?;
        }
        sleep(SETTLE).await;
        let mib = server.resident_mib()?;
        let tasks = server.status()?["tasks"].as_f64().context("no tasks")?;
        states.push([mib, tasks, server.descriptors()? as f64]);
    }
    let early = EARLY_WAVES * AT_ONCE;
    println!("Connections opened and closed, {AT_ONCE} at a time\n");
    println!(
        "| Measure | At the start | After {early} | After {connections} more |\n|---|---|---|---|"
    );
    // Memory is not counted to the byte.
    let measures = [("Memory, MiB", 1.05), ("Tasks", 1.0), ("Descriptors", 1.0)];
    let goals = measures
        .into_iter()
        .enumerate()
        .map(|(index, (name, slack))| {
            let [start, before, after] = [0, 1, 2].map(|state| states[state][index]);
            let shown = [start, before, after].map(|it| match index {
                0 => figure(it),
                _ => it.to_string(),
            });
            println!("| {name} | {} |", shown.join(" | "));
            Goal {
                work: format!("{name}, after {connections} connections"),
                goal: format!("as before, {}", shown[1]),
                measured: shown[2].clone(),
                met: after <= before * slack,
            }
        });
    Ok(goals.collect())
}

/// Returns the connection, for the wave to close together.
async fn visit(server: &Server, number: usize) -> Result<TcpStream> {
    let (web, ssh) = server.web_and_ssh.context("no listeners")?;
    let (lines, prompt) = match number % 10 {
        0 => return Ok(TcpStream::connect(server.address).await?),
        1 => return exchange(ssh, "SSH-2.0-bench\r\n").await,
        2 => return exchange(web, "GET /board HTTP/1.1\r\nHost: localhost\r\n\r\n").await,
        3 => return page(web).await,
        4 => return exchange(server.address, "mode keys\n\rbounce 1\r\rddd").await,
        5 => return exchange(server.address, "\nwho\nquit\n").await,
        6 => ("\nadvance\nr9\n".into(), "Move> "),
        7 => (
            format!("player {number}\nresign\nmenu\nadvance\nd1\n"),
            "Move> ",
        ),
        _ => (format!("player {number}\nbeginner\nd1\nresign\n"), "quit> "),
    };
    let mut line = Line::connect(server.address).await?;
    line.ask(&lines, prompt).await?;
    let stream = line.into_stream();
    if number % 20 >= 10 {
        stream.set_zero_linger()?;
    }
    Ok(stream)
}

async fn exchange(address: SocketAddr, request: &str) -> Result<TcpStream> {
    let mut stream = TcpStream::connect(address).await?;
    stream.write_all(request.as_bytes()).await?;
    stream.read_u8().await?;
    Ok(stream)
}

async fn page(web: SocketAddr) -> Result<TcpStream> {
    let (url, stream) = (format!("ws://{web}/play"), TcpStream::connect(web).await?);
    let (mut socket, _) = tokio_tungstenite::client_async(url, stream).await?;
    socket.send(r#"{"hello":{}}"#.into()).await?;
    socket.next().await.context("no frame")??;
    Ok(socket.into_inner())
}
