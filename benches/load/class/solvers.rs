//! A course's programs all submit at once, while another class has a lesson.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::solver::Solver;
use super::{create, teach};
use crate::line::Line;
use crate::process::Server;
use crate::report::{Goal, p99};

const MAPS: usize = 100;
const LIVE_STUDENTS: u32 = 30;
/// The time between a live student's moves.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
struct Answer {
    ok: bool,
    game: Option<Game>,
}

#[derive(Deserialize)]
struct Game {
    row: usize,
    col: usize,
    near: usize,
    points: Option<i32>,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(solvers: usize) -> Result<Vec<Goal>> {
    let server = Server::with_default_limits()?;
    let (folder, address) = (server.folder.path(), server.address);
    let codes = create(folder, "course", solvers)?;
    teach(
        folder,
        &format!(
            "homework create bots --class course --of boom:intermediate --maps {MAPS} --due 7d --bots"
        ),
    )?;
    let live = create(folder, "live", LIVE_STUDENTS as usize)?;
    teach(
        folder,
        "tournament create quiz --class live --round boom:intermediate:logic:30",
    )?;
    teach(folder, "tournament start quiz")?;

    // The live class has a thread of its own, so that its waits are not those of the programs' side.
    let done = CancellationToken::new();
    let (stop, _guard) = (done.clone(), done.clone().drop_guard());
    let lesson = spawn_blocking(move || lesson(address, &live, &stop));
    let (began, cpu) = (Instant::now(), server.cpu_time()?);
    let tasks = codes
        .into_iter()
        .map(|code| tokio::spawn(submit(address, code)));
    let requests: usize = try_join_all(tasks).await?.into_iter().sum::<Result<_>>()?;
    let (time, cpu) = (began.elapsed().as_secs_f64(), server.cpu_time()? - cpu);
    done.cancel();
    let mut waits = lesson.await??;

    let (asked, gradebook) = (
        Instant::now(),
        teach(folder, "class gradebook course --activity bots")?,
    );
    let marks = gradebook
        .lines()
        .skip(1)
        .filter_map(|row| row.rsplit(',').next()?.parse::<f64>().ok());
    ensure!(
        marks.filter(|&mark| mark >= 80.0).count() == solvers,
        "a mark is missing:\n{gradebook}"
    );
    println!(
        "{solvers} programs play {MAPS} intermediate maps each, beside a lesson of {LIVE_STUDENTS}\n"
    );
    println!(
        "| Measure | Figure |\n|---|---|\n| Requests | {requests} |\n| The server's CPU | {:.0} s |",
        cpu.as_secs_f64()
    );
    println!(
        "| Its memory afterwards | {:.0} MiB |\n| The gradebook takes | {} ms |",
        server.resident_mib()?,
        asked.elapsed().as_millis()
    );
    println!("| The lesson's answers | {} |", waits.len());
    Ok(vec![
        Goal::at_most(
            format!("{solvers} programs play {MAPS} maps each"),
            120.0,
            time,
            " s",
        ),
        Goal::at_most(
            "A live class's 99th-percentile answer meanwhile",
            50.0,
            p99(&mut waits),
            " ms",
        ),
    ])
}

/// Makes one submission in which every map gets full points, and returns how many requests that took.
async fn submit(address: SocketAddr, code: String) -> Result<usize> {
    let (mut stream, mut line, mut requests) = (
        BufReader::new(TcpStream::connect(address).await?),
        Vec::new(),
        0,
    );
    let mut ask = async |request: String| {
        stream.write_all((request + "\n").as_bytes()).await?;
        line.clear();
        while !line.starts_with(b"{") {
            line.clear();
            ensure!(
                stream.read_until(b'\n', &mut line).await? > 0,
                "the server closed the connection"
            );
        }
        let answer: Answer = serde_json::from_slice(&line)?;
        ensure!(answer.ok, "{}", String::from_utf8_lossy(&line));
        requests += 1;
        Ok(answer.game)
    };
    ask("mode json".into()).await?;
    ask(format!(r#"{{"cmd":"join","code":"{code}"}}"#)).await?;
    for _ in 0..MAPS {
        let (mut solver, mut game) = (
            Solver::new(),
            ask(r#"{"cmd":"play"}"#.into()).await?.context("no game")?,
        );
        while game.points.is_none() {
            let way = solver
                .choose_move(game.row, game.col, game.near)
                .context("the map needs a guess")?;
            game = ask(format!(r#"{{"cmd":"move","move":"{way}"}}"#))
                .await?
                .context("no game")?;
        }
        ensure!(game.points == Some(1000), "a map lost points");
    }
    Ok(requests)
}

/// Students who walk to and fro until `stop`. Returns the time that each answer took.
#[tokio::main(flavor = "current_thread")]
async fn lesson(
    address: SocketAddr,
    codes: &[String],
    stop: &CancellationToken,
) -> Result<Vec<Duration>> {
    let students = (0..).zip(codes).map(async |(number, code)| {
        let (mut line, mut waits) = (Line::connect(address).await?, Vec::new());
        line.ask(&format!("join {code}\nplay\n"), "Move> ").await?;
        let mut due = Instant::now() + PAUSE * number / LIVE_STUDENTS;
        while !stop.is_cancelled() {
            sleep_until(due).await;
            let sent = Instant::now();
            line.ask(["r\n", "l\n"][waits.len() % 2], "Move> ").await?;
            waits.push(sent.elapsed());
            ensure!(line.steps()? == waits.len(), "{}", line.screen());
            due += PAUSE;
        }
        Ok(waits)
    });
    Ok(try_join_all(students).await?.concat())
}
