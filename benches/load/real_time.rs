//! What the loads of real-time games share: terminals that arrive over some seconds,
//! and what they cost the server.

use std::net::SocketAddr;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until};

use crate::process::Server;

/// The players arrive within this time, and then as long again passes unmeasured.
pub const ARRIVAL: Duration = Duration::from_secs(3);
pub const MEASURED: Duration = Duration::from_secs(30);
/// After a run, so that `again` is not taken for a late move.
pub const BREATH: Duration = Duration::from_millis(700);

/// Each measure with its value.
pub type Column = Vec<(&'static str, String)>;

pub struct Seat {
    address: SocketAddr,
    pub number: usize,
    arrives: Instant,
    pub window: Range<Instant>,
}

pub struct Screen {
    emulator: avt::Terminal,
    window: Range<Instant>,
    /// For each measured second.
    bytes: Vec<usize>,
}

/// Returns each player's tally, and the rows on bytes, CPU and memory. A player hands
/// back their connection, so that none closes while others are measured.
pub async fn load<T: Send + 'static, F>(
    games: usize,
    play: impl Fn(Seat) -> F,
) -> Result<(Vec<T>, Column)>
where
    F: Future<Output = Result<(T, Screen, TcpStream)>> + Send + 'static,
{
    let server = Server::boomhall()?;
    let (idle, began) = (server.resident_bytes()?, Instant::now());
    let window = began + 2 * ARRIVAL..began + 2 * ARRIVAL + MEASURED;
    let seat = |number: usize| Seat {
        address: server.address,
        number,
        arrives: began + ARRIVAL.mul_f64(rand::random()),
        window: window.clone(),
    };
    let players: Vec<_> = (0..games).map(seat).map(play).map(tokio::spawn).collect();
    sleep_until(window.start).await;
    let cores = server.watch_cores()?;
    sleep_until(window.end).await;
    let (cores, memory) = (cores.stop()?, server.resident_bytes()? - idle);
    let on_time = woken_on_time(&server)?;
    let played: Vec<_> = (try_join_all(players).await?.into_iter()).collect::<Result<_>>()?;

    let seconds = || played.iter().flat_map(|(_, screen, _)| &screen.bytes);
    let game_seconds = games as f64 * MEASURED.as_secs_f64();
    let mean = seconds().sum::<usize>() as f64 / game_seconds;
    let busiest = seconds().max().unwrap_or(&0);
    let cpu = cores.server.running * 1e3 / games as f64;
    let memory = memory as f64 / 1024.0 / games as f64;
    let costs = vec![
        ("Sent to a player, mean", format!("{mean:.0} B/s")),
        ("The busiest second of any player", format!("{busiest} B")),
        ("CPU per game and second", format!("{cpu:.3} ms")),
        ("Memory per game", format!("{memory:.1} KiB")),
        (
            "Server running, and waiting for a core",
            cores.server.to_string(),
        ),
        (
            "Clients running, and waiting for a core",
            cores.clients.to_string(),
        ),
        ("Idle, of a core", format!("{:.0}%", cores.idle * 100.0)),
        (
            "Ticks that the server woke for within 50 ms",
            format!("{on_time:.1}%"),
        ),
    ];
    Ok((played.into_iter().map(|(tally, ..)| tally).collect(), costs))
}

/// The percentage by the server's own histogram, which leaves out the clients' delays.
fn woken_on_time(server: &Server) -> Result<f64> {
    let lateness = &server.status()?["tick_lateness"];
    let buckets = Vec::<(f64, f64)>::deserialize(&lateness["buckets"])?;
    let on_time = buckets.iter().filter(|&&(seconds, _)| seconds <= 0.05);
    Ok(
        on_time.map(|(_, ticks)| ticks).sum::<f64>() * 100.0
            / f64::deserialize(&lateness["count"])?,
    )
}

pub fn print<const N: usize>(columns: [(&str, Column); N]) {
    let titles = columns.each_ref().map(|column| column.0).join(" | ");
    println!("| Measure | {titles} |\n|---|{}", "---|".repeat(N));
    for (row, (label, _)) in columns[0].1.iter().enumerate() {
        let values = columns.each_ref().map(|column| column.1[row].1.as_str());
        println!("| {label} | {} |", values.join(" | "));
    }
}

impl Seat {
    /// Comes in as a terminal, and chooses a game.
    pub async fn connect(&self, game: &str, cols: u8, rows: u8) -> Result<(TcpStream, Screen)> {
        sleep_until(self.arrives).await;
        let mut stream = TcpStream::connect(self.address).await?;
        stream.set_nodelay(true)?;
        let hello = format!("mode keys\nplayer {}\r{game}\r", self.number);
        stream.write_all(hello.as_bytes()).await?;
        // Agrees to SGA and ECHO, and gives its size.
        stream.write_all(b"\xff\xfd\x03\xff\xfd\x01").await?;
        stream
            .write_all(&[255, 251, 31, 255, 250, 31, 0, cols, 0, rows, 255, 240])
            .await?;
        let screen = Screen {
            emulator: avt::Terminal::new(cols.into(), rows.into())?,
            window: self.window.clone(),
            bytes: vec![0; MEASURED.as_secs() as usize],
        };
        Ok((stream, screen))
    }
}

impl Screen {
    pub fn feed(&mut self, bytes: &[u8], now: Instant) -> Result<()> {
        self.emulator.feed(&*String::from_utf8_lossy(bytes));
        self.count(bytes, now)
    }

    /// Takes bytes without looking at them.
    pub fn count(&mut self, bytes: &[u8], now: Instant) -> Result<()> {
        ensure!(!bytes.is_empty(), "the server closed the connection");
        if self.window.contains(&now) {
            self.bytes[(now - self.window.start).as_secs() as usize] += bytes.len();
        }
        Ok(())
    }

    pub fn row(&self, row: usize) -> String {
        let mut text = String::with_capacity(self.cells(row).len());
        text.extend(self.cells(row).iter().map(avt::Cell::char));
        text
    }

    /// Far cheaper than [`Self::row`], for what is read at every key.
    pub fn cells(&self, row: usize) -> &[avt::Cell] {
        (self.emulator.screen().row(row)).map_or(&[], |row| row.cells())
    }

    pub fn row_starts_with(&self, row: usize, text: &str) -> bool {
        let glyphs = self.cells(row).iter().map(avt::Cell::char);
        glyphs.take(text.len()).eq(text.chars())
    }
}
