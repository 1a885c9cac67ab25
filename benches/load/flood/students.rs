//! The class: every other student uses telnet, and the rest a browser.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use super::PAUSE;
use super::http::Http;
use crate::browser::Page;
use crate::line::Line;

/// How long a student sits at a question before answering it.
pub const TYPING: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum Ticket {
    Seat(String),
    Class(String),
}

pub struct Student {
    client: Client,
    waits: Waits,
}

enum Client {
    Telnet(Line),
    Browser(Box<Page>),
}

#[derive(Default)]
pub struct Waits {
    pub joining: Vec<Duration>,
    pub playing: Vec<Duration>,
}

async fn timed<T>(waits: &mut Vec<Duration>, step: impl Future<Output = Result<T>>) -> Result<T> {
    let began = Instant::now();
    let answer = timeout(PATIENCE, step).await??;
    waits.push(began.elapsed());
    Ok(answer)
}

impl Student {
    /// Nothing is tried twice, so any refusal keeps the student out.
    pub async fn join(
        number: usize,
        ticket: Ticket,
        telnet: SocketAddr,
        web: SocketAddr,
    ) -> Result<Self> {
        let lines = match ticket {
            Ticket::Seat(code) => vec![format!("join {code}")],
            Ticket::Class(code) => vec![format!("join {code}"), format!("Student {number}")],
        };
        let mut waits = Waits::default();
        let client = match number % 2 {
            0 => Client::Telnet(by_telnet(telnet, &lines, &mut waits.joining).await?),
            _ => Client::Browser(Box::new(by_browser(web, &lines, &mut waits.joining).await?)),
        };
        Ok(Self { client, waits })
    }

    /// Walks to and fro from `due` until `end`, and then gives up.
    pub async fn play(mut self, mut due: Instant, end: Instant) -> Result<Waits> {
        let waits = &mut self.waits.playing;
        sleep_until(due).await;
        match &mut self.client {
            Client::Browser(page) => {
                timed(waits, page.until(json!({"line": "play"}), "Move> ")).await?;
                waits.extend(timeout_at(end + PATIENCE, page.play(true, due, end)).await??);
            }
            Client::Telnet(line) => {
                timed(waits, line.ask("play\n", "Move> ")).await?;
                let mut steps = 0;
                while due < end {
                    sleep_until(due).await;
                    timed(waits, line.ask(["r\n", "l\n"][steps % 2], "Move> ")).await?;
                    (due, steps) = (due + PAUSE, steps + 1);
                    ensure!(line.steps()? == steps, "{}", line.screen());
                }
                timed(waits, line.until("resign\n", "Points: ")).await?;
            }
        }
        Ok(self.waits)
    }
}

async fn by_telnet(port: SocketAddr, lines: &[String], waits: &mut Vec<Duration>) -> Result<Line> {
    let connect = async {
        let mut line = Line::connect(port).await?;
        line.until_text("Type your name").await?;
        Ok(line)
    };
    let mut line = timed(waits, connect).await?;
    // The server listens for a telnet client's answers for a moment before it prompts.
    line.ask("", "> ").await?;
    for typed in lines {
        sleep(TYPING).await;
        timed(waits, line.ask(&format!("{typed}\n"), "> ")).await?;
    }
    Ok(line)
}

async fn by_browser(web: SocketAddr, lines: &[String], waits: &mut Vec<Duration>) -> Result<Page> {
    let http = Http::to(web);
    let html = timed(waits, http.page("/")).await?;
    for asset in html.split('"').filter(|it| it.starts_with("/assets/")) {
        timed(waits, http.page(asset)).await?;
    }
    let mut page = timed(waits, Page::connect(web)).await?;
    timed(waits, page.until(json!({"hello": {}}), "Your name> ")).await?;
    for typed in lines {
        page.idle(Instant::now() + TYPING).await?;
        timed(waits, page.tell(json!({"line": typed}))).await?;
    }
    Ok(page)
}
