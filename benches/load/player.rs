//! The load: a player who heads for the exit, checks each answer, and plays again.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::time::{Instant, sleep_until};

use crate::line::Line;

const KINDS: [&str; 6] = ["1", "2", "3", "1 clues", "2 clues", "3 clues"];
const EXIT: (usize, usize) = (19, 49);

#[derive(Default)]
pub struct Tally {
    /// The time that each answer took.
    pub waits: Vec<Duration>,
    pub bytes: usize,
    pub runs: usize,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.waits.extend(other.waits);
        self.bytes += other.bytes;
        self.runs += other.runs;
    }
}

pub struct Player {
    line: Line,
    /// The floor gets the same moves, but its answers mean nothing.
    real: bool,
    at: (usize, usize),
    ended: bool,
}

impl Player {
    pub async fn join(address: SocketAddr, number: usize, real: bool) -> Result<Self> {
        let mut player = Self {
            line: Line::connect(address).await?,
            real,
            at: (0, 0),
            ended: false,
        };
        let opening = format!("player {number}\nboom\n{}\n", KINDS[number % KINDS.len()]);
        match real {
            true => player.line.ask(&opening, "Move> ").await?,
            false => player.line.ask("hello\n", "> ").await?,
        }
        Ok(player)
    }

    pub async fn play(&mut self, first: Instant, pause: Duration, end: Instant) -> Result<Tally> {
        let (mut tally, mut due) = (Tally::default(), first);
        while due.max(Instant::now()) < end {
            if !pause.is_zero() {
                sleep_until(due).await;
            }
            let sent = Instant::now();
            self.take_turn().await?;
            tally.waits.push(sent.elapsed());
            tally.bytes += self.line.screen().len();
            tally.runs += usize::from(self.ended);
            due += pause;
        }
        Ok(tally)
    }

    async fn take_turn(&mut self) -> Result<()> {
        let (row, col) = self.at;
        let (rows_left, cols_left) = (EXIT.0 - row, EXIT.1 - col);
        let wish = rand::random_range(1..=3);
        let (line, down, right) = if self.ended {
            self.at = (0, 0);
            ("again\n".into(), 0, 0)
        } else if rand::random_range(0..rows_left + cols_left) < rows_left {
            (format!("down {}\n", wish.min(rows_left)), 1, 0)
        } else {
            (format!("right {}\n", wish.min(cols_left)), 0, 1)
        };
        self.line.ask(&line, "> ").await?;
        match self.real {
            true => self
                .check(down, right)
                .with_context(|| self.line.screen().to_owned()),
            false => Ok(()),
        }
    }

    /// The player only ever nears the exit, so the steps tell where they must be drawn.
    fn check(&mut self, down: usize, right: usize) -> Result<()> {
        let (screen, steps) = (self.line.screen(), self.line.steps()?);
        let taken = steps
            .checked_sub(self.at.0 + self.at.1)
            .context("steps went down")?;
        ensure!(
            taken <= 3 && (taken > 0) == (down + right > 0),
            "wrong steps"
        );
        let at = (self.at.0 + down * taken, self.at.1 + right * taken);
        let row = screen
            .lines()
            .filter(|line| line.starts_with('|'))
            .nth(at.0);
        ensure!(
            row.is_some_and(|row| row.as_bytes()[at.1 + 1] == b'@'),
            "wrong place"
        );
        let ended = !screen.ends_with("Move> ");
        ensure!(!ended || screen.contains("Run: "), "the run was not saved");
        (self.at, self.ended) = (at, ended);
        Ok(())
    }
}
