//! Players on the page's WebSocket, while projector pages follow a tournament.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::{try_join, try_join_all};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::WebSocketStream;
use tungstenite::Message;

use crate::process::Server;
use crate::report::Goal;
use crate::tournament::{create, host};

const PROJECTORS: u32 = 20;
const LENGTH: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_secs(1);
const IN_TIME: Duration = Duration::from_millis(50);

#[tokio::main(flavor = "current_thread")]
pub async fn run(players: usize) -> Result<Vec<Goal>> {
    let (practice, round) = (lesson(players, false).await?, lesson(players, true).await?);
    println!("{players} browser players and {PROJECTORS} projector pages\n");
    println!("| Measure | In practice | In the tournament |\n|---|---|---|");
    for ((label, one), (_, other)) in practice.iter().zip(&round) {
        println!("| {label} | {one} | {other} |");
    }
    Ok(Vec::new())
}

async fn lesson(players: usize, seated: bool) -> Result<[(&'static str, String); 7]> {
    let server = Server::boomhall()?;
    let (folder, (web, _)) = (
        server.folder.path(),
        server.web_and_ssh.context("no listener")?,
    );
    let (codes, _) = create(folder, players)?;
    host(folder.into(), "start t")?;
    let link = host(folder.into(), "projector t")?;
    let path = &link[link.find("/t/").context("no link")?..].trim();
    let (empty, mut pages) = (server.resident_bytes()?, Vec::new());
    for (number, code) in codes.iter().enumerate() {
        let hello = match seated {
            true => json!({"code": code, "line": "play"}),
            false => {
                json!({"name": format!("player {number}"), "line": format!("boom {}", 1 + number % 3)})
            }
        };
        pages.push(Page::open(web, hello).await?);
    }
    let (began, cpu) = (Instant::now(), server.cpu_time()?);
    let end = began + LENGTH;
    let playing = (0..)
        .zip(&mut pages)
        .map(|(n, page)| page.play(seated, began + PAUSE * n / players as u32, end));
    let projecting =
        (0..PROJECTORS).map(|n| project(web, path, began + POLL * n / PROJECTORS, end));
    let (moves, fetches) = try_join(try_join_all(playing), try_join_all(projecting)).await?;
    let busy = (server.cpu_time()? - cpu).as_secs_f64() / began.elapsed().as_secs_f64();
    let (mut moves, mut fetches) = (moves.concat(), fetches.concat());
    let in_time = moves.iter().filter(|&&wait| wait <= IN_TIME).count() as f64 / moves.len() as f64;
    let memory = server.resident_bytes()?.saturating_sub(empty) / players;
    Ok([
        ("Moves", moves.len().to_string()),
        ("Answered in 50 ms", format!("{:.2}%", 100.0 * in_time)),
        ("99th-percentile answer", percentile(&mut moves, 99)),
        ("Slowest answer", percentile(&mut moves, 100)),
        (
            "99th-percentile fetch of a projector page",
            percentile(&mut fetches, 99),
        ),
        ("Share of a core", format!("{:.0}%", 100.0 * busy)),
        (
            "Memory per player",
            format!("{:.0} KiB", memory as f64 / 1024.0),
        ),
    ])
}

fn percentile(times: &mut [Duration], percent: usize) -> String {
    times.sort();
    let time = times[(times.len() - 1) * percent / 100];
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// Fetches the page as its script does.
async fn project(
    web: SocketAddr,
    path: &str,
    mut due: Instant,
    end: Instant,
) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    while due < end {
        sleep_until(due).await;
        let (began, mut page) = (Instant::now(), String::new());
        let mut stream = TcpStream::connect(web).await?;
        stream
            .write_all(format!("GET {path} HTTP/1.1\r\nHost: {web}\r\n\r\n").as_bytes())
            .await?;
        stream.read_to_string(&mut page).await?;
        ensure!(
            page.contains("Round 1 of 5") && page.contains("Student "),
            "{page}"
        );
        times.push(began.elapsed());
        due += POLL;
    }
    Ok(times)
}

pub struct Page {
    socket: WebSocketStream<TcpStream>,
    steps: Option<usize>,
    prompt: String,
}

impl Page {
    async fn open(web: SocketAddr, hello: Value) -> Result<Self> {
        let mut page = Self::connect(web).await?;
        page.ask(json!({"hello": hello}), Self::is_moving).await?;
        Ok(page)
    }

    pub async fn connect(web: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(web).await?;
        stream.set_nodelay(true)?;
        let (socket, _) =
            tokio_tungstenite::client_async(format!("ws://{web}/play"), stream).await?;
        let (steps, prompt) = (None, String::new());
        Ok(Self {
            socket,
            steps,
            prompt,
        })
    }

    fn is_moving(&self) -> bool {
        self.prompt == "Move> "
    }

    /// Sends a message, and reads until the page has this prompt.
    pub async fn until(&mut self, message: Value, prompt: &str) -> Result<()> {
        self.ask(message, |page| page.prompt == prompt).await
    }

    /// Sends a message, and reads until the screen changes.
    pub async fn tell(&mut self, message: Value) -> Result<()> {
        self.socket.send(Message::text(message.to_string())).await?;
        while !self.read().await? {}
        Ok(())
    }

    /// A browser answers pings between moves too.
    pub async fn idle(&mut self, until: Instant) -> Result<()> {
        while let Ok(read) = tokio::time::timeout_at(until, self.read()).await {
            read?;
        }
        Ok(())
    }

    /// A student has one attempt, so paces to and fro, and gives up at the end. Anybody else
    /// heads for the exit, and plays again.
    pub async fn play(
        &mut self,
        seated: bool,
        mut due: Instant,
        end: Instant,
    ) -> Result<Vec<Duration>> {
        let (mut waits, mut rows) = (Vec::new(), 0);
        while due < end {
            self.idle(due).await?;
            let (sent, steps) = (Instant::now(), self.steps.context("no steps")?);
            due += PAUSE;
            if seated && due >= end {
                self.ask(json!({"line": "resign"}), |page| !page.is_moving())
                    .await?;
            } else if !self.is_moving() {
                rows = 0;
                self.ask(json!({"line": "again"}), Self::is_moving).await?;
            } else {
                let key = match seated {
                    true => ["ArrowRight", "ArrowLeft"][steps % 2],
                    false if rand::random_range(0..68 - steps) < 19 - rows => "ArrowDown",
                    false => "ArrowRight",
                };
                rows += usize::from(key == "ArrowDown");
                self.ask(json!({"key": key}), |page| page.steps == Some(steps + 1))
                    .await?;
            }
            waits.push(sent.elapsed());
        }
        Ok(waits)
    }

    async fn ask(&mut self, message: Value, is_answered: impl Fn(&Self) -> bool) -> Result<()> {
        self.socket.send(Message::text(message.to_string())).await?;
        while !is_answered(self) {
            self.read().await?;
        }
        Ok(())
    }

    /// Tells whether the message changed the screen.
    async fn read(&mut self) -> Result<bool> {
        let Message::Text(text) = self.socket.next().await.context("closed")?? else {
            return Ok(false);
        };
        if let Some((_, rest)) = text.split_once("\"Steps: ") {
            self.steps = rest.split('"').next().and_then(|steps| steps.parse().ok());
        }
        if let Some((_, rest)) = text.split_once("\"prompt\":\"") {
            self.prompt = rest.split('"').next().unwrap_or_default().into();
        }
        Ok(text.contains("\"rows\":["))
    }
}
