//! The load: a player who heads for the exit, checks each answer, and plays again.

use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::{Instant, sleep_until};

use crate::line::Line;

const KINDS: [&str; 6] = ["1", "2", "3", "1 clues", "2 clues", "3 clues"];
const EXIT: (usize, usize) = (19, 49);

#[derive(Default)]
pub struct Tally {
    /// The time that each answer took, apart from those that wait for a commit.
    pub waits: Vec<Duration>,
    pub held: Vec<Duration>,
    runs: usize,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.waits.extend(other.waits);
        self.held.extend(other.held);
        self.runs += other.runs;
    }

    pub fn moves(&self) -> usize {
        self.waits.len() + self.held.len()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (moves, held, runs) = (self.moves(), self.held.len(), self.runs);
        write!(
            f,
            "{moves} answers checked, {held} of them after a commit; {runs} runs finished"
        )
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
            if !pause.is_zero() || due > Instant::now() {
                sleep_until(due).await;
            }
            let sent = Instant::now();
            let (down, right) = self.take_turn().await?;
            let waited = sent.elapsed();
            match self.check(down, right)? {
                true => tally.held.push(waited),
                false => tally.waits.push(waited),
            }
            tally.runs += usize::from(self.ended);
            due += pause;
        }
        Ok(tally)
    }

    pub async fn give_up(&mut self, runs: usize) -> Result<()> {
        for _ in 0..runs {
            self.line.ask("resign\nagain\n", "Move> ").await?;
        }
        Ok(())
    }

    pub fn screen(&self) -> &str {
        self.line.screen()
    }

    /// Returns the direction that was asked for.
    async fn take_turn(&mut self) -> Result<(usize, usize)> {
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
        Ok((down, right))
    }

    /// The player only ever nears the exit, so the steps tell where they must be drawn.
    /// Tells whether the answer has waited for a commit.
    fn check(&mut self, down: usize, right: usize) -> Result<bool> {
        let (screen, steps) = (self.line.screen(), self.line.steps()?);
        let taken = steps.wrapping_sub(self.at.0 + self.at.1).min(4);
        let at = (self.at.0 + down * taken, self.at.1 + right * taken);
        let mut rows = screen.lines().filter(|line| line.starts_with('|'));
        let glyph = rows.nth(at.0).and_then(|row| row.as_bytes().get(at.1 + 1));
        let ended = !screen.ends_with("Move> ");
        let held = ended || screen.contains("BOOM!");
        // The floor's answers get as much reading, and no more, so both meet the same load.
        if !self.real {
            std::hint::black_box((glyph, held));
            return Ok(false);
        }
        ensure!(
            taken <= 3 && (taken > 0) == (down + right > 0),
            "wrong steps:\n{screen}"
        );
        ensure!(glyph == Some(&b'@'), "wrong place:\n{screen}");
        ensure!(!ended || screen.contains("Run: "), "not saved:\n{screen}");
        (self.at, self.ended) = (at, ended);
        Ok(held)
    }
}
