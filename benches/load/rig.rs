//! A server with line players: Boomhall, or the floor with the same answers.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use tokio::time::Instant;

use crate::player::{Player, Tally};
use crate::process::Server;
use crate::report::p99;

/// These play before memory is counted, until the server has what it takes only once:
/// its code, its threads' stacks and SQLite's cache.
const EARLY_PLAYERS: usize = 60;
const WARM_UP: Duration = Duration::from_secs(3);

pub struct Rig {
    pub server: Server,
    players: Vec<Player>,
    real: bool,
    /// Resident bytes without the players.
    empty: usize,
}

pub struct Sample {
    pub cpu_micros: f64,
    pub per_second: f64,
    /// In milliseconds, of the answers that wait for no commit and of those that do.
    pub p99: f64,
    pub held_p99: f64,
    pub tally: Tally,
}

impl Rig {
    pub async fn boomhall(players: usize) -> Result<Self> {
        Self::fill(Server::boomhall()?, players, true).await
    }

    pub async fn floor(players: usize, frame: &str) -> Result<Self> {
        Self::fill(Server::floor(frame)?, players, false).await
    }

    async fn fill(server: Server, players: usize, real: bool) -> Result<Self> {
        let mut rig = Self {
            server,
            players: Vec::new(),
            real,
            empty: 0,
        };
        rig.replace_players(players..players + EARLY_PLAYERS)
            .await?;
        rig.measure(Duration::ZERO, WARM_UP).await?;
        rig.players.clear();
        rig.empty = rig.server.resident_bytes()?;
        rig.replace_players(0..players).await?;
        Ok(rig)
    }

    async fn replace_players(&mut self, numbers: impl Iterator<Item = usize>) -> Result<()> {
        self.players.clear();
        for number in numbers {
            (self.players).push(Player::join(self.server.address, number, self.real).await?);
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

    pub fn kib_per_player(&self) -> Result<f64> {
        let added = self.server.resident_bytes()?.saturating_sub(self.empty);
        Ok(added as f64 / 1024.0 / self.players.len() as f64)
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
        tokio::time::sleep_until(began + length + Duration::from_millis(100)).await;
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
            tally,
        })
    }
}
