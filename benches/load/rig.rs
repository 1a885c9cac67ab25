//! A server with line players: Boomhall, or the floor with the same answers.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use tokio::time::{Instant, sleep, sleep_until};

use crate::cores::Cores;
use crate::player::{Player, Tally};
use crate::process::Server;
use crate::report::p99;

/// These come first and leave again, once they have filled SQLite's cache with runs.
const EARLY_PLAYERS: usize = 60;
const EARLY_RUNS: usize = 400;
/// The server gives back the memory of those who have left within this time.
pub const SETTLE: Duration = Duration::from_secs(5);

pub struct Rig {
    pub server: Server,
    players: Vec<Player>,
    joined: usize,
    real: bool,
}

pub struct Sample {
    pub cpu_micros: f64,
    pub per_second: f64,
    /// In milliseconds, of the answers that wait for no commit and of those that do.
    pub p99: f64,
    pub held_p99: f64,
    pub cores: Cores,
    pub tally: Tally,
}

impl Rig {
    pub async fn boomhall(players: usize) -> Result<Self> {
        Self::fill(Server::boomhall()?, players, true).await
    }

    pub async fn baseline(players: usize) -> Result<Option<Self>> {
        match Server::baseline()? {
            Some(server) => Self::fill(server, players, true).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn floor(players: usize, frame: &str) -> Result<Self> {
        Self::fill(Server::floor(frame)?, players, false).await
    }

    async fn fill(server: Server, players: usize, real: bool) -> Result<Self> {
        let mut rig = Self {
            server,
            players: Vec::new(),
            joined: 0,
            real,
        };
        rig.add(EARLY_PLAYERS).await?;
        if real {
            try_join_all(rig.players.iter_mut().map(|it| it.give_up(EARLY_RUNS))).await?;
        }
        rig.players.clear();
        sleep(SETTLE * u32::from(real)).await;
        rig.add(players).await?;
        Ok(rig)
    }

    pub async fn add(&mut self, players: usize) -> Result<()> {
        for _ in 0..players {
            let player = Player::join(self.server.address, self.joined, self.real).await?;
            self.players.push(player);
            self.joined += 1;
        }
        Ok(())
    }

    /// An answer to a move that has just been made.
    pub fn frame(&self) -> String {
        let mut screens = self.players.iter().map(Player::screen);
        let usual =
            screens.find(|screen| screen.contains("You walk") && screen.ends_with("Move> "));
        usual.unwrap_or_default().into()
    }

    /// `pause` is the time between one player's moves.
    pub async fn measure(&mut self, pause: Duration, length: Duration) -> Result<Sample> {
        let (cpu, count) = (self.server.cpu_time()?, self.players.len() as u32);
        // No move falls due while the tasks are still being made.
        let began = Instant::now() + Duration::from_micros(5) * count;
        let games = (0..)
            .zip(self.players.drain(..))
            .map(|(index, mut player)| {
                let first = began + pause * index / count;
                tokio::spawn(
                    async move { (player.play(first, pause, began + length).await, player) },
                )
            });
        let mut tally = Tally::default();
        let games: Vec<_> = games.collect();
        let cores = self.server.watch_cores()?;
        sleep_until(began + length + Duration::from_millis(100)).await;
        let cores = cores.stop()?;
        for (played, player) in try_join_all(games).await? {
            tally.add(played?);
            self.players.push(player);
        }
        self.server.await_saves().await;
        let (cpu, moves) = (self.server.cpu_time()? - cpu, tally.moves() as f64);
        Ok(Sample {
            cpu_micros: cpu.as_secs_f64() * 1e6 / moves,
            per_second: moves / length.as_secs_f64(),
            p99: p99(&mut tally.waits),
            held_p99: p99(&mut tally.held),
            cores,
            tally,
        })
    }
}
