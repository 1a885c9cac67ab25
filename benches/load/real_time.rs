//! Many games of Bomberman at once, each with a terminal that plays by what it sees.

use std::net::SocketAddr;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::process::Server;

/// The players arrive within this time, and then as long again passes unmeasured.
const ARRIVAL: Duration = Duration::from_secs(3);
const MEASURED: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(50);
const FLOOR_SECONDS: u64 = 120;
/// After a run, so that `again` is not taken for a late move.
const BREATH: Duration = Duration::from_millis(700);
/// Each way's key, and its rows and columns on the screen.
const WAYS: [(u8, isize, isize); 4] = [(b'w', -1, 0), (b'a', 0, -2), (b's', 1, 0), (b'd', 0, 2)];

#[derive(Default)]
struct Tally {
    /// Of the ticks that changed the clock.
    lateness: Vec<Duration>,
    /// For each second.
    bytes: Vec<usize>,
    runs: usize,
}

#[tokio::main(worker_threads = 1)]
pub async fn run(games: usize) -> Result<()> {
    let (tapping, holding) = (measure(games, 5).await?, measure(games, 30).await?);
    println!("{games} games of Bomberman, for {MEASURED:?}\n");
    println!("| Measure | 5 keys a second | 30, as when held |\n|---|---|---|");
    for ((label, tapping), (_, holding)) in tapping.into_iter().zip(holding) {
        println!("| {label} | {tapping} | {holding} |");
    }
    Ok(())
}

async fn measure(games: usize, keys_per_second: u32) -> Result<Vec<(&'static str, String)>> {
    let folder = tempfile::tempdir()?;
    let server = Server::boomhall(folder.path())?;
    let (idle, began) = (server.resident_bytes()?, Instant::now());
    let window = began + 2 * ARRIVAL..began + 2 * ARRIVAL + MEASURED;
    let gap = Duration::from_secs(1) / keys_per_second;
    let players = (0..games).map(|number| {
        let arrives = began + ARRIVAL.mul_f64(rand::random());
        tokio::spawn(play(server.address, number, arrives, gap, window.clone()))
    });
    let players: Vec<_> = players.collect();
    sleep_until(window.start).await;
    let cpu = server.cpu_time()?;
    sleep_until(window.end).await;
    let (cpu, memory) = (server.cpu_time()? - cpu, server.resident_bytes()? - idle);
    let played = try_join_all(players).await?.into_iter();
    let (tallies, _open): (Vec<Tally>, Vec<TcpStream>) = played.collect::<Result<_>>()?;

    let mut lateness: Vec<_> = tallies.iter().flat_map(|t| t.lateness.clone()).collect();
    lateness.sort();
    let on_time = lateness.partition_point(|&late| late < TICK) as f64 / lateness.len() as f64;
    let slow = lateness[lateness.len() * 99 / 100].as_secs_f64();
    let seconds = || tallies.iter().flat_map(|tally| tally.bytes.iter().copied());
    let game_seconds = games as f64 * MEASURED.as_secs_f64();
    let runs: usize = tallies.iter().map(|tally| tally.runs).sum();
    Ok(vec![
        (
            "Ticks less than one tick late",
            format!("{:.2}%", on_time * 100.0),
        ),
        ("99th-percentile lateness", format!("{:.1} ms", slow * 1e3)),
        (
            "Sent to a player, mean",
            format!("{:.0} B/s", seconds().sum::<usize>() as f64 / game_seconds),
        ),
        (
            "The busiest second of any player",
            format!("{} B", seconds().max().unwrap_or(0)),
        ),
        (
            "CPU per game and second",
            format!("{:.3} ms", cpu.as_secs_f64() * 1e3 / game_seconds),
        ),
        (
            "Memory per game",
            format!("{:.1} KiB", memory as f64 / 1024.0 / games as f64),
        ),
        (
            "Ticks timed, runs finished",
            format!("{}, {runs}", lateness.len()),
        ),
    ])
}

async fn play(
    address: SocketAddr,
    number: usize,
    arrives: Instant,
    gap: Duration,
    window: Range<Instant>,
) -> Result<(Tally, TcpStream)> {
    sleep_until(arrives).await;
    let mut stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let hello = format!("mode keys\nplayer {number}\rbomberman intermediate\r");
    stream.write_all(hello.as_bytes()).await?;
    // Agrees to SGA and ECHO.
    stream.write_all(b"\xff\xfd\x03\xff\xfd\x01").await?;
    let (mut screen, mut tally) = (Screen(avt::Terminal::new(80, 24)?), Tally::default());
    tally.bytes.resize(MEASURED.as_secs() as usize, 0);
    let (mut next_key, mut started, mut clock, mut way) = (Instant::now() + BREATH, None, 0, 0);
    let mut bytes = vec![0; 4096];
    while Instant::now() < window.end {
        let Ok(read) = timeout_at(next_key, stream.read(&mut bytes)).await else {
            next_key += gap;
            let prompt = screen.row(23);
            let keys = if prompt.starts_with("Press Enter to start") && started.is_none() {
                (started, clock) = (Some(Instant::now()), FLOOR_SECONDS);
                b"\r".to_vec()
            } else if !prompt.starts_with("Type again") {
                screen.choose(&mut way).into_iter().collect()
            } else if started.take().is_some() {
                let stored = (0..23).any(|row| screen.row(row).contains("Run: "));
                ensure!(stored, "a result was not saved");
                (next_key, tally.runs) = (next_key + BREATH, tally.runs + 1);
                Vec::new()
            } else {
                next_key += BREATH;
                b"\x15again\r".to_vec()
            };
            stream.write_all(&keys).await?;
            continue;
        };
        let (read, now) = (read?, Instant::now());
        ensure!(read > 0, "the server closed the connection");
        screen.0.feed(&*String::from_utf8_lossy(&bytes[..read]));
        let (before, measured) = (clock, window.contains(&now));
        if measured {
            tally.bytes[(now - window.start).as_secs() as usize] += read;
        }
        if let (Some(started), Some(shown)) = (started, screen.first_floor_clock()) {
            clock = shown;
            // Counted from sending Enter, so the way there and back is lateness too.
            for second in (shown..before).filter(|_| measured) {
                let due = started + Duration::from_secs(FLOOR_SECONDS - second);
                let late = now
                    .checked_duration_since(due)
                    .context("a tick came early")?;
                tally.lateness.push(late);
            }
        }
    }
    Ok((tally, stream))
}

struct Screen(avt::Terminal);

impl Screen {
    fn row(&self, row: usize) -> String {
        self.0
            .screen()
            .row(row)
            .map(|row| row.text())
            .unwrap_or_default()
    }

    fn first_floor_clock(&self) -> Option<u64> {
        let status = Some(self.row(0)).filter(|status| status.contains("Floor: 1 "))?;
        status
            .split_once("Time: ")?
            .1
            .split(' ')
            .next()?
            .parse()
            .ok()
    }

    /// Roams, with a bomb now and then. It keeps out of the dots, but looks only one cell ahead.
    fn choose(&self, way: &mut usize) -> Option<u8> {
        let (row, col) =
            (3..19).find_map(|row| Some((row, self.row(row).get(..36)?.find('@')?)))?;
        let cell = |down: isize, right: isize| {
            self.row(row.wrapping_add_signed(down)).as_bytes()[col.wrapping_add_signed(right)]
        };
        if rand::random_ratio(1, 12) {
            return Some(b'b');
        }
        let first = if rand::random_ratio(1, 4) {
            rand::random_range(..4_usize)
        } else {
            *way
        };
        let leading_to = |glyphs: &[u8]| {
            let mut ways = (first..first + 4).map(|way| way % 4);
            ways.find(|&way| glyphs.contains(&cell(WAYS[way].1, WAYS[way].2)))
        };
        *way = leading_to(b" +").or_else(|| leading_to(b".:"))?;
        Some(WAYS[*way].0)
    }
}
