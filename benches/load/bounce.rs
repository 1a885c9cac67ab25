//! Many games of Bounce at once, in colour. The players never stand still, as panning
//! costs the most.

use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout_at};

use crate::real_time::{self, BREATH, Column, MEASURED, Screen, Seat};
use crate::report::{Goal, p99};

/// A held key repeats 30 times a second.
const REPEAT: Duration = Duration::from_millis(33);
/// In repeats, which is about the time to cross the park.
const CROSSING: usize = 200;

#[derive(Default)]
struct Tally {
    /// From each frame to the next.
    gaps: Vec<Duration>,
    score: i32,
}

#[tokio::main(worker_threads = 1)]
pub async fn run(games: usize) -> Result<Vec<Goal>> {
    let (worst, standard) = measure(games, 80, 24).await?;
    let (_, large) = measure(games / 5, 200, 60).await?;
    println!("Games of Bounce, for {MEASURED:?}\n");
    real_time::print([
        (&format!("{games} at 80 by 24"), standard),
        (&format!("{} at 200 by 60", games / 5), large),
    ]);
    let work = format!("Frames for the worst-served of {games} games of Bounce");
    Ok(vec![Goal::at_least(work, 20.0, worst, " a second")])
}

/// Also returns the frames a second of the player who got the fewest.
async fn measure(games: usize, cols: u8, rows: u8) -> Result<(f64, Column)> {
    let (tallies, costs) = real_time::load(games, |seat| play(seat, cols, rows)).await?;
    ensure!(tallies.iter().any(|tally| tally.score > 0), "nobody scored");
    let mut gaps: Vec<_> = tallies.iter().flat_map(|t| t.gaps.clone()).collect();
    let rate = |frames: usize| frames as f64 / MEASURED.as_secs_f64();
    let fewest = tallies.iter().map(|tally| tally.gaps.len()).min();
    let (mean, slow) = (rate(gaps.len() / games), p99(&mut gaps));
    let mut column = vec![
        ("Frames a second, mean", format!("{mean:.1}")),
        (
            "99th-percentile time between frames",
            format!("{slow:.1} ms"),
        ),
    ];
    column.extend(costs);
    Ok((rate(fewest.unwrap_or(0)), column))
}

async fn play(seat: Seat, cols: u8, rows: u8) -> Result<(Tally, Screen, TcpStream)> {
    let game = format!("bounce {}", 1 + seat.number % 3);
    let (mut stream, mut screen) = seat.connect(&game, cols, rows).await?;
    // An emulator for everybody would take more CPU than the server does.
    let looks = seat.number.is_multiple_of(10);
    // Every frame ends by sending the cursor to the last row.
    let frame_end = format!("\x1b[{rows};1H");
    let (mut next_key, mut keys, mut last_frame) = (Instant::now() + BREATH, 0, Instant::now());
    let (mut tally, mut bytes) = (Tally::default(), vec![0; 1 << 16]);
    while Instant::now() < seat.window.end {
        let Ok(read) = timeout_at(next_key, stream.read(&mut bytes)).await else {
            let key = match keys {
                0 => b"\r",
                _ if rand::random_ratio(1, 25) => b" ",
                _ => [b"a", b"d"][(keys / CROSSING + seat.number) % 2],
            };
            stream.write_all(key).await?;
            (next_key, keys) = (next_key + REPEAT, keys + 1);
            continue;
        };
        let (bytes, now) = (&bytes[..read?], Instant::now());
        match looks {
            true => screen.feed(bytes, now)?,
            false => screen.count(bytes, now)?,
        }
        // Frames that arrive together count as one.
        if bytes.ends_with(frame_end.as_bytes()) {
            let gap = now - std::mem::replace(&mut last_frame, now);
            tally.gaps.extend(seat.window.contains(&now).then_some(gap));
        }
    }
    if looks {
        let is_in_colour = (1..rows.into()).any(|row| screen.row(row).contains('▀'));
        ensure!(is_in_colour, "a player got no half blocks");
        tally.score = screen.row(0)["Score: ".len()..][..4].trim().parse()?;
    }
    Ok((tally, screen, stream))
}
