//! Many games of Bomberman at once, each with a terminal that plays by what it sees.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout_at};

use crate::real_time::{self, BREATH, Column, MEASURED, Screen, Seat};
use crate::report::{Goal, p99};

const TICK: Duration = Duration::from_millis(50);
const FLOOR_SECONDS: u64 = 120;
/// Each way's key, and its rows and columns on the screen.
const WAYS: [(u8, isize, isize); 4] = [(b'w', -1, 0), (b'a', 0, -2), (b's', 1, 0), (b'd', 0, 2)];

#[derive(Default)]
struct Tally {
    /// Of the ticks that changed the clock.
    lateness: Vec<Duration>,
    /// From sending Enter until the board had come. All ticks of a run are timed from Enter.
    starts: Vec<Duration>,
    runs: usize,
}

#[tokio::main(worker_threads = 1)]
pub async fn run(games: usize) -> Result<Vec<Goal>> {
    let ((on_time, tapping), (_, holding)) =
        (measure(games, 5).await?, measure(games / 3, 30).await?);
    println!("Games of Bomberman, for {MEASURED:?}\n");
    real_time::print([
        (&format!("{games} at 5 keys a second"), tapping),
        (&format!("{} at 30, as when held", games / 3), holding),
    ]);
    let work = format!("Ticks less than one tick late, {games} games of Bomberman");
    Ok(vec![Goal::at_least(work, 99.0, on_time, "%")])
}

/// Also returns the percentage of ticks that were on time.
async fn measure(games: usize, keys_per_second: u32) -> Result<(f64, Column)> {
    let gap = Duration::from_secs(1) / keys_per_second;
    let (tallies, costs) = real_time::load(games, |seat| play(seat, gap)).await?;
    let mut lateness: Vec<_> = tallies.iter().flat_map(|t| t.lateness.clone()).collect();
    let (slow, ticks) = (p99(&mut lateness), lateness.len());
    let on_time = lateness.partition_point(|&late| late < TICK) as f64 * 100.0 / ticks as f64;
    let runs: usize = tallies.iter().map(|tally| tally.runs).sum();
    let mut column = vec![("99th-percentile lateness", format!("{slow:.1} ms"))];
    let mut starts: Vec<_> = tallies.iter().flat_map(|t| t.starts.clone()).collect();
    column.push((
        "99th-percentile start of a run",
        format!("{:.1} ms", p99(&mut starts)),
    ));
    column.extend(costs);
    column.push(("Ticks timed, runs finished", format!("{ticks}, {runs}")));
    Ok((on_time, column))
}

async fn play(seat: Seat, gap: Duration) -> Result<(Tally, Screen, TcpStream)> {
    let (mut stream, mut screen) = seat.connect("bomberman intermediate", 80, 24).await?;
    let (mut tally, window) = (Tally::default(), seat.window);
    let (mut next_key, mut started, mut clock, mut way) = (Instant::now() + BREATH, None, 0, 0);
    let mut bytes = vec![0; 4096];
    while Instant::now() < window.end {
        let Ok(read) = timeout_at(next_key, stream.read(&mut bytes)).await else {
            next_key += gap;
            let prompts = |text| screen.row_starts_with(23, text);
            let keys = if started.is_none() && prompts("Press Enter to start") {
                (started, clock) = (Some(Instant::now()), FLOOR_SECONDS);
                b"\r".to_vec()
            } else if !prompts("Type again") {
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
        screen.feed(&bytes[..read], now)?;
        let (before, measured) = (clock, window.contains(&now));
        if let (Some(started), Some(shown)) = (started, screen.first_floor_clock()) {
            clock = shown;
            if tally.starts.len() == tally.runs {
                tally.starts.push(now - started);
            }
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
    Ok((tally, screen, stream))
}

impl Screen {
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
        let col_in = |row| (self.cells(row).iter().take(36)).position(|it| it.char() == '@');
        let (row, col) = (3..19).find_map(|row| Some((row, col_in(row)?)))?;
        let cell = |down: isize, right: isize| {
            self.cells(row.wrapping_add_signed(down))[col.wrapping_add_signed(right)].char()
        };
        if rand::random_ratio(1, 12) {
            return Some(b'b');
        }
        let first = if rand::random_ratio(1, 4) {
            rand::random_range(..4_usize)
        } else {
            *way
        };
        let leading_to = |glyphs: &str| {
            let mut ways = (first..first + 4).map(|way| way % 4);
            ways.find(|&way| glyphs.contains(cell(WAYS[way].1, WAYS[way].2)))
        };
        *way = leading_to(" +").or_else(|| leading_to(".:"))?;
        Some(WAYS[*way].0)
    }
}
